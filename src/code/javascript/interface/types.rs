//! TypeScript's types, as far as they name or list members.

use oxc_ast::ast::{
    FormalParameter, FormalParameters, TSLiteral, TSMethodSignatureKind, TSSignature, TSType,
    TSTypeAnnotation, TSTypeName, TSTypeParameter, TSTypeParameterDeclaration,
    TSTypeParameterInstantiation,
};
use oxc_span::{GetSpan, Span};

use super::ExportReader;
use crate::code::syntax::{
    Checking, Declared, DeclaredKind, Generic, GenericKind, Parameter, Passing, Reference,
    Signature, Term, Type, one_line,
};

/// They give a type with the same members as their argument.
const SAME_MEMBERS: [&str; 3] = ["Readonly", "Required", "NonNullable"];
/// They give one whose members would have to be worked out.
const OTHER_MEMBERS: [&str; 8] = [
    "Record",
    "Omit",
    "Pick",
    "Exclude",
    "Extract",
    "ReturnType",
    "InstanceType",
    "Awaited",
];

/// A function as it is written, whether as code or as a type.
#[derive(Clone, Copy)]
pub struct Callable<'p, 'a> {
    pub generics: Option<&'p TSTypeParameterDeclaration<'a>>,
    pub parameters: &'p FormalParameters<'a>,
    pub result: Option<&'p TSTypeAnnotation<'a>>,
}

impl<'a> ExportReader<'_, 'a> {
    /// Gives a value, or a type alias, all that the type says of it.
    pub(super) fn describe(self, declared: &mut Declared, written: &TSType<'a>) {
        let Some(inner) = self.inner() else {
            declared.is_open = true;
            return;
        };
        let part_type = match written {
            TSType::TSParenthesizedType(it) => {
                return inner.describe(declared, &it.type_annotation);
            }
            TSType::TSTypeLiteral(literal) => return inner.add_members(declared, &literal.members),
            TSType::TSIntersectionType(all) => return inner.describe_all(declared, &all.types),
            TSType::TSUnionType(all) => {
                declared.terms.push(Term::Union);
                return inner.describe_all(declared, &all.types);
            }
            TSType::TSTypeReference(it)
                if words(&it.type_name) == ["Readonly"]
                    && let Some(given) = &it.type_arguments =>
            {
                return inner.describe_all(declared, &given.params);
            }
            TSType::TSFunctionType(function) => {
                return declared.signatures.push(self.signature(Callable {
                    generics: function.type_parameters.as_deref(),
                    parameters: &function.params,
                    result: Some(&function.return_type),
                }));
            }
            TSType::TSTypeQuery(query) if let Some(name) = query.expr_name.as_ts_type_name() => {
                return declared.bases.push(Reference::local(words(name)));
            }
            _ => type_of(written, &[], Type::MOST_LEVELS),
        };
        add_type(declared, part_type);
    }

    fn describe_all(self, declared: &mut Declared, parts: &[TSType<'a>]) {
        for part in parts {
            self.describe(declared, part);
        }
    }

    pub(super) fn typed(
        self,
        name: &str,
        written: Option<&TSTypeAnnotation<'a>>,
        span: Span,
    ) -> Declared {
        let mut declared = self.named(name, DeclaredKind::Value, span);
        if let Some(written) = written {
            self.describe(&mut declared, &written.type_annotation);
        }
        declared
    }

    pub(super) fn add_members(self, owner: &mut Declared, members: &[TSSignature<'a>]) {
        for member in members {
            let (generics, parameters, result) = match member {
                TSSignature::TSIndexSignature(_) => {
                    owner.is_open = true;
                    continue;
                }
                TSSignature::TSPropertySignature(it) => {
                    let typed = |name: &str| Declared {
                        terms: vec![if it.optional {
                            Term::Optional
                        } else {
                            Term::Required
                        }],
                        ..self.typed(name, it.type_annotation.as_deref(), it.span)
                    };
                    owner
                        .members
                        .extend(it.key.static_name().as_deref().map(typed));
                    continue;
                }
                TSSignature::TSCallSignatureDeclaration(it) => {
                    (&it.type_parameters, &it.params, &it.return_type)
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    (&it.type_parameters, &it.params, &it.return_type)
                }
                TSSignature::TSMethodSignature(it) => {
                    (&it.type_parameters, &it.params, &it.return_type)
                }
            };
            let callable = Callable {
                generics: generics.as_deref(),
                parameters,
                result: result.as_deref(),
            };
            match member {
                TSSignature::TSMethodSignature(method) => {
                    let declare = |name: &str| match method.kind {
                        TSMethodSignatureKind::Method => Declared {
                            terms: Vec::from_iter(method.optional.then_some(Term::Optional)),
                            ..self.callable(name, callable, method.span)
                        },
                        _ => self.typed(name, callable.result, method.span),
                    };
                    owner
                        .members
                        .extend(method.key.static_name().as_deref().map(declare));
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    owner
                        .members
                        .push(self.callable("constructor", callable, it.span));
                }
                _ => owner.signatures.push(self.signature(callable)),
            }
        }
    }

    pub(super) fn callable(self, name: &str, callable: Callable<'_, 'a>, span: Span) -> Declared {
        Declared {
            signatures: vec![self.signature(callable)],
            ..self.named(name, DeclaredKind::Function, span)
        }
    }

    fn signature(self, callable: Callable<'_, 'a>) -> Signature {
        let text = |span: Span| one_line(span.source_text(self.program.source_text));
        let is_typed = self.program.source_type.is_typescript();
        let generics = callable.generics.map_or(&[][..], |it| &it.params);
        let type_of = |written: Option<&TSTypeAnnotation<'a>>| {
            written.map_or(Type::Unknown, |it| {
                type_of(&it.type_annotation, generics, Type::MOST_LEVELS)
            })
        };
        let parameter = |written: &FormalParameter<'a>| {
            let name = written.pattern.get_identifier_name();
            Parameter {
                is_required: is_typed && !written.optional && written.initializer.is_none(),
                default: written
                    .initializer
                    .as_ref()
                    .map(|it| text(it.span()).replace('\'', "\"")),
                demand: type_of(written.type_annotation.as_deref()),
                ..Parameter::new(name.map_or("{…}", |it| it.as_str()), Passing::ByPosition)
            }
        };
        let list = callable.parameters;
        let rest = list
            .rest
            .as_ref()
            .map(|_| Parameter::new("…", Passing::MorePositions));
        Signature {
            text: text(
                callable
                    .result
                    .map_or(list.span, |it| list.span.merge(it.span)),
            ),
            parameters: list.items.iter().map(parameter).chain(rest).collect(),
            result: type_of(callable.result),
            is_async: false,
            checking: if is_typed {
                Checking::Shapes
            } else {
                Checking::Nothing
            },
        }
    }
}

/// It has the members of this type too.
pub fn add_type(declared: &mut Declared, part: Type) {
    declared.is_open |= part == Type::Unknown;
    declared.value_type = match std::mem::take(&mut declared.value_type) {
        Type::Unknown => part,
        Type::Several(mut all) => {
            all.push(part);
            Type::Several(all)
        }
        one => Type::Several(vec![one, part]),
    };
}

/// The words of `a.b.C`.
pub fn words<'a>(mut name: &TSTypeName<'a>) -> Vec<&'a str> {
    let mut words = Vec::new();
    while let TSTypeName::QualifiedName(qualified) = name {
        words.push(qualified.right.name.as_str());
        name = &qualified.left;
    }
    if let TSTypeName::IdentifierReference(first) = name {
        words.push(first.name.as_str());
    }
    words.reverse();
    words
}

fn type_of(written: &TSType<'_>, generics: &[TSTypeParameter<'_>], levels: usize) -> Type {
    let Some(levels) = levels.checked_sub(1) else {
        return Type::Unknown;
    };
    let inner = |part: &TSType<'_>| type_of(part, generics, levels);
    let builtin = |name| Type::named(name, Vec::new());
    match written {
        TSType::TSTypeReference(it) => reference(
            &it.type_name,
            it.type_arguments.as_deref(),
            generics,
            levels,
        ),
        TSType::TSParenthesizedType(it) => inner(&it.type_annotation),
        TSType::TSUnionType(all) => Type::Several(all.types.iter().map(inner).collect()),
        TSType::TSIntersectionType(all) => Type::Several(all.types.iter().map(inner).collect()),
        TSType::TSTypeLiteral(literal) => keys(&literal.members).map_or(Type::Unknown, Type::Keys),
        TSType::TSThisType(_) => Type::Receiver,
        TSType::TSArrayType(_) | TSType::TSTupleType(_) => builtin("Array"),
        TSType::TSFunctionType(_) => builtin("Function"),
        TSType::TSLiteralType(it) if matches!(it.literal, TSLiteral::BooleanLiteral(_)) => {
            builtin("boolean")
        }
        TSType::TSLiteralType(it)
            if matches!(
                it.literal,
                TSLiteral::NumericLiteral(_) | TSLiteral::UnaryExpression(_)
            ) =>
        {
            builtin("number")
        }
        TSType::TSStringKeyword(_)
        | TSType::TSTemplateLiteralType(_)
        | TSType::TSLiteralType(_) => builtin("string"),
        TSType::TSNumberKeyword(_) | TSType::TSBigIntKeyword(_) => builtin("number"),
        TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => builtin("boolean"),
        TSType::TSVoidKeyword(_)
        | TSType::TSUndefinedKeyword(_)
        | TSType::TSNullKeyword(_)
        | TSType::TSNeverKeyword(_) => builtin("void"),
        _ => Type::Unknown,
    }
}

pub fn reference(
    name: &TSTypeName<'_>,
    given: Option<&TSTypeParameterInstantiation<'_>>,
    generics: &[TSTypeParameter<'_>],
    levels: usize,
) -> Type {
    let written = given.map_or(&[][..], |it| &it.params);
    let mut arguments = written.iter().map(|it| type_of(it, generics, levels));
    match (&words(name)[..], written) {
        (&[name @ ("Omit" | "Pick")], [_, keys]) if let Some(keys) = strings(keys) => {
            Type::Picked {
                of: Box::new(arguments.next().unwrap_or_default()),
                keys,
                is_rest: name == "Omit",
            }
        }
        // A generic type has at least the members of its bound.
        ([name], _) if let Some(generic) = generics.iter().find(|it| it.name.name == *name) => {
            generic
                .constraint
                .as_ref()
                .map_or(Type::Unknown, |it| type_of(it, generics, levels))
        }
        ([name], _) if OTHER_MEMBERS.contains(name) => Type::Unknown,
        (["Partial"], _) => match arguments.next().unwrap_or_default() {
            Type::Unknown => Type::Unknown,
            whole => Type::Partial(Box::new(whole)),
        },
        ([name], _) if SAME_MEMBERS.contains(name) => arguments.next().unwrap_or_default(),
        (path, _) => Type::Named {
            path: path.iter().map(|&it| it.to_owned()).collect(),
            arguments: arguments.collect(),
        },
    }
}

/// Those of `"a" | "b"`.
fn strings(written: &TSType<'_>) -> Option<Vec<String>> {
    let string = |part: &TSType<'_>| match part {
        TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(it) = &it.literal => {
            Some(it.value.to_string())
        }
        _ => None,
    };
    match written {
        TSType::TSUnionType(all) => all.types.iter().map(string).collect(),
        one => Some(vec![string(one)?]),
    }
}

/// `None` if it takes any key.
fn keys(members: &[TSSignature<'_>]) -> Option<Vec<String>> {
    let key = |member: &TSSignature<'_>| match member {
        TSSignature::TSPropertySignature(it) => it.key.static_name().map(String::from),
        TSSignature::TSMethodSignature(it) => it.key.static_name().map(String::from),
        _ => None,
    };
    members.iter().map(key).collect()
}

pub fn generics(written: Option<&TSTypeParameterDeclaration<'_>>) -> Term {
    let all = written.iter().flat_map(|it| &it.params);
    Term::Generics(Vec::from_iter(all.map(|it| Generic {
        name: it.name.to_string(),
        kind: GenericKind::Type,
        has_default: it.default.is_some(),
    })))
}

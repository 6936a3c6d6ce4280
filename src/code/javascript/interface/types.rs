//! The members and signatures that TypeScript's types give a declaration.

use oxc_ast::ast::{
    FormalParameter, FormalParameters, TSMethodSignatureKind, TSSignature, TSType,
    TSTypeAnnotation, TSTypeParameterDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::ExportReader;
use super::type_reader::{TypeReader, words};
use super::utilities::Utilities;
use crate::code::syntax::{
    Checking, Declared, DeclaredKind, Generic, GenericKind, Parameter, Passing, Reference,
    Signature, Term, Type, one_line,
};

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
            _ => TypeReader::new(self.utilities, &[]).read(written),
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
                TSSignature::TSIndexSignature(it) => {
                    let reader = TypeReader::new(self.utilities, &[]);
                    owner.terms.push(Term::Indexed(
                        reader.read(&it.type_annotation.type_annotation),
                    ));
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
        let reader = TypeReader::new(self.utilities, generics);
        let parameter = |written: &FormalParameter<'a>| {
            let name = written.pattern.get_identifier_name();
            Parameter {
                is_required: is_typed && !written.optional && written.initializer.is_none(),
                default: written
                    .initializer
                    .as_ref()
                    .map(|it| text(it.span()).replace('\'', "\"")),
                demand: reader.annotated(written.type_annotation.as_deref()),
                ..Parameter::new(name.map_or("{…}", |it| it.as_str()), Passing::ByPosition)
            }
        };
        let list = callable.parameters;
        let rest = list.rest.as_ref().map(|rest| {
            let written = rest.type_annotation.as_ref().map(|it| &it.type_annotation);
            let demand = match written.map(|it| (it, element(it))) {
                Some((_, Some(element))) => Type::named("Array", vec![reader.read(element)]),
                Some((TSType::TSAnyKeyword(_), _)) | None => Type::Unknown,
                Some((shape, None)) => Type::named(&text(shape.span()), Vec::new()),
            };
            Parameter {
                demand,
                ..Parameter::new("…", Passing::MorePositions)
            }
        });
        Signature {
            text: text(
                callable
                    .result
                    .map_or(list.span, |it| list.span.merge(it.span)),
            ),
            parameters: list.items.iter().map(parameter).chain(rest).collect(),
            result: reader.annotated(callable.result),
            type_counts: is_typed.then(|| Generic::counts(&type_parameters(callable.generics))),
            is_async: false,
            checking: if is_typed {
                Checking::Shapes
            } else {
                Checking::Nothing
            },
        }
    }
}

/// Of an array. Any other type of a rest parameter may be a tuple, which needs some arguments.
fn element<'t, 'a>(mut written: &'t TSType<'a>) -> Option<&'t TSType<'a>> {
    if let TSType::TSTypeOperatorType(it) = written {
        written = &it.type_annotation;
    }
    match written {
        TSType::TSArrayType(it) => Some(&it.element_type),
        TSType::TSTypeReference(it)
            if matches!(words(&it.type_name)[..], ["Array" | "ReadonlyArray"]) =>
        {
            it.type_arguments.as_ref()?.params.first()
        }
        _ => None,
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

pub fn generics(written: Option<&TSTypeParameterDeclaration<'_>>) -> Term {
    Term::Generics(type_parameters(written))
}

fn type_parameters(written: Option<&TSTypeParameterDeclaration<'_>>) -> Vec<Generic> {
    let none = Utilities::default();
    let all = written.iter().flat_map(|it| &it.params);
    Vec::from_iter(all.map(|it| {
        Generic {
            name: it.name.to_string(),
            kind: GenericKind::Type,
            default: it
                .default
                .as_ref()
                .map(|it| TypeReader::new(&none, &[]).read(it)),
        }
    }))
}

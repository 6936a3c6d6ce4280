//! A TypeScript type, as far as it names or lists members.

use oxc_ast::ast::{
    FormalParameters, TSLiteral, TSMappedType, TSMappedTypeModifierOperator, TSSignature, TSType,
    TSTypeAnnotation, TSTypeName, TSTypeOperatorOperator, TSTypeParameter,
    TSTypeParameterInstantiation,
};

use super::utilities::{Utilities, Utility};
use crate::code::syntax::{Key, Type};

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

/// Of what a utility type gives. Utilities of utilities could otherwise grow without end.
const MOST_PARTS: usize = 64;

#[derive(Clone, Copy)]
pub struct TypeReader<'r, 'a> {
    utilities: &'r Utilities<'r, 'a>,
    generics: &'r [TSTypeParameter<'a>],
    /// In the body of a utility type, what its parameters stand for.
    given: &'r [Given<'a>],
    levels: usize,
}

struct Given<'a> {
    name: &'a str,
    meant: Type,
    strings: Option<Vec<String>>,
}

impl<'r, 'a> TypeReader<'r, 'a> {
    pub fn new(utilities: &'r Utilities<'r, 'a>, generics: &'r [TSTypeParameter<'a>]) -> Self {
        TypeReader {
            utilities,
            generics,
            given: &[],
            levels: Type::MOST_LEVELS,
        }
    }

    pub fn read(mut self, written: &TSType<'a>) -> Type {
        let Some(levels) = self.levels.checked_sub(1) else {
            return Type::Unknown;
        };
        self.levels = levels;
        let several =
            |all: &[TSType<'a>]| Type::Several(all.iter().map(|it| self.read(it)).collect());
        let is_in_utility = !self.given.is_empty();
        match written {
            TSType::TSTypeReference(it) => {
                self.reference(&it.type_name, it.type_arguments.as_deref())
            }
            TSType::TSParenthesizedType(it) => self.read(&it.type_annotation),
            TSType::TSUnionType(all) => several(&all.types),
            TSType::TSIntersectionType(all) => several(&all.types),
            TSType::TSTypeLiteral(literal) => self
                .keys(&literal.members)
                .map_or(Type::Unknown, Type::Keys),
            TSType::TSFunctionType(function) => self.callback(&function.params),
            TSType::TSMappedType(mapped) if is_in_utility => self.mapped(mapped),
            // A class that extends it has the members of what it makes.
            TSType::TSConstructorType(it) if is_in_utility => {
                self.read(&it.return_type.type_annotation)
            }
            _ => built_in(written),
        }
    }

    pub fn annotated(self, written: Option<&TSTypeAnnotation<'a>>) -> Type {
        written.map_or(Type::Unknown, |it| self.read(&it.type_annotation))
    }

    fn callback(self, parameters: &FormalParameters<'a>) -> Type {
        let written = parameters
            .items
            .iter()
            .map(|it| it.type_annotation.as_deref());
        Type::Callback(written.map(|it| self.annotated(it)).collect())
    }

    pub fn reference(
        self,
        name: &TSTypeName<'a>,
        given: Option<&TSTypeParameterInstantiation<'a>>,
    ) -> Type {
        let written = given.map_or(&[][..], |it| &it.params);
        let mut arguments = written.iter().map(|it| self.read(it));
        match (&words(name)[..], written) {
            ([name], _) if let Some(given) = self.given(name) => given.meant.clone(),
            // A generic type has at least the members of its bound.
            ([name], _)
                if let Some(generic) = self.generics.iter().find(|it| it.name.name == *name) =>
            {
                generic
                    .constraint
                    .as_ref()
                    .map_or(Type::Unknown, |it| self.read(it))
            }
            ([name], [_, ..])
                if self.given.is_empty()
                    && let Some(utility) = self.utilities.get(name) =>
            {
                self.applied(utility, written)
            }
            (&[name @ ("Omit" | "Pick")], [_, keys]) if let Some(keys) = self.strings(keys) => {
                Type::Picked {
                    of: Box::new(arguments.next().unwrap_or_default()),
                    keys,
                    is_rest: name == "Omit",
                }
            }
            ([name], _) if OTHER_MEMBERS.contains(name) => Type::Unknown,
            (["Partial"], _) => partial(arguments.next().unwrap_or_default()),
            ([name], _) if SAME_MEMBERS.contains(name) => arguments.next().unwrap_or_default(),
            (path, _) => Type::Named {
                path: path.iter().map(|&it| it.to_owned()).collect(),
                arguments: arguments.collect(),
            },
        }
    }

    fn given(self, name: &str) -> Option<&'r Given<'a>> {
        self.given.iter().find(|it| it.name == name)
    }

    fn applied(self, utility: &Utility<'_, 'a>, arguments: &[TSType<'a>]) -> Type {
        let give = |(position, parameter): (usize, &TSTypeParameter<'a>)| Given {
            name: parameter.name.name.as_str(),
            meant: arguments
                .get(position)
                .map_or(Type::Unknown, |it| self.read(it)),
            strings: arguments.get(position).and_then(|it| self.strings(it)),
        };
        let given = Vec::from_iter(utility.parameters.iter().enumerate().map(give));
        let inside = TypeReader {
            generics: &[],
            given: &given,
            ..self
        };
        let result = inside.read(utility.body);
        if parts(&result) > MOST_PARTS {
            Type::Unknown
        } else {
            result
        }
    }

    /// `{ [K in keyof T]: … }` has the members of `T`, and `{ [K in "a" | "b"]: … }` those two.
    fn mapped(self, mapped: &TSMappedType<'a>) -> Type {
        let is_optional = mapped
            .optional
            .is_some_and(|it| it != TSMappedTypeModifierOperator::Minus);
        let key = |name| Key {
            name,
            is_required: !is_optional,
            demand: Type::Unknown,
        };
        match &mapped.constraint {
            _ if mapped.name_type.is_some() => Type::Unknown,
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Keyof => {
                let whole = self.read(&it.type_annotation);
                if is_optional { partial(whole) } else { whole }
            }
            names => self.strings(names).map_or(Type::Unknown, |it| {
                Type::Keys(it.into_iter().map(key).collect())
            }),
        }
    }

    /// `None` if it takes any key.
    fn keys(self, members: &[TSSignature<'a>]) -> Option<Vec<Key>> {
        let key = |member: &TSSignature<'a>| {
            let (name, is_optional, demand) = match member {
                TSSignature::TSPropertySignature(it) => (
                    &it.key,
                    it.optional,
                    self.annotated(it.type_annotation.as_deref()),
                ),
                TSSignature::TSMethodSignature(it) => {
                    (&it.key, it.optional, self.callback(&it.params))
                }
                _ => return None,
            };
            Some(Key {
                name: name.static_name()?.into(),
                is_required: !is_optional,
                demand,
            })
        };
        members.iter().map(key).collect()
    }

    /// Those of `"a" | "b"`.
    fn strings(self, written: &TSType<'a>) -> Option<Vec<String>> {
        let string = |part: &TSType<'_>| match part {
            TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(it) = &it.literal => {
                Some(it.value.to_string())
            }
            _ => None,
        };
        match written {
            TSType::TSUnionType(all) => all.types.iter().map(string).collect(),
            TSType::TSTypeReference(it) => {
                self.given(&words(&it.type_name).join("."))?.strings.clone()
            }
            one => Some(vec![string(one)?]),
        }
    }
}

fn partial(whole: Type) -> Type {
    match whole {
        Type::Unknown => Type::Unknown,
        whole => Type::Partial(Box::new(whole)),
    }
}

fn parts(of: &Type) -> usize {
    1 + match of {
        Type::Named { arguments: all, .. } | Type::Several(all) | Type::Callback(all) => {
            all.iter().map(parts).sum()
        }
        Type::Picked { of, .. } | Type::Partial(of) => parts(of),
        // The keys themselves are as many as are written.
        Type::Keys(keys) => keys.iter().map(|it| parts(&it.demand) - 1).sum(),
        Type::Unknown | Type::Text(_) | Type::Template(_) | Type::Receiver => 0,
    }
}

fn built_in(written: &TSType<'_>) -> Type {
    let builtin = |name| Type::named(name, Vec::new());
    match written {
        TSType::TSThisType(_) => Type::Receiver,
        TSType::TSArrayType(_) | TSType::TSTupleType(_) => builtin("Array"),
        TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
            builtin("ReadonlyArray")
        }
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
        TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(it) = &it.literal => {
            Type::Text(it.value.to_string())
        }
        TSType::TSTemplateLiteralType(it) => Type::Template(
            it.quasis
                .iter()
                .map(|it| it.value.raw.to_string())
                .collect(),
        ),
        TSType::TSStringKeyword(_) | TSType::TSLiteralType(_) => builtin("string"),
        TSType::TSNumberKeyword(_) | TSType::TSBigIntKeyword(_) => builtin("number"),
        TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => builtin("boolean"),
        TSType::TSVoidKeyword(_)
        | TSType::TSUndefinedKeyword(_)
        | TSType::TSNullKeyword(_)
        | TSType::TSNeverKeyword(_) => builtin("void"),
        _ => Type::Unknown,
    }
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

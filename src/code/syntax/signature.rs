//! How a function is called, and the types that are written there.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Generated code has longer signatures than anyone reads.
const MOST_TEXT_BYTES: usize = 4000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// On one line, from the parameters on.
    pub text: String,
    /// Without the receiver.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// How many type arguments a call may give. Only TypeScript's reader tells.
    pub type_counts: Option<RangeInclusive<usize>>,
    pub is_async: bool,
    pub checking: Checking,
}

/// What holds a caller to a signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Checking {
    /// Plain JavaScript takes any arguments.
    Nothing,
    /// Python checks their number and names.
    #[default]
    Arguments,
    /// TypeScript compares types by their shapes.
    Shapes,
    /// Rust compares them by their names.
    Names,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub is_required: bool,
    pub default: Option<String>,
    pub demand: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    ByPosition,
    EitherWay,
    ByName,
    MorePositions,
    MoreNames,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// It is not written, is generic, or was not understood.
    #[default]
    Unknown,
    /// The language's own types have names too, such as `&mut` and `[]`.
    Named {
        path: Vec<String>,
        arguments: Vec<Type>,
    },
    /// TypeScript's type of just this string.
    Text(String),
    /// TypeScript's type of the strings that fit a template, with the text between its holes.
    Template(Vec<String>),
    /// A TypeScript function type, with those of its parameters.
    Callback(Vec<Type>),
    /// A union, or an intersection: a value may have the members of each.
    Several(Vec<Type>),
    /// An object type that is written in place.
    Keys(Vec<Key>),
    /// TypeScript's `Pick`, or with `is_rest` its `Omit`.
    Picked {
        of: Box<Type>,
        keys: Vec<String>,
        is_rest: bool,
    },
    /// TypeScript's `Partial`: it has the same members, and needs none.
    Partial(Box<Type>),
    /// The type of the object that the method is called on.
    Receiver,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub name: String,
    pub is_required: bool,
    pub demand: Type,
}

impl Parameter {
    /// It is required, unless it takes the rest.
    pub fn new(name: &str, passing: Passing) -> Self {
        Parameter {
            name: name.to_owned(),
            passing,
            is_required: !matches!(passing, Passing::MorePositions | Passing::MoreNames),
            default: None,
            demand: Type::Unknown,
        }
    }

    pub fn has_position(&self) -> bool {
        matches!(self.passing, Passing::ByPosition | Passing::EitherWay)
    }

    pub fn has_keyword(&self) -> bool {
        matches!(self.passing, Passing::ByName | Passing::EitherWay)
    }
}

impl Signature {
    pub fn positional(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| it.has_position())
    }

    /// TypeScript's type for it as a value.
    pub fn as_callback(&self) -> Type {
        Type::Callback(self.positional().map(|it| it.demand.clone()).collect())
    }

    /// What a TypeScript rest parameter asks of each of its arguments.
    pub fn rest_element(&self) -> Option<&Type> {
        let mut all = self.parameters.iter();
        match &all.find(|it| it.passing == Passing::MorePositions)?.demand {
            Type::Named { arguments, .. } => arguments.first(),
            _ => None,
        }
    }

    pub fn takes(&self, passing: Passing) -> bool {
        self.parameters.iter().any(|it| it.passing == passing)
    }
}

impl Type {
    /// Readers give up on what is nested deeper.
    pub const MOST_LEVELS: usize = 8;

    pub fn named(name: &str, arguments: Vec<Type>) -> Self {
        let path = vec![name.to_owned()];
        Type::Named { path, arguments }
    }

    pub fn any_of(choices: Vec<Type>) -> Self {
        match <[Type; 1]>::try_from(choices) {
            Ok([only]) => only,
            Err(several) => Type::Several(several),
        }
    }

    /// The last word of its name.
    pub fn name(&self) -> Option<&str> {
        match self {
            Type::Named { path, .. } => path.last().map(String::as_str),
            Type::Text(_) | Type::Template(_) => Some("string"),
            Type::Callback(_) => Some("Function"),
            Type::Partial(whole) => whole.name(),
            _ => None,
        }
    }

    /// Whether any part of it is `Partial`.
    pub fn is_partial(&self) -> bool {
        match self {
            Type::Partial(_) => true,
            Type::Several(all) => all.iter().any(Type::is_partial),
            Type::Picked { of, .. } => of.is_partial(),
            _ => false,
        }
    }

    /// False if it leaves this key out.
    pub fn picks(&self, key: &str) -> bool {
        match self {
            Type::Picked { keys, is_rest, .. } => keys.iter().any(|it| it == key) != *is_rest,
            _ => true,
        }
    }

    /// The parts of a union, or else the type itself.
    pub fn choices(&self) -> Vec<&Type> {
        match self {
            Type::Several(all) => all.iter().flat_map(Type::choices).collect(),
            Type::Partial(whole) => whole.choices(),
            one => vec![one],
        }
    }
}

/// Without the line breaks and the last commas that a formatter adds.
pub fn one_line(written: &str) -> String {
    let written = &written[..written.floor_char_boundary(MOST_TEXT_BYTES)];
    let spaced = written.split_whitespace().collect::<Vec<_>>().join(" ");
    let tidy = [
        ("( ", "("),
        ("[ ", "["),
        ("< ", "<"),
        (", )", ")"),
        (", ]", "]"),
        (", >", ">"),
        (" )", ")"),
        (" ]", "]"),
    ];
    tidy.iter()
        .fold(spaced, |text, (loose, tight)| text.replace(loose, tight))
}

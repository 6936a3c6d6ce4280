//! What a declaration promises its users, or asks of them, besides its members and signatures.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::signature::Type;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    /// A subclass, or an implementation of the trait, must define it.
    Abstract,
    /// It is a method, which takes its object in this way.
    Receiver(String),
    Generics(Vec<Generic>),

    /// JavaScript: Node loads the file as an ES module.
    EsModule,
    /// JavaScript: it is the name of an export, by which the file itself does not know it.
    ExportOnly,
    /// TypeScript: it is exported with `export type`, so it is not there at run time.
    TypeOnly,
    /// TypeScript: the first type that a class gives its base. A JSX element of it takes those props.
    BaseArgument(Type),
    /// TypeScript: any other member has this type.
    Indexed(Type),
    /// TypeScript: it is abstract, or its constructor is not public.
    NoNew,
    /// TypeScript: an object of its type must have it.
    Required,
    /// TypeScript: an object of its type may lack it.
    Optional,
    /// TypeScript: its members are those of several types, of which an object need only fit one.
    Union,

    /// Python: it is async and yields, so its result is iterated and not awaited.
    AsyncGenerator,
    /// Python: it is not async and returns what another call gives, which may be something to await.
    PassesOnResult,
    /// Python: a decorator that may change how it is called.
    Decorator(String),
    /// Python: the module cannot be loaded without this import, of a module and perhaps a name in it.
    Imports(String, Option<String>),
    /// Python: the class's only signature lists its fields, from which its constructor is made.
    Fields(FieldStyle),

    // The rest are Rust's.
    Const,
    Unsafe,
    Mutable,
    NonExhaustive,
    Hidden,
    NotDynCompatible,
    /// It is not compiled for Linux on x86-64 with every feature on.
    OtherPlatform,
    /// One of these must be on.
    Feature(Vec<String>),
    /// It is written in the arguments of this macro.
    InMacro(String),
    /// A feature behind which this macro puts the items that it is given.
    Gate(Vec<String>),
    TargetFeature(String),
    Repr(String),
    Abi(String),
    /// The name by which the linker knows it.
    Symbol(String),
    /// An attribute that a derive takes.
    Helper(String),
    Implements(Type),
    Supertrait(String),
    /// On the generic type at this position.
    Bound(usize, String),
    Shape(Shape),
    /// Of a variant whose enum can be cast to a number. `None` if that number is computed.
    Discriminant(Option<i128>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldStyle {
    /// As for a dataclass, attrs and a named tuple.
    Positional,
    /// As for pydantic. Its subclasses are models too.
    Model,
    /// They only count if a base is a model.
    Inherited,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generic {
    pub name: String,
    pub kind: GenericKind,
    /// `Unknown` for one that is not read, as in Rust.
    pub default: Option<Type>,
}

impl Generic {
    /// How many type arguments these take.
    pub fn counts(all: &[Generic]) -> RangeInclusive<usize> {
        all.iter().filter(|it| it.default.is_none()).count()..=all.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Unit,
    Tuple,
    Record,
}

//! The things that a file declares, as a tree.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::signature::{Signature, Type};
use super::term::Term;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub kind: DeclaredKind,
    pub bytes: Range<usize>,
    pub visible: Visible,
    pub is_deprecated: bool,
    /// Whether it may have members that are made at run time, or that were not understood.
    pub is_open: bool,
    /// Whether an import of all of its module's names leaves it out.
    pub is_kept_from_globs: bool,
    /// The ways to call it. There are several for overloads, and none if that is not known.
    pub signatures: Vec<Signature>,
    /// Of a value. For a type alias, what it stands for.
    pub value_type: Type,
    pub terms: Vec<Term>,
    /// What an alias or a glob stands for; the type that an implementation is of.
    pub target: Option<Reference>,
    pub bases: Vec<Reference>,
    pub members: Vec<Declared>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclaredKind {
    /// A module or namespace that is written in place.
    #[default]
    Module,
    /// One whose members are in the file that its target names.
    OuterModule,
    /// TypeScript's `declare module`: its members join those of the module that its target names.
    Augmentation,
    /// Also a Rust struct.
    Class,
    /// Also a Rust trait, and a TypeScript type alias.
    Interface,
    Enum,
    Union,
    Variant,
    Function,
    /// It is written as a function, and read as a value.
    Property,
    Value,
    Alias,
    /// All the public members of its target.
    Glob,
    /// The items of the file that its target names stand in its place.
    Inclusion,
    /// The members of the Rust macro of its name stand in its place.
    Expansion,
    /// Its members belong to its target, or without one to the local of its name.
    Implementation,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Visible {
    /// Only other code of the package can name it.
    Inside,
    /// A user can name it, but is not meant to.
    Unlisted,
    #[default]
    Public,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    /// As the language writes it. `None` for a name of the same file.
    pub module: Option<String>,
    pub path: Vec<String>,
}

impl DeclaredKind {
    pub fn is_type(self) -> bool {
        use DeclaredKind::{Class, Enum, Interface, Union};
        matches!(self, Class | Interface | Enum | Union)
    }
}

impl Declared {
    /// The member of a JavaScript module that holds the names which are not exported.
    pub const LOCALS: &str = "";
    /// The local that holds what `module.exports =` or `export =` is given.
    pub const WHOLE: &str = "module.exports";

    /// Stands before the name of a Rust field, which a method may share.
    pub const FIELD: char = '.';

    pub fn field_name(name: impl std::fmt::Display) -> String {
        format!("{}{name}", Declared::FIELD).replace("r#", "")
    }

    pub fn new(name: &str, kind: DeclaredKind, bytes: Range<usize>) -> Self {
        Declared {
            name: name.to_owned(),
            kind,
            bytes,
            ..Declared::default()
        }
    }

    pub fn alias(name: &str, target: Reference, bytes: Range<usize>) -> Self {
        Declared {
            target: Some(target),
            ..Declared::new(name, DeclaredKind::Alias, bytes)
        }
    }

    pub fn glob(target: Reference, bytes: Range<usize>) -> Self {
        Declared {
            target: Some(target),
            ..Declared::new("*", DeclaredKind::Glob, bytes)
        }
    }

    pub fn seen(self, visible: Visible) -> Self {
        Declared { visible, ..self }
    }

    /// A word that may be the name of something, which a macro or run-time code would make.
    pub fn hint(name: &str) -> Self {
        Declared::new(name, DeclaredKind::Value, 0..0).seen(Visible::Unlisted)
    }
}

impl Reference {
    pub fn local<S: Into<String>>(path: impl IntoIterator<Item = S>) -> Self {
        Reference {
            module: None,
            path: path.into_iter().map(Into::into).collect(),
        }
    }

    pub fn imported(module: &str, name: Option<&str>) -> Self {
        Reference {
            module: Some(module.to_owned()),
            ..Reference::local(name)
        }
    }
}

//! The things that a file declares, as a tree.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Generated code has longer signatures than anyone reads.
const MOST_TEXT_BYTES: usize = 4000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub kind: DeclaredKind,
    pub bytes: Range<usize>,
    pub visible: Visible,
    pub is_deprecated: bool,
    /// Whether it may have members that are made at run time, or that were not understood.
    pub is_open: bool,
    pub signature: Option<Signature>,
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
    Class,
    Function,
    Value,
    Alias,
    /// All the public members of its target.
    Glob,
    /// The items of the file that its target names stand in its place.
    Inclusion,
    /// Its members belong to its target.
    Implementation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// On one line, from the parameters on.
    pub text: String,
    /// `None` if they are not known, as for overloads.
    pub parameters: Option<Vec<Parameter>>,
    /// Set where a caller must agree with it.
    pub result: Option<String>,
    pub is_async: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub is_required: bool,
    pub default: Option<String>,
    /// Its type, where a caller must agree with it.
    pub demand: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    ByPosition,
    EitherWay,
    ByName,
    MorePositions,
    MoreNames,
}

impl Declared {
    /// The member of a JavaScript module that holds the names which are not exported.
    pub const LOCALS: &str = "";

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

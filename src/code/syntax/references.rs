//! What a file does with the names that it imports: a list of steps, each of which starts from earlier ones.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::signature::Signature;
use crate::code::Language;

/// No file system has a module with a longer name.
const MOST_PATH_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MentionId(u32);

#[derive(Serialize, Deserialize)]
pub struct References {
    mentions: Vec<Mention>,
    /// What other files can import from it.
    pub exports: Vec<(String, MentionId)>,
    /// The modules whose names it all imports, or exports.
    pub opened: Vec<MentionId>,
    /// The modules of which it only uses types, so that TypeScript drops their imports.
    pub type_imports: Vec<MentionId>,
    /// Whether some of the file was not read.
    pub is_partial: bool,
    /// Set by the reader while it is in such code.
    #[serde(skip)]
    pub is_guarded: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Mention {
    pub step: Step,
    pub offset: usize,
    /// Whether it is in code that allows for several versions, as under `except ImportError`.
    pub is_guarded: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Unknown,
    Literal(Literal),
    Module {
        specifier: String,
        loader: Loader,
    },
    /// A required module, as `import` would give it.
    WithDefault(MentionId),
    /// An import whose specifier is made at run time.
    ComputedModule,
    /// A name that the file does not bind. It may come from an opened module, or be that of a crate.
    Name(String),
    Member {
        object: MentionId,
        name: String,
    },
    ComputedMember(MentionId),
    Call {
        callee: MentionId,
        arguments: Arguments,
    },
    /// A JSX element, with an object of its props.
    Element {
        tag: MentionId,
        props: MentionId,
    },
    Awaited(MentionId),
    /// What Rust's `?` or `unwrap()` takes out of it.
    Unwrapped(MentionId),
    /// A value that is declared to have this type.
    Instance(MentionId),
    /// A TypeScript type, with how many it is given.
    TypeArguments {
        of: MentionId,
        count: usize,
    },
    /// An object of this class, with only the members that it inherits.
    Super(MentionId),
    /// All that is assigned to it.
    Variable(Vec<MentionId>),
    Function {
        /// Where it may have to agree with what it overrides.
        signature: Option<Box<Signature>>,
        result: MentionId,
    },
    Object(Members),
    /// Also a Rust `impl`, whose base is its trait.
    Class {
        bases: Vec<MentionId>,
        members: Members,
    },
    /// A Rust struct literal or pattern. Without `..` it must name every field.
    Fields {
        of: MentionId,
        names: Vec<String>,
        is_complete: bool,
    },
    /// The variants in a Rust `match` that has no arm for all the rest.
    Match(Vec<MentionId>),
}

/// An empty name stands for those that a spread or a macro brings.
pub type Members = Vec<(String, MentionId)>;

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub enum Literal {
    Number,
    /// Only JavaScript's reader keeps what it says, since only TypeScript's types can ask for that.
    Text(Option<String>),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Loader {
    Import,
    Require,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arguments {
    /// Those before any spread.
    pub positional: Vec<MentionId>,
    pub named: Vec<String>,
    pub has_spread: bool,
    pub has_named_spread: bool,
    pub has_new: bool,
    /// Set for Rust's `a.b()`, in which a unit struct is its own value.
    pub has_receiver: bool,
    /// How many type arguments it gives, if any. Those of `new` belong to the class.
    pub type_count: Option<usize>,
    pub result: ResultUse,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResultUse {
    #[default]
    Kept,
    /// Only its error is passed on.
    Checked,
    Dropped,
    Awaited,
}

impl MentionId {
    pub const UNKNOWN: MentionId = MentionId(0);
}

impl Default for References {
    fn default() -> Self {
        let mut references = References {
            mentions: Vec::new(),
            exports: Vec::new(),
            opened: Vec::new(),
            type_imports: Vec::new(),
            is_partial: false,
            is_guarded: false,
        };
        references.add(Step::Unknown, 0);
        references
    }
}

impl References {
    pub fn all(&self) -> impl Iterator<Item = (MentionId, &Mention)> {
        (0..).map(MentionId).zip(&self.mentions)
    }

    /// Their specifiers. In Python, each chain of members that starts at one may be a module too.
    pub fn imports(&self, language: Language) -> BTreeSet<String> {
        let mut paths: Vec<Option<String>> = Vec::new();
        for mention in &self.mentions {
            paths.push(match &mention.step {
                Step::Module { specifier, .. } => Some(specifier.clone()),
                Step::Member { object, name } if language == Language::Python => {
                    let outer = paths[object.0 as usize]
                        .as_ref()
                        .filter(|it| it.len() < MOST_PATH_BYTES);
                    outer.map(|it| {
                        if it.ends_with('.') {
                            format!("{it}{name}")
                        } else {
                            format!("{it}.{name}")
                        }
                    })
                }
                _ => None,
            });
        }
        paths.into_iter().flatten().collect()
    }

    pub fn add(&mut self, step: Step, offset: usize) -> MentionId {
        self.mentions.push(Mention {
            step,
            offset,
            is_guarded: self.is_guarded,
        });
        MentionId(self.mentions.len() as u32 - 1)
    }

    pub fn module(&mut self, specifier: &str, loader: Loader, offset: usize) -> MentionId {
        let specifier = specifier.to_owned();
        self.add(Step::Module { specifier, loader }, offset)
    }

    pub fn member(&mut self, object: MentionId, name: &str, offset: usize) -> MentionId {
        let name = name.to_owned();
        self.add(Step::Member { object, name }, offset)
    }

    pub fn instance(&mut self, class: MentionId) -> MentionId {
        match class {
            MentionId::UNKNOWN => class,
            _ => self.add(Step::Instance(class), self[class].offset),
        }
    }

    pub fn variable(&mut self) -> MentionId {
        self.add(Step::Variable(Vec::new()), 0)
    }

    pub fn assign(&mut self, variable: MentionId, value: MentionId) {
        if let Step::Variable(values) = &mut self.mentions[variable.0 as usize].step {
            values.push(value);
        }
    }

    /// For the value of a whole statement.
    pub fn drop_result(&mut self, value: MentionId) {
        let call = match self[value].step {
            Step::Awaited(inner) => inner,
            _ => value,
        };
        if let Step::Call { arguments, .. } = &mut self.mentions[call.0 as usize].step {
            arguments.result = ResultUse::Dropped;
        }
    }

    /// Without members yet, since its methods refer to it.
    pub fn class(&mut self, bases: Vec<MentionId>, offset: usize) -> MentionId {
        let members = Vec::new();
        self.add(Step::Class { bases, members }, offset)
    }

    pub fn define(&mut self, owner: MentionId, name: &str, value: MentionId) {
        if let Step::Class { members, .. } | Step::Object(members) =
            &mut self.mentions[owner.0 as usize].step
        {
            members.push((name.to_owned(), value));
        }
    }
}

impl std::ops::Index<MentionId> for References {
    type Output = Mention;

    fn index(&self, id: MentionId) -> &Mention {
        &self.mentions[id.0 as usize]
    }
}

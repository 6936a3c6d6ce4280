//! What is learned from a file's code.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// In the order of the text.
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// The bytes of the strings that are run, as code or as a command. In order, and apart.
    pub scripts: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    Network,
    Process,
    Eval,
    /// Also decrypting and decompressing.
    Decode,
    /// Writing, moving or deleting a file.
    Files,
    /// One variable of the environment.
    Variable,
    /// A variable with a secret's name.
    Secret,
    /// The path of a file of credentials.
    Credentials,
    /// The whole environment.
    Environment,
    Native,
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    pub sign: Sign,
    /// What it refers to, however it was spelled: `subprocess.run`.
    pub name: String,
    pub offset: usize,
    /// For an eval or a process: the decode or download whose result it is given.
    pub fed_by: Option<Box<Use>>,
}

impl Use {
    pub fn new(sign: Sign, name: impl Into<String>, offset: usize) -> Self {
        Use {
            sign,
            name: name.into(),
            offset,
            fed_by: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Import {
    /// As the language writes it.
    Module(String),
    /// A computed path, of which only this start is known.
    Starting(String),
}

/// Why a file is only scanned as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Unparsed {
    #[error("it is nested too deeply to parse")]
    TooDeep,
    #[error("it is too large to parse")]
    TooLarge,
    #[error("it does not parse")]
    Invalid,
    /// For a cause outside the file, such as a lack of memory.
    #[error("its parser was stopped ({0})")]
    Failed(String),
}

impl Unparsed {
    pub fn failed(cause: impl ToString) -> Self {
        Unparsed::Failed(cause.to_string())
    }
}

//! A use of the network, a process or the like.

use serde::{Deserialize, Serialize};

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

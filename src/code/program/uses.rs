//! What is learned from a file's code.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::flow::Flow;
use super::sign::Use;

/// Stands for an unknown part of a string. No path can hold it.
pub const HOLE: char = '\0';

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// In the order of the text.
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// The bytes of the strings that are run, as code or as a command. In order, and apart.
    pub scripts: Vec<Range<usize>>,
    /// The paths that it makes from its own location, as from `__dirname`. They start in its folder, and may have holes.
    pub own_paths: Vec<String>,
    /// Its other strings, a line for each. Those that are put together may have holes.
    pub strings: String,
    pub flows: Vec<Flow>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Import {
    /// As the language writes it. A computed one has holes.
    pub specifier: String,
    pub offset: usize,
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

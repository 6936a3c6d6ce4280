//! How values enter and leave a file. The index joins these across files.

use serde::{Deserialize, Serialize};

use super::sign::Use;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flow {
    pub from: FlowStart,
    pub to: FlowEnd,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FlowStart {
    /// A decode or a download.
    Source(Use),
    /// Its value, or what it returns.
    Import(Imported),
    /// Of the function that is exported under this name.
    Parameter {
        function: String,
        position: usize,
        /// Where a caller can name it.
        keyword: Option<String>,
    },
    /// More imports and parameters than are followed.
    Unfollowed,
}

/// An empty name stands for the module as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FlowEnd {
    /// An eval or a process.
    Run(Use),
    /// What is exported under this name holds it, or returns it.
    Export(String),
    /// It is exported as it is, under this name.
    Alias(String),
    Argument {
        callee: Imported,
        slot: ArgumentSlot,
        offset: usize,
    },
}

/// How a call says which parameter an argument is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ArgumentSlot {
    Position(usize),
    Keyword(String),
}

impl FlowStart {
    /// Whether it is the parameter that a call of `called` fills in this way.
    pub fn is_filled_by(&self, called: &str, slot: &ArgumentSlot) -> bool {
        let FlowStart::Parameter {
            function,
            position,
            keyword,
        } = self
        else {
            return false;
        };
        function == called
            && match slot {
                ArgumentSlot::Position(given) => given == position,
                ArgumentSlot::Keyword(given) => keyword.as_ref() == Some(given),
            }
    }
}

/// A module, or a member of it at any depth.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Imported {
    pub specifier: String,
    pub names: Vec<String>,
}

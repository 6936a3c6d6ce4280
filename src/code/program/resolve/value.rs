//! What is known of one value.

use std::ops::Range;

use crate::code::program::graph::NodeId;
use crate::code::program::names::NameId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Inferred {
    pub name: Option<NameId>,
    /// Whether it is a whole module, known or not.
    pub is_module: bool,
    /// By its position among the constants.
    pub constant: Option<u32>,
    /// The decode or download that it was made from, by its position among the uses.
    pub source: Option<u32>,
    /// The function that it is, if that is written in this file.
    pub function: Option<NodeId>,
}

impl Inferred {
    pub fn named(name: Option<NameId>) -> Self {
        Inferred {
            name,
            ..Inferred::default()
        }
    }

    /// Something new that is made from it.
    pub fn derived(self) -> Self {
        Inferred {
            source: self.source,
            ..Inferred::default()
        }
    }

    /// One or the other.
    pub fn or(self, other: Inferred) -> Self {
        Inferred {
            name: self.name.or(other.name),
            is_module: self.is_module || other.is_module,
            constant: self.constant.or(other.constant),
            source: self.source.or(other.source),
            function: self.function.or(other.function),
        }
    }
}

/// What is known of each node, or of each variable. Of most it is nothing, which takes little room here.
pub struct Memo {
    /// Positions in `values`.
    slots: Vec<u32>,
    values: Vec<Option<Inferred>>,
}

impl Memo {
    const NOT_YET: u32 = 0;
    const NOTHING: u32 = 1;

    pub fn new(count: usize) -> Self {
        Memo {
            slots: vec![Memo::NOT_YET; count],
            values: vec![None, Some(Inferred::default())],
        }
    }

    pub fn get(&self, slot: u32) -> Option<Inferred> {
        self.values[self.slots[slot as usize] as usize]
    }

    pub fn set(&mut self, slot: u32, value: Inferred) {
        self.slots[slot as usize] = if value == Inferred::default() {
            Memo::NOTHING
        } else {
            self.values.push(Some(value));
            self.values.len() as u32 - 1
        };
    }
}

/// A string, as far as it is known.
#[derive(Clone)]
pub struct Constant<'a> {
    pub start: std::borrow::Cow<'a, str>,
    /// Whether nothing unknown follows.
    pub is_whole: bool,
    /// From its first written part to its last.
    pub written: Range<usize>,
}

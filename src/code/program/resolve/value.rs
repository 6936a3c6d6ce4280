//! What is known of one value.

use std::borrow::Cow;
use std::ops::Range;

use crate::code::program::graph::NodeId;
use crate::code::program::names::NameId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Inferred {
    pub name: Option<NameId>,
    /// Whether it is a whole module, known or not.
    pub is_module: bool,
    /// A string that it may be, by its position among the constants.
    pub constant: Option<u32>,
    /// Whether it can be no other string than that.
    pub is_certain: bool,
    /// The decode or download that it was made from, by its position among the uses.
    pub source: Option<u32>,
    /// The function that it is, if that is written in this file.
    pub function: Option<NodeId>,
    /// The module or member of a module that it is, by its position among the imported.
    pub imported: Option<u32>,
    /// What it was made from in other files, by its position among the sets of inputs.
    pub inputs: Option<u32>,
    /// The file that it writes to, by its position among the written files.
    pub file: Option<u32>,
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
            inputs: self.inputs,
            ..Inferred::default()
        }
    }

    /// Fills in what is not known of it from `other`.
    pub fn or(self, other: Inferred) -> Self {
        let string = if self.constant.is_some() { self } else { other };
        Inferred {
            name: self.name.or(other.name),
            is_module: self.is_module || other.is_module,
            constant: string.constant,
            is_certain: string.is_certain,
            source: self.source.or(other.source),
            function: self.function.or(other.function),
            imported: self.imported.or(other.imported),
            inputs: self.inputs.or(other.inputs),
            file: self.file.or(other.file),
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
    /// Up to its first unknown part.
    pub start: Cow<'a, str>,
    /// Whether nothing unknown follows.
    pub is_whole: bool,
    /// All of it, with a `HOLE` for each part that may vary.
    pub pattern: Cow<'a, str>,
    /// Whether the pattern is a path from the file's own folder.
    pub is_own_path: bool,
    /// From its first written part to its last.
    pub written: Range<usize>,
}

impl<'a> Constant<'a> {
    pub fn whole(text: &'a str, written: Range<usize>) -> Self {
        Constant {
            start: text.into(),
            is_whole: true,
            pattern: text.into(),
            is_own_path: false,
            written,
        }
    }
}

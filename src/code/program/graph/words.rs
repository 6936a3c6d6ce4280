//! Gives each distinct identifier a number.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::node::Word;

#[derive(Default)]
pub struct Words {
    spellings: Vec<Box<str>>,
    /// By a hash of 64 bits, whose seed no package can know. Comparing the spellings too took a tenth of the time.
    numbers: HashMap<u64, Word>,
    hasher: RandomState,
}

impl Words {
    pub fn number(&mut self, spelling: &str) -> Word {
        *self
            .numbers
            .entry(self.hasher.hash_one(spelling))
            .or_insert_with(|| {
                self.spellings.push(spelling.into());
                Word(self.spellings.len() as u32 - 1)
            })
    }

    /// By their numbers.
    pub fn spellings(&self) -> &[Box<str>] {
        &self.spellings
    }
}

//! How much alike two lines are.

use std::hash::BuildHasher;

use super::words;
use crate::base::limits;

/// Likeness runs from 0 to this. It is a whole number, so that sums of it compare exactly.
pub const IDENTICAL: u32 = 1000;
/// Lines that share less are easier to read as one removed and one added.
const ALIKE: u32 = 400;

/// Many times what a usual line sets, so that different tokens seldom share a bit.
const BITS: usize = 512;
/// A token's bits are named by successive slices of its hash, from this bit up.
const FIRST_HASH_BIT: u32 = 20;
/// Keywords and other common words are mostly no longer than this.
const SHORT_WORD_BYTES: usize = 6;

/// A line's tokens without their order, as a set of bits: two are compared in a few instructions.
pub struct TokenBag {
    bits: [u64; BITS / 64],
    count: u32,
}

impl TokenBag {
    pub fn of(line: &str) -> Self {
        let hasher = foldhash::fast::FixedState::default();
        let start = &line[..line.floor_char_boundary(limits::LIKENESS_BYTES)];
        let mut bits = [0_u64; BITS / 64];
        for token in words::tokens(start).filter(|token| !token.trim_ascii().is_empty()) {
            let hash = hasher.hash_one(token.as_bytes());
            for slice in 0..weight(token) {
                let bit = (hash >> (FIRST_HASH_BIT + slice * BITS.ilog2())) as usize % BITS;
                bits[bit / 64] |= 1 << (bit % 64);
            }
        }
        TokenBag {
            bits,
            count: bits.iter().map(|word| word.count_ones()).sum(),
        }
    }

    /// The share of all their bits that both have (Dice's coefficient), or 0 for lines that are not alike.
    pub fn likeness(&self, other: &TokenBag) -> u32 {
        let total = self.count + other.count;
        // Blank lines pair up, but give way to any better pair.
        if total == 0 {
            return ALIKE;
        }
        let most_shared = self.count.min(other.count);
        if 2 * IDENTICAL * most_shared < ALIKE * total {
            return 0;
        }
        let shared: u32 = self
            .bits
            .iter()
            .zip(&other.bits)
            .map(|(one, other)| (one & other).count_ones())
            .sum();
        let likeness = 2 * IDENTICAL * shared / total;
        if likeness >= ALIKE { likeness } else { 0 }
    }
}

/// How many bits a token sets. A word says more about a line than a bracket does, and a long word more still.
fn weight(token: &str) -> u32 {
    if !words::is_word(token) {
        1
    } else if token.len() <= SHORT_WORD_BYTES {
        2
    } else {
        3
    }
}

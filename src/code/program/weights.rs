//! Bounds a parser's stack before it runs, by adding up all that could open a level. Strings and comments are
//! weighed like code, so no guess can be wrong.

use super::uses::Unparsed;
use crate::base::limits;

/// Brackets are counted this often, which spares a test at each byte.
const STRETCH_BYTES: usize = 1024;
/// A word is known by the low bits of a hash. One that only shares them is weighed too.
const WORD_SLOTS: usize = 1 << 12;

/// The bytes of stack that one level of each kind can take.
pub struct Weights {
    bytes: [ByteWeight; 256],
    words: [u16; WORD_SLOTS],
    heaviest: usize,
}

#[derive(Clone, Copy)]
struct ByteWeight {
    /// Its weight in the low half, and in the high half 1 if it opens a bracket or -1 if it closes one.
    /// One addition then counts both.
    tally: i64,
    /// All ones for a letter.
    letter_mask: usize,
}

impl ByteWeight {
    fn new(byte: u8, signs: &[(&str, u16)]) -> Self {
        let listed = signs
            .iter()
            .find(|(bytes, _)| bytes.as_bytes().contains(&byte));
        let opened = i64::from(b"([{".contains(&byte)) - i64::from(b")]}".contains(&byte));
        ByteWeight {
            tally: (opened << u32::BITS) + listed.map_or(0, |&(_, weight)| i64::from(weight)),
            letter_mask: if byte.is_ascii_alphabetic() {
                WORD_SLOTS - 1
            } else {
                0
            },
        }
    }
}

impl Weights {
    /// Words count wherever no ASCII letter touches them.
    pub fn new(signs: &[(&str, u16)], words: &[(&str, u16)]) -> Self {
        let mut weights = Weights {
            bytes: std::array::from_fn(|byte| ByteWeight::new(byte as u8, signs)),
            words: [0; WORD_SLOTS],
            heaviest: signs
                .iter()
                .chain(words)
                .map(|&(_, weight)| usize::from(weight))
                .max()
                .unwrap_or(0),
        };
        for &(listed, weight) in words {
            for word in listed.split(' ') {
                let slot = &mut weights.words[word.bytes().fold(0, hashed) % WORD_SLOTS];
                *slot = weight.max(*slot);
            }
        }
        weights
    }

    pub fn stack_bytes(&self, text: &str) -> Result<usize, Unparsed> {
        // Such a text has no room for too many brackets, and reserving for the worst costs less than weighing it.
        if text.len() <= limits::OPEN_BRACKETS {
            return Ok(text.len() * self.heaviest);
        }
        let mut total = 0;
        let mut open_brackets = 0_usize;
        let mut word = 0;
        for stretch in text.as_bytes().chunks(STRETCH_BYTES) {
            let mut tally = 0;
            for &byte in stretch {
                let own = self.bytes[usize::from(byte)];
                tally += own.tally + i64::from(self.words[(word & !own.letter_mask) % WORD_SLOTS]);
                word = hashed(word, byte) & own.letter_mask;
            }
            total += tally as u32 as usize;
            open_brackets = open_brackets.saturating_add_signed((tally >> u32::BITS) as isize);
            if open_brackets > limits::OPEN_BRACKETS {
                return Err(Unparsed::TooDeep);
            }
            if total > limits::PARSER_STACK_BYTES {
                return Err(Unparsed::TooLarge);
            }
        }
        Ok(total)
    }
}

fn hashed(word: usize, letter: u8) -> usize {
    word.wrapping_mul(9).wrapping_add(letter.into())
}

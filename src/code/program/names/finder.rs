//! Finds any of a few hundred words in a text. An automaton took a millisecond to build, and was no quicker.

use std::ops::Range;

use foldhash::HashMap;

/// So many that few other words share a slot with one that is sought.
const SLOTS: usize = 1 << 14;

/// Each word is known by the slot of its last run of letters, as `node-fetch` is by `fetch`.
pub struct WordFinder<T> {
    is_taken: Box<[bool; SLOTS]>,
    by_slot: HashMap<usize, Vec<SoughtWord<T>>>,
}

struct SoughtWord<T> {
    spelling: Box<[u8]>,
    /// Where its last run of letters ends.
    letters_end: usize,
    value: T,
}

impl<T> Default for WordFinder<T> {
    fn default() -> Self {
        WordFinder {
            is_taken: Box::new([false; SLOTS]),
            by_slot: HashMap::default(),
        }
    }
}

impl<T: Copy> WordFinder<T> {
    pub fn new<'a>(words: impl Iterator<Item = (&'a str, T)>) -> Self {
        let mut finder = WordFinder::default();
        for (word, value) in words {
            let spelling = word.as_bytes();
            let letters_end = spelling.iter().rposition(is_in_name).map_or(0, |at| at + 1);
            let slot = spelling[..letters_end].iter().copied().fold(0, next_slot);
            finder.is_taken[slot] = true;
            finder.by_slot.entry(slot).or_default().push(SoughtWord {
                spelling: spelling.into(),
                letters_end,
                value,
            });
        }
        finder
    }

    /// Whether `accepts` holds for the bytes and the value of some word in the text.
    pub fn any(&self, text: &[u8], mut accepts: impl FnMut(Range<usize>, T) -> bool) -> bool {
        let mut ends_word = |slot: usize, end: usize| {
            let mut sought = self.by_slot.get(&slot).into_iter().flatten();
            sought.any(|word| {
                word.at(text, end)
                    .is_some_and(|bytes| accepts(bytes, word.value))
            })
        };
        let mut slot = 0;
        for (offset, &byte) in text.iter().enumerate() {
            // Slot 0 between words, so that the one branch is seldom taken.
            let finished = slot & !LETTER_MASKS[usize::from(byte)];
            if self.is_taken[finished % SLOTS] && ends_word(finished, offset) {
                return true;
            }
            slot = next_slot(slot, byte);
        }
        ends_word(slot, text.len())
    }
}

impl<T> SoughtWord<T> {
    /// Its bytes, if it stands there with its letters ending at `end`.
    fn at(&self, text: &[u8], end: usize) -> Option<Range<usize>> {
        let start = end.checked_sub(self.letters_end)?;
        let is_there = text[start..].starts_with(&self.spelling);
        is_there.then(|| start..start + self.spelling.len())
    }
}

/// By byte: all the bits of a slot if it can be in a name, else none.
const LETTER_MASKS: [usize; 256] = {
    let mut masks = [0; 256];
    let mut byte = 0;
    while byte < masks.len() {
        if is_in_name(&(byte as u8)) {
            masks[byte] = SLOTS - 1;
        }
        byte += 1;
    }
    masks
};

fn next_slot(slot: usize, byte: u8) -> usize {
    (slot * 9 + usize::from(byte)) & LETTER_MASKS[usize::from(byte)]
}

pub const fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_with_their_signs_and_at_either_end() {
        let words = ["os", "node-fetch", "fetch", "env!", "@a/b"];
        let finder = WordFinder::new(words.into_iter().zip(0..));
        let text = "os.oss(env, node-fetch) env!(cos) '@a/b' os";
        let mut found = Vec::new();
        finder.any(text.as_bytes(), |bytes, number: usize| {
            assert_eq!(&text[bytes], words[number]);
            found.push(number);
            false
        });
        assert_eq!(found, [0, 1, 2, 3, 4, 0]);
    }
}

//! Two texts → changed lines, hunks, paired lines and changed words. No I/O.

mod align;
mod budget;
mod hunks;
mod likeness;
mod lines;
mod slots;
mod words;

use std::ops::Range;

pub use hunks::{GitHeadings, Hunk, hunks, shown_near_changes, stretches};
pub use lines::{LineDiff, Precision, Whitespace, line_diff, sequence_diff};
pub use slots::{Slot, SlotKind, aligned_slots, stacked_slots};
pub use words::{WordEdit, changed_words, differing_middle, is_word, tokens};

use crate::base::side::Pair;

/// Old lines that gave way to new lines, numbered from 0. Either range may be empty.
pub type Edit = Pair<Range<u32>>;

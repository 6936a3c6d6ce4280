//! Two texts → changed lines, hunks, paired lines and changed words. No I/O.

mod align;
mod budget;
mod hunks;
mod lines;
mod words;

pub use align::{Slot, SlotKind, aligned_slots, stacked_slots};
pub use hunks::{GitHeadings, Hunk, hunks, shown_near_changes, stretches};
pub use lines::{Edit, LineDiff, Precision, Whitespace, line_diff, sequence_diff};
pub use words::{WordEdit, changed_words, differing_middle, is_word, tokens};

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

/// The lines that no edit touches, each with its place on both sides.
pub fn kept(edits: &[Edit], old_count: u32) -> impl Iterator<Item = Pair<u32>> {
    let starts = std::iter::once(Pair::new(0, 0)).chain(
        edits
            .iter()
            .map(|edit| edit.as_ref().map(|lines| lines.end)),
    );
    let ends = edits.iter().map(|edit| edit.old.start).chain([old_count]);
    starts.zip(ends).flat_map(|(start, end)| {
        (start.old..end)
            .zip(start.new..)
            .map(|(old, new)| Pair::new(old, new))
    })
}

//! Runs of lines or bytes.

use std::ops::Range;

/// Joins those that touch or overlap. They must come in the order of their starts.
pub fn merged<T: Ord + Copy>(ranges: impl IntoIterator<Item = Range<T>>) -> Vec<Range<T>> {
    let mut merged: Vec<Range<T>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// Offsets are stored in 32 bits.
pub fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

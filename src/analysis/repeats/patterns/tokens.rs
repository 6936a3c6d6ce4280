//! Widens edits to whole operators and numbers, which the word diff cuts into their characters.

use crate::base::side::{Pair, Side};
use crate::diff::WordEdit;

const OPERATOR_BYTES: &[u8] = b"!%&*+-./:<=>?^|~";
/// A longer run is a rule or a blob, and no token.
const REACH_BYTES: usize = 40;

/// Takes in what both lines have beside `edit`, until neither end is inside a token.
pub fn widened(lines: Pair<&str>, edit: &WordEdit) -> WordEdit {
    let lines = lines.map(str::as_bytes);
    let is_inside = |at: Pair<usize>| {
        Side::BOTH
            .into_iter()
            .any(|side| is_inside_token(lines[side], at[side]))
    };
    let is_shared = |at: Pair<usize>| !Pair::from_fn(|side| lines[side].get(at[side])).differs();
    let mut start = edit.as_ref().map(|bytes| bytes.start);
    let mut end = edit.as_ref().map(|bytes| bytes.end);
    for _ in 0..REACH_BYTES {
        match start.map(|offset| offset.checked_sub(1)).both() {
            Some(before) if is_inside(start) && is_shared(before) => start = before,
            _ => break,
        }
    }
    for _ in 0..REACH_BYTES {
        if !is_inside(end) || !is_shared(end) {
            break;
        }
        end = end.map(|offset| offset + 1);
    }
    Pair::from_fn(|side| start[side]..end[side])
}

/// Makes one edit of those that change the same token.
pub fn joined(lines: Pair<&str>, mut edits: Vec<WordEdit>) -> Vec<WordEdit> {
    edits.dedup_by(|next, edit| {
        let is_same_token = widened(lines, edit).old.end >= next.old.start;
        if is_same_token {
            *edit = Pair::from_fn(|side| edit[side].start..next[side].end);
        }
        is_same_token
    });
    edits
}

/// True only between two ASCII bytes.
fn is_inside_token(line: &[u8], offset: usize) -> bool {
    match line.split_at(offset) {
        ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..])
        | ([.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..]) => true,
        ([.., before], [after, ..]) => {
            let pair = [before, after];
            pair.iter().all(|byte| OPERATOR_BYTES.contains(byte))
                || pair.iter().all(|byte| byte.is_ascii_alphanumeric())
        }
        _ => false,
    }
}

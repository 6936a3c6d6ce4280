//! Which lines changed, by git's algorithm.

use std::borrow::Cow;
use std::hash::Hash;

use gix_imara_diff::{Algorithm, Diff, InternedInput};

use super::{Edit, budget};
use crate::base::side::Pair;
use crate::base::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Whitespace {
    #[default]
    Exact,
    IgnoreCrAtEol,
    IgnoreAll,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Exact,
    /// Valid, but it may mark unchanged lines as changed: the exact diff would take too long.
    Coarse,
}

#[derive(Clone, Debug, Default)]
pub struct LineDiff {
    pub edits: Vec<Edit>,
    pub precision: Precision,
}

impl LineDiff {
    /// Removed and added lines.
    pub fn counts(&self) -> Pair<usize> {
        self.edits
            .iter()
            .map(|edit| edit.as_ref().map(ExactSizeIterator::len))
            .sum()
    }

    /// Joins the edits into one, if there are more than `most`.
    pub fn coarsen(&mut self, most: usize) {
        if let [first, .., last] = &self.edits[..]
            && self.edits.len() > most
        {
            let whole = Pair::from_fn(|side| first[side].start..last[side].end);
            *self = LineDiff::single(whole, Precision::Coarse);
        }
    }

    fn single(edit: Edit, precision: Precision) -> Self {
        let is_empty = edit.old.is_empty() && edit.new.is_empty();
        LineDiff {
            edits: if is_empty { Vec::new() } else { vec![edit] },
            precision,
        }
    }
}

/// Each line comes with its line end.
pub fn line_diff<'a>(
    lines: Pair<impl ExactSizeIterator<Item = &'a [u8]>>,
    whitespace: Whitespace,
) -> LineDiff {
    let counts = lines.as_ref().map(|lines| lines.len() as u32);
    if counts.old == 0 || counts.new == 0 {
        return LineDiff::single(counts.map(|count| 0..count), Precision::Exact);
    }
    match whitespace {
        Whitespace::Exact => diff(lines, Diff::postprocess_lines),
        _ => diff(
            lines.map(|lines| lines.map(move |line| significant(line, whitespace))),
            Diff::postprocess_lines,
        ),
    }
}

/// The same for any long sequence.
pub fn sequence_diff<T: Hash + Eq>(items: Pair<impl Iterator<Item = T>>) -> LineDiff {
    diff(items, Diff::postprocess_no_heuristic)
}

fn diff<T: Hash + Eq>(
    items: Pair<impl Iterator<Item = T>>,
    slide: fn(&mut Diff, &InternedInput<T>),
) -> LineDiff {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: gix_imara_diff::Interner::new(0),
    };
    input.reserve(
        items.old.size_hint().0 as u32,
        items.new.size_hint().0 as u32,
    );
    input.update_before(items.old);
    intern_new(items.new, &mut input);
    let tokens = Pair::new(&input.before[..], &input.after[..]);
    if let Some(middle) = budget::too_costly(tokens, input.interner.num_tokens() as usize) {
        return LineDiff::single(middle, Precision::Coarse);
    }
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    slide(&mut diff, &input);
    let edits = diff
        .hunks()
        .map(|hunk| Pair::new(hunk.before, hunk.after))
        .collect();
    LineDiff {
        edits,
        precision: Precision::Exact,
    }
}

/// Most new lines follow the same line as in the old file. Checking that first spares a look-up in a large table.
fn intern_new<T: Hash + Eq>(items: impl Iterator<Item = T>, input: &mut InternedInput<T>) {
    let mut last_place = vec![0; input.interner.num_tokens() as usize];
    for (place, token) in (0_u32..).zip(&input.before) {
        last_place[token.0 as usize] = place;
    }
    let mut expected = 0;
    for item in items {
        if let Some(&token) = input.before.get(expected)
            && input.interner[token] == item
        {
            input.after.push(token);
            expected += 1;
        } else {
            let token = input.interner.intern(item);
            input.after.push(token);
            if let Some(&place) = last_place.get(token.0 as usize) {
                expected = place as usize + 1;
            }
        }
    }
}

fn significant(line: &[u8], whitespace: Whitespace) -> Cow<'_, [u8]> {
    match whitespace {
        Whitespace::Exact => Cow::Borrowed(line),
        Whitespace::IgnoreCrAtEol => Cow::Borrowed(text::without_line_end(line)),
        Whitespace::IgnoreAll => line
            .iter()
            .copied()
            .filter(|byte| !b" \t\r\n".contains(byte))
            .collect(),
    }
}

//! Describes the difference between two lines as edits that can be counted across a package.

use std::ops::Range;

use crate::base::side::Pair;
use crate::diff::{self, WordEdit};

/// A line with more edits than this was rewritten, or is minified, and its edits are not patterns.
const MOST_EDITS: usize = 24;
const MOST_DIFFERING_BYTES: usize = 4096;

pub struct AnchoredEdit {
    /// The bytes that differ.
    pub changed: WordEdit,
    /// With the token that an insertion or a removal touches, so that it is never "insert this anywhere".
    pub anchored: WordEdit,
    pub is_version: bool,
}

/// `None` if the lines are too different. Otherwise the edits account for every byte of the difference.
pub fn between(lines: Pair<&str>, versions: Option<Pair<&str>>) -> Option<Vec<AnchoredEdit>> {
    let mut edits = Vec::new();
    let mut start = Pair::new(0, 0);
    // A changed line end is one edit, whatever stands before it.
    let ends = lines.map(|line| {
        line.strip_suffix("\r\n")
            .or(line.strip_suffix('\n'))
            .unwrap_or(line)
            .len()..line.len()
    });
    let bodies = Pair::from_fn(|side| &lines[side][..ends[side].start]);
    let body_ends = bodies.map(|body| body.len()..body.len());
    for version in version_changes(bodies, versions)
        .into_iter()
        .chain([body_ends])
    {
        let parts = Pair::from_fn(|side| &lines[side][start[side]..version[side].start]);
        if diff::differing_middle(parts).map(|bytes| bytes.len()).sum() > MOST_DIFFERING_BYTES {
            return None;
        }
        for edit in diff::changed_words(parts) {
            let changed =
                Pair::from_fn(|side| start[side] + edit[side].start..start[side] + edit[side].end);
            edits.push(AnchoredEdit {
                anchored: anchor(lines, &changed),
                changed,
                is_version: false,
            });
        }
        start = version.as_ref().map(|bytes| bytes.end);
        if !version.old.is_empty() {
            edits.push(AnchoredEdit {
                changed: version.clone(),
                anchored: version,
                is_version: true,
            });
        }
    }
    if Pair::from_fn(|side| &lines[side][ends[side].clone()]).differs() {
        edits.push(AnchoredEdit {
            changed: ends.clone(),
            anchored: ends,
            is_version: false,
        });
    }
    (edits.iter().filter(|edit| !edit.is_version).count() <= MOST_EDITS).then_some(edits)
}

/// Where the old version stands in the old line and the new one in the new, if they do so equally often.
fn version_changes(lines: Pair<&str>, versions: Option<Pair<&str>>) -> Vec<WordEdit> {
    let Some(versions) = versions else {
        return Vec::new();
    };
    let places = |line: &str, version: &str| -> Vec<Range<usize>> {
        let is_whole = |bytes: &Range<usize>| {
            let before = &line[..bytes.start];
            let after = &line[bytes.end..];
            let is_digit = |character: char| character.is_ascii_digit();
            !before
                .strip_suffix('.')
                .unwrap_or(before)
                .ends_with(is_digit)
                && !after
                    .strip_prefix('.')
                    .unwrap_or(after)
                    .starts_with(is_digit)
        };
        line.match_indices(version)
            .map(|(start, _)| start..start + version.len())
            .filter(is_whole)
            .collect()
    };
    let old = places(lines.old, versions.old);
    let new = if old.is_empty() {
        Vec::new()
    } else {
        places(lines.new, versions.new)
    };
    if old.len() == new.len() {
        old.into_iter()
            .zip(new)
            .map(|(old, new)| Pair::new(old, new))
            .collect()
    } else {
        Vec::new()
    }
}

fn anchor(lines: Pair<&str>, changed: &WordEdit) -> WordEdit {
    if !changed.old.is_empty() && !changed.new.is_empty() {
        return changed.clone();
    }
    let [before, after] = neighbours(lines.old, &changed.old);
    // Beside a version that changed too, the neighbours are not the same on both sides.
    let before = if lines.new[..changed.new.start].ends_with(before) {
        before
    } else {
        ""
    };
    let after = if lines.new[changed.new.end..].starts_with(after) {
        after
    } else {
        ""
    };
    let (before, after) = match (diff::is_word(before), diff::is_word(after)) {
        (false, true) => ("", after),
        (true, false) => (before, ""),
        _ => (before, after),
    };
    changed
        .as_ref()
        .map(|bytes| bytes.start - before.len()..bytes.end + after.len())
}

/// The tokens on either side of `bytes`.
pub fn neighbours<'a>(line: &'a str, bytes: &Range<usize>) -> [&'a str; 2] {
    const LOOK_BACK_BYTES: usize = 80;
    let before =
        &line[line.floor_char_boundary(bytes.start.saturating_sub(LOOK_BACK_BYTES))..bytes.start];
    [
        diff::tokens(before).last(),
        diff::tokens(&line[bytes.end..]).next(),
    ]
    .map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits<'a>(old: &'a str, new: &'a str) -> Vec<(&'a str, &'a str)> {
        let found = between(Pair::new(old, new), Some(Pair::new("1.9", "2.0"))).unwrap();
        found
            .into_iter()
            .map(|edit| (&old[edit.anchored.old], &new[edit.anchored.new]))
            .collect()
    }

    #[test]
    fn an_insertion_is_anchored_on_the_word_it_touches() {
        assert_eq!(
            edits("x: List[str]", "x: List[builtins.str]"),
            [("str", "builtins.str")]
        );
        assert_eq!(edits("f(a)", "f(a, b)"), [("a", "a, b")]);
    }

    #[test]
    fn the_version_is_one_edit_but_not_inside_a_longer_one() {
        assert_eq!(edits("v = '1.9'", "v = '2.0'"), [("1.9", "2.0")]);
        assert_eq!(
            edits("needs 1.9.3", "needs 2.0.3"),
            [("1", "2"), ("9", "0")]
        );
    }
}

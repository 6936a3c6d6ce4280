//! Describes the difference between two lines as edits that can be counted across a package.

use std::ops::Range;

use super::tokens;
use crate::base::side::Pair;
use crate::base::text;
use crate::diff::{self, WordEdit};

/// A line with more edits than this was rewritten, or is minified, and its edits are not patterns.
const MOST_EDITS: usize = 24;
const MOST_VERSIONS: usize = 100;
/// The most that stands between two dots of a host's name.
const HOST_LABEL_BYTES: usize = 63;
/// What follows the version in the names of a release's own files and folders.
const PACKAGE_ENDINGS: [&str; 7] = [
    ".dist-info",
    ".egg-info",
    ".data",
    ".tar.gz",
    ".tgz",
    ".whl",
    ".crate",
];
const MOST_DIFFERING_BYTES: usize = 4096;

pub struct AnchoredEdit {
    /// The bytes that differ.
    pub changed: WordEdit,
    /// In whole tokens, and with the one that an insertion or a removal touches, so that it is never "insert this anywhere".
    pub anchored: WordEdit,
    pub is_version: bool,
}

impl AnchoredEdit {
    /// One that needs no anchor.
    fn whole(changed: WordEdit, is_version: bool) -> Self {
        AnchoredEdit {
            anchored: changed.clone(),
            changed,
            is_version,
        }
    }
}

/// `None` if the lines are too different. Otherwise the edits account for every byte of the difference.
pub fn between(lines: Pair<&str>, versions: Option<Pair<&str>>) -> Option<Vec<AnchoredEdit>> {
    let body_end = lines.map(|line| text::without_line_end(line.as_bytes()).len());
    let bodies = Pair::from_fn(|side| &lines[side][..body_end[side]]);
    let mut edits = Vec::new();
    let mut start = Pair::new(0, 0);
    for version in version_changes(bodies, versions) {
        edits.extend(word_edits(
            lines,
            start,
            version.as_ref().map(|bytes| bytes.start),
        )?);
        start = version.as_ref().map(|bytes| bytes.end);
        if !version.old.is_empty() {
            edits.push(AnchoredEdit::whole(version, true));
        }
    }
    edits.extend(word_edits(lines, start, body_end)?);
    // A changed line end is one edit, whatever stands before it.
    if Pair::from_fn(|side| &lines[side][body_end[side]..]).differs() {
        let line_ends = Pair::from_fn(|side| body_end[side]..lines[side].len());
        edits.push(AnchoredEdit::whole(line_ends, false));
    }
    (edits.iter().filter(|edit| !edit.is_version).count() <= MOST_EDITS).then_some(edits)
}

/// The edits between two offsets of the lines. `None` if too much differs there.
fn word_edits(
    lines: Pair<&str>,
    start: Pair<usize>,
    end: Pair<usize>,
) -> Option<impl Iterator<Item = AnchoredEdit>> {
    let parts = Pair::from_fn(|side| &lines[side][start[side]..end[side]]);
    if diff::differing_middle(parts).map(|bytes| bytes.len()).sum() > MOST_DIFFERING_BYTES {
        return None;
    }
    let edits = tokens::joined(parts, diff::changed_words(parts));
    Some(edits.into_iter().map(move |edit| {
        let changed =
            Pair::from_fn(|side| start[side] + edit[side].start..start[side] + edit[side].end);
        AnchoredEdit {
            anchored: tokens::widened(lines, &anchor(lines, &tokens::widened(lines, &changed))),
            changed,
            is_version: false,
        }
    }))
}

/// Where the old version stands in the old line and the new one in the new, if they do so equally often.
fn version_changes(lines: Pair<&str>, versions: Option<Pair<&str>>) -> Vec<WordEdit> {
    let Some(versions) = versions else {
        return Vec::new();
    };
    let old = version_places(lines.old, versions.old);
    if old.is_empty() || old.len() > MOST_VERSIONS {
        return Vec::new();
    }
    let new = version_places(lines.new, versions.new);
    if old.len() != new.len() {
        return Vec::new();
    }
    old.into_iter()
        .zip(new)
        .map(|(old, new)| Pair::new(old, new))
        .collect()
}

/// Where `version` stands whole, and is not a part of a longer one, of a word or of a host's name.
fn version_places(line: &str, version: &str) -> Vec<Range<usize>> {
    line.match_indices(version)
        .map(|(start, _)| start..start + version.len())
        .filter(|bytes| {
            may_precede_version(&line[..bytes.start]) && may_follow_version(&line[bytes.end..])
        })
        .take(MOST_VERSIONS + 1)
        .collect()
}

fn may_precede_version(before: &str) -> bool {
    let before = before.strip_suffix(['v', 'V']).unwrap_or(before);
    let before = before.strip_suffix('.').unwrap_or(before);
    !before.ends_with(char::is_alphanumeric)
}

fn may_follow_version(after: &str) -> bool {
    let label = after.bytes().take(HOST_LABEL_BYTES);
    let label_end = label
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
        .count();
    let rest = &after[label_end..];
    let goes_on = |text: &str| {
        text.strip_prefix('.')
            .is_some_and(|next| next.starts_with(char::is_alphanumeric))
    };
    let is_whole_ending = |ending: &&str| {
        rest.strip_prefix(ending).is_some_and(|next| {
            !goes_on(next)
                && !next.starts_with(|first: char| first.is_alphanumeric() || first == '-')
        })
    };
    !after.starts_with(char::is_alphanumeric)
        && (!goes_on(rest) || PACKAGE_ENDINGS.iter().any(is_whole_ending))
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
    // A word is anchor enough.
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
    /// Tokens are only read forwards, and the line may be very long.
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
        assert_eq!(edits("needs 1.9.3", "needs 2.0.3"), [("1.9.3", "2.0.3")]);
    }

    #[test]
    fn a_version_in_a_word_or_a_host_is_not_the_version() {
        for line in [
            "v1.9",
            "x@1.9/a",
            "x-1.9.dist-info/a",
            "x-1.9-py3-none-any.whl",
            "It is 1.9.",
        ] {
            assert_eq!(version_places(line, "1.9").len(), 1, "{line}");
        }
        for line in [
            "1.9.example.invalid",
            "1.9-a.example.invalid",
            "1.9.tgz.invalid",
            "a.1.9",
            "a1.9",
            "1.9a",
        ] {
            assert!(version_places(line, "1.9").is_empty(), "{line}");
        }
    }

    #[test]
    fn operators_and_numbers_are_whole() {
        for (old, new) in [
            ("!==", "!="),
            ("=", "=="),
            ("<=", ">="),
            ("&&", "&"),
            ("<=>", ">=<"),
            ("10.25", "10.5"),
        ] {
            let lines = [old, new].map(|token| format!("é {token} b"));
            assert_eq!(edits(&lines[0], &lines[1]), [(old, new)]);
        }
        assert_eq!(edits("a ===(b)", "a ===[](b)"), [("===(", "===[](")]);
    }
}

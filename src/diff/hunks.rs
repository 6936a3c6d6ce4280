//! Groups changes with their context, and names the function that each group is in.

use std::fmt;
use std::ops::Range;

use bstr::ByteSlice;

use super::Slot;
use crate::base::side::Pair;

/// For each slot, whether it is a wanted change or unchanged and within `context` of one.
pub fn shown_near_changes(
    slots: &[Slot],
    context: u32,
    is_wanted: impl Fn(Slot) -> bool,
) -> Vec<bool> {
    let mut shown = vec![false; slots.len()];
    let mut spread = |order: &mut dyn Iterator<Item = usize>| {
        let mut remaining = 0;
        for index in order {
            if slots[index].is_change() {
                shown[index] = is_wanted(slots[index]);
                remaining = if shown[index] { context } else { 0 };
            } else if remaining > 0 {
                shown[index] = true;
                remaining -= 1;
            }
        }
    };
    spread(&mut (0..slots.len()));
    spread(&mut (0..slots.len()).rev());
    shown
}

/// Neighbouring slots that are all shown or all left out.
pub struct Stretch {
    pub slots: Range<usize>,
    pub is_shown: bool,
}

pub fn stretches(shown: &[bool]) -> impl Iterator<Item = Stretch> {
    shown
        .chunk_by(|one, other| one == other)
        .scan(0, |start, run| {
            let slots = *start..*start + run.len();
            *start = slots.end;
            Some(Stretch {
                slots,
                is_shown: run[0],
            })
        })
}

#[derive(Clone, Copy)]
pub struct Hunk<'a> {
    pub slots: &'a [Slot],
}

pub fn hunks(slots: &[Slot], context: u32) -> Vec<Hunk<'_>> {
    let shown = shown_near_changes(slots, context, |_| true);
    stretches(&shown)
        .filter(|stretch| stretch.is_shown)
        .map(|stretch| Hunk {
            slots: &slots[stretch.slots],
        })
        .collect()
}

impl Hunk<'_> {
    pub fn lines(self) -> Pair<Range<u32>> {
        let (Some(first), Some(last)) = (self.slots.first(), self.slots.last()) else {
            return Pair::default();
        };
        Pair::from_fn(|side| first.at[side]..last.end()[side])
    }

    /// As a header gives them: from 1, or the line before for a side with no lines.
    pub fn starts(self) -> Pair<u32> {
        self.lines()
            .map(|lines| lines.start + u32::from(!lines.is_empty()))
    }
}

/// `@@ -67,7 +68,7 @@`
impl fmt::Display for Hunk<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starts = self.starts();
        let lines = self.lines();
        let ranges = Pair::from_fn(|side| match lines[side].len() {
            1 => starts[side].to_string(),
            count => format!("{},{count}", starts[side]),
        });
        write!(out, "@@ -{} +{} @@", ranges.old, ranges.new)
    }
}

/// Git's default function context: the last old line before a hunk that starts like a name.
/// Ask in file order; each line is then read once.
pub struct GitHeadings<'a, F> {
    old_line: F,
    searched: u32,
    current: &'a [u8],
}

impl<'a, F: Fn(u32) -> &'a [u8]> GitHeadings<'a, F> {
    /// The size of git's buffer for a heading.
    const MOST_BYTES: usize = 80;

    pub fn new(old_line: F) -> Self {
        GitHeadings {
            old_line,
            searched: 0,
            current: &[],
        }
    }

    pub fn of(&mut self, hunk: Hunk<'_>) -> &'a [u8] {
        let start = hunk.lines().old.start;
        let starts_like_name =
            |line: &&[u8]| matches!(line.first(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$'));
        if let Some(line) = (self.searched..start)
            .rev()
            .map(&self.old_line)
            .find(starts_like_name)
        {
            let whole_characters = line
                .char_indices()
                .map(|(_, end, _)| end)
                .take_while(|&end| end <= Self::MOST_BYTES);
            self.current = line[..whole_characters.last().unwrap_or(0)].trim_ascii_end();
        }
        self.searched = start;
        self.current
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::base::text::Text;
    use crate::diff::{SlotKind, Whitespace, aligned_slots, line_diff, stacked_slots};

    /// Uses only what a patch holds: the header's start, the context and the changed lines.
    fn apply(hunks: &[Hunk<'_>], texts: Pair<&Text>) -> String {
        let mut rebuilt = String::new();
        let mut next = 0;
        for hunk in hunks {
            rebuilt.extend((next..hunk.lines().old.start).map(|line| texts.old.whole_line(line)));
            next = hunk.lines().old.start;
            for slot in hunk.slots {
                match slot.kind {
                    SlotKind::Same => rebuilt.push_str(texts.old.whole_line(next)),
                    SlotKind::Added | SlotKind::Replaced => {
                        rebuilt.push_str(texts.new.whole_line(slot.at.new));
                    }
                    SlotKind::Removed => {}
                }
                next += u32::from(slot.kind != SlotKind::Added);
            }
        }
        rebuilt + &texts.old.as_str()[texts.old.offset_of(next)..]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

        #[test]
        fn hunks_turn_any_old_text_into_the_new(old in "[ab é\r\n\n\n]{0,120}", new in "[ab é\r\n\n\n]{0,120}", context in 0..5_u32) {
            let texts = Pair::new(Text::from(&*old), Text::from(&*new));
            let edits = line_diff(texts.as_ref().map(Text::whole_lines), Whitespace::Exact).edits;
            for slots in [stacked_slots(&edits, texts.old.line_count()), aligned_slots(&edits, texts.as_ref())] {
                prop_assert_eq!(&apply(&hunks(&slots, context), texts.as_ref()), &new);
            }
        }
    }

    #[test]
    fn headers_are_gits() {
        let texts = Pair::new(
            Text::from("def f():\n 1\n 2\n 3\n"),
            Text::from("def f():\n 1\n 2\n 3\n 4\n"),
        );
        let edits = line_diff(texts.as_ref().map(Text::whole_lines), Whitespace::Exact).edits;
        let slots = stacked_slots(&edits, 4);
        assert_eq!(hunks(&slots, 0)[0].to_string(), "@@ -4,0 +5 @@");
        assert_eq!(hunks(&slots, 2)[0].to_string(), "@@ -3,2 +3,3 @@");
        let mut sections = GitHeadings::new(|line| texts.old.line(line).as_bytes());
        assert_eq!(sections.of(hunks(&slots, 2)[0]), b"def f():");
    }
}

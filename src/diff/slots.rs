//! Lays both files out as one sequence of steps.

use super::Edit;
use super::align::pair_lines;
use crate::base::side::{Pair, Side};
use crate::base::text::Text;

/// One step through both files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The line on each side; on a side that has none here, the line that comes next.
    pub at: Pair<u32>,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Same,
    Removed,
    Added,
    /// A removed and an added line that are alike.
    Replaced,
}

impl Slot {
    pub fn line(self, side: Side) -> Option<u32> {
        let is_absent = matches!(
            (self.kind, side),
            (SlotKind::Removed, Side::New) | (SlotKind::Added, Side::Old)
        );
        (!is_absent).then_some(self.at[side])
    }

    pub fn changed_line(self, side: Side) -> Option<u32> {
        self.line(side).filter(|_| self.is_change())
    }

    pub fn is_change(self) -> bool {
        self.kind != SlotKind::Same
    }

    pub fn end(self) -> Pair<u32> {
        Pair::from_fn(|side| self.at[side] + u32::from(self.line(side).is_some()))
    }
}

/// Each edit as its removed lines, then its added lines: the order of a patch.
pub fn stacked_slots(edits: &[Edit], old_lines: u32) -> Vec<Slot> {
    slots(edits, old_lines, |_| Vec::new())
}

/// Each removed line beside the added line that it became.
pub fn aligned_slots(edits: &[Edit], texts: Pair<&Text>) -> Vec<Slot> {
    slots(edits, texts.old.line_count(), |edit| {
        pair_lines(edit, texts)
    })
}

fn slots(edits: &[Edit], old_lines: u32, pairs_in: impl Fn(&Edit) -> Vec<Pair<u32>>) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::with_capacity(old_lines as usize);
    let mut fill = |kind, side, end: u32| {
        let mut at = slots.last().map_or(Pair::default(), |last| last.end());
        while at[side] < end {
            let slot = Slot { at, kind };
            slots.push(slot);
            at = slot.end();
        }
    };
    for edit in edits {
        fill(SlotKind::Same, Side::Old, edit.old.start);
        for pair in pairs_in(edit) {
            fill(SlotKind::Removed, Side::Old, pair.old);
            fill(SlotKind::Added, Side::New, pair.new);
            fill(SlotKind::Replaced, Side::Old, pair.old + 1);
        }
        fill(SlotKind::Removed, Side::Old, edit.old.end);
        fill(SlotKind::Added, Side::New, edit.new.end);
    }
    fill(SlotKind::Same, Side::Old, old_lines);
    slots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::{Whitespace, line_diff};

    fn kinds(old: &str, new: &str) -> Vec<SlotKind> {
        let texts = Pair::new(Text::from(old), Text::from(new));
        let diff = line_diff(texts.as_ref().map(Text::whole_lines), Whitespace::Exact);
        aligned_slots(&diff.edits, texts.as_ref())
            .iter()
            .map(|slot| slot.kind)
            .collect()
    }

    #[test]
    fn a_line_faces_the_one_it_became() {
        let found = kinds(
            "keep\ntotal = price * count\n",
            "keep\n# tax is due\ntotal = price * count * tax\n",
        );
        assert_eq!(found, [SlotKind::Same, SlotKind::Added, SlotKind::Replaced]);
    }

    #[test]
    fn long_edits_stay_aligned_across_parts() {
        let lines = |kind: &str| {
            (0..1500)
                .map(|index| format!("field_{index}: {kind} = {index}\n"))
                .collect::<String>()
        };
        let found = kinds(
            &lines("str"),
            &format!("import builtins\n{}", lines("builtins.str")),
        );
        assert_eq!(found[0], SlotKind::Added);
        assert!(found[1..].iter().all(|&kind| kind == SlotKind::Replaced));
    }
}

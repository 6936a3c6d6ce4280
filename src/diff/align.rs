//! Lays both files out as one sequence, with each removed line beside the added line that it became.

use std::hash::BuildHasher;

use super::{Edit, words};
use crate::base::limits;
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

/// Likeness runs from 0 to this.
const IDENTICAL: u32 = 1000;
const ALIKE: u32 = 400;
/// Long edits are aligned in parts, so that the table stays small.
const PART_LINES: u32 = 400;

fn pair_lines(edit: &Edit, texts: Pair<&Text>) -> Vec<Pair<u32>> {
    if edit.old.len() == 1 && edit.new.len() == 1 {
        return vec![Pair::new(edit.old.start, edit.new.start)];
    }
    let mut pairs: Vec<Pair<u32>> = Vec::new();
    let mut rest = edit.clone();
    while !rest.old.is_empty() && !rest.new.is_empty() {
        let part = rest
            .clone()
            .map(|lines| lines.start..lines.end.min(lines.start + PART_LINES));
        let bags = Pair::from_fn(|side| {
            part[side]
                .clone()
                .map(|line| Bag::of(texts[side].line(line)))
                .collect::<Vec<_>>()
        });
        let mut found = best_pairs(bags.as_ref().map(Vec::as_slice));
        // Near a cut, a line's best partner may lie beyond it. The next part looks at those again.
        let settled = if part == rest {
            PART_LINES
        } else {
            PART_LINES * 3 / 4
        };
        found.retain(|pair| pair.old.max(pair.new) < settled);
        pairs.extend(
            found
                .iter()
                .map(|pair| Pair::from_fn(|side| part[side].start + pair[side])),
        );
        if part == rest {
            break;
        }
        let least = PART_LINES / 2;
        let passed = match found.last() {
            Some(last) if last.old.max(last.new) >= least => last.map(|line| line + 1),
            Some(last) => last.map(|line| line + 1 + least - last.old.max(last.new)),
            None => Pair::new(least, least),
        };
        rest = Pair::from_fn(|side| {
            (rest[side].start + passed[side]).min(rest[side].end)..rest[side].end
        });
    }
    pairs
}

/// The pairs in order with the greatest total likeness, among those near the diagonal.
fn best_pairs(bags: Pair<&[Bag]>) -> Vec<Pair<u32>> {
    let Pair {
        old: rows,
        new: columns,
    } = bags.map(<[Bag]>::len);
    let reach = Pair::new(rows.saturating_sub(columns), columns.saturating_sub(rows))
        .map(|extra| extra + limits::ALIGN_BAND);
    let gain = |old: usize, new: usize| {
        let is_near = old <= new + reach.old && new <= old + reach.new;
        if is_near {
            bags.old[old].likeness(&bags.new[new])
        } else {
            0
        }
    };
    let cell = |old: usize, new: usize| old * (columns + 1) + new;
    let mut best = vec![0_u32; (rows + 1) * (columns + 1)];
    for old in (0..rows).rev() {
        for new in (0..columns).rev() {
            let skipped = best[cell(old + 1, new)].max(best[cell(old, new + 1)]);
            let after = best[cell(old + 1, new + 1)];
            // Most cells cannot win even with identical lines.
            best[cell(old, new)] = if after + IDENTICAL <= skipped {
                skipped
            } else {
                skipped.max(after + gain(old, new))
            };
        }
    }
    let (mut old, mut new, mut pairs) = (0, 0, Vec::new());
    while old < rows && new < columns {
        let here = best[cell(old, new)];
        let gained = gain(old, new);
        if gained > 0 && here == best[cell(old + 1, new + 1)] + gained {
            pairs.push(Pair::new(old as u32, new as u32));
            (old, new) = (old + 1, new + 1);
        } else if here == best[cell(old + 1, new)] {
            old += 1;
        } else {
            new += 1;
        }
    }
    pairs
}

/// A line's tokens without their order, as a set of bits: two are compared in a few instructions.
struct Bag {
    bits: [u64; 8],
    count: u32,
}

impl Bag {
    fn of(line: &str) -> Self {
        let hasher = foldhash::fast::FixedState::default();
        let start = &line[..line.floor_char_boundary(limits::LIKENESS_BYTES)];
        let mut bits = [0_u64; 8];
        for token in words::tokens(start).filter(|token| !token.trim_ascii().is_empty()) {
            let hash = hasher.hash_one(token.as_bytes());
            // A word says more about a line than a bracket does, so it sets more bits.
            let weight = if words::is_word(token) {
                2 + usize::from(token.len() > 6)
            } else {
                1
            };
            for bit in (0..weight).map(|index| (hash >> (20 + 9 * index)) as usize % 512) {
                bits[bit / 64] |= 1 << (bit % 64);
            }
        }
        Bag {
            bits,
            count: bits.iter().map(|word| word.count_ones()).sum(),
        }
    }

    /// 0 for lines that are not alike.
    fn likeness(&self, other: &Bag) -> u32 {
        let total = self.count + other.count;
        if total == 0 {
            return ALIKE;
        }
        if 2 * IDENTICAL * self.count.min(other.count) < ALIKE * total {
            return 0;
        }
        let shared: u32 = self
            .bits
            .iter()
            .zip(&other.bits)
            .map(|(one, other)| (one & other).count_ones())
            .sum();
        Some(2 * IDENTICAL * shared / total)
            .filter(|&likeness| likeness >= ALIKE)
            .unwrap_or(0)
    }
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
        use SlotKind::*;
        let found = kinds(
            "keep\ntotal = price * count\n",
            "keep\n# tax is due\ntotal = price * count * tax\n",
        );
        assert_eq!(found, [Same, Added, Replaced]);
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

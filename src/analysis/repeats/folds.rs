//! What is known to repeat in one file.

use std::ops::Range;

use foldhash::HashMap;

use crate::base::side::{Pair, Side};
use crate::compare::{Fact, Place, Shown};
use crate::diff::{Slot, Whitespace, WordEdit};

#[derive(Default)]
pub struct Folds {
    folded: Pair<Vec<bool>>,
    pub count: usize,
    /// In order of side and line.
    pub twins: Vec<Twin>,
    /// For a line that has a pattern and something more, by its new number: the something more.
    pub(super) unexplained: HashMap<u32, Vec<WordEdit>>,
    /// Set if the file needs no reading as a whole.
    pub settled: Option<Settled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settled {
    /// A wheel's RECORD that agrees with its files.
    Record,
    Recompressed,
}

/// Changed lines that stand, byte for byte, somewhere else in the diff too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Twin {
    pub side: Side,
    pub lines: Range<u32>,
    /// The first line of the other block.
    pub other: Place,
}

impl Folds {
    /// With nothing folded yet.
    pub(super) fn for_lines(counts: Pair<u32>) -> Self {
        Folds {
            folded: counts.map(|count| vec![false; count as usize]),
            ..Folds::default()
        }
    }

    pub(super) fn settled_as(settled: Settled) -> Self {
        Folds {
            settled: Some(settled),
            ..Folds::default()
        }
    }

    /// Whether nothing of the file is left to read. A change of mode or encoding never folds.
    pub fn covers(&self, file: Shown<'_>, whitespace: Whitespace) -> bool {
        self.count == file.counts(whitespace).sum()
            && file.facts(whitespace).iter().all(Fact::is_about_display)
    }

    pub fn is_folded(&self, side: Side, line: u32) -> bool {
        self.folded[side]
            .get(line as usize)
            .copied()
            .unwrap_or(false)
    }

    pub fn twin_at(&self, side: Side, line: u32) -> Option<&Twin> {
        let index = self
            .twins
            .partition_point(|twin| (twin.side, twin.lines.end) <= (side, line));
        self.twins
            .get(index)
            .filter(|twin| twin.side == side && twin.lines.contains(&line))
    }

    pub fn unexplained(&self, new_line: u32) -> Option<&[WordEdit]> {
        self.unexplained.get(&new_line).map(Vec::as_slice)
    }

    pub(super) fn fold(&mut self, side: Side, line: u32) {
        if let Some(is_folded) = self.folded[side].get_mut(line as usize)
            && !*is_folded
        {
            *is_folded = true;
            self.count += 1;
        }
    }

    pub(super) fn fold_slots(&mut self, slots: &[Slot]) {
        for slot in slots {
            for side in Side::BOTH {
                if let Some(line) = slot.changed_line(side) {
                    self.fold(side, line);
                }
            }
        }
    }
}

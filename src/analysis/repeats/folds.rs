//! What is known to repeat in one file.

use std::ops::Range;

use foldhash::HashMap;

use super::candidates::FoldCandidate;
use crate::base::side::{Pair, Side};
use crate::compare::Place;
use crate::diff::{Slot, WordEdit};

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
    pub(super) fn of(candidate: &FoldCandidate) -> Self {
        Folds {
            folded: candidate
                .texts
                .plain()
                .map(|text| vec![false; text.line_count() as usize]),
            ..Folds::default()
        }
    }

    pub(super) fn settled_as(settled: Settled) -> Self {
        Folds {
            settled: Some(settled),
            ..Folds::default()
        }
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

    /// A comment that is set aside can lie inside a block that folds, and is counted once.
    pub(super) fn leave_out(&mut self, candidate: &FoldCandidate) {
        for at in candidate.set_aside.keys() {
            if let Some(is_folded @ true) = self.folded[at.side].get_mut(at.line as usize) {
                *is_folded = false;
                self.count -= 1;
            }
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

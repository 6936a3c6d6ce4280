//! Finds the edits that repeat and the blocks that moved or were copied, so that each is read once.
//! A line folds only if a listed pattern, or its twin, accounts for every byte of its difference.

mod edits;
mod patterns;
mod twins;

use std::collections::HashSet;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

pub use patterns::{Occurrence, Pattern, PatternKind};

use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, Content, Fact, FileChange, FileId, Place, Texts};
use crate::diff::{self, Slot, Whitespace, WordEdit};

pub struct Repeats {
    /// The biggest savings first.
    pub patterns: Vec<Pattern>,
    files: HashMap<FileId, Folds>,
}

/// What is known to repeat in one file.
#[derive(Default)]
pub struct Folds {
    folded: Pair<Vec<bool>>,
    pub count: usize,
    /// In order of side and line.
    pub twins: Vec<Twin>,
    /// For a line that has a pattern and something more, by its new number: the something more.
    unexplained: HashMap<u32, Vec<WordEdit>>,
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

/// What the rest of the review knows.
pub struct Hints<'a> {
    pub whitespace: Whitespace,
    pub versions: Option<Pair<&'a str>>,
    /// Lines that must stay in view.
    pub pinned: HashSet<Place>,
    pub agreeing_record: Option<FileId>,
}

/// A changed text file while it is searched.
struct Candidate {
    id: FileId,
    texts: Texts,
    /// Only the changed ones.
    slots: Vec<Slot>,
    folds: Folds,
}

impl Repeats {
    pub fn find(comparison: &Comparison, hints: &Hints<'_>) -> Self {
        let prepare = |(id, file): (FileId, &FileChange)| {
            let edits = Some(file.edits(hints.whitespace)).filter(|edits| !edits.is_empty())?;
            let texts = file.texts().ok()??;
            let mut slots = diff::aligned_slots(edits, texts.plain());
            slots.retain(|slot| slot.is_change());
            slots.shrink_to_fit();
            let folded = texts
                .plain()
                .map(|text| vec![false; text.line_count() as usize]);
            Some(Candidate {
                id,
                texts,
                slots,
                folds: Folds {
                    folded,
                    ..Folds::default()
                },
            })
        };
        let mut candidates: Vec<Candidate> = comparison
            .changed_in_parallel()
            .filter_map(prepare)
            .collect();
        let mut files: HashMap<FileId, Folds> = HashMap::default();
        for mut record in
            candidates.extract_if(.., |candidate| Some(candidate.id) == hints.agreeing_record)
        {
            record
                .slots
                .iter()
                .for_each(|&slot| record.folds.fold_slot(slot));
            files.insert(
                record.id,
                Folds {
                    settled: Some(Settled::Record),
                    ..record.folds
                },
            );
        }
        for (id, _) in comparison
            .changed()
            .filter(|(_, file)| matches!(file.content, Content::Recompressed))
        {
            files.insert(
                id,
                Folds {
                    settled: Some(Settled::Recompressed),
                    ..Folds::default()
                },
            );
        }
        let only_moved = comparison
            .changed()
            .filter(|(_, file)| matches!(file.content, Content::Same));
        files.extend(only_moved.map(|(id, _)| (id, Folds::default())));
        let patterns = patterns::fold(&mut candidates, comparison, hints);
        twins::fold(&mut candidates, comparison, &hints.pinned);
        files.extend(
            candidates
                .into_iter()
                .map(|candidate| (candidate.id, candidate.folds)),
        );
        Repeats { patterns, files }
    }

    pub fn of(&self, file: FileId) -> Option<&Folds> {
        self.files.get(&file)
    }

    pub fn folded_in(&self, file: FileId) -> usize {
        self.of(file).map_or(0, |folds| folds.count)
    }
}

impl Folds {
    /// Whether nothing of the file is left to read. A change of mode or encoding never folds.
    pub fn covers(&self, file: &FileChange, whitespace: Whitespace) -> bool {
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

    fn fold(&mut self, side: Side, line: u32) {
        if let Some(folded) = self.folded[side]
            .get_mut(line as usize)
            .filter(|folded| !**folded)
        {
            *folded = true;
            self.count += 1;
        }
    }

    fn fold_slot(&mut self, slot: Slot) {
        for side in Side::BOTH {
            slot.changed_line(side)
                .into_iter()
                .for_each(|line| self.fold(side, line));
        }
    }
}

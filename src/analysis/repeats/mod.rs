//! Finds the edits that repeat and the blocks that moved or were copied, so that each is read once.
//! A line folds only if a listed pattern, or its twin, accounts for every byte of its difference.

mod folds;
mod patterns;
mod twins;

use std::collections::HashSet;

use foldhash::HashMap;
use rayon::prelude::*;

pub use folds::{Folds, Settled, Twin};
pub use patterns::{Occurrence, Pattern, PatternKind};

use crate::base::side::{Pair, Side};
use crate::base::text::Text;
use crate::compare::{Comparison, Content, FileChange, FileId, Place, Texts};
use crate::diff::{self, Slot, Whitespace};

pub struct Repeats {
    /// The biggest savings first.
    pub patterns: Vec<Pattern>,
    files: HashMap<FileId, Folds>,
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
struct FoldCandidate {
    id: FileId,
    texts: Texts,
    /// Only the changed ones.
    slots: Vec<Slot>,
}

impl FoldCandidate {
    fn of(id: FileId, file: &FileChange, whitespace: Whitespace) -> Option<Self> {
        let edits = file.edits(whitespace);
        if edits.is_empty() {
            return None;
        }
        let texts = file.texts().ok()??;
        let mut slots = diff::aligned_slots(edits, texts.plain());
        slots.retain(|slot| slot.is_change());
        slots.shrink_to_fit();
        Some(FoldCandidate { id, texts, slots })
    }

    fn changed_lines(&self, side: Side) -> impl Iterator<Item = u32> {
        self.slots
            .iter()
            .filter_map(move |slot| slot.changed_line(side))
    }

    fn no_folds(&self) -> Folds {
        Folds::for_lines(self.texts.plain().map(Text::line_count))
    }
}

/// The changed files that have no lines to compare, and need no reading.
fn without_lines(comparison: &Comparison) -> HashMap<FileId, Folds> {
    comparison
        .changed()
        .filter_map(|(id, file)| match file.content {
            Content::Recompressed => Some((id, Folds::settled_as(Settled::Recompressed))),
            Content::Same => Some((id, Folds::default())),
            _ => None,
        })
        .collect()
}

impl Repeats {
    pub fn find(comparison: &Comparison, hints: &Hints<'_>) -> Self {
        let mut files = without_lines(comparison);
        let mut candidates: Vec<FoldCandidate> = comparison
            .changed_in_parallel()
            .filter_map(|(id, file)| FoldCandidate::of(id, file, hints.whitespace))
            .collect();
        for record in candidates.extract_if(.., |file| Some(file.id) == hints.agreeing_record) {
            let mut folds = record.no_folds();
            folds.fold_slots(&record.slots);
            folds.settled = Some(Settled::Record);
            files.insert(record.id, folds);
        }

        // Each candidate's folds stand at its own position.
        let mut folds: Vec<Folds> = candidates.iter().map(FoldCandidate::no_folds).collect();
        let patterns = patterns::fold(&candidates, &mut folds, comparison, hints);
        twins::fold(&candidates, &mut folds, comparison, &hints.pinned);
        files.extend(candidates.iter().map(|candidate| candidate.id).zip(folds));
        Repeats { patterns, files }
    }

    pub fn of(&self, file: FileId) -> Option<&Folds> {
        self.files.get(&file)
    }

    pub fn folded_in(&self, file: FileId) -> usize {
        self.of(file).map_or(0, |folds| folds.count)
    }
}

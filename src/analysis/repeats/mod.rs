//! Finds the edits that repeat and the blocks that moved or were copied, so that each is read once.
//! A line folds only if a listed pattern, or its twin, accounts for every byte of its difference.

mod candidates;
mod folds;
mod patterns;
mod setting;
mod twins;

use foldhash::HashMap;

pub use folds::{Folds, Settled, Twin};
pub use patterns::{Occurrence, Pattern, PatternKind};

use self::candidates::Gathered;
use self::setting::Effect;
use super::aside::SetAside;
use super::scope::Hints;
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, Content, FileId};

pub struct Repeats {
    /// Those that explain the most code come first.
    pub patterns: Vec<Pattern>,
    /// How many of the shown files the search left, wholly or in part, for want of memory.
    pub unsearched: usize,
    /// Why some of the shown files could not be read again.
    pub errors: Vec<Error>,
    /// Only those that are shown.
    files: HashMap<FileId, Folds>,
}

impl Repeats {
    /// No line that is set aside folds, and none vouches for code elsewhere.
    pub fn find(comparison: &Comparison, hints: &Hints<'_>, aside: &SetAside) -> Self {
        let Gathered {
            mut candidates,
            mut over_budget,
            mut unreadable,
        } = candidates::gather(comparison, hints.scope, aside);
        let mut files = without_lines(comparison);
        let record = hints
            .agreeing_record
            .filter(|record| !hints.pinned_files.contains(record));
        for record in candidates.extract_if(.., |file| Some(file.id) == record) {
            let mut folds = Folds::of(&record);
            folds.fold_slots(&record.slots);
            folds.settled = Some(Settled::Record);
            files.insert(record.id, folds);
        }

        // Each candidate's folds stand at its own position.
        let mut folds: Vec<Folds> = candidates.iter().map(Folds::of).collect();
        let found = patterns::fold(&candidates, &mut folds, comparison, hints);
        twins::fold(&candidates, &mut folds, comparison, hints);
        for (candidate, mut folds) in candidates.iter().zip(folds) {
            folds.leave_out(candidate);
            files.insert(candidate.id, folds);
        }
        over_budget.extend(found.over_budget);

        files.retain(|&file, _| hints.shows(file));
        over_budget.retain(|&file| hints.shows(file));
        unreadable.retain(|&(file, _)| hints.shows(file));
        Repeats {
            patterns: found.patterns,
            unsearched: over_budget.len(),
            errors: unreadable.into_iter().map(|(_, error)| error).collect(),
            files,
        }
    }

    pub fn of(&self, file: FileId) -> Option<&Folds> {
        self.files.get(&file)
    }

    pub fn folded_in(&self, file: FileId) -> usize {
        self.of(file).map_or(0, |folds| folds.count)
    }
}

/// The changed files that have no lines to compare, and need no reading.
fn without_lines(comparison: &Comparison) -> HashMap<FileId, Folds> {
    comparison
        .changed()
        .filter_map(|(id, file)| match file.content {
            Content::Recompressed if keeps_effect(comparison, id) => {
                Some((id, Folds::settled_as(Settled::Recompressed)))
            }
            Content::Same if keeps_effect(comparison, id) => Some((id, Folds::default())),
            _ => None,
        })
        .collect()
}

/// A new name can make code of a text, take code out of use, or take another module's place.
fn keeps_effect(comparison: &Comparison, id: FileId) -> bool {
    let file = &comparison[id];
    let displaces = |side: Side| {
        let other = comparison.index(side.other());
        let (Some(path), Some(language)) = (file.paths()[side], other.code_language(id)) else {
            return false;
        };
        other
            .module_at(path, language)
            .is_some_and(|module| module != id)
    };
    let takes_a_place = file.paths().differs() && Side::BOTH.into_iter().any(displaces);
    !takes_a_place && !Pair::from_fn(|side| Effect::of(comparison, id, side)).differs()
}

//! Chooses the edits that are worth listing as patterns.

use super::PatternKind;
use super::units::{FoldUnit, PatternKey, UnitEdit, has_word};

/// An edit that is made less often is quicker to read where it stands.
const LEAST_OCCURRENCES: usize = 5;
/// A pattern is one more thing to read, so it has to save more than that.
const LEAST_FOLDS: usize = 3;
/// Each round reads every unit. Stopping early only leaves a few weak patterns listed.
const MOST_ROUNDS: usize = 8;

pub struct PatternChoice {
    /// For each key.
    is_listed: Vec<bool>,
    /// For each key, whether code that runs repeats it. Docs and tests cannot make an edit usual there.
    is_usual_in_code: Vec<bool>,
}

impl PatternChoice {
    /// Dropping a pattern unfolds lines, which can leave another one with too little to do.
    pub fn make(units: &[FoldUnit<'_>], keys: &[PatternKey<'_>]) -> Self {
        let mut choice = PatternChoice {
            is_listed: are_common(units.iter(), keys),
            is_usual_in_code: are_common(units.iter().filter(|unit| unit.runs), keys),
        };
        for _ in 0..MOST_ROUNDS {
            let weak = choice.weak_patterns(units, keys);
            if weak.is_empty() {
                break;
            }
            for pattern in weak {
                choice.is_listed[pattern] = false;
            }
        }
        choice
    }

    pub fn lists(&self, edit: &UnitEdit<'_>) -> bool {
        self.is_listed[edit.pattern]
    }

    pub fn folds(&self, unit: &FoldUnit<'_>) -> bool {
        let explains = |edit: &UnitEdit<'_>| {
            self.lists(edit) && (!unit.runs || self.is_usual_in_code[edit.pattern])
        };
        !unit.is_pinned && unit.edits.iter().all(explains)
    }

    /// Those that are listed, but fold too little.
    fn weak_patterns(&self, units: &[FoldUnit<'_>], keys: &[PatternKey<'_>]) -> Vec<usize> {
        let folds = count_edits(units.iter().filter(|unit| self.folds(unit)), keys.len());
        (0..keys.len())
            .filter(|&pattern| {
                self.is_listed[pattern] && folds[pattern] < least_folds(keys[pattern])
            })
            .collect()
    }
}

/// For each key, whether `units` have it often enough.
fn are_common<'a>(
    units: impl Iterator<Item = &'a FoldUnit<'a>>,
    keys: &[PatternKey<'_>],
) -> Vec<bool> {
    keys.iter()
        .zip(count_edits(units, keys.len()))
        .map(|(key, count)| key.kind == PatternKind::Version || count >= LEAST_OCCURRENCES)
        .collect()
}

/// How often each key occurs in `units`.
fn count_edits<'a>(units: impl Iterator<Item = &'a FoldUnit<'a>>, keys: usize) -> Vec<usize> {
    let mut counts = vec![0; keys];
    for unit in units {
        for edit in &unit.edits {
            counts[edit.pattern] += 1;
        }
    }
    counts
}

/// Punctuation alone repeats by chance, so more is asked of it.
fn least_folds(key: PatternKey<'_>) -> usize {
    if key.kind == PatternKind::Version {
        1
    } else if key.texts.into_iter().any(has_word) {
        LEAST_FOLDS
    } else {
        LEAST_OCCURRENCES
    }
}

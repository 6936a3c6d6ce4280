//! Counts edits across the package, and folds the lines that are made of common ones alone.
//!
//! The changes are cut into `units`, each made of `edits`. Then comes the `choice` of the edits that
//! are worth listing, and last the `summary` of where each of those occurs.

mod choice;
mod edits;
mod summary;
mod tokens;
mod units;

use self::choice::PatternChoice;
use self::units::FoldUnit;
use super::candidates::FoldCandidate;
use super::folds::Folds;
use crate::analysis::scope::Hints;
use crate::base::side::Pair;
use crate::base::text;
use crate::compare::{Comparison, FileId, Place};

/// An excerpt shows this much before its occurrence, and about as much after.
const EXCERPT_LEAD_BYTES: usize = 50;
const EXCERPT_CHARACTERS: usize = 110;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PatternKind {
    Version,
    Tokens,
    /// Whole lines, inserted or removed.
    Block,
}

pub struct Pattern {
    pub kind: PatternKind,
    pub texts: Pair<String>,
    /// The most unusual first.
    pub occurrences: Vec<Occurrence>,
    /// The line of the most usual occurrence, as it now reads. Empty for a block.
    pub example: String,
    pub files: usize,
    /// How many folded lines it has a part in.
    pub lines: usize,
    /// Those of them in files that run.
    code_lines: usize,
}

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub place: Place,
    /// Where it begins in its line.
    pub byte: usize,
    /// If not, something else changed there too.
    pub is_folded: bool,
}

impl Occurrence {
    /// The part of its line around it.
    pub fn excerpt(&self, line: &str) -> String {
        let start = line.floor_char_boundary(self.byte.saturating_sub(EXCERPT_LEAD_BYTES));
        let ellipsis = if line[..start].trim().is_empty() {
            ""
        } else {
            "…"
        };
        let shown = text::shortened(line[start..].trim(), EXCERPT_CHARACTERS);
        format!("{ellipsis}{}", shown.replace('\t', " "))
    }
}

pub struct FoundPatterns {
    /// Those that explain the most code come first.
    pub patterns: Vec<Pattern>,
    /// The files whose edits were not all counted.
    pub over_budget: Vec<FileId>,
}

pub fn fold(
    candidates: &[FoldCandidate],
    folds: &mut [Folds],
    comparison: &Comparison,
    hints: &Hints<'_>,
) -> FoundPatterns {
    let (mut units, over_budget) = units::cut(candidates, comparison, hints);
    let keys = units::number_edits(&mut units);
    let choice = PatternChoice::make(&units, &keys);
    for unit in &units {
        apply(&choice, unit, &mut folds[unit.candidate]);
    }
    FoundPatterns {
        patterns: summary::patterns(&units, &keys, &choice, candidates),
        over_budget,
    }
}

/// Folds a unit, or if patterns explain only a part of it, records the rest.
fn apply(choice: &PatternChoice, unit: &FoldUnit<'_>, folds: &mut Folds) {
    if choice.folds(unit) {
        folds.fold_slots(unit.slots);
    } else if unit.edits.iter().any(|edit| choice.lists(edit)) {
        let unlisted = unit.edits.iter().filter(|edit| !choice.lists(edit));
        let rest: Vec<_> = unlisted.map(|edit| edit.changed.clone()).collect();
        if !rest.is_empty() {
            folds.unexplained.insert(unit.slots[0].at.new, rest);
        }
    }
}

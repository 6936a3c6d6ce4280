//! Added blocks that are the same as a removed block, or as a block added earlier.

use std::collections::HashSet;
use std::hash::BuildHasher;

use foldhash::HashMap;

use super::FoldCandidate;
use super::folds::{Folds, Twin};
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, Place};

/// Less than this is the same by chance, and no quicker to look up than to read.
const LEAST_LINES: u32 = 2;
const LEAST_LETTERS: usize = 40;
/// Places that are remembered for one pair of lines.
const MOST_SOURCES: usize = 8;
const BUILT_FOLDERS: [&[u8]; 7] = [
    b"dist", b"build", b"bundles", b"umd", b"cjs", b"esm", b"vendor",
];

#[derive(Clone, Copy)]
struct CandidateLine {
    candidate: usize,
    side: Side,
    line: u32,
}

struct TwinFinder<'a> {
    candidates: &'a [FoldCandidate],
    folds: &'a mut [Folds],
    /// The changed lines that a block may hold: those that no pattern explains and no finding is on.
    is_open: Vec<Pair<Vec<bool>>>,
    /// By the hash of a line and the next.
    sources: HashMap<u64, Vec<CandidateLine>>,
}

pub fn fold(
    candidates: &[FoldCandidate],
    folds: &mut [Folds],
    comparison: &Comparison,
    pinned: &HashSet<Place>,
) {
    let is_open = candidates
        .iter()
        .zip(&*folds)
        .map(|(candidate, folds)| Pair::from_fn(|side| open_lines(candidate, side, folds, pinned)))
        .collect();
    let mut finder = TwinFinder {
        candidates,
        folds,
        is_open,
        sources: HashMap::default(),
    };
    let order = originals_first(candidates, comparison);
    for &candidate in &order {
        finder.remember_removed(candidate);
    }
    for &candidate in &order {
        finder.search(candidate);
    }
    for folds in folds {
        folds
            .twins
            .sort_by_key(|twin| (twin.side, twin.lines.start));
    }
}

fn open_lines(
    candidate: &FoldCandidate,
    side: Side,
    folds: &Folds,
    pinned: &HashSet<Place>,
) -> Vec<bool> {
    let file = candidate.id;
    let mut is_open = vec![false; candidate.texts[side].line_count() as usize];
    for line in candidate.changed_lines(side) {
        let is_pinned = !pinned.is_empty() && pinned.contains(&Place { file, side, line });
        if let Some(is_open) = is_open.get_mut(line as usize) {
            *is_open = !folds.is_folded(side, line) && !is_pinned;
        }
    }
    is_open
}

/// The copy that is read is the one in source: a bundle is built, and larger than its parts.
fn originals_first(candidates: &[FoldCandidate], comparison: &Comparison) -> Vec<usize> {
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_cached_key(|&position| {
        let candidate = &candidates[position];
        let file = &comparison[candidate.id];
        let size = candidate.texts.new.as_str().len();
        (looks_built(file.path()), file.kind(), size)
    });
    order
}

fn looks_built(path: &EntryPath) -> bool {
    path.components().any(|part| BUILT_FOLDERS.contains(&part)) || path.text().contains("bundle")
}

impl TwinFinder<'_> {
    fn open_line(&self, at: CandidateLine, further: u32) -> Option<&str> {
        let line = at.line + further;
        let is_open = *self.is_open[at.candidate][at.side].get(line as usize)?;
        is_open.then(|| self.candidates[at.candidate].texts[at.side].whole_line(line))
    }

    fn key(&self, at: CandidateLine) -> Option<u64> {
        let lines = [self.open_line(at, 0)?, self.open_line(at, 1)?];
        Some(foldhash::fast::FixedState::default().hash_one(lines))
    }

    fn remember(&mut self, at: CandidateLine) {
        if let Some(sources) = self.key(at).map(|key| self.sources.entry(key).or_default())
            && sources.len() < MOST_SOURCES
        {
            sources.push(at);
        }
    }

    fn remember_removed(&mut self, candidate: usize) {
        let side = Side::Old;
        for line in self.candidates[candidate].changed_lines(side) {
            self.remember(CandidateLine {
                candidate,
                side,
                line,
            });
        }
    }

    /// Walks a file's added lines. Each either joins a twin, or becomes a source for later ones.
    fn search(&mut self, candidate: usize) {
        let mut after_copy = None;
        let mut at = CandidateLine {
            candidate,
            side: Side::New,
            line: 0,
        };
        while (at.line as usize) < self.is_open[candidate].new.len() {
            // Where one copy runs into another, something of the original may have been left out. That stays in view.
            match self
                .longest_twin(at)
                .filter(|_| after_copy != Some(at.line))
            {
                Some((source, length)) if self.has_substance(at, length) => {
                    self.join(at, source, length);
                    at.line += length;
                    after_copy = (source.side == Side::New).then_some(at.line);
                }
                // No later start inside a trivial block can do better, and trying each would take quadratic time.
                trivial => {
                    let passed = trivial.map_or(1, |(_, length)| length.saturating_sub(1).max(1));
                    for _ in 0..passed {
                        self.remember(at);
                        at.line += 1;
                    }
                }
            }
        }
    }

    fn has_substance(&self, at: CandidateLine, length: u32) -> bool {
        let characters = (0..length)
            .filter_map(|further| self.open_line(at, further))
            .flat_map(str::chars);
        length >= LEAST_LINES
            && characters
                .filter(|character| character.is_alphanumeric())
                .nth(LEAST_LETTERS - 1)
                .is_some()
    }

    /// Where it begins, and how many lines it has.
    fn longest_twin(&self, at: CandidateLine) -> Option<(CandidateLine, u32)> {
        let measure = |&source: &CandidateLine| {
            let is_same_file = (source.candidate, source.side) == (at.candidate, at.side);
            let room = if is_same_file {
                at.line - source.line
            } else {
                u32::MAX
            };
            let is_same = |further: &u32| {
                self.open_line(at, *further)
                    .is_some_and(|line| Some(line) == self.open_line(source, *further))
            };
            (source, (0..room).take_while(is_same).count() as u32)
        };
        self.sources
            .get(&self.key(at)?)?
            .iter()
            .rev()
            .map(measure)
            .max_by_key(|(_, length)| *length)
    }

    fn join(&mut self, at: CandidateLine, source: CandidateLine, length: u32) {
        self.mark(at, source, length);
        // A copy is no source for another: each points at the one that is read.
        self.is_open[at.candidate].new[at.line as usize..][..length as usize].fill(false);
        let is_unclaimed = |line| !self.folds[source.candidate].is_folded(Side::Old, line);
        if source.side == Side::Old && (source.line..source.line + length).all(is_unclaimed) {
            self.mark(source, at, length);
        }
    }

    fn mark(&mut self, at: CandidateLine, other: CandidateLine, length: u32) {
        let other = Place {
            file: self.candidates[other.candidate].id,
            side: other.side,
            line: other.line,
        };
        let folds = &mut self.folds[at.candidate];
        let lines = at.line..at.line + length;
        for line in lines.clone() {
            folds.fold(at.side, line);
        }
        folds.twins.push(Twin {
            side: at.side,
            lines,
            other,
        });
    }
}

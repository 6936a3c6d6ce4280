//! Folds the added blocks that are the same as a removed block, or as a block added earlier.
//! Both must be in files that are shown, and mean the same where they stand.

mod blocks;
mod definitions;
mod meanings;
mod moves;

use std::cmp::Reverse;

use foldhash::HashMap;

use self::blocks::{BlockIndex, CandidateLine, Echo};
use self::definitions::Definitions;
use super::candidates::FoldCandidate;
use super::folds::{Folds, Twin};
use super::setting::Effect;
use crate::analysis::scope::Hints;
use crate::base::path::EntryPath;
use crate::base::side::{Pair, Side, SideLine};
use crate::compare::{Comparison, Place};

const BUILT_FOLDERS: [&[u8]; 7] = [
    b"dist", b"build", b"bundles", b"umd", b"cjs", b"esm", b"vendor",
];

struct TwinFinder<'a> {
    candidates: &'a [FoldCandidate],
    folds: &'a mut [Folds],
    index: BlockIndex<'a>,
    definitions: Vec<Pair<Definitions<'a>>>,
    /// Between files. They can only be judged together.
    moves: Vec<Echo>,
}

pub fn fold(
    candidates: &[FoldCandidate],
    folds: &mut [Folds],
    comparison: &Comparison,
    hints: &Hints<'_>,
) {
    let is_open = candidates
        .iter()
        .zip(&*folds)
        .map(|(candidate, folds)| Pair::from_fn(|side| open_lines(candidate, side, folds, hints)))
        .collect();
    let definitions = candidates
        .iter()
        .map(|candidate| Pair::from_fn(|side| Definitions::of(&candidate.texts[side])))
        .collect();
    let mut finder = TwinFinder {
        candidates,
        folds,
        index: BlockIndex::new(candidates, is_open, hints.scope.is_code_only),
        definitions,
        moves: Vec::new(),
    };
    let mut order = originals_first(candidates, comparison);
    order.retain(|&position| hints.shows(candidates[position].id));
    // First, so that a change of order cannot pass for a block from another file.
    for &candidate in &order {
        finder.settle_moves_within(candidate);
    }
    for &candidate in &order {
        finder.index.remember_removed(candidate);
    }
    for &candidate in &order {
        finder.search(candidate);
    }
    for echo in moves::harmless(
        std::mem::take(&mut finder.moves),
        candidates,
        &finder.definitions,
        comparison,
    ) {
        finder.join(echo);
    }
    for folds in folds {
        folds
            .twins
            .sort_by_key(|twin| (twin.side, twin.lines.start));
    }
}

/// The changed lines that no pattern explains and no finding pins.
fn open_lines(
    candidate: &FoldCandidate,
    side: Side,
    folds: &Folds,
    hints: &Hints<'_>,
) -> Vec<bool> {
    let file = candidate.id;
    let mut is_open = vec![false; candidate.texts[side].line_count() as usize];
    for line in candidate.changed_lines(side) {
        if let Some(is_open) = is_open.get_mut(line as usize) {
            let aside = candidate.set_aside.get(&SideLine::new(side, line));
            *is_open = aside.is_none_or(|reason| reason.is_empty_of_code())
                && !folds.is_folded(side, line)
                && !hints.pins(Place { file, side, line });
        }
    }
    is_open
}

/// The copy that is read is one that runs, and in source: a bundle is built, and larger than its parts.
fn originals_first(candidates: &[FoldCandidate], comparison: &Comparison) -> Vec<usize> {
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_cached_key(|&position| {
        let candidate = &candidates[position];
        let file = &comparison[candidate.id];
        let size = candidate.texts.new.as_str().len();
        (
            Reverse(candidate.effects.new),
            looks_built(file.path()),
            file.kind(),
            size,
        )
    });
    order
}

fn looks_built(path: &EntryPath) -> bool {
    path.components().any(|part| BUILT_FOLDERS.contains(&part)) || path.text().contains("bundle")
}

fn first_added(candidate: usize) -> CandidateLine {
    CandidateLine {
        candidate,
        side: Side::New,
        line: 0,
    }
}

/// No later start inside a trivial block can do better, and trying each would take quadratic time.
fn lines_to_pass(trivial: Option<Echo>) -> u32 {
    trivial.map_or(1, |echo| echo.length.saturating_sub(1).max(1))
}

impl TwinFinder<'_> {
    /// A block that moved within its file folds if its order is free, and else stays in view for good.
    fn settle_moves_within(&mut self, candidate: usize) {
        self.index.remember_removed(candidate);
        let mut at = first_added(candidate);
        while self.has_line(at) {
            match self.index.longest(at, |_| true) {
                Some(echo) if self.index.has_substance(echo) => {
                    if self.means_the_same(echo.source, at) && self.has_free_order(echo) {
                        self.join(echo);
                    } else {
                        self.close(echo);
                    }
                    at.line += echo.length;
                }
                trivial => at.line += lines_to_pass(trivial),
            }
        }
        self.index.forget_sources();
    }

    /// Walks a file's added lines. Each either joins a twin, or becomes a source for later ones.
    fn search(&mut self, candidate: usize) {
        let mut after_copy = None;
        let mut latest_sources = HashMap::default();
        let mut at = first_added(candidate);
        while self.has_line(at) {
            // Where one copy runs into another, something of the original may have been left out. That stays in view.
            let found = self.index.longest(at, |source| {
                after_copy != Some(at.line) && self.is_fit(source, at)
            });
            let Some(echo) = found.filter(|&echo| self.index.has_substance(echo)) else {
                self.pass(&mut at, lines_to_pass(found));
                continue;
            };
            if self.is_out_of_order(echo, &mut latest_sources) {
                self.pass(&mut at, echo.length);
                continue;
            }
            if echo.is_move() {
                self.close(echo);
                self.moves.push(echo);
            } else {
                self.join(echo);
            }
            at.line += echo.length;
            after_copy = (!echo.is_move()).then_some(at.line);
        }
    }

    /// Leaves lines in view, where they can be the source of a copy.
    fn pass(&mut self, at: &mut CandidateLine, lines: u32) {
        for _ in 0..lines {
            self.index.remember(*at);
            at.line += 1;
        }
    }

    fn has_line(&self, at: CandidateLine) -> bool {
        at.line < self.candidates[at.candidate].texts[at.side].line_count()
    }

    fn is_fit(&self, source: CandidateLine, added: CandidateLine) -> bool {
        match source.side {
            Side::Old => source.candidate != added.candidate && self.means_the_same(source, added),
            Side::New => self
                .index
                .setting(source)
                .vouches_for(self.index.setting(added)),
        }
    }

    /// Neither end of a move is read, so the block may neither come into use nor go out of it.
    fn means_the_same(&self, removed: CandidateLine, added: CandidateLine) -> bool {
        let old = self.index.setting(removed);
        let new = self.index.setting(added);
        old.vouches_for(new) && new.vouches_for(old)
    }

    /// Whether statements arrive after others that they stood before.
    /// `latest_sources` has, for each other file, the line of the last block that moved here from it.
    fn is_out_of_order(&self, echo: Echo, latest_sources: &mut HashMap<usize, u32>) -> bool {
        if !echo.is_move() {
            return false;
        }
        let latest = latest_sources.insert(echo.source.candidate, echo.source.line);
        latest.is_some_and(|latest| latest > echo.source.line) && !self.has_free_order(echo)
    }

    fn has_free_order(&self, echo: Echo) -> bool {
        let is_free = |at: CandidateLine| {
            self.candidates[at.candidate].effects[at.side] < Effect::NotLoaded
                || self.definitions[at.candidate][at.side].fill(at.line..at.line + echo.length)
        };
        is_free(echo.source) && is_free(echo.added)
    }

    fn join(&mut self, echo: Echo) {
        self.mark(echo.added, echo.source, echo.length);
        if echo.is_move() {
            self.mark(echo.source, echo.added, echo.length);
        }
        self.close(echo);
    }

    /// A removed block moves to one place. A copy is no source for another: each points at the one that is read.
    fn close(&mut self, echo: Echo) {
        self.index.close(echo.added, echo.length);
        if echo.is_move() {
            self.index.close(echo.source, echo.length);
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

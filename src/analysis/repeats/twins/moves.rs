//! Which moves between files change nothing. Neither end of such a move is read.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::blocks::{CandidateLine, Echo};
use super::definitions::Definitions;
use super::meanings::Meanings;
use crate::analysis::repeats::candidates::FoldCandidate;
use crate::analysis::repeats::setting::Effect;
use crate::base::side::{Pair, Side};
use crate::code::Nesting;
use crate::compare::{Comparison, FileId};

/// It is called without being named, as Python's special functions are.
const MAIN: &str = "main";

pub fn harmless(
    mut moves: Vec<Echo>,
    candidates: &[FoldCandidate],
    definitions: &[Pair<Definitions<'_>>],
    comparison: &Comparison,
) -> Vec<Echo> {
    let ends = |echo: &Echo| ends_in_code(*echo, candidates);
    let nestings = nestings(
        moves.iter().filter_map(ends).flatten().collect(),
        candidates,
    );
    moves.retain(|echo| {
        let Some([from, to]) = ends(echo) else {
            return true;
        };
        let is_marked =
            |at: CandidateLine| definitions[at.candidate][at.side].follows_attribute(at.line);
        nestings
            .get(&from)
            .zip(nestings.get(&to))
            .is_some_and(|(&was, &is)| {
                was.is_like(is)
                    && is_marked(from) == is_marked(to)
                    && displaces_nothing(
                        *echo,
                        is,
                        &candidates[to.candidate],
                        &definitions[to.candidate],
                    )
            })
    });
    let mut meanings = Meanings::new(comparison);
    moves.retain(|echo| {
        let taker = &candidates[echo.added.candidate];
        let files = Pair::new(candidates[echo.source.candidate].id, taker.id);
        let lines = echo.added.line..echo.added.line + echo.length;
        let contents = definitions[echo.added.candidate]
            .new
            .contents(lines.clone());
        taker.effects.new != Effect::Runs
            || (meanings.are_kept(files, &taker.texts.new, lines)
                && (!contents.has_statements || are_imported_alike(comparison, files)))
    });
    moves
}

/// Statements run when their file is imported. So the one file must import the other, or both have the same importers.
fn are_imported_alike(comparison: &Comparison, files: Pair<FileId>) -> bool {
    let importers =
        Pair::from_fn(|side| BTreeSet::from_iter(comparison.index(side).importers(files[side])));
    !importers.differs() || importers.new == BTreeSet::from([&files.old])
}

/// Whether the file that takes the block still does what it did. A definition must be new to it. Statements run where
/// they stand, so the file must lose none of its own, and not be one that starts by itself.
fn displaces_nothing(
    echo: Echo,
    nesting: Nesting,
    file: &FoldCandidate,
    definitions: &Pair<Definitions<'_>>,
) -> bool {
    let lines = echo.added.line..echo.added.line + echo.length;
    let enclosing = nesting.outermost.filter(|&line| line < lines.start);
    let contents = definitions.new.contents(enclosing.into_iter().chain(lines));
    let is_fresh =
        |name: &&str| *name != MAIN && !name.starts_with("__") && !definitions.old.has_word(name);
    contents.names.iter().all(is_fresh)
        && !(contents.has_statements && (file.starts_by_itself || file.loses_lines))
}

/// Where the block's first line that is not blank was, and where it is. `None` outside code.
fn ends_in_code(echo: Echo, candidates: &[FoldCandidate]) -> Option<[CandidateLine; 2]> {
    let file = &candidates[echo.added.candidate];
    if file.effects.new < Effect::NotLoaded {
        return None;
    }
    let is_written = |further: &u32| {
        !file
            .texts
            .new
            .line(echo.added.line + further)
            .trim()
            .is_empty()
    };
    let further = (0..echo.length).find(is_written)?;
    Some([echo.source, echo.added].map(|at| CandidateLine {
        line: at.line + further,
        ..at
    }))
}

/// Reads each text once.
fn nestings(
    lines: HashSet<CandidateLine>,
    candidates: &[FoldCandidate],
) -> HashMap<CandidateLine, Nesting> {
    let texts: HashSet<(usize, Side)> = lines.iter().map(|at| (at.candidate, at.side)).collect();
    let mut nestings = HashMap::default();
    for (candidate, side) in texts {
        let places = (0..).map(|line| CandidateLine {
            candidate,
            side,
            line,
        });
        let all = places.zip(candidates[candidate].texts[side].nestings());
        nestings.extend(all.filter(|(at, _)| lines.contains(at)));
    }
    nestings
}

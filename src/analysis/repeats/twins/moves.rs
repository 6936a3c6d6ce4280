//! Which moves between files change nothing. Neither end of such a move is read.

use foldhash::{HashMap, HashSet};

use super::blocks::{CandidateLine, Echo};
use crate::analysis::repeats::candidates::FoldCandidate;
use crate::analysis::repeats::setting::Effect;
use crate::base::side::Side;
use crate::code::Nesting;

pub fn harmless(mut moves: Vec<Echo>, candidates: &[FoldCandidate]) -> Vec<Echo> {
    let in_rings = files_in_rings(&moves);
    moves.retain(|echo| {
        !in_rings.contains(&echo.source.candidate) || !in_rings.contains(&echo.added.candidate)
    });
    let ends = |echo: &Echo| ends_in_code(*echo, candidates);
    let nestings = nestings(
        moves.iter().filter_map(ends).flatten().collect(),
        candidates,
    );
    moves.retain(|echo| {
        ends(echo).is_none_or(|[from, to]| nestings.get(&from) == nestings.get(&to))
    });
    moves
}

/// The files that trade blocks, directly or through others. Each then does what another did, under its old name.
fn files_in_rings(moves: &[Echo]) -> HashSet<usize> {
    let forwards = moves
        .iter()
        .map(|echo| (echo.source.candidate, echo.added.candidate));
    let backwards = forwards.clone().map(|(from, to)| (to, from));
    &fed_by_a_ring(forwards) & &fed_by_a_ring(backwards)
}

/// What is left once the files that take no block are taken away, again and again.
fn fed_by_a_ring(moves: impl Iterator<Item = (usize, usize)>) -> HashSet<usize> {
    let mut targets: HashMap<usize, Vec<usize>> = HashMap::default();
    let mut taken: HashMap<usize, usize> = HashMap::default();
    for (from, to) in moves {
        targets.entry(from).or_default().push(to);
        *taken.entry(to).or_default() += 1;
    }
    let mut free: Vec<usize> = targets
        .keys()
        .copied()
        .filter(|file| !taken.contains_key(file))
        .collect();
    while let Some(file) = free.pop() {
        for target in targets.remove(&file).unwrap_or_default() {
            let count = taken.entry(target).or_default();
            *count -= 1;
            if *count == 0 {
                taken.remove(&target);
                free.push(target);
            }
        }
    }
    taken.into_keys().collect()
}

/// Where the block's first line that is not blank was, and where it is. `None` outside code.
fn ends_in_code(echo: Echo, candidates: &[FoldCandidate]) -> Option<[CandidateLine; 2]> {
    let file = &candidates[echo.added.candidate];
    if file.effects.new < Effect::Aside {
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

//! Predicts when Myers' algorithm would take too long. It has no budget of its own.

use foldhash::HashSet;
use gix_imara_diff::Token;

use super::Edit;
use crate::base::limits;
use crate::base::sequence::shared_start;
use crate::base::side::Pair;

/// The search gives up on an optimal path after about √n differences, and starts again from there,
/// but never after fewer than this. It is git's `XDL_MAX_COST_MIN`.
const LEAST_STEPS_PER_DIFFERENCE: u64 = 256;

/// A run is made so long that it is found on the other side by chance only once in this many times.
const ODDS_AGAINST_CHANCE: f64 = 4.0;
/// Keep the chance that two tokens are equal away from 0 and 1, where its logarithm is no divisor.
const LEAST_CHANCE: f64 = 1e-9;
const MOST_CHANCE: f64 = 0.9;
/// One token is no company.
const SHORTEST_RUN: f64 = 2.0;
/// Each token is hashed once for each run that it is in, so this bounds the estimate's own cost.
const LONGEST_RUN: f64 = 32.0;

/// 2⁶⁴ divided by the golden ratio, which spreads small numbers over all the bits.
const SPREADER: u64 = 0x9e37_79b9_7f4a_7c15;

/// If the exact diff is too costly, the range between the first and the last difference.
/// Tokens are numbered below `distinct`.
pub fn too_costly(tokens: Pair<&[Token]>, distinct: usize) -> Option<Edit> {
    let before = shared_start(tokens.old, tokens.new);
    let rest = tokens.map(|tokens| &tokens[before..]);
    let after = shared_start(rest.old.iter().rev(), rest.new.iter().rev());
    let middle = rest.map(|tokens| &tokens[..tokens.len() - after]);

    let length = middle.map(<[Token]>::len).sum() as u64;
    let steps_per_difference = length.isqrt().max(LEAST_STEPS_PER_DIFFERENCE);
    let is_affordable = |differences: u64| differences * steps_per_difference <= limits::DIFF_STEPS;
    if is_affordable(length) || is_affordable(misplaced(middle, distinct)) {
        return None;
    }
    Some(middle.map(|tokens| before as u32..(before + tokens.len()) as u32))
}

/// Roughly how many tokens occur on both sides, but in other company. The rest cost nothing.
fn misplaced(tokens: Pair<&[Token]>, distinct: usize) -> u64 {
    let counts = tokens.map(|tokens| count_each(tokens, distinct));
    let is_shared =
        |token: &u32| counts.old[*token as usize] > 0 && counts.new[*token as usize] > 0;
    let shared: Pair<Vec<u32>> = tokens.map(|tokens| {
        tokens
            .iter()
            .map(|token| token.0)
            .filter(is_shared)
            .collect()
    });
    let lengths = shared.as_ref().map(Vec::len);

    let run = telling_run_length(&counts, lengths);
    let old_runs: HashSet<u64> = shared.old.windows(run).map(fingerprint).collect();
    let new_runs = shared.new.windows(run).map(fingerprint);
    let lonely = new_runs.filter(|run| !old_runs.contains(run)).count();
    // A token in new company is two differences: it was removed there, and added here.
    (2 * lonely + lengths.old.abs_diff(lengths.new)) as u64
}

fn count_each(tokens: &[Token], distinct: usize) -> Vec<u32> {
    let mut counts = vec![0; distinct];
    for token in tokens {
        counts[token.0 as usize] += 1;
    }
    counts
}

/// Company is a run that is long enough not to recur by chance.
fn telling_run_length(counts: &Pair<Vec<u32>>, lengths: Pair<usize>) -> usize {
    let lengths = lengths.map(|length| length.max(1) as f64);
    let equal_pairs: f64 = counts
        .old
        .iter()
        .zip(&counts.new)
        .map(|(&old, &new)| f64::from(old) * f64::from(new))
        .sum();
    let chance = (equal_pairs / (lengths.old * lengths.new)).clamp(LEAST_CHANCE, MOST_CHANCE);
    // Solves places × chance^run = 1 / odds.
    let places = lengths.old.max(lengths.new);
    let run = (places * ODDS_AGAINST_CHANCE).ln() / -chance.ln();
    run.ceil().clamp(SHORTEST_RUN, LONGEST_RUN) as usize
}

fn fingerprint(run: &[u32]) -> u64 {
    // Token 0 counts too, and the shift leaves room for the next sum.
    run.iter().fold(0, |sum, &token| {
        (sum + u64::from(token) + 1).wrapping_mul(SPREADER) >> 1
    })
}

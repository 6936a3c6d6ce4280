//! Predicts when Myers' algorithm would take too long. It has no budget of its own.

use foldhash::HashSet;
use gix_imara_diff::Token;

use super::Edit;
use crate::base::limits;
use crate::base::side::Pair;

/// If the exact diff is too costly, the range between the first and the last difference.
pub fn too_costly(tokens: Pair<&[Token]>, distinct: usize) -> Option<Edit> {
    let same = |(old, new): &(&Token, &Token)| old == new;
    let before = tokens.old.iter().zip(tokens.new).take_while(same).count();
    let rest = tokens.map(|tokens| &tokens[before..]);
    let after = rest
        .old
        .iter()
        .rev()
        .zip(rest.new.iter().rev())
        .take_while(same)
        .count();
    let middle = rest.map(|tokens| &tokens[..tokens.len() - after]);

    // The search gives up on an optimal path after about √n differences, and starts again from there.
    let length = middle.map(<[Token]>::len).sum() as u64;
    let steps_per_difference = length.isqrt().max(256);
    let is_affordable = |differences: u64| differences * steps_per_difference <= limits::DIFF_STEPS;
    if is_affordable(length) || is_affordable(misplaced(middle, distinct)) {
        return None;
    }
    Some(middle.map(|tokens| before as u32..(before + tokens.len()) as u32))
}

/// Roughly how many tokens occur on both sides, but in other company. The rest cost nothing.
fn misplaced(tokens: Pair<&[Token]>, distinct: usize) -> u64 {
    let counts = tokens.map(|tokens| {
        let mut counts = vec![0_u32; distinct];
        tokens
            .iter()
            .for_each(|token| counts[token.0 as usize] += 1);
        counts
    });
    let is_shared =
        |token: &u32| counts.old[*token as usize] > 0 && counts.new[*token as usize] > 0;
    let shared = tokens.map(|tokens| {
        tokens
            .iter()
            .map(|token| token.0)
            .filter(is_shared)
            .collect::<Vec<_>>()
    });

    // Company is a run that is long enough not to recur by chance.
    let lengths = shared.as_ref().map(|tokens| tokens.len().max(1) as f64);
    let matches: f64 = counts
        .old
        .iter()
        .zip(&counts.new)
        .map(|(&old, &new)| f64::from(old) * f64::from(new))
        .sum();
    let chance = (matches / (lengths.old * lengths.new)).clamp(1e-9, 0.9);
    let run = ((lengths.old.max(lengths.new) * 4.0).ln() / -chance.ln())
        .ceil()
        .clamp(2.0, 32.0) as usize;
    let fingerprint = |run: &[u32]| {
        run.iter().fold(0_u64, |sum, &token| {
            (sum + u64::from(token) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 1
        })
    };
    let old_runs: HashSet<u64> = shared.old.windows(run).map(fingerprint).collect();
    let lonely = shared
        .new
        .windows(run)
        .filter(|run| !old_runs.contains(&fingerprint(run)))
        .count();
    (2 * lonely + shared.old.len().abs_diff(shared.new.len())) as u64
}

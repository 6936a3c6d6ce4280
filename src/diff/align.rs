//! Finds the added line that each removed line became.

use super::Edit;
use super::likeness::{IDENTICAL, TokenBag};
use crate::base::limits;
use crate::base::side::Pair;
use crate::base::text::Text;

/// Long edits are aligned in parts, because the table has a cell for each old line and each new line.
const PART_LINES: u32 = 400;
/// Near a cut, a line's best partner may lie beyond it. Pairs from here on are left to the next part.
const SETTLED_LINES: u32 = PART_LINES * 3 / 4;
/// Each part moves on at least this far, however little it paired, so that the time stays linear.
const LEAST_ADVANCE: u32 = PART_LINES / 2;

/// Pairs of line numbers, rising on both sides.
pub fn pair_lines(edit: &Edit, texts: Pair<&Text>) -> Vec<Pair<u32>> {
    if edit.old.len() == 1 && edit.new.len() == 1 {
        return vec![Pair::new(edit.old.start, edit.new.start)];
    }
    let mut pairs = Vec::new();
    let mut rest = edit.clone();
    while !rest.old.is_empty() && !rest.new.is_empty() {
        let part = rest
            .clone()
            .map(|lines| lines.start..lines.end.min(lines.start + PART_LINES));
        let is_last = part == rest;
        let mut found = best_pairs(&part, texts);
        if !is_last {
            found.retain(|pair| pair.old.max(pair.new) < SETTLED_LINES);
        }
        for pair in &found {
            pairs.push(Pair::from_fn(|side| part[side].start + pair[side]));
        }
        if is_last {
            break;
        }
        let advance = advance_after(found.last().copied());
        rest = Pair::from_fn(|side| {
            (rest[side].start + advance[side]).min(rest[side].end)..rest[side].end
        });
    }
    pairs
}

/// Just past a part's last pair, and further along its diagonal if that is too little.
fn advance_after(last_pair: Option<Pair<u32>>) -> Pair<u32> {
    let Some(last) = last_pair else {
        return Pair::new(LEAST_ADVANCE, LEAST_ADVANCE);
    };
    let shortfall = LEAST_ADVANCE.saturating_sub(last.old.max(last.new));
    last.map(|line| line + 1 + shortfall)
}

/// The pairs in order with the greatest total likeness, counted from the start of `part`.
fn best_pairs(part: &Edit, texts: Pair<&Text>) -> Vec<Pair<u32>> {
    let bags: Pair<Vec<TokenBag>> = Pair::from_fn(|side| {
        part[side]
            .clone()
            .map(|line| TokenBag::of(texts[side].line(line)))
            .collect()
    });
    let grid = LikenessGrid::new(bags.as_ref().map(Vec::as_slice));
    grid.trace(&grid.best_totals())
}

/// A row for each old line, and a column for each new one.
struct LikenessGrid<'a> {
    bags: Pair<&'a [TokenBag]>,
    /// How far each side may run ahead of the other.
    reach: Pair<usize>,
}

impl<'a> LikenessGrid<'a> {
    fn new(bags: Pair<&'a [TokenBag]>) -> Self {
        let Pair { old, new } = bags.map(<[TokenBag]>::len);
        let surplus = Pair::new(old.saturating_sub(new), new.saturating_sub(old));
        LikenessGrid {
            bags,
            reach: surplus.map(|surplus| surplus + limits::ALIGN_BAND),
        }
    }

    /// What pairing two lines is worth: nothing, far from the diagonal.
    fn gain(&self, old: usize, new: usize) -> u32 {
        let is_near = old <= new + self.reach.old && new <= old + self.reach.new;
        if is_near {
            self.bags.old[old].likeness(&self.bags.new[new])
        } else {
            0
        }
    }

    /// There is one more row and column, for having run out of lines.
    fn cell(&self, old: usize, new: usize) -> usize {
        old * (self.bags.new.len() + 1) + new
    }

    /// For each cell, the most that can be gained from its two lines onwards.
    fn best_totals(&self) -> Vec<u32> {
        let lines = self.bags.map(<[TokenBag]>::len);
        let mut best = vec![0; (lines.old + 1) * (lines.new + 1)];
        for old in (0..lines.old).rev() {
            for new in (0..lines.new).rev() {
                let skipped = best[self.cell(old + 1, new)].max(best[self.cell(old, new + 1)]);
                let after = best[self.cell(old + 1, new + 1)];
                // Most cells cannot win even with identical lines.
                best[self.cell(old, new)] = if after + IDENTICAL <= skipped {
                    skipped
                } else {
                    skipped.max(after + self.gain(old, new))
                };
            }
        }
        best
    }

    /// Follows the choices that gave the first cell its total.
    fn trace(&self, best: &[u32]) -> Vec<Pair<u32>> {
        let mut pairs = Vec::new();
        let mut old = 0;
        let mut new = 0;
        while old < self.bags.old.len() && new < self.bags.new.len() {
            let here = best[self.cell(old, new)];
            let gained = self.gain(old, new);
            if gained > 0 && here == best[self.cell(old + 1, new + 1)] + gained {
                pairs.push(Pair::new(old as u32, new as u32));
                old += 1;
                new += 1;
            } else if here == best[self.cell(old + 1, new)] {
                old += 1;
            } else {
                new += 1;
            }
        }
        pairs
    }
}

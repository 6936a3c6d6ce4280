//! Pairs the local variables of two versions, one to one. Code that is equal but for its names votes for its pairs.
//! A wrong pair only costs lines to read.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::bundle::{BindingId, Bundle, Lexeme};
use crate::base::side::{Pair, Side};
use crate::diff::{self, Edit, sequence_diff};

/// A line that occurs once on each side is no accident.
const UNIQUE_LINE_VOTES: u32 = 12;
const LINE_VOTES: u32 = 3;
const TOKEN_VOTES: u32 = 1;
/// In a longer stretch of changed lines, equal tokens are mostly chance.
const MOST_TOKENS: usize = 20_000;

/// For each old binding, the new one that it became.
pub fn partners(bundles: Pair<&Bundle<'_>>) -> Vec<Option<BindingId>> {
    let mut election = Election::new(bundles);
    let edits = sequence_diff(election.shapes.as_ref().map(|shapes| shapes.iter())).edits;
    for lines in diff::kept(&edits, election.shapes.old.len() as u32) {
        election.vote_by_line(lines.map(|line| line as usize));
    }
    election.vote_by_moved_lines();
    for edit in &edits {
        election.vote_by_tokens(edit);
    }
    election.count()
}

struct Election<'a> {
    bundles: Pair<&'a Bundle<'a>>,
    /// For each line, a hash of all but its local names.
    shapes: Pair<Vec<u64>>,
    /// For each shape, its line if there is just one.
    only_lines: Pair<HashMap<u64, Option<usize>>>,
    has_voted: Pair<Vec<bool>>,
    votes: HashMap<Pair<BindingId>, u32>,
}

fn shape_of<'a>(bundle: &'a Bundle<'_>, lexeme: &Lexeme) -> Option<&'a str> {
    lexeme.local.is_none().then(|| bundle.text_of(lexeme))
}

fn line_shapes(bundle: &Bundle<'_>) -> Vec<u64> {
    let hasher = FixedState::default();
    let of_line = |lexemes: &[Lexeme]| {
        lexemes.iter().fold(0, |hash, lexeme| {
            hasher.hash_one((hash, shape_of(bundle, lexeme)))
        })
    };
    bundle
        .lines
        .iter()
        .map(|line| of_line(&bundle.lexemes[line.lexemes.clone()]))
        .collect()
}

fn only_lines(shapes: &[u64]) -> HashMap<u64, Option<usize>> {
    let mut lines = HashMap::default();
    for (line, &shape) in shapes.iter().enumerate() {
        lines
            .entry(shape)
            .and_modify(|only| *only = None)
            .or_insert(Some(line));
    }
    lines
}

impl<'a> Election<'a> {
    fn new(bundles: Pair<&'a Bundle<'a>>) -> Self {
        let shapes = bundles.map(line_shapes);
        Election {
            bundles,
            only_lines: shapes.as_ref().map(|shapes| only_lines(shapes)),
            has_voted: shapes.as_ref().map(|shapes| vec![false; shapes.len()]),
            shapes,
            votes: HashMap::default(),
        }
    }

    fn lexemes(&self, side: Side, line: usize) -> &'a [Lexeme] {
        let bundle = self.bundles[side];
        &bundle.lexemes[bundle.lines[line].lexemes.clone()]
    }

    fn unique_lines(&self, shape: u64) -> Option<Pair<usize>> {
        self.only_lines
            .as_ref()
            .map(|lines| *lines.get(&shape)?)
            .both()
    }

    fn vote(&mut self, lexemes: Pair<&Lexeme>, weight: u32) {
        if let Some(bindings) = lexemes.map(|lexeme| Some(lexeme.local?.binding)).both() {
            *self.votes.entry(bindings).or_default() += weight;
        }
    }

    fn vote_by_line(&mut self, lines: Pair<usize>) {
        let is_unique = self.unique_lines(self.shapes.old[lines.old]).is_some();
        let weight = if is_unique {
            UNIQUE_LINE_VOTES
        } else {
            LINE_VOTES
        };
        for (old, new) in self
            .lexemes(Side::Old, lines.old)
            .iter()
            .zip(self.lexemes(Side::New, lines.new))
        {
            self.vote(Pair::new(old, new), weight);
        }
        for side in Side::BOTH {
            self.has_voted[side][lines[side]] = true;
        }
    }

    /// From each unique line that the diff left, up and down for as long as the lines agree.
    fn vote_by_moved_lines(&mut self) {
        for line in 0..self.shapes.old.len() {
            let anchor = self.unique_lines(self.shapes.old[line]);
            let Some(anchor) = anchor.filter(|lines| !self.has_voted.old[lines.old]) else {
                continue;
            };
            self.vote_by_line(anchor);
            for step in [-1, 1] {
                let mut lines = anchor;
                while let Some(next) = self.agreeing(lines, step) {
                    self.vote_by_line(next);
                    lines = next;
                }
            }
        }
    }

    fn agreeing(&self, lines: Pair<usize>, step: isize) -> Option<Pair<usize>> {
        let next = lines.map(|line| line.checked_add_signed(step)).both()?;
        let shapes = Pair::from_fn(|side| self.shapes[side].get(next[side])).both()?;
        let is_free = !self.has_voted.old[next.old] || !self.has_voted.new[next.new];
        (!shapes.differs() && is_free).then_some(next)
    }

    fn vote_by_tokens(&mut self, edit: &Edit) {
        let left = |side: Side, lines: Range<u32>| -> Vec<&'a Lexeme> {
            let unvoted = lines
                .map(|line| line as usize)
                .filter(|&line| !self.has_voted[side][line]);
            unvoted.flat_map(|line| self.lexemes(side, line)).collect()
        };
        let lexemes = Pair::from_fn(|side| left(side, edit[side].clone()));
        if lexemes
            .as_ref()
            .into_iter()
            .any(|lexemes| !(1..=MOST_TOKENS).contains(&lexemes.len()))
        {
            return;
        }
        let bundles = self.bundles;
        let shapes = Pair::from_fn(|side| {
            lexemes[side]
                .iter()
                .map(move |lexeme| shape_of(bundles[side], lexeme))
        });
        for at in diff::kept(&sequence_diff(shapes).edits, lexemes.old.len() as u32) {
            self.vote(
                Pair::from_fn(|side| lexemes[side][at[side] as usize]),
                TOKEN_VOTES,
            );
        }
    }

    fn count(self) -> Vec<Option<BindingId>> {
        let mut ranked = Vec::from_iter(self.votes);
        ranked.sort_unstable_by_key(|&(bindings, votes)| (Reverse(votes), bindings));
        let mut partners = vec![None; self.bundles.old.scopes.bindings.len()];
        let mut is_taken = vec![false; self.bundles.new.scopes.bindings.len()];
        for (Pair { old, new }, _) in ranked {
            if partners[old as usize].is_none() && !is_taken[new as usize] {
                partners[old as usize] = Some(new);
                is_taken[new as usize] = true;
            }
        }
        partners
    }
}

//! Finds the changed lines that stand, byte for byte, somewhere else.

use std::hash::BuildHasher;

use foldhash::HashMap;

use crate::analysis::repeats::candidates::FoldCandidate;
use crate::analysis::repeats::setting::{Setting, enclosure};
use crate::base::side::{Pair, Side};
use crate::code::Language;

/// Less than this is the same by chance, and no quicker to look up than to read.
const LEAST_LINES: u32 = 2;
const LEAST_LETTERS: usize = 40;
/// Places that are remembered for one pair of lines.
const MOST_SOURCES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CandidateLine {
    pub candidate: usize,
    pub side: Side,
    pub line: u32,
}

/// Added lines, and where they stand besides.
#[derive(Clone, Copy)]
pub struct Echo {
    pub added: CandidateLine,
    pub source: CandidateLine,
    pub length: u32,
}

pub struct BlockIndex<'a> {
    candidates: &'a [FoldCandidate],
    /// The changed lines that a block may still hold.
    is_open: Vec<Pair<Vec<bool>>>,
    ignores_indentation: bool,
    /// By the hash of a line and the next.
    sources: HashMap<u64, Vec<CandidateLine>>,
}

impl Echo {
    pub fn is_move(self) -> bool {
        self.source.side == Side::Old
    }
}

impl<'a> BlockIndex<'a> {
    pub fn new(
        candidates: &'a [FoldCandidate],
        is_open: Vec<Pair<Vec<bool>>>,
        ignores_indentation: bool,
    ) -> Self {
        BlockIndex {
            candidates,
            is_open,
            ignores_indentation,
            sources: HashMap::default(),
        }
    }

    pub fn remember(&mut self, at: CandidateLine) {
        if let Some(sources) = self.key(at).map(|key| self.sources.entry(key).or_default())
            && sources.len() < MOST_SOURCES
        {
            sources.push(at);
        }
    }

    pub fn remember_removed(&mut self, candidate: usize) {
        let side = Side::Old;
        for line in self.candidates[candidate].changed_lines(side) {
            self.remember(CandidateLine {
                candidate,
                side,
                line,
            });
        }
    }

    pub fn forget_sources(&mut self) {
        self.sources = HashMap::default();
    }

    /// Keeps these lines out of any further block.
    pub fn close(&mut self, at: CandidateLine, length: u32) {
        self.is_open[at.candidate][at.side][at.line as usize..][..length as usize].fill(false);
    }

    /// The longest that begins at `added`, among the sources that `is_fit` accepts.
    pub fn longest(
        &self,
        added: CandidateLine,
        is_fit: impl Fn(CandidateLine) -> bool,
    ) -> Option<Echo> {
        let sources = self.sources.get(&self.key(added)?)?;
        sources
            .iter()
            .rev()
            .filter(|&&source| is_fit(source))
            .map(|&source| Echo {
                added,
                source,
                length: self.shared_lines(added, source),
            })
            .max_by_key(|echo| echo.length)
    }

    pub fn has_substance(&self, echo: Echo) -> bool {
        let mut letters = (0..echo.length)
            .filter_map(|further| self.open_line(echo.added, further))
            .flat_map(str::chars)
            .filter(|character| character.is_alphanumeric());
        echo.length >= LEAST_LINES && letters.nth(LEAST_LETTERS - 1).is_some()
    }

    pub fn setting(&self, at: CandidateLine) -> Setting {
        self.candidates[at.candidate].setting(at.side, at.line)
    }

    fn shared_lines(&self, added: CandidateLine, source: CandidateLine) -> u32 {
        let is_same_text = (source.candidate, source.side) == (added.candidate, added.side);
        let room = if is_same_text {
            added.line - source.line
        } else {
            u32::MAX
        };
        let is_same = |further: &u32| {
            self.open_line(added, *further)
                .is_some_and(|line| Some(line) == self.open_line(source, *further))
        };
        (0..room).take_while(is_same).count() as u32
    }

    fn open_line(&self, at: CandidateLine, further: u32) -> Option<&str> {
        let line = at.line + further;
        let is_open = *self.is_open[at.candidate][at.side].get(line as usize)?;
        let text = &self.candidates[at.candidate].texts[at.side];
        let whole = is_open.then(|| text.whole_line(line))?;
        // A bundler indents what it copies. That only counts in a string.
        let is_free = self.ignores_indentation
            && matches!(text.language(), Some(Language::JavaScript | Language::Rust))
            && enclosure(text, line).is_none_or(|opener| opener == b'/');
        Some(if is_free {
            whole.trim_start_matches([' ', '\t'])
        } else {
            whole
        })
    }

    fn key(&self, at: CandidateLine) -> Option<u64> {
        let lines = [self.open_line(at, 0)?, self.open_line(at, 1)?];
        Some(foldhash::fast::FixedState::default().hash_one(lines))
    }
}

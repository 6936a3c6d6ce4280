//! What the reader has opened, beyond the changes and their context.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::side::{Pair, SideLine};
use crate::view::{CodeRow, Gap, around};

/// A longer gap opens by this many lines at each end.
const GAP_STEP_LINES: u32 = 100;
/// Shown on either side of a line that was jumped to.
const JUMP_CONTEXT_LINES: u32 = 3;

#[derive(Default)]
pub struct Expanded {
    stretches: Vec<Pair<Range<u32>>>,
    whole_lines: HashSet<SideLine>,
    /// Only the last jump keeps its line open.
    jump: Option<(SideLine, Reveal)>,
}

/// What it takes to bring a point into view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reveal {
    Line,
    /// Also the parts of a long line that were shrunk to a count.
    WholeLine,
}

impl Expanded {
    pub fn open_gap(&mut self, gap: &Gap) {
        let lines = gap.lines.as_ref();
        let step = |lines: &Range<u32>| GAP_STEP_LINES.min(lines.end - lines.start);
        let first = lines.map(|lines| lines.start..lines.start + step(lines));
        let last = lines.map(|lines| lines.end - step(lines)..lines.end);
        self.stretches.extend([first, last]);
    }

    pub fn toggle_long_line(&mut self, row: &CodeRow) {
        if let Some((_, reveal)) = &mut self.jump {
            *reveal = Reveal::Line;
        }
        for line in row.lines() {
            if !self.whole_lines.remove(&line) {
                self.whole_lines.insert(line);
            }
        }
    }

    pub fn reveal(&mut self, line: SideLine, reveal: Reveal) {
        self.jump = Some((line, reveal));
    }

    pub fn stretches(&self) -> Vec<Pair<Range<u32>>> {
        let mut stretches = self.stretches.clone();
        if let Some((line, _)) = self.jump {
            stretches.push(around(line, JUMP_CONTEXT_LINES));
        }
        stretches
    }

    pub fn whole_lines(&self) -> HashSet<SideLine> {
        let mut lines = self.whole_lines.clone();
        if let Some((line, Reveal::WholeLine)) = self.jump {
            lines.insert(line);
        }
        lines
    }
}

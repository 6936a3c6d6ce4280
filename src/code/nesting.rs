//! Tells whether two lines stand inside the same functions, classes, branches and lists.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Language, Regions};
use crate::base::text::Text;

/// Written code nests a few dozen levels. Deeper ones are not told apart.
const MOST_LEVELS: usize = 1000;

/// A hash of the lines that open the blocks around a line. The default is the top level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nesting(u64);

impl Nesting {
    fn inside(self, opener: &str) -> Self {
        Nesting(FixedState::default().hash_one((self.0, opener.trim())))
    }
}

/// Reads a text from its top, one line at a time.
pub struct Nestings<'a> {
    text: &'a Text,
    regions: &'a Regions,
    has_braces: bool,
    line: u32,
    /// Each with the indentation of the line that opened it.
    open: Vec<(usize, Nesting)>,
}

impl<'a> Nestings<'a> {
    pub(super) fn new(text: &'a Text, regions: &'a Regions, language: Option<Language>) -> Self {
        Nestings {
            text,
            regions,
            has_braces: matches!(
                language,
                Some(Language::JavaScript | Language::Rust | Language::Go | Language::CLike)
            ),
            line: 0,
            open: Vec::new(),
        }
    }

    fn innermost(&self) -> Nesting {
        self.open
            .last()
            .map(|&(_, nesting)| nesting)
            .unwrap_or_default()
    }

    fn by_brackets(&mut self, line: &str, start: usize) -> Nesting {
        let around = self.innermost();
        // In `) {` and `} else {`, what was closed is a part of the next block's heading.
        let mut heading = around;
        let mut own = None;
        for (offset, bracket) in line.match_indices(['(', '[', '{', ')', ']', '}']) {
            if self.regions.at(start + offset).is_some() {
                continue;
            }
            if matches!(bracket, ")" | "]" | "}") {
                heading = self.open.pop().map_or(heading, |(_, closed)| closed);
            } else if self.open.len() < MOST_LEVELS {
                self.open
                    .push((0, *own.get_or_insert_with(|| heading.inside(line))));
            }
        }
        around
    }

    fn by_indentation(&mut self, line: &str, start: usize) -> Nesting {
        let content = line.trim_start();
        let depth = line.len() - content.len();
        let is_continued = start
            .checked_sub(1)
            .is_some_and(|line_break| self.regions.at(line_break).is_some());
        if is_continued || content.is_empty() || content.starts_with([')', ']', '}']) {
            return self.innermost();
        }
        let outer = self
            .open
            .partition_point(|&(opened_at, _)| opened_at < depth);
        let around = self.open[..outer]
            .last()
            .map(|&(_, nesting)| nesting)
            .unwrap_or_default();
        if !self.regions.is_comment(start + depth) {
            self.open.truncate(outer);
            self.open.push((depth, around.inside(content)));
        }
        around
    }
}

impl Iterator for Nestings<'_> {
    type Item = Nesting;

    fn next(&mut self) -> Option<Nesting> {
        if self.line == self.text.line_count() {
            return None;
        }
        let line = self.text.line(self.line);
        let start = self.text.offset_of(self.line);
        self.line += 1;
        Some(if self.has_braces {
            self.by_brackets(line, start)
        } else {
            self.by_indentation(line, start)
        })
    }
}

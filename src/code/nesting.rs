//! Tells whether two lines stand inside the same functions, classes, branches and lists.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Language, Regions};
use crate::base::text::Text;

/// Written code nests a few dozen levels. Deeper ones are not told apart.
const MOST_LEVELS: usize = 1000;
/// A line that starts with one of these, or with a brace or a closing bracket, goes on with the heading above it.
const CONTINUATIONS: [&str; 6] = ["where", "else", "elif", "except", "catch", "finally"];

#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    /// Layout may mislead, and a branch needs no brackets, so both count.
    by_brackets: Headings,
    by_indentation: Headings,
    /// The top-level line that this one belongs to, which may be itself. `None` for a comment between such lines.
    pub outermost: Option<u32>,
}

impl Nesting {
    pub fn is_like(self, other: Nesting) -> bool {
        self.by_brackets == other.by_brackets && self.by_indentation == other.by_indentation
    }
}

/// A hash of the lines that open the blocks around a line. The default is the top level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Headings(u64);

impl Headings {
    fn and(self, heading: &str) -> Self {
        Headings(FixedState::default().hash_one((self.0, heading.trim())))
    }
}

/// Reads a text from its top, one line at a time.
pub struct Nestings<'a> {
    text: &'a Text,
    regions: &'a Regions,
    has_braces: bool,
    line: u32,
    outermost: u32,
    brackets: Vec<Headings>,
    /// Each with the indentation of its heading.
    indented: Vec<(usize, Headings)>,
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
            outermost: 0,
            brackets: Vec::new(),
            indented: Vec::new(),
        }
    }

    fn by_brackets(&mut self, line: &str, start: usize) -> Headings {
        let around = self.brackets.last().copied().unwrap_or_default();
        // In `) {` and `} else {`, what was closed is a part of the next block's heading.
        let mut heading = around;
        let mut own = None;
        for (offset, bracket) in line.match_indices(['(', '[', '{', ')', ']', '}']) {
            if self.regions.at(start + offset).is_some() {
                continue;
            }
            if matches!(bracket, ")" | "]" | "}") {
                heading = self.brackets.pop().unwrap_or(heading);
            } else if self.brackets.len() < MOST_LEVELS {
                self.brackets
                    .push(*own.get_or_insert_with(|| heading.and(line)));
            }
        }
        around
    }

    fn by_indentation(&mut self, line: &str, start: usize) -> Headings {
        let content = line.trim_start();
        let depth = line.len() - content.len();
        let is_enclosed = start
            .checked_sub(1)
            .is_some_and(|line_break| self.regions.at(line_break).is_some());
        if is_enclosed || content.is_empty() {
            return self.headings_within(self.indented.len());
        }
        let outer = self
            .indented
            .partition_point(|&(opened_at, _)| opened_at < depth);
        let mut around = self.headings_within(outer);
        if self.regions.is_comment(start + depth) {
            return around;
        }
        if is_continuation(content) && outer < self.indented.len() {
            around = self.indented[outer].1;
        } else if outer == 0 && self.brackets.is_empty() {
            self.outermost = self.line;
        }
        self.indented.truncate(outer.min(MOST_LEVELS));
        self.indented.push((depth, around.and(content)));
        around
    }

    fn headings_within(&self, levels: usize) -> Headings {
        let innermost = self.indented[..levels].last();
        innermost.map(|&(_, headings)| headings).unwrap_or_default()
    }
}

fn is_continuation(content: &str) -> bool {
    let first_word = content
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .next();
    content.starts_with(['{', '}', ')', ']'])
        || first_word.is_some_and(|word| CONTINUATIONS.contains(&word))
}

impl Iterator for Nestings<'_> {
    type Item = Nesting;

    fn next(&mut self) -> Option<Nesting> {
        if self.line == self.text.line_count() {
            return None;
        }
        let line = self.text.line(self.line);
        let start = self.text.offset_of(self.line);
        let by_indentation = self.by_indentation(line, start);
        let is_inside = by_indentation != Headings::default()
            || !self.brackets.is_empty()
            || self.outermost == self.line;
        let nesting = Nesting {
            by_brackets: if self.has_braces {
                self.by_brackets(line, start)
            } else {
                Headings::default()
            },
            by_indentation,
            outermost: is_inside.then_some(self.outermost),
        };
        self.line += 1;
        Some(nesting)
    }
}

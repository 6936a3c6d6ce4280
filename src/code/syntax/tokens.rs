//! A text as the tokens that decide what it does. Two texts with equal tokens are the same program.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use serde::{Deserialize, Serialize};

use crate::base::ranges::widened;
use crate::base::text::{self, Text};

/// The comments that a compiler, a bundler, a checker or an interpreter obeys.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let python = r"^#!|^#.*coding[:=]|^#\s*(///|(type|pyright|mypy|ruff|pylint|fmt|isort|pragma|cython|distutils)\s*:|noqa|nosec)";
    let javascript = r"^///\s*<(reference|amd)|[#@]__\w+__|^//\s*[#@]\s*source|@(ts-|jsx|flow|vite-|cc_on|ngInject)|webpack[A-Z]\w+\s*:|^/[/*]\s*(eslint|global |istanbul|c8 |prettier-)|^<!--|^-->";
    text::pattern(&[python, javascript].join("|"))
});

/// Tokens are compared by their spellings and never by a hash, which a package could be written to collide with.
#[derive(Serialize, Deserialize)]
pub struct NormalTokens {
    /// In the order of the text.
    tokens: Vec<NormalToken>,
    spellings: String,
    fills: Vec<LineFill>,
}

#[derive(Serialize, Deserialize)]
struct NormalToken {
    offset: u32,
    line: u32,
    starts_statement: bool,
    spelling: Range<u32>,
}

/// Whether other code of the package reads a file's docstrings.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Docstrings {
    Unread,
    Read,
}

/// What stands on a line, the most telling last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LineFill {
    Blank,
    Comment,
    Docstring,
    Code,
}

impl NormalTokens {
    fn within(&self, lines: Range<u32>) -> &[NormalToken] {
        let [start, end] = [lines.start, lines.end]
            .map(|line| self.tokens.partition_point(|token| token.line < line));
        &self.tokens[start..end]
    }

    pub fn tokens(&self, lines: Range<u32>) -> impl Iterator<Item = &str> {
        self.within(lines)
            .iter()
            .map(|token| &self.spellings[widened(&token.spelling)])
    }

    pub fn starts_statement(&self, line: u32) -> bool {
        self.within(line..line + 1)
            .first()
            .is_some_and(|token| token.starts_statement)
    }

    pub fn fill(&self, line: u32) -> LineFill {
        self.fills
            .get(line as usize)
            .copied()
            .unwrap_or(LineFill::Blank)
    }
}

/// Takes a file's parts in any order, but a statement before its first token.
pub struct TokenWriter<'a> {
    text: &'a Text,
    normal: NormalTokens,
}

impl<'a> TokenWriter<'a> {
    pub fn new(text: &'a Text) -> Self {
        let normal = NormalTokens {
            tokens: Vec::new(),
            spellings: String::new(),
            fills: vec![LineFill::Blank; text.line_count() as usize],
        };
        TokenWriter { text, normal }
    }

    /// `depth` is for a language in which no bracket tells it.
    pub fn statement(&mut self, offset: usize, depth: usize) {
        self.add(offset, &format!("\0{depth}"), true);
    }

    /// Each line of a token of several counts as it is written.
    pub fn token(&mut self, bytes: Range<usize>, spelling: &str) {
        let written = &self.text.as_str()[bytes.clone()];
        self.mark(bytes.clone(), LineFill::Code);
        if !written.contains('\n') {
            return self.add(bytes.start, spelling, false);
        }
        let mut offset = bytes.start;
        for line in written.split_inclusive('\n') {
            self.add(offset, line, false);
            offset += line.len();
        }
    }

    /// One that a formatter adds or takes away.
    pub fn optional_token(&mut self, bytes: Range<usize>) {
        self.mark(bytes, LineFill::Code);
    }

    pub fn comment(&mut self, bytes: Range<usize>) {
        let written = &self.text.as_str()[bytes.clone()];
        if DIRECTIVE.is_match(written.as_bytes()) {
            // `#!` counts only on the first line, and Python's coding only on the first two.
            let line = self.text.line_at(bytes.start).min(2);
            let is_placed = written.starts_with("#!") || written.contains("coding");
            let place = if is_placed {
                line.to_string()
            } else {
                String::new()
            };
            self.token(bytes, &format!("{written}{place}"));
        } else {
            self.mark(bytes, LineFill::Comment);
        }
    }

    pub fn docstring(&mut self, bytes: Range<usize>) {
        self.mark(bytes, LineFill::Docstring);
    }

    fn mark(&mut self, bytes: Range<usize>, fill: LineFill) {
        let lines = self.text.line_at(bytes.start)..=self.text.line_at(bytes.end.saturating_sub(1));
        for line in lines {
            if let Some(known) = self.normal.fills.get_mut(line as usize) {
                *known = fill.max(*known);
            }
        }
    }

    fn add(&mut self, offset: usize, spelling: &str, starts_statement: bool) {
        let NormalTokens {
            tokens, spellings, ..
        } = &mut self.normal;
        let start = spellings.len() as u32;
        spellings.push_str(spelling);
        tokens.push(NormalToken {
            offset: offset as u32,
            line: self.text.line_at(offset),
            starts_statement,
            spelling: start..spellings.len() as u32,
        });
    }

    pub fn finish(mut self) -> NormalTokens {
        self.normal.tokens.sort_by_key(|token| token.offset);
        self.normal
    }
}

/// One spelling for a string in either kind of quotes, after any prefix.
pub fn unquoted(written: &str) -> Cow<'_, str> {
    let Some((prefix, quoted)) = written
        .find(['"', '\''])
        .map(|quote| written.split_at(quote))
    else {
        return written.into();
    };
    let quote_bytes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") {
        3
    } else {
        1
    };
    let Some(content) = quoted.get(quote_bytes..quoted.len().saturating_sub(quote_bytes)) else {
        return written.into();
    };
    let mut spelling = format!("{}\"", prefix.to_ascii_lowercase());
    let is_raw = spelling.contains('r');
    let mut characters = content.chars();
    while let Some(character) = characters.next() {
        let escaped = (character == '\\').then(|| characters.next()).flatten();
        if is_raw || !matches!(escaped, Some('"' | '\'')) {
            spelling.push(character);
        }
        spelling.extend(escaped);
    }
    spelling.into()
}

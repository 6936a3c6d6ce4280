//! Code that reads differently from how it runs.

use std::ops::Range;

use memchr::memmem;

use super::Code;
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::side::Side;
use crate::base::text;
use crate::code::{Language, is_minified_line};

/// One joiner or selector is ordinary writing. Data takes many.
const INVISIBLE_RUN: usize = 8;
/// Wider than a usual window, and than any alignment.
const OFF_SCREEN_COLUMNS: usize = 150;
const TAB_COLUMNS: usize = 4;
/// A text is searched for gaps only if it has one of these, which is far quicker to rule out.
const GAP_SIGNS: [&[u8]; 3] = [&[b' '; 32], &[b'\t'; 16], b" \t"];
/// Python looks for the declaration of an encoding in this many lines.
const DECLARATION_LINES: u32 = 2;
/// Python's codecs in which plain ASCII can stand for other characters, written without `-` and `_`.
const STRANGE_ENCODINGS: [&str; 7] = [
    "utf7",
    "u7",
    "unicodeescape",
    "rawunicodeescape",
    "rot13",
    "punycode",
    "idna",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trick {
    Reordering,
    InvisibleRun,
    InvisibleName,
    OffScreen,
    EarlyCommentEnd,
    StrangeEncoding,
}

impl Trick {
    const ALL: [Trick; 6] = [
        Trick::Reordering,
        Trick::InvisibleRun,
        Trick::InvisibleName,
        Trick::OffScreen,
        Trick::EarlyCommentEnd,
        Trick::StrangeEncoding,
    ];

    fn message(self) -> &'static str {
        match self {
            Trick::Reordering => {
                "A bidirectional control character makes this line read in another order than it runs."
            }
            Trick::InvisibleRun => {
                "This line has a run of invisible characters, which can carry hidden data."
            }
            Trick::InvisibleName => "This line uses an invisible character as a name.",
            Trick::OffScreen => "White space pushes code on this line off the screen.",
            Trick::EarlyCommentEnd => {
                "A character that editors do not show ends this comment early, so the rest of the line runs."
            }
            Trick::StrangeEncoding => {
                "This file declares an encoding in which what looks like a comment can run."
            }
        }
    }
}

struct TrickUse {
    trick: Trick,
    offset: usize,
}

/// A trick is reported if the added lines use it more often than the removed lines did.
pub fn find(code: &Code<'_>) -> Vec<Finding> {
    let added = in_changed_lines(code, Side::New);
    if added.is_empty() {
        return Vec::new();
    }
    let removed = in_changed_lines(code, Side::Old);
    let mut findings = Vec::new();
    for trick in Trick::ALL {
        let mut offsets: Vec<usize> = offsets_of(trick, &added).collect();
        if offsets.len() > offsets_of(trick, &removed).count() {
            offsets.dedup_by_key(|offset| code.texts.new.line_at(*offset));
            findings.extend(offsets.iter().map(|&offset| report(code, trick, offset)));
        }
    }
    findings
}

fn offsets_of(trick: Trick, uses: &[TrickUse]) -> impl Iterator<Item = usize> {
    uses.iter()
        .filter(move |found| found.trick == trick)
        .map(|found| found.offset)
}

fn report(code: &Code<'_>, trick: Trick, offset: usize) -> Finding {
    let line = code.texts.new.line(code.texts.new.line_at(offset));
    // Nobody reads a minified line, so its order deceives nobody. Bundles hold tables of these characters.
    let severity = if trick == Trick::Reordering && is_minified_line(line) {
        Severity::Low
    } else {
        Severity::High
    };
    code.finding(Rule::HiddenText, severity, offset, trick.message())
}

fn in_changed_lines(code: &Code<'_>, side: Side) -> Vec<TrickUse> {
    let mut scan = TrickScan {
        code,
        side,
        text: code.texts[side].as_str(),
        found: Vec::new(),
    };
    for bytes in code.changed_bytes(side) {
        scan.invisible_characters(&bytes);
        scan.lone_carriage_returns(&bytes);
        scan.wide_gaps(&bytes);
        scan.declared_encoding(&bytes);
    }
    scan.found
}

/// Searches one side of a file. Each stage takes the bytes of some changed lines.
struct TrickScan<'a> {
    code: &'a Code<'a>,
    side: Side,
    text: &'a str,
    found: Vec<TrickUse>,
}

impl TrickScan<'_> {
    fn note(&mut self, trick: Trick, offset: usize) {
        self.found.push(TrickUse { trick, offset });
    }

    fn invisible_characters(&mut self, bytes: &Range<usize>) {
        let lines = &self.text[bytes.clone()];
        if lines.is_ascii() {
            return;
        }
        let mut run_length = 0;
        let mut run_end = 0;
        for (at, character) in lines.char_indices() {
            if !text::is_invisible(character) {
                continue;
            }
            let offset = bytes.start + at;
            run_length = if offset == run_end { run_length + 1 } else { 1 };
            run_end = offset + character.len_utf8();
            if run_length == INVISIBLE_RUN {
                self.note(Trick::InvisibleRun, offset);
            } else if let Some(trick) = self.trick_of(character, offset) {
                self.note(trick, offset);
            }
        }
    }

    /// What one invisible character does by itself.
    fn trick_of(&self, character: char, offset: usize) -> Option<Trick> {
        let end = offset + character.len_utf8();
        match character {
            // Embeddings, overrides and isolates.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                reorders(character, &self.text[..offset], &self.text[end..])
                    .then_some(Trick::Reordering)
            }
            // Hangul fillers count as letters.
            '\u{3164}' | '\u{ffa0}' | '\u{115f}' | '\u{1160}' => {
                self.is_code(offset).then_some(Trick::InvisibleName)
            }
            // The line and paragraph separators end a line of JavaScript.
            '\u{2028}' | '\u{2029}' if self.code.language == Language::JavaScript => self
                .ends_comment(offset..end)
                .then_some(Trick::EarlyCommentEnd),
            _ => None,
        }
    }

    fn lone_carriage_returns(&mut self, bytes: &Range<usize>) {
        if !matches!(
            self.code.language,
            Language::Python | Language::JavaScript | Language::CLike
        ) {
            return;
        }
        for at in memchr::memchr_iter(b'\r', self.text[bytes.clone()].as_bytes()) {
            let offset = bytes.start + at;
            if !self.text[offset..].starts_with("\r\n") && self.ends_comment(offset..offset + 1) {
                self.note(Trick::EarlyCommentEnd, offset);
            }
        }
    }

    fn wide_gaps(&mut self, bytes: &Range<usize>) {
        for at in pushed_off_screen(self.text[bytes.clone()].as_bytes()) {
            let offset = bytes.start + at;
            if self.is_code(offset - 1) {
                self.note(Trick::OffScreen, offset);
            }
        }
    }

    fn declared_encoding(&mut self, bytes: &Range<usize>) {
        if self.code.language != Language::Python {
            return;
        }
        let text = &self.code.texts[self.side];
        for line in 0..DECLARATION_LINES {
            let offset = text.offset_of(line);
            if bytes.contains(&offset) && declares_strange_encoding(text.line(line)) {
                self.note(Trick::StrangeEncoding, offset);
            }
        }
    }

    /// Neither a comment nor a string.
    fn is_code(&self, offset: usize) -> bool {
        self.code.regions(self.side).at(offset).is_none()
    }

    /// Whether a line comment runs up to this character, and more of the line follows it.
    fn ends_comment(&self, character: Range<usize>) -> bool {
        let before = character.start.checked_sub(1);
        let Some(region) = before.and_then(|offset| self.code.regions(self.side).at(offset)) else {
            return false;
        };
        let opening = &self.text[region.start..];
        let is_line_comment = opening.starts_with('#') || opening.starts_with("//");
        let rest = &self.text[character.end..];
        let is_line_over =
            rest.is_empty() || rest.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        is_line_comment && !is_line_over
    }
}

/// These characters are ordinary as the ends of a range, in a table of characters, and in right-to-left writing.
fn reorders(character: char, before: &str, after: &str) -> bool {
    const CONTEXT: usize = 12;
    let previous = before.chars().next_back();
    let next = after.chars().next();
    let is_range_end = |dash: Option<char>, other_end: Option<char>| {
        dash == Some('-') && other_end.is_some_and(|end| !end.is_ascii())
    };
    let is_in_range = is_range_end(previous, before.chars().nth_back(1))
        || is_range_end(next, after.chars().nth(1));
    let is_alone_in_quotes = previous == next && matches!(next, Some('"' | '\''));
    let is_right_to_left = |letter: char| matches!(u32::from(letter), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc);
    let overrides = matches!(character, '\u{202d}' | '\u{202e}');
    let is_in_writing = before
        .chars()
        .rev()
        .take(CONTEXT)
        .chain(after.chars().take(CONTEXT))
        .any(is_right_to_left);
    // These two only end what another began.
    let is_closing = matches!(character, '\u{202c}' | '\u{2069}');
    !(is_in_range || is_alone_in_quotes || is_closing || (is_in_writing && !overrides))
}

/// Where code resumes after a very wide gap.
fn pushed_off_screen(text: &[u8]) -> Vec<usize> {
    let mut resumptions = Vec::new();
    if !GAP_SIGNS
        .iter()
        .any(|gap| memmem::find(text, gap).is_some())
    {
        return resumptions;
    }
    let mut offset = 0;
    while let Some(skipped) = memchr::memchr2(b' ', b'\t', &text[offset..]) {
        offset += skipped;
        let mut columns = 0;
        while let Some(&blank @ (b' ' | b'\t')) = text.get(offset) {
            columns += if blank == b'\t' { TAB_COLUMNS } else { 1 };
            offset += 1;
        }
        // Comments, the edges of tables and line continuations are aligned far out in good faith.
        let is_code = !matches!(
            &text[offset..],
            [] | [b'\n' | b'\r' | b'#' | b'|' | b'\\', ..] | [b'/', b'/', ..]
        );
        if columns >= OFF_SCREEN_COLUMNS && is_code {
            resumptions.push(offset);
        }
    }
    resumptions
}

fn declares_strange_encoding(line: &str) -> bool {
    let declared = line
        .split_once("coding")
        .filter(|_| line.trim_start().starts_with('#'));
    let name = declared
        .and_then(|(_, rest)| rest.strip_prefix([':', '=']))
        .unwrap_or_default();
    let name = name
        .trim_start()
        .to_ascii_lowercase()
        .replace(['-', '_'], "");
    STRANGE_ENCODINGS
        .iter()
        .any(|strange| name.starts_with(strange))
}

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
const OFF_SCREEN_COLUMNS: usize = 150;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trick {
    Reordering,
    InvisibleRun,
    InvisibleName,
    OffScreen,
    EarlyCommentEnd,
    StrangeEncoding,
}

const TRICKS: [(Trick, &str); 6] = [
    (
        Trick::Reordering,
        "A bidirectional control character makes this line read in another order than it runs.",
    ),
    (
        Trick::InvisibleRun,
        "This line has a run of invisible characters, which can carry hidden data.",
    ),
    (
        Trick::InvisibleName,
        "This line uses an invisible character as a name.",
    ),
    (
        Trick::OffScreen,
        "White space pushes code on this line off the screen.",
    ),
    (
        Trick::EarlyCommentEnd,
        "A character that editors do not show ends this comment early, so the rest of the line runs.",
    ),
    (
        Trick::StrangeEncoding,
        "This file declares an encoding in which what looks like a comment can run.",
    ),
];

pub fn find(code: &Code<'_>) -> Vec<Finding> {
    let scan = |side| {
        code.changed_bytes(side, 0)
            .into_iter()
            .flat_map(|bytes| tricks(code, side, bytes))
            .collect::<Vec<_>>()
    };
    let added = scan(Side::New);
    let removed = if added.is_empty() {
        Vec::new()
    } else {
        scan(Side::Old)
    };
    let mut findings = Vec::new();
    for (trick, message) in TRICKS {
        let of_trick = |found: &[(Trick, usize)]| {
            found
                .iter()
                .filter(|(other, _)| *other == trick)
                .map(|(_, offset)| *offset)
                .collect::<Vec<_>>()
        };
        let mut offsets = of_trick(&added);
        if offsets.len() > of_trick(&removed).len() {
            let severity = |offset| {
                // Nobody reads a minified line, so its order deceives nobody. Bundles hold tables of these characters.
                let is_minified =
                    is_minified_line(code.texts.new.line(code.texts.new.line_at(offset)));
                if trick == Trick::Reordering && is_minified {
                    Severity::Low
                } else {
                    Severity::High
                }
            };
            offsets.dedup_by_key(|offset| code.texts.new.line_at(*offset));
            findings.extend(
                offsets.into_iter().map(|offset| {
                    code.finding(Rule::HiddenText, severity(offset), offset, message)
                }),
            );
        }
    }
    findings
}

fn tricks(code: &Code<'_>, side: Side, bytes: Range<usize>) -> Vec<(Trick, usize)> {
    let whole = code.texts[side].as_str();
    let part = &whole[bytes.clone()];
    let mut found = Vec::new();
    if !part.is_ascii() {
        let mut run = (0, 0);
        for (offset, character) in part
            .char_indices()
            .filter(|(_, character)| text::is_invisible(*character))
        {
            let offset = bytes.start + offset;
            run = (
                if run.1 == offset { run.0 + 1 } else { 1 },
                offset + character.len_utf8(),
            );
            let before = &whole[..offset];
            let after = &whole[run.1..];
            let trick = match character {
                _ if run.0 == INVISIBLE_RUN => Some(Trick::InvisibleRun),
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                    reorders(character, before, after).then_some(Trick::Reordering)
                }
                '\u{3164}' | '\u{ffa0}' | '\u{115f}' | '\u{1160}' => code
                    .regions(side)
                    .at(offset)
                    .is_none()
                    .then_some(Trick::InvisibleName),
                '\u{2028}' | '\u{2029}' if code.language == Language::JavaScript => {
                    ends_comment(code, side, offset..run.1)
                }
                _ => None,
            };
            found.extend(trick.map(|trick| (trick, offset)));
        }
    }
    if matches!(
        code.language,
        Language::Python | Language::JavaScript | Language::CLike
    ) {
        let lone = memchr::memchr_iter(b'\r', part.as_bytes())
            .map(|at| bytes.start + at)
            .filter(|&at| !whole[at..].starts_with("\r\n"));
        found.extend(lone.filter_map(|at| Some((ends_comment(code, side, at..at + 1)?, at))));
    }
    found.extend(
        pushed_off_screen(part)
            .map(|at| bytes.start + at)
            .filter(|&at| code.regions(side).at(at - 1).is_none())
            .map(|at| (Trick::OffScreen, at)),
    );
    if code.language == Language::Python {
        let first_lines = (0..2).map(|line| {
            (
                code.texts[side].offset_of(line),
                code.texts[side].line(line),
            )
        });
        let declaring = first_lines
            .filter(|(offset, line)| bytes.contains(offset) && declares_strange_encoding(line));
        found.extend(declaring.map(|(offset, _)| (Trick::StrangeEncoding, offset)));
    }
    found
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

fn ends_comment(code: &Code<'_>, side: Side, character: Range<usize>) -> Option<Trick> {
    let text = code.texts[side].as_str();
    let comment = code.regions(side).at(character.start.checked_sub(1)?)?;
    let is_line_comment = text[comment.bytes.start..].starts_with('#')
        || text[comment.bytes.start..].starts_with("//");
    let code_follows = !text[character.end..]
        .trim_start_matches([' ', '\t', '\r'])
        .starts_with('\n')
        && character.end < text.len();
    (is_line_comment && code_follows).then_some(Trick::EarlyCommentEnd)
}

/// Where code resumes after a very wide gap.
fn pushed_off_screen(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let mut searched = 0;
    let gaps = [&[b' '; 32][..], &[b'\t'; 16]]
        .into_iter()
        .filter(|gap| memmem::find(bytes, gap).is_some())
        .count();
    std::iter::from_fn(move || {
        while gaps > 0 && searched < bytes.len() {
            let start = searched + memchr::memchr2(b' ', b'\t', &bytes[searched..])?;
            let gap = bytes[start..]
                .iter()
                .take_while(|byte| matches!(byte, b' ' | b'\t'));
            searched = start + gap.clone().count();
            let columns: usize = gap.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum();
            let is_code = !matches!(
                &bytes[searched..],
                [] | [b'\n' | b'\r' | b'#' | b'|' | b'\\', ..] | [b'/', b'/', ..]
            );
            if columns >= OFF_SCREEN_COLUMNS && is_code {
                return Some(searched);
            }
        }
        None
    })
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
    [
        "utf7",
        "u7",
        "unicodeescape",
        "rawunicodeescape",
        "rot13",
        "punycode",
        "idna",
    ]
    .iter()
    .any(|strange| name.starts_with(strange))
}

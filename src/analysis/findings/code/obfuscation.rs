//! Code that was made hard to read. A long line alone is only minified.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Code;
use super::signs::{Hit, Sign};
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::limits;
use crate::base::side::Side;
use crate::base::text::pattern;
use crate::code::Language;

const SEVERAL_NAMES: usize = 4;
/// `[]()!+` alone can write any JavaScript, but only at great length.
const SYMBOL_RUN: usize = 200;
const BLOB_BYTES: usize = 60;
/// A decode this soon after an eval opens is its argument.
const ARGUMENT_BYTES: usize = 40;

pub fn find(code: &Code<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some((offset, message)) = disguise(code, Side::New, &code.changed_bytes(Side::New, 0))
        && disguise(code, Side::Old, &code.whole(Side::Old)).is_none()
    {
        findings.push(code.finding(Rule::Obfuscation, Severity::High, offset, message));
    }
    let near_changes = payloads(
        code,
        Side::New,
        &code.changed_bytes(Side::New, Hit::NEAR_LINES),
    );
    let count = |side| payloads(code, side, &code.whole(side)).len();
    if !near_changes.is_empty() && count(Side::New) > count(Side::Old) {
        for (run, decode) in near_changes {
            let Some(added) = [&run, &decode]
                .into_iter()
                .find(|hit| code.is_added(hit.offset))
            else {
                continue;
            };
            let message = format!(
                "Encoded data is decoded ({}) and run ({}).",
                decode.text.trim_matches(['\'', '"']),
                run.text
            );
            findings.push(code.finding(
                Rule::EncodedPayload,
                Severity::High,
                added.offset,
                message,
            ));
        }
    }
    findings
}

fn disguise(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Option<(usize, &'static str)> {
    static MACHINE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("_0x[0-9a-f]{4,8}"));
    static SYMBOLS: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"\+\[\][\[\]()!+]{{{SYMBOL_RUN}}}")));
    let content = code.texts[side].as_str().as_bytes();
    let matches = |regex: &'static Regex| {
        within.iter().flat_map(move |range| {
            regex
                .find_iter(&content[range.clone()])
                .map(|found| (range.start + found.start(), found.as_bytes()))
        })
    };
    let mut names = BTreeSet::new();
    let mut first = None;
    // `REGISTER_0x1f00` is an ordinary name.
    let stands_alone = |offset: usize| {
        !content[..offset]
            .last()
            .is_some_and(|byte| byte.is_ascii_alphabetic() || *byte == b'_')
    };
    for (offset, name) in matches(&MACHINE_NAME).filter(|(offset, _)| stands_alone(*offset)) {
        let first = *first.get_or_insert(offset);
        if names.insert(name) && names.len() == SEVERAL_NAMES {
            return Some((
                first,
                "This code has the machine-made names of an obfuscator, in a file that was readable.",
            ));
        }
    }
    let has_symbols = || {
        within
            .iter()
            .any(|range| memchr::memmem::find(&content[range.clone()], b"+[]").is_some())
    };
    let symbols = (code.language == Language::JavaScript && has_symbols())
        .then(|| matches(&SYMBOLS).next())?;
    symbols.map(|(offset, _)| {
        (
            offset,
            "This code is written in brackets and signs alone, which hides what it does.",
        )
    })
}

/// Each call that runs code, with a decode that feeds it.
fn payloads(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Vec<(Hit, Hit)> {
    let decodes = code.hits(side, &[Sign::Decode], within);
    if decodes.is_empty() {
        return Vec::new();
    }
    let content = code.texts[side].as_str().as_bytes();
    let fed = |run: Hit| {
        let is_argument = |decode: &&Hit| {
            let between = content
                .get(run.offset + run.text.len()..decode.offset)
                .unwrap_or(b")");
            if between
                .iter()
                .filter(|byte| !is_in_blob(**byte))
                .nth(ARGUMENT_BYTES)
                .is_some()
            {
                return false;
            }
            let depth = |bracket| between.iter().filter(|&&byte| byte == bracket).count();
            let literal_bytes = between
                .split(|byte| !is_in_blob(*byte))
                .map(<[u8]>::len)
                .max()
                .unwrap_or(0);
            between.len() - literal_bytes <= ARGUMENT_BYTES && depth(b'(') > depth(b')')
        };
        // A blob may be far longer than "near", so its distance is counted in lines.
        let by_line = decodes
            .iter()
            .skip(decodes.partition_point(|decode| decode.offset < run.offset))
            .take(1);
        let nested = by_line
            .filter(|decode| decode.line <= run.line + 2)
            .find(is_argument);
        let beside_blob = || {
            run.neighbours(&decodes)
                .find(|decode| run.sign == Sign::Eval && has_blob_near(code, side, decode))
        };
        let decode = nested.or_else(beside_blob)?.clone();
        Some((run, decode))
    };
    code.hits(side, &[Sign::Eval, Sign::Process], within)
        .into_iter()
        .filter_map(fed)
        .take(limits::PAIRS_PER_FILE)
        .collect()
}

fn is_in_blob(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'\\')
}

fn has_blob_near(code: &Code<'_>, side: Side, hit: &Hit) -> bool {
    let content = code.texts[side].as_str().as_bytes();
    let near = &content[hit.offset.saturating_sub(Hit::NEAR_BYTES)
        ..content.len().min(hit.offset + Hit::NEAR_BYTES)];
    let is_blob = |run: &[u8]| {
        // An encoder's own alphabet and a ruler of one character are no data.
        let is_alphabet = memchr::memmem::find(run, b"ABCDEFGH").is_some();
        run.len() >= BLOB_BYTES
            && !is_alphabet
            && run.iter().any(u8::is_ascii_digit)
            && run.iter().any(u8::is_ascii_alphabetic)
    };
    near.split(|byte| !is_in_blob(*byte)).any(is_blob)
}

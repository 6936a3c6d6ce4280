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

/// One name like `_0x1a2b` can be chance. An obfuscator makes many.
const SEVERAL_NAMES: usize = 4;
/// `[]()!+` alone can write any JavaScript, but only at great length.
const SYMBOL_RUN: usize = 200;
/// Longer than a name, and long enough to hold a command.
const BLOB_BYTES: usize = 60;
/// A decode this soon after an eval opens is its argument.
const ARGUMENT_BYTES: usize = 40;
/// A blob may be far longer than "near", so an argument's distance is counted in lines too.
const ARGUMENT_LINES: u32 = 2;

pub fn find(code: &Code<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(new_disguise(code));
    findings.extend(new_payloads(code));
    findings
}

fn new_disguise(code: &Code<'_>) -> Option<Finding> {
    let (offset, message) = disguise(code, Side::New, &code.changed_bytes(Side::New, 0))?;
    let was_readable = disguise(code, Side::Old, &code.whole(Side::Old)).is_none();
    was_readable.then(|| code.finding(Rule::Obfuscation, Severity::High, offset, message))
}

/// Where the first one is, and what to say of it.
fn disguise(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Option<(usize, &'static str)> {
    const NAMES: &str =
        "This code has the machine-made names of an obfuscator, in a file that was readable.";
    const SYMBOLS: &str =
        "This code is written in brackets and signs alone, which hides what it does.";
    let content = code.texts[side].as_str().as_bytes();
    if let Some(offset) = machine_names(content, within) {
        return Some((offset, NAMES));
    }
    if code.language != Language::JavaScript {
        return None;
    }
    Some((symbol_run(content, within)?, SYMBOLS))
}

/// Where the first is, if there are several different ones.
fn machine_names(content: &[u8], within: &[Range<usize>]) -> Option<usize> {
    static MACHINE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("_0x[0-9a-f]{4,8}"));
    let mut names = BTreeSet::new();
    let mut first = None;
    for range in within {
        for found in MACHINE_NAME.find_iter(&content[range.clone()]) {
            let offset = range.start + found.start();
            // `REGISTER_0x1f00` is an ordinary name.
            if matches!(
                content[..offset].last(),
                Some(b'a'..=b'z' | b'A'..=b'Z' | b'_')
            ) {
                continue;
            }
            first.get_or_insert(offset);
            names.insert(found.as_bytes());
            if names.len() == SEVERAL_NAMES {
                return first;
            }
        }
    }
    None
}

fn symbol_run(content: &[u8], within: &[Range<usize>]) -> Option<usize> {
    static SYMBOLS: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"\+\[\][\[\]()!+]{{{SYMBOL_RUN}}}")));
    within.iter().find_map(|range| {
        let lines = &content[range.clone()];
        // Most packages are spared compiling the pattern.
        memchr::memmem::find(lines, b"+[]")?;
        Some(range.start + SYMBOLS.find(lines)?.start())
    })
}

/// A call that runs code, with a decode that feeds it.
struct EncodedRun {
    run: Hit,
    decode: Hit,
}

/// Those on added lines, if the file has more than it had.
fn new_payloads(code: &Code<'_>) -> Vec<Finding> {
    let near_changes = payloads(
        code,
        Side::New,
        &code.changed_bytes(Side::New, Hit::NEAR_LINES),
    );
    let count = |side| payloads(code, side, &code.whole(side)).len();
    if near_changes.is_empty() || count(Side::New) <= count(Side::Old) {
        return Vec::new();
    }
    near_changes
        .iter()
        .filter_map(|payload| report_if_added(code, payload))
        .collect()
}

fn report_if_added(code: &Code<'_>, payload: &EncodedRun) -> Option<Finding> {
    let EncodedRun { run, decode } = payload;
    let offset = [run.offset, decode.offset]
        .into_iter()
        .find(|&offset| code.is_added(offset))?;
    let message = format!(
        "Encoded data is decoded ({}) and run ({}).",
        decode.text.trim_matches(['\'', '"']),
        run.text
    );
    Some(code.finding(Rule::EncodedPayload, Severity::High, offset, message))
}

fn payloads(code: &Code<'_>, side: Side, within: &[Range<usize>]) -> Vec<EncodedRun> {
    let decodes = code.hits(side, &[Sign::Decode], within);
    if decodes.is_empty() {
        return Vec::new();
    }
    let content = code.texts[side].as_str().as_bytes();
    code.hits(side, &[Sign::Eval, Sign::Process], within)
        .into_iter()
        .filter_map(|run| {
            let decode = feeding(content, &run, &decodes)?.clone();
            Some(EncodedRun { run, decode })
        })
        .take(limits::PAIRS_PER_FILE)
        .collect()
}

/// The decode that is the argument of `run`, or for an eval, one nearby that stands beside a blob.
fn feeding<'a>(content: &[u8], run: &'a Hit, decodes: &'a [Hit]) -> Option<&'a Hit> {
    let next = decodes.partition_point(|decode| decode.offset < run.offset);
    if let Some(decode) = decodes.get(next)
        && is_argument(content, run, decode)
    {
        return Some(decode);
    }
    if run.sign != Sign::Eval {
        return None;
    }
    run.neighbours(decodes)
        .find(|decode| has_blob_near(content, decode))
}

fn is_argument(content: &[u8], run: &Hit, decode: &Hit) -> bool {
    let Some(between) = content.get(run.offset + run.text.len()..decode.offset) else {
        return false;
    };
    // This stops early, where the counts below read all that lies between.
    let mut outside_blobs = between.iter().filter(|byte| !is_in_blob(**byte));
    if decode.line > run.line + ARGUMENT_LINES || outside_blobs.nth(ARGUMENT_BYTES).is_some() {
        return false;
    }
    let longest_blob = between
        .split(|byte| !is_in_blob(*byte))
        .map(<[u8]>::len)
        .max()
        .unwrap_or(0);
    let count = |bracket| between.iter().filter(|&&byte| byte == bracket).count();
    between.len() - longest_blob <= ARGUMENT_BYTES && count(b'(') > count(b')')
}

fn is_in_blob(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'\\')
}

fn has_blob_near(content: &[u8], hit: &Hit) -> bool {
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

//! Code that was made hard to read. A long line alone is only minified.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Code;

use crate::analysis::findings::{Finding, Rule, Severity};

use crate::base::side::Side;
use crate::base::text::pattern;
use crate::code::Language;

/// One name like `_0x1a2b` can be chance. An obfuscator makes many.
const SEVERAL_NAMES: usize = 4;
/// `[]()!+` alone can write any JavaScript, but only at great length.
const SYMBOL_RUN: usize = 200;

pub fn find(code: &Code<'_>) -> Option<Finding> {
    let (offset, message) = disguise(code, Side::New, &code.changed_bytes(Side::New))?;
    let whole = 0..code.texts.old.as_str().len();
    let was_readable = code.surveyed.is_new_code || disguise(code, Side::Old, &[whole]).is_none();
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

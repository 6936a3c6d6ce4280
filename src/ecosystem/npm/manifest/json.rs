//! JSON as npm reads it, which is more than `serde_json` takes.

use regex::bytes::Captures;
use serde_json::Value;

use crate::archive::Entry;
use crate::base::text;
use crate::ecosystem::manifest::read_text;

/// Within what `serde_json` takes. npm looks at nothing so deep, unless it is in `exports`.
const MOST_DEPTH: usize = 100;
/// A string, a number, or any one other byte.
const TOKEN: &str = r#"(?s)"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*|."#;
/// A surrogate pair, a lone surrogate, which is captured, or any other escape.
const ESCAPE: &str = r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.";

pub fn read(entry: &Entry) -> Result<Value, String> {
    parse(read_text(entry)?.as_str())
}

pub fn parse(text: &str) -> Result<Value, String> {
    serde_json::from_str(text)
        .or_else(|error| serde_json::from_slice(&tamed(text)).map_err(|_| error.to_string()))
}

/// With stand-ins for lone surrogates, numbers out of range, and what is nested too deeply.
fn tamed(text: &str) -> Vec<u8> {
    let escape = text::pattern(ESCAPE);
    let whole_characters = |found: &Captures<'_>| match found.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => found[0].to_vec(),
    };
    let is_infinite = |number: &[u8]| {
        String::from_utf8_lossy(number)
            .parse()
            .is_ok_and(f64::is_infinite)
    };
    let mut tamed = Vec::with_capacity(text.len());
    let mut depth: usize = 0;
    for token in text::pattern(TOKEN).find_iter(text.as_bytes()) {
        let token = token.as_bytes();
        depth += usize::from(matches!(token, b"[" | b"{"));
        match token {
            b"[" | b"{" if depth == MOST_DEPTH + 1 => tamed.extend(br#""(nested too deeply)""#),
            _ if depth > MOST_DEPTH => {}
            [b'"', ..] => tamed.extend(&*escape.replace_all(token, whole_characters)),
            [b'-' | b'0'..=b'9', ..] if is_infinite(token) => tamed.push(b'1'),
            _ => tamed.extend(token),
        }
        depth = depth.saturating_sub(usize::from(matches!(token, b"]" | b"}")));
    }
    tamed
}

//! Guesses from the layout which decode feeds a call, where no parser has followed the value.

use super::site::{Feed, Site};
use crate::code::program::Sign;

/// As long as any called name.
const NAME_BYTES: usize = 40;
/// Longer than a name, and long enough to hold a command.
const BLOB_BYTES: usize = 60;
/// A decode this soon after an eval opens is its argument.
const ARGUMENT_BYTES: usize = 40;
/// A blob may be far longer than "near", so an argument's distance is counted in lines too.
const ARGUMENT_LINES: u32 = 2;

/// Both lists are in order.
pub fn by_layout(content: &[u8], runs: &[&Site], decodes: &[&Site]) -> Vec<Feed> {
    let feed = |&run: &&Site| {
        Some(Feed {
            source: feeding(content, run, decodes)?.clone(),
            run: run.clone(),
        })
    };
    runs.iter().filter_map(feed).collect()
}

/// The decode that is the argument of `run`, or for an eval, one nearby that stands beside a blob.
fn feeding<'a>(content: &[u8], run: &Site, decodes: &[&'a Site]) -> Option<&'a Site> {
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

fn is_argument(content: &[u8], run: &Site, decode: &Site) -> bool {
    let call = &content[run.offset..decode.offset];
    let Some(opening) = call.iter().take(NAME_BYTES).position(|&byte| byte == b'(') else {
        return false;
    };
    let between = &call[opening..];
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
    between.len() - longest_blob <= ARGUMENT_BYTES && stays_open(between)
}

/// Whether the parenthesis that the text starts with is not closed in it.
fn stays_open(text: &[u8]) -> bool {
    let mut depth = 0;
    text.iter().all(|byte| {
        depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
        depth > 0
    })
}

fn is_in_blob(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'\\')
}

fn has_blob_near(content: &[u8], site: &Site) -> bool {
    let near = &content[site.offset.saturating_sub(Site::NEAR_BYTES)
        ..content.len().min(site.offset + Site::NEAR_BYTES)];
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

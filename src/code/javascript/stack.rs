//! Bounds the parser's stack before it runs. Strings and comments are weighed like code, so no guess can be wrong.
//! Each weight is at least 1.5 times what a level of nesting was measured to take.

use crate::code::program::Unparsed;

const MOST_BYTES: usize = 1500 << 20;
/// Far more than the unpaired brackets in the strings and comments of any real file.
const MOST_OPEN_BRACKETS: usize = 20_000;
const KEYWORD_BYTES: usize = 2000;
const HEAVIEST_BYTES: usize = 3100;
/// Such a text has no room for too many brackets, and reserving for the worst costs less than weighing it.
const SHORT_TEXT_BYTES: usize = MOST_OPEN_BRACKETS;

pub fn bytes_for(text: &str) -> Result<usize, Unparsed> {
    if text.len() <= SHORT_TEXT_BYTES {
        return Ok(text.len() * HEAVIEST_BYTES);
    }
    let text = text.as_bytes();
    let mut bytes = 0;
    let mut open_brackets = 0_usize;
    let mut word_start = 0;
    for (offset, &byte) in text.iter().enumerate() {
        if byte.is_ascii_alphabetic() {
            continue;
        }
        bytes += word_weight(&text[word_start..offset]) + byte_weight(byte, &text[offset + 1..]);
        word_start = offset + 1;
        match byte {
            b'(' | b'[' | b'{' => open_brackets += 1,
            b')' | b']' | b'}' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        if open_brackets > MOST_OPEN_BRACKETS {
            return Err(Unparsed::TooDeep);
        }
        if bytes > MOST_BYTES {
            return Err(Unparsed::TooLarge);
        }
    }
    Ok(bytes)
}

fn byte_weight(byte: u8, after: &[u8]) -> usize {
    match byte {
        b'<' | b'{' => HEAVIEST_BYTES,
        b'(' | b'[' => 2800,
        b'@' | b'?' => 2000,
        // Any keyword may be written with an escape.
        b'\\' if after.starts_with(b"u") => KEYWORD_BYTES,
        b'=' | b':' => 900,
        b'>' | b'!' | b'~' | b'+' | b'-' | b'*' | b'/' | b'%' | b'|' | b'&' | b'^' | b'.' => 500,
        _ => 0,
    }
}

/// The keywords that can nest without any of those bytes.
fn word_weight(word: &[u8]) -> usize {
    match word {
        b"new" | b"void" | b"typeof" | b"delete" | b"await" | b"yield" | b"async" | b"do"
        | b"else" => KEYWORD_BYTES,
        b"class" | b"extends" | b"implements" | b"export" | b"declare" | b"abstract" => {
            KEYWORD_BYTES
        }
        b"in" | b"instanceof" | b"as" | b"satisfies" => KEYWORD_BYTES,
        b"keyof" | b"unique" | b"readonly" | b"infer" | b"asserts" | b"is" => KEYWORD_BYTES,
        _ => 0,
    }
}

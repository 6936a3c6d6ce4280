//! Bounds the stack and the time that a text can demand of the parser.

use memchr::memmem;

use crate::base::limits;
use crate::code::program::Unparsed;

const BRACKET_BYTES: usize = 2048;
/// For any other word or sign that can open a level.
const TOKEN_BYTES: usize = 1400;
/// In tokens. Building a tree takes time with the square of its longest chain.
const LONGEST_CHAIN: usize = 3000;

/// Counts all that could open a level, also in strings and comments.
pub fn stack_bytes(text: &str) -> Result<usize, Unparsed> {
    if has_long_chain(text.as_bytes()) {
        return Err(Unparsed::TooDeep);
    }
    let mut total = 0;
    let mut previous = b' ';
    for byte in text.bytes() {
        total += match byte {
            b'(' | b'[' | b'{' | b'<' => BRACKET_BYTES,
            b')' | b']' | b'}' | b',' | b';' | b'"' | b'_' => 0,
            // Each keyword starts with one.
            b'a'..=b'z' if !previous.is_ascii_alphabetic() => TOKEN_BYTES,
            _ if byte.is_ascii_punctuation() => TOKEN_BYTES,
            _ => 0,
        };
        previous = byte;
    }
    if total > limits::PARSER_STACK_BYTES {
        Err(Unparsed::TooLarge)
    } else {
        Ok(total)
    }
}

/// The tokens in one pair of brackets, since the last end of an item, a statement or an argument.
#[derive(Clone, Copy, Default)]
struct TokenChain {
    own: usize,
    /// The longest in the brackets among them.
    inner: usize,
}

fn has_long_chain(mut rest: &[u8]) -> bool {
    let mut outer: Vec<TokenChain> = Vec::new();
    let mut chain = TokenChain::default();
    let mut previous = b' ';
    while let Some(&byte) = rest.first() {
        if let Some(length) = trivia_length(rest) {
            rest = &rest[length..];
            continue;
        }
        let starts_item = previous == b'}' && (byte.is_ascii_alphabetic() || byte == b'#');
        // Tables list thousands of constants as the choices of one pattern.
        let starts_choice =
            rest.starts_with(b"| ") && matches!(previous, b'0'..=b'9' | b'\'' | b'"');
        if starts_item || starts_choice || matches!(byte, b',' | b';') {
            chain = TokenChain::default();
        }
        chain.own += 1;
        match byte {
            b'(' | b'[' | b'{' => outer.push(std::mem::take(&mut chain)),
            b')' | b']' | b'}' => {
                let closed = chain.own + chain.inner;
                chain = outer.pop().unwrap_or_default();
                chain.inner = chain.inner.max(closed);
            }
            _ => {}
        }
        if outer.len() + chain.own + chain.inner > LONGEST_CHAIN {
            return true;
        }
        previous = byte;
        rest = rest.get(token_length(rest)..).unwrap_or_default();
    }
    false
}

/// `None` if the text starts with neither white space nor a comment.
fn trivia_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => Some(memchr::memchr(b'\n', text).unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(block_comment_length(text)),
        [first, ..] if first.is_ascii_whitespace() => Some(1),
        _ => None,
    }
}

fn block_comment_length(text: &[u8]) -> usize {
    let mut open = 1;
    let mut length = 2;
    while open > 0 && length < text.len() {
        let (change, step) = match text[length..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        open += change;
        length += step;
    }
    length
}

fn token_length(text: &[u8]) -> usize {
    let word = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii())
        .count();
    match text.split_at(word) {
        (b"r" | b"br" | b"cr", rest) => word + raw_string_length(rest),
        ([], [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => quoted_length(text),
        // A lifetime, or a character that is not ASCII.
        ([], [b'\'', 0x80..=0xFF, rest @ ..]) => {
            2 + rest
                .iter()
                .take(4)
                .position(|byte| *byte == b'\'')
                .map_or(0, |end| end + 1)
        }
        _ => word.max(1),
    }
}

fn quoted_length(text: &[u8]) -> usize {
    let mut length = 1;
    while length < text.len() && text[length] != text[0] {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    length + 1
}

/// Zero if no string follows the prefix.
fn raw_string_length(text: &[u8]) -> usize {
    let (hashes, rest) = text.split_at(text.iter().take_while(|byte| **byte == b'#').count());
    let Some(content) = rest.strip_prefix(b"\"") else {
        return 0;
    };
    let closing = [b"\"", hashes].concat();
    memmem::find(content, &closing).map_or(text.len(), |end| end + 2 * closing.len())
}

//! Bounds the stack that a text can demand. The parser would grow its own without limit, and dropping its tree recurses.

use memchr::memmem;

use crate::code::program::Unparsed;

const MOST_BYTES: usize = 1500 << 20;
/// Python refuses 200. This leaves room for unpaired brackets in strings.
const MOST_BRACKETS: usize = 20_000;

/// For one level of brackets, or of a block or a lambda, which both need a colon.
const NESTING_BYTES: usize = 8 << 10;
/// For an operator whose operand may start with another.
const PREFIX_BYTES: usize = 3 << 10;
const PREFIX_WORDS: [&str; 5] = ["not", "else", "await", "yield", "async"];
/// For a link of a chain, which is parsed in a loop but dropped by recursion.
const LINK_BYTES: usize = 512;

/// Counts all that could open a level, also in strings and comments.
pub fn stack_bytes(text: &str) -> Result<usize, Unparsed> {
    let mut total = 0;
    let mut brackets = 0_usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' if brackets == MOST_BRACKETS => return Err(Unparsed::TooDeep),
            b'(' | b'[' | b'{' => {
                brackets += 1;
                total += NESTING_BYTES;
            }
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b':' => total += NESTING_BYTES,
            b'-' | b'+' | b'~' | b'*' => total += PREFIX_BYTES,
            b'.' | b'/' | b'%' | b'@' | b'&' | b'|' | b'^' | b'<' | b'>' => total += LINK_BYTES,
            _ => {}
        }
    }
    for word in PREFIX_WORDS {
        total += PREFIX_BYTES * memmem::find_iter(text.as_bytes(), word).count();
    }
    if total > MOST_BYTES {
        Err(Unparsed::TooLarge)
    } else {
        Ok(total)
    }
}

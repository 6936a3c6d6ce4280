//! Bounds the stack that a text can demand. The parser would grow its own without limit, and dropping its tree recurses.

use memchr::memmem;

use crate::code::program::Unparsed;

const MOST_BYTES: usize = 1500 << 20;
/// Python refuses 200. This leaves room for unpaired brackets in strings.
const MOST_BRACKETS: usize = 20_000;

/// For one level of brackets or of blocks, or a word that starts a whole expression.
const NESTING_BYTES: usize = 6 << 10;
const NESTING_WORDS: [&str; 2] = ["lambda", "yield"];
/// For an operator, whose operand may hold another. A chain is also dropped by recursion.
const OPERATOR_BYTES: usize = 2 << 10;
const OPERATOR_WORDS: [&str; 8] = ["and", "async", "await", "else", "in", "is", "not", "or"];
const MEMBER_BYTES: usize = 256;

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
            b'-' | b'+' | b'~' | b'*' | b'/' | b'%' | b'@' | b'&' | b'|' | b'^' | b'<' | b'>'
            | b'=' => total += OPERATOR_BYTES,
            b'.' => total += MEMBER_BYTES,
            _ => {}
        }
    }
    total += NESTING_BYTES * occurrences(text, &NESTING_WORDS)
        + OPERATOR_BYTES * occurrences(text, &OPERATOR_WORDS);
    if total > MOST_BYTES {
        Err(Unparsed::TooLarge)
    } else {
        Ok(total)
    }
}

/// Also inside other words, since a keyword may follow a number directly.
fn occurrences(text: &str, words: &[&str]) -> usize {
    words
        .iter()
        .map(|word| memmem::find_iter(text.as_bytes(), word).count())
        .sum()
}

//! Bounds the stack and the time that a text can demand. The parser would grow its own stack without limit, and
//! dropping its tree recurses.

use std::sync::LazyLock;

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use crate::code::program::{Unparsed, Weights};

/// For one level of brackets or of blocks, or a word that starts a whole expression.
const NESTING_BYTES: u16 = 6 << 10;
/// For an operator, whose operand may hold another. A chain is also dropped by recursion.
const OPERATOR_BYTES: u16 = 2 << 10;
const SIGNS: [(&str, u16); 3] = [
    ("([{:", NESTING_BYTES),
    ("-+~*/%@&|^<>=", OPERATOR_BYTES),
    (".", 256),
];
/// A keyword may touch the `j` of a number, and only `else` nests that way.
const KEYWORDS: [(&str, u16); 2] = [
    ("lambda yield", NESTING_BYTES),
    (
        "and async await else jelse Jelse in is not or",
        OPERATOR_BYTES,
    ),
];

/// The parser copies an f-string's text once for each that is around it. Written code nests three or four.
const MOST_NESTED_STRINGS: usize = 16;
/// So many bytes are copied in less time than it takes to find out whether they would be.
const HARMLESS_COPIES: usize = 16 << 20;

pub fn stack_bytes(text: &str) -> Result<usize, Unparsed> {
    static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::new(&SIGNS, &KEYWORDS));
    let bytes = WEIGHTS.stack_bytes(text)?;
    if prefixed_quotes(text.as_bytes()) * text.len() > HARMLESS_COPIES && nests_strings_deeply(text)
    {
        return Err(Unparsed::TooDeep);
    }
    Ok(bytes)
}

/// No fewer than there are f-strings and t-strings.
fn prefixed_quotes(text: &[u8]) -> usize {
    let has_prefix = |&quote: &usize| match text[..quote] {
        [.., kind, b'r' | b'R'] | [.., kind] => b"fFtT".contains(&kind),
        [] => false,
    };
    memchr::memchr2_iter(b'"', b'\'', text)
        .filter(has_prefix)
        .count()
}

fn nests_strings_deeply(text: &str) -> bool {
    let mut lexer = lexer::lex(text, Mode::Module);
    let mut open = 0_usize;
    while open <= MOST_NESTED_STRINGS {
        match lexer.next_token() {
            TokenKind::FStringStart | TokenKind::TStringStart => open += 1,
            TokenKind::FStringEnd | TokenKind::TStringEnd => open = open.saturating_sub(1),
            TokenKind::EndOfFile => return false,
            _ => {}
        }
    }
    true
}

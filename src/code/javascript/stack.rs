//! What each kind of nesting takes of the parser's stack: at least 1.5 times what was measured.

use std::sync::LazyLock;

use crate::code::program::{Unparsed, Weights};

const KEYWORD_BYTES: u16 = 2000;
const SIGNS: [(&str, u16); 6] = [
    ("<{", 3100),
    ("([", 2800),
    ("@?", 2000),
    // Any keyword may be written with an escape.
    ("\\", KEYWORD_BYTES),
    ("=:", 900),
    (">!~+-*/%|&^.", 500),
];
/// Those that can nest without any of the signs.
const KEYWORDS: [(&str, u16); 4] = [
    (
        "new void typeof delete await yield async do else",
        KEYWORD_BYTES,
    ),
    (
        "class extends implements export declare abstract",
        KEYWORD_BYTES,
    ),
    ("in instanceof as satisfies", KEYWORD_BYTES),
    ("keyof unique readonly infer asserts is", KEYWORD_BYTES),
];

pub fn bytes_for(text: &str) -> Result<usize, Unparsed> {
    static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::new(&SIGNS, &KEYWORDS));
    WEIGHTS.stack_bytes(text)
}

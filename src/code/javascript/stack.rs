//! The parser's stack. What each kind of nesting takes of it is at least 1.5 times what was measured.

use std::cell::Cell;
use std::sync::LazyLock;

use corosensei::stack::DefaultStack;

use crate::code::program::{Unparsed, Weights};

/// Enough for a file of about 300 KB. Only what a parse has touched is real memory.
const KEPT_BYTES: usize = 48 << 20;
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

/// Each thread keeps one for the usual files, since mapping one for each stalls every core.
pub fn with_room<T>(
    bytes: usize,
    work: impl FnOnce(&mut DefaultStack) -> T,
) -> Result<T, Unparsed> {
    thread_local! {
        static KEPT: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }
    let new_stack = || DefaultStack::new(bytes.max(KEPT_BYTES)).map_err(|_| Unparsed::TooLarge);
    if bytes > KEPT_BYTES {
        return Ok(work(&mut new_stack()?));
    }
    let mut stack = KEPT.take().map_or_else(new_stack, Ok)?;
    let result = work(&mut stack);
    KEPT.set(Some(stack));
    Ok(result)
}

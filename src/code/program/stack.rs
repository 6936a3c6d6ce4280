//! Gives a parser all the stack that its input can demand, since an overflow would abort the process.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::uses::Unparsed;

/// For lowering and resolving, whose depth is limited.
const OWN_BYTES: usize = 32 << 20;

/// A worker with this much parses most files where it stands. Mapping a stack for each stalls every core.
pub const WORKER_STACK_BYTES: usize = OWN_BYTES + (8 << 20);

thread_local! {
    static IS_PARSING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread will be caught, and so needs no report.
pub fn is_parsing() -> bool {
    IS_PARSING.get()
}

/// The stack is only reserved. Ordinary code touches a few pages of it.
pub fn run<T>(
    parser_bytes: usize,
    work: impl FnOnce() -> Result<T, Unparsed>,
) -> Result<T, Unparsed> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_parsing() {
                report(panic);
            }
        }));
    });
    let has_stack = Cell::new(false);
    IS_PARSING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let bytes = OWN_BYTES.saturating_add(parser_bytes);
        stacker::maybe_grow(bytes, bytes, || {
            has_stack.set(true);
            work()
        })
    }));
    IS_PARSING.set(false);
    // A parser may give up on strange input by panicking.
    outcome.unwrap_or(Err(if has_stack.get() {
        Unparsed::Invalid
    } else {
        Unparsed::TooLarge
    }))
}

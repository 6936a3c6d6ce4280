//! Runs the target of `src/fuzz.rs` that `BUMPDIFF_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

use bumpdiff::fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("BUMPDIFF_FUZZ").unwrap_or_default();
    TARGETS.into_iter().find(|(name, _)| *name == wanted).expect("BUMPDIFF_FUZZ names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

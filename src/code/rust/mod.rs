//! Rust, on rust-analyzer's parser.

mod depth;
mod locate;
mod lower;
mod parse;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::program::{Frontend, Names};

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/rust.toml"))),
    stack_bytes: depth::stack_bytes,
    lower: |text, _, graph| parse::tree(text).map(|tree| lower::file(&tree, graph)),
    locate: locate::paths,
};

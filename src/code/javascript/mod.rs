//! JavaScript and TypeScript.

mod depth;
mod locate;
mod lower;
pub mod minified;
mod parse;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::program::{Frontend, Names};

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/javascript.toml"))),
    // The parser gets a stack of its own, and its tree needs no dropping.
    stack_bytes: |_| Ok(0),
    lower: |text, path, graph| parse::with_tree(text, path, |tree| lower::program(tree, graph)),
    locate: locate::paths,
};

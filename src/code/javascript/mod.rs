//! JavaScript and TypeScript.

mod depth;
mod essence;
mod interface;
mod locate;
mod lower;
pub mod minified;
mod outline;
mod parse;
mod references;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::program::{Frontend, Names};
use super::syntax::Syntax;

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/javascript.toml"))),
    // The parser gets a stack of its own, and its tree needs no dropping.
    stack_bytes: |_| Ok(0),
    lower: |text, path, graph| parse::with_tree(text, path, |tree| lower::program(tree, graph)),
    locate: locate::paths,
};

pub static SYNTAX: Syntax = Syntax {
    essence: |text, path| {
        parse::with_shallow_tree(text.as_str(), path, |program, tokens| {
            essence::of(program, tokens, text)
        })
    },
    interface: |text, path| {
        parse::with_shallow_tree(text.as_str(), path, |program, _| interface::of(program))
    },
    outline: |text, path| {
        parse::with_shallow_tree(text.as_str(), path, |program, _| outline::of(program))
    },
    references: |text, path| parse::with_shallow_tree(text.as_str(), path, references::of),
};

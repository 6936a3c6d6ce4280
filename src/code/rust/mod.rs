//! Rust, on rust-analyzer's parser.

mod depth;
mod essence;
mod interface;
mod locate;
mod lower;
mod parse;
mod references;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::LazyLock;

use ra_ap_syntax::SyntaxNode;

use super::program::{Frontend, Names, Unparsed, on_own_stack};
use super::syntax::Syntax;
use crate::base::text::Text;

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/rust.toml"))),
    stack_bytes: depth::stack_bytes,
    lower: |text, _, graph| parse::tree(text).map(|tree| lower::file(&tree, graph)),
    locate: locate::paths,
};

pub static SYNTAX: Syntax = Syntax {
    essence: |text, _| with_tree(text, |tree| essence::of(tree, text)),
    interface: |text, _| with_tree(text, interface::of),
    outline: |text, _| with_tree(text, interface::of),
    references: |text, _| with_tree(text, references::of),
};

fn with_tree<T>(text: &Text, read: impl FnOnce(&SyntaxNode) -> T) -> Result<T, Unparsed> {
    on_own_stack(depth::stack_bytes(text.as_str())?, || {
        Ok(read(&parse::tree(text.as_str())?))
    })
}

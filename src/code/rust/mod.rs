//! Rust, on rust-analyzer's parser.

mod interface;
mod lower;
mod parse;
mod references;
pub mod specifier;
#[cfg(test)]
mod tests;
mod tokens;
mod uses;

use std::sync::LazyLock;

use super::program::{Names, Program};
use super::syntax::Syntax;

static NAMES: LazyLock<Names> =
    LazyLock::new(|| Names::load(include_str!("../../../assets/names/rust.toml")));

pub static SYNTAX: Syntax = Syntax {
    program: |text, _| {
        Program::of(text, &NAMES, |graph| {
            parse::tree(text).map(|tree| lower::file(&tree, graph))
        })
    },
    tokens: |text, _, _| Ok(tokens::of(&parse::tree(text.as_str())?, text)),
    interface: |text, _| Ok(interface::of(&parse::tree(text)?)),
    outline: |text, _| Ok(interface::of(&parse::tree(text)?)),
    references: |text, _| Ok(references::of(&parse::tree(text)?)),
};

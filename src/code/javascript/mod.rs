//! JavaScript and TypeScript.

mod locate;
mod lower;
mod parse;
mod rereading;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::program::{Frontend, Names};

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/javascript.toml"))),
    stack_bytes: stack::bytes_for,
    lower: parse::into_graph,
    locate: locate::paths,
};

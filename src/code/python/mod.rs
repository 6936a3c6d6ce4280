//! Python, on ruff's parser.

mod depth;
mod locate;
mod lower;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::program::{Frontend, Names};

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/python.toml"))),
    stack_bytes: depth::stack_bytes,
    lower: lower::file,
    locate: locate::paths,
};

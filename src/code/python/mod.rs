//! Python, on ruff's parser.

mod depth;
mod essence;
mod interface;
mod locate;
mod lower;
mod references;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;

use super::program::{Frontend, Names, Unparsed, on_own_stack};
use super::syntax::Syntax;
use crate::base::text::Text;

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/python.toml"))),
    stack_bytes: depth::stack_bytes,
    lower: lower::file,
    locate: locate::paths,
};

pub static SYNTAX: Syntax = Syntax {
    essence: |text, _| with_module(text, |module| essence::of(module, text)),
    interface: |text, path| with_module(text, |module| interface::of(module, text.as_str(), path)),
    outline: |text, path| with_module(text, |module| interface::of(module, text.as_str(), path)),
    references: |text, _| with_module(text, |module| references::of(module, text.as_str())),
};

fn with_module<T>(text: &Text, read: impl FnOnce(&Parsed<ModModule>) -> T) -> Result<T, Unparsed> {
    on_own_stack(depth::stack_bytes(text.as_str())?, || {
        let module =
            ruff_python_parser::parse_module(text.as_str()).map_err(|_| Unparsed::Invalid)?;
        Ok(read(&module))
    })
}

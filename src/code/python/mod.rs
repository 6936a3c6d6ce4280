//! Python, on ruff's parser.

mod docstrings;
mod interface;
mod lower;
mod references;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::LazyLock;

use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;

use super::program::{Names, Program, Unparsed};
use super::syntax::Syntax;

static NAMES: LazyLock<Names> =
    LazyLock::new(|| Names::load(include_str!("../../../assets/names/python.toml")));

pub static SYNTAX: Syntax = Syntax {
    program: |text, _| {
        Program::of(text, &NAMES, |graph| {
            parse(text).map(|module| lower::file(module.suite(), graph))
        })
    },
    tokens: |text, _, docstrings| tokens::of(&parse(text.as_str())?, text, docstrings),
    interface: |text, path| Ok(interface::of(&parse(text)?, text, path)),
    outline: |text, path| Ok(interface::of(&parse(text)?, text, path)),
    references: |text, _| Ok(references::of(&parse(text)?, text)),
};

fn parse(text: &str) -> Result<Parsed<ModModule>, Unparsed> {
    ruff_python_parser::parse_module(text).map_err(|_| Unparsed::Invalid)
}

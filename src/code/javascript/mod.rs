//! JavaScript and TypeScript.

pub mod components;
mod declared;
mod interface;
mod lower;
pub mod minified;
mod outline;
mod parse;
mod references;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::LazyLock;

use super::program::{Names, Program};
use super::syntax::Syntax;

static NAMES: LazyLock<Names> =
    LazyLock::new(|| Names::load(include_str!("../../../assets/names/javascript.toml")));

pub static SYNTAX: Syntax = Syntax {
    program: |text, path| {
        Program::of(text, &NAMES, |graph| {
            parse::with_tree(text, path, |tree| lower::program(tree, graph))
        })
    },
    tokens: |text, path, _| {
        parse::with_tokens(text.as_str(), path, |tree, all| tokens::of(tree, all, text))
    },
    interface: |text, path| parse::with_tree(text, path, interface::of),
    outline: |text, path| parse::with_tree(text, path, outline::of),
    references: |text, path| {
        if components::EXTENSIONS.contains(&path.extension().as_str()) {
            return parse::with_tree(
                &components::script(text),
                &"script.ts".into(),
                references::of,
            );
        }
        parse::with_tree(text, path, references::of)
    },
};

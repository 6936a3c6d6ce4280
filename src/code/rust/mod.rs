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
mod thinning;
mod uses;

use std::sync::LazyLock;

use ra_ap_syntax::SyntaxNode;

use super::program::{Frontend, Graph, Names, Sought, Unparsed, on_own_stack};
use super::syntax::Syntax;
use crate::base::text::Text;

pub static FRONTEND: Frontend = Frontend {
    names: LazyLock::new(|| Names::load(include_str!("../../../assets/names/rust.toml"))),
    stack_bytes: depth::stack_bytes,
    lower: |text, _, graph| lower_text(text, graph),
    locate: locate::paths,
};

pub static SYNTAX: Syntax = Syntax {
    essence: |text, _| with_tree(text, |tree| essence::of(tree, text)),
    interface: |text, _| with_tree(text, interface::of),
    outline: |text, _| with_tree(text, interface::of),
    references: |text, _| with_tree(text, references::of),
};

fn lower_text(text: &str, graph: &mut Graph) -> Result<(), Unparsed> {
    let thinned = if FRONTEND.names.may_have(Sought::Names, text) {
        None
    } else {
        thinning::thinned(text)
    };
    lower::file(&parse::tree(thinned.as_deref().unwrap_or(text))?, graph);
    Ok(())
}

fn with_tree<T>(text: &Text, read: impl FnOnce(&SyntaxNode) -> T) -> Result<T, Unparsed> {
    on_own_stack(depth::stack_bytes(text.as_str())?, || {
        Ok(read(&parse::tree(text.as_str())?))
    })
}

//! The paths that a Rust file mentions, in the arguments of macros too.

use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};

use super::parse::tokens;
use super::uses::leaves;
use crate::code::syntax::{NameReader, References};

pub fn of(tree: &SyntaxNode) -> References {
    let mut reader = NameReader::default();
    for leaf in tree
        .descendants()
        .filter_map(ast::Use::cast)
        .flat_map(|import| leaves(&import))
    {
        match leaf.local {
            Some(local) => reader.import(Some(&local), leaf.path, leaf.offset),
            None => reader.open(leaf.path, leaf.offset),
        }
    }
    let code: Vec<SyntaxToken> = tokens(tree)
        .filter(|token| !token.kind().is_trivia())
        .collect();
    // In a macro's arguments, `::` is two colons.
    let is_joined = |one: &SyntaxToken, next: &SyntaxToken| {
        let is_double = |colon: &SyntaxToken| {
            colon.kind() == T![::]
                || [colon.prev_token(), colon.next_token()]
                    .iter()
                    .flatten()
                    .any(|other| other.kind() == T![:])
        };
        match (one.kind(), next.kind()) {
            (T![.], SyntaxKind::IDENT) | (T![:], T![:]) => true,
            (SyntaxKind::IDENT, T![::] | T![:]) => is_double(next),
            (T![::] | T![:], SyntaxKind::IDENT) => is_double(one),
            _ => false,
        }
    };
    for chain in code.chunk_by(is_joined) {
        let names = chain
            .iter()
            .filter(|token| token.kind() == SyntaxKind::IDENT);
        let words: Vec<(&str, usize)> = names
            .map(|token| (token.text(), token.text_range().start().into()))
            .collect();
        if chain[0].kind() == T![.] {
            reader.members(&words);
        } else {
            reader.chain(&words, true);
        }
    }
    reader.finish()
}

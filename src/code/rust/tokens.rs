//! Rust's tokens, without comments and what a formatter changes.

use ra_ap_syntax::ast::{self, AstToken};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

use super::parse::tokens;
use crate::base::text::Text;
use crate::code::syntax::{NormalTokens, Punctuation, TokenWriter, trailing_commas};

/// A file that names one of these has macros that turn its documentation into help, messages or schemas.
const READERS: [&str; 12] = [
    "clap",
    "structopt",
    "argh",
    "displaydoc",
    "schemars",
    "JsonSchema",
    "utoipa",
    "pyo3",
    "pyclass",
    "pyfunction",
    "EnumMessage",
    "async_graphql",
];

pub fn of(tree: &SyntaxNode, text: &Text) -> NormalTokens {
    let mut writer = TokenWriter::new(text);
    let is_statement = |node: &SyntaxNode| {
        ast::Stmt::can_cast(node.kind())
            || matches!(
                node.kind(),
                SyntaxKind::MATCH_ARM | SyntaxKind::RECORD_FIELD | SyntaxKind::VARIANT
            )
    };
    for statement in tree.descendants().filter(is_statement) {
        if let Some(first) = tokens(&statement).find(|token| !token.kind().is_trivia()) {
            writer.statement(first.text_range().start().into(), 0);
        }
    }
    let all: Vec<SyntaxToken> = tokens(tree).collect();
    let reads_documentation = all.iter().any(|token| READERS.contains(&token.text()))
        || text.as_str().contains("#[doc = $");
    let code = all.iter().filter(|token| !token.kind().is_trivia());
    let idle =
        trailing_commas(code.map(|token| (token.text_range().start().into(), punctuation(token))));
    for (position, token) in all.iter().enumerate() {
        let bytes: std::ops::Range<usize> = token.text_range().into();
        match ast::Comment::cast(token.clone()) {
            Some(comment) if !comment.is_doc() => writer.comment(bytes),
            Some(_) if !reads_documentation => writer.docstring(bytes),
            None if token.kind() == SyntaxKind::WHITESPACE => {}
            None if idle.contains(&bytes.start) && !is_in_macro(token) => {
                writer.optional_token(bytes)
            }
            // A macro gets `&&` as two signs, and can tell whether they touch.
            None if is_in_macro(token)
                && is_operator(token)
                && all.get(position + 1).is_some_and(is_operator) =>
            {
                writer.token(bytes, &format!("{}\0", token.text()));
            }
            _ => writer.token(bytes, token.text()),
        }
    }
    writer.finish()
}

fn is_in_macro(token: &SyntaxToken) -> bool {
    token
        .parent()
        .is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE)
}

fn is_operator(token: &SyntaxToken) -> bool {
    token.kind().is_punct() && punctuation(token) == Punctuation::Other
}

fn punctuation(token: &SyntaxToken) -> Punctuation {
    let parent = token.parent().map(|parent| parent.kind());
    let is_generic = matches!(
        parent,
        Some(SyntaxKind::GENERIC_ARG_LIST | SyntaxKind::GENERIC_PARAM_LIST)
    );
    match token.kind() {
        T!['(']
            if matches!(
                parent,
                Some(SyntaxKind::TUPLE_EXPR | SyntaxKind::TUPLE_PAT | SyntaxKind::TUPLE_TYPE)
            ) =>
        {
            Punctuation::TupleOpener
        }
        T!['('] | T!['['] | T!['{'] => Punctuation::Opener,
        T![')'] | T![']'] | T!['}'] => Punctuation::Closer,
        T![<] if is_generic => Punctuation::Opener,
        T![>] if is_generic => Punctuation::Closer,
        T![,] => Punctuation::Comma,
        _ => Punctuation::Other,
    }
}

//! Rust's tokens, without comments and what a formatter changes.

use std::iter;

use foldhash::HashSet;
use ra_ap_syntax::ast::{self, AstToken};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

use super::parse::tokens;
use crate::base::text::Text;
use crate::code::syntax::{NormalTokens, Punctuation, TokenWriter, trailing_commas};

/// The attributes and derives that are known to run no macro which reads documentation. Others turn it into help,
/// messages or schemas.
const PLAIN_ATTRIBUTES: &str = "allow automatically_derived cfg cfg_attr clippy cold deny deprecated derive doc error expect \
    export_name feature forbid ignore inline link link_name macro_export macro_use must_use no_mangle no_std non_exhaustive path \
    recursion_limit repr rustfmt serde should_panic target_feature test track_caller unsafe warn";
const PLAIN_DERIVES: &str =
    "Clone Copy Debug Default Deserialize Eq Error Hash Ord PartialEq PartialOrd Serialize";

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
    let is_expanded = |node: &SyntaxNode| {
        node.children()
            .filter_map(ast::Attr::cast)
            .any(|it| may_run_macro(&it))
    };
    let expanded: HashSet<SyntaxNode> = tree
        .descendants()
        .filter(|it| ast::Item::can_cast(it.kind()) && is_expanded(it))
        .collect();
    let is_read = |comment: &SyntaxToken| {
        is_in_macro(comment)
            || comment
                .parent_ancestors()
                .any(|outer| expanded.contains(&outer))
    };
    let code = all.iter().filter(|token| !token.kind().is_trivia());
    let optional =
        trailing_commas(code.map(|token| (token.text_range().start().into(), punctuation(token))));
    for (position, token) in all.iter().enumerate() {
        let bytes: std::ops::Range<usize> = token.text_range().into();
        match ast::Comment::cast(token.clone()) {
            Some(comment) if !comment.is_doc() => writer.comment(bytes),
            Some(_) if !is_read(token) => writer.docstring(bytes),
            None if token.kind() == SyntaxKind::WHITESPACE => {}
            None if optional.contains(&bytes.start) && !is_in_macro(token) => {
                writer.optional_token(bytes);
            }
            None if is_stringified(token) => {
                let is_spaced = all
                    .get(position + 1)
                    .is_some_and(|it| it.kind().is_trivia());
                writer.token(bytes, &format!("{}\0{is_spaced}", token.text()));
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

/// The attribute is named first, and in `cfg_attr` after each comma. A derive is named last in its path.
fn may_run_macro(attribute: &ast::Attr) -> bool {
    let is_listed = |list: &str, name: &str| list.split(' ').any(|it| it == name);
    let all: Vec<SyntaxToken> = tokens(attribute.syntax())
        .filter(|it| !it.kind().is_trivia())
        .collect();
    let mut open: Vec<&str> = Vec::new();
    all.windows(3).any(|around| {
        let [before, name, after] = [0, 1, 2].map(|at| around[at].text());
        match name {
            "(" => open.push(before),
            ")" => open.truncate(open.len().saturating_sub(1)),
            _ => {}
        }
        around[1].kind() == SyntaxKind::IDENT
            && match open.last().copied() {
                Some("derive") => matches!(after, "," | ")") && !is_listed(PLAIN_DERIVES, name),
                Some("cfg_attr") => before == "," && !is_listed(PLAIN_ATTRIBUTES, name),
                None => before == "[" && !is_listed(PLAIN_ATTRIBUTES, name),
                Some(_) => false,
            }
    })
}

fn is_in_macro(token: &SyntaxToken) -> bool {
    token
        .parent()
        .is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE)
}

/// `stringify!` keeps whether there is space between two tokens.
fn is_stringified(token: &SyntaxToken) -> bool {
    let follows_name = |tree: SyntaxNode| {
        let before = iter::successors(tree.first_token(), SyntaxToken::prev_token).skip(1);
        let mut before = before.filter(|it| !it.kind().is_trivia());
        before.next().is_some_and(|it| it.kind() == T![!])
            && before.next().is_some_and(|it| it.text() == "stringify")
    };
    let mut trees = token
        .parent_ancestors()
        .take_while(|it| it.kind() == SyntaxKind::TOKEN_TREE);
    trees.any(follows_name)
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

//! A text → its syntax tree, in whichever edition it is valid.

use ra_ap_syntax::{Edition, NodeOrToken, Parse, SourceFile, SyntaxNode, SyntaxToken};

use crate::code::program::Unparsed;

/// What a thread with an ordinary stack can safely drop.
const MOST_HEIGHT: usize = 4000;

/// Later editions only add keywords, and 2021 has all that stable code can use.
pub fn tree(text: &str) -> Result<SyntaxNode, Unparsed> {
    match tree_in(Edition::Edition2021, text) {
        Err(Unparsed::Invalid) => tree_in(Edition::Edition2015, text),
        outcome => outcome,
    }
}

/// Whatever can be made out, errors or not.
pub fn loose_tree(text: &str) -> Result<SyntaxNode, Unparsed> {
    Ok(checked(Edition::Edition2021, text)?.syntax_node())
}

fn tree_in(edition: Edition, text: &str) -> Result<SyntaxNode, Unparsed> {
    let parsed = checked(edition, text)?;
    if parsed.errors().is_empty() {
        Ok(parsed.syntax_node())
    } else {
        Err(Unparsed::Invalid)
    }
}

fn checked(edition: Edition, text: &str) -> Result<Parse<SourceFile>, Unparsed> {
    let parsed = SourceFile::parse(text, edition);
    let root = parsed.syntax_node();
    if is_too_high(&root) {
        // Dropping it would send the tree to a thread of the parser's own, whose stack it could overflow.
        std::mem::forget(parsed);
        return Err(Unparsed::TooDeep);
    }
    Ok(parsed)
}

fn is_too_high(root: &SyntaxNode) -> bool {
    let mut open = vec![root.green().children()];
    while let Some(children) = open.last_mut() {
        match children.find_map(NodeOrToken::into_node) {
            Some(_) if open.len() == MOST_HEIGHT => return true,
            Some(child) => open.push(child.children()),
            None => {
                open.pop();
            }
        }
    }
    false
}

/// In order, with comments and white space.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens()
        .filter_map(NodeOrToken::into_token)
}

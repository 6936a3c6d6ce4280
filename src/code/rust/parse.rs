//! A text → its syntax tree, in whichever edition it is valid.

use ra_ap_parser::{LexedStr, Output, StrStep, TopEntryPoint};
use ra_ap_syntax::{Edition, NodeOrToken, SyntaxKind, SyntaxNode, SyntaxToken, SyntaxTreeBuilder};

use crate::code::program::Unparsed;

/// What a thread with an ordinary stack can safely drop. The parser has such a thread for that.
const MOST_HEIGHT: usize = 4000;

/// The parser's steps are checked before a tree is built. Checking a tree took a sixth of all the time.
struct ParsedText<'a> {
    tokens: LexedStr<'a>,
    steps: Output,
    is_valid: bool,
    height: usize,
}

/// Later editions only add keywords, and 2021 has all that stable code can use. An included file may be an expression.
pub fn tree(text: &str) -> Result<SyntaxNode, Unparsed> {
    let readings = [
        (Edition::Edition2021, TopEntryPoint::SourceFile),
        (Edition::Edition2015, TopEntryPoint::SourceFile),
        (Edition::Edition2021, TopEntryPoint::Expr),
    ];
    readings
        .into_iter()
        .map(|(edition, entry)| ParsedText::new(edition, entry, text))
        .find(|parsed| parsed.is_valid || parsed.height > MOST_HEIGHT)
        .ok_or(Unparsed::Invalid)?
        .tree()
}

/// `None` unless it is a list of items without a mistake.
pub fn items(text: &str) -> Option<SyntaxNode> {
    let parsed = ParsedText::new(Edition::Edition2021, TopEntryPoint::SourceFile, text);
    parsed.is_valid.then(|| parsed.tree().ok())?
}

/// Whatever can be made out, errors or not.
pub fn loose_tree(text: &str) -> Result<SyntaxNode, Unparsed> {
    ParsedText::new(Edition::Edition2021, TopEntryPoint::SourceFile, text).tree()
}

impl<'a> ParsedText<'a> {
    fn new(edition: Edition, entry: TopEntryPoint, text: &'a str) -> Self {
        let tokens = LexedStr::new(edition, text);
        let steps = entry.parse(&tokens.to_input(edition));
        // The lexer's own errors do not count: it rejects a string that goes on after `\r\n`, and older editions' `impl#a`.
        let mut is_valid = true;
        let mut depth = 0;
        let mut height = 0;
        tokens.intersperse_trivia(&steps, &mut |step| match step {
            StrStep::Enter { kind } => {
                is_valid &= kind != SyntaxKind::ERROR;
                depth += 1;
                height = height.max(depth);
            }
            StrStep::Exit => depth -= 1,
            StrStep::Error { .. } => is_valid = false,
            StrStep::Token { .. } => {}
        });
        ParsedText {
            tokens,
            steps,
            is_valid,
            height,
        }
    }

    fn tree(&self) -> Result<SyntaxNode, Unparsed> {
        if self.height > MOST_HEIGHT {
            return Err(Unparsed::TooDeep);
        }
        let mut builder = SyntaxTreeBuilder::default();
        self.tokens
            .intersperse_trivia(&self.steps, &mut |step| match step {
                StrStep::Token { kind, text } => builder.token(kind, text),
                StrStep::Enter { kind } => builder.start_node(kind),
                StrStep::Exit => builder.finish_node(),
                StrStep::Error { .. } => {}
            });
        Ok(builder.finish().syntax_node())
    }
}

/// In order, with comments and white space.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens()
        .filter_map(NodeOrToken::into_token)
}

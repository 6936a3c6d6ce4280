//! Python's tokens, without comments, docstrings, and what a formatter changes.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::bytes::Regex;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ModModule, Pattern, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use super::docstrings;
use crate::base::text::{Text, pattern};
use crate::code::program::Unparsed;
use crate::code::syntax::{
    Docstrings, NormalTokens, Punctuation, TokenWriter, trailing_commas, unquoted,
};

pub fn of(
    module: &Parsed<ModModule>,
    text: &Text,
    readers: Docstrings,
) -> Result<NormalTokens, Unparsed> {
    if has_odd_coding(text) {
        return Err(Unparsed::Invalid);
    }
    let mut writer = TokenWriter::new(text);
    let (comments, tokens): (Vec<&Token>, Vec<&Token>) = module
        .tokens()
        .iter()
        .filter(|token| !is_spacing(token.kind()))
        .partition(|token| token.kind() == TokenKind::Comment);
    let unread = match readers {
        Docstrings::Unread => docstrings::unread(module.suite(), &tokens, text.as_str()),
        Docstrings::Read => HashSet::default(),
    };
    let mut statements = StatementWriter {
        writer: &mut writer,
        tokens: &tokens,
        unread: &unread,
        depth: 0,
        optional: trailing_commas(
            tokens
                .iter()
                .map(|it| (it.start().into(), punctuation(it.kind()))),
        ),
        docstrings: Vec::new(),
    };
    statements.visit_body(module.suite());
    let StatementWriter {
        optional,
        docstrings,
        ..
    } = statements;
    for comment in comments {
        writer.comment(comment.range().into());
    }
    let is_documentation = |offset| {
        docstrings
            .get(docstrings.partition_point(|range: &Range<usize>| range.end <= offset))
            .is_some_and(|range| range.contains(&offset))
    };
    for (kind, bytes) in whole_strings(&tokens).filter(|(_, bytes)| !is_documentation(bytes.start))
    {
        let written = &text.as_str()[bytes.clone()];
        match kind {
            _ if optional.contains(&bytes.start) => writer.optional_token(bytes),
            TokenKind::String | TokenKind::FStringEnd | TokenKind::TStringEnd => {
                writer.token(bytes, &unquoted(written));
            }
            _ => writer.token(bytes, written),
        }
    }
    Ok(writer.finish())
}

/// Under such a coding, Python may read other characters than these, and so code in what seems a comment.
fn has_odd_coding(text: &Text) -> bool {
    static CODING: LazyLock<Regex> = LazyLock::new(|| pattern(r"#.*?coding[:=][ \t]*([-\w.]+)"));
    static PLAIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(utf[-_]?8|(us-)?ascii|latin[-_]?1|iso[-_]8859[-_]\d+)$"));
    let first_lines = &text.as_str().as_bytes()[..text.offset_of(text.line_count().min(2))];
    CODING
        .captures_iter(first_lines)
        .any(|found| !PLAIN.is_match(&found[1]))
}

/// An f-string is one token here, since `f"{a = }"` prints its own spaces.
fn whole_strings<'a>(tokens: &'a [&Token]) -> impl Iterator<Item = (TokenKind, Range<usize>)> + 'a {
    let mut open = Vec::new();
    tokens.iter().filter_map(move |token| {
        let mut start = token.start();
        match token.kind() {
            TokenKind::FStringStart | TokenKind::TStringStart => open.push(start),
            TokenKind::FStringEnd | TokenKind::TStringEnd => start = open.pop()?,
            _ => {}
        }
        open.is_empty()
            .then(|| (token.kind(), start.into()..token.end().into()))
    })
}

fn is_spacing(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::NonLogicalNewline
            | TokenKind::Newline
            | TokenKind::Indent
            | TokenKind::Dedent
            | TokenKind::Semi
    )
}

fn punctuation(kind: TokenKind) -> Punctuation {
    match kind {
        TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => Punctuation::Opener,
        TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => Punctuation::Closer,
        TokenKind::Comma => Punctuation::Comma,
        _ => Punctuation::Other,
    }
}

struct StatementWriter<'a, 't> {
    writer: &'a mut TokenWriter<'t>,
    tokens: &'a [&'a Token],
    /// The docstrings that nothing reads, by their starts.
    unread: &'a HashSet<usize>,
    depth: usize,
    optional: HashSet<usize>,
    docstrings: Vec<Range<usize>>,
}

impl<'s> Visitor<'s> for StatementWriter<'_, '_> {
    fn visit_expr(&mut self, expression: &'s Expr) {
        if let Expr::Tuple(tuple) = expression
            && let [only] = &tuple.elts[..]
        {
            self.keep_comma_after(only.range());
        }
        visitor::walk_expr(self, expression);
    }

    fn visit_pattern(&mut self, pattern: &'s Pattern) {
        if let Pattern::MatchSequence(sequence) = pattern
            && let [only] = &sequence.patterns[..]
        {
            self.keep_comma_after(only.range());
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_stmt(&mut self, statement: &'s Stmt) {
        if self.unread.contains(&statement.start().into()) {
            self.writer.docstring(statement.range().into());
            self.docstrings.push(statement.range().into());
            return;
        }
        self.writer.statement(statement.start().into(), self.depth);
        self.mark_clauses(statement);
        self.depth += 1;
        visitor::walk_stmt(self, statement);
        self.depth -= 1;
        if let Some(wrapped) = wrappable(statement) {
            self.unwrap(wrapped);
        }
    }
}

impl StatementWriter<'_, '_> {
    /// That comma alone makes a tuple of one.
    fn keep_comma_after(&mut self, item: TextRange) {
        let rest = &self.tokens[self
            .tokens
            .partition_point(|token| token.start() < item.end())..];
        if let Some(comma) = rest.iter().find(|token| token.kind() != TokenKind::Rpar) {
            self.optional.remove(&comma.start().into());
        }
    }

    /// Which `if` or `try` a clause belongs to is told by its indentation alone.
    fn mark_clauses(&mut self, statement: &Stmt) {
        let starts: Vec<_> = match statement {
            Stmt::If(branch) => branch.elif_else_clauses.iter().map(Ranged::start).collect(),
            Stmt::Try(attempt) => attempt.handlers.iter().map(Ranged::start).collect(),
            Stmt::Match(choice) => choice.cases.iter().map(Ranged::start).collect(),
            _ => Vec::new(),
        };
        for start in starts {
            self.writer.statement(start.into(), self.depth);
        }
    }

    fn unwrap(&mut self, inside: TextRange) {
        let [first, mut next] = [inside.start(), inside.end()]
            .map(|offset| self.tokens.partition_point(|token| token.start() < offset));
        next += usize::from(
            self.tokens
                .get(next)
                .is_some_and(|token| self.optional.contains(&token.start().into())),
        );
        if let (Some(before), Some(after)) = (self.tokens[..first].last(), self.tokens.get(next))
            && (before.kind(), after.kind()) == (TokenKind::Lpar, TokenKind::Rpar)
        {
            self.optional
                .extend([before.start(), after.start()].map(usize::from));
        }
    }
}

/// The part of a statement that a formatter puts in parentheses when it is too long for a line.
fn wrappable(statement: &Stmt) -> Option<TextRange> {
    let value: &Expr = match statement {
        Stmt::ImportFrom(import) => {
            return Some(
                import
                    .names
                    .first()?
                    .range()
                    .cover(import.names.last()?.range()),
            );
        }
        Stmt::Assign(assignment) => &assignment.value,
        Stmt::AugAssign(assignment) => &assignment.value,
        Stmt::AnnAssign(assignment) => assignment.value.as_deref()?,
        Stmt::Return(result) => result.value.as_deref()?,
        Stmt::If(branch) => &branch.test,
        Stmt::While(repeat) => &repeat.test,
        Stmt::For(each) => &each.iter,
        _ => return None,
    };
    Some(value.range())
}

//! Python's tokens, without comments, docstrings, and what a formatter changes.

use std::ops::Range;

use foldhash::HashSet;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{Expr, ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use crate::base::text::Text;
use crate::code::program::Unparsed;
use crate::code::syntax::{
    Docstrings, NormalTokens, Punctuation, TokenWriter, trailing_commas, unquoted,
};

/// A file that names one of these reads its docstrings, as a grammar or as the help of a command.
const READERS: [&str; 9] = [
    "__doc__", "getdoc", "doctest", "docopt", "ply", "yacc", "click", "typer", "fire",
];

pub fn of(
    module: &Parsed<ModModule>,
    text: &Text,
    readers: Docstrings,
) -> Result<NormalTokens, Unparsed> {
    let mut writer = TokenWriter::new(text);
    let is_spacing = |kind| {
        matches!(
            kind,
            TokenKind::NonLogicalNewline
                | TokenKind::Newline
                | TokenKind::Indent
                | TokenKind::Dedent
                | TokenKind::Semi
        )
    };
    let (comments, tokens): (Vec<&Token>, Vec<&Token>) = module
        .tokens()
        .iter()
        .filter(|token| !is_spacing(token.kind()))
        .partition(|token| token.kind() == TokenKind::Comment);
    let mut statements = StatementWriter {
        writer: &mut writer,
        tokens: &tokens,
        reads_docstrings: readers == Docstrings::Read
            || tokens.iter().any(|token| {
                READERS.contains(&text.as_str()[token.range()].trim_matches(['"', '\'']))
            }),
        depth: 0,
        idle: trailing_commas(punctuation(&tokens)),
        docstrings: Vec::new(),
    };
    statements.visit_body(module.suite());
    let StatementWriter {
        idle, docstrings, ..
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
            _ if idle.contains(&bytes.start) => writer.optional_token(bytes),
            TokenKind::String | TokenKind::FStringEnd | TokenKind::TStringEnd => {
                writer.token(bytes, &unquoted(written));
            }
            _ => writer.token(bytes, written),
        }
    }
    Ok(writer.finish())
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

/// A round bracket after a value is a call, and a square one a subscript.
fn punctuation<'a>(tokens: &'a [&Token]) -> impl Iterator<Item = (usize, Punctuation)> + 'a {
    tokens.iter().enumerate().map(|(position, token)| {
        let previous = position.checked_sub(1).map(|before| tokens[before].kind());
        let is_after_name = previous == Some(TokenKind::Name);
        let is_after_sign = previous.is_some_and(|kind| {
            matches!(
                kind,
                TokenKind::Equal
                    | TokenKind::Lpar
                    | TokenKind::Lsqb
                    | TokenKind::Comma
                    | TokenKind::Colon
                    | TokenKind::Return
                    | TokenKind::In
            )
        });
        let role = match token.kind() {
            TokenKind::Lpar if is_after_name || previous == Some(TokenKind::Import) => {
                Punctuation::Opener
            }
            TokenKind::Lsqb if is_after_sign => Punctuation::Opener,
            TokenKind::Lbrace => Punctuation::Opener,
            TokenKind::Lpar | TokenKind::Lsqb => Punctuation::TupleOpener,
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => Punctuation::Closer,
            TokenKind::Comma => Punctuation::Comma,
            _ => Punctuation::Other,
        };
        (token.start().into(), role)
    })
}

struct StatementWriter<'a, 't> {
    writer: &'a mut TokenWriter<'t>,
    tokens: &'a [&'a Token],
    reads_docstrings: bool,
    depth: usize,
    idle: HashSet<usize>,
    docstrings: Vec<Range<usize>>,
}

impl<'s> StatementVisitor<'s> for StatementWriter<'_, '_> {
    fn visit_stmt(&mut self, statement: &'s Stmt) {
        if matches!(statement, Stmt::Expr(alone) if alone.value.is_string_literal_expr())
            && !self.reads_docstrings
        {
            self.writer.docstring(statement.range().into());
            self.docstrings.push(statement.range().into());
            return;
        }
        self.writer.statement(statement.start().into(), self.depth);
        self.mark_clauses(statement);
        if let Some(wrapped) = wrappable(statement) {
            self.unwrap(wrapped);
        }
        self.depth += 1;
        walk_stmt(self, statement);
        self.depth -= 1;
    }
}

impl StatementWriter<'_, '_> {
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
                .is_some_and(|token| self.idle.contains(&token.start().into())),
        );
        if let (Some(before), Some(after)) = (self.tokens[..first].last(), self.tokens.get(next))
            && (before.kind(), after.kind()) == (TokenKind::Lpar, TokenKind::Rpar)
        {
            self.idle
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

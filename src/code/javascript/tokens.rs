//! JavaScript's tokens, without comments and what a formatter changes.

use foldhash::HashSet;
use oxc_ast::AstKind;
use oxc_ast::ast::{ClassElement, Expression, Program, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{Kind, Token};
use oxc_span::{GetSpan, Span};

use crate::base::ranges::widened;
use crate::base::text::Text;
use crate::code::syntax::{NormalTokens, Punctuation, TokenWriter, trailing_commas, unquoted};

pub fn of(program: &Program<'_>, tokens: &[Token], text: &Text) -> NormalTokens {
    let mut statements = StatementMarker {
        writer: TokenWriter::new(text),
        tokens,
        optional: trailing_commas(
            tokens
                .iter()
                .map(|token| (token.start() as usize, punctuation(token.kind()))),
        ),
        attributes: HashSet::default(),
    };
    statements.visit_program(program);
    let StatementMarker {
        mut writer,
        optional,
        attributes,
        ..
    } = statements;
    for span in program
        .comments
        .iter()
        .map(|comment| comment.span)
        .chain(program.hashbang.as_ref().map(|first| first.span))
    {
        writer.comment(widened(&(span.start..span.end)));
    }
    for token in tokens {
        let bytes = widened(&(token.start()..token.end()));
        let written = &text.as_str()[bytes.clone()];
        match token.kind() {
            _ if optional.contains(&bytes.start) => writer.optional_token(bytes),
            Kind::Str if !attributes.contains(&token.start()) => {
                writer.token(bytes, &unquoted(written));
            }
            _ => writer.token(bytes, written),
        }
    }
    writer.finish()
}

fn punctuation(kind: Kind) -> Punctuation {
    match kind {
        Kind::LParen | Kind::LBrack | Kind::LCurly => Punctuation::Opener,
        Kind::RParen | Kind::RBrack | Kind::RCurly => Punctuation::Closer,
        Kind::Comma => Punctuation::Comma,
        _ => Punctuation::Other,
    }
}

struct StatementMarker<'t> {
    writer: TokenWriter<'t>,
    tokens: &'t [Token],
    optional: HashSet<usize>,
    /// The strings of JSX, in which a backslash escapes nothing.
    attributes: HashSet<u32>,
}

impl<'a> Visit<'a> for StatementMarker<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.mark(statement.span());
        if matches!(statement, Statement::EmptyStatement(_)) {
            self.optional.remove(&(statement.span().start as usize));
        }
        walk::walk_statement(self, statement);
    }

    fn visit_class_element(&mut self, element: &ClassElement<'a>) {
        self.mark(element.span());
        walk::walk_class_element(self, element);
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        let wrapped = match node {
            AstKind::Directive(directive) => return self.mark(directive.span),
            AstKind::JSXAttribute(attribute) => {
                return self
                    .attributes
                    .extend(attribute.value.as_ref().map(|value| value.span().start));
            }
            AstKind::ArrowFunctionExpression(arrow) => match &arrow.params.items[..] {
                [only] if only.pattern.is_binding_identifier() && arrow.params.rest.is_none() => {
                    Some(only.pattern.span())
                }
                _ => None,
            },
            AstKind::ReturnStatement(result) => result.argument.as_ref().map(GetSpan::span),
            AstKind::VariableDeclarator(variable) => variable
                .init
                .as_ref()
                .filter(|value| can_be_unwrapped(value))
                .map(GetSpan::span),
            AstKind::AssignmentExpression(assignment) if can_be_unwrapped(&assignment.right) => {
                Some(assignment.right.span())
            }
            _ => None,
        };
        if let Some(inside) = wrapped {
            self.unwrap(inside);
        }
    }
}

/// Node finds what CommonJS exports by its spelling, and misses an object or a `require` in parentheses.
fn can_be_unwrapped(value: &Expression<'_>) -> bool {
    match value {
        Expression::SequenceExpression(_) | Expression::ObjectExpression(_) => false,
        Expression::CallExpression(call) => !call.callee.is_identifier_reference(),
        _ => true,
    }
}

impl StatementMarker<'_> {
    fn position(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.start() < offset)
    }

    /// With its start marked, a statement needs no semicolon.
    fn mark(&mut self, statement: Span) {
        self.writer.statement(statement.start as usize, 0);
        let last = self.tokens[..self.position(statement.end)].last();
        self.optional.extend(
            last.filter(|last| last.kind() == Kind::Semicolon)
                .map(|last| last.start() as usize),
        );
    }

    fn unwrap(&mut self, inside: Span) {
        if let (Some(before), Some(after)) = (
            self.tokens[..self.position(inside.start)].last(),
            self.tokens.get(self.position(inside.end)),
        ) && (before.kind(), after.kind()) == (Kind::LParen, Kind::RParen)
        {
            self.optional
                .extend([before.start() as usize, after.start() as usize]);
        }
    }
}

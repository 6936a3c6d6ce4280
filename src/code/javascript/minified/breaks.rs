//! Where lines begin. That depends on the syntax and on counts of tokens, and never on the length of a name.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_ast_visit::Visit;
use oxc_parser::{Kind, Token};
use oxc_span::{GetSpan, Span};

/// A list of more tokens than this gets a line for each member.
const SHORT_OBJECT_TOKENS: usize = 24;
/// The same for an array, a sequence inside a statement, and the declarations in a loop's head.
const SHORT_SERIES_TOKENS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineStart {
    /// A statement of a block, or a member of a list.
    Item,
    /// A statement of a `case`.
    InCase,
    /// The rest of a statement.
    Continuation,
    Closer,
}

/// For each token, whether it begins a line.
pub fn find(program: &Program<'_>, tokens: &[Token]) -> Vec<Option<LineStart>> {
    let mut finder = BreakFinder {
        tokens,
        starts: vec![None; tokens.len()],
        loop_head: None,
        bodies: Vec::new(),
    };
    finder.visit_program(program);
    finder.starts
}

struct BreakFinder<'t> {
    tokens: &'t [Token],
    starts: Vec<Option<LineStart>>,
    /// What the last `for` begins with.
    loop_head: Option<Span>,
    /// The outermost of the function bodies that have been left, in order.
    bodies: Vec<LeftBody>,
}

struct LeftBody {
    start: u32,
    /// Its own, and those of the bodies before it.
    tokens_so_far: usize,
}

impl<'a> Visit<'a> for BreakFinder<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::Program(program) => {
                self.each(&program.directives, LineStart::Item);
                self.each(&program.body, LineStart::Item);
            }
            AstKind::FunctionBody(body) => {
                self.block(&body.directives, body.span);
                self.block(&body.statements, body.span);
            }
            AstKind::BlockStatement(block) => self.block(&block.body, block.span),
            AstKind::StaticBlock(block) => self.block(&block.body, block.span),
            AstKind::ClassBody(class) => self.block(&class.body, class.span),
            AstKind::SwitchStatement(switch) => self.block(&switch.cases, switch.span),
            AstKind::SwitchCase(case) if case.consequent.len() > 1 => {
                self.each(&case.consequent, LineStart::InCase);
            }
            AstKind::IfStatement(branch)
                if branch.alternate.is_some()
                    && !matches!(branch.consequent, Statement::BlockStatement(_)) =>
            {
                self.before(branch.consequent.span().end, LineStart::Item);
            }
            AstKind::ForStatement(each) => self.loop_head = each.init.as_ref().map(GetSpan::span),
            AstKind::VariableDeclaration(list)
                if self.loop_head != Some(list.span)
                    || self.count(list.span) > SHORT_SERIES_TOKENS =>
            {
                self.after_commas(&list.declarations, LineStart::Continuation);
            }
            // These were statements before a minifier joined them.
            AstKind::ExpressionStatement(statement)
                if let Expression::SequenceExpression(list) = &statement.expression =>
            {
                self.after_commas(&list.expressions, LineStart::Continuation);
            }
            AstKind::ExportNamedDeclaration(list)
                if self.count(list.span) > SHORT_OBJECT_TOKENS =>
            {
                self.each(&list.specifiers, LineStart::Item);
            }
            AstKind::ImportDeclaration(list) if self.count(list.span) > SHORT_OBJECT_TOKENS => {
                self.each(
                    list.specifiers.as_deref().map_or(&[][..], |all| all),
                    LineStart::Item,
                );
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::FunctionBody(body) => self.add_body(body.span),
            AstKind::SequenceExpression(list)
                if self.own_count(list.span) > SHORT_SERIES_TOKENS =>
            {
                self.after_commas(&list.expressions, LineStart::Continuation);
            }
            AstKind::ObjectExpression(list) => {
                self.list(&list.properties, list.span, SHORT_OBJECT_TOKENS);
            }
            AstKind::ObjectPattern(list) => {
                self.list(&list.properties, list.span, SHORT_OBJECT_TOKENS);
            }
            AstKind::ArrayExpression(list) => {
                self.list(&list.elements, list.span, SHORT_SERIES_TOKENS);
            }
            _ => {}
        }
    }
}

impl BreakFinder<'_> {
    /// Of the first token that starts there or later.
    fn position(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.start() < offset)
    }

    fn count(&self, span: Span) -> usize {
        self.position(span.end) - self.position(span.start)
    }

    /// Without the bodies of its functions, which have lines of their own. So no edit there changes how the node is
    /// laid out. It must be the node that was left last.
    fn own_count(&self, span: Span) -> usize {
        let before = self.bodies.partition_point(|body| body.start < span.start);
        let in_bodies = self.tokens_in_bodies(self.bodies.len()) - self.tokens_in_bodies(before);
        self.count(span).saturating_sub(in_bodies)
    }

    fn tokens_in_bodies(&self, count: usize) -> usize {
        self.bodies[..count]
            .last()
            .map_or(0, |body| body.tokens_so_far)
    }

    fn add_body(&mut self, span: Span) {
        let before = self.bodies.partition_point(|body| body.start < span.start);
        self.bodies.truncate(before);
        self.bodies.push(LeftBody {
            start: span.start,
            tokens_so_far: self.tokens_in_bodies(before) + self.count(span),
        });
    }

    fn mark(&mut self, position: usize, start: LineStart) {
        if let Some(slot) = self.starts.get_mut(position) {
            *slot = Some(start);
        }
    }

    fn before(&mut self, offset: u32, start: LineStart) {
        self.mark(self.position(offset), start);
    }

    fn each(&mut self, nodes: &[impl GetSpan], start: LineStart) {
        for node in nodes {
            self.before(node.span().start, start);
        }
    }

    fn block(&mut self, items: &[impl GetSpan], span: Span) {
        if !items.is_empty() {
            self.each(items, LineStart::Item);
            self.before(span.end - 1, LineStart::Closer);
        }
    }

    /// A member's own span leaves out its parentheses.
    fn after_commas(&mut self, members: &[impl GetSpan], start: LineStart) {
        for member in &members[..members.len().saturating_sub(1)] {
            let end = self.position(member.span().end);
            let closers = self.tokens[end..]
                .iter()
                .take_while(|token| token.kind() == Kind::RParen);
            self.mark(end + closers.count() + 1, start);
        }
    }

    fn list(&mut self, members: &[impl GetSpan], span: Span, short_tokens: usize) {
        if members.len() > 1 && self.own_count(span) > short_tokens {
            self.before(span.start + 1, LineStart::Item);
            self.after_commas(members, LineStart::Item);
            self.before(span.end - 1, LineStart::Closer);
        }
    }
}

//! Walks the syntax tree into a graph. Whatever is not treated by name is left to the parser's visitor.

mod bindings;
mod definitions;
mod expressions;
mod statements;
mod strings;

use foldhash::HashSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, ExprAttribute, ExprCall, InterpolatedStringElement, Stmt,
};
use ruff_text_size::Ranged;

use crate::code::program::{Graph, NodeId};

pub fn file(statements: &[Stmt], graph: &mut Graph) {
    let mut lowering = PythonLowering {
        graph,
        suite: Suite::of(SuiteKind::Module),
        operands: Vec::new(),
        spelling: String::new(),
    };
    lowering.visit_body(statements);
}

struct PythonLowering<'a> {
    graph: &'a mut Graph,
    suite: Suite<'a>,
    /// The parts of all the values that are being built, innermost last.
    operands: Vec<NodeId>,
    /// Reused for each name that is put together.
    spelling: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SuiteKind {
    Module,
    Class,
    Function,
}

/// The body that is being lowered.
struct Suite<'a> {
    kind: SuiteKind,
    /// Those that are `global` or `nonlocal`.
    outer_names: HashSet<&'a str>,
    results: Vec<NodeId>,
    open_statements: usize,
    open_comprehensions: usize,
}

impl Suite<'_> {
    fn of(kind: SuiteKind) -> Self {
        Suite {
            kind,
            outer_names: HashSet::default(),
            results: Vec::new(),
            open_statements: 0,
            open_comprehensions: 0,
        }
    }
}

impl<'a> Visitor<'a> for PythonLowering<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.suite.open_statements += 1;
        self.statement(statement);
        self.suite.open_statements -= 1;
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.value(expression);
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name, NodeId::UNKNOWN, end(name));
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_interpolated_string_element(&mut self, element: &'a InterpolatedStringElement) {
        self.string_element(element);
    }
}

impl PythonLowering<'_> {
    /// Builds one value from the operands that were pushed since there were `first` of them.
    fn gather(
        &mut self,
        first: usize,
        build: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let value = build(self.graph, &self.operands[first..]);
        self.operands.truncate(first);
        value
    }
}

fn start(node: &impl Ranged) -> u32 {
    node.start().into()
}

fn end(node: &impl Ranged) -> u32 {
    node.end().into()
}

fn is_of_self(attribute: &ExprAttribute) -> bool {
    matches!(&*attribute.value, Expr::Name(name) if matches!(name.id.as_str(), "self" | "cls"))
}

/// Those of a tuple or a list.
fn items(expression: &Expr) -> Option<&[Expr]> {
    match expression {
        Expr::Tuple(tuple) => Some(&tuple.elts),
        Expr::List(list) => Some(&list.elts),
        _ => None,
    }
}

fn arguments(call: &ExprCall) -> impl Iterator<Item = &Expr> {
    let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
    call.arguments.args.iter().chain(keywords)
}

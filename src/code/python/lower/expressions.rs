//! The value of each expression.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprBinOp, ExprCall, ExprSubscript, Operator};

use super::strings::PERCENT_HOLE;
use super::{PythonLowering, arguments, end, is_of_self, start};
use crate::code::program::{Graph, NodeId};

impl<'a> PythonLowering<'a> {
    pub(super) fn optional_value(&mut self, expression: Option<&'a Expr>) -> NodeId {
        expression.map_or(NodeId::UNKNOWN, |expression| self.value(expression))
    }

    pub(super) fn combine(
        &mut self,
        parts: impl IntoIterator<Item = &'a Expr>,
        build: impl FnOnce(&mut Graph, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let first = self.operands.len();
        for part in parts {
            let value = self.value(part);
            self.operands.push(value);
        }
        self.gather(first, build)
    }

    pub(super) fn value(&mut self, expression: &'a Expr) -> NodeId {
        match expression {
            Expr::Name(name) => self.graph.name(&name.id, start(name)),
            Expr::Attribute(attribute) if is_of_self(attribute) => {
                self.own_attribute(&attribute.attr, start(&attribute.attr))
            }
            Expr::Attribute(attribute) => {
                let object = self.value(&attribute.value);
                self.graph
                    .member(object, &attribute.attr, start(&attribute.attr))
            }
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.call(call),
            Expr::BinOp(operation) => self.operation(operation),
            Expr::BoolOp(choices) => self.combine(&choices.values, Graph::either),
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                self.combine([&*choice.body, &*choice.orelse], Graph::either)
            }
            Expr::Named(walrus) => {
                let value = self.value(&walrus.value);
                self.assign(&walrus.target, value, end(walrus));
                value
            }
            Expr::Await(awaited) => self.value(&awaited.value),
            Expr::Yield(yielded) => self.yielded(yielded.value.as_deref()),
            Expr::YieldFrom(yielded) => self.yielded(Some(&yielded.value)),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::List(list) => self.combine(&list.elts, Graph::derived),
            Expr::Tuple(tuple) => self.combine(&tuple.elts, Graph::derived),
            Expr::Set(set) => self.combine(&set.elts, Graph::derived),
            Expr::Starred(starred) => self.combine([&*starred.value], Graph::derived),
            Expr::Dict(dict) => {
                let parts = dict
                    .items
                    .iter()
                    .flat_map(|item| item.key.iter().chain([&item.value]));
                self.combine(parts, Graph::derived)
            }
            Expr::ListComp(list) => self.comprehension(None, &list.elt, &list.generators),
            Expr::SetComp(set) => self.comprehension(None, &set.elt, &set.generators),
            Expr::Generator(lazy) => self.comprehension(None, &lazy.elt, &lazy.generators),
            Expr::DictComp(dict) => {
                self.comprehension(dict.key.as_deref(), &dict.value, &dict.generators)
            }
            Expr::StringLiteral(string) => self.literal(string.value.to_str(), string),
            Expr::BytesLiteral(bytes) => self.bytes(bytes),
            Expr::FString(string) => self.f_string(string),
            _ => {
                visitor::walk_expr(self, expression);
                NodeId::UNKNOWN
            }
        }
    }

    fn yielded(&mut self, item: Option<&'a Expr>) -> NodeId {
        let item = self.optional_value(item);
        self.suite.results.push(item);
        NodeId::UNKNOWN
    }

    fn subscript(&mut self, subscript: &'a ExprSubscript) -> NodeId {
        let object = self.value(&subscript.value);
        let key = self.value(&subscript.slice);
        let at = last_name_offset(&subscript.value);
        self.graph.index(object, key, at)
    }

    /// Keyword arguments follow the others, in the order in which they are written.
    fn call(&mut self, call: &'a ExprCall) -> NodeId {
        if let Some(string) = self.string_method(call) {
            return string;
        }
        let callee = self.value(&call.func);
        let at = last_name_offset(&call.func);
        self.combine(arguments(call), |graph, arguments| {
            let named = &arguments[call.arguments.args.len()..];
            for (&value, keyword) in named.iter().zip(&call.arguments.keywords) {
                if let Some(name) = &keyword.arg {
                    graph.set_keyword(value, name);
                }
            }
            graph.call(callee, arguments, at)
        })
    }

    /// A chain such as `a + b + c` nests towards its start, and is taken apart in a loop.
    fn operation(&mut self, operation: &'a ExprBinOp) -> NodeId {
        if operation.op == Operator::Mod
            && let Expr::StringLiteral(template) = &*operation.left
        {
            return self.filled(template, &PERCENT_HOLE, [&*operation.right]);
        }
        let mut operands = vec![&*operation.right];
        let mut head = &*operation.left;
        while let Expr::BinOp(inner) = head
            && inner.op == operation.op
        {
            operands.push(&inner.right);
            head = &inner.left;
        }
        operands.push(head);
        operands.reverse();
        match operation.op {
            Operator::Add => self.combine(operands, Graph::concat),
            Operator::Div => self.combine(operands, Graph::path),
            _ => self.combine(operands, Graph::derived),
        }
    }
}

fn last_name_offset(expression: &Expr) -> u32 {
    match expression {
        Expr::Attribute(attribute) => start(&attribute.attr),
        Expr::Name(name) => start(name),
        _ => end(expression).saturating_sub(1),
    }
}

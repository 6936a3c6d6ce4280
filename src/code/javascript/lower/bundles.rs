//! A bundler keeps each outside module in a table, as `123: m => { m.exports = require("https") }`, and loads it by key.

use std::fmt::Display;

use oxc_ast::ast::{
    Argument, ArrowFunctionBody, CallExpression, Expression, FunctionBody, Statement,
};
use oxc_span::GetSpan;

use super::Lowering;
use super::members::member_name;
use crate::code::program::NodeId;

impl<'a> Lowering<'a, '_> {
    /// For an entry of a list or an object, right after it was lowered.
    pub(super) fn note_bundled_module(&mut self, key: impl Display, entry: &Expression<'a>) {
        if only_expression(entry).is_some_and(exports_a_call) {
            let module = self.bundled_module(key, entry.span().start);
            self.graph.assign(module, self.last_export);
        }
    }

    /// The module that a call such as `load(123)` gives, if the file has a table with that key.
    pub(super) fn loaded_from_bundle(&mut self, call: &CallExpression<'a>) -> Option<NodeId> {
        match (&call.callee, call.arguments.as_slice()) {
            (Expression::Identifier(_), [key]) => self.module_with_key(key),
            _ => None,
        }
    }

    /// `import("https")` is bundled as `promise.then(load.t.bind(load, 123, 23))`.
    pub(super) fn loaded_later(&mut self, callback: &Expression<'a>) -> Option<NodeId> {
        let Expression::CallExpression(call) = callback else {
            return None;
        };
        match call.arguments.as_slice() {
            [Argument::Identifier(_), key, ..] if call.callee_name() == Some("bind") => {
                self.module_with_key(key)
            }
            _ => None,
        }
    }

    fn module_with_key(&mut self, key: &Argument<'a>) -> Option<NodeId> {
        match key {
            Argument::NumericLiteral(key) => Some(self.bundled_module(key.value, key.span.start)),
            Argument::StringLiteral(key) => Some(self.bundled_module(key.value, key.span.start)),
            _ => None,
        }
    }

    fn bundled_module(&mut self, key: impl Display, at: u32) -> NodeId {
        self.invented(format_args!("#module {key}"), at)
    }
}

/// All that a function does, if that is one expression.
fn only_expression<'e, 'a>(function: &'e Expression<'a>) -> Option<&'e Expression<'a>> {
    let body: &FunctionBody<'a> = match function {
        Expression::FunctionExpression(function) => function.body.as_ref()?,
        Expression::ArrowFunctionExpression(arrow) => match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => body,
            result => return result.as_expression(),
        },
        _ => return None,
    };
    match body.statements.as_slice() {
        [Statement::ExpressionStatement(only)] => Some(&only.expression),
        _ => None,
    }
}

fn exports_a_call(expression: &Expression<'_>) -> bool {
    let Expression::AssignmentExpression(assignment) = expression else {
        return false;
    };
    assignment.left.as_member_expression().and_then(member_name) == Some("exports")
        && assignment.right.is_call_expression()
}

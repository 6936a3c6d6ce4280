//! Strings, and the ways to put them together.

use std::sync::LazyLock;

use regex::bytes::Regex;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{
    Expr, ExprBytesLiteral, ExprCall, ExprFString, ExprStringLiteral, FStringPart,
    InterpolatedStringElement,
};
use ruff_text_size::Ranged;

use super::{PythonLowering, arguments, end, items, start};
use crate::base::text::pattern;
use crate::code::program::{Graph, NodeId};

static FORMAT_HOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^}]*\}"));
pub static PERCENT_HOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%(\([^)]*\))?[^a-z%]*[a-z]"));

impl<'a> PythonLowering<'a> {
    pub(super) fn literal(&mut self, value: &str, written: &impl Ranged) -> NodeId {
        self.graph.literal(value, start(written)..end(written))
    }

    pub(super) fn bytes(&mut self, bytes: &ExprBytesLiteral) -> NodeId {
        let value: Vec<u8> = bytes.value.bytes().collect();
        self.literal(&String::from_utf8_lossy(&value), bytes)
    }

    pub(super) fn f_string(&mut self, string: &'a ExprFString) -> NodeId {
        let first = self.operands.len();
        for part in &string.value {
            match part {
                FStringPart::Literal(plain) => {
                    let value = self.literal(&plain.value, plain);
                    self.operands.push(value);
                }
                FStringPart::FString(formatted) => {
                    for element in &formatted.elements {
                        let value = self.string_element(element);
                        self.operands.push(value);
                    }
                }
            }
        }
        self.gather(first, Graph::concat)
    }

    pub(super) fn string_element(&mut self, element: &'a InterpolatedStringElement) -> NodeId {
        let hole = match element {
            InterpolatedStringElement::Literal(plain) => return self.literal(&plain.value, plain),
            InterpolatedStringElement::Interpolation(hole) => hole,
        };
        if let Some(format) = &hole.format_spec {
            for inner in &format.elements {
                self.visit_interpolated_string_element(inner);
            }
        }
        self.value(&hole.expression)
    }

    /// `"…".format(…)` and `"".join([…])`. `None` for any other call, of which nothing is lowered then.
    pub(super) fn string_method(&mut self, call: &'a ExprCall) -> Option<NodeId> {
        let method = call.func.as_attribute_expr()?;
        let string = method.value.as_string_literal_expr()?;
        match (method.attr.as_str(), &*call.arguments.args) {
            ("format", _) => Some(self.filled(string, &FORMAT_HOLE, arguments(call))),
            ("join", [list]) if string.value.is_empty() && call.arguments.keywords.is_empty() => {
                Some(self.combine(items(list)?, Graph::concat))
            }
            _ => None,
        }
    }

    /// The values are not matched to the template's holes.
    pub(super) fn filled(
        &mut self,
        template: &ExprStringLiteral,
        hole: &Regex,
        values: impl IntoIterator<Item = &'a Expr>,
    ) -> NodeId {
        let given = self.combine(values, Graph::derived);
        let first = self.operands.len();
        for piece in hole.split(template.value.to_str().as_bytes()) {
            let piece = self.literal(&String::from_utf8_lossy(piece), template);
            self.operands.extend([piece, given]);
        }
        if self.operands.len() > first + 2 {
            self.operands.pop();
        }
        self.gather(first, Graph::concat)
    }
}

//! The value of each kind of expression.

use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, BinaryExpression, ChainElement, ConditionalExpression,
    Expression, LogicalExpression, ObjectExpression, ObjectPropertyKind, PropertyKey,
    SequenceExpression, SpreadElement, StringLiteral, TemplateLiteral,
};
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_syntax::operator::{BinaryOperator, LogicalOperator};

use super::Lowering;
use crate::code::program::{Graph, NodeId};

impl<'a> Lowering<'a, '_> {
    pub(super) fn optional_value(&mut self, expression: Option<&Expression<'a>>) -> NodeId {
        expression.map_or(NodeId::UNKNOWN, |expression| self.value(expression))
    }

    pub(super) fn value(&mut self, expression: &Expression<'a>) -> NodeId {
        let expression = expression.get_inner_expression();
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        }
        match expression {
            Expression::Identifier(name) => self.graph.name(&name.name, name.span.start),
            Expression::ThisExpression(this) if self.this_depth == 0 => {
                self.graph.name("globalThis", this.span.start)
            }
            Expression::StringLiteral(string) => self.string(string),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function_expression(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::CallExpression(call) => self.call(call),
            Expression::NewExpression(new) => self.construction(new),
            Expression::TaggedTemplateExpression(tagged) => self.tagged_template(tagged),
            Expression::ImportExpression(import) => {
                let specifier = self.value(&import.source);
                self.optional_value(import.options.as_ref());
                self.graph.module(specifier, import.span.start)
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(inner) => self.value(&inner.expression),
                member => member
                    .as_member_expression()
                    .map_or(NodeId::UNKNOWN, |member| self.member(member)),
            },
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::AwaitExpression(awaited) => self.value(&awaited.argument),
            // Compilers turn `await` into `yield`.
            Expression::YieldExpression(yielded) => self.optional_value(yielded.argument.as_ref()),
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::ConditionalExpression(conditional) => self.conditional(conditional),
            Expression::SequenceExpression(sequence) => self.sequence(sequence),
            _ => {
                walk_js::walk_expression(self, expression);
                NodeId::UNKNOWN
            }
        }
    }

    pub(super) fn push_value(&mut self, expression: &Expression<'a>) {
        let value = self.value(expression);
        self.operands.push(value);
    }

    pub(super) fn string(&mut self, string: &StringLiteral<'a>) -> NodeId {
        self.graph
            .literal(&string.value, string.span.start..string.span.end)
    }

    pub(super) fn template(&mut self, template: &TemplateLiteral<'a>) -> NodeId {
        let start = self.operands.len();
        let mut holes = template.expressions.iter();
        for part in &template.quasis {
            let text = part.value.cooked.unwrap_or(part.value.raw);
            let literal = self.graph.literal(&text, part.span.start..part.span.end);
            if template.expressions.is_empty() {
                return literal;
            }
            self.operands.push(literal);
            if let Some(hole) = holes.next() {
                self.push_value(hole);
            }
        }
        self.gather(start, Graph::concat)
    }

    fn array(&mut self, array: &ArrayExpression<'a>) -> NodeId {
        let start = self.operands.len();
        for (position, element) in array.elements.iter().enumerate() {
            let item = self.element(element);
            self.operands.push(item);
            if let Some(function) = element.as_expression() {
                self.note_bundled_module(position, function);
            }
        }
        self.gather(start, Graph::derived)
    }

    pub(super) fn element(&mut self, element: &ArrayExpressionElement<'a>) -> NodeId {
        match element {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
            _ => self.optional_value(element.as_expression()),
        }
    }

    pub(super) fn spread(&mut self, spread: &SpreadElement<'a>) -> NodeId {
        let whole = self.value(&spread.argument);
        self.graph.derived(&[whole])
    }

    fn object(&mut self, object: &ObjectExpression<'a>) -> NodeId {
        let start = self.operands.len();
        let mut members = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => self.push_value(&spread.argument),
                ObjectPropertyKind::ObjectProperty(property) => {
                    self.visit_property_key(&property.key);
                    let value = self.value(&property.value);
                    self.operands.push(value);
                    if let PropertyKey::StaticIdentifier(name) = &property.key {
                        members.push((name.name.as_str(), value));
                    }
                    if property.value.is_function()
                        && let Some(key) = property.key.static_name()
                    {
                        self.note_bundled_module(key, &property.value);
                    }
                }
            }
        }
        let value = self.gather(start, Graph::derived);
        self.last_object = (value, members);
        value
    }

    /// A chain nests at its start, so it is walked from its end, in a loop. Only `+` hands its operands on.
    fn binary(&mut self, mut link: &BinaryExpression<'a>) -> NodeId {
        let start = self.operands.len();
        let mut is_joined = true;
        loop {
            is_joined &= link.operator == BinaryOperator::Addition;
            self.operand(&link.right, is_joined);
            match &link.left {
                Expression::BinaryExpression(earlier) => link = earlier,
                _ => break,
            }
        }
        self.operand(&link.left, is_joined);
        self.operands[start..].reverse();
        self.gather(start, Graph::concat)
    }

    /// What stands before `&&` is only tested.
    fn logical(&mut self, mut link: &LogicalExpression<'a>) -> NodeId {
        let start = self.operands.len();
        let mut is_result = true;
        loop {
            self.operand(&link.right, is_result);
            is_result &= link.operator != LogicalOperator::And;
            match &link.left {
                Expression::LogicalExpression(earlier) => link = earlier,
                _ => break,
            }
        }
        self.operand(&link.left, is_result);
        self.operands[start..].reverse();
        self.gather(start, Graph::either)
    }

    fn operand(&mut self, expression: &Expression<'a>, is_handed_on: bool) {
        if is_handed_on {
            self.push_value(expression);
        } else {
            self.visit_expression(expression);
        }
    }

    fn conditional(&mut self, mut branch: &ConditionalExpression<'a>) -> NodeId {
        let start = self.operands.len();
        loop {
            self.visit_expression(&branch.test);
            self.push_value(&branch.consequent);
            match &branch.alternate {
                Expression::ConditionalExpression(next) => branch = next,
                _ => break,
            }
        }
        self.push_value(&branch.alternate);
        self.gather(start, Graph::either)
    }

    fn sequence(&mut self, sequence: &SequenceExpression<'a>) -> NodeId {
        let mut last = NodeId::UNKNOWN;
        for expression in &sequence.expressions {
            last = self.value(expression);
        }
        last
    }
}

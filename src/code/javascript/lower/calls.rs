//! Calls, and the built-in methods whose meaning depends on how they are written.

use oxc_ast::ast::{
    Argument, ArrayExpression, CallExpression, Expression, NewExpression, StringLiteral,
    TaggedTemplateExpression,
};
use oxc_span::GetSpan;
use oxc_syntax::operator::BinaryOperator;

use super::Lowering;
use super::members::{is_exports, member_name, name_offset};
use crate::code::program::{Graph, NodeId};

/// Fewer are a line end or a surrogate pair.
const FEWEST_CHARACTER_CODES: usize = 4;

impl<'a> Lowering<'a, '_> {
    pub(super) fn call(&mut self, call: &CallExpression<'a>) -> NodeId {
        let arguments = call.arguments.as_slice();
        let Some((object, method)) = method_of(&call.callee) else {
            let value = self.plain_call(&call.callee, arguments);
            return match self.loaded_from_bundle(call) {
                Some(module) => self.graph.either(&[value, module]),
                None => value,
            };
        };
        // `Function.bind.apply(f, …)` binds `f`, and not `Function`.
        let is_borrowed_bind = || method_of(object).is_some_and(|(_, name)| name == "bind");
        match (method, arguments) {
            ("apply", [function, this, list]) if object.is_specific_id("Reflect") => {
                self.reflected(function, Some(this), list)
            }
            ("construct", [function, list]) if object.is_specific_id("Reflect") => {
                self.reflected(function, None, list)
            }
            ("call", [this, rest @ ..]) if !this.is_spread() && !is_borrowed_bind() => {
                let value = self.plain_call(object, rest);
                self.with_this(value, this)
            }
            ("apply", [this, list]) if !is_borrowed_bind() => {
                let value = self.applied(object, list);
                self.with_this(value, this)
            }
            ("defineProperty", [target, Argument::StringLiteral(name), _])
                if target.as_expression().is_some_and(is_exports) =>
            {
                let value = self.plain_call(&call.callee, arguments);
                self.export_property(&name.value, name.span.start);
                value
            }
            ("concat", _) => {
                let start = self.operands.len();
                self.push_value(object);
                self.push_arguments(arguments);
                self.gather(start, Graph::concat)
            }
            ("join", [Argument::StringLiteral(separator)])
                if let Expression::ArrayExpression(parts) = object =>
            {
                self.joined(parts, separator)
            }
            ("then" | "map", [callback, ..]) if let Some(callback) = callback.as_expression() => {
                self.mapped(call, callback)
            }
            _ => self.plain_call(&call.callee, arguments),
        }
    }

    pub(super) fn construction(&mut self, new: &NewExpression<'a>) -> NodeId {
        let Some(resolve) = resolve_parameter(new) else {
            return self.plain_call(&new.callee, &new.arguments);
        };
        let promised = self.graph.temporary();
        self.promises.push((resolve, promised));
        self.plain_call(&new.callee, &new.arguments);
        self.promises.pop();
        promised
    }

    pub(super) fn tagged_template(&mut self, tagged: &TaggedTemplateExpression<'a>) -> NodeId {
        let tag = self.value(&tagged.tag);
        let text = self.template(&tagged.quasi);
        self.graph.call(tag, &[text], last_name_offset(&tagged.tag))
    }

    fn plain_call(&mut self, callee: &Expression<'a>, arguments: &[Argument<'a>]) -> NodeId {
        let start = self.operands.len();
        let function = self.callee(callee, || are_character_data(arguments));
        self.push_arguments(arguments);
        if let Some(&(resolve, promised)) = self.promises.last()
            && callee.is_specific_id(resolve)
            && let Some(&value) = self.operands.get(start)
        {
            self.graph.assign(promised, value);
        }
        self.gather(start, |graph, arguments| {
            graph.call(function, arguments, last_name_offset(callee))
        })
    }

    /// `String.fromCharCode` is mostly ordinary text handling. Where it is given data, it becomes the global
    /// of that name, which the table lists as decoding.
    fn callee(&mut self, callee: &Expression<'a>, is_given_data: impl Fn() -> bool) -> NodeId {
        match method_of(callee) {
            Some((object, name @ ("fromCharCode" | "fromCodePoint")))
                if object.is_specific_id("String") && is_given_data() =>
            {
                self.graph.name(name, last_name_offset(callee))
            }
            _ => self.value(callee),
        }
    }

    fn applied(&mut self, callee: &Expression<'a>, list: &Argument<'a>) -> NodeId {
        let start = self.operands.len();
        let function = self.callee(callee, || true);
        if let Argument::ArrayExpression(array) = list {
            for element in &array.elements {
                let argument = self.element(element);
                self.operands.push(argument);
            }
        } else {
            let list = self.argument(list);
            let items = self.graph.derived(&[list]);
            self.operands.push(items);
        }
        self.gather(start, |graph, arguments| {
            graph.call(function, arguments, last_name_offset(callee))
        })
    }

    fn reflected(
        &mut self,
        function: &Argument<'a>,
        this: Option<&Argument<'a>>,
        list: &Argument<'a>,
    ) -> NodeId {
        let value = match function.as_expression() {
            Some(function) => self.applied(function, list),
            None => {
                let parts = [self.argument(function), self.argument(list)];
                self.graph.derived(&parts)
            }
        };
        this.map_or(value, |this| self.with_this(value, this))
    }

    /// A borrowed method may return some part of the object that it is given as `this`.
    fn with_this(&mut self, value: NodeId, this: &Argument<'a>) -> NodeId {
        let object = self.argument(this);
        let part = self.graph.index(object, NodeId::UNKNOWN, this.span().start);
        self.graph.either(&[value, part])
    }

    fn joined(&mut self, parts: &ArrayExpression<'a>, separator: &StringLiteral<'a>) -> NodeId {
        let start = self.operands.len();
        for (position, part) in parts.elements.iter().enumerate() {
            if position > 0 {
                let between = part.span().start;
                let separator = self.graph.literal(&separator.value, between..between);
                self.operands.push(separator);
            }
            let part = self.element(part);
            self.operands.push(part);
        }
        self.gather(start, Graph::concat)
    }

    /// `then` and `map` give what their first argument returns.
    fn mapped(&mut self, call: &CallExpression<'a>, callback: &Expression<'a>) -> NodeId {
        let start = self.operands.len();
        let at = last_name_offset(&call.callee);
        let method = self.value(&call.callee);
        self.push_arguments(&call.arguments);
        let result = match self.operands.get(start) {
            Some(&function) if callback.is_function() => self.graph.call(function, &[], at),
            _ => self.loaded_later(callback).unwrap_or(NodeId::UNKNOWN),
        };
        let value = self.gather(start, |graph, arguments| graph.call(method, arguments, at));
        self.graph.either(&[result, value])
    }

    fn push_arguments(&mut self, arguments: &[Argument<'a>]) {
        for argument in arguments {
            let value = self.argument(argument);
            self.operands.push(value);
        }
    }

    fn argument(&mut self, argument: &Argument<'a>) -> NodeId {
        match argument {
            Argument::SpreadElement(spread) => self.spread(spread),
            _ => self.optional_value(argument.as_expression()),
        }
    }
}

/// The object and the name in `object.name`.
fn method_of<'e, 'a>(callee: &'e Expression<'a>) -> Option<(&'e Expression<'a>, &'a str)> {
    let member = callee.as_member_expression()?;
    Some((member.object(), member_name(member)?))
}

fn last_name_offset(callee: &Expression<'_>) -> u32 {
    let callee = match callee.get_inner_expression() {
        Expression::SequenceExpression(sequence) => sequence.expressions.last().unwrap_or(callee),
        inner => inner,
    };
    callee
        .as_member_expression()
        .map_or(callee.span().start, name_offset)
}

/// The name of the first parameter in `new Promise(resolve => …)`.
fn resolve_parameter<'a>(new: &NewExpression<'a>) -> Option<&'a str> {
    let parameters = match new
        .arguments
        .first()
        .filter(|_| new.callee.is_specific_id("Promise"))?
    {
        Argument::FunctionExpression(function) => &function.params,
        Argument::ArrowFunctionExpression(arrow) => &arrow.params,
        _ => return None,
    };
    Some(
        parameters
            .items
            .first()?
            .pattern
            .get_binding_identifier()?
            .name
            .as_str(),
    )
}

/// A whole list, a run of numbers, or a code that is unmasked with a key.
fn are_character_data(arguments: &[Argument<'_>]) -> bool {
    match arguments {
        [Argument::SpreadElement(_)] => true,
        [Argument::BinaryExpression(code)] => code.operator == BinaryOperator::BitwiseXOR,
        codes => {
            codes.len() >= FEWEST_CHARACTER_CODES
                && codes
                    .iter()
                    .all(|code| matches!(code, Argument::NumericLiteral(_)))
        }
    }
}

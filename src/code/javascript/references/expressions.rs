//! Members, calls, objects, functions and classes.

use oxc_ast::ast::{
    Argument, ArrowFunctionExpression, AssignmentExpression, AssignmentTarget, CallExpression,
    ChainElement, Class, ClassElement, Expression, Function, MemberExpression, ObjectExpression,
    ObjectPropertyKind, TSTypeAnnotation,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, Span};

use super::Reader;
use crate::code::javascript::interface::is_interop_helper;
use crate::code::syntax::{Arguments, Declared, Literal, Loader, MentionId, Step};

/// They take the name of a module, which must exist.
const MODULE_NAMERS: [[&str; 2]; 3] = [["require", "resolve"], ["jest", "mock"], ["vi", "mock"]];

impl<'a> Reader<'_> {
    pub(super) fn value(&mut self, expression: &Expression<'a>) -> MentionId {
        let offset = expression.span().start as usize;
        let step = match expression {
            Expression::Identifier(name) => return self.name(name),
            Expression::ThisExpression(_) => Step::Instance(self.class.unwrap_or_default()),
            Expression::Super(_) => Step::Super(self.class.unwrap_or_default()),
            Expression::CallExpression(call) => return self.call(call),
            Expression::NewExpression(new) => {
                let made = Arguments {
                    has_new: true,
                    ..Arguments::default()
                };
                return self.invoke(&new.callee, &new.arguments, made);
            }
            Expression::ChainExpression(chain) => return self.chain(&chain.expression),
            Expression::AwaitExpression(it) => Step::Awaited(self.value(&it.argument)),
            Expression::ImportExpression(import) => match &import.source {
                Expression::StringLiteral(specifier) => {
                    return self.module(specifier, Loader::Import);
                }
                computed => self.computed_module(computed),
            },
            Expression::AssignmentExpression(assignment) => return self.assign(assignment),
            Expression::ObjectExpression(object) => return self.object(object),
            Expression::ClassExpression(class) => return self.class(class),
            Expression::FunctionExpression(function) => return self.plain_function(function),
            Expression::ArrowFunctionExpression(arrow) => return self.arrow(arrow),
            Expression::TSAsExpression(cast) => Step::Variable(vec![
                self.of_type(&cast.type_annotation),
                self.value(&cast.expression),
            ]),
            Expression::TSNonNullExpression(it) => return self.value(&it.expression),
            // Compilers write a call of an import as `(0, a.b)()`.
            Expression::SequenceExpression(all) => {
                return all
                    .expressions
                    .iter()
                    .fold(MentionId::UNKNOWN, |_, it| self.value(it));
            }
            Expression::StringLiteral(it) => {
                Step::Literal(Literal::Text(Some(it.value.to_string())))
            }
            Expression::NumericLiteral(_) => Step::Literal(Literal::Number),
            Expression::LogicalExpression(it) => {
                Step::Variable(vec![self.value(&it.left), self.value(&it.right)])
            }
            _ if let Some(member) = expression.as_member_expression() => {
                return self.member(member);
            }
            _ => {
                walk::walk_expression(self, expression);
                let is_builtin = matches!(
                    expression,
                    Expression::ArrayExpression(_) | Expression::TemplateLiteral(_)
                );
                if !is_builtin && (!expression.is_literal() || expression.is_null()) {
                    return MentionId::UNKNOWN;
                }
                Step::Literal(Literal::Other)
            }
        };
        self.out.add(step, offset)
    }

    fn chain(&mut self, chain: &ChainElement<'a>) -> MentionId {
        match chain {
            ChainElement::CallExpression(call) => self.call(call),
            ChainElement::TSNonNullExpression(it) => self.value(&it.expression),
            _ => self.member(chain.to_member_expression()),
        }
    }

    fn member(&mut self, member: &MemberExpression<'a>) -> MentionId {
        let object = self.value(member.object());
        let offset = last_byte(member.span());
        match member {
            MemberExpression::PrivateFieldExpression(it) => {
                self.out
                    .member(object, &format!("#{}", it.field.name), offset)
            }
            _ if let Some(name) = member.static_property_name() => {
                self.out.member(object, name, offset)
            }
            _ => {
                if let MemberExpression::ComputedMemberExpression(it) = member {
                    self.value(&it.expression);
                }
                self.out.add(Step::ComputedMember(object), offset)
            }
        }
    }

    fn call(&mut self, call: &CallExpression<'a>) -> MentionId {
        if let Some(arguments) = &call.type_arguments {
            self.visit_ts_type_parameter_instantiation(arguments);
        }
        let arguments = Arguments {
            has_new: call.callee.is_super(),
            type_count: call.type_arguments.as_ref().map(|it| it.params.len()),
            ..Arguments::default()
        };
        let first = call.arguments.first().and_then(Argument::as_expression);
        match (call.common_js_require(), first) {
            (Some(specifier), _) => self.module(specifier, Loader::Require),
            (None, Some(computed)) if call.callee.is_specific_id("require") => {
                let step = self.computed_module(computed);
                self.out.add(step, call.span.start as usize)
            }
            (None, Some(Expression::StringLiteral(specifier)))
                if MODULE_NAMERS
                    .iter()
                    .any(|[object, name]| call.callee.is_specific_member_access(object, name)) =>
            {
                self.module(specifier, Loader::Import);
                self.invoke(&call.callee, &call.arguments, arguments)
            }
            (None, Some(module)) if is_interop_helper(&call.callee) => {
                let module = self.value(module);
                self.out
                    .add(Step::WithDefault(module), call.span.start as usize)
            }
            _ => self.invoke(&call.callee, &call.arguments, arguments),
        }
    }

    fn computed_module(&mut self, specifier: &Expression<'a>) -> Step {
        self.value(specifier);
        Step::ComputedModule
    }

    fn invoke(
        &mut self,
        written: &Expression<'a>,
        given: &[Argument<'a>],
        mut arguments: Arguments,
    ) -> MentionId {
        let callee = self.value(written);
        for argument in given {
            arguments.has_spread |= argument.is_spread();
            match argument.as_expression() {
                Some(it) if !arguments.has_spread => arguments.positional.push(self.value(it)),
                _ => self.visit_argument(argument),
            }
        }
        self.out
            .add(Step::Call { callee, arguments }, last_byte(written.span()))
    }

    fn assign(&mut self, assignment: &AssignmentExpression<'a>) -> MentionId {
        let value = self.value(&assignment.right);
        if let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left {
            let variable = self.variable(self.symbol(name));
            self.out.assign(variable, value);
            return value;
        }
        let Some(member) = assignment.left.as_member_expression() else {
            self.visit_assignment_target(&assignment.left);
            return value;
        };
        let is_exports = |it: &Expression<'_>| {
            it.is_specific_id("exports") || it.is_specific_member_access("module", "exports")
        };
        match (member.object(), member.static_property_name()) {
            (object, Some("exports")) if object.is_specific_id("module") => {
                self.export(Declared::WHOLE, value);
            }
            (object, Some(name)) if is_exports(object) => self.export(name, value),
            (Expression::ThisExpression(_), Some(name)) => {
                self.out.define(self.class.unwrap_or_default(), name, value);
            }
            // A member that is set need not exist.
            (object, _) => self.visit_expression(object),
        }
        value
    }

    fn object(&mut self, object: &ObjectExpression<'a>) -> MentionId {
        let mut members = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(it) => {
                    self.visit_property_key(&it.key);
                    let value = self.value(&it.value);
                    members.extend(it.key.static_name().map(|name| (name.into(), value)));
                }
                ObjectPropertyKind::SpreadProperty(it) => {
                    let whole = self.value(&it.argument);
                    members.push((String::new(), whole));
                    self.out
                        .add(Step::ComputedMember(whole), it.span.start as usize);
                }
            }
        }
        self.out
            .add(Step::Object(members), object.span.start as usize)
    }

    /// It has a `this` of its own.
    pub(super) fn plain_function(&mut self, function: &Function<'a>) -> MentionId {
        let outer = self.class.take();
        let own = self.method(function);
        self.class = outer;
        if let Some(name) = &function.id {
            self.bind(name, own);
        }
        own
    }

    fn arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) -> MentionId {
        self.function(arrow.return_type.as_deref(), arrow.span, |reader| {
            reader.visit_formal_parameters(&arrow.params);
            match arrow.body.as_expression() {
                Some(returned) => reader.give_back(returned),
                None => reader.visit_arrow_function_body(&arrow.body),
            }
        })
    }

    fn method(&mut self, function: &Function<'a>) -> MentionId {
        self.function(function.return_type.as_deref(), function.span, |reader| {
            walk::walk_function(reader, function, ScopeFlags::Function);
        })
    }

    fn function(
        &mut self,
        declared: Option<&TSTypeAnnotation<'a>>,
        span: Span,
        read: impl FnOnce(&mut Self),
    ) -> MentionId {
        let declared = self.annotated(declared);
        let result = self.out.add(Step::Variable(vec![declared]), 0);
        let outer = self.result.replace(result);
        read(self);
        self.result = outer;
        self.out.add(
            Step::Function {
                signature: None,
                result,
            },
            span.start as usize,
        )
    }

    pub(super) fn class(&mut self, class: &Class<'a>) -> MentionId {
        self.visit_decorators(&class.decorators);
        let mut bases =
            Vec::from_iter(class.heritage.as_ref().map(|it| self.value(&it.expression)));
        for contract in &class.implements {
            let base = self.type_name(&contract.expression);
            self.type_arguments(base, contract.type_arguments.as_deref(), contract.span);
            bases.push(base);
        }
        let own = self.out.class(bases, class.span.start as usize);
        let outer = self.class.replace(own);
        for element in &class.body.body {
            let value = match element {
                ClassElement::MethodDefinition(it) => {
                    self.visit_decorators(&it.decorators);
                    self.method(&it.value)
                }
                ClassElement::PropertyDefinition(it) => {
                    self.visit_decorators(&it.decorators);
                    let mut choices = vec![self.annotated(it.type_annotation.as_deref())];
                    choices.extend(it.value.as_ref().map(|value| self.value(value)));
                    self.out.add(Step::Variable(choices), 0)
                }
                _ => {
                    self.visit_class_element(element);
                    continue;
                }
            };
            self.out
                .define(own, &element.static_name().unwrap_or_default(), value);
        }
        self.class = outer;
        if let Some(name) = &class.id {
            self.bind(name, own);
        }
        own
    }
}

/// In a chain over several lines, each step is reported at its own.
fn last_byte(span: Span) -> usize {
    span.end.saturating_sub(1) as usize
}

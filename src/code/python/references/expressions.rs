//! Members, calls and annotations.

use super::{Reader, ScopeKind, VERSION_TESTS};
use crate::code::python::interface::last_word;
use crate::code::syntax::{Arguments, Literal, Loader, MentionId, ResultUse, Step};
use ruff_python_ast::visitor::{self};
use ruff_python_ast::{Expr, ExprCall, Operator};
use ruff_text_size::Ranged;

impl<'a> Reader<'a> {
    pub(super) fn value(&mut self, expression: &'a Expr) -> MentionId {
        let offset = expression.start().into();
        match expression {
            Expr::Name(name) if name.ctx.is_load() => return self.lookup(&name.id, offset),
            Expr::Name(name) => self.bind(&name.id, MentionId::UNKNOWN),
            Expr::Attribute(attribute) => {
                let object = self.value(&attribute.value);
                return self
                    .out
                    .member(object, &attribute.attr, attribute.attr.start().into());
            }
            Expr::If(choice) => self.choose(expression, &choice.test),
            Expr::BoolOp(choice) => self.choose(expression, &choice.values[0]),
            Expr::Call(call) => return self.call(call, ResultUse::Kept),
            Expr::Await(awaited) => {
                let value = match &*awaited.value {
                    Expr::Call(call) => self.call(call, ResultUse::Awaited),
                    other => self.value(other),
                };
                return self.out.add(Step::Awaited(value), offset);
            }
            Expr::StringLiteral(string) => self.dotted_string(string.value.to_str(), offset),
            Expr::Lambda(_)
            | Expr::ListComp(_)
            | Expr::SetComp(_)
            | Expr::DictComp(_)
            | Expr::Generator(_) => {
                self.inside(ScopeKind::Plain, |reader| {
                    let parameters = expression
                        .as_lambda_expr()
                        .and_then(|it| it.parameters.as_deref());
                    for parameter in parameters.into_iter().flatten() {
                        reader.bind(parameter.name(), MentionId::UNKNOWN);
                    }
                    visitor::walk_expr(reader, expression);
                });
            }
            _ => visitor::walk_expr(self, expression),
        }
        let is_builtin = matches!(
            expression,
            Expr::List(_)
                | Expr::Dict(_)
                | Expr::Set(_)
                | Expr::FString(_)
                | Expr::ListComp(_)
                | Expr::DictComp(_)
        );
        if is_builtin || expression.is_literal_expr() {
            self.out.add(Step::Literal(Literal::Other), offset)
        } else {
            MentionId::UNKNOWN
        }
    }

    fn choose(&mut self, choice: &'a Expr, test: &Expr) {
        let was_guarded = self.out.is_guarded;
        self.out.is_guarded |= self.has_any(test, &VERSION_TESTS);
        visitor::walk_expr(self, choice);
        self.out.is_guarded = was_guarded;
    }

    fn call(&mut self, call: &'a ExprCall, result: ResultUse) -> MentionId {
        let callee = self.value(&call.func);
        let arguments = Arguments {
            result,
            ..self.arguments(call)
        };
        // In a chain of calls, each is reported at its own name.
        let offset = call.func.end().to_usize() - 1;
        let string = |position: usize| {
            Some(
                call.arguments
                    .args
                    .get(position)?
                    .as_string_literal_expr()?
                    .value
                    .to_str(),
            )
        };
        match (
            last_word(&call.func),
            &arguments.positional[..],
            self.kind(),
        ) {
            (
                Some("super"),
                _,
                ScopeKind::Function {
                    class: Some(class), ..
                },
            ) => self.out.add(Step::Super(class), offset),
            (Some("getattr"), &[object, _], _) if let Some(name) = string(1) => {
                self.out.member(object, name, offset)
            }
            // With a default, the name need not exist.
            (Some("getattr"), [_, _, _], _) if string(1).is_some() => MentionId::UNKNOWN,
            (Some("partial"), &[function, ref given @ ..], _) => {
                let arguments = Arguments {
                    positional: given.to_vec(),
                    has_spread: true,
                    has_named_spread: true,
                    ..arguments
                };
                self.out.add(
                    Step::Call {
                        callee: function,
                        arguments,
                    },
                    offset,
                );
                MentionId::UNKNOWN
            }
            (Some("getattr"), &[object, ..], _) => {
                self.out.add(Step::ComputedMember(object), offset)
            }
            (Some("import_module"), _, _) if let Some(name) = string(0) => {
                self.out.module(name, Loader::Import, offset)
            }
            (Some("import_module" | "__import__"), _, _) => {
                self.out.add(Step::ComputedModule, offset)
            }
            _ => self.out.add(Step::Call { callee, arguments }, offset),
        }
    }

    fn arguments(&mut self, call: &'a ExprCall) -> Arguments {
        let mut arguments = Arguments::default();
        for argument in &call.arguments.args {
            let value = self.value(argument);
            arguments.has_spread |= argument.is_starred_expr();
            arguments
                .positional
                .extend((!arguments.has_spread).then_some(value));
        }
        for keyword in &call.arguments.keywords {
            self.value(&keyword.value);
            arguments.has_named_spread |= keyword.arg.is_none();
            arguments
                .named
                .extend(keyword.arg.as_ref().map(ToString::to_string));
        }
        arguments
    }

    /// Frameworks and mocks take `"package.module.Class"`.
    fn dotted_string(&mut self, content: &str, offset: usize) {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let mut words = content.split('.');
        if content.matches('.').count() > 1 && words.clone().all(is_word) {
            let top = self
                .out
                .module(words.next().unwrap_or_default(), Loader::Import, offset);
            words.fold(top, |object, word| self.out.member(object, word, offset));
        }
    }

    /// A value of the type that an annotation names.
    pub(super) fn annotated(&mut self, annotation: &'a Expr) -> MentionId {
        match annotation {
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                let choices = vec![self.annotated(&union.left), self.annotated(&union.right)];
                self.out.add(Step::Variable(choices), 0)
            }
            Expr::Subscript(generic) if last_word(annotation) == Some("Optional") => {
                self.annotated(&generic.slice)
            }
            _ => {
                let class = self.class_named_by(annotation);
                self.out.instance(class)
            }
        }
    }

    /// `A[T]` is `A`.
    pub(super) fn class_named_by(&mut self, written: &'a Expr) -> MentionId {
        let Expr::Subscript(generic) = written else {
            return self.value(written);
        };
        self.value(&generic.slice);
        self.value(&generic.value)
    }
}

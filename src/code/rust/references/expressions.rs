//! Calls, fields, struct literals and blocks.

use ra_ap_syntax::ast::{self, Expr, HasArgList};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

use super::Reader;
use crate::code::syntax::{Arguments, Declared, Literal, MentionId, ResultUse, Step};

const UNWRAPPERS: [&str; 5] = [
    "unwrap",
    "expect",
    "unwrap_or",
    "unwrap_or_else",
    "unwrap_or_default",
];

impl Reader {
    pub(super) fn value(&mut self, expression: Option<Expr>) -> MentionId {
        let Some(expression) = expression else {
            return MentionId::UNKNOWN;
        };
        let node = expression.syntax();
        let step = match &expression {
            Expr::PathExpr(it) => return self.path(it.path()),
            Expr::RefExpr(it) => return self.value(it.expr()),
            Expr::ParenExpr(it) => return self.value(it.expr()),
            Expr::TryExpr(it) => Step::Unwrapped(self.value(it.expr())),
            Expr::AwaitExpr(it) => Step::Awaited(self.value(it.expr())),
            Expr::Literal(it) => Step::Literal(match it.kind() {
                ast::LiteralKind::IntNumber(_) | ast::LiteralKind::FloatNumber(_) => {
                    Literal::Number
                }
                ast::LiteralKind::String(_) => Literal::Text(None),
                _ => Literal::Other,
            }),
            Expr::FieldExpr(it) => {
                let object = self.value(it.expr());
                return self.member(object, it.name_ref(), |name| Declared::field_name(name));
            }
            Expr::CallExpr(it) => Step::Call {
                callee: self.value(it.expr()),
                arguments: self.arguments(it),
            },
            Expr::MethodCallExpr(it) => return self.method_call(it),
            Expr::RecordExpr(it) => self.record(it),
            Expr::MatchExpr(it) => return self.choose(it),
            Expr::LetExpr(it) => {
                let value = self.value(it.expr());
                self.pattern(it.pat(), value);
                return MentionId::UNKNOWN;
            }
            Expr::MacroExpr(it) => {
                self.walk(it.syntax());
                return MentionId::UNKNOWN;
            }
            Expr::ForExpr(it) => {
                self.value(it.iterable());
                let body = it.syntax().last_child();
                return self.in_scope(it.pat().iter().map(AstNode::syntax).chain(&body).cloned());
            }
            _ => return self.in_scope(node.children()),
        };
        self.out.add(step, self.offset(node))
    }

    /// The variables that these declare end with them.
    fn in_scope(&mut self, parts: impl Iterator<Item = SyntaxNode>) -> MentionId {
        let outer = self.locals.len();
        for part in parts {
            self.visit(&part);
        }
        self.locals.truncate(outer);
        MentionId::UNKNOWN
    }

    pub(super) fn declare_variable(&mut self, statement: &ast::LetStmt) {
        let value = self.typed(statement.ty(), statement.initializer());
        if let Some(otherwise) = statement.let_else() {
            self.walk(otherwise.syntax());
        }
        self.pattern(statement.pat(), value);
    }

    pub(super) fn typed(&mut self, declared: Option<ast::Type>, given: Option<Expr>) -> MentionId {
        let value = self.value(given);
        declared.map_or(value, |it| self.of_type(Some(it)))
    }

    fn member(
        &mut self,
        object: MentionId,
        name: Option<ast::NameRef>,
        key: fn(&str) -> String,
    ) -> MentionId {
        name.map_or(MentionId::UNKNOWN, |it| {
            self.out.member(
                object,
                &key(it.text().trim_start_matches("r#")),
                self.offset(it.syntax()),
            )
        })
    }

    fn method_call(&mut self, call: &ast::MethodCallExpr) -> MentionId {
        let object = self.value(call.receiver());
        for types in call
            .syntax()
            .children()
            .filter_map(ast::GenericArgList::cast)
        {
            self.walk(types.syntax());
        }
        let arguments = Arguments {
            has_receiver: true,
            ..self.arguments(call)
        };
        let Some(name) = call.name_ref() else {
            return MentionId::UNKNOWN;
        };
        let offset = self.offset(name.syntax());
        if UNWRAPPERS.contains(&name.text()) {
            return self.out.add(Step::Unwrapped(object), offset);
        }
        let callee = self.member(object, Some(name), str::to_owned);
        self.out.add(Step::Call { callee, arguments }, offset)
    }

    fn arguments(&mut self, call: &impl HasArgList) -> Arguments {
        let mut arguments = Arguments {
            result: result_use(call.syntax()),
            ..Arguments::default()
        };
        for argument in call.arg_list().into_iter().flat_map(|it| it.args()) {
            // In a macro, this may be a pattern with `..`, or a repetition.
            arguments.has_spread |= self.macro_levels > 0 && argument.syntax().text() == "..";
            let value = self.value(Some(argument));
            arguments
                .positional
                .extend((!arguments.has_spread).then_some(value));
        }
        let has_error = call
            .syntax()
            .children()
            .any(|it| it.children().any(|it| it.kind() == SyntaxKind::ERROR));
        if has_error {
            arguments.positional.clear();
            arguments.has_spread = true;
        }
        arguments
    }

    fn record(&mut self, record: &ast::RecordExpr) -> Step {
        let of = self.path(record.path());
        let list = record.record_expr_field_list();
        let mut names = Vec::new();
        for field in list.iter().flat_map(ast::RecordExprFieldList::fields) {
            self.value(field.expr());
            names.extend(field.field_name().map(Declared::field_name));
        }
        self.value(list.as_ref().and_then(ast::RecordExprFieldList::spread));
        let is_complete = list.is_some_and(|it| it.dotdot_token().is_none());
        Step::Fields {
            of,
            names,
            is_complete,
        }
    }
}

fn result_use(call: &SyntaxNode) -> ResultUse {
    let mut around = call
        .ancestors()
        .skip(1)
        .map(|it| it.kind())
        .filter(|it| *it != SyntaxKind::AWAIT_EXPR);
    match (around.next(), around.next()) {
        (Some(SyntaxKind::EXPR_STMT), _) => ResultUse::Dropped,
        (Some(SyntaxKind::TRY_EXPR), Some(SyntaxKind::EXPR_STMT)) => ResultUse::Checked,
        _ => ResultUse::Kept,
    }
}

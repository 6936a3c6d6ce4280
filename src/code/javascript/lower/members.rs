//! Reading and writing members. Those of `this`, of `exports` and of the global object are variables of the whole file.

use oxc_ast::ast::{Expression, MemberExpression, PropertyKey};
use oxc_ast_visit::VisitJs;
use oxc_span::GetSpan;

use super::Lowering;
use crate::code::program::NodeId;

/// An object whose members are followed one by one.
enum Holder {
    This,
    Exports,
    Global,
}

impl Holder {
    fn of(object: &Expression<'_>) -> Option<Holder> {
        match object.get_inner_expression() {
            Expression::ThisExpression(_) => Some(Holder::This),
            Expression::Identifier(name) => match name.name.as_str() {
                "exports" => Some(Holder::Exports),
                "globalThis" | "global" | "window" => Some(Holder::Global),
                // Compilers keep `this` for inner functions as `_this`, `_this2` and so on.
                name if name.starts_with("_this") => Some(Holder::This),
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn member(&mut self, member: &MemberExpression<'a>) -> NodeId {
        let at = name_offset(member);
        let Some(name) = member_name(member) else {
            let object = self.value(member.object());
            let key = self.optional_value(computed_key(member));
            return self.graph.index(object, key, at);
        };
        let object = self.value(member.object());
        if let Some(global) = global_behind(member.object(), name) {
            return self.graph.name(global, at);
        }
        let value = self.graph.member(object, name, at);
        match Holder::of(member.object()) {
            Some(holder) => {
                let held = self.held(&holder, name, at);
                self.graph.either(&[held, value])
            }
            None => value,
        }
    }

    /// Writing a member does not read it: `process.env.A = b` is no use.
    pub(super) fn store_in_member(&mut self, member: &MemberExpression<'a>, value: NodeId) {
        let at = name_offset(member);
        let name = member_name(member);
        let object = self.value(member.object());
        self.optional_value(computed_key(member));
        match name {
            Some("exports") => {
                self.last_export = value;
                self.export_whole(value);
            }
            Some(name) if is_exports(member.object()) => self.export(name, value),
            _ => {}
        }
        let Some((holder, name)) = Holder::of(member.object()).zip(name) else {
            let filled = self.graph.derived(&[value]);
            if member.object().is_identifier_reference() {
                self.graph.assign(object, filled);
            }
            return;
        };
        let held = self.held(&holder, name, at);
        self.graph.assign(held, value);
        if matches!(holder, Holder::Global) {
            let global = self.graph.name(name, at);
            self.graph.assign(global, value);
        }
    }

    /// A class's field or method.
    pub(super) fn define_field(&mut self, key: &PropertyKey<'a>, value: NodeId) {
        self.visit_property_key(key);
        if let Some(name) = key.name() {
            let field = self.field(&name, key.span().start);
            self.graph.assign(field, value);
        }
    }

    pub(super) fn field(&mut self, name: &str, at: u32) -> NodeId {
        self.held(&Holder::This, name, at)
    }

    fn held(&mut self, holder: &Holder, name: &str, at: u32) -> NodeId {
        let holder = match holder {
            Holder::This => "this",
            Holder::Exports => "exports",
            Holder::Global => "globalThis",
        };
        self.invented(format_args!("{holder}.{name}"), at)
    }
}

/// `exports` or `module.exports`
pub(super) fn is_exports(object: &Expression<'_>) -> bool {
    object.is_specific_id("exports") || object.is_specific_member_access("module", "exports")
}

/// The global that a member is another way to write.
fn global_behind(object: &Expression<'_>, name: &str) -> Option<&'static str> {
    match (object, name) {
        (Expression::ImportMeta(_), "dirname" | "dir") => Some("__dirname"),
        (Expression::ImportMeta(_), "url" | "filename") => Some("__filename"),
        (Expression::ImportMeta(_), "require") => Some("require"),
        (_, "constructor") if is_surely_function(object) => Some("Function"),
        _ => None,
    }
}

/// A function that is written in place, its prototype, or any value's constructor.
fn is_surely_function(value: &Expression<'_>) -> bool {
    match value {
        Expression::CallExpression(call) => {
            call.callee_name() == Some("getPrototypeOf")
                && call
                    .arguments
                    .first()
                    .and_then(|first| first.as_expression())
                    .is_some_and(Expression::is_function)
        }
        _ => {
            value.is_function()
                || value.as_member_expression().and_then(member_name) == Some("constructor")
        }
    }
}

/// `None` if it is computed.
pub(super) fn member_name<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    match member {
        MemberExpression::StaticMemberExpression(member) => Some(member.property.name.as_str()),
        MemberExpression::PrivateFieldExpression(member) => Some(member.field.name.as_str()),
        MemberExpression::ComputedMemberExpression(member) => match &member.expression {
            Expression::StringLiteral(name) => Some(name.value.as_str()),
            _ => None,
        },
    }
}

pub(super) fn name_offset(member: &MemberExpression<'_>) -> u32 {
    match member {
        MemberExpression::StaticMemberExpression(member) => member.property.span.start,
        MemberExpression::PrivateFieldExpression(member) => member.field.span.start,
        MemberExpression::ComputedMemberExpression(member) => member.expression.span().start,
    }
}

fn computed_key<'m, 'a>(member: &'m MemberExpression<'a>) -> Option<&'m Expression<'a>> {
    match member {
        MemberExpression::ComputedMemberExpression(member) => Some(&member.expression),
        _ => None,
    }
}

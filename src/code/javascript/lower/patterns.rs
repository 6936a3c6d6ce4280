//! Where a value goes: into the names that a declaration binds, or into the target of an assignment.

use oxc_ast::ast::{
    ArrayAssignmentTarget, ArrayExpression, AssignmentExpression, AssignmentTarget,
    AssignmentTargetMaybeDefault, AssignmentTargetProperty, AssignmentTargetRest, BindingPattern,
    BindingRestElement, Expression, IdentifierReference, ObjectAssignmentTarget, PropertyKey,
    VariableDeclarator,
};
use oxc_ast_visit::VisitJs;
use oxc_span::GetSpan;
use oxc_syntax::operator::AssignmentOperator;

use super::Lowering;
use crate::code::program::{NodeId, Visibility};

/// Declarations.
impl<'a> Lowering<'a, '_> {
    pub(super) fn bind(
        &mut self,
        pattern: &BindingPattern<'a>,
        value: NodeId,
        visibility: Visibility,
    ) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                let variable = self.declared(&name.name, visibility, name.span.start);
                self.graph.assign(variable, value);
            }
            BindingPattern::AssignmentPattern(defaulted) => {
                let value = self.or_default(value, Some(&defaulted.right));
                self.bind(&defaulted.left, value, visibility);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let member = self.property_of(value, &property.key);
                    self.bind(&property.value, member, visibility);
                }
                self.bind_rest(object.rest.as_deref(), value, visibility);
            }
            BindingPattern::ArrayPattern(array) => {
                let item = self.graph.derived(&[value]);
                for element in array.elements.iter().flatten() {
                    self.bind(element, item, visibility);
                }
                self.bind_rest(array.rest.as_deref(), value, visibility);
            }
        }
    }

    /// `[a, b] = [x, y]`, also through `await Promise.all`. `None` for any other form.
    pub(super) fn bind_item_by_item(
        &mut self,
        declarator: &VariableDeclarator<'a>,
        visibility: Visibility,
    ) -> Option<()> {
        let BindingPattern::ArrayPattern(pattern) = &declarator.id else {
            return None;
        };
        let list = written_list(declarator.init.as_ref()?)?;
        let is_plain = pattern.rest.is_none()
            && pattern.elements.len() == list.elements.len()
            && list.elements.iter().all(|item| item.is_expression());
        for (target, item) in is_plain.then(|| pattern.elements.iter().zip(&list.elements))? {
            let value = self.element(item);
            if let Some(target) = target {
                self.bind(target, value, visibility);
            }
        }
        Some(())
    }

    /// What is left of a module is still that module.
    fn bind_rest(
        &mut self,
        rest: Option<&BindingRestElement<'a>>,
        whole: NodeId,
        visibility: Visibility,
    ) {
        if let Some(rest) = rest {
            self.bind(&rest.argument, whole, visibility);
        }
    }

    pub(super) fn or_default(&mut self, value: NodeId, default: Option<&Expression<'a>>) -> NodeId {
        let Some(default) = default else { return value };
        let default = self.value(default);
        self.graph.either(&[value, default])
    }

    fn property_of(&mut self, object: NodeId, key: &PropertyKey<'a>) -> NodeId {
        let at = key.span().start;
        if let PropertyKey::StaticIdentifier(name) = key {
            return self.graph.member(object, &name.name, at);
        }
        let key = self.optional_value(key.as_expression());
        self.graph.index(object, key, at)
    }
}

fn written_list<'e, 'a>(value: &'e Expression<'a>) -> Option<&'e ArrayExpression<'a>> {
    let list = match value {
        Expression::AwaitExpression(awaited) => match &awaited.argument {
            Expression::CallExpression(call)
                if call.callee.is_specific_member_access("Promise", "all") =>
            {
                call.arguments.first()?.as_expression()?
            }
            _ => return None,
        },
        other => other,
    };
    match list {
        Expression::ArrayExpression(list) => Some(list),
        _ => None,
    }
}

/// Assignments.
impl<'a> Lowering<'a, '_> {
    pub(super) fn assignment(&mut self, assignment: &AssignmentExpression<'a>) -> NodeId {
        let mut value = self.value(&assignment.right);
        if assignment.operator == AssignmentOperator::Addition {
            let before = match &assignment.left {
                AssignmentTarget::AssignmentTargetIdentifier(name) => {
                    self.graph.name(&name.name, name.span.start)
                }
                _ => NodeId::UNKNOWN,
            };
            value = self.graph.concat(&[before, value]);
        }
        self.store(&assignment.left, value);
        value
    }

    pub(super) fn store(&mut self, target: &AssignmentTarget<'a>, value: NodeId) {
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(name) => self.store_in_name(name, value),
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                self.store_properties(object, value);
            }
            AssignmentTarget::ArrayAssignmentTarget(array) => self.store_items(array, value),
            _ => match target.as_member_expression() {
                Some(member) => self.store_in_member(member, value),
                None => match target
                    .get_expression()
                    .map(Expression::get_inner_expression)
                {
                    Some(Expression::Identifier(name)) => self.store_in_name(name, value),
                    _ => self.visit_assignment_target(target),
                },
            },
        }
    }

    fn store_in_name(&mut self, name: &IdentifierReference<'a>, value: NodeId) {
        let variable = self.graph.name(&name.name, name.span.start);
        self.graph.assign(variable, value);
    }

    fn store_properties(&mut self, object: &ObjectAssignmentTarget<'a>, value: NodeId) {
        for property in &object.properties {
            match property {
                AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                    let member = self
                        .graph
                        .member(value, &short.binding.name, short.span.start);
                    let member = self.or_default(member, short.init.as_ref());
                    self.store_in_name(&short.binding, member);
                }
                AssignmentTargetProperty::AssignmentTargetPropertyProperty(renamed) => {
                    let member = self.property_of(value, &renamed.name);
                    self.store_or_default(&renamed.binding, member);
                }
            }
        }
        self.store_rest(object.rest.as_deref(), value);
    }

    fn store_items(&mut self, array: &ArrayAssignmentTarget<'a>, value: NodeId) {
        let item = self.graph.derived(&[value]);
        for element in array.elements.iter().flatten() {
            self.store_or_default(element, item);
        }
        self.store_rest(array.rest.as_deref(), value);
    }

    fn store_rest(&mut self, rest: Option<&AssignmentTargetRest<'a>>, whole: NodeId) {
        if let Some(rest) = rest {
            self.store(&rest.target, whole);
        }
    }

    fn store_or_default(&mut self, target: &AssignmentTargetMaybeDefault<'a>, value: NodeId) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(defaulted) = target {
            let value = self.or_default(value, Some(&defaulted.init));
            self.store(&defaulted.binding, value);
        } else if let Some(target) = target.as_assignment_target() {
            self.store(target, value);
        }
    }
}

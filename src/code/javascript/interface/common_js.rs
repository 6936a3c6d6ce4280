//! Exports, and the members of local objects, that are made by assignments and by compilers' helpers.

use oxc_ast::ast::{AssignmentExpression, CallExpression, Declaration, Expression};
use oxc_span::GetSpan;

use super::values::{dotted, required};
use super::{ExportReader, bytes};
use crate::code::syntax::{Declared, DeclaredKind, Reference};

impl<'a> ExportReader<'_, 'a> {
    pub(super) fn follow_common_js(
        self,
        action: &Expression<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        match action {
            Expression::AssignmentExpression(assignment) => self.assign(assignment, module, locals),
            Expression::SequenceExpression(sequence) => {
                for step in &sequence.expressions {
                    self.follow_common_js(step, module, locals);
                }
            }
            Expression::CallExpression(call) if self.follow_helper(call, module).is_some() => {}
            _ => module.is_open |= self.mentions_exports(action.span()),
        }
    }

    /// `var app = exports = module.exports = {}`
    pub(super) fn follow_initial_values(
        self,
        declaration: &Declaration<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let Declaration::VariableDeclaration(variables) = declaration else {
            return;
        };
        for variable in &variables.declarations {
            if let (Some(name), Some(Expression::AssignmentExpression(assignment))) =
                (variable.id.get_identifier_name(), &variable.init)
            {
                self.assign(assignment, module, locals);
                if assignment
                    .span
                    .source_text(self.program.source_text)
                    .split('{')
                    .next()
                    .is_some_and(|start| start.contains("module.exports ="))
                {
                    module.members.push(Declared::glob(
                        Reference::local([name.as_str()]),
                        bytes(variable.span),
                    ));
                }
            }
        }
    }

    /// Each target of `a = b = value` gets the value.
    fn assign(
        self,
        first: &AssignmentExpression<'a>,
        module: &mut Declared,
        locals: &mut Declared,
    ) {
        let chain: Vec<&AssignmentExpression<'a>> =
            std::iter::successors(Some(first), |assignment| match &assignment.right {
                Expression::AssignmentExpression(next) => Some(next),
                _ => None,
            })
            .collect();
        let value = &chain[chain.len() - 1].right;
        for member in chain
            .iter()
            .filter_map(|assignment| assignment.left.as_member_expression())
        {
            let mut target = dotted(member.object()).unwrap_or_default();
            let Some(name) = member.static_property_name() else {
                module.is_open |= target.contains(&"exports");
                continue;
            };
            target.retain(|word| *word != "prototype");
            match (&target[..], name) {
                (["module"], "exports") => self.export_whole(value, first.span, module, locals),
                (["exports"] | ["module", "exports"], "__esModule") => {}
                (["exports"] | ["module", "exports"], _) => {
                    module
                        .members
                        .push(self.value(name, Some(value), first.span));
                }
                ([owner], _) if name != "prototype" => locals.members.push(Declared {
                    members: vec![self.value(name, Some(value), first.span)],
                    ..Declared::new(owner, DeclaredKind::Module, bytes(first.span))
                }),
                _ => {}
            }
        }
    }

    /// `None` if it is none that is known.
    fn follow_helper(self, call: &CallExpression<'a>, module: &mut Declared) -> Option<()> {
        let helper = dotted(&call.callee)?.pop()?.trim_start_matches('_');
        let argument = |position: usize| call.arguments.get(position)?.as_expression();
        let is_on_exports = dotted(argument(0)?)
            .and_then(|mut words| words.pop())
            .is_some_and(|name| name.ends_with("exports"));
        match (helper, argument(1)) {
            ("defineProperty", Some(Expression::StringLiteral(name))) if is_on_exports => {
                module.members.extend(
                    (name.value != "__esModule").then(|| self.value(&name.value, None, call.span)),
                );
            }
            ("export" | "assign", Some(object @ Expression::ObjectExpression(_)))
                if is_on_exports =>
            {
                let members = self.value("", Some(object), call.span).members;
                // esbuild gives each as a function that returns it.
                let plain = |member: Declared| {
                    if helper == "export" {
                        Declared::new(&member.name, DeclaredKind::Value, member.bytes)
                    } else {
                        member
                    }
                };
                module.members.extend(members.into_iter().map(plain));
            }
            ("exportStar" | "export", _) => module.members.push(Declared::glob(
                Reference::imported(required(argument(0)?)?, None),
                bytes(call.span),
            )),
            _ => return None,
        }
        Some(())
    }
}

//! `__all__`, which says what is public if it can be read whole.

use foldhash::HashSet;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Expr, Stmt};

use super::annotations::dotted;
use crate::code::syntax::{Declared, DeclaredKind, Visible};

#[derive(Default)]
pub struct Listed<'a> {
    names: HashSet<&'a str>,
    is_given: bool,
    /// Whether some part of it is computed.
    is_partial: bool,
}

impl<'a> Listed<'a> {
    pub fn find(body: &'a [Stmt]) -> Self {
        let mut listed = Listed::default();
        listed.visit_body(body);
        listed
    }

    pub fn apply(mut self, module: &mut Declared) {
        let is_whole = self.is_given && !self.is_partial;
        for member in &mut module.members {
            let is_listed = self.names.contains(member.name.as_str());
            member.is_kept_from_globs = !is_listed && (is_whole || member.name.starts_with('_'));
            if is_listed && member.visible != Visible::Inside {
                member.visible = Visible::Public;
            } else if is_whole {
                member.visible = member.visible.min(Visible::Unlisted);
            }
        }
        // What is listed and not defined comes from a `*`, is a submodule, or is made at run time.
        for member in &module.members {
            self.names.remove(member.name.as_str());
        }
        module.members.extend(
            self.names
                .iter()
                .map(|name| Declared::new(name, DeclaredKind::Alias, 0..0)),
        );
    }

    fn add(&mut self, value: &'a Expr) {
        self.is_given = true;
        let mut waiting = vec![value];
        while let Some(part) = waiting.pop() {
            match part {
                Expr::StringLiteral(name) => drop(self.names.insert(name.value.to_str())),
                Expr::List(list) => waiting.extend(&list.elts),
                Expr::Tuple(tuple) => waiting.extend(&tuple.elts),
                Expr::BinOp(sum) => waiting.extend([&*sum.left, &*sum.right]),
                _ => self.is_partial = true,
            }
        }
    }
}

impl<'a> StatementVisitor<'a> for Listed<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let is_list = |target: &Expr| {
            target
                .as_name_expr()
                .is_some_and(|name| name.id == "__all__")
        };
        match statement {
            Stmt::Assign(assignment) if assignment.targets.iter().any(is_list) => {
                self.add(&assignment.value);
            }
            Stmt::AugAssign(assignment) if is_list(&assignment.target) => {
                self.add(&assignment.value);
            }
            Stmt::AnnAssign(assignment)
                if is_list(&assignment.target)
                    && let Some(value) = &assignment.value =>
            {
                self.add(value);
            }
            Stmt::Expr(alone) if let Expr::Call(call) = &*alone.value => {
                if matches!(
                    dotted(&call.func).as_deref(),
                    Some(["__all__", "append" | "extend"])
                ) {
                    for argument in &call.arguments.args {
                        self.add(argument);
                    }
                }
            }
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            _ => walk_stmt(self, statement),
        }
    }
}

//! The statements that bind a name or hand a value on.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, Stmt, StmtAnnAssign, StmtFor, StmtGlobal, StmtMatch, StmtNonlocal, StmtWith,
};

use super::{PythonLowering, SuiteKind, end};
use crate::code::program::NodeId;

impl<'a> PythonLowering<'a> {
    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            // A docstring.
            Stmt::Expr(line) if line.value.is_string_literal_expr() => {}
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Assign(assignment) => self.assign_all(&assignment.targets, &assignment.value),
            Stmt::AnnAssign(assignment) => self.annotated(assignment),
            Stmt::AugAssign(assignment) => {
                let added = self.value(&assignment.value);
                let sum = self.graph.derived(&[added]);
                self.assign(&assignment.target, sum, end(assignment));
            }
            Stmt::Delete(deletion) => {
                for target in &deletion.targets {
                    self.delete(target);
                }
            }
            Stmt::Return(exit) => {
                let result = self.optional_value(exit.value.as_deref());
                self.suite.results.push(result);
            }
            Stmt::For(each) => self.for_loop(each),
            Stmt::With(with) => self.with(with),
            Stmt::Match(choice) => self.cases(choice),
            Stmt::Import(import) => {
                for alias in &import.names {
                    self.import(alias);
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Global(StmtGlobal { names, .. }) | Stmt::Nonlocal(StmtNonlocal { names, .. }) => {
                self.suite
                    .outer_names
                    .extend(names.iter().map(|name| name.as_str()));
            }
            Stmt::If(branch) => {
                self.visit_expr(&branch.test);
                self.visit_body(&branch.body);
                for clause in &branch.elif_else_clauses {
                    self.visit_elif_else_clause(clause);
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn annotated(&mut self, assignment: &'a StmtAnnAssign) {
        let instance = self.instance(&assignment.annotation);
        let value = self.optional_value(assignment.value.as_deref());
        let either = self.graph.either(&[value, instance]);
        self.assign(&assignment.target, either, end(assignment));
        // Outside a function, an annotation alone binds nothing.
        if let (None, Expr::Name(name)) = (&assignment.value, &*assignment.target) {
            self.uncover_builtin(&name.id, end(assignment));
        }
    }

    fn delete(&mut self, target: &'a Expr) {
        match target {
            Expr::Name(name) if self.suite.kind != SuiteKind::Function => {
                self.uncover_builtin(&name.id, end(name));
            }
            _ => self.assign(target, NodeId::UNKNOWN, end(target)),
        }
    }

    fn for_loop(&mut self, each: &'a StmtFor) {
        let all = self.value(&each.iter);
        let item = self.graph.derived(&[all]);
        self.assign(&each.target, item, end(&*each.iter));
        self.visit_body(&each.body);
        self.visit_body(&each.orelse);
    }

    fn with(&mut self, with: &'a StmtWith) {
        for item in &with.items {
            let context = self.value(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                self.assign(target, context, end(item));
            }
        }
        self.visit_body(&with.body);
    }

    fn cases(&mut self, choice: &'a StmtMatch) {
        let subject = self.value(&choice.subject);
        for case in &choice.cases {
            self.capture(&case.pattern, subject);
            self.optional_value(case.guard.as_deref());
            self.visit_body(&case.body);
        }
    }
}

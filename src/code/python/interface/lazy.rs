//! The names that a module's `__getattr__` can answer for.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{BoolOp, CmpOp, Expr, Stmt, StmtFunctionDef};

/// `None` unless every `return` stands under a test of the name against strings that are written out.
pub fn names<'a>(function: &'a StmtFunctionDef, module: &'a [Stmt]) -> Option<Vec<&'a str>> {
    let mut finder = Answers {
        asked: function.parameters.iter().next()?.name(),
        module,
        names: Some(Vec::new()),
    };
    finder.visit_body(&function.body);
    finder.names
}

struct Answers<'a> {
    asked: &'a str,
    module: &'a [Stmt],
    names: Option<Vec<&'a str>>,
}

impl<'a> StatementVisitor<'a> for Answers<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Return(_) => self.names = None,
            Stmt::If(branch) => {
                self.branch(Some(&branch.test), &branch.body);
                for clause in &branch.elif_else_clauses {
                    self.branch(clause.test.as_ref(), &clause.body);
                }
            }
            _ => walk_stmt(self, statement),
        }
    }
}

impl<'a> Answers<'a> {
    fn branch(&mut self, test: Option<&'a Expr>, body: &'a [Stmt]) {
        match (test.and_then(|it| self.tested(it)), &mut self.names) {
            (Some(_), _) if matches!(body.last(), Some(Stmt::Raise(_))) && body.len() == 1 => {}
            (Some(tested), Some(names)) => names.extend(tested),
            _ => self.visit_body(body),
        }
    }

    /// Of `name == "a"`, `name in ("a", "b")` and `name in TABLE`.
    fn tested(&self, test: &'a Expr) -> Option<Vec<&'a str>> {
        if let Expr::BoolOp(choice) = test {
            let mut parts = choice.values.iter().map(|it| self.tested(it));
            return match choice.op {
                BoolOp::And => parts.find_map(|it| it),
                BoolOp::Or => Some(parts.collect::<Option<Vec<_>>>()?.concat()),
            };
        }
        let comparison = test.as_compare_expr()?;
        let string = |it: &'a Expr| Some(it.as_string_literal_expr()?.value.to_str());
        match (&*comparison.ops, &*comparison.comparators) {
            _ if comparison.left.as_name_expr()?.id != self.asked => None,
            ([CmpOp::Eq], [one]) => Some(vec![string(one)?]),
            ([CmpOp::In], [table]) => match self.constant(table).unwrap_or(table) {
                Expr::Tuple(all) => all.iter().map(string).collect(),
                Expr::List(all) => all.iter().map(string).collect(),
                Expr::Set(all) => all.iter().map(string).collect(),
                Expr::Dict(all) => all.iter_keys().map(|it| string(it?)).collect(),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of a name at the top of the module. An empty table is one that is filled later.
    fn constant(&self, name: &Expr) -> Option<&'a Expr> {
        let name = &name.as_name_expr()?.id;
        let is_named = |target: &Expr| target.as_name_expr().is_some_and(|it| it.id == *name);
        let value = self.module.iter().find_map(|statement| match statement {
            Stmt::Assign(it) if it.targets.iter().any(is_named) => Some(&*it.value),
            Stmt::AnnAssign(it) if is_named(&it.target) => it.value.as_deref(),
            _ => None,
        })?;
        let is_empty = value.as_dict_expr().is_some_and(|it| it.is_empty())
            || value.as_list_expr().is_some_and(|it| it.is_empty());
        (!is_empty).then_some(value)
    }
}

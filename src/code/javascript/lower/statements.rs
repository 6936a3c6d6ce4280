//! The statements that declare, bind or return something. The visitor's own walk does for the others.

use std::cell::Cell;

use oxc_ast::ast::{
    CatchParameter, Class, Expression, ForInStatement, ForOfStatement, ForStatementLeft, Function,
    FunctionBody, IfStatement, JSXElementName, MethodDefinition, ModuleDeclaration,
    PropertyDefinition, ReturnStatement, Statement, TSImportEqualsDeclaration, VariableDeclaration,
};
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_syntax::scope::{ScopeFlags, ScopeId};

use super::Lowering;
use crate::code::program::{NodeId, ScopeKind, Visibility};

impl<'a> VisitJs<'a> for Lowering<'a, '_> {
    fn enter_scope(&mut self, flags: ScopeFlags, _: &Cell<Option<ScopeId>>) {
        self.graph.open_scope(if flags.is_var() {
            ScopeKind::Function
        } else {
            ScopeKind::Block
        });
    }

    fn leave_scope(&mut self) {
        self.graph.close_scope();
    }

    /// For an expression whose value goes nowhere.
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if !expression.is_literal() && !expression.is_identifier_reference() {
            self.value(expression);
        }
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if !statement
            .as_declaration()
            .is_some_and(|declaration| declaration.declare())
        {
            walk_js::walk_statement(self, statement);
        }
    }

    fn visit_if_statement(&mut self, mut branch: &IfStatement<'a>) {
        loop {
            self.visit_expression(&branch.test);
            self.visit_statement(&branch.consequent);
            match &branch.alternate {
                Some(Statement::IfStatement(next)) => branch = next,
                _ => break,
            }
        }
        if let Some(last) = &branch.alternate {
            self.visit_statement(last);
        }
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            if self
                .bind_item_by_item(declarator, visibility(declaration))
                .is_some()
            {
                continue;
            }
            let value = self.optional_value(declarator.init.as_ref());
            self.bind(&declarator.id, value, visibility(declaration));
        }
    }

    fn visit_for_in_statement(&mut self, each: &ForInStatement<'a>) {
        self.item_loop(&each.left, &each.right, &each.body);
    }

    fn visit_for_of_statement(&mut self, each: &ForOfStatement<'a>) {
        self.item_loop(&each.left, &each.right, &each.body);
    }

    fn visit_catch_parameter(&mut self, parameter: &CatchParameter<'a>) {
        self.bind(&parameter.pattern, NodeId::UNKNOWN, Visibility::Block);
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        let value = self.optional_value(statement.argument.as_ref());
        self.returned.push(value);
    }

    /// Only declarations come this way. One without a body is a type.
    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        if function.body.is_some() {
            self.named_function(function);
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        self.visit_statements(&body.statements);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        if let Some(name) = class.id.as_ref().filter(|_| class.is_declaration()) {
            self.graph.declare(&name.name, Visibility::Block);
        }
        self.this_depth += 1;
        walk_js::walk_class(self, class);
        self.this_depth -= 1;
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.visit_decorators(&method.decorators);
        let function = self.function(&method.value);
        self.define_field(&method.key, function);
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.visit_decorators(&field.decorators);
        let value = self.optional_value(field.value.as_ref());
        self.define_field(&field.key, value);
    }

    fn visit_module_declaration(&mut self, declaration: &ModuleDeclaration<'a>) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportAllDeclaration(export) => self.export_all(export),
            ModuleDeclaration::ExportFromDeclaration(export) => self.export_from(export),
            ModuleDeclaration::ExportNamedDeclaration(export) => self.export_named(export),
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.export_default(export),
            ModuleDeclaration::ExportDeclaration(export) if export.declaration.declare() => {}
            ModuleDeclaration::ExportDeclaration(export) => {
                self.export_declared(&export.declaration);
            }
            _ => walk_js::walk_module_declaration(self, declaration),
        }
    }

    fn visit_ts_import_equals_declaration(&mut self, import: &TSImportEqualsDeclaration<'a>) {
        self.import_equals(import);
    }

    /// A tag holds no code.
    fn visit_jsx_element_name(&mut self, _: &JSXElementName<'a>) {}
}

impl<'a> Lowering<'a, '_> {
    fn item_loop(
        &mut self,
        target: &ForStatementLeft<'a>,
        items: &Expression<'a>,
        body: &Statement<'a>,
    ) {
        let items = self.value(items);
        let item = self.graph.derived(&[items]);
        self.graph.open_scope(ScopeKind::Block);
        if let ForStatementLeft::VariableDeclaration(declaration) = target {
            for declarator in &declaration.declarations {
                let value = self.or_default(item, declarator.init.as_ref());
                self.bind(&declarator.id, value, visibility(declaration));
            }
        } else if let Some(target) = target.as_assignment_target() {
            self.store(target, item);
        }
        self.visit_statement(body);
        self.graph.close_scope();
    }
}

fn visibility(declaration: &VariableDeclaration<'_>) -> Visibility {
    if declaration.kind.is_var() {
        Visibility::Function
    } else {
        Visibility::Block
    }
}

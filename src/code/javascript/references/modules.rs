//! Imports and exports.

use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, ImportDeclaration, ImportDeclarationSpecifier,
    ModuleExportName, Statement, StringLiteral, TSModuleReference,
};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::Reader;
use crate::code::javascript::declared::declared_names;
use crate::code::syntax::{Declared, Loader, MentionId};

impl<'a> Reader<'_> {
    /// False if it is neither.
    pub(super) fn module_statement(&mut self, statement: &Statement<'a>) -> bool {
        match statement {
            Statement::ImportDeclaration(import) => self.import(import),
            Statement::TSImportEqualsDeclaration(import)
                if let TSModuleReference::ExternalModuleReference(it) =
                    &import.module_reference =>
            {
                let module = self.module(&it.expression, Loader::Require);
                self.bind(&import.id, module);
            }
            Statement::ExportDeclaration(export) => self.export_declared(&export.declaration),
            Statement::ExportNamedDeclaration(export) => {
                for it in &export.specifiers {
                    if let ModuleExportName::IdentifierReference(local) = &it.local {
                        let value = self.name(local);
                        self.export(&it.exported.name(), value);
                    }
                }
            }
            Statement::ExportFromDeclaration(export) => {
                let module = self.module(&export.source, Loader::Import);
                for it in &export.specifiers {
                    let value = self
                        .out
                        .member(module, &it.local.name(), it.span.start as usize);
                    self.export(&it.exported.name(), value);
                }
            }
            Statement::ExportAllDeclaration(export) => {
                let module = self.module(&export.source, Loader::Import);
                match &export.exported {
                    Some(name) => self.export(&name.name(), module),
                    None => self.out.opened.push(module),
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                let value = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.plain_function(it)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class(it),
                    other if let Some(value) = other.as_expression() => self.value(value),
                    _ => return false,
                };
                self.export("default", value);
            }
            Statement::TSExportAssignment(export) => {
                let value = self.value(&export.expression);
                self.export(Declared::WHOLE, value);
            }
            _ => return false,
        }
        true
    }

    fn is_only_for_types(&self, import: &ImportDeclaration<'a>) -> bool {
        let names = import.specifiers.iter().flatten();
        let symbols = names.filter_map(|it| it.local().symbol_id.get());
        let mut uses = symbols
            .flat_map(|it| self.scoping.get_resolved_references(it))
            .peekable();
        import.import_kind.is_type() || (uses.peek().is_some() && uses.all(|it| !it.is_value()))
    }

    pub(super) fn module(&mut self, specifier: &StringLiteral<'a>, loader: Loader) -> MentionId {
        self.out
            .module(&specifier.value, loader, specifier.span.start as usize)
    }

    pub(super) fn export(&mut self, name: &str, value: MentionId) {
        self.out.exports.push((name.to_owned(), value));
    }

    fn import(&mut self, import: &ImportDeclaration<'a>) {
        let module = self.module(&import.source, Loader::Import);
        if self.is_only_for_types(import) {
            self.out.type_imports.push(module);
        }
        for specifier in import.specifiers.iter().flatten() {
            let offset = specifier.span().start as usize;
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    self.out.member(module, &it.imported.name(), offset)
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.out.member(module, "default", offset)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            self.bind(specifier.local(), value);
        }
    }

    fn export_declared(&mut self, declaration: &Declaration<'a>) {
        self.visit_declaration(declaration);
        for name in declared_names(declaration) {
            let value = self.variable(name.symbol_id.get());
            self.export(&name.name, value);
        }
    }
}

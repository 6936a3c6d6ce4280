//! The declarations that load a module. Those that only name types load nothing.

use oxc_ast::ast::{
    ImportDeclaration, ImportDeclarationSpecifier, StringLiteral, TSImportEqualsDeclaration,
    TSModuleReference, TSQualifiedName, TSTypeName,
};

use super::Lowering;
use crate::code::program::{NodeId, Visibility};

impl<'a> Lowering<'a, '_> {
    pub(super) fn import(&mut self, import: &ImportDeclaration<'a>) {
        if import.import_kind.is_type() {
            return;
        }
        let module = self.module(&import.source);
        for specifier in import.specifiers.iter().flatten() {
            let local = specifier.local();
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named)
                    if named.import_kind.is_type() =>
                {
                    continue;
                }
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    self.graph
                        .member(module, &named.imported.name(), named.span.start)
                }
                _ => module,
            };
            let variable = self.declared(&local.name, Visibility::Block, local.span.start);
            self.graph.assign(variable, value);
        }
    }

    /// `import a = require("b")`, `import a = b.c`
    pub(super) fn import_equals(&mut self, import: &TSImportEqualsDeclaration<'a>) {
        if import.import_kind.is_type() {
            return;
        }
        let value = match &import.module_reference {
            TSModuleReference::ExternalModuleReference(external) => {
                self.module(&external.expression)
            }
            TSModuleReference::IdentifierReference(other) => {
                self.graph.name(&other.name, other.span.start)
            }
            TSModuleReference::QualifiedName(name) => self.qualified_name(name),
        };
        let variable = self.declared(&import.id.name, Visibility::Block, import.id.span.start);
        self.graph.assign(variable, value);
    }

    fn qualified_name(&mut self, name: &TSQualifiedName<'a>) -> NodeId {
        let object = match &name.left {
            TSTypeName::IdentifierReference(first) => {
                self.graph.name(&first.name, first.span.start)
            }
            TSTypeName::QualifiedName(outer) => self.qualified_name(outer),
            TSTypeName::ThisExpression(_) => NodeId::UNKNOWN,
        };
        self.graph
            .member(object, &name.right.name, name.right.span.start)
    }

    pub(super) fn module(&mut self, source: &StringLiteral<'a>) -> NodeId {
        let specifier = self.string(source);
        self.graph.module(specifier, source.span.start)
    }
}

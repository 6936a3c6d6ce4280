//! What a file gives to those that import it.

use oxc_ast::ast::{
    Declaration, ExportAllDeclaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind,
    ExportFromDeclaration, ExportNamedDeclaration,
};
use oxc_ast_visit::{VisitJs, walk_js};

use super::Lowering;
use crate::code::javascript::declared::declared_names;
use crate::code::program::NodeId;

impl<'a> Lowering<'a, '_> {
    /// A module's `default` is followed as the module itself.
    pub(super) fn export(&mut self, name: &str, value: NodeId) {
        let name = if name == "default" { "" } else { name };
        self.graph.export(name, value);
    }

    /// Right after `value` was lowered. An object that is written out is exported member by member.
    pub(super) fn export_whole(&mut self, value: NodeId) {
        if self.last_object.0 != value {
            return self.export("", value);
        }
        for (name, member) in std::mem::take(&mut self.last_object.1) {
            self.export(name, member);
        }
    }

    /// Right after a property's descriptor was lowered. Compilers re-export through a getter.
    pub(super) fn export_property(&mut self, name: &str, at: u32) {
        for (key, member) in std::mem::take(&mut self.last_object.1) {
            let value = match key {
                "get" => self.graph.call(member, &[], at),
                "value" => member,
                _ => continue,
            };
            self.export(name, value);
        }
    }

    pub(super) fn export_declared(&mut self, declaration: &Declaration<'a>) {
        self.visit_declaration(declaration);
        for name in declared_names(declaration) {
            let value = self.graph.name(&name.name, name.span.start);
            self.export(&name.name, value);
        }
    }

    pub(super) fn export_default(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let value = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.named_function(function)
            }
            other if let Some(value) = other.as_expression() => self.value(value),
            _ => return walk_js::walk_export_default_declaration(self, export),
        };
        self.export_whole(value);
    }

    pub(super) fn export_named(&mut self, export: &ExportNamedDeclaration<'a>) {
        for named in &export.specifiers {
            let value = self.graph.name(&named.local.name(), named.span.start);
            self.export(&named.exported.name(), value);
        }
    }

    pub(super) fn export_from(&mut self, export: &ExportFromDeclaration<'a>) {
        if export.export_kind.is_type() {
            return;
        }
        let module = self.module(&export.source);
        for named in &export.specifiers {
            let value = self
                .graph
                .member(module, &named.local.name(), named.span.start);
            self.export(&named.exported.name(), value);
        }
    }

    pub(super) fn export_all(&mut self, export: &ExportAllDeclaration<'a>) {
        if export.export_kind.is_value() {
            let module = self.module(&export.source);
            let name = export.exported.as_ref().map(|name| name.name());
            self.export(name.as_deref().unwrap_or_default(), module);
        }
    }
}

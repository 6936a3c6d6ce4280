//! The statements that declare a name, TypeScript's among them.

use oxc_ast::ast::{
    BindingPattern, Declaration, TSInterfaceDeclaration, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody, TSSignature, TSType, TSTypeName, VariableDeclarator,
};
use oxc_span::{GetSpan, Span};

use super::ExportReader;
use super::values::reference;
use crate::code::syntax::{Declared, DeclaredKind, Reference};

impl<'a> ExportReader<'_, 'a> {
    /// `span` takes in the word `export`, before which its comment stands.
    pub(super) fn declarations(self, declaration: &Declaration<'a>, span: Span) -> Vec<Declared> {
        let name = declaration.id().map_or("", |id| id.name.as_str());
        vec![match declaration {
            Declaration::VariableDeclaration(variables) => {
                return variables
                    .declarations
                    .iter()
                    .flat_map(|variable| self.variables(variable, span))
                    .collect();
            }
            Declaration::FunctionDeclaration(function) => self.function(name, function, span),
            Declaration::ClassDeclaration(class) => self.class(name, class, span),
            Declaration::TSInterfaceDeclaration(interface) => self.interface(interface, span),
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace, span),
            Declaration::TSEnumDeclaration(choices) => Declared {
                members: choices
                    .body
                    .members
                    .iter()
                    .map(|member| {
                        self.named(&member.id.static_name(), DeclaredKind::Value, member.span)
                    })
                    .collect(),
                ..self.named(name, DeclaredKind::Class, span)
            },
            _ if name.is_empty() => return Vec::new(),
            _ => self.named(name, DeclaredKind::Value, span),
        }]
    }

    fn variables(self, variable: &VariableDeclarator<'a>, span: Span) -> Vec<Declared> {
        let BindingPattern::BindingIdentifier(name) = &variable.id else {
            return self.destructured(variable, span);
        };
        let mut declared = self.value(&name.name, variable.init.as_ref(), span);
        match variable
            .type_annotation
            .as_ref()
            .map(|written| &written.type_annotation)
        {
            Some(TSType::TSFunctionType(function)) => {
                declared = self.callable(
                    &name.name,
                    &function.params,
                    Some(&function.return_type),
                    span,
                );
            }
            Some(TSType::TSTypeReference(named))
                if let TSTypeName::IdentifierReference(own) = &named.type_name =>
            {
                declared.bases.push(Reference::local([own.name.as_str()]));
            }
            _ => {}
        }
        vec![declared]
    }

    fn destructured(self, variable: &VariableDeclarator<'a>, span: Span) -> Vec<Declared> {
        let (BindingPattern::ObjectPattern(object), Some(whole)) =
            (&variable.id, variable.init.as_ref().and_then(reference))
        else {
            return variable
                .id
                .get_binding_identifiers()
                .iter()
                .map(|name| self.named(&name.name, DeclaredKind::Value, span))
                .collect();
        };
        let declare = |property: &oxc_ast::ast::BindingProperty<'a>| {
            let mut target = whole.clone();
            target.path.push(property.key.static_name()?.into());
            Some(Declared::alias(
                &property.value.get_identifier_name()?,
                target,
                super::bytes(property.span),
            ))
        };
        object.properties.iter().filter_map(declare).collect()
    }

    fn interface(self, interface: &TSInterfaceDeclaration<'a>, span: Span) -> Declared {
        let member = |written: &TSSignature<'a>| match written {
            TSSignature::TSMethodSignature(method) => Some(self.callable(
                &method.key.static_name()?,
                &method.params,
                method.return_type.as_deref(),
                method.span,
            )),
            TSSignature::TSPropertySignature(property) => Some(self.named(
                &property.key.static_name()?,
                DeclaredKind::Value,
                property.span,
            )),
            _ => None,
        };
        let base = |written: Span| {
            Reference::local(
                written
                    .source_text(self.program.source_text)
                    .split('<')
                    .take(1)
                    .flat_map(|name| name.trim().split('.')),
            )
        };
        Declared {
            bases: interface
                .extends
                .iter()
                .map(|written| base(written.span()))
                .collect(),
            members: interface.body.body.iter().filter_map(member).collect(),
            ..self.named(&interface.id.name, DeclaredKind::Class, span)
        }
    }

    fn namespace(self, namespace: &TSNamespaceDeclaration<'a>, span: Span) -> Declared {
        let mut declared = self.named(&namespace.id.name, DeclaredKind::Module, span);
        match (&namespace.body, self.inner()) {
            (TSNamespaceDeclarationBody::TSModuleBlock(block), Some(inner)) => {
                inner.read(
                    &block.body,
                    namespace.declare || self.program.source_type.is_typescript_definition(),
                    &mut declared,
                );
            }
            (TSNamespaceDeclarationBody::TSNamespaceDeclaration(nested), Some(inner)) => {
                declared.members.push(inner.namespace(nested, nested.span));
            }
            (_, None) => declared.is_open = true,
        }
        declared
    }
}

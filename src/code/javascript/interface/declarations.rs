//! The statements that declare a name, TypeScript's among them.

use oxc_ast::ast::{
    BindingPattern, Declaration, TSExternalModuleDeclaration, TSImportEqualsDeclaration,
    TSInterfaceDeclaration, TSModuleReference, TSNamespaceDeclaration, TSNamespaceDeclarationBody,
    VariableDeclarator,
};
use oxc_span::Span;

use super::type_reader::{TypeReader, words};
use super::types::{add_type, generics};
use super::values::reference;
use super::{ExportReader, bytes};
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
                ..self.named(name, DeclaredKind::Enum, span)
            },
            Declaration::TSTypeAliasDeclaration(alias) => {
                let mut declared = self.named(name, DeclaredKind::Interface, span);
                self.describe(&mut declared, &alias.type_annotation);
                declared
                    .terms
                    .push(generics(alias.type_parameters.as_deref()));
                declared
            }
            Declaration::TSImportEqualsDeclaration(import) => import_equals(import),
            Declaration::TSExternalModuleDeclaration(module) => self.augmentation(module),
            Declaration::TSGlobalDeclaration(_) => return Vec::new(),
        }]
    }

    fn variables(self, variable: &VariableDeclarator<'a>, span: Span) -> Vec<Declared> {
        let BindingPattern::BindingIdentifier(name) = &variable.id else {
            return self.destructured(variable, span);
        };
        vec![match &variable.type_annotation {
            Some(written) => self.typed(&name.name, Some(written), span),
            None => self.value(&name.name, variable.init.as_ref(), span),
        }]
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
                bytes(property.span),
            ))
        };
        object.properties.iter().filter_map(declare).collect()
    }

    fn interface(self, interface: &TSInterfaceDeclaration<'a>, span: Span) -> Declared {
        let mut declared = self.named(&interface.id.name, DeclaredKind::Interface, span);
        declared
            .terms
            .push(generics(interface.type_parameters.as_deref()));
        for base in &interface.extends {
            let reader = TypeReader::new(self.utilities, &[]);
            let base = reader.reference(&base.type_name, base.type_arguments.as_deref());
            add_type(&mut declared, base);
        }
        self.add_members(&mut declared, &interface.body.body);
        declared
    }

    fn augmentation(self, module: &TSExternalModuleDeclaration<'a>) -> Declared {
        let mut declared = Declared {
            target: Some(Reference::imported(&module.id.value, None)),
            ..Declared::new(
                &module.id.value,
                DeclaredKind::Augmentation,
                bytes(module.span),
            )
        };
        match (&module.body, self.inner()) {
            (Some(block), Some(inner)) => inner.read(&block.body, true, &mut declared),
            _ => declared.is_open = true,
        }
        declared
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

/// `import a = require("b")`, `import a = b.c`
fn import_equals(import: &TSImportEqualsDeclaration<'_>) -> Declared {
    let target = match &import.module_reference {
        TSModuleReference::ExternalModuleReference(it) => {
            Reference::imported(&it.expression.value, None)
        }
        TSModuleReference::IdentifierReference(it) => Reference::local([it.name.as_str()]),
        TSModuleReference::QualifiedName(it) => {
            Reference::local(words(&it.left).into_iter().chain([it.right.name.as_str()]))
        }
    };
    Declared::alias(&import.id.name, target, bytes(import.span))
}

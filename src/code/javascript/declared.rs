//! The names that a declaration binds.

use oxc_ast::ast::{BindingIdentifier, Declaration};

pub fn declared_names<'a, 'b>(declaration: &'b Declaration<'a>) -> Vec<&'b BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => variables
            .declarations
            .iter()
            .flat_map(|variable| variable.id.get_binding_identifiers())
            .collect(),
        other => Vec::from_iter(other.id()),
    }
}

//! Tells whether a tree is shallow enough for a visitor that has no limit of its own.

use oxc_ast::ast::{
    AssignmentTarget, BindingPattern, Expression, JSXAttributeValue, JSXChild, JSXMemberExpression,
    Program, Statement, TSNamespaceDeclarationBody, TSType, TSTypeName,
};
use oxc_ast_visit::{Visit, walk};

use crate::code::program::Unparsed;

/// A bundle joins thousands of strings with `+`, each of which is a level.
const MOST_LEVELS: usize = 10_000;
/// For that many levels of any visitor.
pub const STACK_BYTES: usize = 256 << 20;

pub fn check(program: &Program<'_>) -> Result<(), Unparsed> {
    let mut gauge = Gauge::default();
    gauge.visit_program(program);
    if gauge.is_too_deep {
        Err(Unparsed::TooDeep)
    } else {
        Ok(())
    }
}

#[derive(Default)]
struct Gauge {
    depth: usize,
    is_too_deep: bool,
}

/// Every ring in the grammar passes through one of these.
macro_rules! levels {
    ($($visit:ident, $walk:ident, $node:ident;)*) => {$(
        fn $visit(&mut self, node: &$node<'a>) {
            self.is_too_deep |= self.depth == MOST_LEVELS;
            if !self.is_too_deep {
                self.depth += 1;
                walk::$walk(self, node);
                self.depth -= 1;
            }
        }
    )*};
}

impl<'a> Visit<'a> for Gauge {
    levels! {
        visit_expression, walk_expression, Expression;
        visit_statement, walk_statement, Statement;
        visit_binding_pattern, walk_binding_pattern, BindingPattern;
        visit_assignment_target, walk_assignment_target, AssignmentTarget;
        visit_jsx_child, walk_jsx_child, JSXChild;
        visit_jsx_attribute_value, walk_jsx_attribute_value, JSXAttributeValue;
        visit_jsx_member_expression, walk_jsx_member_expression, JSXMemberExpression;
        visit_ts_type, walk_ts_type, TSType;
        visit_ts_type_name, walk_ts_type_name, TSTypeName;
        visit_ts_namespace_declaration_body, walk_ts_namespace_declaration_body, TSNamespaceDeclarationBody;
    }
}

//! The functions and classes of a JavaScript file, under the names that they are given or assigned to.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use crate::base::ranges::widened;
use crate::base::text::shortened;
use crate::code::syntax::{Declared, DeclaredKind};

const NAME_CHARACTERS: usize = 80;
/// Deeper ones count as a part of what is around them.
const MOST_LEVELS: usize = 40;

pub fn of(program: &Program<'_>) -> Declared {
    let mut finder = DefinitionFinder {
        text: program.source_text,
        open: Vec::new(),
        file: Declared::default(),
    };
    finder.visit_program(program);
    finder.file
}

struct DefinitionFinder<'a> {
    text: &'a str,
    open: Vec<Declared>,
    file: Declared,
}

impl<'a> Visit<'a> for DefinitionFinder<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let Some((name, kind)) = definition(node).filter(|_| self.open.len() < MOST_LEVELS) {
            let written = name
                .source_text(self.text)
                .trim_start_matches("this.")
                .replace(".prototype.", ".");
            let span = node.span();
            self.open.push(Declared::new(
                &shortened(&written, NAME_CHARACTERS),
                kind,
                widened(&(span.start..span.end)),
            ));
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        let is_own =
            |open: &mut Declared| open.bytes == widened(&(node.span().start..node.span().end));
        if definition(node).is_some()
            && let Some(closed) = self.open.pop_if(is_own)
        {
            self.open
                .last_mut()
                .unwrap_or(&mut self.file)
                .members
                .push(closed);
        }
    }
}

/// Where its name is written, and what it is.
fn definition(node: AstKind<'_>) -> Option<(Span, DeclaredKind)> {
    let (name, value) = match node {
        AstKind::Function(function) if function.is_declaration() => {
            return Some((function.id.as_ref()?.span, DeclaredKind::Function));
        }
        AstKind::Class(class) if class.is_declaration() => {
            return Some((class.id.as_ref()?.span, DeclaredKind::Class));
        }
        AstKind::TSInterfaceDeclaration(interface) => {
            return Some((interface.id.span, DeclaredKind::Class));
        }
        AstKind::TSMethodSignature(method) => {
            return Some((method.key.span(), DeclaredKind::Function));
        }
        AstKind::MethodDefinition(method) => {
            return Some((method.key.span(), DeclaredKind::Function));
        }
        AstKind::VariableDeclarator(variable) => (variable.id.span(), variable.init.as_ref()?),
        AstKind::AssignmentExpression(assignment) => (assignment.left.span(), &assignment.right),
        AstKind::ObjectProperty(property) => (property.key.span(), &property.value),
        AstKind::PropertyDefinition(property) => (property.key.span(), property.value.as_ref()?),
        _ => return None,
    };
    match value {
        Expression::ClassExpression(_) => Some((name, DeclaredKind::Class)),
        _ => value
            .is_function()
            .then_some((name, DeclaredKind::Function)),
    }
}

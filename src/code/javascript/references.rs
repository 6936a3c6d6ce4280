//! The imported names that a JavaScript file mentions.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentTarget, BindingPattern, Expression, ImportDeclaration, ImportDeclarationSpecifier,
    Program, VariableDeclarator,
};
use oxc_ast_visit::Visit;
use oxc_parser::{Kind, Token};

use super::interface::required;
use crate::code::syntax::{NameReader, References};

pub fn of(program: &Program<'_>, tokens: &[Token]) -> References {
    let mut imports = ImportFinder(NameReader::default());
    imports.visit_program(program);
    let mut reader = imports.0;
    let is_dot = |token: &Token| matches!(token.kind(), Kind::Dot | Kind::QuestionDot);
    let is_word = |token: &Token| token.kind().is_identifier_name();
    let mut read = 0;
    for chain in tokens
        .chunk_by(|one, next| (is_word(one) && is_dot(next)) || (is_dot(one) && is_word(next)))
    {
        let names = chain.iter().filter(|token| is_word(token));
        let words: Vec<(&str, usize)> = names
            .map(|token| {
                (
                    token.span().source_text(program.source_text),
                    token.start() as usize,
                )
            })
            .collect();
        if is_dot(&chain[0]) {
            reader.members(&words);
        } else {
            reader.chain(&words, false);
        }
        read += chain.len();
        if let ([_], [name]) = (chain, &words[..])
            && tokens
                .get(read)
                .is_some_and(|next| next.kind() == Kind::LParen)
        {
            reader.call(*name, "default");
        }
    }
    reader.finish()
}

struct ImportFinder(NameReader);

fn path(module: &str, name: Option<&str>) -> Vec<String> {
    [module]
        .into_iter()
        .chain(name)
        .map(str::to_owned)
        .collect()
}

impl<'a> Visit<'a> for ImportFinder {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::ImportDeclaration(import) => {
                self.declare(import);
            }
            AstKind::ExportFromDeclaration(export) => {
                for specifier in &export.specifiers {
                    self.0.import(
                        None,
                        path(&export.source.value, Some(&specifier.local.name())),
                        specifier.span.start as usize,
                    );
                }
            }
            AstKind::VariableDeclarator(variable) => drop(self.bind(variable)),
            AstKind::AssignmentExpression(assignment)
                if let AssignmentTarget::AssignmentTargetIdentifier(local) = &assignment.left
                    && let Some(module) = required(&assignment.right) =>
            {
                self.0.import(
                    Some(&local.name),
                    path(module, None),
                    local.span.start as usize,
                );
            }
            AstKind::CallExpression(call) if let Some(module) = call.common_js_require() => {
                self.0
                    .import(None, path(&module.value, None), call.span.start as usize);
                self.0.import(
                    None,
                    path(&module.value, Some(References::REQUIRED)),
                    call.span.start as usize,
                );
            }
            AstKind::StaticMemberExpression(member)
                if let Some(module) = required(&member.object) =>
            {
                self.0.import(
                    None,
                    path(module, Some(&member.property.name)),
                    member.property.span.start as usize,
                );
            }
            _ => {}
        }
    }
}

impl ImportFinder {
    fn declare(&mut self, import: &ImportDeclaration<'_>) {
        let module = &import.source.value;
        self.0
            .import(None, path(module, None), import.span.start as usize);
        for specifier in import.specifiers.iter().flatten() {
            let local = specifier.local();
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    Some(named.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            self.0.import(
                Some(&local.name),
                path(module, name),
                local.span.start as usize,
            );
        }
    }

    /// `None` unless it is given a module, or a member of one.
    fn bind(&mut self, variable: &VariableDeclarator<'_>) -> Option<()> {
        let value = variable.init.as_ref()?;
        let base = match value {
            Expression::StaticMemberExpression(member) => {
                path(required(&member.object)?, Some(&member.property.name))
            }
            Expression::AwaitExpression(awaited)
                if let Expression::ImportExpression(import) = &awaited.argument
                    && let Expression::StringLiteral(module) = &import.source =>
            {
                path(&module.value, None)
            }
            _ => path(required(value)?, None),
        };
        match &variable.id {
            BindingPattern::BindingIdentifier(local) => {
                self.0
                    .import(Some(&local.name), base, local.span.start as usize);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let member = base
                        .iter()
                        .cloned()
                        .chain(property.key.static_name().map(String::from));
                    self.0.import(
                        property.value.get_identifier_name().as_deref(),
                        member.collect(),
                        property.span.start as usize,
                    );
                }
            }
            _ => {}
        }
        Some(())
    }
}

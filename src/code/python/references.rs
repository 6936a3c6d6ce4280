//! The imported names that a Python file mentions.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

use crate::code::syntax::{NameReader, References};

pub fn of(module: &Parsed<ModModule>, text: &str) -> References {
    let mut imports = ImportReader(NameReader::default());
    imports.visit_body(module.suite());
    let mut reader = imports.0;
    let tokens: Vec<_> = module
        .tokens()
        .iter()
        .filter(|token| !token.kind().is_trivia())
        .collect();
    let is_joined = |one: TokenKind, next: TokenKind| {
        matches!(
            (one, next),
            (TokenKind::Name, TokenKind::Dot) | (TokenKind::Dot, TokenKind::Name)
        )
    };
    for chain in tokens.chunk_by(|one, next| is_joined(one.kind(), next.kind())) {
        let names = chain.iter().filter(|token| token.kind() == TokenKind::Name);
        let words: Vec<(&str, usize)> = names
            .map(|token| (&text[token.range()], token.start().into()))
            .collect();
        match chain[0].kind() {
            TokenKind::Name => reader.chain(&words, false),
            TokenKind::Dot => reader.members(&words),
            TokenKind::String => dotted_string(
                &text[chain[0].range()],
                chain[0].start().into(),
                &mut reader,
            ),
            _ => {}
        }
    }
    reader.finish()
}

/// Frameworks take `"package.module.Class"` in their settings.
fn dotted_string(written: &str, offset: usize, reader: &mut NameReader) {
    let content = written.trim_matches(['"', '\'']);
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    if content.matches('.').count() > 1 && content.split('.').all(is_word) {
        reader.import(None, words(content), offset);
    }
}

fn words(dotted: &str) -> Vec<String> {
    dotted.split('.').map(str::to_owned).collect()
}

struct ImportReader(NameReader);

impl<'s> StatementVisitor<'s> for ImportReader {
    fn visit_stmt(&mut self, statement: &'s Stmt) {
        match statement {
            Stmt::Import(import) => {
                for name in &import.names {
                    let path = words(&name.name);
                    let offset = name.start().into();
                    if name.asname.is_none() {
                        self.0.import(Some(&path[0]), path[..1].to_vec(), offset);
                    }
                    self.0.import(name.asname.as_deref(), path, offset);
                }
            }
            Stmt::ImportFrom(import)
                if import.level == 0
                    && let Some(module) = &import.module =>
            {
                for name in &import.names {
                    let offset = name.start().into();
                    if name.name.as_str() == "*" {
                        self.0.open(words(module), offset);
                    } else {
                        let local = name.asname.as_ref().unwrap_or(&name.name);
                        self.0.import(
                            Some(local),
                            words(&format!("{module}.{}", name.name)),
                            offset,
                        );
                    }
                }
            }
            _ => walk_stmt(self, statement),
        }
    }
}

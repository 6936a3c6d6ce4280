//! Finds the dialect in which a text is valid.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::config::{NoTokensParserConfig, ParserConfig, TokensParserConfig};
use oxc_parser::{ParseOptions, Parser, ParserReturn, Token};
use oxc_span::SourceType;

use crate::base::path::EntryPath;
use crate::code::program::Unparsed;

/// Of a tree to its text. Minified code can take more.
const USUAL_RATIO: usize = 10;

pub fn with_tree<T>(
    text: &str,
    path: &EntryPath,
    read: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, Unparsed> {
    with_parsed(text, path, NoTokensParserConfig, |parsed| {
        read(&parsed.program)
    })
}

pub fn with_tokens<T>(
    text: &str,
    path: &EntryPath,
    read: impl FnOnce(&Program<'_>, &[Token]) -> T,
) -> Result<T, Unparsed> {
    with_parsed(text, path, TokensParserConfig, |parsed| {
        read(&parsed.program, &parsed.tokens)
    })
}

fn with_parsed<T>(
    text: &str,
    path: &EntryPath,
    config: impl ParserConfig + Copy,
    read: impl FnOnce(&ParserReturn<'_>) -> T,
) -> Result<T, Unparsed> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    for dialect in dialects(path) {
        let arena = Allocator::with_capacity(text.len() * USUAL_RATIO);
        let parser = Parser::new(&arena, text, dialect).with_config(config);
        let parsed = parser.with_options(options).parse();
        if !parsed.panicked && parsed.diagnostics.is_empty() {
            return Ok(read(&parsed));
        }
    }
    Err(Unparsed::Invalid)
}

/// The likeliest first. A name is only a hint: `require` runs a file of any name as CommonJS.
fn dialects(path: &EntryPath) -> Vec<SourceType> {
    let module = SourceType::mjs().with_jsx(true);
    let common = SourceType::cjs().with_jsx(true);
    match SourceType::from_path(&*path.text()) {
        Ok(named) if named.is_typescript() => vec![named, named.with_module(true), common],
        Ok(named) if named.is_module() => vec![module, common],
        _ => vec![common.with_unambiguous(true), module, common],
    }
}

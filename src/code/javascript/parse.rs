//! Finds the dialect in which a text is valid, within bounds.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::config::{NoTokensParserConfig, ParserConfig, TokensParserConfig};
use oxc_parser::{ParseOptions, Parser, ParserReturn, Token};
use oxc_span::SourceType;

use super::{depth, stack};
use crate::base::path::EntryPath;
use crate::base::{allocator, limits};
use crate::code::program::{Unparsed, on_own_stack};

/// Of a tree to its text. Minified code can take more.
const USUAL_RATIO: usize = 10;
/// For the calls that do not nest.
const SPARE_STACK_BYTES: usize = 1 << 20;

pub fn with_tree<T>(
    text: &str,
    path: &EntryPath,
    read: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, Unparsed> {
    with_parsed(text, path, NoTokensParserConfig, |parsed| {
        read(&parsed.program)
    })
}

/// For a visitor that has no limit on its depth.
pub fn with_shallow_tree<T>(
    text: &str,
    path: &EntryPath,
    read: impl FnOnce(&Program<'_>, &[Token]) -> T,
) -> Result<T, Unparsed> {
    on_own_stack(depth::STACK_BYTES, || {
        with_parsed(text, path, TokensParserConfig, |parsed| {
            depth::check(&parsed.program)?;
            Ok(read(&parsed.program, &parsed.tokens))
        })?
    })
}

fn with_parsed<T>(
    text: &str,
    path: &EntryPath,
    config: impl ParserConfig + Copy,
    read: impl FnOnce(&ParserReturn<'_>) -> T,
) -> Result<T, Unparsed> {
    let stack_bytes = stack::bytes_for(text)? + SPARE_STACK_BYTES;
    for dialect in dialects(path) {
        let arena = Allocator::with_capacity(block_bytes(text, USUAL_RATIO));
        let parser = Parser::new(&arena, text, dialect).with_config(config);
        if let Some(parsed) = parse(parser, text, stack_bytes)? {
            return Ok(read(&parsed));
        }
    }
    Err(Unparsed::Invalid)
}

/// `None` if the text is not valid in this dialect.
///
/// The parser reads `(a = …` as parameters and `a<…` as types, starts again if that was wrong, and keeps all that it
/// built. Without a ceiling, nested guesses make a text of 200 bytes take all the memory there is.
fn parse<'a>(
    parser: Parser<'a, impl ParserConfig>,
    text: &str,
    stack_bytes: usize,
) -> Result<Option<ParserReturn<'a>>, Unparsed> {
    let parser = parser.with_options(ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    });
    let ceiling = block_bytes(text, limits::SYNTAX_BLOCK_RATIO).max(allocator::LEAST_CEILING);
    match stack::with_room(stack_bytes, |stack| {
        allocator::with_ceiling(ceiling, stack, || parser.parse())
    })? {
        Some(parsed) if parsed.panicked || !parsed.diagnostics.is_empty() => Ok(None),
        Some(parsed) => Ok(Some(parsed)),
        None if ceiling == limits::SYNTAX_BLOCK_BYTES => Err(Unparsed::TooLarge),
        None => Err(Unparsed::TooDeep),
    }
}

fn block_bytes(text: &str, ratio: usize) -> usize {
    text.len()
        .saturating_mul(ratio)
        .min(limits::SYNTAX_BLOCK_BYTES)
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

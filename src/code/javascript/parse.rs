//! Finds the dialect in which a text is valid.

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::{lower, rereading};
use crate::base::path::EntryPath;
use crate::code::program::{Graph, Unparsed};

pub fn into_graph(text: &str, path: &EntryPath, graph: &mut Graph) -> Result<(), Unparsed> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        enable_ident_hashes: false,
        ..ParseOptions::default()
    };
    let dialects = dialects(path);
    if rereading::is_excessive(text, dialects[0].is_typescript()) {
        return Err(Unparsed::TooDeep);
    }
    for dialect in dialects {
        let arena = Allocator::new();
        let parsed = Parser::new(&arena, text, dialect)
            .with_options(options)
            .parse();
        if !parsed.panicked && parsed.diagnostics.is_empty() {
            lower::program(&parsed.program, graph);
            return Ok(());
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

//! What the parsers have said of one version of one file.

use std::sync::OnceLock;

use serde_json::Value;

use crate::base::path::EntryPath;
use crate::code::Parser;
use crate::code::program::{Program, Unparsed};
use crate::code::syntax::{Declared, References};
use crate::ecosystem;

/// A file's position in a comparison, which is the same in the indexes of both sides, or in the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

pub type Parsed<'a, T> = Result<&'a T, &'a Unparsed>;
type Cell<T> = OnceLock<Box<Result<T, Unparsed>>>;

/// Each method must be given the file's own text and path. It asks the parser once, and keeps the answer.
#[derive(Default)]
pub struct Module {
    /// By parser, since a file runs in the language of whatever imports it.
    programs: [Cell<Program>; 3],
    interface: Cell<Declared>,
    outline: Cell<Declared>,
    references: Cell<References>,
    json: OnceLock<Option<Box<Value>>>,
}

impl Module {
    pub fn program(&self, parser: Parser, text: &str, path: &EntryPath) -> Parsed<'_, Program> {
        get(&self.programs[parser as usize], || {
            parser.program(text, path)
        })
    }

    pub(super) fn known_program(&self, parser: Parser) -> Option<Parsed<'_, Program>> {
        Some(Result::as_ref(self.programs[parser as usize].get()?))
    }

    pub fn interface(&self, parser: Parser, text: &str, path: &EntryPath) -> Parsed<'_, Declared> {
        get(&self.interface, || parser.interface(text, path))
    }

    pub(super) fn known_interface(&self) -> Option<Parsed<'_, Declared>> {
        Some(Result::as_ref(self.interface.get()?))
    }

    pub fn outline(&self, parser: Parser, text: &str, path: &EntryPath) -> Parsed<'_, Declared> {
        get(&self.outline, || parser.outline(text, path))
    }

    pub fn references(
        &self,
        parser: Parser,
        text: &str,
        path: &EntryPath,
    ) -> Parsed<'_, References> {
        get(&self.references, || parser.references(text, path))
    }

    /// `None` if it cannot be read, or is not JSON as npm reads it.
    pub(super) fn json(&self, text: impl FnOnce() -> Option<String>) -> Option<&Value> {
        let parse = || ecosystem::parse_package_json(text()?.trim_start_matches('\u{feff}')).ok();
        self.json.get_or_init(|| parse().map(Box::new)).as_deref()
    }
}

fn get<T>(cell: &Cell<T>, parse: impl FnOnce() -> Result<T, Unparsed>) -> Parsed<'_, T> {
    Result::as_ref(cell.get_or_init(|| Box::new(parse())))
}

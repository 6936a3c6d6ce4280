//! Parses a file in a worker process. The parsers recurse and backtrack without limit, so a crafted file can overflow
//! a stack or exhaust memory. That ends only the worker.

mod pool;
mod request;
mod worker;

use bstr::ByteSlice;
use serde::de::DeserializeOwned;

pub use pool::use_workers;
pub use request::Parser;
pub use worker::{WORKER_FLAG, serve as serve_as_worker};

use self::request::{Request, Task};
use super::javascript::minified;
use super::program::{Program, Unparsed};
use super::syntax::{Declared, Docstrings, NormalTokens, References};
use super::{Language, is_named_as_declarations};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::base::text::Rendering;

/// These only look like Python.
const PYTHON_LOOKALIKES: [&str; 4] = [".pyx", ".pxd", ".gyp", ".gypi"];

impl Parser {
    /// `None` if the file can only be scanned as text.
    pub fn of(language: Language, path: &EntryPath) -> Option<Self> {
        let name = path.file_name();
        match language {
            Language::Python if PYTHON_LOOKALIKES.iter().any(|it| name.ends_with_str(it)) => None,
            Language::Python => Some(Parser::Python),
            Language::JavaScript => Some(Parser::JavaScript),
            Language::Rust => Some(Parser::Rust),
            Language::Go | Language::CLike | Language::HashCommented | Language::Other => None,
        }
    }

    /// The same, but `None` for type declarations too.
    pub fn of_program(language: Language, path: &EntryPath) -> Option<Self> {
        Parser::of(language, path).filter(|_| !is_named_as_declarations(path))
    }

    pub fn program(self, text: &str, path: &EntryPath) -> Result<Program, Unparsed> {
        self.ask(Task::Program, text, path)
    }

    pub fn tokens(
        self,
        text: &str,
        path: &EntryPath,
        docstrings: Docstrings,
    ) -> Result<NormalTokens, Unparsed> {
        self.ask(Task::Tokens(docstrings), text, path)
    }

    /// The file as a module, with what it offers as its members.
    pub fn interface(self, text: &str, path: &EntryPath) -> Result<Declared, Unparsed> {
        self.ask(Task::Interface, text, path)
    }

    /// Its functions and classes, at any depth.
    pub fn outline(self, text: &str, path: &EntryPath) -> Result<Declared, Unparsed> {
        self.ask(Task::Outline, text, path)
    }

    pub fn references(self, text: &str, path: &EntryPath) -> Result<References, Unparsed> {
        self.ask(Task::References, text, path)
    }

    fn ask<T: DeserializeOwned>(
        self,
        task: Task,
        text: &str,
        path: &EntryPath,
    ) -> Result<T, Unparsed> {
        if text.len() > limits::PARSED_TEXT_BYTES {
            return Err(Unparsed::TooLarge);
        }
        let request = Request {
            parser: self,
            task,
            path: path.bytes().to_vec(),
        };
        postcard::from_bytes(&pool::answer(&request, text)?).map_err(Unparsed::failed)?
    }
}

/// An absent side is an empty text.
pub fn format_minified(
    texts: Pair<&str>,
    paths: Pair<&EntryPath>,
) -> Result<Pair<Rendering>, Unparsed> {
    let read = |side| Parser::JavaScript.ask(Task::Bundle, texts[side], paths[side]);
    let bundles = Pair::from_fn(|side| side).map_on_threads(read);
    Ok(minified::format(texts, bundles.transpose()?))
}

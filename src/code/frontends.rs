//! Which files have a parser.

use bstr::ByteSlice;

use super::program::Frontend;
use super::syntax::Syntax;
use super::{Language, javascript, python, rust};
use crate::base::path::EntryPath;

/// Declarations do not run, and the others only look like Python.
const UNPARSED_ENDINGS: [&str; 8] = [
    ".d.ts", ".d.mts", ".d.cts", ".pyi", ".pyx", ".pxd", ".gyp", ".gypi",
];

impl Syntax {
    /// Unlike `Frontend::of`, it takes declarations too.
    pub fn of(language: Language, path: &EntryPath) -> Option<&'static Syntax> {
        if language == Language::Python
            && !matches!(path.extension().as_str(), "py" | "pyi" | "pyw" | "")
        {
            return None;
        }
        match language {
            Language::JavaScript => Some(&javascript::SYNTAX),
            Language::Python => Some(&python::SYNTAX),
            Language::Rust => Some(&rust::SYNTAX),
            Language::Go | Language::CLike | Language::HashCommented | Language::Other => None,
        }
    }
}

impl Frontend {
    /// `None` if the file is only scanned as text.
    pub fn of(language: Language, path: &EntryPath) -> Option<&'static Frontend> {
        let name = path.file_name();
        match language {
            _ if UNPARSED_ENDINGS
                .iter()
                .any(|ending| name.ends_with_str(ending)) =>
            {
                None
            }
            Language::JavaScript => Some(&javascript::FRONTEND),
            Language::Python => Some(&python::FRONTEND),
            Language::Rust => Some(&rust::FRONTEND),
            Language::Go | Language::CLike | Language::HashCommented | Language::Other => None,
        }
    }
}

//! A module's declarations, with the text that places them.

use crate::analysis::api::namespaces::Home;
use crate::code::syntax::Declared;
use crate::code::{Language, Parser};
use crate::index::{FileId, FileText, Index};

pub struct ParsedFile<'a> {
    index: Index<'a>,
    id: FileId,
    text: FileText,
    pub module: &'a Declared,
}

impl<'a> ParsedFile<'a> {
    /// `None` if it cannot be read or parsed, which the caller reports.
    pub fn of(index: Index<'a>, id: FileId, language: Language) -> Option<Self> {
        let text = index.files.text(id).ok()?;
        let path = index.path(id);
        let parser = Parser::of(language, path)?;
        let module = index
            .files
            .module(id)
            .interface(parser, text.as_str(), path)
            .ok()?;
        Some(ParsedFile {
            index,
            id,
            text,
            module,
        })
    }

    pub fn home(&self) -> Home<'_> {
        Home {
            file: self.id,
            side: self.index.files.side,
            text: &self.text,
        }
    }
}

//! One version's files, by path.

use std::collections::BTreeMap;

use crate::analysis::api::namespaces::Home;
use crate::base::side::Side;
use crate::code::Language;
use crate::code::Parser;
use crate::code::syntax::Declared;
use crate::compare::{Comparison, FileId, Texts};

pub struct SourceFiles<'a> {
    pub comparison: &'a Comparison,
    pub side: Side,
    language: Language,
    pub by_path: BTreeMap<String, FileId>,
}

pub struct ParsedFile {
    id: FileId,
    side: Side,
    texts: Texts,
    pub module: Declared,
}

impl<'a> SourceFiles<'a> {
    pub fn new(comparison: &'a Comparison, side: Side, language: Language) -> Self {
        let outer = comparison.all().filter(|(_, file)| !file.is_inner());
        let by_path = outer
            .filter_map(|(id, file)| Some((file.paths()[side]?.to_string(), id)))
            .collect();
        SourceFiles {
            comparison,
            side,
            language,
            by_path,
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let texts = self.comparison[*self.by_path.get(path)?]
            .read_side(self.side)
            .ok()?;
        Some(texts[self.side].as_str().to_owned())
    }

    /// `None` if it cannot be read or parsed, which the caller reports.
    pub fn parse(&self, path: &str) -> Option<ParsedFile> {
        let id = *self.by_path.get(path)?;
        let texts = self.comparison[id].read_side(self.side).ok()?;
        let path = path.into();
        let module = Parser::of(self.language, &path)?
            .interface(texts[self.side].as_str(), &path)
            .ok()?;
        Some(ParsedFile {
            id,
            side: self.side,
            texts,
            module,
        })
    }
}

impl ParsedFile {
    pub fn home(&self) -> Home<'_> {
        Home {
            file: self.id,
            side: self.side,
            text: &self.texts[self.side],
        }
    }
}

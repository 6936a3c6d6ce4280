//! Reads the files of one version into its namespaces. Each language has its own way from a manifest to modules.

mod entry_points;
mod javascript;
mod library;
mod python;
mod reexports;
mod rust;

use std::collections::BTreeSet;

use self::library::Library;
use self::reexports::load_with;
use super::graph::{Home, Namespaces};
use crate::code::Language;
use crate::code::syntax::Declared;
use crate::index::dependencies::Dependencies;
use crate::index::files::{FileId, FileText, Index};

/// A language whose public names are known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Python,
    JavaScript,
    Rust,
}

/// What must be read, besides what the package offers.
pub struct Wanted<'w> {
    /// The package's name, which a manifest may lack.
    pub name: &'w str,
    /// All that the project imports from it.
    pub specifiers: &'w BTreeSet<String>,
    /// Set for a package that is too large to read whole.
    pub only: Option<&'w (dyn Fn(FileId) -> bool + Sync)>,
}

impl Dialect {
    /// A folder without a manifest is taken for Python if it has any.
    pub fn of(index: Index<'_>) -> Option<Self> {
        let has_python = || {
            let is_python = |&file: &FileId| index.path(file).extension() == "py";
            (index.manifest.path.is_none() && index.all().iter().any(is_python))
                .then_some(Language::Python)
        };
        match index.manifest.ecosystem.language().or_else(has_python)? {
            Language::Python => Some(Dialect::Python),
            Language::JavaScript => Some(Dialect::JavaScript),
            Language::Rust => Some(Dialect::Rust),
            _ => None,
        }
    }

    pub fn language(self) -> Language {
        match self {
            Dialect::Python => Language::Python,
            Dialect::JavaScript => Language::JavaScript,
            Dialect::Rust => Language::Rust,
        }
    }

    pub fn load<'a>(
        self,
        index: Index<'a>,
        wanted: &Wanted<'_>,
        dependencies: &'a dyn Dependencies,
    ) -> Namespaces<'a> {
        let side = index.files.side;
        match self {
            Dialect::Python => python::load(index, wanted),
            Dialect::JavaScript => {
                load_with(side, dependencies, |it| javascript::load(index, wanted, it))
            }
            Dialect::Rust => load_with(side, dependencies, |it| rust::load(index, it)),
        }
    }

    /// The words by which code imports it.
    pub fn import_names(self, index: Index<'_>) -> Vec<String> {
        match self {
            Dialect::Python => python::top_names(index),
            Dialect::JavaScript => Vec::from_iter(index.manifest.name.clone()),
            Dialect::Rust => Vec::from_iter(Library::of(index).map(|it| it.name)),
        }
    }
}

/// A module's declarations, with the text that places them.
struct ParsedFile<'a> {
    file: FileId,
    text: FileText,
    module: &'a Declared,
}

impl<'a> ParsedFile<'a> {
    /// `None` if it cannot be read or parsed, which the caller reports.
    fn of(index: Index<'a>, file: FileId, language: Language) -> Option<Self> {
        let text = index.files.text(file).ok()?;
        let module = index.interface(file, language)?.ok()?;
        Some(ParsedFile { file, text, module })
    }

    fn home(&self) -> Home<'_> {
        Home {
            file: self.file,
            text: &self.text,
        }
    }
}

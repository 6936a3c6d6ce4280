//! Where an import leads. Each language has one resolver, which every analysis asks.

pub mod exports;
mod javascript;
mod pattern;
mod python;
mod rust;

pub use javascript::{described_package, split_package};
pub use python::{module_name as python_module_name, source_folder as python_source_folder};

use self::pattern::PathPattern;
use super::files::{FileId, Index};
use crate::base::path::EntryPath;
use crate::code::Language;
use crate::code::program::HOLE;
use crate::code::rust_specifier::IN_MODULE;

pub enum Resolution {
    /// What the language's own rules take comes first. The others are what another tool, condition or search path
    /// would take, and what runs on the way.
    Modules(Vec<FileId>),
    /// Another package, or a file that is missing.
    Outside,
    /// The specifier is computed, and may name any of these.
    Unknown(Vec<FileId>),
}

impl Resolution {
    /// `None` unless it is known.
    pub fn module(&self) -> Option<FileId> {
        match self {
            Resolution::Modules(files) => files.first().copied(),
            Resolution::Outside | Resolution::Unknown(_) => None,
        }
    }
}

impl Index<'_> {
    /// `importer` need not exist. A specifier of the user's project is resolved from an empty path.
    pub fn resolve(self, importer: &EntryPath, language: Language, specifier: &str) -> Resolution {
        if specifier.contains(HOLE) {
            return Resolution::Unknown(self.computed(importer, language, specifier));
        }
        let paths = match language {
            Language::JavaScript => javascript::paths(self, importer, specifier),
            Language::Python => python::paths(self, importer, specifier),
            Language::Rust => rust::paths(self, importer, specifier),
            _ => Vec::new(),
        };
        let files: Vec<FileId> = paths.iter().filter_map(|path| self.find(path)).collect();
        if files.is_empty() {
            Resolution::Outside
        } else {
            Resolution::Modules(files)
        }
    }

    /// The file that an import of the module at `path` leads to. That may be another, as `a.js` comes before `a/index.js`.
    pub fn module_at(self, path: &EntryPath, language: Language) -> Option<FileId> {
        let stem = path.file_name().split(|&byte| byte == b'.').next()?;
        let (importer, name) = match stem {
            b"index" | b"__init__" | b"mod" => {
                (EntryPath::new(path.folder()), path.folders().last()?)
            }
            _ => (path.clone(), stem),
        };
        let start = if language == Language::Python {
            "."
        } else if language == Language::Rust {
            IN_MODULE
        } else {
            "./"
        };
        self.resolve(
            &importer,
            language,
            &format!("{start}{}", String::from_utf8_lossy(name)),
        )
        .module()
    }

    /// The module that a Python import names, even if that is a folder with no file of its own.
    pub fn python_locations(self, importer: &EntryPath, specifier: &str) -> Vec<EntryPath> {
        python::locations(self, importer, specifier)
    }

    /// Where nothing of the name is written out, only files that are named as modules count.
    fn computed(self, importer: &EntryPath, language: Language, specifier: &str) -> Vec<FileId> {
        let patterns = match language {
            Language::JavaScript => javascript::patterns(self, importer, specifier),
            Language::Python => python::patterns(self, importer, specifier),
            _ => vec![PathPattern::anywhere(
                specifier.rsplit("::").next().unwrap_or_default(),
            )],
        };
        let takes_any_file =
            language != Language::Python && specifier.contains(char::is_alphabetic);
        let is_module = |file: &FileId| {
            let path = self.path(*file);
            let is_json = language == Language::JavaScript && path.extension() == "json";
            takes_any_file || is_json || self.code_language(*file) == Some(language)
        };
        let found = patterns.iter().flat_map(|pattern| pattern.files(self));
        found.filter(is_module).collect()
    }

    /// The files that a path from `folder` may name, or that lie in a folder which it names.
    pub(super) fn at_path(self, folder: &[u8], pattern: &str) -> Vec<FileId> {
        PathPattern::from(folder, pattern).files(self)
    }
}

//! A project's own source files: not those that it ignores, and not its installed dependencies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ignore::{DirEntry, WalkBuilder};
use rayon::prelude::*;

use super::module::Module;
use crate::base::text::Text;
use crate::code::syntax::References;
use crate::code::{Language, Parser};

/// A larger one is generated.
const MOST_FILE_BYTES: u64 = 2 << 20;
/// All are kept in memory.
const MOST_BYTES: usize = 256 << 20;
const DEPENDENCY_FOLDERS: [&str; 4] = [
    "node_modules",
    "site-packages",
    "bower_components",
    "__pypackages__",
];
/// These mark a virtual environment, cargo's build folder, and a vendored crate.
const DEPENDENCY_MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", ".cargo-checksum.json"];

/// It is read on first use, and each file is parsed at most once, for however many packages.
pub struct Project {
    folder: PathBuf,
    sources: OnceLock<ProjectSources>,
}

#[derive(Default)]
struct ProjectSources {
    files: Vec<ProjectFile>,
    unread: Vec<String>,
    bytes: usize,
}

pub struct ProjectFile {
    pub path: String,
    pub language: Language,
    pub text: Text,
    module: Module,
}

impl Project {
    pub fn at(folder: &Path) -> Self {
        Project {
            folder: folder.to_owned(),
            sources: OnceLock::new(),
        }
    }

    fn sources(&self) -> &ProjectSources {
        self.sources
            .get_or_init(|| ProjectSources::read(&self.folder))
    }

    pub fn unread(&self) -> &[String] {
        &self.sources().unread
    }

    /// The files that hold one of these words, without which they cannot import the package.
    pub fn files_naming(&self, language: Language, names: &[String]) -> Vec<&ProjectFile> {
        let has_name = |file: &ProjectFile| {
            names
                .iter()
                .any(|it| file.text.as_str().contains(it.as_str()))
        };
        let files = self.sources().files.iter();
        files
            .filter(|file| file.language == language && has_name(file))
            .collect()
    }

    /// All that those files import. In Python, each start of a dotted name may be a module.
    pub(super) fn specifiers(&self, language: Language, names: &[String]) -> BTreeSet<String> {
        let files = self.files_naming(language, names).into_par_iter();
        let all: Vec<&References> = files.filter_map(ProjectFile::references).collect();
        let mut specifiers = BTreeSet::new();
        for (path, _) in all.iter().flat_map(|references| &references.paths) {
            let longest = if language == Language::Python {
                path.len()
            } else {
                path.len().min(1)
            };
            specifiers.extend((1..=longest).map(|end| path[..end].join(".")));
        }
        specifiers
    }
}

impl ProjectSources {
    fn read(folder: &Path) -> Self {
        let mut sources = ProjectSources::default();
        let walk = WalkBuilder::new(folder)
            .require_git(false)
            .git_global(false)
            .filter_entry(|entry| !is_dependency(entry))
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    sources.add(&entry, folder);
                }
                Ok(_) => {}
                Err(error) => sources.unread.push(error.to_string()),
            }
        }
        sources
    }

    fn add(&mut self, entry: &DirEntry, folder: &Path) {
        let path = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .into_owned();
        let extension = entry
            .path()
            .extension()
            .unwrap_or_default()
            .to_string_lossy();
        let Some(language) = Language::of_extension(&extension)
            .filter(|&language| Parser::of(language, &path.as_str().into()).is_some())
        else {
            return;
        };
        let fits = self.bytes < MOST_BYTES
            && entry
                .metadata()
                .is_ok_and(|metadata| metadata.len() <= MOST_FILE_BYTES);
        match fits.then(|| std::fs::read(entry.path())) {
            Some(Ok(bytes)) => {
                self.bytes += bytes.len();
                self.files.push(ProjectFile {
                    path,
                    language,
                    text: Text::decode(bytes),
                    module: Module::default(),
                });
            }
            Some(Err(_)) | None => self.unread.push(path),
        }
    }
}

fn is_dependency(entry: &DirEntry) -> bool {
    let is_folder = entry.depth() > 0 && entry.file_type().is_some_and(|kind| kind.is_dir());
    is_folder
        && (DEPENDENCY_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name)
            || DEPENDENCY_MARKS
                .iter()
                .any(|mark| entry.path().join(mark).exists()))
}

impl ProjectFile {
    /// `None` if it does not parse.
    pub fn references(&self) -> Option<&References> {
        let path = self.path.as_str().into();
        let parser = Parser::of(self.language, &path)?;
        self.module
            .references(parser, self.text.as_str(), &path)
            .ok()
    }
}

//! A project's own source files: not those that it ignores, and not its installed dependencies.

use std::path::Path;
use std::sync::OnceLock;

use ignore::{DirEntry, WalkBuilder};

use crate::base::text::Text;
use crate::code::Language;
use crate::code::Parser;
use crate::code::syntax::References;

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

#[derive(Default)]
pub struct ProjectSources {
    pub files: Vec<ProjectFile>,
    pub unread: Vec<String>,
    bytes: usize,
}

pub struct ProjectFile {
    pub path: String,
    pub language: Language,
    pub text: Text,
    references: OnceLock<Option<References>>,
}

impl ProjectSources {
    pub fn read(folder: &Path) -> Self {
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
                    references: OnceLock::new(),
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
        let parse = || {
            Parser::of(self.language, &path)?
                .references(self.text.as_str(), &path)
                .ok()
        };
        self.references.get_or_init(parse).as_ref()
    }
}

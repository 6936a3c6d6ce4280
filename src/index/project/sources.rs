//! A project's own files: not those that it ignores, and not its installed dependencies.

use std::path::Path;
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};

use crate::base::path::EntryPath;
use crate::base::text::Text;
use crate::code::syntax::References;
use crate::code::{COMPONENT_EXTENSIONS, Language, Parser, SourceText};
use crate::index::module::Module;

/// A larger one is generated, and is only searched for the package's name.
const MOST_PARSED_BYTES: usize = 2 << 20;
/// All are kept in memory.
const MOST_BYTES: u64 = 256 << 20;
const DEPENDENCY_FOLDERS: [&str; 4] = [
    "node_modules",
    "site-packages",
    "bower_components",
    "__pypackages__",
];
/// These mark a virtual environment, cargo's build folder, and a vendored crate.
const DEPENDENCY_MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", ".cargo-checksum.json"];
const MANIFESTS: [&str; 8] = [
    "package.json",
    ".nvmrc",
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    ".python-version",
    "Cargo.toml",
    "rust-toolchain.toml",
];

#[derive(Default)]
pub struct Sources {
    pub files: Vec<ProjectFile>,
    pub unread: Vec<String>,
    bytes: u64,
}

pub struct ProjectFile {
    pub path: EntryPath,
    /// That of the packages which it can import. `None` for a manifest.
    pub language: Option<Language>,
    searched: Searched,
    pub text: Arc<SourceText>,
    pub(in crate::index) module: Module,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Searched {
    Parsed,
    /// It is too large, or of a kind without a parser.
    ForNamesOnly,
}

impl Sources {
    pub fn read(folder: &Path) -> Self {
        let mut sources = Sources::default();
        let walk = WalkBuilder::new(folder)
            .require_git(false)
            .git_global(false)
            .hidden(false)
            .filter_entry(|entry| !is_left_out(entry))
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.path().is_file() => sources.add(&entry, folder),
                Ok(_) => {}
                Err(error) => sources.unread.push(error.to_string()),
            }
        }
        sources
    }

    fn add(&mut self, entry: &DirEntry, folder: &Path) {
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let path = EntryPath::from(&*relative.to_string_lossy().replace('\\', "/"));
        let (language, mut searched) = kind(&path).unzip();
        if language.is_none() && !MANIFESTS.iter().any(|it| entry.file_name() == *it) {
            return;
        }
        let size = entry.path().metadata().map_or(0, |it| it.len());
        let read = (self.bytes + size <= MOST_BYTES).then(|| std::fs::read(entry.path()));
        let Some(Ok(bytes)) = read else {
            return self.unread.push(path.to_string());
        };
        self.bytes += size;
        searched.take_if(|_| bytes.len() > MOST_PARSED_BYTES);
        self.files.push(ProjectFile {
            path,
            language,
            searched: searched.unwrap_or(Searched::ForNamesOnly),
            text: Arc::new(SourceText::new(Text::decode(bytes), language)),
            module: Module::default(),
        });
    }
}

/// `None` if it cannot import a package.
fn kind(path: &EntryPath) -> Option<(Language, Searched)> {
    match path.extension().as_str() {
        it if COMPONENT_EXTENSIONS.contains(&it) => Some((Language::JavaScript, Searched::Parsed)),
        "mdx" | "coffee" | "marko" | "riot" | "gjs" | "gts" | "css" | "scss" | "sass" | "less" => {
            Some((Language::JavaScript, Searched::ForNamesOnly))
        }
        "ipynb" | "pyx" | "pxd" => Some((Language::Python, Searched::ForNamesOnly)),
        it => {
            let language = Language::of_extension(it)?;
            Parser::of(language, path).map(|_| (language, Searched::Parsed))
        }
    }
}

/// Hidden folders hold what tools have made.
fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_folder = entry.depth() > 0 && entry.file_type().is_some_and(|kind| kind.is_dir());
    is_folder
        && (name.starts_with('.')
            || DEPENDENCY_FOLDERS.contains(&&*name)
            || DEPENDENCY_MARKS
                .iter()
                .any(|mark| entry.path().join(mark).exists()))
}

impl ProjectFile {
    /// `None` if it is not parsed, or does not parse.
    pub fn references(&self) -> Option<&References> {
        let parser =
            Parser::of(self.language?, &self.path).filter(|_| self.searched == Searched::Parsed)?;
        self.module
            .references(parser, self.text.as_str(), &self.path)
            .ok()
    }

    /// Whether a string starts with it.
    pub fn has_quoted(&self, word: &str) -> bool {
        let text = self.text.as_str();
        let is_quoted = |at: usize| {
            text[..at].ends_with(['"', '\'', '`', '~'])
                && text[at + word.len()..].starts_with(['"', '\'', '`', '/', '.'])
        };
        text.match_indices(word).any(|(at, _)| is_quoted(at))
    }

    /// For a file that is not parsed. In JavaScript and style sheets, an import is a string.
    pub fn may_import(&self, word: &str) -> bool {
        self.language != Some(Language::JavaScript) || self.has_quoted(word)
    }

    pub fn has_word(&self, word: &str) -> bool {
        let text = self.text.as_str().as_bytes();
        let is_letter = |at: Option<usize>| {
            at.and_then(|it| text.get(it))
                .is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_')
        };
        let mut places = memchr::memmem::find_iter(text, word);
        places.any(|at| !is_letter(at.checked_sub(1)) && !is_letter(Some(at + word.len())))
    }
}

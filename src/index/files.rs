//! The files that an index is of, and how it finds them by path.

use std::ops::Deref;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

pub use super::module::FileId;
use super::module::{Module, Parsed};
use super::project::Project;
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::program::Program;
use crate::code::syntax::Declared;
use crate::code::{Language, Parser, SourceText};
use crate::ecosystem::manifest::Manifest;

pub type FileText = Box<dyn Deref<Target = SourceText> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoText {
    Binary,
    /// It is too large, or damaged.
    Unreadable,
}

/// The files of two versions. Whoever holds their texts supplies them.
pub trait Files: Sync {
    fn count(&self) -> usize;

    /// `None` if only the other side has the file.
    fn path(&self, file: FileId, side: Side) -> Option<&EntryPath>;

    /// What it runs as without being imported. `None` if it is not code.
    fn language(&self, file: FileId, side: Side) -> Option<Language>;

    fn text(&self, file: FileId, side: Side) -> Result<FileText, NoText>;

    /// Both sides share that of an unchanged file.
    fn module(&self, file: FileId, side: Side) -> &Module;
}

/// `Files`, for one side.
#[derive(Clone, Copy)]
pub struct SideFiles<'a> {
    pub both: &'a dyn Files,
    pub side: Side,
}

impl<'a> SideFiles<'a> {
    pub fn path(self, file: FileId) -> Option<&'a EntryPath> {
        self.both.path(file, self.side)
    }

    pub fn language(self, file: FileId) -> Option<Language> {
        self.both.language(file, self.side)
    }

    pub fn text(self, file: FileId) -> Result<FileText, NoText> {
        self.both.text(file, self.side)
    }

    pub fn module(self, file: FileId) -> &'a Module {
        self.both.module(file, self.side)
    }
}

#[derive(Clone, Copy)]
pub struct Index<'a> {
    pub files: SideFiles<'a>,
    pub package: &'a Package,
    pub manifest: &'a Manifest,
    /// What it imports from the package is loaded, whatever that is called.
    pub project: Option<&'a Project>,
    pub cache: &'a IndexCache,
}

/// What has been worked out for a side as a whole.
#[derive(Default)]
pub struct IndexCache {
    sorted: OnceLock<Vec<FileId>>,
    by_path: OnceLock<HashMap<EntryPath, FileId>>,
    folders: OnceLock<HashSet<Box<[u8]>>>,
    pub(super) private: OnceLock<Vec<FileId>>,
    pub(super) names: OnceLock<NameTable>,
    pub(super) importers: OnceLock<Vec<Vec<FileId>>>,
    pub(super) loadings: OnceLock<Vec<Reach>>,
}

/// Each name of a private file, or of a folder with any, with the paths that end in it.
pub(super) type NameTable = std::collections::BTreeMap<Box<[u8]>, Vec<EntryPath>>;

/// Whether using, installing or building the package can load a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loading {
    #[default]
    NotLoaded,
    /// A string names it, or a computed path could lead to it.
    Maybe,
    Loaded,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reach {
    pub loading: Loading,
    /// `None` if it is only read, or not loaded.
    pub runs_as: Option<Language>,
}

/// Unlike `get_or_init`, it never waits. A thread that waits inside a parallel pass could be waiting for itself.
pub(super) fn cached<T>(cell: &OnceLock<T>, work_out: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = work_out();
        cell.get_or_init(|| value)
    })
}

impl<'a> Index<'a> {
    /// In the order of their paths.
    pub fn all(self) -> &'a [FileId] {
        self.cache.sorted.get_or_init(|| {
            let mut all: Vec<FileId> = (0..self.files.both.count()).map(FileId).collect();
            all.retain(|&file| self.files.path(file).is_some());
            all.sort_by_key(|&file| self.files.path(file));
            all
        })
    }

    /// Empty if only the other side has the file.
    pub fn path(self, file: FileId) -> &'a EntryPath {
        static NONE: OnceLock<EntryPath> = OnceLock::new();
        let none = || NONE.get_or_init(EntryPath::default);
        self.files.path(file).unwrap_or_else(none)
    }

    pub fn find(self, path: &EntryPath) -> Option<FileId> {
        let by_path = self.cache.by_path.get_or_init(|| {
            let all = (0..self.files.both.count()).map(FileId);
            all.filter_map(|file| Some((self.files.path(file)?.clone(), file)))
                .collect()
        });
        by_path.get(path).copied()
    }

    pub fn has_folder(self, folder: &EntryPath) -> bool {
        let folders = self.cache.folders.get_or_init(|| {
            let mut folders: HashSet<Box<[u8]>> = HashSet::default();
            for file in (0..self.files.both.count()).map(FileId) {
                let mut folder = self.path(file).folder();
                while !folders.contains(folder) {
                    folders.insert(folder.into());
                    folder = &folder[..memchr::memrchr(b'/', folder).unwrap_or(0)];
                }
            }
            folders
        });
        folders.contains(folder.bytes())
    }

    /// The files at any depth in a folder. An empty path is the top.
    pub fn inside(self, folder: &EntryPath) -> &'a [FileId] {
        let all = self.all();
        if folder.bytes().is_empty() {
            return all;
        }
        let rest = &all[all.partition_point(|&file| self.path(file) <= folder)..];
        &rest[..rest.partition_point(|&file| self.path(file).is_inside(folder))]
    }

    /// `None` if the language has no parser, or the file has no text.
    pub fn program(self, file: FileId, language: Language) -> Option<Parsed<'a, Program>> {
        let path = self.files.path(file)?;
        let parser = Parser::of(language, path)?;
        let module = self.files.module(file);
        module.known_program(parser).or_else(|| {
            let text = self.files.text(file).ok()?;
            Some(module.program(parser, text.as_str(), path))
        })
    }

    /// `None` as for `program`.
    pub fn interface(self, file: FileId, language: Language) -> Option<Parsed<'a, Declared>> {
        let path = self.files.path(file)?;
        let parser = Parser::of(language, path)?;
        let module = self.files.module(file);
        module.known_interface().or_else(|| {
            let text = self.files.text(file).ok()?;
            Some(module.interface(parser, text.as_str(), path))
        })
    }

    /// `None` as for `program`.
    pub fn outline(self, file: FileId, language: Language) -> Option<Parsed<'a, Declared>> {
        let path = self.files.path(file)?;
        let text = self.files.text(file).ok()?;
        Some(
            self.files
                .module(file)
                .outline(Parser::of(language, path)?, text.as_str(), path),
        )
    }

    pub fn package_json(self, folder: &EntryPath) -> Option<&'a Value> {
        self.json(self.find(&folder.join(&"package.json".into()))?)
    }

    pub(super) fn json(self, file: FileId) -> Option<&'a Value> {
        let text = || Some(self.files.text(file).ok()?.as_str().to_owned());
        self.files.module(file).json(text)
    }
}

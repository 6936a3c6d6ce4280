//! The files that a text names. A word is matched to the ends of paths, since the folder that it starts in is not known.

use std::ops::Bound;

use foldhash::HashSet;

use super::files::{FileId, Index, NameTable, cached};
use crate::base::path::EntryPath;
use crate::code::program::HOLE;
use crate::code::{Kind, Language};

/// How much a word must say to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// Only the name of a file, with its extension.
    Prose,
    /// Also a path to a folder or a module. A word without a slash only if it is a whole string.
    Strings,
    /// Any word.
    Commands,
}

/// What a word can stand for, besides a file with just that name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Breadth {
    File,
    /// A folder, unless that holds modules which users import: the name of a package is no path.
    Name,
    /// That, or a module without its extension.
    Module,
    /// Any folder or module.
    Path,
}

struct Search<'a> {
    index: Index<'a>,
    has_dotted_names: bool,
    found: HashSet<&'a EntryPath>,
}

impl<'a> Index<'a> {
    pub(super) fn mentioned_in(self, text: &str, wording: Wording) -> Vec<FileId> {
        let is_in_path = |it: char| it.is_alphanumeric() || "_-./\\@+*:\0".contains(it);
        let mut search = Search {
            index: self,
            has_dotted_names: wording != Wording::Prose
                && matches!(
                    self.manifest.ecosystem.language(),
                    Some(Language::Python) | None
                ),
            found: HashSet::default(),
        };
        let mut seen = HashSet::default();
        for string in text.split(['\n', '"', '\'', '`']) {
            for word in string.split(|it| !is_in_path(it)) {
                let breadth = match wording {
                    Wording::Prose => Breadth::File,
                    _ if word.contains(['/', '\\']) => Breadth::Path,
                    Wording::Strings if word.len() < string.len() => Breadth::File,
                    Wording::Strings | Wording::Commands => Breadth::Name,
                };
                let is_telling = breadth != Breadth::File || word.contains('.');
                if is_telling && !word.contains("://") && seen.insert((word, breadth)) {
                    search.word(word, breadth);
                }
            }
        }
        let mut files = Vec::new();
        for path in search.found {
            files.extend(self.find(path).iter().chain(self.inside(path)));
        }
        files
    }

    fn names(self) -> &'a NameTable {
        cached(&self.cache.names, || {
            let mut names = NameTable::new();
            let mut seen = HashSet::default();
            for &file in self.private_files() {
                let paths = self
                    .path(file)
                    .ancestors()
                    .filter(|it| !it.bytes().is_empty());
                for path in paths.take_while(|it| seen.insert(it.clone())) {
                    names.entry(path.file_name().into()).or_default().push(path);
                }
            }
            names
        })
    }
}

impl Search<'_> {
    /// An entry point is written as `module:function`. A dotted name may go on past its module, and start before it.
    fn word(&mut self, word: &str, breadth: Breadth) {
        for part in word.split(':') {
            self.path(&part.replace('\\', "/").replace('*', "\0"), breadth);
            if !self.has_dotted_names || breadth == Breadth::Path {
                continue;
            }
            if breadth == Breadth::Name {
                self.path(part, Breadth::Module);
            }
            let steps: Vec<&str> = part.split('.').collect();
            for pair in steps.windows(2) {
                self.path(&pair.join("/"), Breadth::Module);
            }
        }
    }

    /// It is known up to its first hole, or from its first step without one.
    fn path(&mut self, path: &str, breadth: Breadth) {
        let steps = path
            .split('/')
            .filter(|step| !matches!(*step, "" | "." | ".."));
        let mut steps: Vec<&str> = steps.skip_while(|step| step.starts_with(HOLE)).collect();
        let with_hole = steps.iter().position(|step| step.contains(HOLE));
        steps.truncate(with_hole.map_or(steps.len(), |at| {
            at + usize::from(!steps[at].starts_with(HOLE))
        }));
        let Some(last) = steps.pop() else {
            return;
        };
        let (start, rest) = last.split_once(HOLE).unwrap_or((last, ""));
        let is_cut = start.len() < last.len();
        // `prefix_*` says little unless it is in a folder, or has an extension.
        if is_cut && steps.is_empty() && !rest.contains('.') {
            return;
        }
        let start = start.as_bytes();
        let names = self
            .index
            .names()
            .range::<[u8], _>((Bound::Included(start), Bound::Unbounded));
        for (name, paths) in names.take_while(|(name, _)| name.starts_with(start)) {
            let ending = &name[start.len()..];
            let is_whole = is_cut || ending.is_empty();
            let is_stem = matches!(breadth, Breadth::Module | Breadth::Path)
                && memchr::memrchr(b'.', ending) == Some(0);
            if !is_whole && !is_stem {
                continue;
            }
            for path in paths {
                // The word may start inside the package or above it.
                let mut around = path.components().rev().skip(1).zip(steps.iter().rev());
                if around.all(|(own, step)| own == step.as_bytes())
                    && self.fits(path, is_whole, breadth)
                {
                    self.found.insert(path);
                }
            }
        }
    }

    fn fits(&self, path: &EntryPath, is_whole_name: bool, breadth: Breadth) -> bool {
        let index = self.index;
        if let Some(file) = index.find(path) {
            return is_whole_name
                || index.code_language(file).is_some()
                || path.extension() == "json";
        }
        let is_package = || {
            let inside = path.join(&"a".into());
            !Kind::is_in_tests(&inside)
                && !Kind::is_in_docs(&inside)
                && index
                    .inside(path)
                    .iter()
                    .any(|&file| !index.is_private(file))
        };
        is_whole_name && breadth != Breadth::File && (breadth == Breadth::Path || !is_package())
    }
}

//! Picks files out of a comparison, by glob or by path.

use std::collections::BTreeSet;

use globset::{Candidate, Glob, GlobSet, GlobSetBuilder};

use super::{Comparison, FileChange, FileId, Status};
use crate::base::error::{Error, Result};
use crate::base::path::EntryPath;
use crate::base::side::{Side, SideLine, TextPoint};
use crate::base::text;
use crate::code::Kind;

/// An error names this many files, and counts the rest.
const MOST_LISTED: usize = 20;

/// A line of a file, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub side: Side,
    pub line: u32,
}

/// A byte of a raw file. A view has many lines where the file has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilePoint {
    pub place: Place,
    /// In its line.
    pub byte: usize,
}

impl FilePoint {
    pub fn new(file: FileId, TextPoint { line, byte }: TextPoint) -> Self {
        let SideLine { side, line } = line;
        FilePoint {
            place: Place { file, side, line },
            byte,
        }
    }

    pub fn in_file(self) -> TextPoint {
        TextPoint {
            line: SideLine::new(self.place.side, self.place.line),
            byte: self.byte,
        }
    }
}

#[derive(Clone, Default)]
pub struct Filter {
    include: GlobSet,
    exclude: GlobSet,
    pub hidden_kinds: BTreeSet<Kind>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        Ok(Filter {
            include: glob_set(include)?,
            exclude: glob_set(exclude)?,
            hidden_kinds: BTreeSet::new(),
        })
    }

    pub fn admits(&self, file: &FileChange) -> bool {
        // Asking an unchanged file for its kind reads it.
        self.admits_path_of(file)
            && (self.hidden_kinds.is_empty() || !self.hidden_kinds.contains(&file.kind()))
    }

    /// A file that moved into or out of an excluded place stays.
    pub fn admits_path_of(&self, file: &FileChange) -> bool {
        if self.include.is_empty() && self.exclude.is_empty() {
            return true;
        }
        file.paths().into_iter().flatten().any(|path| {
            let path = Candidate::from_bytes(path.bytes());
            (self.include.is_empty() || self.include.is_match_candidate(&path))
                && !self.exclude.is_match_candidate(&path)
        })
    }
}

/// As in `.gitignore`, a folder stands for all it holds, and a bare name matches at any depth.
fn glob_set(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for given in patterns {
        let pattern = given.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for glob in [
            format!("{anywhere}{pattern}"),
            format!("{anywhere}{pattern}/**"),
        ] {
            set.add(
                Glob::new(&glob)
                    .map_err(|error| Error::about(format!("glob {given}"), error.kind()))?,
            );
        }
    }
    set.build().map_err(|error| Error::new(error.to_string()))
}

impl Comparison {
    /// By its old or new path, with or without the root folder, or by a unique ending.
    pub fn locate(&self, wanted: &str) -> Result<FileId> {
        let path = EntryPath::from(wanted);
        let mut found = self.best_matches(&path);
        if found.iter().any(|&id| !self[id].is_inner()) {
            found.retain(|&id| !self[id].is_inner());
        }
        match found[..] {
            [id] => Ok(id),
            [] => Err(self.no_match(wanted, &path)),
            _ => Err(Error::new(format!("{} files match {wanted}", found.len()))
                .with_hint(format!("Give more of the path:{}", self.listed(&found)))),
        }
    }

    fn best_matches(&self, path: &EntryPath) -> Vec<FileId> {
        let exact = self.with_path(|own| own == path);
        if !exact.is_empty() {
            return exact;
        }
        let unrooted: Vec<&[u8]> = self
            .packages
            .as_ref()
            .into_iter()
            .filter_map(|package| package.root.as_ref())
            .filter_map(|root| path.bytes().strip_prefix(root.bytes())?.strip_prefix(b"/"))
            .collect();
        let under_root = self.with_path(|own| unrooted.contains(&own.bytes()));
        if !under_root.is_empty() {
            return under_root;
        }
        self.with_path(|own| own.ends_with(path))
    }

    fn with_path(&self, is_wanted: impl Fn(&EntryPath) -> bool) -> Vec<FileId> {
        self.all()
            .filter(|(_, file)| file.paths().into_iter().flatten().any(&is_wanted))
            .map(|(id, _)| id)
            .collect()
    }

    fn no_match(&self, wanted: &str, path: &EntryPath) -> Error {
        let error = Error::new(format!("no file matches {wanted}"));
        if wanted.contains(['*', '?']) {
            let glob = text::escape(wanted);
            return error.with_hint(format!(
                "--file takes one path. For a glob, use: --include '{glob}'"
            ));
        }
        let folder = wanted.trim_matches('/');
        let inside = format!("/{folder}/");
        if !self
            .with_path(|own| format!("/{own}").contains(&inside))
            .is_empty()
        {
            return Error::new(format!("{wanted} is a folder, and --file takes one file"))
                .with_hint(format!("Use: --include '**/{}'", text::escape(folder)));
        }
        let name = String::from_utf8_lossy(path.file_name()).to_lowercase();
        let stem = name
            .split('.')
            .find(|part| !part.is_empty())
            .unwrap_or_default();
        let similar = self.with_path(|own| own.text().to_lowercase().contains(stem));
        if !similar.is_empty() {
            return error.with_hint(format!("Similar paths:{}", self.listed(&similar)));
        }
        let changed: Vec<FileId> = self.changed().map(|(id, _)| id).collect();
        if changed.is_empty() {
            return error;
        }
        error.with_hint(format!("The changed files are:{}", self.listed(&changed)))
    }

    /// Each on a new line.
    fn listed(&self, files: &[FileId]) -> String {
        let mut list = String::new();
        for &id in files.iter().take(MOST_LISTED) {
            list += "\n  ";
            list += &text::escape(&self[id].title());
            if self[id].status == Status::Unchanged {
                list += " (unchanged)";
            }
        }
        if files.len() > MOST_LISTED {
            list += &format!("\n  and {} more", files.len() - MOST_LISTED);
        }
        list
    }
}

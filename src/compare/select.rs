//! Picks files out of a comparison, by glob or by path.

use globset::{Candidate, Glob, GlobSet, GlobSetBuilder};

use super::{Comparison, FileChange, FileId, Status};
use crate::base::error::{Error, Result};
use crate::base::path::EntryPath;
use crate::base::side::Side;

/// A line of a file, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub side: Side,
    pub line: u32,
}

#[derive(Clone, Default)]
pub struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        Ok(Filter {
            include: glob_set(include)?,
            exclude: glob_set(exclude)?,
        })
    }

    /// A file that moved into or out of an excluded place stays.
    pub fn admits(&self, file: &FileChange) -> bool {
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
        const MOST_CANDIDATES: usize = 20;
        let path = EntryPath::from(wanted);
        let roots = self
            .packages
            .as_ref()
            .into_iter()
            .filter_map(|package| package.root.as_ref());
        let unrooted =
            roots.filter_map(|root| path.bytes().strip_prefix(root.bytes())?.strip_prefix(b"/"));
        let unrooted: Vec<&[u8]> = unrooted.collect();
        let having = |test: &dyn Fn(&EntryPath) -> bool| -> Vec<(FileId, &FileChange)> {
            self.all()
                .filter(|(_, file)| file.paths().into_iter().flatten().any(test))
                .collect()
        };
        let tests: [&dyn Fn(&EntryPath) -> bool; 3] = [
            &|own| *own == path,
            &|own| unrooted.contains(&own.bytes()),
            &|own| own.ends_with(&path),
        ];
        let found = tests
            .into_iter()
            .map(having)
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let list = |files: &[(FileId, &FileChange)]| {
            let line = |(_, file): &(FileId, &FileChange)| {
                let state = if file.status == Status::Unchanged {
                    " (unchanged)"
                } else {
                    ""
                };
                format!("\n  {}{state}", crate::base::text::escape(&file.title()))
            };
            let more = files
                .len()
                .checked_sub(MOST_CANDIDATES + 1)
                .map(|more| format!("\n  and {} more", more + 1));
            files
                .iter()
                .take(MOST_CANDIDATES)
                .map(line)
                .chain(more)
                .collect::<String>()
        };
        match found[..] {
            [(id, _)] => Ok(id),
            [] => {
                let stem = String::from_utf8_lossy(path.file_name()).to_lowercase();
                let stem = stem
                    .split('.')
                    .find(|part| !part.is_empty())
                    .unwrap_or_default();
                let mut near = having(&|own| own.text().to_lowercase().contains(stem));
                let mut intro = "Similar paths:";
                if near.is_empty() {
                    (near, intro) = (self.changed().collect(), "The changed files are:");
                }
                let error = Error::new(format!("no file matches {wanted}"));
                Err(if near.is_empty() {
                    error
                } else {
                    error.with_hint(format!("{intro}{}", list(&near)))
                })
            }
            _ => Err(Error::new(format!("{} files match {wanted}", found.len()))
                .with_hint(format!("Give more of the path:{}", list(&found)))),
        }
    }
}

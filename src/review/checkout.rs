//! The lockfiles of a git checkout, and what became of each since a revision.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::git;
use super::lock_input::{LockMove, file_name, files_read_for};
use super::project::real_place;
use crate::ecosystem::lockfile;

const SUBMODULE_MODE: &str = "160000";

/// Its paths are from the folder that it was found from.
pub struct Checkout {
    folder: PathBuf,
    top: PathBuf,
    /// From the top to that folder.
    prefix: String,
}

#[derive(Default)]
pub struct CheckoutChange {
    pub lockfiles: Vec<LockMove>,
    /// A sentence for each change that may install something, and that cannot be read.
    pub warnings: Vec<String>,
    pub untracked: HashSet<PathBuf>,
}

/// One line of `git diff --raw`.
struct FileMove {
    old: Option<PathBuf>,
    new: Option<PathBuf>,
    is_submodule: bool,
}

impl Checkout {
    pub fn around(folder: &Path) -> Result<Self, String> {
        let up = git::line(folder, &["rev-parse", "--show-cdup"])?;
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        Ok(Checkout {
            top: folder.join(up),
            prefix: git::line(folder, &["rev-parse", "--show-prefix"])?,
            folder: folder.to_owned(),
        })
    }

    fn path(&self, from_top: &str) -> PathBuf {
        match from_top.strip_prefix(&self.prefix) {
            Some(below) => self.folder.join(below),
            None => self.top.join(from_top),
        }
    }

    fn list(&self, which: &[&str]) -> Result<Vec<PathBuf>, String> {
        let arguments = [&["ls-files", "-z", "--others", "--exclude-standard"], which].concat();
        let listed = git::paths(&self.top, &arguments)?;
        Ok(listed.iter().map(|path| self.path(path)).collect())
    }

    pub fn lockfiles(&self) -> Result<Vec<PathBuf>, String> {
        let mut all = self.list(&["--cached"])?;
        all.retain(|path| self.is_lockfile(path) && path.is_file());
        Ok(all)
    }

    fn is_lockfile(&self, path: &Path) -> bool {
        let is_installed =
            |part: &std::ffi::OsStr| part == "node_modules" || part == "site-packages";
        lockfile::is_lockfile_path(&Path::new(&self.prefix).join(path))
            && !path.iter().any(is_installed)
    }

    fn moves(&self, revision: &str) -> Result<Vec<FileMove>, String> {
        let options = [
            "diff",
            "-z",
            "--raw",
            "-M",
            "--no-relative",
            "--ignore-submodules=dirty",
        ];
        let arguments = [&options[..], &["--end-of-options", revision, "--"]].concat();
        let mut words = git::paths(&self.top, &arguments)?.into_iter();
        let mut moves = Vec::new();
        while let Some((about, path)) = words.next().zip(words.next()) {
            let path = self.path(&path);
            let (old, new) = match about.rsplit(' ').next().and_then(|it| it.chars().next()) {
                Some('A') => (None, Some(path)),
                Some('D') => (Some(path), None),
                Some('R') => (Some(path), words.next().map(|new| self.path(&new))),
                _ => (Some(path.clone()), Some(path)),
            };
            let is_submodule = about.split(' ').nth(1) == Some(SUBMODULE_MODE);
            moves.push(FileMove {
                old,
                new,
                is_submodule,
            });
        }
        Ok(moves)
    }

    pub fn changes_since(&self, revision: &str) -> Result<CheckoutChange, String> {
        let mut moves = self.moves(revision)?;
        let untracked = self.list(&[])?;
        moves.extend(untracked.iter().map(|path| FileMove {
            old: None,
            new: Some(path.clone()),
            is_submodule: false,
        }));
        let mut lockfiles = self.moved_lockfiles(&moves);
        lockfiles.extend(self.lockfiles_that_read(&moves, &lockfiles)?);
        lockfiles.sort();
        lockfiles.dedup();
        Ok(CheckoutChange {
            lockfiles,
            warnings: moves.iter().filter_map(FileMove::warning).collect(),
            untracked: untracked.into_iter().collect(),
        })
    }

    /// Where git sees no rename, the one lockfile that comes takes the place of its namesake that goes.
    fn moved_lockfiles(&self, moves: &[FileMove]) -> Vec<LockMove> {
        let mut found = Vec::new();
        let mut gone: Vec<&PathBuf> = Vec::new();
        let mut arrived: Vec<&PathBuf> = Vec::new();
        for FileMove { old, new, .. } in moves {
            let old = old.as_ref().filter(|path| self.is_lockfile(path));
            let new = new
                .as_ref()
                .filter(|path| self.is_lockfile(path) && path.is_file());
            match (old, new) {
                (Some(old), Some(new)) => found.push(LockMove::between(old, new)),
                (Some(old), None) if old.is_file() => found.push(LockMove::Kept(old.clone())),
                _ => {
                    gone.extend(old);
                    arrived.extend(new);
                }
            }
        }
        for old in gone {
            let namesakes =
                Vec::from_iter(arrived.extract_if(.., |new| new.file_name() == old.file_name()));
            if let [new] = namesakes[..] {
                found.push(LockMove::between(old, new));
            } else {
                found.push(LockMove::Deleted(old.clone()));
                arrived.extend(namesakes);
            }
        }
        found.extend(arrived.into_iter().cloned().map(LockMove::Kept));
        found
    }

    /// A lockfile also changes through what it links to, includes or names, and through the manifests beside it.
    fn lockfiles_that_read(
        &self,
        moves: &[FileMove],
        known: &[LockMove],
    ) -> Result<Vec<LockMove>, String> {
        let paths = moves.iter().flat_map(|it| [&it.old, &it.new]).flatten();
        let changed: HashSet<PathBuf> = paths.filter_map(|path| real_place(path)).collect();
        if changed.is_empty() {
            return Ok(Vec::new());
        }
        let known: HashSet<&Path> = known.iter().map(LockMove::path).collect();
        let is_touched = |path: &PathBuf| {
            !known.contains(path.as_path())
                && files_read_for(path).iter().any(|it| changed.contains(it))
        };
        let all = self.lockfiles()?.into_par_iter();
        Ok(all.filter(is_touched).map(LockMove::Kept).collect())
    }
}

impl FileMove {
    fn warning(&self) -> Option<String> {
        let path = self.new.as_ref().or(self.old.as_ref())?;
        let cause = if self.is_submodule {
            "this submodule is at another commit".to_owned()
        } else {
            lockfile::refusal(&file_name(path))?
        };
        Some(format!(
            "{} changed and is not reviewed: {cause}",
            path.display()
        ))
    }
}

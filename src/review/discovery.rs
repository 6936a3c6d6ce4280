//! Decides which lockfiles to compare, and against what.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{self, BranchBase};
use super::lock_input::{file_name, read_lock_change};
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, LockChange};

const HERE: &str = ".";
const HEAD: &str = "HEAD";
/// More are counted.
const MOST_NAMED: usize = 3;

/// `base` is the git revision that has the old side.
pub enum LockSource {
    Two(Pair<PathBuf>),
    One { path: PathBuf, base: Option<String> },
    Project { base: Option<String> },
}

pub struct LockReading {
    pub change: LockChange,
    /// The project's. `None` for a pipe.
    pub folder: Option<PathBuf>,
    pub base: Option<String>,
    /// What was compared with what.
    pub description: String,
    /// What the user did not name and must be told, or may have meant instead.
    pub remarks: Vec<String>,
    /// The lockfiles that changed and cannot be read.
    pub warnings: Vec<String>,
}

impl LockSource {
    pub fn read(&self) -> Result<LockReading> {
        match self {
            LockSource::Two(paths) => Ok(LockReading {
                change: read_lock_change(Some(&paths.old), &paths.new, HEAD)?,
                folder: paths
                    .new
                    .is_file()
                    .then(|| folder_of(&paths.new).to_owned()),
                base: None,
                description: format!("{} → {}", paths.old.display(), paths.new.display()),
                remarks: Vec::new(),
                warnings: Vec::new(),
            }),
            LockSource::One { path, base } => {
                let revision = base.as_deref().unwrap_or(HEAD);
                let mut reading = against(
                    std::slice::from_ref(path),
                    revision,
                    &format!("against {revision}"),
                )?;
                if base.is_none() && reading.change.is_empty() {
                    reading.remarks.extend(committed_change(path));
                }
                Ok(reading)
            }
            LockSource::Project { base } => discover(base.as_deref()),
        }
    }
}

/// The command that shows what this branch did to a lockfile, if it did anything.
fn committed_change(path: &Path) -> Option<String> {
    let BranchBase { commit, branch } = BranchBase::find(folder_of(path))?;
    let is_same = read_lock_change(None, path, &commit).is_ok_and(|change| change.is_empty());
    (!is_same).then(|| format!("that is against HEAD. For what this branch changed since {branch}, use: bumpdiff --lock {} --base {commit}", path.display()))
}

fn against(paths: &[PathBuf], revision: &str, how: &str) -> Result<LockReading> {
    let mut changes = Vec::new();
    for path in paths {
        changes.push((
            path.display().to_string(),
            read_lock_change(None, path, revision)?,
        ));
    }
    let names: Vec<&str> = changes.iter().map(|(name, _)| name.as_str()).collect();
    let description = format!("{}: {how}", listed(&names));
    let (change, folder) = match paths {
        [only] => (changes.remove(0).1, folder_of(only)),
        _ => (LockChange::joined(changes), Path::new(HERE)),
    };
    Ok(LockReading {
        change,
        folder: Some(folder.to_owned()),
        base: Some(revision.to_owned()),
        description,
        remarks: Vec::new(),
        warnings: Vec::new(),
    })
}

fn listed(names: &[&str]) -> String {
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// The uncommitted change, else the branch against its merge base.
fn discover(base: Option<&str>) -> Result<LockReading> {
    let checkout = Checkout::here()
        .map_err(|cause| no_lockfile(&format!("no lockfile change can be found here: {cause}")))?;
    let all = checkout.lockfiles().map_err(Error::new)?;
    let names: Vec<String> = all.iter().map(|path| path.display().to_string()).collect();
    let mut tries = vec![match base {
        Some(base) => (base.to_owned(), format!("against {base}")),
        None => (HEAD.to_owned(), "the uncommitted change".to_owned()),
    }];
    if base.is_none()
        && let Some(BranchBase { commit, branch }) = BranchBase::find(&checkout.top)
    {
        tries.push((
            commit.clone(),
            format!("this branch against {commit}, its merge base with {branch}"),
        ));
    }

    let mut warnings = Vec::new();
    for (revision, how) in &tries {
        let changed = checkout
            .changed_since(revision)
            .map_err(|cause| Error::about(format!("the git revision {revision}"), cause))?;
        warnings = changed
            .iter()
            .filter_map(|path| {
                Some(format!(
                    "{} changed and is not reviewed: {}",
                    path.display(),
                    lockfile::refusal(&file_name(path))?
                ))
            })
            .collect();
        let reading = against(
            &Vec::from_iter(changed.into_iter().filter(|path| is_own_lockfile(path))),
            revision,
            how,
        )?;
        if !reading.change.is_empty() {
            let remarks = vec![format!("compared {}", reading.description)];
            return Ok(LockReading {
                remarks,
                warnings,
                ..reading
            });
        }
    }
    if all.is_empty() {
        return Err(no_lockfile(
            "this project has no lockfile of npm, pnpm, yarn, bun, cargo or a Python installer",
        ));
    }
    let tried: Vec<&str> = tries.iter().map(|(_, how)| how.as_str()).collect();
    let remarks = vec![format!("looked at {}: {}", listed(&Vec::from_iter(names.iter().map(String::as_str))), tried.join(", then ")), "for an earlier change, add --lock --base REV; for an upgrade that is not made yet, --preview NAME".to_owned()];
    Ok(LockReading {
        remarks,
        warnings,
        ..against(&[], HEAD, "")?
    })
}

fn no_lockfile(problem: &str) -> Error {
    Error::new(problem).with_hint("Use: bumpdiff OLD NEW, bumpdiff npm:NAME@VERSION, or bumpdiff --lock OLD NEW. --help has more")
}

/// Those of the git checkout, else those in the current folder.
pub(super) fn project_lockfiles() -> Result<Vec<PathBuf>> {
    if let Ok(checkout) = Checkout::here() {
        return checkout.lockfiles().map_err(Error::new);
    }
    let names = fs::read_dir(HERE).and_then(|children| {
        children
            .map(|child| Ok(PathBuf::from(child?.file_name())))
            .collect()
    });
    let mut names: Vec<PathBuf> =
        names.map_err(|error| Error::about("the current folder", error))?;
    names.retain(|path| is_own_lockfile(path));
    names.sort();
    Ok(names)
}

fn is_own_lockfile(path: &Path) -> bool {
    let is_installed = path
        .iter()
        .any(|part| part == "node_modules" || part == "site-packages");
    lockfile::is_lockfile_name(&file_name(path)) && !is_installed && path.is_file()
}

/// Its paths are from the current folder.
struct Checkout {
    top: PathBuf,
}

impl Checkout {
    fn here() -> Result<Self, String> {
        Ok(Checkout {
            top: git::line(Path::new(HERE), &["rev-parse", "--show-cdup"])?.into(),
        })
    }

    fn list(&self, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
        let prefix = git::line(Path::new(HERE), &["rev-parse", "--show-prefix"])?;
        let from_here = |path: &String| {
            path.strip_prefix(&prefix)
                .map_or_else(|| self.top.join(path), PathBuf::from)
        };
        Ok(git::paths(&self.top, arguments)?
            .iter()
            .map(from_here)
            .collect())
    }

    fn lockfiles(&self) -> Result<Vec<PathBuf>, String> {
        let mut all = self.list(&[
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ])?;
        all.retain(|path| is_own_lockfile(path));
        Ok(all)
    }

    /// A requirements file also changes through what it includes, so each is read once any text file has changed.
    fn changed_since(&self, revision: &str) -> Result<Vec<PathBuf>, String> {
        let mut changed = self.list(&[
            "diff",
            "-z",
            "--name-only",
            "--no-renames",
            "--end-of-options",
            revision,
            "--",
        ])?;
        changed.extend(self.list(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        let is_text = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "txt");
        if changed.iter().any(is_text) {
            let has_changed = |path: &PathBuf| {
                is_text(path)
                    && read_lock_change(None, path, revision).is_ok_and(|change| !change.is_empty())
            };
            changed.extend(self.lockfiles()?.into_iter().filter(has_changed));
        }
        changed.sort();
        changed.dedup();
        Ok(changed)
    }
}

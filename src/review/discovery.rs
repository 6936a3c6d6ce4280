//! Decides which lockfiles to compare, and against what.

use std::fs;
use std::path::{Path, PathBuf};

use super::base_revision::{self, BranchBase};
use super::checkout::Checkout;
use super::lock_input::{self, LockMove, file_name};
use super::project::{AtRevision, real_place};
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, LockChange};

const HERE: &str = ".";
const HEAD: &str = "HEAD";
/// More are counted.
const MOST_NAMED: usize = 3;

pub enum LockSource {
    Two(Pair<PathBuf>),
    One { path: PathBuf, base: Base },
    Project { base: Base },
}

/// The git revision that has the old side.
pub enum Base {
    Named(String),
    /// HEAD. If no lockfile is named and no tracked one has changed since, the merge base.
    Nearest,
    /// The merge base, so that no uncommitted change hides the branch's. Not knowing it is an error.
    ForGate,
}

#[derive(Default)]
pub struct LockReading {
    pub change: LockChange,
    /// The project's. `None` for a pipe.
    pub folder: Option<PathBuf>,
    /// The new side's.
    pub lockfiles: Vec<PathBuf>,
    pub base: Option<String>,
    /// What was compared with what.
    pub description: String,
    /// What the user did not name and must be told, or may have meant instead.
    pub remarks: Vec<String>,
    /// What changed and cannot be read.
    pub warnings: Vec<String>,
    /// Whether a file that git tracks is among those that changed.
    pub has_tracked_change: bool,
}

/// A revision, and how to call the change since.
struct Since {
    revision: String,
    how: String,
}

impl Since {
    fn named(revision: &str) -> Self {
        Since {
            revision: revision.to_owned(),
            how: format!("against {revision}"),
        }
    }

    fn uncommitted() -> Self {
        Since {
            revision: HEAD.to_owned(),
            how: "the uncommitted change".to_owned(),
        }
    }

    fn branch(BranchBase { commit, branch, .. }: &BranchBase) -> Self {
        Since {
            revision: commit.clone(),
            how: format!("this branch against {commit}, its merge base with {branch}"),
        }
    }
}

impl LockSource {
    pub fn read(&self) -> Result<LockReading> {
        match self {
            LockSource::Two(paths) => Ok(LockReading {
                change: lock_input::between(paths.as_ref().map(PathBuf::as_path))?,
                folder: paths
                    .new
                    .is_file()
                    .then(|| folder_of(&paths.new).to_owned()),
                lockfiles: vec![paths.new.clone()],
                description: format!("{} → {}", paths.old.display(), paths.new.display()),
                ..LockReading::default()
            }),
            LockSource::One { path, base } => read_one(path, base),
            LockSource::Project { base } => discover(base),
        }
    }
}

fn read_one(path: &Path, base: &Base) -> Result<LockReading> {
    let read = |since: &Since| against(&[follow_rename(path, &since.revision)], since);
    match base {
        Base::Named(revision) => read(&Since::named(revision)),
        Base::ForGate => read_for_gate(folder_of(path), read),
        Base::Nearest => {
            let mut reading = read(&Since::named(HEAD))?;
            if reading.change.is_empty()
                && let Some(base) = BranchBase::find(folder_of(path)).filter(|it| it.ahead > 0)
                && !read(&Since::branch(&base)).is_ok_and(|it| it.change.is_empty())
            {
                reading.remarks.push(format!(
                    "that is against HEAD. For what this branch changed since {}, use: bumpdiff --lock {} --base {}",
                    base.branch, path.display(), base.commit
                ));
            }
            Ok(reading)
        }
    }
}

/// Whatever keeps git from answering here is reported when the file is read.
fn follow_rename(path: &Path, revision: &str) -> LockMove {
    let is_new = AtRevision::find(folder_of(path), revision)
        .and_then(|project| project.file(Path::new(&file_name(path))))
        .is_ok_and(|file| file.is_none());
    let renamed = || {
        let changed = Checkout::around(folder_of(path))
            .ok()?
            .changes_since(revision)
            .ok()?;
        changed
            .lockfiles
            .into_iter()
            .find(|it| real_place(it.path()) == real_place(path))
    };
    is_new
        .then(renamed)
        .flatten()
        .unwrap_or_else(|| LockMove::Kept(path.to_owned()))
}

fn read_for_gate(
    folder: &Path,
    read: impl Fn(&Since) -> Result<LockReading>,
) -> Result<LockReading> {
    let base = BranchBase::find(folder);
    if let Some(base) = base.as_ref().filter(|base| base.ahead > 0) {
        return read(&Since::branch(base));
    }
    let reading = read(&Since::uncommitted())?;
    match base_revision::objection_to_head(folder, base.as_ref(), reading.has_tracked_change) {
        Some(error) => Err(error),
        None => Ok(reading),
    }
}

fn against(lockfiles: &[LockMove], since: &Since) -> Result<LockReading> {
    let mut changes = Vec::new();
    for lockfile in lockfiles {
        let change = lock_input::since(lockfile, &since.revision)?;
        changes.push((lockfile.path().display().to_string(), change));
    }
    Ok(joined(changes, since))
}

fn joined(mut changes: Vec<(String, LockChange)>, since: &Since) -> LockReading {
    let names: Vec<&str> = changes.iter().map(|(name, _)| name.as_str()).collect();
    let description = format!("{}: {}", listed(&names), since.how);
    let lockfiles = names.iter().map(PathBuf::from).collect();
    let (change, folder) = match &mut changes[..] {
        [(path, change)] => (
            std::mem::take(change),
            folder_of(Path::new(path)).to_owned(),
        ),
        _ => (LockChange::joined(changes), HERE.into()),
    };
    LockReading {
        has_tracked_change: !change.is_empty(),
        change,
        folder: Some(if folder.is_dir() { folder } else { HERE.into() }),
        lockfiles,
        base: Some(since.revision.clone()),
        description,
        ..LockReading::default()
    }
}

fn listed(names: &[&str]) -> String {
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

fn discover(base: &Base) -> Result<LockReading> {
    let here = Path::new(HERE);
    let checkout = Checkout::around(here)
        .map_err(|cause| no_lockfile(&format!("no lockfile change can be found here: {cause}")))?;
    let read = |since: &Since| read_checkout(&checkout, since);
    let mut reading = match base {
        Base::Named(revision) => read(&Since::named(revision))?,
        Base::ForGate => read_for_gate(here, read)?,
        Base::Nearest => {
            let uncommitted = read(&Since::uncommitted())?;
            let base = (!uncommitted.has_tracked_change).then(|| BranchBase::find(here));
            match base.flatten().filter(|base| base.ahead > 0) {
                Some(base) => read(&Since::branch(&base))?,
                None => uncommitted,
            }
        }
    };
    if !reading.change.is_empty() {
        reading
            .remarks
            .push(format!("compared {}", reading.description));
        return Ok(reading);
    }
    let all = checkout.lockfiles().map_err(Error::new)?;
    if all.is_empty() {
        return Err(no_lockfile(
            "this project has no lockfile of npm, pnpm, yarn, bun, cargo or a Python installer",
        ));
    }
    let names: Vec<String> = all.iter().map(|path| path.display().to_string()).collect();
    let names = listed(&Vec::from_iter(names.iter().map(String::as_str)));
    reading.remarks = vec![
        format!("looked at {names}{}", reading.description),
        "for an earlier change, add --lock --base REV; for an upgrade that is not made yet, --preview NAME".to_owned(),
    ];
    Ok(reading)
}

fn read_checkout(checkout: &Checkout, since: &Since) -> Result<LockReading> {
    let mut changed = checkout
        .changes_since(&since.revision)
        .map_err(|cause| base_revision::unknown(&since.revision, &cause))?;
    let mut changes = Vec::new();
    let mut has_tracked_change = false;
    for lockfile in &changed.lockfiles {
        let path = lockfile.path();
        match lock_input::since(lockfile, &since.revision) {
            Ok(change) if change.is_empty() => {}
            Ok(change) => {
                has_tracked_change |= !changed.untracked.contains(path);
                changes.push((path.display().to_string(), change));
            }
            Err(error) if lock_input::was_never_a_lockfile(path, &since.revision) => {
                changed
                    .warnings
                    .push(format!("{error}; it changed and is not reviewed"));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(LockReading {
        warnings: changed.warnings,
        has_tracked_change,
        ..joined(changes, since)
    })
}

fn no_lockfile(problem: &str) -> Error {
    Error::new(problem).with_hint("Use: bumpdiff OLD NEW, bumpdiff npm:NAME@VERSION, or bumpdiff --lock OLD NEW. --help has more")
}

/// Those of the git checkout, else those in the current folder.
pub(super) fn project_lockfiles() -> Result<Vec<PathBuf>> {
    if let Ok(checkout) = Checkout::around(Path::new(HERE)) {
        return checkout.lockfiles().map_err(Error::new);
    }
    let names = fs::read_dir(HERE).and_then(|children| {
        children
            .map(|child| Ok(PathBuf::from(child?.file_name())))
            .collect()
    });
    let mut names: Vec<PathBuf> =
        names.map_err(|error| Error::about("the current folder", error))?;
    names.retain(|path| lockfile::is_lockfile_path(path) && path.is_file());
    names.sort();
    Ok(names)
}

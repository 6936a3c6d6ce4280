//! Reads two lockfiles, or one and its git history.

use std::path::Path;

use super::file_request::FileRequest;
use super::project::{AtRevision, OnDisk, read_bounded};
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, Bump, LockChange, Lockfile};
use crate::fetch::without_secrets;

/// `base` is the git revision that has the old lockfile, if only the new one is given.
pub(super) fn read_lock_change(old: Option<&Path>, new: &Path, base: &str) -> Result<LockChange> {
    let newer = on_disk(new)?;
    let older = match old {
        Some(old) => on_disk(old)?,
        None => at_revision(new, base)?,
    };
    Ok(LockChange::between(Pair::new(&older, &newer)))
}

pub(super) fn on_disk(path: &Path) -> Result<Lockfile> {
    read_bounded(path)
        .and_then(|bytes| {
            lockfile::parse(&file_name(path), bytes, &OnDisk::around(folder_of(path)))
        })
        .map_err(|cause| Error::about(path.display(), without_secrets(&cause)))
}

/// Empty if the revision does not have the file.
fn at_revision(path: &Path, revision: &str) -> Result<Lockfile> {
    let unread = |cause: String| {
        Error::new(format!(
            "{} cannot be read at the git revision {revision}: {cause}",
            path.display()
        ))
        .with_hint(
            "Name a revision with --base REV, or give both lockfiles: bumpdiff --lock OLD NEW",
        )
    };
    let project = AtRevision::find(folder_of(path), revision).map_err(unread)?;
    let bytes = project.file(Path::new(&file_name(path))).map_err(unread)?;
    lockfile::parse(&file_name(path), bytes.unwrap_or_default(), &project).map_err(|cause| {
        Error::about(
            format!("{} at {revision}", path.display()),
            without_secrets(&cause),
        )
    })
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Splits `name/path`, or `name@version/path`, into the bump's position and the path inside it.
fn locate_bump<'a>(bumps: &[Bump], wanted: &'a str) -> Result<(usize, Option<&'a str>)> {
    let (name_end, _) = wanted
        .match_indices('/')
        .nth(usize::from(wanted.starts_with('@')))
        .unwrap_or((wanted.len(), ""));
    let name = &wanted[..name_end];
    let inside = wanted
        .get(name_end + 1..)
        .filter(|inside| !inside.is_empty());
    let versioned = |bump: &Bump| {
        format!(
            "{}@{}",
            bump.name,
            bump.locked.new.as_ref().map_or("", |new| &new.version)
        )
    };
    let is_it = |bump: &Bump| {
        bump.ecosystem.normal_name(&bump.name) == bump.ecosystem.normal_name(name)
            || versioned(bump) == name
    };
    let reviewable = || (0..bumps.len()).filter(|&index| bumps[index].is_reviewable());
    let found: Vec<usize> = reviewable().filter(|&index| is_it(&bumps[index])).collect();
    let (problem, candidates) = match found[..] {
        [index] => return Ok((index, inside)),
        [] => (
            format!("no bumped package is called {name}"),
            reviewable().collect(),
        ),
        _ => (format!("{} bumps are of {name}", found.len()), found),
    };
    let list: String = candidates
        .iter()
        .map(|&index| {
            format!(
                "\n  {}",
                crate::base::text::escape(&versioned(&bumps[index]))
            )
        })
        .collect();
    Err(Error::new(problem).with_hint(format!("With --lock, --file begins with one of:{list}")))
}

/// The package of a lockfile change that `--file` names.
pub struct ChosenBump {
    pub position: usize,
    /// The rest of the flag, if it goes on to a file.
    pub file: Option<FileRequest>,
}

impl ChosenBump {
    pub fn find(bumps: &[Bump], typed: &FileRequest) -> Result<Self> {
        let (position, inside) = locate_bump(bumps, &typed.path)?;
        let file = inside.map(|path| FileRequest {
            path: path.to_owned(),
            line: typed.line,
        });
        Ok(ChosenBump { position, file })
    }
}

//! Reads two lockfiles, or one and its git history.

use std::fs;
use std::path::{Path, PathBuf};

use super::project::{AtRevision, OnDisk, read_bounded};
use crate::base::error::{Error, Result};
use crate::base::folders::folder_of;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, LockChange, Lockfile};
use crate::fetch::without_secrets;

/// A lockfile at a revision, and now.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum LockMove {
    Kept(PathBuf),
    Renamed { from: PathBuf, to: PathBuf },
    Deleted(PathBuf),
}

impl LockMove {
    pub fn between(old: &Path, new: &Path) -> Self {
        if old == new {
            return LockMove::Kept(new.to_owned());
        }
        LockMove::Renamed {
            from: old.to_owned(),
            to: new.to_owned(),
        }
    }

    /// Where it is, or last was.
    pub fn path(&self) -> &Path {
        match self {
            LockMove::Kept(path) | LockMove::Renamed { to: path, .. } | LockMove::Deleted(path) => {
                path
            }
        }
    }
}

pub(super) fn between(paths: Pair<&Path>) -> Result<LockChange> {
    let newer = on_disk(paths.new)?;
    Ok(LockChange::between(Pair::new(&on_disk(paths.old)?, &newer)))
}

pub(super) fn since(lockfile: &LockMove, revision: &str) -> Result<LockChange> {
    let (from, newer) = match lockfile {
        LockMove::Kept(path) => (path, on_disk(path)?),
        LockMove::Renamed { from, to } => (from, on_disk(to)?),
        LockMove::Deleted(path) => (path, Lockfile::default()),
    };
    let older = at_revision(from, revision)?;
    let mut change = LockChange::between(Pair::new(&older, &newer));
    let is_blank = newer.entries.is_empty() && newer.rest.is_empty();
    let fate = match lockfile {
        LockMove::Deleted(_) => Some("was deleted"),
        LockMove::Kept(_) => (is_blank && !older.is_open).then_some("was emptied"),
        LockMove::Renamed { .. } => (!older.is_open
            && has_unlocked_manifest(folder_of(from), &older))
        .then_some("moved away from its manifest"),
    };
    if let Some(fate) = fate {
        let cause = format!("this lockfile {fate}, so an install there may take any version");
        change.add_unread(&older, &from.display().to_string(), &cause);
    }
    Ok(change)
}

fn has_unlocked_manifest(folder: &Path, lockfile: &Lockfile) -> bool {
    let kinds = lockfile
        .ecosystem()
        .map_or(&[][..], |it| it.manifest_files());
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<String> = children.map(|it| file_name(&it.path())).collect();
    let has_lockfile = names.iter().any(|name| {
        let formats = lockfile.ecosystem().map_or(&[][..], |it| it.lock_formats());
        formats
            .iter()
            .any(|format| format.names.contains(&name.as_str()))
    });
    let is_manifest = |name: &String| kinds.iter().any(|kind| (kind.is_at)(&name.as_str().into()));
    !has_lockfile && names.iter().any(is_manifest)
}

/// For a file that only its folder makes a candidate, such as `requirements/README.txt`.
pub(super) fn was_never_a_lockfile(path: &Path, revision: &str) -> bool {
    !lockfile::is_lockfile_path(Path::new(&file_name(path)))
        && !at_revision(path, revision).is_ok_and(|older| !older.entries.is_empty())
}

pub(super) fn on_disk(path: &Path) -> Result<Lockfile> {
    read_from(path, &OnDisk::around(folder_of(path)))
}

fn read_from(path: &Path, project: &OnDisk) -> Result<Lockfile> {
    read_bounded(path)
        .and_then(|bytes| lockfile::parse(&file_name(path), bytes, project))
        .map_err(|cause| Error::about(path.display(), without_secrets(&cause)))
}

/// The real places of a lockfile, and of the files that reading it asks for, as far as it can be read.
pub(super) fn files_read_for(path: &Path) -> Vec<PathBuf> {
    let project = OnDisk::around(folder_of(path));
    project.note(path);
    read_from(path, &project).ok();
    project.into_asked()
}

/// Empty if the revision does not have the file.
fn at_revision(path: &Path, revision: &str) -> Result<Lockfile> {
    let unread = |cause: String| {
        Error::new(format!(
            "{} cannot be read at the git revision {revision}: {cause}",
            path.display()
        ))
        .with_hint(
            "Fetch that revision, name another with --base REV, or give both lockfiles: bumpdiff --lock OLD NEW",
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

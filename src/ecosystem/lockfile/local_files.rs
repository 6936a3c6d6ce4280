//! Archives and patches in the project that a lockfile names with no hash, so that only their bytes tell a change.

use std::path::{Path, PathBuf};

use super::locked::{Locked, Supplier};
use super::reading::LockEntry;
use crate::base::checksum::{Algorithm, Checksum};

/// The other files of the project, at the same revision as its lockfile.
pub trait ProjectFiles {
    /// `path` is relative to the lockfile's folder. An error says why it cannot be read.
    fn read(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// The folders below the lockfile's that hold a file of this name, with slashes.
    fn folders_with(&self, file_name: &str) -> Result<Vec<String>, String>;
}

const ARCHIVE_ENDINGS: [&str; 7] = [
    ".whl", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar", ".tgz", ".zip",
];
/// At a revision, each costs two runs of git.
const MOST_FILES: usize = 500;

pub fn hash(entries: &mut [LockEntry], project: &dyn ProjectFiles) {
    let mut count = 0;
    for entry in entries {
        for path in paths(&entry.locked) {
            count += 1;
            let digest = if count > MOST_FILES {
                Err(format!("more than {MOST_FILES} local files are named"))
            } else {
                digest(&path, project)
            };
            entry.locked.local_files.push(digest);
        }
    }
}

fn digest(path: &Path, project: &dyn ProjectFiles) -> Result<Checksum, String> {
    Checksum::of(Algorithm::Sha256, project.read(path)?.as_slice())
        .map_err(|error| error.to_string())
}

fn paths(locked: &Locked) -> Vec<PathBuf> {
    let Some(place) = &locked.place else {
        return Vec::new();
    };
    if locked.is_hashed() || locked.seal.is_some() {
        return Vec::new();
    }
    match locked.supplier {
        Supplier::Patch if place.ends_with(".patch") => vec![place.into()],
        Supplier::Path => {
            let listed = locked
                .artifacts
                .iter()
                .filter_map(|artifact| archive(artifact.address.as_deref()?));
            match archive(place) {
                Some(own) => std::iter::once(own)
                    .chain(listed.filter(|path| *path != own))
                    .map(PathBuf::from)
                    .collect(),
                // The place is a folder that serves as an index.
                None => listed.map(|path| Path::new(place).join(path)).collect(),
            }
        }
        _ => Vec::new(),
    }
}

/// The path in a location, without the extras, marker or fragment that may follow it.
fn archive(location: &str) -> Option<&str> {
    if Supplier::of_location(location) != Supplier::Path {
        return None;
    }
    let location = location
        .trim_start_matches("file://")
        .trim_start_matches("file:");
    let ends = location
        .match_indices([' ', ';', '[', '#', ':'])
        .map(|(end, _)| end);
    ends.chain([location.len()])
        .map(|end| &location[..end])
        .rfind(|path| ARCHIVE_ENDINGS.iter().any(|ending| path.ends_with(ending)))
}

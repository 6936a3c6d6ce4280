//! Decides which old file each new file is compared with.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::renames;
use super::status::Status;
use super::unpaired::{take_matching, take_same_paths};
use crate::archive::{Container, Entry, Package};
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::ecosystem;

pub enum Counterparts {
    Added(Arc<Entry>),
    Deleted(Arc<Entry>),
    Both {
        entries: Pair<Arc<Entry>>,
        is_moved: bool,
        is_identical: bool,
    },
}

impl Counterparts {
    fn both(entries: Pair<Arc<Entry>>, is_moved: bool) -> Self {
        // An entry that cannot be read counts as changed, and its error shows when it is diffed.
        let is_identical = entries.old.has_same_content(&entries.new).unwrap_or(false);
        Counterparts::Both {
            entries,
            is_moved,
            is_identical,
        }
    }

    pub fn is_identical(&self) -> bool {
        matches!(
            self,
            Counterparts::Both {
                is_identical: true,
                ..
            }
        )
    }

    pub fn status(&self) -> Status {
        match self {
            Counterparts::Added(_) => Status::Added,
            Counterparts::Deleted(_) => Status::Deleted,
            Counterparts::Both { is_moved: true, .. } => Status::Renamed,
            Counterparts::Both {
                entries,
                is_identical: true,
                ..
            } if entries.old.has_same_permissions(&entries.new) => Status::Unchanged,
            Counterparts::Both { .. } => Status::Changed,
        }
    }

    /// How many bytes there are to diff.
    pub fn size(&self) -> u64 {
        match self {
            Counterparts::Added(entry) | Counterparts::Deleted(entry) => entry.size,
            Counterparts::Both {
                is_identical: true, ..
            } => 0,
            Counterparts::Both { entries, .. } => entries.old.size.saturating_add(entries.new.size),
        }
    }
}

pub fn pair(packages: Pair<&Package>) -> Vec<Counterparts> {
    if let (Container::File, Container::File, [old], [new]) = (
        packages.old.container,
        packages.new.container,
        &packages.old.entries[..],
        &packages.new.entries[..],
    ) {
        return vec![Counterparts::both(
            Pair::new(old, new).map(Arc::clone),
            false,
        )];
    }
    let mut rest = packages.map(|package| package.entries.clone());
    let in_place = take_same_paths(&mut rest);
    let mut moved = take_matching(&mut rest, |entry| unversioned(&entry.path));
    moved.extend(renames::take_identical(&mut rest));
    moved.extend(renames::take_similar(&mut rest));
    moved.extend(renames::take_empty(&mut rest, &moved));

    let pairs = in_place
        .into_par_iter()
        .map(|entries| Counterparts::both(entries, false));
    let mut matches: Vec<Counterparts> = pairs
        .chain(
            moved
                .into_par_iter()
                .map(|entries| Counterparts::both(entries, true)),
        )
        .collect();
    matches.extend(rest.old.into_iter().map(Counterparts::Deleted));
    matches.extend(rest.new.into_iter().map(Counterparts::Added));
    matches
}

/// The path without the versions in its folders' names, if it has such a folder.
fn unversioned(path: &EntryPath) -> Option<Vec<u8>> {
    let folders: Vec<Cow<'_, [u8]>> = path.folders().map(without_version).collect();
    let is_versioned = folders.iter().any(|folder| matches!(folder, Cow::Owned(_)));
    is_versioned.then(|| [&bstr::join("/", &folders)[..], b"/", path.file_name()].concat())
}

fn without_version(folder: &[u8]) -> Cow<'_, [u8]> {
    let unversioned = ecosystem::ALL
        .iter()
        .find_map(|ecosystem| ecosystem.unversioned_folder(folder));
    unversioned.map_or(Cow::Borrowed(folder), Cow::Owned)
}

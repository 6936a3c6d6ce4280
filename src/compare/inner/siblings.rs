//! Finds the old archive that a new one is best compared with.

use foldhash::{HashMap, HashSet};

use crate::archive::Entry;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::compare::{FileChange, Status};
use crate::ecosystem::{loose_name, name_and_version};

/// Of one name. More are a cache, and comparing each with each would take quadratic time.
const MOST_SIBLINGS: usize = 64;

pub struct Siblings<'a> {
    /// The old files, by their names without a version.
    by_name: HashMap<(String, String), Vec<&'a Entry>>,
    used: HashSet<&'a EntryPath>,
}

impl<'a> Siblings<'a> {
    pub fn among(files: &'a [FileChange]) -> Self {
        let mut olds: Vec<&Entry> = files.iter().filter_map(|file| file.entries().old).collect();
        olds.sort_by_key(|entry| &entry.path);
        let mut by_name: HashMap<_, Vec<&Entry>> = HashMap::default();
        for entry in olds {
            by_name.entry(family(&entry.path)).or_default().push(entry);
        }
        Siblings {
            by_name,
            used: HashSet::default(),
        }
    }

    /// `None` for a deleted archive that a new one was compared with.
    pub fn versions_of(&mut self, file: &'a FileChange) -> Option<Pair<Option<&'a Entry>>> {
        let mut entries = file.entries();
        match file.status {
            Status::Added => entries.old = self.nearest(file.path()),
            Status::Deleted if self.used.contains(file.path()) => return None,
            _ => {}
        }
        self.used.extend(entries.old.map(|old| &old.path));
        Some(entries)
    }

    /// In the same folder if there is one, and there the newest that is older, else the oldest.
    fn nearest(&self, path: &EntryPath) -> Option<&'a Entry> {
        let own = version(path);
        let mut siblings: Vec<&Entry> = self
            .by_name
            .get(&family(path))?
            .iter()
            .take(MOST_SIBLINGS)
            .copied()
            .collect();
        if siblings
            .iter()
            .any(|old| old.path.folder() == path.folder())
        {
            siblings.retain(|old| old.path.folder() == path.folder());
        }
        siblings.sort_by_cached_key(|old| version(&old.path));
        let older = siblings.partition_point(|old| version(&old.path) <= own);
        siblings.get(older.saturating_sub(1)).copied()
    }
}

fn family(path: &EntryPath) -> (String, String) {
    let file_name = String::from_utf8_lossy(path.file_name());
    (loose_name(name_and_version(&file_name).0), path.extension())
}

/// The numbers in its name.
fn version(path: &EntryPath) -> Vec<u64> {
    let file_name = String::from_utf8_lossy(path.file_name());
    let parts = file_name.split(|character: char| !character.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

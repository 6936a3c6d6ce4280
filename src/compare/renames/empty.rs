//! Empty files are all identical, and `__init__.py` is everywhere, so one has moved only if its folder has.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use crate::archive::Entry;
use crate::base::path::EntryPath;
use crate::base::sequence::shared_start;
use crate::base::side::Pair;
use crate::compare::unpaired::{Unpaired, take};

/// The places that one folder's files went to, which are tried for each empty file in it.
const MOST_DESTINATIONS: usize = 16;

/// `moved` are the renames of the other files.
pub fn take_empty(rest: &mut Unpaired, moved: &[Pair<Arc<Entry>>]) -> Vec<Pair<Arc<Entry>>> {
    let mut destinations: HashMap<&[u8], BTreeSet<&[u8]>> = HashMap::default();
    for starts in moved
        .iter()
        .filter_map(|entries| changed_starts(entries.as_ref().map(|entry| &entry.path)))
    {
        destinations
            .entry(starts.old)
            .or_default()
            .insert(starts.new);
    }
    let empty = rest.as_ref().map(|entries| {
        entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.size == 0)
    });
    let mut free: HashMap<&[u8], usize> = empty
        .new
        .map(|(index, entry)| (entry.path.bytes(), index))
        .collect();
    let mut chosen = Vec::new();
    for (old, entry) in empty.old {
        let path = entry.path.bytes();
        let folder_ends = memchr::memrchr_iter(b'/', path)
            .map(|slash| slash + 1)
            .chain([0]);
        let mut guesses = folder_ends.flat_map(|end| {
            let starts = destinations.get(&path[..end]).into_iter().flatten();
            starts
                .take(MOST_DESTINATIONS)
                .map(move |start| [start, &path[end..]].concat())
        });
        chosen.extend(
            guesses
                .find_map(|guess| free.remove(&guess[..]))
                .map(|new| Pair::new(old, new)),
        );
    }
    take(rest, &chosen)
}

/// The folders at the start of both paths that differ, each with its last slash. `None` if the name changed.
fn changed_starts(paths: Pair<&EntryPath>) -> Option<Pair<&[u8]>> {
    let kept = shared_start(paths.old.components().rev(), paths.new.components().rev());
    (kept > 0)
        .then(|| paths.map(|path| &path.bytes()[..path.bytes().len() - path.ending(kept).len()]))
}

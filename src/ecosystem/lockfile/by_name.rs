//! Finds a lockfile's entries by what its dependencies call them.

use std::collections::HashMap;

use super::reading::LockEntry;

/// A name without a version stands for at most this many entries. Tools write one only if there is a single entry.
const MOST_NAMESAKES: usize = 8;

/// For the formats in which a dependency is a name, with a version only where that is in doubt.
pub struct ByName(HashMap<(String, Option<String>), Vec<usize>>);

impl ByName {
    pub fn new(entries: &[LockEntry]) -> Self {
        let mut found: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, LockEntry { locked, .. }) in entries.iter().enumerate() {
            for version in [None, Some(locked.version.clone())] {
                let namesakes = found
                    .entry((locked.ecosystem.normal_name(&locked.name), version))
                    .or_default();
                namesakes.extend((namesakes.len() < MOST_NAMESAKES).then_some(position));
            }
        }
        ByName(found)
    }

    /// Their positions among the entries.
    pub fn get(&self, normal_name: String, version: Option<&str>) -> &[usize] {
        self.0
            .get(&(normal_name, version.map(str::to_owned)))
            .map_or(&[], Vec::as_slice)
    }
}

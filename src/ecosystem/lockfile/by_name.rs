//! Finds a lockfile's entries by what its dependencies call them.

use std::collections::HashMap;

use super::locked::Locked;
use super::reading::LockEntry;

/// A name without a version stands for at most this many entries.
const MOST_NAMESAKES: usize = 8;

/// For the formats in which a dependency is a name, with a version only where that is in doubt.
pub struct ByName<'a>(HashMap<(String, Option<&'a str>), Vec<&'a Locked>>);

impl<'a> ByName<'a> {
    pub fn new(entries: &'a [LockEntry]) -> Self {
        let mut found: HashMap<_, Vec<&Locked>> = HashMap::new();
        for LockEntry { locked, .. } in entries {
            for version in [None, Some(locked.version.as_str())] {
                let namesakes = found
                    .entry((locked.ecosystem.normal_name(&locked.name), version))
                    .or_default();
                namesakes.extend((namesakes.len() < MOST_NAMESAKES).then_some(locked));
            }
        }
        ByName(found)
    }

    pub fn get(&self, normal_name: String, version: Option<&'a str>) -> &[&'a Locked] {
        self.0
            .get(&(normal_name, version))
            .map_or(&[], Vec::as_slice)
    }
}

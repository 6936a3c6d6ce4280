//! Finds a lockfile's entries by what its dependencies call them.

use std::collections::HashMap;

use super::reading::LockEntry;

/// Each mention of a name leads to all of its entries, so more would take quadratic time.
const MOST_NAMESAKES: usize = 1000;

/// Refuses a lockfile of which `ByName` has left some entries out.
pub(super) fn check_namesakes(entries: &[LockEntry]) -> Result<(), String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for LockEntry { locked, .. } in entries {
        let count = counts
            .entry(locked.ecosystem.normal_name(&locked.name))
            .or_default();
        *count += 1;
        if *count > MOST_NAMESAKES {
            return Err(format!(
                "it has more than {MOST_NAMESAKES} entries for {}",
                locked.name
            ));
        }
    }
    Ok(())
}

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

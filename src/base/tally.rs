//! Counts things, so that each can be set against one other.

use std::hash::Hash;

use foldhash::HashMap;

pub struct Tally<K>(HashMap<K, usize>);

impl<K: Eq + Hash> Tally<K> {
    /// Whether there was one left to take.
    pub fn try_take(&mut self, key: &K) -> bool {
        match self.0.get_mut(key) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

impl<K: Eq + Hash> FromIterator<K> for Tally<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut counts = HashMap::default();
        for key in keys {
            *counts.entry(key).or_default() += 1;
        }
        Tally(counts)
    }
}

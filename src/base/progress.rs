//! What slow work is doing right now, for whoever wants to show it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<BTreeMap<u64, String>>>);

/// One running piece of work. It leaves the report when dropped.
pub struct Activity {
    progress: Progress,
    id: u64,
}

impl Progress {
    pub fn start(&self, doing: String) -> Activity {
        let mut activities = self.activities();
        let id = activities.last_key_value().map_or(0, |(id, _)| id + 1);
        activities.insert(id, doing);
        Activity {
            progress: self.clone(),
            id,
        }
    }

    pub fn report(&self) -> Vec<String> {
        self.activities().values().cloned().collect()
    }

    fn activities(&self) -> MutexGuard<'_, BTreeMap<u64, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Activity {
    pub fn update(&self, doing: String) {
        self.progress.activities().insert(self.id, doing);
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.progress.activities().remove(&self.id);
    }
}

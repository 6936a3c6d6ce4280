//! What slow work is doing right now, for whoever wants to show it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<BTreeMap<u64, String>>>);

/// One running piece of work. It leaves the report when dropped.
pub struct Task {
    progress: Progress,
    id: u64,
}

impl Progress {
    pub fn start(&self, doing: String) -> Task {
        let mut tasks = self.tasks();
        let id = tasks.last_key_value().map_or(0, |(id, _)| id + 1);
        tasks.insert(id, doing);
        Task { progress: self.clone(), id }
    }

    pub fn report(&self) -> Vec<String> {
        self.tasks().values().cloned().collect()
    }

    fn tasks(&self) -> MutexGuard<'_, BTreeMap<u64, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Task {
    pub fn update(&self, doing: String) {
        self.progress.tasks().insert(self.id, doing);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.progress.tasks().remove(&self.id);
    }
}

//! Marks and notes on their way to the disk. One that fails is kept, and tried again.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::{Error, Result};

pub struct Save {
    pub write: Box<dyn Fn() -> Result<()> + Send>,
    /// What the reader typed, which is handed back if it never reaches the disk.
    pub note: Option<String>,
}

/// In the order in which they were made.
#[derive(Clone, Default)]
pub struct PendingSaves(Arc<Mutex<Vec<Save>>>);

impl PendingSaves {
    /// Tries all that wait, and then `next`. Returns why each that still waits has failed, with its note.
    pub fn flush(&self, next: Option<Save>) -> Vec<(Error, Option<String>)> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.extend(next);
        let mut failures = Vec::new();
        waiting.retain(|save| {
            let failure = (save.write)().err();
            let has_failed = failure.is_some();
            failures.extend(failure.map(|error| (error, save.note.clone())));
            has_failed
        });
        failures
    }
}

//! What all the files of one comparison may take together.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::limits;
use crate::base::side::Pair;

pub struct Budget {
    /// What each side's gzipped members unpack to.
    pub members: Pair<Meter>,
    pub edits: Meter,
    /// Of the files that both sides have. Without white space, each of these lines can become an edit of its own.
    pub changed_lines: Meter,
    /// How many edits each file may keep, once there are too many in all.
    pub edit_share: usize,
    kept_bytes: AtomicU64,
}

/// Which file takes it past its limit depends on the order of work, but whether one does, does not.
/// So what follows from that must be applied to every file in the end.
pub struct Meter {
    spent: AtomicU64,
    limit: u64,
}

impl Budget {
    pub fn new(spare_bytes: Pair<u64>, changed_files: usize) -> Self {
        Budget {
            members: spare_bytes.map(Meter::new),
            edits: Meter::new(limits::EDITS),
            changed_lines: Meter::new(limits::EDITS),
            edit_share: limits::EDITS as usize / changed_files.max(1),
            kept_bytes: AtomicU64::new(0),
        }
    }

    /// Whether there was room to keep this much more text. No output depends on it.
    pub fn try_keep(&self, bytes: u64) -> bool {
        let add = |kept: u64| Some(kept + bytes).filter(|&total| total <= limits::KEPT_TEXT_BYTES);
        self.kept_bytes
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
            .is_ok()
    }
}

impl Meter {
    pub fn new(limit: u64) -> Self {
        Meter {
            spent: AtomicU64::new(0),
            limit,
        }
    }

    pub fn spend(&self, amount: usize) {
        self.spent.fetch_add(amount as u64, Ordering::Relaxed);
    }

    pub fn spare(&self) -> u64 {
        self.limit
            .saturating_sub(self.spent.load(Ordering::Relaxed))
    }

    pub fn is_exceeded(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > self.limit
    }
}

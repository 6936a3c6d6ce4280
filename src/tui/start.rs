//! What the interface is asked to show.

use crate::review::{ChosenBump, FileRequest, LockReading, Wanted};

pub enum Start {
    Review(Opening),
    Lock {
        reading: LockReading,
        first: Option<ChosenBump>,
    },
}

/// An upgrade to open, and where in it to start.
pub struct Opening {
    pub wanted: Wanted,
    pub start: Option<FileRequest>,
}

impl Opening {
    pub fn at_overview(wanted: Wanted) -> Self {
        Opening {
            wanted,
            start: None,
        }
    }
}

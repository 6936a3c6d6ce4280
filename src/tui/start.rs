//! What the interface is asked to show.

use crate::ecosystem::lockfile::Bump;
use crate::review::Wanted;

pub enum Start {
    Review(Opening),
    /// The bumps of a lockfile, and perhaps one of them to open at once.
    Table(Vec<Bump>, Option<(usize, Opening)>),
}

/// An upgrade to open, and where in it to start.
pub struct Opening {
    pub wanted: Wanted,
    /// A path, and a line from 1.
    pub start: Option<(String, Option<u32>)>,
}

impl Opening {
    pub fn at_overview(wanted: Wanted) -> Self {
        Opening {
            wanted,
            start: None,
        }
    }
}

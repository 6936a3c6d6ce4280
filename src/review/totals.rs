//! How much changed in some files.

use std::iter::Sum;

use crate::base::side::Pair;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub files: usize,
    /// Removed and added.
    pub lines: Pair<usize>,
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Totals::default();
        for part in parts {
            whole.files += part.files;
            whole.lines += part.lines;
        }
        whole
    }
}

//! What the rest of the review knows.

use std::collections::HashSet;

use super::scope::Scope;
use crate::base::side::Pair;
use crate::compare::{FileId, Place};

pub struct Hints<'a> {
    pub scope: &'a Scope,
    pub versions: Option<Pair<&'a str>>,
    /// Those that have a finding.
    pub pinned_lines: HashSet<Place>,
    /// Those that have a finding about the file as a whole.
    pub pinned_files: HashSet<FileId>,
    pub agreeing_record: Option<FileId>,
}

impl Hints<'_> {
    /// Whether a line must stay in view.
    pub fn pins(&self, place: Place) -> bool {
        self.pinned_files.contains(&place.file) || self.pinned_lines.contains(&place)
    }

    pub fn shows(&self, file: FileId) -> bool {
        !self.scope.hidden.contains(&file)
    }
}

//! What a search for lines that need no reading depends on, and the searches that a review has made.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use crate::base::side::Pair;
use crate::compare::{FileId, Lens, Place};

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Scope {
    pub lens: Lens,
    pub is_code_only: bool,
    pub is_used_only: bool,
    /// The changed files that a filter leaves out. Shared, so that a clone compares equal at once.
    pub hidden: Arc<BTreeSet<FileId>>,
}

/// What the rest of the review knows.
pub struct Hints<'a> {
    pub scope: &'a Scope,
    pub versions: Option<Pair<&'a str>>,
    /// Those that have a finding.
    pub pinned_lines: HashSet<Place>,
    /// Those that have a finding about the file as a whole.
    pub pinned_files: HashSet<FileId>,
    pub agreeing_record: Option<FileId>,
}

impl Scope {
    pub fn sets_aside(&self) -> bool {
        self.is_code_only || self.is_used_only
    }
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

/// One value for each scope. It is a list that only grows, so it can lend a value while it gains another.
pub struct ByScope<T>(OnceLock<Box<ScopeEntry<T>>>);

struct ScopeEntry<T> {
    scope: Scope,
    value: OnceLock<T>,
    rest: ByScope<T>,
}

impl<T> Default for ByScope<T> {
    fn default() -> Self {
        ByScope(OnceLock::new())
    }
}

impl<T> ByScope<T> {
    pub fn cell(&self, scope: &Scope) -> &OnceLock<T> {
        let first = self.0.get_or_init(|| {
            Box::new(ScopeEntry {
                scope: scope.clone(),
                value: OnceLock::new(),
                rest: ByScope::default(),
            })
        });
        if first.scope == *scope {
            &first.value
        } else {
            first.rest.cell(scope)
        }
    }
}

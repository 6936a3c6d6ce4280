//! The changes to a public interface, as plain data.

use std::cmp::Reverse;

use crate::base::side::Pair;
use crate::compare::Place;

#[derive(Default)]
pub struct Api {
    /// Those that touch the project come first, then the other breaking ones.
    pub changes: Vec<ApiChange>,
    /// One sentence for each thing that could not be seen.
    pub unseen: Vec<String>,
    /// The names that are no longer declared, but may still be there. `unseen` has the first few.
    pub undeclared: Vec<String>,
    /// How many of the project's files name the package. `None` without a project.
    pub project_files: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Removed,
    Changed,
    Added,
}

#[derive(Clone, Debug)]
pub struct ApiChange {
    pub kind: ChangeKind,
    /// As a user would import it. Like the rest, it is the package's text and not yet escaped.
    pub name: String,
    pub is_breaking: bool,
    pub(super) is_newly_deprecated: bool,
    pub detail: String,
    pub signatures: Pair<Option<String>>,
    /// In a raw file.
    pub place: Option<Place>,
    pub uses: Vec<ProjectUse>,
    /// Whether the name may still be there. It is then only listed if the project uses it.
    pub(super) is_doubtful: bool,
    /// Every path by which a use reaches it.
    pub(super) paths: Vec<Vec<String>>,
    /// For a member of a class, which is mostly reached through an object: the class's name and its own.
    pub(super) member: Option<[String; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProjectUse {
    /// False for a member of that name on an object that is not known.
    pub is_certain: bool,
    /// From the project's folder.
    pub path: String,
    /// From 0.
    pub line: u32,
    pub text: String,
}

impl ApiChange {
    pub(super) fn new(kind: ChangeKind, name: String, detail: impl Into<String>) -> Self {
        ApiChange {
            kind,
            name,
            is_breaking: kind != ChangeKind::Added,
            is_newly_deprecated: false,
            detail: detail.into(),
            signatures: Pair::default(),
            place: None,
            uses: Vec::new(),
            is_doubtful: false,
            paths: Vec::new(),
            member: None,
        }
    }
}

impl Api {
    pub(super) fn sort(&mut self) {
        self.changes.sort_by_cached_key(|change| {
            let certainty = change.uses.iter().map(|found| found.is_certain).max();
            (
                Reverse((certainty.is_some(), change.is_breaking, certainty)),
                change.kind,
                change.name.clone(),
            )
        });
    }

    pub fn breaking(&self) -> impl Iterator<Item = &ApiChange> {
        self.changes.iter().filter(|change| change.is_breaking)
    }

    /// How many breaking changes touch the project, and how many there are. `None` without a project.
    pub fn touching(&self) -> Option<[usize; 2]> {
        self.project_files?;
        Some([
            self.breaking()
                .filter(|change| !change.uses.is_empty())
                .count(),
            self.breaking().count(),
        ])
    }
}

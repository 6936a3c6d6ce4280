//! The changes to a public interface and their impact on the project, as plain data.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use crate::base::side::{Pair, Side};
use crate::base::text::shortened;
use crate::compare::{FileId, Place};
use crate::index::{ProjectFile, described_package};

const LINE_CHARACTERS: usize = 200;

#[derive(Default)]
pub struct Api {
    /// Those that break the project come first, then those that may, then the other breaking ones.
    pub changes: Vec<ApiChange>,
    /// One sentence for each thing that could not be seen.
    pub unseen: Vec<String>,
    /// The names that are no longer declared, but may still be there. `unseen` has the first few.
    pub undeclared: Vec<String>,
    /// `None` without a project.
    pub impact: Option<Impact>,
    /// Why the project's fate is not known, besides the uses that could not be judged.
    pub doubts: Vec<Doubt>,
    pub usage: Usage,
}

/// What a table keeps of it.
#[derive(Clone, Debug)]
pub struct ImpactSummary {
    pub impact: Impact,
    pub broken_places: usize,
    /// The runtime that it needs and the project does not promise.
    pub unmet_floor: Option<Floor>,
}

/// The lowest version of a runtime that a package takes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Floor {
    pub runtime: String,
    pub version: Vec<u64>,
}

impl Floor {
    pub fn number(&self) -> String {
        Vec::from_iter(self.version.iter().map(u64::to_string)).join(".")
    }
}

/// `node 20`
impl fmt::Display for Floor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.runtime, self.number())
    }
}

/// What the project uses of the package, whether or not it changed.
#[derive(Default)]
pub struct Usage {
    pub definitions: Vec<UsedName>,
    /// The members that it reads of anything, in the files that lead to the package.
    pub members: BTreeSet<String>,
    /// The last words of the package's names that it uses.
    pub names: BTreeSet<String>,
}

pub struct UsedName {
    pub side: Side,
    pub file: FileId,
    /// Where its definition starts. `None` for the module as a whole.
    pub offset: Option<usize>,
    pub at: ProjectLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Impact {
    NotImported,
    /// Every name that the project uses was seen in the new version, and fits. Behaviour may still differ.
    NoneFound,
    Unknown,
    Breaks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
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
    /// How much of the name is a file within an npm package. 0 for any other.
    pub(super) subpath_bytes: usize,
    pub is_breaking: bool,
    pub is_newly_deprecated: bool,
    pub detail: String,
    pub signatures: Pair<Option<String>>,
    /// In a raw file.
    pub place: Option<Place>,
    /// Set if it is a higher floor.
    pub floor: Option<Floor>,
    /// The worst first.
    pub uses: Vec<ProjectUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Fits,
    CannotTell,
    Breaks,
}

#[derive(Clone, Debug)]
pub struct ProjectUse {
    pub outcome: Outcome,
    /// Empty if the change itself says it all.
    pub why: String,
    /// False for a member of that name on an object that is not known.
    pub is_certain: bool,
    pub at: ProjectLine,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProjectLine {
    /// From the project's folder.
    pub path: String,
    /// From 0.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub message: String,
    pub at: Option<ProjectLine>,
}

impl ProjectLine {
    pub(super) fn at(file: &ProjectFile, offset: usize) -> Self {
        let line = file
            .text
            .line_at(offset.min(file.text.as_str().len().saturating_sub(1)));
        ProjectLine {
            path: file.path.text().into_owned(),
            line,
            text: shortened(file.text.line(line).trim(), LINE_CHARACTERS),
        }
    }
}

impl ApiChange {
    pub(super) fn new(kind: ChangeKind, name: String, detail: impl Into<String>) -> Self {
        ApiChange {
            kind,
            name,
            subpath_bytes: 0,
            is_breaking: kind != ChangeKind::Added,
            is_newly_deprecated: false,
            detail: detail.into(),
            signatures: Pair::default(),
            place: None,
            floor: None,
            uses: Vec::new(),
        }
    }

    /// `import("a/b.js").c` for `a/b.js.c`, in which the file and the name run together. `a.b` for `@types/a.b`.
    pub fn as_imported(&self) -> String {
        let imported = |package: &str| described_package(package).unwrap_or(package.to_owned());
        match self.name.split_at_checked(self.subpath_bytes) {
            Some((file, member)) if !file.is_empty() && !member.is_empty() => {
                format!("import(\"{}\"){member}", imported(file))
            }
            _ if let Some((package, member)) = self.name.split_once('.') => {
                format!("{}.{member}", imported(package))
            }
            _ => self.name.clone(),
        }
    }

    /// What became of it, in words that stand alone.
    pub fn summary(&self) -> String {
        match self.kind {
            ChangeKind::Removed => format!("removed {}", self.detail).trim_end().to_owned(),
            ChangeKind::Changed | ChangeKind::Added => self.detail.clone(),
        }
    }

    /// The others are only counted.
    pub fn notable_uses(&self) -> impl Iterator<Item = &ProjectUse> {
        let is_notable = |it: &&ProjectUse| it.outcome != Outcome::Fits || self.is_newly_deprecated;
        self.uses.iter().filter(is_notable)
    }

    pub fn touches_project(&self) -> bool {
        self.notable_uses().next().is_some()
    }
}

impl Api {
    /// Puts all in order, and draws the conclusion. `is_imported` is `None` without a project.
    pub(super) fn conclude(&mut self, is_imported: Option<bool>) {
        for change in &mut self.changes {
            change
                .uses
                .sort_by_key(|it| (it.at.clone(), Reverse(it.outcome)));
            change
                .uses
                .dedup_by(|later, earlier| later.at == earlier.at);
            change
                .uses
                .sort_by_key(|it| Reverse((it.outcome, it.is_certain)));
        }
        self.changes.sort_by_cached_key(|change| {
            let worst = change
                .notable_uses()
                .next()
                .map(|it| (it.outcome, it.is_certain));
            (
                Reverse((worst, change.is_breaking)),
                change.kind,
                change.name.clone(),
            )
        });
        self.doubts.sort();
        self.doubts.dedup();
        self.impact = is_imported.map(|is_imported| match is_imported {
            _ if self.count(Outcome::Breaks) > 0 => Impact::Breaks,
            _ if self.count(Outcome::CannotTell) + self.doubts.len() > 0 => Impact::Unknown,
            true => Impact::NoneFound,
            false => Impact::NotImported,
        });
    }

    /// Adds what the project meets of this package through `facade`, which re-exports it.
    pub fn take_in(&mut self, facade: &str, through: Api) {
        for mut change in through.changes {
            if change.touches_project() {
                // It is in the facade's files, which are not under review.
                change.place = None;
                self.changes.push(change);
            }
        }
        self.doubts.extend(through.doubts);
        self.unseen.push(format!(
            "{facade} re-exports it, so the project's uses of {facade} were judged too"
        ));
        self.conclude(Some(true));
    }

    pub fn doubt(&mut self, message: String) {
        self.doubts.push(Doubt { message, at: None });
        self.conclude(Some(true));
    }

    /// `None` without a project.
    pub fn summary(&self) -> Option<ImpactSummary> {
        Some(ImpactSummary {
            impact: self.impact?,
            broken_places: self.count(Outcome::Breaks),
            unmet_floor: self
                .changes
                .iter()
                .filter(|change| change.touches_project())
                .find_map(|change| change.floor.clone()),
        })
    }

    pub fn breaking(&self) -> impl Iterator<Item = &ApiChange> {
        self.changes.iter().filter(|change| change.is_breaking)
    }

    /// The lines of the project with such a use.
    pub fn count(&self, outcome: Outcome) -> usize {
        let uses = self.changes.iter().flat_map(|it| &it.uses);
        let lines = uses.filter(|it| it.outcome == outcome).map(|it| &it.at);
        BTreeSet::from_iter(lines).len()
    }
}

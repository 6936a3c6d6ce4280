//! The lines that need no reading: those that repeat, and those that cannot alter what runs.

use std::collections::HashSet;

use super::Review;
use crate::analysis::aside::SetAside;
use crate::analysis::findings::{Finding, Rule};
use crate::analysis::repeats::Repeats;
use crate::analysis::scope::{Hints, Scope};
use crate::archive::Container;
use crate::base::side::Pair;
use crate::compare::{FileId, FilePoint, Place, Presentation};
use crate::ecosystem::pypi::record::is_record;

impl Review {
    /// Works them out on first use.
    pub fn repeats(&self, scope: &Scope) -> &Repeats {
        self.repeats.cell(scope).get_or_init(|| {
            Repeats::find(&self.comparison, &self.hints(scope), self.set_aside(scope))
        })
    }

    pub fn ready_repeats(&self, scope: &Scope) -> Option<&Repeats> {
        self.repeats.cell(scope).get()
    }

    /// Works it out on first use. It is empty unless the scope sets something aside.
    pub fn set_aside(&self, scope: &Scope) -> &SetAside {
        self.set_aside.cell(scope).get_or_init(|| {
            if !scope.sets_aside() {
                return SetAside::default();
            }
            let used = scope.is_used_only.then(|| self.used()).flatten();
            SetAside::find(&self.comparison, &self.hints(scope), used)
        })
    }

    pub fn ready_set_aside(&self, scope: &Scope) -> Option<&SetAside> {
        self.set_aside
            .cell(scope)
            .get()
            .filter(|_| scope.sets_aside())
    }

    fn hints<'a>(&'a self, scope: &'a Scope) -> Hints<'a> {
        Hints {
            scope,
            versions: self.telling_versions(),
            pinned_lines: self.lines_with_findings(scope.lens.presentation),
            pinned_files: self.files_with_findings(),
            agreeing_record: self.agreeing_record(),
        }
    }

    /// Both versions, if finding one replaced by the other tells something.
    fn telling_versions(&self) -> Option<Pair<&str>> {
        let identities = self.identities.as_ref();
        let versions = identities
            .map(|identity| identity.as_ref()?.version.as_deref())
            .both()?;
        // A version such as `2` is in too many places to mean the version.
        let are_distinctive = versions.into_iter().all(|version| version.contains('.'));
        (versions.differs() && are_distinctive).then_some(versions)
    }

    fn lines_with_findings(&self, presentation: Presentation) -> HashSet<Place> {
        let in_view = |raw: FilePoint| {
            let origins = self
                .comparison
                .shown(raw.place.file, presentation)
                .origins();
            FilePoint::new(raw.place.file, origins.in_view(raw.in_file())).place
        };
        self.findings()
            .iter()
            .filter(|finding| finding.line.is_some())
            .filter_map(|finding| self.point_of(finding).map(in_view))
            .collect()
    }

    /// Those where a finding names no line. That a file was only scanned says nothing against its lines.
    fn files_with_findings(&self) -> HashSet<FileId> {
        self.findings()
            .iter()
            .filter(|finding| finding.line.is_none())
            .filter(|finding| !finding.is_only_about_reading())
            .filter_map(|finding| self.comparison.find(finding.path.as_ref()?))
            .collect()
    }

    /// A wheel's changed RECORD, if it was checked against the files and agrees with them.
    fn agreeing_record(&self) -> Option<FileId> {
        let is_checked = self.comparison.packages.new.container == Container::Zip;
        let is_mismatch = |finding: &Finding| finding.rule == Rule::RecordMismatch;
        if !is_checked || self.findings().iter().any(is_mismatch) {
            return None;
        }
        self.comparison
            .changed()
            .find(|(_, file)| !file.is_inner() && file.paths().new.is_some_and(is_record))
            .map(|(id, _)| id)
    }
}

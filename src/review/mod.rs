//! Two sides → everything known about one upgrade; a lockfile change → many of those.

mod batch;
mod changelog;
mod dependencies;
mod file_request;
mod identity;
mod lock_input;
mod open;
mod overview;
mod project;
mod remarks;
mod selection;
mod summary;
mod totals;
mod verdict;
mod vetting;

use std::collections::HashSet;
use std::sync::OnceLock;

pub use batch::{ReviewedBump, review_each};
pub use file_request::FileRequest;
pub use identity::Identity;
pub use lock_input::{ChosenBump, read_lock_change};
pub use open::{OTHERS_FILE, Opener, Source, Wanted};
pub use overview::{DeclaredChange, Overview};
pub use remarks::{Coverage, Remarks};
pub use selection::{Choices, Savings, SelectedFile, Selection};
pub use summary::{BumpStatus, Summary, TableSummary, incompleteness, worst_first};
pub use verdict::Verdict;

use crate::analysis::capabilities::{self, Capability};
use crate::analysis::findings::{self, Evidence, Finding, Rule, Severity};
use crate::analysis::repeats::{ByScope, Hints, Repeats, Scope};
use crate::archive::Container;
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::compare::{Comparison, FileId, FilePoint, Place, Presentation, Survey};

use crate::ecosystem::manifest::{self, ManifestChange};
use crate::ecosystem::pypi::record::is_record;
use crate::ecosystem::registry::Origin;

/// One upgrade. Front ends show it through a `Selection` and an `Overview`.
pub struct Review {
    pub comparison: Comparison,
    /// The old one is absent for a first release.
    pub identities: Pair<Option<Identity>>,
    pub origins: Pair<Origin>,
    /// Findings about how the archives were obtained.
    known: Vec<Finding>,
    inspection: OnceLock<Inspection>,
    repeats: ByScope<Repeats>,
}

/// What is learned from reading the code.
struct Inspection {
    findings: Vec<Finding>,
    capabilities: Vec<Capability>,
}

impl Review {
    /// Works them out on first use.
    pub fn findings(&self) -> &[Finding] {
        &self.inspection.get_or_init(|| self.inspect()).findings
    }

    fn inspect(&self) -> Inspection {
        let survey = Survey::of(&self.comparison);
        let evidence = Evidence {
            comparison: &self.comparison,
            survey: &survey,
            manifests: self.comparison.manifests.as_ref(),
            origins: self.origins.as_ref(),
        };
        Inspection {
            findings: findings::find(evidence, self.known.clone()),
            capabilities: capabilities::find(&self.comparison, &survey),
        }
    }

    /// Waits for the findings.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.findings())
    }

    pub fn ready_findings(&self) -> Option<&[Finding]> {
        Some(&self.inspection.get()?.findings)
    }

    /// They come with the findings.
    fn ready_capabilities(&self) -> Option<&[Capability]> {
        Some(&self.inspection.get()?.capabilities)
    }

    /// Works them out on first use.
    pub fn repeats(&self, scope: &Scope) -> &Repeats {
        self.repeats.cell(scope).get_or_init(|| {
            let hints = Hints {
                scope,
                versions: self.telling_versions(),
                pinned_lines: self.lines_with_findings(scope.lens.presentation),
                pinned_files: self.files_with_findings(),
                agreeing_record: self.agreeing_record(),
            };
            Repeats::find(&self.comparison, &hints)
        })
    }

    pub fn ready_repeats(&self, scope: &Scope) -> Option<&Repeats> {
        self.repeats.cell(scope).get()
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
            .filter(|finding| {
                (finding.rule, finding.severity) != (Rule::NotInspected, Severity::Low)
            })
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

    /// What matters most comes first.
    pub fn manifest_changes(&self) -> Vec<ManifestChange> {
        manifest::changes(self.comparison.manifests.as_ref())
    }

    /// The finding's line, or the start of its file.
    pub fn point_of(&self, finding: &Finding) -> Option<FilePoint> {
        let file = self.comparison.find(finding.path.as_ref()?)?;
        let line = finding.line.unwrap_or(0);
        Some(FilePoint {
            place: Place {
                file,
                side: Side::New,
                line,
            },
            byte: finding.byte,
        })
    }

    /// `name 1.0 → 1.1`
    pub fn title(&self) -> String {
        identity::title(&self.identities)
    }

    /// The files that were compared, where bumpdiff chose them.
    pub fn chosen_files(&self) -> Option<String> {
        self.origins
            .as_ref()
            .into_iter()
            .any(Origin::is_one_of_several)
            .then(|| self.sources())
    }

    /// One sentence for each way in which an installer might get something else than what was read.
    pub fn caveats(&self) -> Vec<String> {
        let origin = &self.origins.new;
        let mut caveats = Vec::from_iter(origin.other_files_sentence());
        caveats.extend(origin.caveats.iter().cloned());
        caveats
    }

    /// `old.whl → new.whl`
    pub fn sources(&self) -> String {
        let sources = self.identities.as_ref().map(|identity| {
            identity
                .as_ref()
                .and_then(|identity| identity.source.as_deref())
                .unwrap_or("nothing")
        });
        format!("{} → {}", sources.old, sources.new)
    }

    /// Set if some file could not be read.
    pub fn incompleteness(&self) -> Option<Error> {
        let mut unread = self
            .comparison
            .changed()
            .filter_map(|(_, file)| Some((file.path(), file.error()?)));
        let (path, reason) = unread.next()?;
        let error = Error::new(format!("{}: {path}: {reason}", self.sources()));
        Some(match unread.count() {
            0 => error.with_hint("The comparison is incomplete"),
            more => error.with_hint(format!(
                "The comparison is incomplete: {} more cannot be read",
                counted(more, "file")
            )),
        })
    }
}

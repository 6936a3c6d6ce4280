//! Two sides → everything known about one upgrade; a lockfile change → many of those.

mod batch;
mod dependencies;
mod lock_input;
mod notable;
mod open;
mod remarks;
mod summary;

use std::sync::OnceLock;

pub use batch::{Outcome, review_all};
pub use lock_input::{locate_bump, read_bumps};
pub use notable::{Changelog, WholeFolder};
pub use open::{Opener, Source, Wanted};
pub use remarks::Remarks;
pub use summary::{BumpStatus, Summary, incompleteness, worst_first};

use crate::analysis::findings::{self, Evidence, Finding, Rule};
use crate::analysis::repeats::{Hints, Repeats};
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, FileId, Filter, Place};
use crate::diff::Whitespace;
use crate::ecosystem::manifest;
use crate::ecosystem::registry::Origin;

/// What one side is. None of it is escaped yet.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Identity {
    pub name: String,
    pub version: Option<String>,
    /// The file that was compared.
    pub source: Option<String>,
    #[serde(rename = "yanked")]
    pub is_yanked: bool,
}

pub struct Review {
    pub comparison: Comparison,

    /// The old one is absent for a first release.
    pub identities: Pair<Option<Identity>>,
    pub origins: Pair<Origin>,
    /// Findings about how the archives were obtained.
    known: Vec<Finding>,
    findings: OnceLock<Vec<Finding>>,
    repeats: [OnceLock<Repeats>; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub files: usize,
    /// Removed and added.
    pub lines: Pair<usize>,
}

impl Review {
    /// Works them out on first use.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| {
            let evidence = Evidence {
                comparison: &self.comparison,
                manifests: self.comparison.manifests.as_ref(),
                origins: self.origins.as_ref(),
            };
            findings::find(evidence, self.known.clone())
        })
    }

    pub fn ready_findings(&self) -> Option<&[Finding]> {
        self.findings.get().map(Vec::as_slice)
    }

    /// Works them out on first use.
    pub fn repeats(&self, whitespace: Whitespace) -> &Repeats {
        self.repeats[whitespace as usize].get_or_init(|| {
            let findings = self.findings();
            let versions = self
                .identities
                .as_ref()
                .map(|identity| identity.as_ref()?.version.as_deref());
            // A version such as `2` is in too many places to mean the version.
            let versions = versions.both().filter(|both| {
                both.differs() && both.into_iter().all(|version| version.contains('.'))
            });
            let record = self
                .comparison
                .changed()
                .find(|(_, file)| file.paths().new.is_some_and(manifest::is_record));
            let is_checked =
                self.comparison.packages.new.container == crate::archive::Container::Zip;
            let agrees = is_checked
                && findings
                    .iter()
                    .all(|finding| finding.rule != Rule::RecordMismatch);
            let hints = Hints {
                whitespace,
                versions,
                pinned: findings
                    .iter()
                    .filter(|finding| finding.line.is_some())
                    .filter_map(|finding| self.place_of(finding))
                    .collect(),
                agreeing_record: record.filter(|_| agrees).map(|(id, _)| id),
            };
            Repeats::find(&self.comparison, &hints)
        })
    }

    pub fn ready_repeats(&self, whitespace: Whitespace) -> Option<&Repeats> {
        self.repeats[whitespace as usize].get()
    }

    pub fn place_of(&self, finding: &Finding) -> Option<Place> {
        let file = self.comparison.find(finding.path.as_ref()?)?;
        Some(Place {
            file,
            side: Side::New,
            line: finding.line.unwrap_or(0),
        })
    }

    pub fn admitted(&self, filter: &Filter) -> Vec<FileId> {
        self.comparison
            .changed()
            .filter(|(_, file)| filter.admits(file))
            .map(|(id, _)| id)
            .collect()
    }

    pub fn totals(&self, files: &[FileId], whitespace: Whitespace) -> Totals {
        Totals {
            files: files.len(),
            lines: files
                .iter()
                .map(|&file| self.comparison[file].counts(whitespace))
                .sum(),
        }
    }

    /// `name 1.0 → 1.1`
    pub fn title(&self) -> String {
        title(self.identities.as_ref().map(Option::as_ref))
    }

    /// The files that were compared, where bumpdiff chose them.
    pub fn chosen_files(&self) -> Option<String> {
        self.origins
            .as_ref()
            .into_iter()
            .any(Origin::is_one_of_several)
            .then(|| self.sources())
    }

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
                crate::base::text::counted(more, "file")
            )),
        })
    }
}

pub fn title(identities: Pair<Option<&Identity>>) -> String {
    let version = |identity: &Identity| {
        let yanked = if identity.is_yanked { " (yanked)" } else { "" };
        identity
            .version
            .as_ref()
            .map(|version| format!("{version}{yanked}"))
    };
    let whole = |identity: &Identity| {
        version(identity).map_or_else(
            || identity.name.clone(),
            |version| format!("{} {version}", identity.name),
        )
    };
    let plain = |identity: &Identity| manifest::loose_name(&identity.name);
    match (identities.old, identities.new) {
        (None, None) => "nothing → nothing".to_owned(),
        (None, Some(new)) => format!(
            "{} (nothing) → {}",
            new.name,
            version(new).unwrap_or_else(|| "new".to_owned())
        ),
        (Some(old), None) => format!("{} → (nothing)", whole(old)),
        (Some(old), Some(new)) => match version(old)
            .zip(version(new))
            .filter(|_| plain(old) == plain(new))
        {
            Some((before, after)) => format!("{} {before} → {after}", new.name),
            None => format!("{} → {}", whole(old), whole(new)),
        },
    }
}

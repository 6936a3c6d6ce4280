//! Two sides → everything known about one upgrade; a lockfile change → many of those.

mod approving;
mod assembly;
mod attention;
mod base_revision;
mod batch;
mod changelog;
mod checkout;
mod chosen_bump;
mod discovery;
mod file_request;
mod git;
mod identity;
mod ledger;
mod lock_input;
mod lock_lines;
mod notes;
mod open;
mod outside;
mod overview;
mod platforms;
mod preview;
mod project;
mod queue;
mod reexports;
mod remarks;
mod selection;
mod settings;
mod shortcuts;
mod summary;
mod table;
mod totals;
mod verdict;
mod vetting;

use std::fs::File;
use std::sync::{Arc, OnceLock};

pub use crate::state::approvals::Manner;
pub use assembly::OTHERS_FILE;
pub use attention::{AttentionKind, AttentionReason, Excerpt, ExcerptLine, Sharing, Stake};
pub use batch::{ReviewedBump, review_each};
pub use changelog::Changelog;
pub use chosen_bump::ChosenBump;
pub use discovery::{Base, LockReading, LockSource};
pub use file_request::FileRequest;
pub use identity::Identity;
pub use ledger::{Approved, Ledger, Proposal, Staleness};
pub use lock_lines::LockfileLines;
pub use notes::{NoteSite, WrittenNote};
pub use open::{Opener, Source, Wanted};
pub use overview::{DeclaredChange, Overview};
pub use platforms::for_each_platform;
pub use preview::Preview;
pub use queue::{Queue, QueueEntry, QueueSection, Stop};
pub use reexports::{Facades, ProjectLockfile, Supply};
pub use remarks::{Coverage, Remarks};
pub use selection::{AsideTotals, Choices, Savings, SelectedFile, Selection};
pub use settings::ProjectSettings;
pub use summary::{BumpStatus, Summary, incompleteness};
pub use table::{LikeFindings, ROW_FILTERS, RowOrder, TableRow, TableSummary};
pub use verdict::{ApprovalScope, Requirements, Verdict};

use self::reexports::{RegistryDependencies, VersionChoice};
use self::vetting::Vetting;
use crate::analysis::advisories::{self, Advisory};
use crate::analysis::api::{self, Api, Needed};
use crate::analysis::aside::SetAside;
use crate::analysis::capabilities::{self, Capability};
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::{self, Evidence, Finding};
use crate::analysis::repeats::Repeats;
use crate::analysis::scope::ByScope;
use crate::analysis::used::Used;
use crate::base::checksum::Checksum;
use crate::base::error::Error;
use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::compare::{Comparison, FilePoint, Place, Survey};
use crate::ecosystem::lockfile::Marker;
use crate::evidence::{Checks, EvidenceSources, Gathered};

use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::manifest::{self, ManifestChange, Values};
use crate::ecosystem::registry::{Origin, Release};

/// One upgrade. Front ends show it through a `Selection` and an `Overview`.
pub struct Review {
    pub comparison: Comparison,
    /// The old one is absent for a first release.
    pub identities: Pair<Option<Identity>>,
    pub origins: Pair<Origin>,
    vetting: Vetting,
    /// Empty unless it is one of a lockfile change.
    pub entry: EntryCheck,
    /// Why the old side is missing, of a bump that has one.
    old_failure: Option<Error>,
    /// In days. A younger release is a finding.
    min_age: u32,
    /// With the checks that were on when it was opened.
    outside: Option<(Arc<EvidenceSources>, Checks)>,
    /// For the dependencies that it re-exports.
    supply: Option<Arc<Supply>>,
    facades: Option<Arc<Facades>>,
    gathered: OnceLock<Gathered>,
    repository_notes: OnceLock<Option<Changelog>>,
    inspection: OnceLock<Inspection>,
    attention: OnceLock<Arc<[AttentionReason]>>,
    repeats: ByScope<Repeats>,
    set_aside: ByScope<SetAside>,
    api: OnceLock<Api>,
    /// What its manifest demands, if the project does not import it.
    demands: OnceLock<Option<Api>>,
    used: OnceLock<Option<Used>>,
    /// Set if it is one of a lockfile change.
    pub bump: Option<Box<Bump>>,
    pub ledger: Arc<Ledger>,
    /// False for the other differences of a lockfile.
    pub is_package: bool,
    /// Kept open, so that what is hashed is what was read.
    archives: Pair<Option<File>>,
    /// Of those that came from the cache.
    checked_hashes: Pair<Option<Checksum>>,
    hashes: OnceLock<Result<Pair<Option<String>>, Error>>,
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
        let capabilities = capabilities::find(&self.comparison, &survey);
        let evidence = Evidence {
            capabilities: &capabilities,
            gathered: self.gathered(),
            comparison: &self.comparison,
            survey: &survey,
            manifests: self.comparison.manifests.as_ref(),
            origins: self.origins.as_ref(),
        };
        let mut known = [&self.vetting.findings[..], &self.entry.findings].concat();
        known.extend(findings::age::find(self.origins.as_ref(), self.min_age));
        Inspection {
            findings: findings::find(evidence, known),
            capabilities,
        }
    }

    fn capabilities(&self) -> &[Capability] {
        &self.inspection.get_or_init(|| self.inspect()).capabilities
    }

    /// Works them out on first use. It is routine if there are none.
    pub fn attention(&self) -> &Arc<[AttentionReason]> {
        self.attention
            .get_or_init(|| attention::of_review(self).into())
    }

    /// Whether `--require-approval=attention` stops it. `findings` have those marked that are accepted.
    pub fn awaits_decision(&self, findings: &[Finding]) -> bool {
        let is_open =
            |it: &Finding| !it.is_accepted && attention::needs_decision(it, self.bump.is_some());
        !self.attention().is_empty() && (self.approval().is_none() || findings.iter().any(is_open))
    }

    pub fn ready_findings(&self) -> Option<&[Finding]> {
        Some(&self.inspection.get()?.findings)
    }

    /// They come with the findings.
    fn ready_capabilities(&self) -> Option<&[Capability]> {
        Some(&self.inspection.get()?.capabilities)
    }

    /// Works it out on first use.
    pub fn api(&self) -> &Api {
        self.api.get_or_init(|| {
            let dependencies = RegistryDependencies::new(
                self.supply.as_deref(),
                match &self.bump {
                    Some(bump) => VersionChoice::Locked(&bump.resolutions),
                    None => VersionChoice::Installer {
                        project: OnceLock::new(),
                    },
                },
                self.origins.as_ref().map(|it| it.release.as_ref()),
                &self.comparison.manifests,
            );
            self.with_uses_through_facades(api::find(
                &self.comparison,
                self.needed(),
                &self.markers(),
                &dependencies,
            ))
        })
    }

    fn with_uses_through_facades(&self, mut api: Api) -> Api {
        if let (Some(facades), Some(bump), Some(release)) =
            (&self.facades, &self.bump, &self.origins.new.release)
        {
            facades.add_uses(bump, release, &mut api);
        }
        api
    }

    pub fn ready_api(&self) -> Option<&Api> {
        self.api.get()
    }

    /// As much of the API as the project's fate depends on. `None` without a project.
    pub fn impact(&self) -> Option<&Api> {
        self.comparison
            .project
            .as_ref()
            .filter(|_| self.is_package)?;
        let demands = self.demands.get_or_init(|| {
            api::find_if_not_imported(&self.comparison, self.needed(), &self.markers())
                .map(|api| self.with_uses_through_facades(api))
        });
        Some(demands.as_ref().unwrap_or_else(|| self.api()))
    }

    /// Works it out on first use. `None` unless the project is known to import the package, since only then does
    /// its code say what is reached.
    pub fn used(&self) -> Option<&Used> {
        let find = || {
            let usage = &self.impact()?.usage;
            (!usage.definitions.is_empty()).then(|| Used::find(&self.comparison, usage))
        };
        self.used.get_or_init(find).as_ref()
    }

    /// `None` while it has not been worked out.
    pub fn ready_used(&self) -> Option<Option<&Used>> {
        Some(self.used.get()?.as_ref())
    }

    fn markers(&self) -> Vec<&Marker> {
        let entries = self.bump.iter().flat_map(|bump| &bump.fields);
        entries.flat_map(|fields| fields.markers()).collect()
    }

    fn needed(&self) -> Needed {
        let Some(bump) = &self.bump else {
            return Needed::ByProject;
        };
        // Another package's copy can give way to the project's version, whose own bump is another.
        let was_of_others = self.origins.old.release.as_ref().is_some_and(|old| {
            let mut lockfiles = bump.resolutions.iter();
            lockfiles.len() > 0 && lockfiles.all(|it| !it.old.may_reach_project(old))
        });
        if bump.standing.is_direct == Some(false) || was_of_others {
            Needed::Indirectly
        } else {
            Needed::ByProject
        }
    }

    pub fn advisories(&self) -> Vec<Advisory> {
        advisories::find(&self.comparison)
    }

    /// What matters most comes first.
    pub fn manifest_changes(&self) -> Vec<ManifestChange> {
        manifest::changes(self.comparison.manifests.as_ref())
    }

    /// The dependency's own upgrade, if both manifests pin it to one version.
    pub fn pinned_upgrade(&self, change: &ManifestChange) -> Option<Wanted> {
        if !change.section.is_dependency() {
            return None;
        }
        let ecosystem = self.comparison.manifests.new.ecosystem;
        let pinned = |values: &Option<Values>| {
            let version = ecosystem.pinned_version(values.as_ref()?.only()?)?;
            let release = Release::new(ecosystem, &change.key, version.trim()).ok()?;
            Some(Source::Spec(release.into()))
        };
        change
            .values
            .as_ref()
            .map(pinned)
            .both()
            .filter(Pair::differs)
            .map(Wanted::Sides)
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

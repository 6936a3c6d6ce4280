//! What a lockfile's table knows of one package.

use super::approving::subject_of_entry;
use super::identity::{self, Identity};
use super::ledger::{Approved, Ledger, Proposal};
use super::notes::WrittenNote;
use super::totals::Totals;
use super::verdict::Verdict;
use crate::analysis::findings::Finding;
use crate::analysis::findings::lock::{self, Proof};
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::base::text::{self, counted};
use crate::ecosystem::lockfile::{Bump, Locked, Standing, Succession, Supplier};
use crate::fetch::without_secrets;
use crate::state::approvals::ApprovalSubject;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BumpStatus {
    Changed,
    Added,
    Removed,
    NotReviewed,
    Failed,
}

impl BumpStatus {
    /// By which sides there are.
    pub fn between<T>(sides: &Pair<Option<T>>) -> Self {
        match (&sides.old, &sides.new) {
            (None, Some(_)) => BumpStatus::Added,
            (Some(_), None) => BumpStatus::Removed,
            _ => BumpStatus::Changed,
        }
    }
}

/// What is left of a bump once its archives are closed.
#[derive(Clone, Debug)]
pub struct Summary {
    pub status: BumpStatus,
    pub identities: Pair<Option<Identity>>,
    /// Why it was not reviewed, or failed.
    pub reason: Option<String>,
    /// `None` unless it was compared.
    pub totals: Option<Totals>,
    pub excluded_files: usize,
    pub findings: Vec<Finding>,
    pub succession: Succession,
    pub is_downgrade: bool,
    pub has_hash: bool,
    pub is_complete: bool,
    /// How many breaking changes touch the project, and how many there are. `None` if it does not name the package.
    pub touching: Option<[usize; 2]>,
    pub standing: Standing,
    pub lockfiles: Vec<String>,
    pub reviewed_files: usize,
    pub notes: Vec<WrittenNote>,
    /// Why the marks and notes could not be loaded.
    pub remarks_error: Option<Error>,
    /// Whether it brings anything from outside the project.
    pub is_foreign: bool,
    /// `None` while it is being read, and if only a part could be.
    pub(super) subject: Option<ApprovalSubject>,
    pub approval: Option<Approved>,
    pub is_approved_for_other_bytes: bool,
}

impl Summary {
    /// What the lockfile alone tells. The findings of a package that can be fetched wait for that.
    pub fn before_fetching(bump: &Bump) -> Self {
        let locked = bump.locked.as_ref().map(Option::as_ref);
        let reason = bump.why_not_reviewed();
        let versions = locked
            .both()
            .map(|both| both.map(|locked| bump.ecosystem.version(&locked.version)));
        Summary {
            status: match reason {
                Some(_) => BumpStatus::NotReviewed,
                None => BumpStatus::between(&locked),
            },
            identities: locked.map(|locked| locked.map(identify)),
            reason: reason.map(without_secrets),
            totals: None,
            excluded_files: 0,
            findings: if bump.is_reviewable() {
                Vec::new()
            } else {
                lock::find(bump, &Proof::default(), || Ok(Vec::new()))
            },
            succession: bump.succession,
            is_downgrade: !bump.is_other_package()
                && versions.is_some_and(|versions| versions.new < versions.old),
            has_hash: locked.new.is_some_and(|new| new.is_hashed()),
            is_complete: true,
            touching: None,
            standing: bump.standing.clone(),
            lockfiles: bump.lockfiles.clone(),
            reviewed_files: 0,
            notes: Vec::new(),
            remarks_error: None,
            is_foreign: locked.new.is_some_and(|new| {
                !matches!(new.supplier, Supplier::Workspace | Supplier::Bundled)
            }),
            subject: (!bump.is_reviewable()).then(|| subject_of_entry(bump)),
            approval: None,
            is_approved_for_other_bytes: false,
        }
    }

    pub fn name(&self) -> &str {
        self.identities
            .as_ref()
            .map(Option::as_ref)
            .newest()
            .map_or("", |identity| &identity.name)
    }

    /// Takes its approval from the ledger as that now stands.
    pub fn consult(&mut self, ledger: &Ledger) {
        self.approval = self
            .subject
            .as_ref()
            .and_then(|subject| ledger.find(subject));
        self.is_approved_for_other_bytes = self
            .subject
            .as_ref()
            .is_some_and(|subject| ledger.has_other_bytes(subject));
        if let Some(approved) = &self.approval {
            approved.approval.accept(&mut self.findings);
        }
    }

    /// What only goes away, or is the project's own, needs none unless it has a finding.
    pub fn needs_approval(&self) -> bool {
        self.is_foreign || !self.findings.is_empty()
    }

    pub fn lacks_approval(&self) -> bool {
        self.needs_approval() && self.approval.is_none()
    }

    /// `None` if it cannot be approved yet, or if an approval would add nothing.
    pub fn proposal(&self) -> Option<Proposal> {
        let is_open = self.lacks_approval() || self.verdict().worst().is_some();
        self.renewal().filter(|_| is_open)
    }

    /// The same, also where it would replace an approval, as for a new reason or note.
    pub fn renewal(&self) -> Option<Proposal> {
        let subject = self.subject.clone().filter(|_| self.needs_approval())?;
        Some(Proposal::new(subject, &self.findings, &self.notes))
    }

    /// One that could not be fetched is settled by an approval of its entry.
    pub fn is_unsettled_failure(&self) -> bool {
        !self.is_complete && self.approval.is_none()
    }

    pub fn title(&self) -> String {
        identity::title(&self.identities)
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }
}

fn identify(locked: &Locked) -> Identity {
    let version = without_secrets(&locked.version);
    Identity {
        name: without_secrets(&locked.name),
        version: (!version.is_empty()).then_some(version),
        source: None,
        is_yanked: false,
        publication: None,
    }
}

/// Set if any package failed, or has a file that could not be read.
pub fn incompleteness<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Option<Error> {
    let describe = |summary: &Summary| {
        let reason = summary.reason.as_deref().unwrap_or("a file cannot be read");
        let line = format!("{}: {reason}", summary.title());
        format!("\n  {}", text::escape(&line))
    };
    let failed: Vec<String> = summaries
        .filter(|summary| summary.is_unsettled_failure())
        .map(describe)
        .collect();
    if failed.is_empty() {
        return None;
    }
    let error = Error::new(format!(
        "{} could not be reviewed",
        counted(failed.len(), "package")
    ));
    Some(error.with_hint(format!("The comparison is incomplete:{}", failed.concat())))
}

//! What a lockfile's table knows of one package.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::attention::{self, AttentionReason};
use super::identity::{self, Identity};
use super::ledger::{Applicant, Approved, Ledger, Proposal, Staleness};
use super::notes::WrittenNote;
use super::totals::Totals;
use super::verdict::{ApprovalScope, Verdict};
use crate::analysis::api::{Impact, ImpactSummary, ProjectUse};
use crate::analysis::capabilities::CapabilityKind;
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::lock::{self, Proof};
use crate::analysis::findings::{Finding, Rule};
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::base::text::{self, counted};
use crate::compare::FileId;
use crate::ecosystem::lockfile::{Bump, Locked, Standing, Succession, Supplier};
use crate::evidence::Gathered;
use crate::fetch::without_secrets;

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
    /// The kinds that it newly has.
    pub capabilities: BTreeSet<CapabilityKind>,
    pub gathered: Gathered,
    /// `None` while it is being read.
    pub attention: Option<Arc<[AttentionReason]>>,
    pub is_for_other_platform: bool,
    /// What is left of each file after every reading aid. Only known if it needs attention.
    pub(super) lines_to_read: Vec<(FileId, usize)>,
    /// Those of them in the files that are not marked as reviewed.
    pub lines_left: usize,
    pub succession: Succession,
    pub is_downgrade: bool,
    /// `None` if it is not from a lockfile.
    pub has_hash: Option<bool>,
    /// Whether both entries are shown to accept the same archives.
    pub has_same_bytes: bool,
    pub entry: EntryCheck,
    pub platform: Option<String>,
    pub is_complete: bool,
    /// `None` unless it was compared.
    pub impact: Option<ImpactSummary>,
    pub standing: Standing,
    pub lockfiles: Vec<String>,
    pub reviewed_files: usize,
    pub notes: Vec<WrittenNote>,
    /// Why the marks and notes could not be loaded.
    pub remarks_error: Option<Error>,
    /// Whether it brings anything from outside the project.
    pub is_foreign: bool,
    /// `None` while it is being read, if only a part could be, and if its hash failed.
    pub(super) applicant: Option<Applicant>,
    pub approval: Option<Approved>,
    pub stale_approval: Option<Staleness>,
}

impl Summary {
    /// What the lockfile alone tells. The findings of a package that can be fetched wait for that.
    pub fn before_fetching(bump: &Bump) -> Self {
        let locked = bump.locked.as_ref().map(Option::as_ref);
        let reason = bump.why_not_reviewed();
        let versions = locked
            .both()
            .map(|both| both.map(|locked| bump.ecosystem.version(&locked.version)));
        let unread = (!bump.is_reviewable()).then(|| EntryCheck::of(bump, None));
        let findings = |check: &EntryCheck| {
            let of_source = lock::find(bump, &Proof::default(), || Ok(Vec::new()));
            [check.findings.clone(), of_source].concat()
        };
        let mut summary = Summary {
            status: match reason {
                Some(_) => BumpStatus::NotReviewed,
                None => BumpStatus::between(&locked),
            },
            identities: locked.map(|locked| locked.map(identify)),
            reason: reason.map(without_secrets),
            totals: None,
            excluded_files: 0,
            findings: unread.as_ref().map(findings).unwrap_or_default(),
            capabilities: BTreeSet::new(),
            gathered: Gathered::default(),
            attention: None,
            is_for_other_platform: false,
            lines_to_read: Vec::new(),
            lines_left: 0,
            succession: bump.succession,
            is_downgrade: !bump.is_other_package()
                && versions.is_some_and(|versions| versions.new < versions.old),
            has_hash: (locked.new.is_none() || !bump.fields.is_empty())
                .then(|| locked.new.is_some_and(Locked::is_hashed)),
            has_same_bytes: false,
            platform: bump.platform.clone(),
            is_complete: true,
            impact: None,
            standing: bump.standing.clone(),
            lockfiles: bump.lockfiles.clone(),
            reviewed_files: 0,
            notes: Vec::new(),
            remarks_error: None,
            is_foreign: locked.new.is_some_and(|new| {
                !matches!(new.supplier, Supplier::Workspace | Supplier::Bundled)
            }),
            applicant: unread
                .as_ref()
                .map(|check| Applicant::of_entry(bump, check)),
            entry: unread.unwrap_or_default(),
            approval: None,
            stale_approval: None,
        };
        if !bump.is_reviewable() {
            summary.attend_unread();
        }
        summary
    }

    /// Gives it the reasons of a package that was not compared.
    pub(super) fn attend_unread(&mut self) {
        let why = self.reason.as_deref().unwrap_or("it was removed");
        let reasons = self
            .needs_approval()
            .then(|| attention::of_unread(&self.findings, &self.entry, why));
        self.attention = Some(reasons.unwrap_or_default().into());
    }

    /// `imports` are the project's lines that still import a package which is gone.
    pub(super) fn attend_removal(&mut self, imports: Vec<ProjectUse>) {
        if imports.is_empty() {
            return;
        }
        self.impact = Some(ImpactSummary {
            impact: Impact::Unknown,
            broken_places: 0,
            unmet_floor: None,
        });
        let mut reasons = self.reasons().to_vec();
        reasons.push(attention::of_removal(imports));
        reasons.sort_by_key(|it| it.stake);
        self.attention = Some(reasons.into());
    }

    pub fn reasons(&self) -> &[AttentionReason] {
        self.attention.as_deref().unwrap_or_default()
    }

    pub fn needs_attention(&self) -> bool {
        !self.reasons().is_empty()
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
        let applicant = self.applicant.as_ref();
        self.approval = applicant.and_then(|applicant| ledger.find(applicant));
        self.stale_approval = applicant
            // What could not be fetched is not known to differ from what was approved.
            .filter(|_| self.needs_approval() && self.status != BumpStatus::Failed)
            .and_then(|applicant| ledger.staleness(applicant));
        if let Some(approved) = &self.approval {
            approved.accept(&mut self.findings);
        }
    }

    /// What only goes away, keeps its bytes or is the project's own needs none, unless more is said of it.
    pub fn needs_approval(&self) -> bool {
        (self.is_foreign && !self.has_same_bytes)
            || self.entry.alters_install
            || !self.findings.is_empty()
            || (self.status == BumpStatus::Removed && self.impact.is_some())
    }

    pub fn lacks_approval(&self) -> bool {
        self.needs_approval() && self.approval.is_none()
    }

    /// An approval does not settle a finding that it does not list, such as one from a later advisory.
    pub fn awaits_decision(&self) -> bool {
        let is_open = |it: &Finding| !it.is_accepted && attention::needs_decision(it, true);
        self.needs_attention() && (self.approval.is_none() || self.findings.iter().any(is_open))
    }

    pub fn lacks_approval_in(&self, scope: ApprovalScope) -> bool {
        match scope {
            ApprovalScope::All => self.lacks_approval(),
            ApprovalScope::Attention => self.awaits_decision(),
        }
    }

    /// `None` if it cannot be approved yet, or if an approval would add nothing.
    pub fn proposal(&self) -> Option<Proposal> {
        let is_open = self.lacks_approval() || self.verdict().worst().is_some();
        self.renewal().filter(|_| is_open)
    }

    /// The same, also where it would replace an approval, as for a new reason or note.
    pub fn renewal(&self) -> Option<Proposal> {
        let applicant = self.applicant.as_ref().filter(|_| self.needs_approval())?;
        let subject = applicant.subject.clone();
        Some(Proposal::new(
            subject,
            &self.entry,
            &self.findings,
            &self.notes,
        ))
    }

    /// For one that is read, lacks an approval and has no proposal.
    pub fn why_beyond_approval(&self) -> &'static str {
        if self.findings.iter().any(|it| it.rule == Rule::HashMismatch) {
            "its hash failed"
        } else {
            "not all of it could be read"
        }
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

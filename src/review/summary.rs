//! One row of a lockfile's table.

use std::cmp::Reverse;

use super::{Identity, Totals};
use crate::analysis::findings::{self, Finding};
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{self, Bump};
use crate::ecosystem::registry::without_secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BumpStatus {
    Changed,
    Added,
    Removed,
    NotReviewed,
    Failed,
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
    pub is_downgrade: bool,
    pub has_hash: bool,
    pub is_complete: bool,
}

impl Summary {
    /// What the lockfile alone tells.
    pub fn before_fetching(bump: &Bump) -> Self {
        let identify = |locked: &lockfile::Locked| {
            let version =
                Some(without_secrets(&locked.version)).filter(|version| !version.is_empty());
            Identity {
                name: without_secrets(&locked.name),
                version,
                source: None,
                is_yanked: false,
            }
        };
        let reason = bump
            .locked
            .new
            .as_ref()
            .and_then(|new| new.source.why_not_reviewed());
        let status = match (&bump.locked.old, &bump.locked.new) {
            (_, None) => BumpStatus::Removed,
            _ if reason.is_some() => BumpStatus::NotReviewed,
            (None, _) => BumpStatus::Added,
            _ => BumpStatus::Changed,
        };
        let versions = bump
            .locked
            .as_ref()
            .map(|locked| Some(bump.ecosystem.version(&locked.as_ref()?.version)));
        Summary {
            status,
            identities: bump
                .locked
                .as_ref()
                .map(|locked| locked.as_ref().map(identify)),
            reason: reason.map(str::to_owned),
            totals: None,
            excluded_files: 0,
            findings: findings::lock::of_bump(bump),
            is_downgrade: versions
                .both()
                .is_some_and(|versions| versions.new < versions.old),
            has_hash: bump
                .locked
                .new
                .as_ref()
                .is_some_and(|new| !new.hashes.is_empty()),
            is_complete: true,
        }
    }

    pub fn title(&self) -> String {
        super::title(self.identities.as_ref().map(Option::as_ref))
    }
}

/// Sorts by this: findings, then failures, then what is most to read.
pub fn worst_first(summary: &Summary) -> impl Ord + use<> {
    let lines = summary.totals.map(|totals| totals.lines.sum());
    let is_high = findings::worst(&summary.findings) == Some(findings::Severity::High);
    Reverse((
        is_high,
        summary.status == BumpStatus::Failed,
        findings::worst(&summary.findings),
        summary.status != BumpStatus::Removed,
        lines,
    ))
}

/// Set if any package failed, or has a file that could not be read.
pub fn incompleteness<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Option<Error> {
    let describe = |summary: &Summary| {
        let reason = summary.reason.as_deref().unwrap_or("a file cannot be read");
        format!(
            "\n  {}",
            crate::base::text::escape(&format!("{}: {reason}", summary.title()))
        )
    };
    let failed: Vec<String> = summaries
        .filter(|summary| !summary.is_complete)
        .map(describe)
        .collect();
    let error = Error::new(format!(
        "{} could not be reviewed",
        crate::base::text::counted(failed.len(), "package")
    ));
    (!failed.is_empty())
        .then(|| error.with_hint(format!("The comparison is incomplete:{}", failed.concat())))
}

//! The rows of a lockfile's table, and what they come to.

use std::cmp::Reverse;

use super::identity::{self, Identity};
use super::totals::Totals;
use super::verdict::Verdict;
use crate::analysis::findings::{self, Finding};
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::base::text::{self, counted};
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
        identity::title(&self.identities)
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }
}

/// What all the rows come to.
#[derive(Clone, Copy, Debug)]
pub struct TableSummary {
    pub totals: Totals,
    pub verdict: Verdict,
}

impl TableSummary {
    pub fn of<'a>(rows: impl Iterator<Item = &'a Summary> + Clone) -> Self {
        TableSummary {
            totals: rows.clone().filter_map(|row| row.totals).sum(),
            verdict: Verdict::of(rows.flat_map(|row| &row.findings)),
        }
    }
}

/// Sorts by this: a banner, then a failure, then findings, then what is most to read.
pub fn worst_first(summary: &Summary) -> impl Ord + use<> {
    let verdict = summary.verdict();
    Reverse((
        verdict.banner().is_some(),
        summary.status == BumpStatus::Failed,
        verdict.worst(),
        summary.status != BumpStatus::Removed,
        summary.totals.map(|totals| totals.lines.sum()),
    ))
}

/// Set if any package failed, or has a file that could not be read.
pub fn incompleteness<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Option<Error> {
    let describe = |summary: &Summary| {
        let reason = summary.reason.as_deref().unwrap_or("a file cannot be read");
        let line = format!("{}: {reason}", summary.title());
        format!("\n  {}", text::escape(&line))
    };
    let failed: Vec<String> = summaries
        .filter(|summary| !summary.is_complete)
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

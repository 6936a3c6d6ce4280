//! The rows of a lockfile's table, and what they come to.

use std::cmp::Reverse;

use super::identity::{self, Identity};
use super::totals::Totals;
use super::verdict::Verdict;
use crate::analysis::findings::Finding;
use crate::analysis::findings::lock::{self, Proof};
use crate::base::error::Error;
use crate::base::side::Pair;
use crate::base::text::{self, counted};
use crate::ecosystem::lockfile::{Bump, Locked, Succession};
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
    pub succession: Succession,
    pub is_downgrade: bool,
    pub has_hash: bool,
    pub is_complete: bool,
    /// How many breaking changes touch the project, and how many there are. `None` if it does not name the package.
    pub touching: Option<[usize; 2]>,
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
        }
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

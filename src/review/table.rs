//! The rows of a lockfile's table, their order, and what they come to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::summary::{BumpStatus, Summary};
use super::totals::Totals;
use super::verdict::{ApprovalScope, Verdict};
use crate::analysis::findings::{Finding, Severity};
use crate::base::side::Side;
use crate::ecosystem::platform_family;
use crate::state::approvals::Manner;

/// One package, or the platform variants of one.
#[derive(Clone)]
pub struct TableRow {
    /// Of all its members together.
    pub summary: Summary,
    /// Positions among the summaries.
    pub members: Vec<usize>,
    /// How many of them have an approval.
    pub approved: usize,
}

/// What the table can be narrowed to, and which packages that leaves.
pub type RowFilter = (&'static str, fn(&Summary) -> bool);

pub const ROW_FILTERS: [RowFilter; 5] = [
    ("not approved", Summary::lacks_approval),
    ("with findings", |summary| {
        summary.verdict().worst().is_some()
    }),
    ("direct", |summary| summary.standing.is_direct == Some(true)),
    ("runtime", |summary| summary.standing.is_dev != Some(true)),
    ("new", |summary| {
        summary.identities.old.is_none() && summary.status != BumpStatus::Removed
    }),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowOrder {
    /// High findings, failures, direct runtime dependencies, other direct ones, then by findings and size.
    #[default]
    Priority,
    /// The same, but what an approval accepts does not count. A report need not keep its rows in place.
    Unsettled,
    Name,
    Lines,
}

/// Findings that read the same in several variants.
pub struct LikeFindings<'a> {
    pub findings: Vec<Finding>,
    pub packages: Vec<&'a str>,
}

impl TableRow {
    /// Of the summaries that `is_shown` admits.
    pub fn all(
        summaries: &[Summary],
        order: RowOrder,
        is_shown: impl Fn(&Summary) -> bool,
    ) -> Vec<TableRow> {
        let mut families: Vec<Vec<usize>> = Vec::new();
        let mut positions = HashMap::new();
        for (position, summary) in summaries
            .iter()
            .enumerate()
            .filter(|(_, summary)| is_shown(summary))
        {
            let versions = summary
                .identities
                .as_ref()
                .map(|identity| identity.as_ref().map(|identity| &identity.version));
            let family = platform_family(summary.name()).map(|stem| {
                (
                    stem,
                    versions.newest(),
                    summary.status == BumpStatus::Removed,
                )
            });
            match family.map(|family| *positions.entry(family).or_insert(families.len())) {
                Some(known) if known < families.len() => families[known].push(position),
                _ => families.push(vec![position]),
            }
        }
        let mut rows: Vec<TableRow> = families
            .into_iter()
            .map(|members| TableRow::of(members, summaries))
            .collect();
        match order {
            RowOrder::Priority => {
                rows.sort_by_cached_key(|row| priority(&row.summary, worst(&row.summary)));
            }
            RowOrder::Unsettled => {
                rows.sort_by_cached_key(|row| {
                    priority(&row.summary, row.summary.verdict().worst())
                });
            }
            RowOrder::Name => {}
            RowOrder::Lines => {
                rows.sort_by_key(|row| {
                    Reverse(row.summary.totals.map(|totals| totals.lines.sum()))
                });
            }
        }
        rows
    }

    pub fn of(mut members: Vec<usize>, summaries: &[Summary]) -> Self {
        members.sort_by_cached_key(|&member| worst(&summaries[member]) != Some(Severity::High));
        let all: Vec<&Summary> = members.iter().map(|&member| &summaries[member]).collect();
        TableRow {
            summary: joined(&all),
            approved: all.iter().filter(|it| it.approval.is_some()).count(),
            members,
        }
    }

    pub fn lacks_approval(&self, summaries: &[Summary], scope: ApprovalScope) -> bool {
        self.members
            .iter()
            .any(|&member| summaries[member].lacks_approval_in(scope))
    }

    pub fn is_group(&self) -> bool {
        self.members.len() > 1
    }

    /// The worst first. High ones are only alike if they say the same.
    pub fn like_findings<'a>(&self, summaries: &'a [Summary]) -> Vec<LikeFindings<'a>> {
        let mut kinds = BTreeMap::new();
        for summary in self.members.iter().map(|&member| &summaries[member]) {
            for finding in &summary.findings {
                let words = (finding.severity == Severity::High).then_some(&finding.message);
                let kind = (
                    finding.is_accepted,
                    Reverse(finding.severity),
                    finding.rule,
                    words,
                );
                let like = kinds.entry(kind).or_insert(LikeFindings {
                    findings: Vec::new(),
                    packages: Vec::new(),
                });
                like.findings.push(finding.clone());
                if like.packages.last() != Some(&summary.name()) {
                    like.packages.push(summary.name());
                }
            }
        }
        kinds.into_values().collect()
    }
}

/// `all` is not empty.
fn joined(all: &[&Summary]) -> Summary {
    let failed = all
        .iter()
        .find(|summary| summary.status == BumpStatus::Failed);
    let usual = failed
        .or(all.iter().find(|summary| summary.identities.old.is_some()))
        .unwrap_or(&all[0]);
    let mut row = Summary::clone(usual);
    let Some(stem) = platform_family(usual.name()).filter(|_| all.len() > 1) else {
        return row;
    };
    for side in Side::BOTH {
        if let Some(identity) = &mut row.identities[side] {
            identity.name = format!("{stem}*");
        }
    }
    let totals = || all.iter().filter_map(|summary| summary.totals);
    row.totals = totals().next().map(|_| totals().sum());
    row.findings = all
        .iter()
        .flat_map(|summary| summary.findings.clone())
        .collect();
    row.capabilities = all
        .iter()
        .flat_map(|summary| summary.capabilities.clone())
        .collect();
    row.notes = all
        .iter()
        .flat_map(|summary| summary.notes.clone())
        .collect();
    row.reviewed_files = all.iter().map(|summary| summary.reviewed_files).sum();
    row.excluded_files = all.iter().map(|summary| summary.excluded_files).sum();
    row.stale_approval = all.iter().find_map(|summary| summary.stale_approval);
    row.gathered = all
        .iter()
        .map(|it| &it.gathered)
        .max_by_key(|it| it.concern())
        .cloned()
        .unwrap_or_default();
    row.has_hash = all.iter().map(|summary| summary.has_hash).min().flatten();
    row.has_same_bytes = all.iter().all(|summary| summary.has_same_bytes);
    row.is_complete = all.iter().all(|summary| summary.is_complete);
    row.standing = all
        .iter()
        .map(|summary| &summary.standing)
        .max_by_key(|standing| standing.importance())
        .cloned()
        .unwrap_or_default();
    row.approval = row
        .approval
        .filter(|_| all.iter().all(|summary| !summary.lacks_approval()));
    row
}

/// Accepted findings count too, so that a row stays where it is when it is approved.
fn worst(summary: &Summary) -> Option<Severity> {
    summary
        .findings
        .iter()
        .map(|finding| finding.severity)
        .max()
}

fn priority(summary: &Summary, worst: Option<Severity>) -> impl Ord + use<> {
    Reverse((
        worst == Some(Severity::High),
        summary.status == BumpStatus::Failed,
        summary.status != BumpStatus::Removed || worst.is_some(),
        summary
            .standing
            .is_direct
            .filter(|&is_direct| is_direct)
            .map(|_| summary.standing.importance()),
        worst,
        summary.totals.map(|totals| totals.lines.sum()),
    ))
}

/// What all the packages come to.
#[derive(Clone, Copy, Debug)]
pub struct TableSummary {
    pub totals: Totals,
    pub verdict: Verdict,
    pub reviewed_files: usize,
    pub approved: usize,
    pub unapproved: usize,
    /// The approvals that came with the change.
    pub new_approvals: usize,
    pub bulk_approvals: usize,
}

impl TableSummary {
    pub fn of(summaries: &[Summary]) -> Self {
        let approvals = || {
            summaries
                .iter()
                .filter_map(|summary| summary.approval.as_ref())
        };
        TableSummary {
            totals: summaries.iter().filter_map(|summary| summary.totals).sum(),
            verdict: Verdict::of(summaries.iter().flat_map(|summary| &summary.findings)),
            reviewed_files: summaries.iter().map(|summary| summary.reviewed_files).sum(),
            approved: approvals().count(),
            unapproved: summaries
                .iter()
                .filter(|summary| summary.lacks_approval())
                .count(),
            bulk_approvals: approvals()
                .filter(|approved| approved.how() == Some(Manner::Bulk))
                .count(),
            new_approvals: approvals()
                .filter(|approved| approved.is_new == Some(true))
                .count(),
        }
    }
}

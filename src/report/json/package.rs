//! The keys of a package, in the order in which they are written.

use std::borrow::Cow;

use serde::Serialize;

use super::api::{ApiJson, DoubtJson};
use super::decision::{ApprovalJson, AttentionJson};
use super::evidence::EvidenceJson;
use super::file::FileJson;
use super::writer::{Rendered, Streamed};
use crate::analysis::api::Impact;
use crate::analysis::capabilities::Capability;
use crate::analysis::entry::{Clause, ClauseWeight};
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::analysis::repeats::Pattern;
use crate::ecosystem::lockfile::Succession;
use crate::fetch::without_secrets;
use crate::report::batches;
use crate::report::upgrade::Report;
use crate::review::{AsideTotals, BumpStatus, Identity, SelectedFile, Summary, WrittenNote};

#[derive(Serialize)]
pub struct PackageJson<'a> {
    status: BumpStatus,
    reason: Option<&'a str>,
    old: &'a Option<Identity>,
    new: &'a Option<Identity>,
    has_lockfile_hash: Option<bool>,
    succession: Option<Succession>,
    direct: Option<bool>,
    dev: Option<bool>,
    via: Option<&'a [String]>,
    needed_by: Option<&'a [String]>,
    lockfiles: &'a [String],
    platform: Option<&'a str>,
    entry: Option<Vec<ClauseJson>>,
    needs_approval: bool,
    approval: Option<ApprovalJson<'a>>,
    other_files: Option<usize>,
    caveats: &'a [String],
    totals: TotalsJson,
    attention: Vec<AttentionJson<'a>>,
    findings: Vec<FindingJson<'a>>,
    capabilities: Vec<CapabilityJson<'a>>,
    advisories: Vec<String>,
    #[serde(flatten)]
    evidence: EvidenceJson<'a>,
    impact: Option<Impact>,
    impact_doubts: Vec<DoubtJson<'a>>,
    api: Option<Vec<ApiJson<'a>>>,
    api_unseen: &'a [String],
    api_undeclared: &'a [String],
    patterns: Vec<PatternJson<'a>>,
    unsearched: Vec<String>,
    notes: Vec<WrittenNote>,
    files: Streamed<'a>,
}

#[derive(Serialize)]
struct ClauseJson {
    key: String,
    old: Option<String>,
    new: Option<String>,
    notable: bool,
}

impl ClauseJson {
    fn of(clause: &Clause) -> Self {
        let values = clause
            .values
            .as_ref()
            .map(|it| it.as_deref().map(without_secrets));
        ClauseJson {
            key: without_secrets(&clause.key),
            old: values.old,
            new: values.new,
            notable: clause.weight == ClauseWeight::Notable,
        }
    }
}

#[derive(Default, Serialize)]
struct TotalsJson {
    files: usize,
    added: usize,
    removed: usize,
    unchanged: usize,
    excluded: usize,
    folded: usize,
    set_aside: usize,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    rule: Rule,
    severity: Severity,
    path: Option<Cow<'a, str>>,
    line: Option<u32>,
    message: &'a str,
    accepted: bool,
}

#[derive(Serialize)]
struct CapabilityJson<'a> {
    kind: &'static str,
    path: Cow<'a, str>,
    line: Option<u32>,
    name: &'a str,
}

#[derive(Serialize)]
struct PatternJson<'a> {
    old: &'a str,
    new: &'a str,
    occurrences: usize,
    files: usize,
}

impl<'a> PackageJson<'a> {
    pub fn of_upgrade(report: &'a Report<'_>) -> Self {
        let review = report.review;
        PackageJson {
            status: BumpStatus::between(&review.identities),
            reason: None,
            old: &review.identities.old,
            new: &review.identities.new,
            has_lockfile_hash: None,
            succession: None,
            direct: None,
            dev: None,
            via: None,
            needed_by: None,
            lockfiles: &[],
            platform: None,
            entry: None,
            needs_approval: true,
            approval: report.selection.approval.as_ref().map(ApprovalJson::of),
            other_files: other_files(report),
            caveats: &review.origins.new.caveats,
            totals: TotalsJson::of(report),
            attention: review.attention().iter().map(AttentionJson::of).collect(),
            findings: report
                .selection
                .findings
                .iter()
                .map(FindingJson::of)
                .collect(),
            capabilities: capabilities(report),
            advisories: advisories(report),
            evidence: EvidenceJson::of(review.gathered()),
            impact: review.impact().and_then(|api| api.impact),
            impact_doubts: doubts(report),
            api: api(report),
            api_unseen: api_unseen(report),
            api_undeclared: api_undeclared(report),
            patterns: patterns(report),
            unsearched: report.unsearched(),
            notes: review.written_notes(report.remarks()),
            files: files(report),
        }
    }

    pub fn of_bump(summary: &'a Summary, report: Option<&'a Report<'_>>) -> Self {
        let standing = &summary.standing;
        let known = |names: &'a [String]| {
            (!names.is_empty() || standing.is_direct == Some(true)).then_some(names)
        };
        PackageJson {
            status: summary.status,
            reason: summary.reason.as_deref(),
            old: &summary.identities.old,
            new: &summary.identities.new,
            has_lockfile_hash: summary.has_hash,
            succession: Some(summary.succession),
            direct: standing.is_direct,
            dev: standing.is_dev,
            via: known(&standing.via),
            needed_by: known(&standing.needed_by),
            lockfiles: &summary.lockfiles,
            platform: summary.platform.as_deref(),
            entry: Some(summary.entry.clauses().map(ClauseJson::of).collect()),
            needs_approval: summary.needs_approval(),
            approval: summary.approval.as_ref().map(ApprovalJson::of),
            other_files: report.and_then(other_files),
            caveats: report.map_or(&[], |report| &report.review.origins.new.caveats),
            totals: report.map(TotalsJson::of).unwrap_or_default(),
            attention: summary.reasons().iter().map(AttentionJson::of).collect(),
            findings: summary.findings.iter().map(FindingJson::of).collect(),
            capabilities: report.map(capabilities).unwrap_or_default(),
            advisories: report.map(advisories).unwrap_or_default(),
            evidence: EvidenceJson::of(&summary.gathered),
            impact: summary.impact.as_ref().map(|it| it.impact),
            impact_doubts: report.map(doubts).unwrap_or_default(),
            api: report.and_then(api),
            api_unseen: report.map(api_unseen).unwrap_or_default(),
            api_undeclared: report.map(api_undeclared).unwrap_or_default(),
            patterns: report.map(patterns).unwrap_or_default(),
            unsearched: report.map(Report::unsearched).unwrap_or_default(),
            notes: summary.notes.clone(),
            files: report.map(files).unwrap_or_default(),
        }
    }
}

impl TotalsJson {
    fn of(report: &Report<'_>) -> Self {
        let selection = &report.selection;
        TotalsJson {
            files: selection.totals.files,
            added: selection.totals.lines.new,
            removed: selection.totals.lines.old,
            unchanged: report.review.comparison.unchanged_count(),
            excluded: selection.excluded,
            folded: selection.folding().map_or(0, |savings| savings.folded),
            set_aside: selection.set_aside.as_ref().map_or(0, AsideTotals::count),
        }
    }
}

impl<'a> FindingJson<'a> {
    fn of(finding: &'a Finding) -> Self {
        FindingJson {
            rule: finding.rule,
            severity: finding.severity,
            path: finding.path.as_ref().map(|path| path.text()),
            line: finding.line.map(|line| line + 1),
            message: &finding.message,
            accepted: finding.is_accepted,
        }
    }
}

/// Only a registry can tell.
fn other_files(report: &Report<'_>) -> Option<usize> {
    let origin = &report.review.origins.new;
    origin.release.as_ref().map(|_| origin.other_files)
}

fn capabilities<'a>(report: &'a Report<'_>) -> Vec<CapabilityJson<'a>> {
    let describe = |found: &'a Capability| CapabilityJson {
        kind: found.kind.label(),
        path: report.review.comparison[found.place.file].path().text(),
        line: report.review.comparison[found.place.file]
            .has_lines()
            .then_some(found.place.line + 1),
        name: &found.name,
    };
    report.selection.capabilities.iter().map(describe).collect()
}

fn advisories(report: &Report<'_>) -> Vec<String> {
    report
        .review
        .advisories()
        .into_iter()
        .map(|advisory| advisory.number)
        .collect()
}

fn api<'a>(report: &Report<'a>) -> Option<Vec<ApiJson<'a>>> {
    let changes = report.api_changes(report.api()?);
    Some(
        changes
            .map(|change| ApiJson::of(change, &report.review.comparison))
            .collect(),
    )
}

fn doubts<'a>(report: &Report<'a>) -> Vec<DoubtJson<'a>> {
    let all = report
        .review
        .impact()
        .into_iter()
        .flat_map(|api| &api.doubts);
    all.map(DoubtJson::of).collect()
}

fn api_undeclared<'a>(report: &Report<'a>) -> &'a [String] {
    report.api().map_or(&[], |api| &api.undeclared)
}

fn api_unseen<'a>(report: &Report<'a>) -> &'a [String] {
    report.api().map_or(&[], |api| &api.unseen)
}

fn patterns<'a>(report: &Report<'a>) -> Vec<PatternJson<'a>> {
    let describe = |pattern: &'a Pattern| PatternJson {
        old: &pattern.texts.old,
        new: &pattern.texts.new,
        occurrences: pattern.occurrences.len(),
        files: pattern.files,
    };
    report.patterns().into_iter().map(describe).collect()
}

fn files<'a>(report: &'a Report<'_>) -> Streamed<'a> {
    // Loading them takes the pool of workers, so none of those may wait for it.
    report.remarks();
    let render = |file: &SelectedFile| Ok(Rendered::of(&FileJson::of(report, file)?)?);
    Streamed::new(batches::prepared(report, render))
}

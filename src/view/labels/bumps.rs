//! A package's row in a lockfile's table.

use super::entries::{not_approved, not_settled, row_clauses};
use super::files::{counts, finding, findings_tally};
use super::people;
use crate::analysis::findings::{self, Severity};
use crate::base::text::{self, counted};
use crate::ecosystem::lockfile::{Difference, Standing, Succession};
use crate::ecosystem::loose_name;
use crate::review::{
    BumpStatus, LikeFindings, Manner, Requirements, Summary, TableRow, TableSummary, Verdict,
};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// What a lockfile's table says of a package besides its numbers.
fn remarks(summary: &Summary) -> Vec<String> {
    let reason = summary.reason.as_deref().unwrap_or_default();
    let succession = match summary.succession {
        _ if summary.status == BumpStatus::Removed => None,
        Succession::Replaced => None,
        Succession::Beside => Some("added beside the old version, which stays"),
        Succession::Switched => Some("both versions stay, but a use moved"),
    };
    let mut remarks = Vec::from_iter(succession.map(str::to_owned));
    match summary.status {
        BumpStatus::Removed => remarks.push("removed".to_owned()),
        BumpStatus::NotReviewed => remarks.push(format!("not reviewed: {reason}")),
        BumpStatus::Failed => remarks.push(format!("failed: {reason}")),
        BumpStatus::Added | BumpStatus::Changed => remarks.extend(remarks_of_compared(summary)),
    }
    let lockfiles = summary.lockfiles.join(" and ");
    remarks.extend((!lockfiles.is_empty()).then(|| format!("in {lockfiles}")));
    remarks
}

fn remarks_of_compared(summary: &Summary) -> Vec<String> {
    let is_downgrade = summary.is_downgrade && summary.succession != Succession::Beside;
    let platform = summary.platform.as_ref().map(|tag| format!("for {tag}"));
    let left_out = format!("{} left out", counted(summary.excluded_files, "file"));
    let remarks = [
        (summary.status == BumpStatus::Added).then_some("new"),
        is_downgrade.then_some("downgrade"),
        platform.as_deref(),
        summary.has_same_bytes.then_some("same bytes"),
        (summary.has_same_bytes && summary.entry.alters_install).then_some("entry changed"),
        (summary.has_hash == Some(false)).then_some("no hash to check"),
        (!summary.is_complete).then_some("incomplete"),
        (summary.excluded_files > 0).then_some(&*left_out),
    ];
    remarks.into_iter().flatten().map(str::to_owned).collect()
}

/// Those that are true of every package that is not removed. A short table repeats them instead.
pub fn common_remarks(summaries: &[Summary]) -> Vec<String> {
    const MOST_REPEATED: usize = 3;
    let kept = summaries
        .iter()
        .filter(|it| it.status != BumpStatus::Removed);
    if kept.clone().count() <= MOST_REPEATED {
        return Vec::new();
    }
    let common = kept.map(remarks).reduce(|mut common, own| {
        common.retain(|remark| own.contains(remark));
        common
    });
    common.unwrap_or_default()
}

pub fn common_sentence(common: &[String]) -> Option<String> {
    (!common.is_empty()).then(|| format!("Every package: {}", common.join(", ")))
}

/// A package's name, and `1.0 → 1.1`. What has no version, such as an option, gets a word instead.
pub fn bump_name_and_versions(summary: &Summary) -> (&str, String) {
    let identities = summary.identities.as_ref().map(Option::as_ref);
    let versions = identities.map(|identity| match identity {
        Some(identity) => text::shortened(identity.version.as_deref().unwrap_or("unversioned"), 24),
        None => "none".to_owned(),
    });
    let has_version = identities
        .into_iter()
        .flatten()
        .any(|identity| identity.version.is_some());
    let change = match (identities.old, identities.new) {
        (Some(old), Some(new)) if loose_name(&old.name) != loose_name(&new.name) => format!(
            "{} {} → {}",
            text::shortened(&old.name, 24),
            versions.old,
            versions.new
        ),
        _ if has_version => format!("{} → {}", versions.old, versions.new),
        (None, _) => "added".to_owned(),
        (_, None) => "gone".to_owned(),
        _ => "changed".to_owned(),
    };
    (
        identities.newest().map_or("", |identity| &identity.name),
        change,
    )
}

/// In the order of `BumpCells::in_order`.
pub const BUMP_HEADINGS: [&str; 11] = [
    "Package",
    "Versions",
    "Use",
    "Files",
    "Lines",
    "Findings",
    "Newly uses",
    "Your code",
    "Evidence",
    "Approval",
    "Remarks",
];

pub struct BumpCells {
    pub name: Strip,
    pub versions: Strip,
    /// Direct or through what, and whether only for development.
    pub standing: Strip,
    pub files: Strip,
    pub lines: Strip,
    pub findings: Strip,
    pub capabilities: Strip,
    pub impact: Strip,
    pub evidence: Strip,
    pub approval: Strip,
    pub remarks: Strip,
}

impl BumpCells {
    /// The `common` remarks are left out.
    pub fn of(row: &TableRow, minus: char, common: &[String]) -> Self {
        let summary = &row.summary;
        let (name, versions) = bump_name_and_versions(summary);
        let mut name = Strip::of(&text::shortened(name, 60), Role::Strong);
        if row.is_group() {
            name.push(&format!(" ({})", row.members.len()), Role::Dim);
        }
        let is_judged = summary.totals.is_some() || !summary.findings.is_empty();
        let mut remarks = remarks(summary);
        remarks.retain(|remark| !common.contains(remark));
        let remarks = Strip::of(
            &remarks.join(", "),
            if summary.status == BumpStatus::Failed {
                Role::High
            } else {
                Role::Dim
            },
        );
        BumpCells {
            name,
            versions: Strip::of(&versions, Role::Text),
            standing: standing(&summary.standing),
            files: summary
                .totals
                .map(|totals| Strip::of(&counted(totals.files, "file"), Role::Text))
                .unwrap_or_default(),
            lines: summary
                .totals
                .map(|totals| counts(totals.lines, minus))
                .unwrap_or_default(),
            findings: if is_judged {
                findings_tally(summary.verdict())
            } else {
                Strip::default()
            },
            capabilities: capabilities(summary),
            impact: summary
                .impact
                .as_ref()
                .map(super::api::impact)
                .unwrap_or_default(),
            evidence: super::evidence::evidence_cell(&summary.gathered),
            approval: approval(row),
            remarks,
        }
    }

    pub fn in_order(self) -> [Strip; 11] {
        [
            self.name,
            self.versions,
            self.standing,
            self.files,
            self.lines,
            self.findings,
            self.capabilities,
            self.impact,
            self.evidence,
            self.approval,
            self.remarks,
        ]
    }
}

fn capabilities(summary: &Summary) -> Strip {
    let mut cell = Strip::default();
    for kind in &summary.capabilities {
        cell.push(if cell.width() > 0 { ", " } else { "" }, Role::Dim);
        let role = if kind.is_powerful() {
            Role::Medium
        } else {
            Role::Dim
        };
        cell.push(kind.label(), role);
    }
    cell
}

fn approval(row: &TableRow) -> Strip {
    let summary = &row.summary;
    let Some(approved) = &summary.approval else {
        if row.approved > 0 {
            return Strip::of(
                &format!("{} of {} approved", row.approved, row.members.len()),
                Role::Changed,
            );
        }
        let stale = summary.stale_approval.map(|_| "outdated");
        return Strip::of(stale.unwrap_or_default(), Role::High);
    };
    let newly = if approved.is_new == Some(true) {
        "newly "
    } else {
        ""
    };
    let how = if approved.how() == Some(Manner::Bulk) {
        " in bulk"
    } else {
        ""
    };
    Strip::of(newly, Role::Changed)
        .and("approved", Role::Added)
        .and(how, Role::Dim)
}

/// Each different approval of a row, with the variants that have it unless all do.
pub fn row_approvals(row: &TableRow, summaries: &[Summary]) -> Vec<Strip> {
    let mut lines: Vec<(Strip, Vec<&str>)> = Vec::new();
    for summary in row.members.iter().map(|&member| &summaries[member]) {
        let stale = summary
            .stale_approval
            .map(|it| Strip::of(not_approved(Some(it)), Role::High));
        let Some(line) = summary.approval.as_ref().map(people::approval).or(stale) else {
            continue;
        };
        match lines
            .iter_mut()
            .find(|(known, _)| known.text() == line.text())
        {
            Some((_, names)) => names.push(summary.name()),
            None => lines.push((line, vec![summary.name()])),
        }
    }
    let labelled = |(line, names): (Strip, Vec<&str>)| {
        let owners = (names.len() < row.members.len()).then(|| format!("{}: ", names.join(", ")));
        Strip::of(&owners.unwrap_or_default(), Role::Accent).then(&line)
    };
    lines.into_iter().map(labelled).collect()
}

/// `direct`, `direct dev`, `via express` or `dev via eslint +2`
pub(super) fn standing(standing: &Standing) -> Strip {
    let is_dev = standing.is_dev == Some(true);
    if standing.is_direct == Some(true) {
        return Strip::of(if is_dev { "direct dev" } else { "direct" }, Role::Accent);
    }
    let mut words = Vec::from_iter(is_dev.then(|| "dev".to_owned()));
    match standing.via.split_first() {
        Some((first, [])) => words.push(format!("via {}", text::shortened(first, 30))),
        Some((first, more)) => words.push(format!(
            "via {} +{}",
            text::shortened(first, 30),
            more.len()
        )),
        None if is_dev => {}
        None => words.extend(standing.is_direct.map(|_| "transitive".to_owned())),
    }
    Strip::of(&words.join(" "), Role::Dim)
}

/// `needed by a, b; pulled in by c`. Empty if that is not known.
pub fn needs(standing: &Standing) -> String {
    const MOST: usize = 6;
    let list = |lead: &str, names: &[String]| {
        let more = names
            .len()
            .checked_sub(MOST + 1)
            .map(|more| format!(" and {} more", more + 1));
        format!(
            "{lead} {}{}",
            names[..names.len().min(MOST)].join(", "),
            more.unwrap_or_default()
        )
    };
    let mut parts = Vec::new();
    parts.extend((!standing.needed_by.is_empty()).then(|| list("needed by", &standing.needed_by)));
    parts.extend(
        (!standing.via.is_empty() && standing.via != standing.needed_by)
            .then(|| list("pulled in by", &standing.via)),
    );
    parts.join("; ")
}

/// A line for each finding of a row, with its severity unless it is accepted. What its entries change follows.
pub fn row_findings(row: &TableRow, summaries: &[Summary]) -> Vec<(Option<Severity>, Strip)> {
    let mut lines = finding_lines(row, summaries);
    lines.extend(
        row_clauses(row, summaries)
            .into_iter()
            .map(|line| (None, line)),
    );
    lines
}

/// Findings that are alike in several variants share a line.
fn finding_lines(row: &TableRow, summaries: &[Summary]) -> Vec<(Option<Severity>, Strip)> {
    if !row.is_group() {
        return findings::groups(&row.summary.findings)
            .map(|group| (Verdict::of(group).worst(), finding(group)))
            .collect();
    }
    let line = |like: LikeFindings<'_>| {
        let packages = match like.packages[..] {
            [only] => format!(" In {only}."),
            _ => format!(
                " In {}; this is {}.",
                counted(like.packages.len(), "variant"),
                like.packages[0]
            ),
        };
        let shown = if like.findings.len() == like.packages.len() {
            &like.findings[..1]
        } else {
            &like.findings
        };
        (
            Verdict::of(shown).worst(),
            finding(shown).and(&packages, Role::Accent),
        )
    };
    row.like_findings(summaries).into_iter().map(line).collect()
}

/// Why a row does not get through the gate, a line for each reason.
pub fn objections(row: &TableRow, summaries: &[Summary], requirements: Requirements) -> Vec<Strip> {
    let findings = row_findings(row, summaries).into_iter();
    let mut lines: Vec<Strip> = findings
        .filter(|(open, _)| {
            requirements
                .fail_on
                .is_some_and(|least| *open >= Some(least))
        })
        .map(|(_, line)| line)
        .collect();
    if requirements
        .approval
        .is_some_and(|scope| row.lacks_approval(summaries, scope))
    {
        lines.insert(
            0,
            Strip::of(
                not_settled(row.summary.approval.as_ref(), row.summary.stale_approval),
                Role::Text,
            ),
        );
    }
    lines
}

/// `1 high, 3 low · 2 of 9 approved, 1 new since the base`
pub fn table_totals(all: &TableSummary) -> Strip {
    let mut line = findings_tally(all.verdict);
    if all.approved > 0 {
        line.push(" · ", Role::Dim);
        line.push(
            &format!(
                "{} of {} approved",
                all.approved,
                all.approved + all.unapproved
            ),
            Role::Added,
        );
    }
    if all.bulk_approvals > 0 {
        line.push(&format!(", {} in bulk", all.bulk_approvals), Role::Text);
    }
    if all.new_approvals > 0 {
        line.push(
            &format!(", {} new since the base", all.new_approvals),
            Role::Changed,
        );
    }
    line
}

/// `key: old → new`, or with a sign if one side has nothing there.
pub fn difference(difference: &Difference) -> Strip {
    let key = Strip::of(&format!("{}: ", difference.key), Role::Text);
    match (&difference.values.old, &difference.values.new) {
        (Some(old), Some(new)) => key
            .and(old, Role::Removed)
            .and(" → ", Role::Dim)
            .and(new, Role::Added),
        (Some(old), None) => key.and(&format!("- {old}"), Role::Removed),
        (None, new) => key.and(
            &format!("+ {}", new.as_deref().unwrap_or_default()),
            Role::Added,
        ),
    }
}

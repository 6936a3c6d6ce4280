//! A package's row in a lockfile's table.

use super::entries::{not_approved, row_clauses};
use super::files::{counts, finding, findings_tally};
use crate::analysis::findings::{self, Severity};
use crate::base::text::{self, counted};
use crate::ecosystem::lockfile::{Difference, Standing, Succession};
use crate::ecosystem::loose_name;
use crate::review::{
    BumpStatus, LikeFindings, Requirements, Summary, TableRow, TableSummary, Verdict,
};
use crate::view::role::Role;
use crate::view::strip::Strip;

/// What a lockfile's table says of a package besides its numbers.
fn bump_remark(summary: &Summary) -> String {
    let reason = summary.reason.as_deref().unwrap_or_default();
    let succession = match summary.succession {
        Succession::Replaced => None,
        Succession::Beside => Some("added beside the old version, which stays"),
        Succession::Switched => Some("both versions stay, but a use moved"),
    };
    let before = |remark: Option<&str>| {
        remark
            .map(|remark| format!("{remark}, "))
            .unwrap_or_default()
    };
    let remark = match summary.status {
        BumpStatus::Removed => return "removed".to_owned(),
        BumpStatus::NotReviewed => return format!("{}not reviewed: {reason}", before(succession)),
        BumpStatus::Failed => return format!("{}failed: {reason}", before(succession)),
        BumpStatus::Added => Some("new"),
        BumpStatus::Changed => (summary.is_downgrade && summary.succession != Succession::Beside)
            .then_some("downgrade"),
    };
    let platform = summary.platform.as_ref().map(|tag| format!("for {tag}"));
    let left_out = format!("{} left out", counted(summary.excluded_files, "file"));
    let remarks = [
        succession,
        remark,
        platform.as_deref(),
        summary.has_same_bytes.then_some("same bytes"),
        (summary.has_same_bytes && summary.entry.alters_install).then_some("entry changed"),
        (summary.has_hash == Some(false)).then_some("no hash to check"),
        (!summary.is_complete).then_some("incomplete"),
        (summary.excluded_files > 0).then_some(&*left_out),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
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
pub const BUMP_HEADINGS: [&str; 9] = [
    "Package",
    "Versions",
    "Use",
    "Files",
    "Lines",
    "Findings",
    "Your code",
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
    pub impact: Strip,
    pub approval: Strip,
    pub remarks: Strip,
}

impl BumpCells {
    pub fn of(row: &TableRow, minus: char) -> Self {
        let summary = &row.summary;
        let (name, versions) = bump_name_and_versions(summary);
        let mut name = Strip::of(&text::shortened(name, 60), Role::Strong);
        if row.is_group() {
            name.push(&format!(" ({})", row.members.len()), Role::Dim);
        }
        let is_judged = summary.totals.is_some() || !summary.findings.is_empty();
        let mut remarks = Strip::of(
            &bump_remark(summary),
            if summary.status == BumpStatus::Failed {
                Role::High
            } else {
                Role::Dim
            },
        );
        if !summary.lockfiles.is_empty() {
            let gap = if remarks.width() > 0 { ", " } else { "" };
            remarks.push(
                &format!("{gap}in {}", summary.lockfiles.join(" and ")),
                Role::Dim,
            );
        }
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
            impact: summary
                .impact
                .as_ref()
                .map(super::api::impact)
                .unwrap_or_default(),
            approval: match summary.approval.as_ref().map(|approved| approved.is_new) {
                Some(Some(true)) => Strip::of("newly ", Role::Changed).and("approved", Role::Added),
                Some(_) => Strip::of("approved", Role::Added),
                None if summary.stale_approval.is_some() => Strip::of("outdated", Role::High),
                None => Strip::default(),
            },
            remarks,
        }
    }

    pub fn in_order(self) -> [Strip; 9] {
        [
            self.name,
            self.versions,
            self.standing,
            self.files,
            self.lines,
            self.findings,
            self.impact,
            self.approval,
            self.remarks,
        ]
    }
}

/// `direct`, `direct dev`, `via express` or `dev via eslint +2`
fn standing(standing: &Standing) -> Strip {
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
    if requirements.approval && row.lacks_approval(summaries) {
        lines.insert(
            0,
            Strip::of(not_approved(row.summary.stale_approval), Role::Text),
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

//! The table that a lockfile's plain report begins with.

use crate::analysis::findings;
use crate::report::options::Detail;
use crate::report::plain::indented;
use crate::review::{Summary, TableRow, TableSummary, Verdict};
use crate::view::labels::{self, BumpCells};
use crate::view::{Role, Strip};

pub const NO_BUMPS: &str = "No differences: the lockfiles pin the same packages";

pub fn plain(rows: &[TableRow], summaries: &[Summary], detail: Detail) -> Vec<Strip> {
    let all = TableSummary::of(summaries);
    let mut lines = Vec::from_iter(
        all.verdict
            .banner()
            .map(|banner| Strip::of(banner, Role::Banner)),
    );
    lines.push(
        Strip::of(&heading(summaries), Role::Heading)
            .and("  ", Role::Text)
            .then(&labels::table_totals(&all)),
    );
    let cells = rows.iter().map(|row| BumpCells::of(row, '-').in_order());
    for (line, row) in labels::aligned(cells.collect()).iter().zip(rows) {
        lines.push(indented(2, line));
        let has_own_part =
            matches!(detail, Detail::Hunks | Detail::Api) && row.summary.totals.is_some();
        if !has_own_part || row.is_group() {
            lines.extend(
                labels::row_findings(row, summaries)
                    .iter()
                    .map(|(_, line)| indented(6, line)),
            );
        }
    }
    lines
}

pub fn heading(summaries: &[Summary]) -> String {
    format!("Packages changed ({})", summaries.len())
}

/// The banner and its reasons, for a list of names, which has no place for them.
pub fn alarms(summaries: &[Summary]) -> Vec<String> {
    let mut lines = Vec::from_iter(
        TableSummary::of(summaries)
            .verdict
            .banner()
            .map(str::to_owned),
    );
    for summary in summaries {
        for group in findings::groups(&summary.findings)
            .filter(|group| Verdict::of(*group).banner().is_some())
        {
            lines.push(format!(
                "{}: {}",
                summary.title(),
                labels::finding(group).text()
            ));
        }
    }
    lines
}

//! The table of a lockfile's plain report.

use crate::analysis::findings;
use crate::compare::Presentation;
use crate::report::options::{Detail, PrintOptions};
use crate::report::plain::indented;
use crate::review::{Summary, TableRow, TableSummary, Verdict};
use crate::view::labels::{self, BumpCells};
use crate::view::{Role, Strip};

pub const ALL_PACKAGES: &str = "All packages";
pub const NO_BUMPS: &str = "No differences: the lockfiles pin the same packages";

/// The banner and the totals.
pub fn lead(summaries: &[Summary]) -> Vec<Strip> {
    let all = TableSummary::of(summaries);
    let banner = all.verdict.banner();
    let mut lines = Vec::from_iter(banner.map(|banner| Strip::of(banner, Role::Banner)));
    lines.push(
        Strip::of(&heading(summaries), Role::Heading)
            .and("  ", Role::Text)
            .then(&labels::table_totals(&all)),
    );
    lines
}

pub fn plain(rows: &[TableRow], summaries: &[Summary], options: &PrintOptions) -> Vec<Strip> {
    let heading =
        Strip::of(ALL_PACKAGES, Role::Heading).and(&format!("  {}", counting(options)), Role::Dim);
    let mut lines = vec![Strip::default(), heading];
    let common = labels::common_remarks(summaries);
    lines
        .extend(labels::common_sentence(&common).map(|it| indented(2, &Strip::of(&it, Role::Dim))));
    let cells = rows
        .iter()
        .map(|row| BumpCells::of(row, '-', &common).in_order());
    for (line, row) in labels::aligned(cells.collect()).iter().zip(rows) {
        lines.push(indented(2, line));
        let has_own_part =
            matches!(options.detail, Detail::Hunks | Detail::Api) && row.summary.totals.is_some();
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

pub fn counting(options: &PrintOptions) -> &'static str {
    match options.choices.lens.presentation {
        Presentation::Raw => "with the lines of the raw files",
        Presentation::Readable => {
            "with the lines of the readable views; --raw counts the files as they are"
        }
    }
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

//! The table that a lockfile's report begins with.

use crate::analysis::findings;
use crate::report::markdown;
use crate::report::options::Detail;
use crate::report::plain::indented;
use crate::review::{Summary, TableSummary, Verdict};
use crate::view::{Role, Strip, labels};

pub fn plain(summaries: &[&Summary], detail: Detail) -> Vec<Strip> {
    let mut lines = Vec::new();
    if let Some(banner) = verdict(summaries).banner() {
        lines.push(Strip::of(banner, Role::Banner));
    }
    lines.push(Strip::of(&heading(summaries), Role::Heading));
    let cells = summaries
        .iter()
        .map(|summary| labels::bump_cells(summary, '-'));
    for (row, summary) in labels::aligned(cells.collect()).iter().zip(summaries) {
        lines.push(indented(2, row));
        if !has_own_part(summary, detail) {
            let groups = findings::groups(&summary.findings);
            lines.extend(groups.map(|group| indented(6, &labels::finding(group))));
        }
    }
    lines
}

pub fn markdown(summaries: &[&Summary], detail: Detail) -> String {
    let mut blocks = vec![format!("## {}", heading(summaries))];
    blocks.extend(markdown::banner(verdict(summaries)));
    if !summaries.is_empty() {
        blocks.push(markdown_rows(summaries).join("\n"));
    }
    for summary in summaries {
        if !has_own_part(summary, detail) && !summary.findings.is_empty() {
            blocks.push(format!("### {}", markdown::code(&summary.title())));
            blocks.push(markdown::findings_part(&summary.findings));
        }
    }
    blocks.join("\n\n") + "\n"
}

fn markdown_rows(summaries: &[&Summary]) -> Vec<String> {
    let mut rows = vec![
        "| Package | Versions | Files | Lines | Findings | Your code | Remarks |".to_owned(),
        "| --- | --- | --: | --: | --- | --- | --- |".to_owned(),
    ];
    for summary in summaries {
        let cells = labels::bump_cells(summary, '-').map(|cell| markdown_cell(cell.text()));
        rows.push(format!("| {} |", cells.join(" | ")));
    }
    rows
}

/// A bar ends a cell even inside a code span.
fn markdown_cell(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        markdown::code(text).replace('|', "\\|")
    }
}

fn heading(summaries: &[&Summary]) -> String {
    format!("Packages changed ({})", summaries.len())
}

fn verdict(summaries: &[&Summary]) -> Verdict {
    TableSummary::of(summaries.iter().copied()).verdict
}

/// If not, its findings stand with the table.
fn has_own_part(summary: &Summary, detail: Detail) -> bool {
    matches!(detail, Detail::Hunks | Detail::Api) && summary.totals.is_some()
}

/// The banner and its reasons, for a list of names, which has no place for them.
pub fn alarms(summaries: &[&Summary]) -> Vec<String> {
    let mut lines = Vec::from_iter(verdict(summaries).banner().map(str::to_owned));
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

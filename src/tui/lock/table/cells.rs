//! The columns of one line of the table, and the details under the list.

use super::listing::{TableLine, comes_with};
use crate::base::calendar;
use crate::base::text::counted;
use crate::review::{BumpStatus, Summary, TableRow};
use crate::tui::lock::packages::Packages;
use crate::view::labels::{self, BumpCells};
use crate::view::{Role, Strip};

pub const HEADINGS: [&str; 11] = [
    "  Package",
    "Versions",
    "Use",
    "Files",
    "Lines",
    "Findings",
    "Newly uses",
    "Your code",
    "Evidence",
    "Reviewed",
    "",
];
/// The columns that give way on a narrow screen, in turn, and down to which width. One with a number goes whole or not at all.
pub const YIELDING: [(usize, usize); 16] = [
    (REMARKS, 24),
    (NAME, 30),
    (CAPABILITIES, 16),
    (FILES, 0),
    (REMARKS, 12),
    (REVIEWED, 0),
    (EVIDENCE, 24),
    (NAME, 22),
    (LINES, 0),
    (REMARKS, 0),
    (CAPABILITIES, 0),
    (USE, 14),
    (EVIDENCE, 0),
    (NAME, 16),
    (VERSIONS, 0),
    (USE, 0),
];
const NAME: usize = 0;
const VERSIONS: usize = 1;
const USE: usize = 2;
const FILES: usize = 3;
const LINES: usize = 4;
const CAPABILITIES: usize = 6;
const EVIDENCE: usize = 8;
const REVIEWED: usize = 9;
const REMARKS: usize = 10;

/// `None` for a line that has no columns.
pub fn of(
    line: &TableLine,
    packages: &Packages,
    common: &[String],
) -> Option<[Strip; HEADINGS.len()]> {
    let row = line.row()?;
    let summary = &row.summary;
    let mut cells = BumpCells::of(row, '−', common);
    if row
        .members
        .iter()
        .any(|&member| packages.is_waiting(member))
    {
        cells.files = Strip::default();
        cells.lines = Strip::default();
        cells.findings = Strip::of("…", Role::Dim);
    }
    let sign = match summary.status {
        _ if summary.approval.is_some() => Strip::of("✓ ", Role::Added),
        _ if summary.stale_approval.is_some() => Strip::of("≠ ", Role::High),
        BumpStatus::Failed => Strip::of("✗ ", Role::High),
        BumpStatus::NotReviewed if summary.needs_approval() => Strip::of("? ", Role::Medium),
        _ => Strip::of("  ", Role::Text),
    };
    let lead = match line {
        TableLine::Family { is_open: true, .. } => "▾ ",
        TableLine::Family { .. } => "▸ ",
        TableLine::Variant(_) => "  ",
        _ => "",
    };
    cells.name = sign.and(lead, Role::Dim).then(&cells.name);
    if cells.approval.width() == 0 {
        cells.approval = progress(summary);
    }
    Some(cells.in_order())
}

fn progress(summary: &Summary) -> Strip {
    match summary.totals.map(|totals| totals.files) {
        Some(files) if files > 0 && summary.reviewed_files >= files => {
            Strip::of("all", Role::Added)
        }
        Some(files) => Strip::of(&format!("{}/{files}", summary.reviewed_files), Role::Dim),
        None => Strip::default(),
    }
}

/// What its line may have had no room for, then its findings.
pub fn details(row: &TableRow, packages: &Packages) -> Vec<Strip> {
    let summary = &row.summary;
    let cells = BumpCells::of(row, '−', &[]);
    let needs = Strip::of(&labels::needs(&summary.standing), Role::Dim);
    let mut about = Strip::default();
    for cell in [
        cells.name,
        cells.versions,
        cells.files,
        cells.lines,
        cells.capabilities,
        cells.impact,
        cells.evidence,
        cells.remarks,
        needs,
    ]
    .iter()
    .filter(|cell| cell.width() > 0)
    {
        about = about.then(cell).and("  ", Role::Text);
    }
    let mut lines = vec![about];
    lines.extend(labels::row_approvals(row, &packages.summaries));
    lines.extend(
        labels::row_findings(row, &packages.summaries)
            .into_iter()
            .map(|(_, line)| line),
    );
    lines.extend(dependencies(summary, packages));
    lines.extend(
        labels::publications(&summary.identities, Some(calendar::today()))
            .last()
            .map(|sentence| Strip::of(sentence, Role::Dim)),
    );
    lines
}

fn dependencies(summary: &Summary, packages: &Packages) -> Option<Strip> {
    let all: Vec<&Summary> = packages
        .summaries
        .iter()
        .filter(|other| comes_with(other, summary.name()))
        .collect();
    let new = all
        .iter()
        .filter(|other| other.identities.old.is_none())
        .count();
    let sentence = format!(
        " lists the {} that it pulls in, {new} of them new",
        counted(all.len(), "changed package")
    );
    (!all.is_empty()).then(|| Strip::of("d", Role::Heading).and(&sentence, Role::Dim))
}

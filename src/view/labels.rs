//! The wording that printing and the interface share.

use super::{Gap, Role, Strip};
use crate::analysis::findings::{self, Finding};
use crate::analysis::repeats::{Pattern, PatternKind, Twin};
use crate::base::side::{Pair, Side};
use crate::base::text::{self, counted, grouped};
use crate::compare::{Comparison, Place, Status};
use crate::review::{BumpStatus, Summary};

/// `+5 -3`. Pipes get a hyphen, and the interface a true minus.
pub fn counts(lines: Pair<usize>, minus: char) -> Strip {
    let style = |count, role| if count == 0 { Role::Dim } else { role };
    Strip::of(&format!("+{}", lines.new), style(lines.new, Role::Added))
        .and(" ", Role::Text)
        .and(
            &format!("{minus}{}", lines.old),
            style(lines.old, Role::Removed),
        )
}

pub fn status_letter(status: Status) -> Strip {
    let letter = match status {
        Status::Added => "A",
        Status::Changed => "M",
        Status::Renamed => "R",
        Status::Deleted => "D",
        Status::Unchanged => "·",
    };
    Strip::of(letter, status)
}

pub fn identical(comparison: &Comparison) -> String {
    format!(
        "No differences: the packages are identical ({})",
        counted(comparison.unchanged_count(), "file")
    )
}

/// `path:line`
pub fn place(comparison: &Comparison, place: Place) -> String {
    let file = &comparison[place.file];
    format!(
        "{}:{}",
        file.paths()[place.side].unwrap_or(file.path()),
        place.line + 1
    )
}

/// One row for a group of findings: severity, rule, place, sentence, and how many more there are.
pub fn finding(group: &[Finding]) -> Strip {
    let Some(first) = group.first() else {
        return Strip::default();
    };
    let mut row = Strip::of(
        &format!("{:<6}  ", first.severity.to_string()),
        first.severity,
    );
    row.push(&format!("{}  ", first.rule), Role::Strong);
    first
        .place()
        .into_iter()
        .for_each(|place| row.push(&format!("{place}  "), Role::Accent));
    row.push(&first.message, Role::Text);
    if group.len() > 1 {
        row.push(&format!(" ({} in all)", grouped(group.len())), Role::Dim);
    }
    row
}

/// What a pattern does, on one line of about `room` characters a side.
pub fn pattern(pattern: &Pattern, room: usize) -> Strip {
    // White space alone would be invisible.
    let shown = |text: &str| match text {
        "\n" => "LF".to_owned(),
        "\r\n" => "CRLF".to_owned(),
        _ if !text.is_empty() && text.bytes().all(|byte| byte == b' ') => {
            counted(text.len(), "space")
        }
        _ if text.is_empty() || text.trim() != text => {
            format!("\"{}\"", text::shortened(text, room).replace('\n', "⏎"))
        }
        _ => text::shortened(text, room),
    };
    let Pair { old, new } = &pattern.texts;
    if pattern.kind == PatternKind::Block {
        let (sign, role, block) = if old.is_empty() {
            ("+ ", Role::Added, new)
        } else {
            ("- ", Role::Removed, old)
        };
        let first = block
            .lines()
            .find(|line| !line.trim().is_empty())
            .unwrap_or("(blank line)");
        let more = if block.lines().count() > 1 {
            format!(" ({})", counted(block.lines().count(), "line"))
        } else {
            String::new()
        };
        return Strip::of(&format!("{sign}{}", text::shortened(first, 2 * room)), role)
            .and(&more, Role::Dim);
    }
    Strip::of(&shown(old), Role::Removed)
        .and(" → ", Role::Dim)
        .and(&shown(new), Role::Added)
}

pub fn pattern_counts(pattern: &Pattern) -> String {
    format!(
        "{} in {}",
        counted(pattern.occurrences.len(), "time"),
        counted(pattern.files, "file")
    )
}

/// `moved from a.js:10`
pub fn twin(comparison: &Comparison, twin: &Twin) -> String {
    let relation = match (twin.side, twin.other.side) {
        (Side::Old, _) => "moved to",
        (Side::New, Side::Old) => "moved from",
        (Side::New, Side::New) => "copied from",
    };
    format!("{relation} {}", place(comparison, twin.other))
}

/// Where the twins among `folded` lines are: the first few, and how many more there are.
pub fn twins(comparison: &Comparison, twins: &[Twin], folded: usize) -> String {
    const MOST: usize = 3;
    let describe = |one: &Twin| match one.lines.len() {
        lines if lines == folded => twin(comparison, one),
        lines => format!("{lines} {}", twin(comparison, one)),
    };
    let mut places: Vec<String> = twins.iter().take(MOST).map(describe).collect();
    places.extend(
        (twins.len() > MOST).then(|| format!("and {}", counted(twins.len() - MOST, "more block"))),
    );
    places.join(", ")
}

/// `⋯ 18 lines ⋯` or `⋯ 40 lines folded, moved from a.js:10 ⋯`
pub fn gap(comparison: &Comparison, gap: &Gap) -> String {
    if gap.folded == 0 {
        return format!("⋯ {} ⋯", counted(gap.unchanged, "line"));
    }
    let mut parts = vec![format!("{} folded", counted(gap.folded, "line"))];
    parts.extend((!gap.twins.is_empty()).then(|| twins(comparison, &gap.twins, gap.folded)));
    format!("⋯ {} ⋯", parts.join(", "))
}

/// What a lockfile's table says of a package besides its numbers.
fn bump_remark(summary: &Summary) -> String {
    let reason = summary.reason.as_deref().unwrap_or_default();
    let remark = match summary.status {
        BumpStatus::Removed => return "removed".to_owned(),
        BumpStatus::NotReviewed => return format!("not reviewed: {reason}"),
        BumpStatus::Failed => return format!("failed: {reason}"),
        BumpStatus::Added => Some("new"),
        BumpStatus::Changed => summary.is_downgrade.then_some("downgrade"),
    };
    let left_out = format!("{} left out", counted(summary.excluded_files, "file"));
    let remarks = [
        remark,
        (!summary.has_hash).then_some("no hash to check"),
        (!summary.is_complete).then_some("incomplete"),
        (summary.excluded_files > 0).then_some(&*left_out),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A package's name, and `1.0 → 1.1`.
pub fn bump_name_and_versions(summary: &Summary) -> (&str, String) {
    let identities = summary.identities.as_ref().map(Option::as_ref);
    let versions = identities.map(|identity| match identity {
        Some(identity) => text::shortened(identity.version.as_deref().unwrap_or("?"), 24),
        None => "none".to_owned(),
    });
    (
        identities.newest().map_or("", |identity| &identity.name),
        format!("{} → {}", versions.old, versions.new),
    )
}

/// Name, versions, files, lines, findings and remarks.
pub fn bump_cells(summary: &Summary, minus: char) -> [Strip; 6] {
    let (name, versions) = bump_name_and_versions(summary);
    let has_findings_known = summary.totals.is_some() || !summary.findings.is_empty();
    let tally = if has_findings_known {
        findings::tally(&summary.findings)
    } else {
        String::new()
    };
    [
        Strip::of(&text::shortened(name, 60), Role::Strong),
        Strip::of(&versions, Role::Text),
        Strip::of(
            &summary
                .totals
                .map(|totals| counted(totals.files, "file"))
                .unwrap_or_default(),
            Role::Text,
        ),
        summary
            .totals
            .map(|totals| counts(totals.lines, minus))
            .unwrap_or_default(),
        Strip::of(
            &tally,
            findings::worst(&summary.findings).map_or(Role::Dim, Role::from),
        ),
        Strip::of(
            &bump_remark(summary),
            if summary.status == BumpStatus::Failed {
                Role::High
            } else {
                Role::Dim
            },
        ),
    ]
}

/// Rows of cells as rows of a table.
pub fn aligned<const COLUMNS: usize>(rows: Vec<[Strip; COLUMNS]>) -> Vec<Strip> {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    });
    let join = |row: &[Strip; COLUMNS]| {
        let mut line = Strip::default();
        let mut start = 0;
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line.pad_to(if cell.width() > 0 { start } else { 0 }, Role::Text);
            line.append(cell);
            start += width + 2;
        }
        line
    };
    rows.iter().map(join).collect()
}

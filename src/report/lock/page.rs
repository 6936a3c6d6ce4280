//! A lockfile change as one HTML page: the table, then each package, with hunks for as long as there is room.

use std::io::Write;

use askama::Template;

use super::bodies::{Bodies, PackageBody, StoredBody};
use super::others;
use super::table::{NO_BUMPS, heading};
use crate::base::limits;
use crate::ecosystem::lockfile::Difference;
use crate::report::html::{
    self, AmongBumps, Frame, Linked, Marked, PackagePage, Panel, PanelItem, discreet,
};
use crate::report::options::PrintOptions;
use crate::report::stop::Stop;
use crate::report::upgrade::Report;
use crate::review::{Summary, TableRow, TableSummary};
use crate::view::labels::{self, BUMP_HEADINGS, BumpCells};
use crate::view::{Role, Strip};

#[derive(Template)]
#[template(path = "table.html")]
pub struct TablePage {
    title: String,
    totals: Marked,
    banner: Option<&'static str>,
    headings: Vec<&'static str>,
    rows: Vec<PageRow>,
    panels: Vec<Panel>,
}

struct PageRow {
    package: PageCells,
    /// Its findings and its approval.
    below: Vec<Marked>,
    variants: Vec<PageCells>,
}

struct PageCells {
    /// `None` for the row of all variants.
    id: Option<String>,
    /// If not, the row itself has the id.
    has_part: bool,
    name: Marked,
    rest: Vec<Marked>,
}

pub fn body(report: &Report<'_>, among: AmongBumps<'_>) -> Result<PackageBody, Stop> {
    let page = PackagePage::new(report, Some(among));
    let room = if among.bumps.len() > 1 {
        limits::PAGE_PACKAGE_BYTES
    } else {
        limits::PAGE_HUNK_BYTES
    };
    Ok(PackageBody {
        whole: page.render(room)?.into_bytes(),
        brief: page.render(0)?.into_bytes(),
    })
}

pub fn write(
    table: &TablePage,
    rows: &[TableRow],
    places: &[StoredBody],
    bodies: &mut Bodies,
    options: &PrintOptions,
    out: &mut dyn Write,
) -> Result<(), Stop> {
    let frame = Frame::new(&table.title, options);
    frame.open(out)?;
    table.write_into(out)?;
    let mut room = limits::PAGE_HUNK_BYTES as u64;
    for &member in rows.iter().flat_map(|row| &row.members) {
        let StoredBody { whole, brief } = &places[member];
        let hunks = (whole.end - whole.start).saturating_sub(brief.end - brief.start);
        let fits = hunks <= room || places.len() == 1;
        out.write_all(&bodies.read(if fits { whole } else { brief })?)?;
        room = room.saturating_sub(if fits { hunks } else { 0 });
    }
    Ok(frame.close(out)?)
}

pub fn table(
    rows: &[TableRow],
    summaries: &[Summary],
    differences: &[Difference],
    places: &[StoredBody],
) -> TablePage {
    let all = TableSummary::of(summaries);
    let strips = |row: &TableRow| BumpCells::of(row, '−').in_order();
    let filled: Vec<_> = rows.iter().map(strips).collect();
    let columns: Vec<usize> = (0..BUMP_HEADINGS.len())
        .filter(|&column| filled.iter().any(|row| row[column].width() > 0))
        .collect();
    let cells = |row: &TableRow| {
        let strips = strips(row);
        PageCells {
            id: (!row.is_group()).then(|| html::package_id(row.members[0])),
            has_part: !places[row.members[0]].whole.is_empty(),
            name: discreet(&strips[0]),
            rest: columns
                .iter()
                .skip(1)
                .map(|&column| discreet(&strips[column]))
                .collect(),
        }
    };
    let page_row = |row: &TableRow| PageRow {
        package: cells(row),
        below: below(row, summaries),
        variants: row
            .members
            .iter()
            .filter(|_| row.is_group())
            .map(|&member| cells(&TableRow::of(vec![member], summaries)))
            .collect(),
    };
    let is_empty = summaries.is_empty() && differences.is_empty();
    TablePage {
        title: heading(summaries),
        totals: Marked(if is_empty {
            Strip::of(NO_BUMPS, Role::Text)
        } else {
            labels::table_totals(&all)
        }),
        banner: all.verdict.banner(),
        headings: columns
            .iter()
            .map(|&column| BUMP_HEADINGS[column])
            .collect(),
        rows: rows.iter().map(page_row).collect(),
        panels: [notes(summaries), other_differences(differences)]
            .into_iter()
            .filter(|panel| !panel.is_empty())
            .collect(),
    }
}

fn below(row: &TableRow, summaries: &[Summary]) -> Vec<Marked> {
    let findings = labels::row_findings(row, summaries)
        .into_iter()
        .map(|(_, line)| line);
    findings
        .chain(row.summary.approval.as_ref().map(labels::approval))
        .map(|line| discreet(&line))
        .collect()
}

fn notes(summaries: &[Summary]) -> Panel {
    let mut items = Vec::new();
    for summary in summaries {
        let name = Strip::of(summary.name(), Role::Strong);
        items.extend(
            summary
                .notes
                .iter()
                .map(|note| PanelItem::of_note(note, None).labelled(name.clone())),
        );
    }
    let error = summaries
        .iter()
        .find_map(|summary| summary.remarks_error.as_ref());
    Panel::new("Notes", items)
        .remarking(error.map(|error| format!("Marks and notes are missing: {}", error.message)))
}

fn other_differences(differences: &[Difference]) -> Panel {
    let item = |difference| {
        PanelItem::new(Linked::unlinked(
            discreet(&labels::difference(difference)).0,
        ))
    };
    Panel::new(
        &others::heading(differences),
        differences.iter().map(item).collect(),
    )
}

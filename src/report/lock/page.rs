//! A lockfile change as one HTML page: the table, then each package, with hunks for as long as there is room.

use std::io::Write;
use std::ops::Range;

use askama::Template;

use super::bodies::{Bodies, PackageBody, StoredBody};
use super::others;
use super::table::{NO_BUMPS, heading};
use crate::base::limits;
use crate::ecosystem::lockfile::Difference;
use crate::report::html::{
    self, AmongBumps, Frame, Linked, Marked, PackagePage, Panel, PanelItem, discreet,
    discreet_finding,
};
use crate::report::options::PrintOptions;
use crate::report::stop::Stop;
use crate::report::upgrade::Report;
use crate::review::{Summary, TableRow, TableSummary};
use crate::view::labels::{self, BUMP_HEADINGS, BumpCells};
use crate::view::{Role, Strip};

#[derive(Template)]
#[template(path = "table.html")]
struct TablePage {
    title: String,
    sentences: Vec<Marked>,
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

pub struct LockPage<'a> {
    pub description: &'a str,
    pub rows: &'a [TableRow],
    pub summaries: &'a [Summary],
    pub differences: &'a [Difference],
    /// One for each summary.
    pub places: &'a [StoredBody],
}

pub fn body(report: &Report<'_>, among: AmongBumps<'_>) -> Result<PackageBody, Stop> {
    let page = PackagePage::new(report, Some(among));
    let room = if among.bumps.len() > 1 {
        limits::PAGE_PACKAGE_BYTES
    } else {
        limits::PAGE_HUNK_BYTES
    };
    let whole = page.render(room)?;
    let brief = page.render(0)?;
    Ok(PackageBody {
        cut_files: [whole.cut_files, brief.cut_files],
        whole: whole.markup.into_bytes(),
        brief: brief.markup.into_bytes(),
    })
}

impl LockPage<'_> {
    pub fn write(
        &self,
        bodies: &mut Bodies,
        options: &PrintOptions,
        out: &mut dyn Write,
    ) -> Result<(), Stop> {
        let parts = self.fitting_parts();
        let table = self.table(parts.iter().map(|(_, cut_files)| cut_files).sum());
        let frame = Frame::new(&table.title, options);
        frame.open(out)?;
        table.write_into(out)?;
        for (place, _) in parts {
            out.write_all(&bodies.read(place)?)?;
        }
        Ok(frame.close(out)?)
    }

    /// Each package's, with the number of files that it lists without hunks.
    fn fitting_parts(&self) -> Vec<(&Range<u64>, usize)> {
        let mut room = limits::PAGE_HUNK_BYTES as u64;
        let mut parts = Vec::new();
        for &member in self.rows.iter().flat_map(|row| &row.members) {
            let StoredBody {
                whole,
                brief,
                cut_files: [of_whole, of_brief],
            } = &self.places[member];
            let hunks = (whole.end - whole.start).saturating_sub(brief.end - brief.start);
            if hunks <= room || self.places.len() == 1 {
                room = room.saturating_sub(hunks);
                parts.push((whole, *of_whole));
            } else {
                parts.push((brief, *of_brief));
            }
        }
        parts
    }

    fn table(&self, cut_files: usize) -> TablePage {
        let mut summaries = self.summaries.to_vec();
        for finding in summaries
            .iter_mut()
            .flat_map(|summary| &mut summary.findings)
        {
            *finding = discreet_finding(finding);
        }
        let all = TableSummary::of(&summaries);
        let filled: Vec<_> = self.rows.iter().map(strips).collect();
        let columns: Vec<usize> = (0..BUMP_HEADINGS.len())
            .filter(|&column| filled.iter().any(|row| row[column].width() > 0))
            .collect();
        let page_row = |row: &TableRow| PageRow {
            package: self.cells(row, &columns),
            below: below(&TableRow::of(row.members.clone(), &summaries), &summaries),
            variants: row
                .members
                .iter()
                .filter(|_| row.is_group())
                .map(|&member| self.cells(&TableRow::of(vec![member], &summaries), &columns))
                .collect(),
        };
        let is_empty = summaries.is_empty() && self.differences.is_empty();
        let mut sentences = vec![
            if is_empty {
                Marked::of(NO_BUMPS, Role::Text)
            } else {
                Marked(labels::table_totals(&all))
            },
            discreet(&Strip::of(self.description, Role::Dim)),
        ];
        sentences.extend(
            (cut_files > 0).then(|| Marked::of(&html::cut_sentence(cut_files), Role::Changed)),
        );
        TablePage {
            title: heading(&summaries),
            sentences,
            banner: all.verdict.banner(),
            headings: columns
                .iter()
                .map(|&column| BUMP_HEADINGS[column])
                .collect(),
            rows: self.rows.iter().map(page_row).collect(),
            panels: [notes(&summaries), other_differences(self.differences)]
                .into_iter()
                .filter(|panel| !panel.is_empty())
                .collect(),
        }
    }

    fn cells(&self, row: &TableRow, columns: &[usize]) -> PageCells {
        let strips = strips(row);
        PageCells {
            id: (!row.is_group()).then(|| html::package_id(row.members[0])),
            has_part: !self.places[row.members[0]].whole.is_empty(),
            name: discreet(&strips[0]),
            rest: columns
                .iter()
                .skip(1)
                .map(|&column| discreet(&strips[column]))
                .collect(),
        }
    }
}

fn strips(row: &TableRow) -> [Strip; BUMP_HEADINGS.len()] {
    BumpCells::of(row, '−', &[]).in_order()
}

fn below(row: &TableRow, summaries: &[Summary]) -> Vec<Marked> {
    let findings = labels::row_findings(row, summaries)
        .into_iter()
        .map(|(_, line)| line);
    findings
        .chain(row.summary.approval.as_ref().map(labels::approval))
        .map(Marked)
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

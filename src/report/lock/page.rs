//! A lockfile change as one HTML page: the queue, the table, then each package, with hunks for as long as there is room.

use std::io::Write;
use std::ops::Range;

use askama::Template;

use super::bodies::{Bodies, PackageBody, StoredBody};
use super::others;
use super::page_queue::{PageQueue, QueueWriter};
use super::queue::QueueReport;
use super::table::{self, NO_BUMPS, heading};
use crate::base::limits;
use crate::ecosystem::lockfile::Difference;
use crate::report::html::{
    self, AmongBumps, Frame, Linked, Marked, PackageLinks, PackagePage, Panel, PanelItem, discreet,
    discreet_finding,
};
use crate::report::stop::Stop;
use crate::report::upgrade::Report;
use crate::review::{ROW_FILTERS, Summary, TableRow, TableSummary};
use crate::view::labels::{self, BUMP_HEADINGS, BumpCells};
use crate::view::{Role, Strip};

#[derive(Template)]
#[template(path = "table.html")]
struct TablePage {
    title: String,
    sentences: Vec<Marked>,
    banner: Option<&'static str>,
    queue: PageQueue,
    table_heading: (&'static str, String),
    headings: Vec<&'static str>,
    rows: Vec<PageRow>,
    panels: Vec<Panel>,
}

struct PageRow {
    /// The positions of the filters that leave it.
    filters: String,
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
    /// Its name and versions, uncut.
    title: String,
    rest: Vec<Marked>,
}

pub struct LockPage<'a> {
    pub description: &'a str,
    pub rows: &'a [TableRow],
    pub queue: &'a QueueReport<'a>,
    pub differences: &'a [Difference],
    /// One for each summary.
    pub places: &'a [StoredBody],
}

struct PagePart<'a> {
    package: usize,
    /// In the bodies.
    bytes: &'a Range<u64>,
    links: &'a PackageLinks,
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
        links: [whole.links, brief.links],
        whole: whole.markup.into_bytes(),
        brief: brief.markup.into_bytes(),
    })
}

impl LockPage<'_> {
    pub fn write(&self, bodies: &mut Bodies, out: &mut dyn Write) -> Result<(), Stop> {
        let parts = self.fitting_parts();
        let mut links = vec![None; self.places.len()];
        for part in parts.iter().filter(|part| !part.bytes.is_empty()) {
            links[part.package] = Some(part.links);
        }
        let table = self.table(&links);
        let frame = Frame::new(&table.title, self.queue.options);
        frame.open(out)?;
        table.write_into(out)?;
        for part in parts {
            out.write_all(&bodies.read(part.bytes)?)?;
        }
        Ok(frame.close(out)?)
    }

    /// The queue's packages get the room first.
    fn fitting_parts(&self) -> Vec<PagePart<'_>> {
        let summaries = self.queue.summaries;
        let others = self.rows.iter().flat_map(|row| &row.members).copied();
        let others = others.filter(|&package| !summaries[package].needs_attention());
        let mut room = limits::PAGE_HUNK_BYTES as u64;
        let mut parts = Vec::new();
        for package in self.queue.queue.members().chain(others) {
            let StoredBody {
                whole,
                brief,
                links: [of_whole, of_brief],
            } = &self.places[package];
            let hunks = (whole.end - whole.start).saturating_sub(brief.end - brief.start);
            let (bytes, links) = if hunks <= room || self.places.len() == 1 {
                room = room.saturating_sub(hunks);
                (whole, of_whole)
            } else {
                (brief, of_brief)
            };
            parts.push(PagePart {
                package,
                bytes,
                links,
            });
        }
        parts
    }

    fn table(&self, links: &[Option<&PackageLinks>]) -> TablePage {
        let mut summaries = self.queue.summaries.to_vec();
        for finding in summaries
            .iter_mut()
            .flat_map(|summary| &mut summary.findings)
        {
            *finding = discreet_finding(finding);
        }
        let all = TableSummary::of(&summaries);
        let common = labels::common_remarks(&summaries);
        let filled: Vec<_> = self.rows.iter().map(|row| strips(row, &common)).collect();
        let columns: Vec<usize> = (0..BUMP_HEADINGS.len())
            .filter(|&column| filled.iter().any(|row| row[column].width() > 0))
            .collect();
        let page_row = |row: &TableRow| PageRow {
            filters: filters(row, &summaries),
            package: self.cells(row, &columns, &common),
            below: below(&TableRow::of(row.members.clone(), &summaries), &summaries),
            variants: row
                .members
                .iter()
                .filter(|_| row.is_group())
                .map(|&member| {
                    self.cells(&TableRow::of(vec![member], &summaries), &columns, &common)
                })
                .collect(),
        };
        let remarks = [table::counting(self.queue.options).to_owned()]
            .into_iter()
            .chain(labels::common_sentence(&common));
        TablePage {
            title: heading(&summaries),
            sentences: self.sentences(&all, links),
            queue: QueueWriter {
                report: self.queue,
                links,
            }
            .write(),
            table_heading: (table::ALL_PACKAGES, Vec::from_iter(remarks).join(". ")),
            banner: all.verdict.banner(),
            headings: columns
                .iter()
                .map(|&column| BUMP_HEADINGS[column])
                .collect(),
            rows: self.rows.iter().map(page_row).collect(),
            panels: [
                notes(&summaries, links),
                other_differences(self.differences),
            ]
            .into_iter()
            .filter(|panel| !panel.is_empty())
            .collect(),
        }
    }

    fn sentences(&self, all: &TableSummary, links: &[Option<&PackageLinks>]) -> Vec<Marked> {
        let summaries = self.queue.summaries;
        let mut lines = if summaries.is_empty() && self.differences.is_empty() {
            vec![Strip::of(NO_BUMPS, Role::Text)]
        } else {
            vec![
                labels::queue_counts(&self.queue.queue),
                labels::table_totals(all),
            ]
        };
        lines.extend(
            labels::evidence_totals(summaries.iter())
                .iter()
                .map(|it| Strip::of(it, Role::Text)),
        );
        lines.push(Strip::of(self.description, Role::Dim));
        let cut_files = links.iter().flatten().map(|it| it.cut_files).sum();
        lines.extend(
            (cut_files > 0).then(|| Strip::of(&html::cut_sentence(cut_files), Role::Changed)),
        );
        lines.iter().map(discreet).collect()
    }

    fn cells(&self, row: &TableRow, columns: &[usize], common: &[String]) -> PageCells {
        let strips = strips(row, common);
        PageCells {
            id: (!row.is_group()).then(|| html::package_id(row.members[0])),
            has_part: !self.places[row.members[0]].whole.is_empty(),
            name: discreet(&strips[0]),
            title: discreet(&Strip::of(&row.summary.title(), Role::Text))
                .0
                .text()
                .to_owned(),
            rest: columns
                .iter()
                .skip(1)
                .map(|&column| discreet(&strips[column]))
                .collect(),
        }
    }
}

fn strips(row: &TableRow, common: &[String]) -> [Strip; BUMP_HEADINGS.len()] {
    BumpCells::of(row, '−', common).in_order()
}

fn below(row: &TableRow, summaries: &[Summary]) -> Vec<Marked> {
    let findings = labels::row_findings(row, summaries)
        .into_iter()
        .map(|(_, line)| line);
    findings
        .chain(labels::row_approvals(row, summaries))
        .map(Marked)
        .collect()
}

fn filters(row: &TableRow, summaries: &[Summary]) -> String {
    let admits =
        |admits: fn(&Summary) -> bool| row.members.iter().any(|&it| admits(&summaries[it]));
    let filters = ROW_FILTERS
        .iter()
        .enumerate()
        .filter(|(_, (_, filter))| admits(*filter));
    filters.map(|(position, _)| position.to_string()).collect()
}

fn notes(summaries: &[Summary], links: &[Option<&PackageLinks>]) -> Panel {
    let mut items = Vec::new();
    for (package, summary) in summaries.iter().enumerate() {
        let name = Strip::of(summary.name(), Role::Strong);
        for (position, note) in summary.notes.iter().enumerate() {
            let own = |links: &PackageLinks| links.notes.get(position).cloned().flatten();
            let address =
                links[package].map(|it| own(it).unwrap_or_else(|| html::package_id(package)));
            items.push(PanelItem::of_note(note, address).labelled(name.clone()));
        }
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

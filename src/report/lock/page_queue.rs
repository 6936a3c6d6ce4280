//! The queue that a lockfile's page opens on.

use askama::Template;
use askama::filters::HtmlSafe;

use super::queue::QueueReport;
use crate::report::html::{self, Linked, Marked, PackageLinks, discreet};
use crate::review::{QueueEntry, Stop};
use crate::view::{ExcerptPainter, Role, Strip, labels};

const CONTEXT_LINES: usize = 3;

#[derive(Template)]
#[template(path = "queue.html")]
pub struct PageQueue {
    sections: Vec<(String, Vec<PageEntry>)>,
    routine: Option<(String, Vec<Marked>)>,
}

impl HtmlSafe for PageQueue {}

struct PageEntry {
    is_approved: bool,
    name: Linked,
    /// Versions, use and lines left.
    about: Vec<Marked>,
    gists: Marked,
    /// Its approvals, or the packages that share its reason.
    lines: Vec<Linked>,
    places: Vec<PagePlace>,
}

struct PagePlace {
    words: Vec<Linked>,
    /// Each with the class of its tint.
    code: Vec<(&'static str, Marked)>,
}

pub struct QueueWriter<'a> {
    pub report: &'a QueueReport<'a>,
    /// One for each summary. `None` for a package that has no part in the page.
    pub links: &'a [Option<&'a PackageLinks>],
}

impl QueueWriter<'_> {
    pub fn write(&self) -> PageQueue {
        let report = self.report;
        let section = |entries: &[QueueEntry]| {
            (
                labels::section_heading(entries),
                entries.iter().map(|it| self.entry(it)).collect(),
            )
        };
        let sentences = report
            .routine_sentences()
            .into_iter()
            .map(|it| Marked::of(&it, Role::Dim));
        PageQueue {
            sections: report.queue.sections().map(section).collect(),
            routine: (!report.queue.routine.is_empty())
                .then(|| (report.routine_heading(), sentences.collect())),
        }
    }

    fn address(&self, package: usize) -> Option<String> {
        self.links[package].map(|_| html::package_id(package))
    }

    fn entry(&self, entry: &QueueEntry) -> PageEntry {
        let summaries = self.report.summaries;
        let is_approved = entry.is_approved(summaries);
        let Some(row) = &entry.row else {
            return self.shared(entry, is_approved);
        };
        let [name, about @ .., gists] = labels::entry_cells(entry, row, summaries);
        let approvals = labels::row_approvals(row, summaries);
        PageEntry {
            is_approved,
            name: Linked::new(discreet(&name).0, self.address(entry.members[0])),
            about: about.iter().map(discreet).collect(),
            gists: discreet(&gists),
            lines: approvals.into_iter().map(Linked::unlinked).collect(),
            places: entry.stops.iter().map(|&stop| self.place(stop)).collect(),
        }
    }

    fn shared(&self, entry: &QueueEntry, is_approved: bool) -> PageEntry {
        let summaries = self.report.summaries;
        let mut lines = labels::shared_lines(entry, summaries);
        let own = lines.split_off(lines.len() - entry.stops.len());
        let own = own.iter().zip(&entry.stops);
        let linked =
            own.map(|(line, stop)| Linked::new(discreet(line).0, self.address(stop.package)));
        PageEntry {
            is_approved,
            name: Linked::unlinked(Strip::of(
                &labels::entry_title(entry, summaries),
                Role::Strong,
            )),
            about: Vec::new(),
            gists: Marked::default(),
            lines: lines
                .into_iter()
                .map(Linked::unlinked)
                .chain(linked)
                .collect(),
            places: Vec::new(),
        }
    }

    fn place(&self, stop: Stop) -> PagePlace {
        let reason = stop.of(self.report.summaries);
        let mut address =
            self.links[stop.package].and_then(|it| it.reasons.get(stop.reason)?.clone());
        let words = labels::reason_lines(reason, usize::MAX);
        let painter = ExcerptPainter {
            theme: &html::THEME,
            context: CONTEXT_LINES,
            tab_width: self.report.options.tab_width,
            width: None,
        };
        let excerpt = reason.place.as_ref().and_then(|it| it.excerpt.as_ref());
        let rows = excerpt.map(|it| painter.paint(it)).unwrap_or_default();
        PagePlace {
            words: words
                .iter()
                .map(|it| Linked::new(discreet(it).0, address.take()))
                .collect(),
            code: rows
                .into_iter()
                .map(|row| (tint(&row), Marked(row)))
                .collect(),
        }
    }
}

fn tint(row: &Strip) -> &'static str {
    let has = |role| row.spans().any(|(_, roles)| roles.has(role));
    match (has(Role::AddedLine), has(Role::RemovedLine)) {
        (true, _) => "plus",
        (_, true) => "minus",
        _ => "",
    }
}

//! Prints every package of a lockfile change, the worst first.

mod bodies;
mod others;
mod page;
mod page_queue;
mod pull_request;
mod queue;
mod table;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use self::table::NO_BUMPS;

use self::bodies::{Bodies, PackageBody, StoredBody};
use self::page::LockPage;
use self::queue::QueueReport;
use super::json::{self, Rendered};
use super::options::{Detail, Format, PrintOptions};
use super::sarif::{self, SarifPackage};
use super::stop::Stop;
use super::upgrade::Report;
use super::{html, markdown, plain};
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::LockChange;
use crate::review::{
    self, BumpStatus, LockReading, LockfileLines, Opener, Queue, ReviewedBump, RowOrder, Summary,
    TableRow,
};
use crate::view::{Role, Strip, labels};

/// For whoever meets a gate, and may never have used the program.
pub const HOW_TO_APPROVE: &str = "To approve, run `bumpdiff` on this branch, press `a` at each package that you have read, and commit the approvals.";

const RULE_COLUMNS: usize = 72;
/// In Markdown, so that one package cannot take the room of all.
const PACKAGE_BYTES: usize = 8000;

/// The order is known only at the end, so each package's text waits here while its archives are closed.
pub struct LockReport<'a> {
    options: &'a PrintOptions,
    change: &'a LockChange,
    project: Option<PathBuf>,
    /// One for each bump.
    pub summaries: Vec<Summary>,
    /// Where each one's text is in the bodies.
    places: Vec<StoredBody>,
    bodies: Bodies,
}

impl<'a> LockReport<'a> {
    /// `file` is a path inside the packages. `prepare` sees each package before it is printed.
    pub fn gather(
        opener: &Opener,
        change: &'a LockChange,
        file: Option<&str>,
        options: &'a PrintOptions,
        prepare: impl Fn(&mut Summary) + Sync,
    ) -> Result<Self, Error> {
        let bumps = &change.bumps;
        let empty = LockReport {
            options,
            change,
            project: opener.project.as_ref().map(|it| it.folder.clone()),
            summaries: bumps.iter().map(Summary::before_fetching).collect(),
            places: vec![StoredBody::default(); bumps.len()],
            bodies: Bodies::new(),
        };
        let gathered: Mutex<Result<Self, Stop>> = Mutex::new(Ok(empty));
        let task = opener.progress.start(String::new());
        let all = counted(bumps.len(), "package");
        let done = AtomicUsize::new(1);
        review::review_each(opener, bumps, |position, mut reviewed| {
            prepare(&mut reviewed.summary);
            let body = render(
                &mut reviewed,
                html::AmongBumps { bumps, position },
                file,
                options,
            );
            let mut gathered = gathered.lock().unwrap_or_else(PoisonError::into_inner);
            let Ok(report) = &mut *gathered else {
                return ControlFlow::Break(());
            };
            if let Err(stop) = body.and_then(|body| report.keep(position, reviewed.summary, &body))
            {
                *gathered = Err(stop);
                return ControlFlow::Break(());
            }
            task.update(format!("{} of {all}", done.fetch_add(1, Ordering::Relaxed)));
            ControlFlow::Continue(())
        });
        Ok(gathered
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)?)
    }

    fn keep(&mut self, position: usize, summary: Summary, body: &PackageBody) -> Result<(), Stop> {
        self.places[position] = self.bodies.add(body)?;
        self.summaries[position] = summary;
        Ok(())
    }

    /// Why the change does not get through the gate, in the table's order.
    pub fn objections(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for row in TableRow::all(&self.summaries, RowOrder::Unsettled, |_| true) {
            let own = labels::objections(&row, &self.summaries, self.options.requirements);
            lines.extend(
                own.iter()
                    .map(|line| format!("{}: {}", row.summary.title(), line.text())),
            );
        }
        lines
    }

    fn write_sarif(&self, lockfiles: &[PathBuf], out: &mut dyn Write) -> Result<(), Stop> {
        let texts = lockfiles.iter().map(|path| LockfileLines::read(path));
        let texts = texts.collect::<Result<Vec<_>, Error>>()?;
        let bumps = self.change.bumps.iter().zip(&self.summaries);
        let notable = bumps.filter(|(_, it)| it.needs_attention() || !it.findings.is_empty());
        let packages = notable.map(|(bump, summary)| SarifPackage {
            title: summary.title(),
            findings: &summary.findings,
            reasons: summary.reasons(),
            is_approved: summary.approval.is_some(),
            entries: LockfileLines::places(&texts, bump),
            project: self.project.as_deref(),
        });
        sarif::write(&Vec::from_iter(packages), out)
    }

    pub fn write(&mut self, reading: &LockReading, out: &mut dyn Write) -> Result<(), Stop> {
        match self.options.format {
            Format::Sarif => self.write_sarif(&reading.lockfiles, out),
            _ => self.write_rows(&reading.description, out),
        }
    }

    /// `description` says what was compared.
    fn write_rows(&mut self, description: &str, out: &mut dyn Write) -> Result<(), Stop> {
        let options = self.options;
        let rows = TableRow::all(&self.summaries, RowOrder::Unsettled, |_| true);
        let queue = QueueReport {
            queue: Queue::of(&self.summaries).with_undecided_first(&self.summaries),
            summaries: &self.summaries,
            options,
        };
        if options.format == Format::Html {
            let page = LockPage {
                description,
                queue: &queue,
                rows: &rows,
                differences: &self.change.others,
                places: &self.places,
            };
            return page.write(&mut self.bodies, out);
        }
        let printed: Vec<usize> = match options.detail {
            Detail::Attention => queue.queue.members().collect(),
            _ => rows.iter().flat_map(|row| &row.members).copied().collect(),
        };
        let mut bodies = printed
            .iter()
            .map(|&member| self.bodies.read(&self.places[member].whole));
        match (options.format, options.detail) {
            (_, Detail::Names) => {}
            (Format::Json, _) => {
                return json::write_bumps(
                    bodies.map(|body| Ok(Rendered(body?))),
                    &self.change.others,
                    out,
                );
            }
            (Format::Markdown, _) if self.change.is_empty() => writeln!(out, "{NO_BUMPS}.")?,
            _ if self.change.is_empty() => writeln!(out, "{NO_BUMPS}")?,
            (Format::Markdown, _) => {
                let texts = bodies
                    .by_ref()
                    .map(|body| Ok(String::from_utf8_lossy(&body?).into_owned()));
                let mut texts: Vec<String> = texts.collect::<Result<_, Stop>>()?;
                texts.retain(|text| !text.is_empty());
                let comment = pull_request::comment(&queue, &rows, &self.change.others, texts);
                out.write_all(comment.fitted(markdown::MOST_BYTES).as_bytes())?;
            }
            (_, detail) => {
                let mut lines = table::lead(&self.summaries);
                lines.extend(queue.plain());
                if detail != Detail::Attention {
                    lines.extend(table::plain(&rows, &self.summaries, options));
                }
                lines.extend(others::plain(&self.change.others, detail));
                plain::write_lines(&lines, &options.theme, out)?;
            }
        }
        for body in bodies {
            out.write_all(&body?)?;
        }
        Ok(())
    }

    /// What the format has no place for.
    pub fn asides(&self) -> Vec<String> {
        if self.options.detail != Detail::Names {
            let errors = self
                .summaries
                .iter()
                .filter_map(|summary| summary.remarks_error.as_ref());
            return errors
                .filter(|_| self.options.format == Format::Json)
                .map(ToString::to_string)
                .collect();
        }
        let mut asides = table::alarms(&self.summaries);
        let unread = self
            .summaries
            .iter()
            .filter(|summary| summary.status == BumpStatus::NotReviewed)
            .count();
        if unread > 0 {
            asides.push(format!(
                "{} not reviewed; --stat says why",
                counted(unread, "changed entry")
            ));
        }
        if !self.change.others.is_empty() {
            asides.push(others::heading(&self.change.others));
        }
        asides
    }
}

/// What is printed of a package under the table. Its summary is narrowed to the files that were asked for.
fn render(
    reviewed: &mut ReviewedBump,
    among: html::AmongBumps<'_>,
    file: Option<&str>,
    options: &PrintOptions,
) -> Result<PackageBody, Stop> {
    let summary = &mut reviewed.summary;
    let Some(review) = &reviewed.review else {
        return match options.format {
            Format::Json => Ok(json::render_bump(summary, None)?.0.into()),
            _ => Ok(PackageBody::default()),
        };
    };
    let report = Report::new(review, options, file)?;
    summary.totals = Some(report.selection.totals);
    let mut body = Vec::new();
    match (options.format, options.detail) {
        (_, Detail::Names) => {
            let (name, _) = labels::bump_name_and_versions(summary);
            plain::write_names(&report, &format!("{name}/"), &mut body)?;
        }
        (Format::Json, _) => body = json::render_bump(summary, Some(&report))?.0,
        (Format::Sarif, _) => {}
        // With no part of its own, only its row can say what is left out.
        (_, Detail::Stat) if !options.has_api => summary.excluded_files = report.selection.excluded,
        (Format::Plain | Format::Markdown, Detail::Attention) => {}
        (Format::Html, Detail::Attention) if !summary.needs_attention() => {}
        (Format::Html, _) => return page::body(&report, among),
        (Format::Markdown, _) => {
            body = markdown::package(&report, "###")
                .fitted(PACKAGE_BYTES)
                .into_bytes();
        }
        (Format::Plain | Format::Patch, _) => {
            let rule = Strip::of(&"━".repeat(RULE_COLUMNS), Role::Faint);
            plain::write_lines(&[Strip::default(), rule], &options.theme, &mut body)?;
            plain::write(&report, &mut body)?;
        }
    }
    Ok(body.into())
}

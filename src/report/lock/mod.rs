//! Prints every package of a lockfile change, the worst first.

mod bodies;
mod others;
mod table;

use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use self::bodies::Bodies;
use super::json::{self, Rendered};
use super::options::{Detail, Format, PrintOptions};
use super::stop::Stop;
use super::upgrade::Report;
use super::{markdown, plain};
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::LockChange;
use crate::review::{self, BumpStatus, Opener, ReviewedBump, Summary};
use crate::view::{Role, Strip, labels};

pub const NO_BUMPS: &str = "No differences: the lockfiles pin the same packages";
const RULE_COLUMNS: usize = 72;

/// The order is known only at the end, so each package's text waits here while its archives are closed.
pub struct LockReport<'a> {
    options: &'a PrintOptions,
    change: &'a LockChange,
    packages: Vec<PrintedBump>,
    bodies: Bodies,
}

struct PrintedBump {
    /// Among the bumps.
    position: usize,
    summary: Summary,
    /// Where its text is in the bodies.
    body: Range<u64>,
}

impl<'a> LockReport<'a> {
    /// `file` is a path inside the packages.
    pub fn gather(
        opener: &Opener,
        change: &'a LockChange,
        file: Option<&str>,
        options: &'a PrintOptions,
    ) -> Result<Self, Error> {
        let bumps = &change.bumps;
        let empty = LockReport {
            options,
            change,
            packages: Vec::new(),
            bodies: Bodies::new(),
        };
        let gathered: Mutex<Result<Self, Stop>> = Mutex::new(Ok(empty));
        let task = opener.progress.start(String::new());
        let all = counted(bumps.len(), "package");
        review::review_each(opener, bumps, |position, mut reviewed| {
            let body = render(&mut reviewed, file, options);
            let mut gathered = gathered.lock().unwrap_or_else(PoisonError::into_inner);
            let Ok(report) = &mut *gathered else {
                return ControlFlow::Break(());
            };
            if let Err(stop) = body.and_then(|body| report.keep(position, reviewed.summary, &body))
            {
                *gathered = Err(stop);
                return ControlFlow::Break(());
            }
            task.update(format!("{} of {all}", report.packages.len()));
            ControlFlow::Continue(())
        });
        let mut report = gathered
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)?;
        report.packages.sort_by_cached_key(|package| {
            (review::worst_first(&package.summary), package.position)
        });
        Ok(report)
    }

    fn keep(&mut self, position: usize, summary: Summary, body: &[u8]) -> Result<(), Stop> {
        let body = self.bodies.add(body)?;
        self.packages.push(PrintedBump {
            position,
            summary,
            body,
        });
        Ok(())
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> + Clone {
        self.packages.iter().map(|package| &package.summary)
    }

    pub fn write(&mut self, out: &mut dyn Write) -> Result<(), Stop> {
        let options = self.options;
        let summaries: Vec<&Summary> = self.summaries().collect();
        match (options.format, options.detail) {
            (_, Detail::Names) => {}
            (Format::Json, _) => return self.write_json(out),
            (Format::Markdown, _) if self.change.is_empty() => writeln!(out, "{NO_BUMPS}.")?,
            _ if self.change.is_empty() => writeln!(out, "{NO_BUMPS}")?,
            (Format::Markdown, detail) => {
                out.write_all(table::markdown(&summaries, detail).as_bytes())?;
                out.write_all(others::markdown(&self.change.others).as_bytes())?;
            }
            (Format::Plain | Format::Patch, detail) => {
                let mut lines = table::plain(&summaries, detail);
                lines.extend(others::plain(&self.change.others, detail));
                plain::write_lines(&lines, &options.theme, out)?;
            }
        }
        for package in &self.packages {
            out.write_all(&self.bodies.read(&package.body)?)?;
        }
        Ok(())
    }

    /// What a list of names has no place for.
    pub fn asides(&self) -> Vec<String> {
        if self.options.detail != Detail::Names {
            return Vec::new();
        }
        let summaries: Vec<&Summary> = self.summaries().collect();
        let mut asides = table::alarms(&summaries);
        let unread = summaries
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

    fn write_json(&mut self, out: &mut dyn Write) -> Result<(), Stop> {
        let read = |package: &PrintedBump| Ok(Rendered(self.bodies.read(&package.body)?));
        json::write_bumps(self.packages.iter().map(read), &self.change.others, out)
    }
}

/// What is printed of a package under the table. Its summary is narrowed to the files that were asked for.
fn render(
    reviewed: &mut ReviewedBump,
    file: Option<&str>,
    options: &PrintOptions,
) -> Result<Vec<u8>, Stop> {
    let summary = &mut reviewed.summary;
    let Some(review) = &reviewed.review else {
        return match options.format {
            Format::Json => Ok(json::render_bump(summary, None)?.0),
            _ => Ok(Vec::new()),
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
        // With no part of its own, only its row can say what is left out.
        (_, Detail::Stat) if !options.has_api => summary.excluded_files = report.selection.excluded,
        (Format::Markdown, _) => write!(body, "\n{}", markdown::package(&report, "###"))?,
        (Format::Plain | Format::Patch, _) => {
            let rule = Strip::of(&"━".repeat(RULE_COLUMNS), Role::Faint);
            plain::write_lines(&[Strip::default(), rule], &options.theme, &mut body)?;
            plain::write(&report, &mut body)?;
        }
    }
    Ok(body)
}

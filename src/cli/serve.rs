//! Carries out a request: one upgrade or a lockfile change, printed or in the interface.

use std::env;
use std::sync::Arc;
use std::time::Instant;

use super::console::{print, tell};
use super::destination::{Destination, Interface, Printer};
use super::exit::Exit;
use super::inputs::Subject;
use super::request::Request;
use super::spinner::Spinner;
use crate::analysis::api::Project;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::ecosystem::lockfile::LockChange;
use crate::ecosystem::registry::Fetcher;
use crate::report::{self, LockReport, Report};
use crate::review::FileRequest;
use crate::review::{self, ChosenBump, Opener, Review, TableSummary, Wanted};
use crate::tui::{self, Opening, Start};

pub fn serve(request: Request) -> Result<Exit> {
    let progress = Progress::default();
    let opener = Opener {
        fetcher: Fetcher::new(request.fetching, progress.clone()),
        limit: request.limit,
        progress,
        project: request.project.map(|folder| Arc::new(Project::at(&folder))),
    };
    let file = request.file;
    match request.subject {
        Subject::Upgrade(wanted) => match request.destination {
            Destination::Printer(printer) => print_upgrade(&opener, &wanted, file, &printer),
            Destination::Interface(interface) => show(
                opener,
                Start::Review(Opening {
                    wanted: *wanted,
                    start: file,
                }),
                interface,
            ),
        },
        Subject::Lock { old, new, base } => {
            let change = review::read_lock_change(old.as_deref(), &new, &base)?;
            let chosen = file
                .map(|file| ChosenBump::find(&change.bumps, &file))
                .transpose()?;
            match request.destination {
                Destination::Printer(printer) => print_lock(&opener, change, chosen, &printer),
                Destination::Interface(interface) => show_lock(opener, change, chosen, interface),
            }
        }
    }
}

fn show(opener: Opener, start: Start, interface: Interface) -> Result<Exit> {
    tui::run(
        Arc::new(opener),
        start,
        interface.preferences,
        interface.look,
    )?;
    Ok(Exit::Passed)
}

fn show_lock(
    opener: Opener,
    change: LockChange,
    chosen: Option<ChosenBump>,
    interface: Interface,
) -> Result<Exit> {
    if change.is_empty() {
        print(|out| Ok(writeln!(out, "{}", report::NO_BUMPS)?))?;
        return Ok(Exit::Passed);
    }
    show(
        opener,
        Start::Table {
            change,
            first: chosen,
        },
        interface,
    )
}

fn print_upgrade(
    opener: &Opener,
    wanted: &Wanted,
    file: Option<FileRequest>,
    printer: &Printer,
) -> Result<Exit> {
    let review = open_and_inspect(opener, wanted)?;
    let only = file.map(|file| file.path);
    let report = Report::new(review, &printer.options, only.as_deref())?;
    print(|out| report::write(&report, out))?;
    for aside in report.asides() {
        tell(&aside);
    }
    if let Some(error) = review.incompleteness() {
        return Err(error);
    }
    let has_differences =
        !report.selection.files.is_empty() || review.comparison.root_change().is_some();
    Ok(printer.gate.judge(review.verdict(), has_differences))
}

/// The review is never freed: the process is about to end, and freeing a large one takes as long
/// as printing it.
fn open_and_inspect(opener: &Opener, wanted: &Wanted) -> Result<&'static Review> {
    let spinner = Spinner::start(&opener.progress);
    let review = Box::leak(Box::new(opener.open(wanted)?));
    let compared = Instant::now();
    review.findings();
    let took = compared.elapsed();
    drop(spinner);
    // The benchmark has no other way to tell what the rules cost.
    if env::var_os("BUMPDIFF_TIMINGS").is_some() {
        tell(&format!("findings took {} µs", took.as_micros()));
    }
    Ok(review)
}

fn print_lock(
    opener: &Opener,
    mut change: LockChange,
    chosen: Option<ChosenBump>,
    printer: &Printer,
) -> Result<Exit> {
    let mut only = None;
    if let Some(chosen) = chosen {
        for (count, noun) in [
            (change.bumps.len() - 1, "other package"),
            (change.others.len(), "other difference"),
        ] {
            if count > 0 {
                tell(&format!("{} left out by --file", counted(count, noun)));
            }
        }
        change = LockChange {
            bumps: vec![change.bumps.swap_remove(chosen.position)],
            others: Vec::new(),
        };
        only = chosen.file.map(|file| file.path);
    }
    let spinner = Spinner::start(&opener.progress);
    let mut report = LockReport::gather(opener, &change, only.as_deref(), &printer.options)?;
    drop(spinner);
    print(|out| report.write(out))?;
    for aside in report.asides() {
        tell(&aside);
    }
    if let Some(error) = review::incompleteness(report.summaries()) {
        return Err(error);
    }
    let verdict = TableSummary::of(report.summaries()).verdict;
    Ok(printer.gate.judge(verdict, !change.is_empty()))
}

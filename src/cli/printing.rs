//! Prints an upgrade or a lockfile change, approves it if that was asked for, and judges it by the gate.

use std::env;
use std::time::Instant;

use super::console::{print, tell};
use super::destination::Printer;
use super::exit::{Exit, Outcome};
use super::spinner::Spinner;
use crate::analysis::findings::Severity;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::ecosystem::lockfile::LockChange;
use crate::evidence::Gathered;
use crate::report::{self, LockReport, Report};
use crate::review::{
    self, BumpStatus, ChosenBump, FileRequest, Ledger, LockReading, Manner, Opener, Review,
    Summary, Wanted,
};

/// More are counted.
const MOST_OBJECTIONS: usize = 10;

pub fn print_upgrade(
    opener: &Opener,
    wanted: &Wanted,
    file: Option<&FileRequest>,
    printer: &Printer,
) -> Result<Exit> {
    let review = open_and_inspect(opener, wanted)?;
    let only = file.map(|file| file.path.as_str());
    only.map(|path| review.comparison.locate(path))
        .transpose()?;
    if let Some(reason) = &printer.approves {
        opener
            .ledger
            .approve(review.proposal()?, reason, Manner::Named);
        save(&opener.ledger)?;
    }

    let report = Report::new(review, &printer.options, only)?;
    print(|out| report::write(&report, out))?;
    for aside in report.asides() {
        tell(&aside);
    }
    if let Some(error) = review.incompleteness() {
        return Err(error);
    }
    demand_advisories([review.gathered()], printer)?;
    let outcome = Outcome {
        has_differences: !report.selection.files.is_empty()
            || review.comparison.root_change().is_some(),
        objections: report.objections(),
    };
    Ok(judge(printer, &outcome, &opener.ledger))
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

pub fn print_lock(
    opener: &Opener,
    mut reading: LockReading,
    chosen: Option<ChosenBump>,
    printer: &Printer,
) -> Result<Exit> {
    let mut change = std::mem::take(&mut reading.change);
    let is_one = chosen.is_some();
    let mut only = None;
    if let Some(chosen) = chosen {
        for (count, noun) in [
            (change.bumps.len() - chosen.positions.len(), "other package"),
            (change.others.len(), "other difference"),
        ] {
            if count > 0 {
                tell(&format!("{} left out by --file", counted(count, noun)));
            }
        }
        change = LockChange {
            bumps: Vec::from_iter(chosen.positions.iter().map(|&at| change.bumps[at].clone())),
            others: Vec::new(),
        };
        only = chosen.file.map(|file| file.path);
    }
    let how = if is_one { Manner::Named } else { Manner::Bulk };
    let approve = |summary: &mut Summary| {
        let proposal = if is_one {
            summary.renewal()
        } else {
            summary.proposal()
        };
        if let Some((reason, proposal)) = printer.approves.as_ref().zip(proposal) {
            opener.ledger.approve(proposal, reason, how);
            summary.consult(&opener.ledger);
        }
    };
    let spinner = Spinner::start(&opener.progress);
    let mut report =
        LockReport::gather(opener, &change, only.as_deref(), &printer.options, approve)?;
    drop(spinner);
    if printer.approves.is_some() {
        save(&opener.ledger)?;
        for summary in &report.summaries {
            tell_of_partial_approval(summary);
        }
    }

    print(|out| report.write(&reading, out))?;
    for aside in report.asides() {
        tell(&aside);
    }
    if let Some(error) = review::incompleteness(report.summaries.iter()) {
        return Err(error);
    }
    demand_advisories(report.summaries.iter().map(|it| &it.gathered), printer)?;
    let outcome = Outcome {
        has_differences: !change.is_empty(),
        objections: report.objections(),
    };
    let exit = judge(printer, &outcome, &opener.ledger);
    if !outcome.objections.is_empty() && reading.base.is_some() {
        tell(report::HOW_TO_APPROVE);
    }
    Ok(exit)
}

/// A gate cannot pass what it was told to look up and could not.
fn demand_advisories<'a>(
    all: impl IntoIterator<Item = &'a Gathered>,
    printer: &Printer,
) -> Result<()> {
    let mut errors = all
        .into_iter()
        .filter_map(|it| it.vulnerabilities.as_ref()?.as_ref().err());
    match errors.next() {
        Some(error) if printer.gate.heeds_approvals() => return Err(error.clone()),
        Some(error) => tell(&format!("advisories were not checked: {}", error.message)),
        None => {}
    }
    Ok(())
}

fn tell_of_partial_approval(summary: &Summary) {
    let title = summary.title();
    if summary.lacks_approval() {
        tell(&format!(
            "{title} cannot be approved: {}",
            summary.why_beyond_approval()
        ));
    } else if summary.status == BumpStatus::Failed {
        tell(&format!(
            "{title} could not be fetched, so only its entry in the lockfile is approved"
        ));
    }
}

fn save(ledger: &Ledger) -> Result<()> {
    let high = ledger.about_to_accept(Severity::High);
    match ledger.save()? {
        0 => tell("there was nothing left to approve"),
        count => tell(&format!(
            "{} written to {}",
            counted(count, "approval"),
            ledger.path.display()
        )),
    }
    if high > 0 {
        tell(&format!("this accepts {}", counted(high, "high finding")));
    }
    Ok(())
}

/// Says why the gate trips, and why an approval that is there did not count.
fn judge(printer: &Printer, outcome: &Outcome, ledger: &Ledger) -> Exit {
    let exit = printer.gate.judge(outcome);
    for objection in outcome.objections.iter().take(MOST_OBJECTIONS) {
        tell(objection);
    }
    if outcome.objections.len() > MOST_OBJECTIONS {
        tell(&format!(
            "and {}",
            counted(outcome.objections.len() - MOST_OBJECTIONS, "more objection")
        ));
    }
    if exit == Exit::Gated && printer.gate.heeds_approvals() {
        match (ledger.is_read, ledger.path.exists()) {
            (false, true) => tell(&format!(
                "a gate reads no approvals unless it is given --approvals {}",
                ledger.path.display()
            )),
            (true, false) => tell(&format!(
                "{} does not exist, so nothing is approved",
                ledger.path.display()
            )),
            _ => {}
        }
    }
    exit
}

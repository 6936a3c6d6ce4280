//! What following a link comes to.

use super::action::{Action, FileGoal, Goal, Link};
use super::known::Known;
use super::picker::lists;
use crate::analysis::capabilities::CapabilityKind;
use crate::analysis::findings::Finding;
use crate::tui::context::Context;
use crate::tui::jobs::{ListHeading, ReviewJob};
use crate::tui::keys::Command;
use crate::view::labels;

/// Characters for each side of a pattern, which fit the title of the narrowest picker.
const TITLE_ROOM: usize = 14;

/// A list of one is not worth a picker.
pub fn follow(link: Link, known: &Known, context: &mut Context) -> Action {
    match link {
        Link::To(destination) => Action::Show(destination),
        Link::Files { title, files } => match files[..] {
            [file] => Action::Show(FileGoal::first_change(file)),
            _ => Action::OpenDialog(lists::files(title, &files, known)),
        },
        Link::Kind(kind) => match known.overview.kinds.get(&kind) {
            Some(group) => follow(
                Link::Files {
                    title: format!("Changes: {}", kind.label()),
                    files: group.files.clone(),
                },
                known,
                context,
            ),
            None => Action::Run(Command::HideKind),
        },
        Link::Findings(findings) => match &findings[..] {
            [finding] => show_finding(finding, known, context),
            _ => Action::OpenDialog(lists::findings(findings)),
        },
        Link::Capabilities(kind) => list_capabilities(kind, known),
        Link::Pattern(index) => list_occurrences(index, known),
        Link::AllPatterns => Action::OpenDialog(lists::patterns(known)),
        Link::Dependency(wanted) => Action::OpenUpgrade(wanted),
        Link::ApiChanges => Action::OpenDialog(lists::api_changes(known)),
        Link::Run(command) => Action::Run(command),
        Link::NextUnreviewed => Action::NextUnreviewed,
    }
}

/// One that is about no file is told over the overview.
pub fn show_finding(finding: &Finding, known: &Known, context: &mut Context) -> Action {
    match known.review.point_of(finding) {
        Some(point) if finding.line.is_some() => Action::Show(FileGoal::raw(point)),
        Some(point) => Action::Show(FileGoal {
            file: point.place.file,
            goal: Goal::Start,
        }),
        None => {
            context.notify(&finding.message, finding.severity);
            Action::ShowOverview
        }
    }
}

pub fn changelog(known: &Known, context: &mut Context) -> Action {
    let review = &known.review;
    if let Some(file) = known.overview.changelog.as_ref().and_then(|it| it.file) {
        return Action::Show(FileGoal::first_change(file));
    }
    match review.notes_wanted().or_else(|| review.sources_wanted()) {
        Some(wanted) => Action::OpenUpgrade(Box::new(wanted)),
        None => {
            context.tell(&review.lack_of_notes());
            Action::Nothing
        }
    }
}

fn list_capabilities(kind: CapabilityKind, known: &Known) -> Action {
    let all = known.selection.capabilities.iter();
    let places: Vec<_> = all.filter(|found| found.kind == kind).collect();
    match places[..] {
        [only] => Action::Show(FileGoal::raw(only.point())),
        _ => Action::OpenDialog(lists::capabilities(kind, &places, known)),
    }
}

fn list_occurrences(index: usize, known: &Known) -> Action {
    let Some(pattern) = known.pattern(index) else {
        return Action::Nothing;
    };
    let edit = labels::pattern(pattern, TITLE_ROOM);
    let heading = ListHeading {
        title: format!("{}: the most unusual first", edit.text()),
        lines: labels::pattern_lines(pattern, TITLE_ROOM),
    };
    Action::Ask(ReviewJob::Excerpts {
        heading,
        occurrences: pattern.occurrences.clone(),
        lens: known.selection.scope.lens,
    })
}

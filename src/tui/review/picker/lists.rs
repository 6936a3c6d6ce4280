//! The lists that can be picked from.

use super::dialog::Picker;
use super::row::{PickerLabel, PickerRow};
use crate::analysis::api::ChangeKind;
use crate::analysis::capabilities::{Capability, CapabilityKind};
use crate::analysis::findings::Finding;
use crate::analysis::outline::{ChangedDefinition, Outline};
use crate::base::side::Side;
use crate::base::text::{counted, grouped};
use crate::compare::{FileId, Status};
use crate::tui::jobs::ListHeading;
use crate::tui::messages::Excerpt;
use crate::tui::review::action::{Dialog, FileGoal, Link};
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

/// What a row holds on a terminal of 80 columns.
const WRAP_COLUMNS: usize = 60;
/// So that a long path leaves room for its line.
const PLACE_COLUMNS: usize = 44;

pub fn files(title: String, files: &[FileId], known: &Known) -> Box<dyn Dialog> {
    let row = |&id: &FileId| {
        let file = known.file(id);
        let remark = match known.selection.file(id) {
            Some(selected) if selected.lines.sum() > 0 => labels::counts(selected.lines, '−'),
            _ => Strip::default(),
        };
        PickerRow {
            label: PickerLabel::Path {
                status: labels::status_letter(file.status),
                path: Strip::of(&file.path().text(), Role::Text),
            },
            remark,
            link: Link::To(FileGoal::first_change(id)),
        }
    };
    Box::new(Picker::new(title, files.iter().map(row).collect()))
}

pub fn findings(findings: Vec<Finding>) -> Box<dyn Dialog> {
    let row = |finding: Finding| PickerRow {
        label: PickerLabel::Words(labels::finding(std::slice::from_ref(&finding))),
        remark: Strip::default(),
        link: Link::Findings(vec![finding]),
    };
    let rows = findings.into_iter().map(row).collect();
    Box::new(Picker::new("Findings".to_owned(), rows))
}

pub fn capabilities(
    kind: CapabilityKind,
    places: &[&Capability],
    known: &Known,
) -> Box<dyn Dialog> {
    let row = |found: &&Capability| PickerRow {
        label: PickerLabel::Words(labels::capability(&known.review.comparison, found)),
        remark: Strip::default(),
        link: Link::To(FileGoal::raw(found.point())),
    };
    Box::new(Picker::new(
        format!("New capabilities: {}", kind.label()),
        places.iter().map(row).collect(),
    ))
}

/// Each with its signatures and its uses.
pub fn api_changes(known: &Known) -> Box<dyn Dialog> {
    let mut rows = Vec::new();
    for change in known
        .review
        .ready_api()
        .into_iter()
        .flat_map(|api| &api.changes)
    {
        let signatures = labels::api_signatures(change)
            .into_iter()
            .filter(|_| change.kind == ChangeKind::Changed);
        let below = signatures
            .chain(labels::api_uses(change, usize::MAX))
            .map(|line| Strip::of("    ", Role::Text).then(&line));
        rows.extend(
            [labels::api_change(change)]
                .into_iter()
                .chain(below)
                .map(|line| PickerRow {
                    label: PickerLabel::Words(line),
                    remark: Strip::default(),
                    link: Link::to_change(change),
                }),
        );
    }
    Box::new(Picker::new("API changes".to_owned(), rows))
}

pub fn outline(outline: &Outline, known: &Known) -> Box<dyn Dialog> {
    let definitions = &outline.definitions;
    let is_one_file = definitions
        .windows(2)
        .all(|pair| pair[0].place.file == pair[1].place.file);
    let row = |definition: &ChangedDefinition| {
        let mut label = labels::status_letter(definition.status)
            .and(&format!(" {}", definition.name), Role::Text);
        if !is_one_file {
            label.push(
                &format!("  {}", known.file(definition.place.file).path()),
                Role::Dim,
            );
        }
        PickerRow {
            label: PickerLabel::Words(label),
            remark: labels::counts(definition.lines, '−'),
            link: Link::To(FileGoal::line(definition.place)),
        }
    };
    let count = |status| {
        grouped(
            definitions
                .iter()
                .filter(|definition| definition.status == status)
                .count(),
        )
    };
    let mut title = format!(
        "Outline: {} added, {} removed, {} changed",
        count(Status::Added),
        count(Status::Deleted),
        count(Status::Changed)
    );
    if outline.unparsed > 0 {
        title += &format!("; {} not parsed", counted(outline.unparsed, "file"));
    }
    Box::new(Picker::new(title, definitions.iter().map(row).collect()))
}

pub fn patterns(known: &Known) -> Box<dyn Dialog> {
    let row = |(index, pattern)| PickerRow {
        label: PickerLabel::Words(labels::pattern(pattern, 36)),
        remark: Strip::of(&labels::pattern_counts(pattern), Role::Dim),
        link: Link::Pattern(index),
    };
    let rows = known.patterns().map(row).collect();
    Box::new(Picker::new("Repeated edits".to_owned(), rows))
}

/// Each row of the pattern itself leads to its first place.
pub fn occurrences(heading: ListHeading, excerpts: Vec<Excerpt>, known: &Known) -> Box<dyn Dialog> {
    let mut rows = Vec::new();
    if let Some(first) = excerpts.first() {
        let link = Link::To(FileGoal::byte(
            first.occurrence.place,
            first.occurrence.byte,
        ));
        let lines = heading
            .lines
            .into_iter()
            .flat_map(|line| line.wrapped(WRAP_COLUMNS));
        rows.extend(lines.map(|line| PickerRow {
            label: PickerLabel::Words(line),
            remark: Strip::default(),
            link: link.clone(),
        }));
    }

    let row = |Excerpt { occurrence, text }| {
        let place = labels::place(&known.review.comparison, occurrence.place);
        let place = Strip::of(&place, Role::Accent).abridged(PLACE_COLUMNS);
        let words = place
            .and(
                if occurrence.place.side == Side::Old {
                    " old"
                } else {
                    ""
                },
                Role::Removed,
            )
            .and(&format!("  {text}"), Role::Text);
        let remark = if occurrence.is_folded {
            Strip::default()
        } else {
            Strip::of("more changed", Role::Changed)
        };
        PickerRow {
            label: PickerLabel::Words(words),
            remark,
            link: Link::To(FileGoal::byte(occurrence.place, occurrence.byte)),
        }
    };
    rows.extend(excerpts.into_iter().map(row));
    Box::new(Picker::of_lines(heading.title, rows))
}

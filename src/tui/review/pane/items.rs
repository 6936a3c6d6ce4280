//! The rows of a file, with the facts, findings, twins and notes that stand between them.

use std::collections::BTreeMap;

use super::{Goal, Pane, View};
use crate::analysis::findings::Severity;
use crate::analysis::repeats::{Folds, Settled, Twin};
use crate::base::side::{Pair, Side};
use crate::compare::{Place, Status};
use crate::view::{self, Medium, Outline, Role, Row};

pub enum Item {
    Row(Row),
    /// Something about the whole file.
    Fact(Role, String),
    /// A finding or a note, under its line.
    Remark(Mark, String),
    Twin(Twin),
}

#[derive(Clone, Copy)]
pub enum Mark {
    Finding(Severity),
    Note,
}

impl Item {
    pub fn row(&self) -> Option<&Row> {
        if let Item::Row(row) = self {
            Some(row)
        } else {
            None
        }
    }

    pub fn anchor(&self) -> Option<Goal> {
        match self.row()? {
            Row::Code(code) => {
                let side = code.main_side();
                Some(Goal::Byte(
                    side,
                    code.at[side],
                    code.part.as_ref().map_or(0, |part| part[side].shown.start),
                ))
            }
            Row::Gap(gap) => {
                let side = if gap.lines.new.is_empty() {
                    Side::Old
                } else {
                    Side::New
                };
                Some(Goal::line(side, gap.lines[side].start))
            }
            Row::Header(_) => None,
        }
    }

    /// Whether it stands for that line, from that byte or an earlier one.
    pub fn covers(&self, side: Side, line: u32, byte: usize) -> bool {
        match self.row() {
            Some(Row::Code(code)) => {
                code.line(side) == Some(line)
                    && code
                        .part
                        .as_ref()
                        .is_none_or(|part| part[side].covers.start <= byte)
            }
            Some(Row::Gap(gap)) => gap.lines[side].contains(&line),
            _ => false,
        }
    }

    /// Byte 0 asks for the line alone.
    pub fn shows(&self, side: Side, line: u32, byte: usize) -> bool {
        let Some(Row::Code(code)) = self.row() else {
            return false;
        };
        code.line(side) == Some(line)
            && (byte == 0
                || code
                    .part
                    .as_ref()
                    .is_none_or(|part| part[side].shown.contains(&byte)))
    }
}

impl<'a> View<'a> {
    pub(super) fn folds(self, pane: &Pane) -> Option<&'a Folds> {
        self.known
            .review
            .ready_repeats(self.context.preferences.whitespace)?
            .of(pane.file)
    }
}

/// Findings and notes. `None` holds those on the whole file.
type ByLine = BTreeMap<Option<(Side, u32)>, Vec<(Mark, String)>>;

impl Pane {
    fn remarks(&self, view: View<'_>) -> ByLine {
        let (review, mut remarks) = (&view.known.review, BTreeMap::<_, Vec<_>>::new());
        let has_line = |&(side, line): &(Side, u32)| {
            self.document()
                .is_some_and(|document| line < document.texts[side].line_count())
        };
        let path = review.comparison[self.file].path();
        for finding in review
            .ready_findings()
            .unwrap_or_default()
            .iter()
            .filter(|finding| finding.path.as_ref() == Some(path))
        {
            let text = format!("{} {}: {}", finding.severity, finding.rule, finding.message);
            remarks
                .entry(finding.line.map(|line| (Side::New, line)).filter(has_line))
                .or_default()
                .push((Mark::Finding(finding.severity), text));
        }
        let [first, last] = [(Side::Old, 0), (Side::New, u32::MAX)].map(|(side, line)| Place {
            file: self.file,
            side,
            line,
        });
        for (place, note) in view.known.remarks.notes.range(first..=last) {
            remarks
                .entry(Some((place.side, place.line)).filter(has_line))
                .or_default()
                .push((Mark::Note, note.clone()));
        }
        remarks
    }

    pub(super) fn make_items(&mut self, view: View<'_>, context: u32) {
        let file = &view.known.review.comparison[self.file];
        let preferences = &view.context.preferences;
        let mut remarks = self.remarks(view);
        let remark = |(mark, text)| Item::Remark(mark, text);
        let mut items: Vec<Item> = file
            .facts(preferences.whitespace)
            .iter()
            .map(|fact| Item::Fact(Role::Changed, fact.to_string()))
            .collect();
        items.extend(remarks.remove(&None).into_iter().flatten().map(remark));
        let folds = view.folds(self);
        if preferences.is_folding
            && folds.is_some_and(|folds| folds.settled == Some(Settled::Record))
        {
            items.push(Item::Fact(Role::Dim, "it agrees with the files".to_owned()));
        }
        match (&self.loaded, file.status) {
            (Some(Err(error)), _) => items.push(Item::Fact(Role::High, error.to_string())),
            (_, Status::Unchanged) => {
                items.push(Item::Fact(Role::Dim, "this file is unchanged".to_owned()))
            }
            (_, Status::Renamed)
                if items.is_empty() && file.counts(preferences.whitespace).sum() == 0 =>
            {
                items.push(Item::Fact(
                    Role::Dim,
                    "only moved; its content is the same".to_owned(),
                ));
            }
            _ => {}
        }
        let Some(document) = self.document() else {
            return self.items = items;
        };

        let around = |(side, line): (Side, u32)| {
            Pair::from_fn(|own| {
                if own == side {
                    line.saturating_sub(3)..line.saturating_add(4)
                } else {
                    0..0
                }
            })
        };
        let only = |&(side, line): &(Side, u32)| {
            Pair::from_fn(|own| if own == side { line..line + 1 } else { 0..0 })
        };
        let mut opened = self.opened.clone();
        opened.extend(self.revealed.map(|(side, line, _)| around((side, line))));
        opened.extend(remarks.keys().flatten().map(only));
        let folding = folds.filter(|_| preferences.is_folding);
        if file.status == Status::Unchanged || (context == u32::MAX && folding.is_none()) {
            opened = vec![Pair::new(0..0, 0..u32::MAX)];
        }
        let mut whole_lines = self.whole_lines.clone();
        whole_lines.extend(
            self.revealed
                .filter(|(.., is_whole)| *is_whole)
                .map(|(side, line, _)| (side, line)),
        );
        let rows = Outline {
            medium: Medium::Screen,
            layout: view.layout,
            context,
            folds: folding,
            opened: &opened,
        }
        .rows(document);

        for row in view::split_long_lines(rows, document, &whole_lines) {
            let Row::Code(code) = &row else {
                items.push(Item::Row(row));
                continue;
            };
            let starting = code.lines().filter(|(side, _)| {
                code.part
                    .as_ref()
                    .is_none_or(|part| part[*side].covers.start == 0)
            });
            let mut below = Vec::new();
            for (side, line) in starting {
                let twin = folds
                    .filter(|_| code.is_change())
                    .and_then(|folds| folds.twin_at(side, line));
                items.extend(
                    twin.filter(|twin| twin.lines.start == line)
                        .cloned()
                        .map(Item::Twin),
                );
                below.extend(
                    remarks
                        .remove(&Some((side, line)))
                        .into_iter()
                        .flatten()
                        .map(remark),
                );
            }
            items.push(Item::Row(row));
            items.append(&mut below);
        }
        self.items = items;
    }
}

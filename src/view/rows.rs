//! Decides which lines of a file are shown, and in what order. Whatever is left out gets a counted row.

use std::ops::Range;

use super::Document;
use super::long_lines::Part;
use crate::analysis::repeats::{Folds, Twin};
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::diff::{self, GitHeadings, Hunk, Slot, SlotKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Split,
    Unified,
}

#[derive(Clone, Debug)]
pub enum Row {
    /// `@@ -1,2 +1,3 @@` and its section.
    Header(Box<(String, String)>),
    Gap(Box<Gap>),
    Code(CodeRow),
}

#[derive(Clone, Debug)]
pub struct Gap {
    /// Where it begins and ends in both files.
    pub lines: Pair<Range<u32>>,
    pub unchanged: usize,
    pub folded: usize,
    pub twins: Vec<Twin>,
}

#[derive(Clone, Debug)]
pub struct CodeRow {
    /// As in a `Slot`. The lines of a `Same` or `Replaced` row belong together.
    pub at: Pair<u32>,
    pub kind: SlotKind,
    /// The sides that have a line in this row.
    pub shows: Pair<bool>,
    /// Set if the row holds only a part of a long line.
    pub part: Option<Box<Pair<Part>>>,
}

impl CodeRow {
    fn of(slot: Slot) -> Self {
        CodeRow {
            at: slot.at,
            kind: slot.kind,
            shows: Pair::from_fn(|side| slot.line(side).is_some()),
            part: None,
        }
    }

    pub fn line(&self, side: Side) -> Option<u32> {
        self.shows[side].then_some(self.at[side])
    }

    pub fn lines(&self) -> impl Iterator<Item = (Side, u32)> {
        Side::BOTH
            .into_iter()
            .filter_map(|side| Some((side, self.line(side)?)))
    }

    /// The side that stands for the row: the new one if it has a line.
    pub fn main_side(&self) -> Side {
        if self.shows.new { Side::New } else { Side::Old }
    }

    /// Whether this part of a long line follows a stretch that is not shown.
    pub fn is_after_shrunk_stretch(&self) -> bool {
        self.part.as_ref().is_some_and(|part| {
            let part = &part[self.main_side()];
            part.covers.start > 0 && part.shown.start > part.covers.start
        })
    }

    pub fn is_change(&self) -> bool {
        self.kind != SlotKind::Same
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Hunks have headers, and are exactly git's.
    Page,
    /// Gaps have rows of their own, so there are no headers, and a gap of one line is that line.
    Screen,
}

pub struct Outline<'a> {
    pub medium: Medium,
    pub layout: Layout,
    pub context: u32,
    /// Set to leave out what repeats.
    pub folds: Option<&'a Folds>,
    /// Lines that are shown whether or not they are near a change, or folded.
    pub opened: &'a [Pair<Range<u32>>],
}

impl Outline<'_> {
    /// A header before each run of shown lines, and a gap for each run of others.
    pub fn rows(&self, document: &Document) -> Vec<Row> {
        let separated = self
            .folds
            .map(|folds| separate_twins(&document.slots, folds));
        let slots = separated.as_deref().unwrap_or(&document.slots);
        let is_folded = |slot: Slot| {
            let lines = || {
                Side::BOTH
                    .into_iter()
                    .filter_map(|side| Some((side, slot.changed_line(side)?)))
            };
            self.folds
                .is_some_and(|folds| lines().all(|(side, line)| folds.is_folded(side, line)))
        };
        let mut shown = diff::shown_near_changes(slots, self.context, |slot| !is_folded(slot));
        for (opened, side) in self
            .opened
            .iter()
            .flat_map(|opened| Side::BOTH.map(|side| (opened, side)))
        {
            let [start, end] = [opened[side].start, opened[side].end]
                .map(|line| slots.partition_point(|slot| slot.end()[side] <= line));
            (start..end)
                .filter(|&index| slots[index].line(side).is_some())
                .for_each(|index| shown[index] = true);
        }

        let mut sections = GitHeadings::new(|line| document.texts.old.line(line).as_bytes());
        let mut rows = Vec::new();
        for stretch in diff::stretches(&shown) {
            let hunk = Hunk {
                slots: &slots[stretch.slots],
            };
            let is_lone_line =
                self.medium == Medium::Screen && matches!(hunk.slots, [slot] if !slot.is_change());
            if !stretch.is_shown && !is_lone_line {
                rows.push(Row::Gap(Box::new(self.gap(hunk))));
                continue;
            }
            // Folded lines alone do not begin a new hunk.
            let goes_on =
                rows.len() > 1 && matches!(rows.last(), Some(Row::Gap(gap)) if gap.unchanged == 0);
            rows.extend((self.medium == Medium::Page && !goes_on).then(|| {
                Row::Header(Box::new((
                    hunk.to_string(),
                    text::with_stray_bytes(sections.of(hunk)).into_owned(),
                )))
            }));
            for run in hunk
                .slots
                .chunk_by(|one, other| one.is_change() == other.is_change())
            {
                match self.layout {
                    _ if !run[0].is_change() => {
                        rows.extend(run.iter().map(|&slot| Row::Code(CodeRow::of(slot))))
                    }
                    Layout::Unified => add_stacked(&mut rows, run),
                    Layout::Split => add_facing(&mut rows, run),
                }
            }
        }
        rows
    }

    fn gap(&self, hidden: Hunk<'_>) -> Gap {
        let lines = hidden.lines();
        let unchanged = hidden.slots.iter().filter(|slot| !slot.is_change()).count();
        let folded = lines.as_ref().map(|lines| lines.len() - unchanged).sum();
        let twins = self
            .folds
            .filter(|_| folded > 0)
            .map_or(&[][..], |folds| &folds.twins);
        let inside = |side: Side| {
            let [start, end] = [lines[side].start, lines[side].end].map(|line| {
                twins.partition_point(|twin| (twin.side, twin.lines.start) < (side, line))
            });
            &twins[start..end]
        };
        Gap {
            twins: [inside(Side::Old), inside(Side::New)].concat(),
            lines,
            unchanged,
            folded,
        }
    }
}

/// A line that folds as part of a twin does so without the line that it faces.
fn separate_twins(slots: &[Slot], folds: &Folds) -> Vec<Slot> {
    let is_torn = |slot: &Slot| {
        slot.kind == SlotKind::Replaced
            && Pair::from_fn(|side| folds.is_folded(side, slot.at[side])).differs()
    };
    let mut separated = Vec::with_capacity(slots.len());
    for run in slots.chunk_by(|one, other| one.is_change() && other.is_change()) {
        if !run.iter().any(is_torn) {
            separated.extend_from_slice(run);
            continue;
        }
        // All removed lines, then all added ones, so that a twin stays in one piece.
        let start = run[0].at;
        let end = run[run.len() - 1].end();
        separated.extend((start.old..end.old).map(|old| Slot {
            at: Pair::new(old, start.new),
            kind: SlotKind::Removed,
        }));
        separated.extend((start.new..end.new).map(|new| Slot {
            at: Pair::new(end.old, new),
            kind: SlotKind::Added,
        }));
    }
    separated
}

fn add_stacked(rows: &mut Vec<Row>, changes: &[Slot]) {
    for side in Side::BOTH {
        let shows = Pair::from_fn(|shown| shown == side);
        rows.extend(
            changes
                .iter()
                .filter(|slot| slot.line(side).is_some())
                .map(|&slot| {
                    Row::Code(CodeRow {
                        shows,
                        ..CodeRow::of(slot)
                    })
                }),
        );
    }
}

/// Removed and added lines that are not alike share rows too, to save height.
fn add_facing(rows: &mut Vec<Row>, changes: &[Slot]) {
    let mut unfaced = rows.len()..rows.len();
    for &slot in changes {
        if slot.kind == SlotKind::Added
            && let Some(Row::Code(row)) = unfaced.next().and_then(|index| rows.get_mut(index))
        {
            (row.at.new, row.shows.new) = (slot.at.new, true);
            continue;
        }
        rows.push(Row::Code(CodeRow::of(slot)));
        unfaced = if slot.kind == SlotKind::Removed {
            unfaced.start..rows.len()
        } else {
            rows.len()..rows.len()
        };
    }
}

//! Decides which lines of a file are shown, and in what order. Whatever is left out gets a counted row.

use std::ops::Range;

use super::document::Document;
use super::row::{CodeRow, Gap, HunkHeader, Row};
use crate::analysis::aside::AsideLines;
use crate::analysis::repeats::Folds;
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text;
use crate::diff::{self, GitHeadings, Hunk, Slot, SlotKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Split,
    Unified,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Hunks have headers, and are exactly git's.
    Page,
    /// Gaps have rows of their own, so there are no headers, and a gap of one line is that line.
    Screen,
}

pub struct RowPlan<'a> {
    pub medium: Medium,
    pub layout: Layout,
    pub context: u32,
    /// Set to leave out what repeats.
    pub folds: Option<&'a Folds>,
    pub aside: Option<&'a AsideLines>,
    /// Lines that are shown whether or not they are near a change, or folded.
    pub opened: &'a [Pair<Range<u32>>],
}

impl RowPlan<'_> {
    /// A header before each run of shown lines, and a gap for each run of others.
    pub fn rows(&self, document: &Document) -> Vec<Row> {
        let separated =
            (self.folds.is_some() || self.aside.is_some()).then(|| self.separated(&document.slots));
        let slots = separated.as_deref().unwrap_or(&document.slots);
        let shown = self.shown(slots);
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
            if self.medium == Medium::Page && !goes_on {
                let section = text::with_stray_bytes(sections.of(hunk)).into_owned();
                rows.push(Row::Header(Box::new(HunkHeader {
                    ranges: hunk.to_string(),
                    section,
                })));
            }
            self.add_code(&mut rows, hunk);
        }
        rows
    }

    /// For each slot, whether it gets a row.
    fn shown(&self, slots: &[Slot]) -> Vec<bool> {
        let mut shown = diff::shown_near_changes(slots, self.context, |slot| !self.is_folded(slot));
        for opened in self.opened {
            for side in Side::BOTH {
                let slot_of = |line| slots.partition_point(|slot| slot.end()[side] <= line);
                for index in slot_of(opened[side].start)..slot_of(opened[side].end) {
                    shown[index] |= slots[index].line(side).is_some();
                }
            }
        }
        shown
    }

    fn is_folded(&self, slot: Slot) -> bool {
        Side::BOTH.into_iter().all(|side| {
            slot.changed_line(side)
                .is_none_or(|line| self.hides(side, line))
        })
    }

    fn hides(&self, side: Side, line: u32) -> bool {
        self.folds.is_some_and(|folds| folds.is_folded(side, line)) || self.is_aside(side, line)
    }

    fn is_aside(&self, side: Side, line: u32) -> bool {
        self.aside
            .is_some_and(|aside| aside.reason(side, line).is_some())
    }

    fn add_code(&self, rows: &mut Vec<Row>, hunk: Hunk<'_>) {
        for run in hunk
            .slots
            .chunk_by(|one, other| one.is_change() == other.is_change())
        {
            if !run[0].is_change() {
                rows.extend(run.iter().map(|&slot| Row::Code(CodeRow::of(slot))));
            } else if self.layout == Layout::Unified {
                add_stacked(rows, run);
            } else {
                add_facing(rows, run);
            }
        }
    }

    fn gap(&self, hidden: Hunk<'_>) -> Gap {
        let lines = hidden.lines();
        let unchanged = hidden.slots.iter().filter(|slot| !slot.is_change()).count();
        let set_aside = self.aside.map_or(0, |_| {
            Pair::from_fn(|side| {
                lines[side]
                    .clone()
                    .filter(|&line| self.is_aside(side, line))
                    .count()
            })
            .sum()
        });
        let folded = lines.as_ref().map(|lines| lines.len() - unchanged).sum() - set_aside;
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
            set_aside,
        }
    }

    /// A line that is left out goes without the line that it faces.
    fn separated(&self, slots: &[Slot]) -> Vec<Slot> {
        let is_torn = |slot: &Slot| {
            slot.kind == SlotKind::Replaced
                && Pair::from_fn(|side| self.hides(side, slot.at[side])).differs()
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
}

fn add_stacked(rows: &mut Vec<Row>, changes: &[Slot]) {
    for side in Side::BOTH {
        let shows = Pair::from_fn(|shown| shown == side);
        for &slot in changes.iter().filter(|slot| slot.line(side).is_some()) {
            rows.push(Row::Code(CodeRow {
                shows,
                ..CodeRow::of(slot)
            }));
        }
    }
}

/// Removed and added lines that are not alike share rows too, to save height.
fn add_facing(rows: &mut Vec<Row>, changes: &[Slot]) {
    let mut unfaced = rows.len()..rows.len();
    for &slot in changes {
        if slot.kind == SlotKind::Added
            && let Some(Row::Code(row)) = unfaced.next().and_then(|index| rows.get_mut(index))
        {
            row.at.new = slot.at.new;
            row.shows.new = true;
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

/// A line and `reach` more each way, on its side alone.
pub fn around(at: SideLine, reach: u32) -> Pair<Range<u32>> {
    let mut lines = Pair::new(0..0, 0..0);
    lines[at.side] = at.line.saturating_sub(reach)..at.line.saturating_add(reach + 1);
    lines
}

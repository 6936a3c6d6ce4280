//! The rows of a file, with the facts, findings, twins and notes that stand between them.

use std::ops::Range;

use crate::analysis::repeats::Twin;
use crate::base::side::{Side, SideLine, TextPoint};
use crate::tui::keys::Direction;
use crate::tui::review::action::Goal;
use crate::view::{Annotation, CodeRow, Role, Row};

pub enum PaneItem {
    Row(Row),
    /// Something about the whole file.
    Fact(Role, String),
    /// It stands under its line.
    Annotation(Annotation),
    Twin(Twin),
}

impl PaneItem {
    pub fn row(&self) -> Option<&Row> {
        match self {
            PaneItem::Row(row) => Some(row),
            _ => None,
        }
    }

    pub fn code(&self) -> Option<&CodeRow> {
        self.row()?.code()
    }

    /// A goal that leads back here, however the rows are laid out by then.
    fn anchor(&self) -> Option<Goal> {
        match self.row()? {
            Row::Code(code) => {
                let side = code.main_side();
                Some(Goal::Point(TextPoint {
                    line: SideLine::new(side, code.at[side]),
                    byte: code.part.as_ref().map_or(0, |part| part[side].shown.start),
                }))
            }
            Row::Gap(gap) => {
                let side = if gap.lines.new.is_empty() {
                    Side::Old
                } else {
                    Side::New
                };
                Some(Goal::start_of_line(side, gap.lines[side].start))
            }
            Row::Header(_) => None,
        }
    }

    /// Whether it stands for that line, from that byte or an earlier one.
    fn covers(&self, point: TextPoint) -> bool {
        let SideLine { side, line } = point.line;
        match self.row() {
            Some(Row::Code(code)) if code.line(side) == Some(line) => code
                .part
                .as_ref()
                .is_none_or(|part| part[side].covers.start <= point.byte),
            Some(Row::Gap(gap)) => gap.lines[side].contains(&line),
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct PaneItems(pub Vec<PaneItem>);

impl PaneItems {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, index: usize) -> Option<&PaneItem> {
        self.0.get(index)
    }

    /// `items` may reach past the end.
    pub fn rows_in(&self, items: Range<usize>) -> impl Iterator<Item = &Row> {
        self.0
            .iter()
            .take(items.end)
            .skip(items.start)
            .filter_map(PaneItem::row)
    }

    pub fn position_of(&self, goal: Goal) -> usize {
        let last = self.len().saturating_sub(1);
        let mut hunks = (0..self.len()).filter(|&item| self.starts_hunk(item));
        match goal {
            Goal::Start => 0,
            Goal::End => last,
            Goal::FirstChange => hunks.next().unwrap_or(0),
            Goal::LastChange => hunks.next_back().unwrap_or(0),
            Goal::Point(point) | Goal::Raw(point) => self
                .0
                .iter()
                .rposition(|item| item.covers(point))
                .unwrap_or(last),
        }
    }

    /// Byte 0 asks for the line alone.
    pub fn shows(&self, point: TextPoint) -> bool {
        let SideLine { side, line } = point.line;
        let item = self.get(self.position_of(Goal::Point(point)));
        let Some(code) = item.and_then(PaneItem::code) else {
            return false;
        };
        let has_byte = code
            .part
            .as_ref()
            .is_none_or(|part| part[side].shown.contains(&point.byte));
        code.line(side) == Some(line) && (point.byte == 0 || has_byte)
    }

    pub fn next_hunk(&self, from: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Forward => (from + 1..self.len()).find(|&item| self.starts_hunk(item)),
            Direction::Backward => (0..from).rfind(|&item| self.starts_hunk(item)),
        }
    }

    /// Whether this is the first change after unchanged text.
    fn starts_hunk(&self, item: usize) -> bool {
        let Some(code) = self.0[item].code().filter(|code| code.is_change()) else {
            return false;
        };
        let previous = self.0[..item].iter().rev().find_map(PaneItem::row);
        code.is_after_shrunk_stretch()
            || !previous.and_then(Row::code).is_some_and(CodeRow::is_change)
    }

    /// That of the item, or of the nearest row above it.
    pub fn anchor_at(&self, item: usize) -> Goal {
        self.0
            .iter()
            .take(item + 1)
            .rev()
            .find_map(PaneItem::anchor)
            .unwrap_or(Goal::Start)
    }
}

//! One side of a row of code.

use std::ops::Range;

use crate::analysis::repeats::Folds;
use crate::base::side::{Side, SideLine};
use crate::base::text;
use crate::view::document::Document;
use crate::view::role::Role;
use crate::view::row::{CodeRow, LinePart};
use crate::view::strip::Strip;

pub struct HalfRow<'a> {
    pub row: &'a CodeRow,
    pub at: SideLine,
    /// The whole line, of which the row may hold only a part.
    pub line: &'a str,
    pub part: LinePart,
}

impl<'a> HalfRow<'a> {
    pub fn new(document: &'a Document, row: &'a CodeRow, side: Side) -> Self {
        let line = document.line(side, row.at[side]);
        let part = match &row.part {
            Some(parts) => parts[side].clone(),
            None => LinePart {
                covers: 0..line.len(),
                shown: 0..line.len(),
            },
        };
        HalfRow {
            row,
            at: SideLine::new(side, row.at[side]),
            line,
            part,
        }
    }

    pub fn shown(&self) -> &'a str {
        &self.line[self.part.shown.clone()]
    }

    /// What lies under the whole of it.
    pub fn tint(&self, folds: Option<&Folds>) -> Role {
        if !self.row.is_change() {
            return Role::Text;
        }
        let is_twin =
            folds.is_some_and(|folds| folds.twin_at(self.at.side, self.at.line).is_some());
        match self.at.side {
            Side::Old if is_twin => Role::TwinRemovedLine,
            Side::New if is_twin => Role::TwinAddedLine,
            Side::Old => Role::RemovedLine,
            Side::New => Role::AddedLine,
        }
    }

    /// Counts what is left out before the shown bytes.
    pub fn shrunk_start(&self) -> Strip {
        self.shrunk(self.part.covers.start..self.part.shown.start)
    }

    /// Counts what is left out after them.
    pub fn shrunk_end(&self) -> Strip {
        self.shrunk(self.part.shown.end..self.part.covers.end)
    }

    fn shrunk(&self, hidden: Range<usize>) -> Strip {
        match self.line[hidden].chars().count() {
            0 => Strip::default(),
            count => Strip::of(
                &format!("⋯ {} ⋯", text::counted(count, "character")),
                Role::Gap,
            ),
        }
    }
}

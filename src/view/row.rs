//! The rows that a file is laid out in.

use std::ops::Range;

use super::role::Role;
use super::strip::Strip;
use crate::analysis::repeats::Twin;
use crate::base::side::{Pair, Side, SideLine};
use crate::diff::{Slot, SlotKind};

#[derive(Clone, Debug)]
pub enum Row {
    Header(Box<HunkHeader>),
    Gap(Box<Gap>),
    Code(CodeRow),
}

impl Row {
    pub fn code(&self) -> Option<&CodeRow> {
        match self {
            Row::Code(code) => Some(code),
            _ => None,
        }
    }
}

/// `@@ -1,2 +1,3 @@`, and the heading of its section.
#[derive(Clone, Debug)]
pub struct HunkHeader {
    pub ranges: String,
    pub section: String,
}

impl HunkHeader {
    pub fn strip(&self) -> Strip {
        let HunkHeader { ranges, section } = self;
        let mut line = Strip::of(ranges, Role::Accent);
        if !section.is_empty() {
            line.push(" ", Role::Text);
            line.push_code(section, Role::Dim, None);
        }
        line
    }
}

impl Gap {
    pub fn has_changes(&self) -> bool {
        self.folded + self.set_aside > 0
    }
}

/// Lines that are left out.
#[derive(Clone, Debug)]
pub struct Gap {
    /// Where it begins and ends in both files.
    pub lines: Pair<Range<u32>>,
    pub unchanged: usize,
    pub folded: usize,
    pub set_aside: usize,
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
    pub part: Option<Box<Pair<LinePart>>>,
}

impl CodeRow {
    pub(super) fn of(slot: Slot) -> Self {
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

    pub fn lines(&self) -> impl Iterator<Item = SideLine> {
        Side::BOTH
            .into_iter()
            .filter_map(|side| Some(SideLine::new(side, self.line(side)?)))
    }

    /// The side that stands for the row: the new one if it has a line.
    pub fn main_side(&self) -> Side {
        if self.shows.new { Side::New } else { Side::Old }
    }

    /// Whether that side's line begins here, as opposed to in an earlier row.
    pub fn starts_line(&self, side: Side) -> bool {
        self.part
            .as_ref()
            .is_none_or(|part| part[side].covers.start == 0)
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

/// A piece of a long line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinePart {
    /// The bytes of the line that the row stands for.
    pub covers: Range<usize>,
    /// Those of them that it shows.
    pub shown: Range<usize>,
}

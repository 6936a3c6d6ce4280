//! Turns a row of code into styled rows of the screen or the page.

use std::ops::Range;

use super::code::{self, Layer};
use super::long_lines::Part;
use super::{CodeRow, Document, Layout, Role, Row, Strip, Theme};
use crate::analysis::repeats::Folds;
use crate::analysis::search::Query;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::diff::SlotKind;

const NO_NEWLINE: &str = "\\ No newline at end of file";

/// What happens to a line that is wider than its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// There is no column: the line is written as it is.
    Whole,
    Wrap,
    /// Cut, after this many columns were scrolled away.
    Scroll(usize),
}

#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub document: &'a Document,
    pub theme: &'a Theme,
    pub layout: Layout,
    pub width: usize,
    pub overflow: Overflow,
    pub tab_width: usize,
    pub has_numbers: bool,
    pub minus: &'static str,
    /// Colours twins, and while `is_folding`, emphasises only what no pattern explains.
    pub folds: Option<&'a Folds>,
    pub is_folding: bool,
    pub query: Option<&'a Query>,
    /// The side, line and byte of the match that the reader is at.
    pub current_match: Option<(Side, u32, usize)>,
}

/// The lines whose syntax a painter would use. An unchanged line is coloured once, for both sides.
pub fn lines_to_colour<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<(Side, u32)> {
    let code = rows.filter_map(|row| {
        if let Row::Code(code) = row {
            Some(code)
        } else {
            None
        }
    });
    code.flat_map(|row| {
        row.lines()
            .filter(|(side, _)| row.is_change() || *side == row.main_side())
    })
    .collect()
}

impl Painter<'_> {
    pub fn paint(&self, row: &CodeRow) -> Vec<Strip> {
        let emphasis = self.emphasis(row);
        if self.layout == Layout::Unified || self.document.only_side.is_some() {
            let side = self.document.only_side.unwrap_or(row.main_side());
            return self.column(row, side, &emphasis[side], self.width);
        }
        // Equal, so that an unchanged line wraps alike on both sides.
        let width = self.width.saturating_sub(1) / 2;
        let columns = Pair::from_fn(|side| {
            if row.shows[side] {
                self.column(row, side, &emphasis[side], width)
            } else {
                Vec::new()
            }
        });
        let line = |index: usize| {
            let cells = Pair::from_fn(|side| {
                let background = if row.shows[side] {
                    self.line_style(row, side)
                } else {
                    Role::Text
                };
                columns[side]
                    .get(index)
                    .cloned()
                    .unwrap_or_else(|| Strip::of(&" ".repeat(width), background))
            });
            cells.old.and("│", Role::Faint).then(&cells.new)
        };
        (0..columns.old.len().max(columns.new.len()))
            .map(line)
            .collect()
    }

    /// Appends the row as printed lines. Bare unified lines skip the styling, which would double the time of plain output.
    pub fn write(&self, row: &CodeRow, out: &mut String) {
        if !(self.overflow == Overflow::Whole && !self.has_numbers && self.theme.is_plain()) {
            return self
                .paint(row)
                .iter()
                .for_each(|line| line.write_line(self.theme, out));
        }
        let side = row.main_side();
        let number = row.at[row.main_side()];
        out.extend([
            self.sign(row, side).0,
            &text::escape_code(self.document.line(side, number)),
            "\n",
        ]);
        if self.document.texts[side].lacks_newline_after(number) {
            out.extend([NO_NEWLINE, "\n"]);
        }
    }

    /// How far the text of a line is from the left edge of its column's text.
    pub fn column_of(&self, row: &CodeRow, side: Side, byte: usize) -> usize {
        let line = self.document.line(side, row.at[side]);
        let part = self.part(row, side);
        let mut before = self.shrunk(line, part.covers.start..part.shown.start);
        let end = line.floor_char_boundary(byte.clamp(part.shown.start, part.shown.end));
        before.push_code(
            &line[part.shown.start..end],
            Role::Text,
            Some(self.tab_width),
        );
        before.width()
    }

    pub fn width_of(&self, row: &CodeRow, side: Side) -> usize {
        self.text(row, side, &Layer::new(), Strip::default())
            .width()
            + self.shrunk_end(row, side).width()
    }

    /// The columns in which a row has its line numbers.
    pub fn number_columns(&self, row: &CodeRow) -> Range<usize> {
        let one = self.document.number_width() + 1;
        match (self.document.only_side, self.layout, row.main_side()) {
            (None, Layout::Unified, _) => 0..2 * one,
            (None, Layout::Split, Side::New) => {
                self.width.div_ceil(2)..self.width.div_ceil(2) + one
            }
            _ => 0..one,
        }
    }

    /// The columns that text has, beside the gutter.
    pub fn text_width(&self) -> usize {
        let is_split = self.layout == Layout::Split && self.document.only_side.is_none();
        let column = if is_split {
            self.width.saturating_sub(1) / 2
        } else {
            self.width
        };
        let blank = CodeRow {
            at: Pair::default(),
            kind: SlotKind::Same,
            shows: Pair::default(),
            part: None,
        };
        column
            .saturating_sub(self.gutter(&blank, Side::New, true).width())
            .max(2)
    }

    fn part(&self, row: &CodeRow, side: Side) -> Part {
        let whole = 0..self.document.line(side, row.at[side]).len();
        row.part.as_ref().map_or_else(
            || Part {
                covers: whole.clone(),
                shown: whole,
            },
            |parts| parts[side].clone(),
        )
    }

    fn emphasis(&self, row: &CodeRow) -> Pair<Layer> {
        if row.kind != SlotKind::Replaced || self.theme.is_plain() {
            return Pair::default();
        }
        let unexplained = self
            .folds
            .filter(|_| self.is_folding)
            .and_then(|folds| folds.unexplained(row.at.new));
        let edits = unexplained.map_or_else(|| self.document.changed_words(row.at), Into::into);
        let lines = self.document.lines(row.at);
        // When nearly everything changed, emphasis says nothing.
        let is_rewritten = row.part.is_none() && unexplained.is_none() && {
            let changed: usize = edits
                .iter()
                .map(|edit| edit.old.len() + edit.new.len())
                .sum();
            edits.len() > 2 && changed * 10 > lines.map(|line| line.trim().len()).sum() * 8
        };
        Pair::from_fn(|side| {
            let role = if side == Side::Old {
                Role::RemovedWord
            } else {
                Role::AddedWord
            };
            let shown = self.part(row, side).shown;
            let first = if is_rewritten {
                edits.len()
            } else {
                edits.partition_point(|edit| edit[side].end < shown.start)
            };
            let mut layer = Layer::new();
            for bytes in edits[first..]
                .iter()
                .map(|edit| edit[side].clone())
                .take_while(|bytes| bytes.start < shown.end)
            {
                match layer.last_mut() {
                    _ if bytes.is_empty() => {}
                    // A lone space between changed words would only break them up.
                    Some((last, _)) if lines[side].get(last.end..bytes.start) == Some(" ") => {
                        last.end = bytes.end
                    }
                    _ => layer.push((bytes, role.into())),
                }
            }
            layer
        })
    }

    fn line_style(&self, row: &CodeRow, side: Side) -> Role {
        let is_twin = || {
            self.folds
                .is_some_and(|folds| folds.twin_at(side, row.at[side]).is_some())
        };
        match side {
            _ if !row.is_change() => Role::Text,
            Side::Old if is_twin() => Role::TwinRemovedLine,
            Side::New if is_twin() => Role::TwinAddedLine,
            Side::Old => Role::RemovedLine,
            Side::New => Role::AddedLine,
        }
    }

    fn sign(&self, row: &CodeRow, side: Side) -> (&'static str, Role) {
        match side {
            _ if !row.is_change() => (" ", Role::Dim),
            Side::Old => (self.minus, Role::Removed),
            Side::New => ("+", Role::Added),
        }
    }

    fn gutter(&self, row: &CodeRow, side: Side, is_first: bool) -> Strip {
        let is_tight = self.overflow == Overflow::Whole;
        let (sign, role) = self.sign(row, side);
        let mut gutter = Strip::default();
        let has_both =
            self.layout == Layout::Unified && (self.document.only_side.is_none() || is_tight);
        for numbered in Side::BOTH
            .into_iter()
            .filter(|&numbered| self.has_numbers && (has_both || numbered == side))
        {
            let number = row
                .line(numbered)
                .filter(|_| is_first)
                .map(|line| (line + 1).to_string())
                .unwrap_or_default();
            gutter.push(
                &format!("{number:>width$} ", width = self.document.number_width()),
                role,
            );
        }
        gutter.push(
            if is_first { sign } else { "↪" },
            if is_first { role } else { Role::Dim },
        );
        gutter
            .and(if is_tight { "" } else { " " }, Role::Text)
            .on(self.line_style(row, side))
    }

    fn shrunk(&self, line: &str, hidden: Range<usize>) -> Strip {
        match line[hidden].chars().count() {
            0 => Strip::default(),
            count => Strip::of(
                &format!("⋯ {} ⋯", text::counted(count, "character")),
                Role::Gap,
            ),
        }
    }

    fn text(&self, row: &CodeRow, side: Side, emphasis: &Layer, mut strip: Strip) -> Strip {
        let (number, Part { covers, shown }) = (row.at[side], self.part(row, side));
        let line = self.document.line(side, number);
        let base = self.line_style(row, side);
        let mut layers: Vec<Layer> = Vec::new();
        if !self.theme.is_plain() {
            let coloured_side = if row.is_change() {
                side
            } else {
                row.main_side()
            };
            let is_same_text = self
                .document
                .line(coloured_side, row.at[coloured_side])
                .len()
                == line.len();
            let classes = self
                .document
                .highlights
                .get(coloured_side, row.at[coloured_side])
                .filter(|_| is_same_text);
            layers.push(
                classes
                    .map_or(&[][..], |classes| classes)
                    .iter()
                    .map(|(bytes, class)| (bytes.clone(), (*class).into()))
                    .collect(),
            );
            layers.push(emphasis.clone());
            layers.push(self.matches(line, &shown, side, row));
            let hidden = text::hidden_characters(&line[shown.clone()])
                .map(|(at, hidden)| (shown.start + at, hidden.len_utf8()));
            layers.push(
                hidden
                    .map(|(at, length)| (at..at + length, Role::Escape.into()))
                    .collect(),
            );
        }
        strip.append(&self.shrunk(line, covers.start..shown.start));
        code::styled(
            line,
            shown.clone(),
            base.into(),
            &layers,
            (self.overflow != Overflow::Whole).then_some(self.tab_width),
            &mut strip,
        );
        strip
    }

    fn shrunk_end(&self, row: &CodeRow, side: Side) -> Strip {
        let part = self.part(row, side);
        self.shrunk(
            self.document.line(side, row.at[side]),
            part.shown.end..part.covers.end,
        )
    }

    fn matches(&self, line: &str, shown: &Range<usize>, side: Side, row: &CodeRow) -> Layer {
        let found = self
            .query
            .into_iter()
            .flat_map(|query| query.in_line(&line[shown.clone()]));
        let role = |bytes: Range<usize>| {
            let bytes = shown.start + bytes.start..shown.start + bytes.end;
            let is_current = self.current_match == Some((side, row.at[side], bytes.start));
            (
                bytes,
                if is_current {
                    Role::CurrentMatch
                } else {
                    Role::Match
                }
                .into(),
            )
        };
        found.map(role).collect()
    }

    fn column(&self, row: &CodeRow, side: Side, emphasis: &Layer, width: usize) -> Vec<Strip> {
        let part = self.part(row, side);
        let number = row.at[side];
        let is_line_end = part.covers.end == self.document.line(side, number).len();
        let lacks_newline = is_line_end && self.document.texts[side].lacks_newline_after(number);
        let gutter = self.gutter(row, side, part.covers.start == 0);
        if self.overflow == Overflow::Whole {
            let mut lines = vec![self.text(row, side, emphasis, gutter)];
            lines.extend(lacks_newline.then(|| Strip::of(NO_NEWLINE, Role::Dim)));
            return lines;
        }
        let text = self.text(row, side, emphasis, Strip::default());
        let room = width.saturating_sub(gutter.width()).max(2);
        let end = self.shrunk_end(row, side);
        let pieces = match self.overflow {
            Overflow::Scroll(scrolled) => vec![self.cut(&text.then(&end), scrolled, room)],
            _ => {
                // The count is not broken over two rows.
                let mut pieces = text.wrapped(room);
                match pieces.last_mut() {
                    Some(last) if last.width() + end.width() <= room || end.width() == 0 => {
                        last.append(&end)
                    }
                    _ => pieces.push(end),
                }
                pieces
            }
        };
        let indent = gutter.width();
        let gutters = [gutter]
            .into_iter()
            .chain(std::iter::repeat_with(|| self.gutter(row, side, false)));
        let background = self.line_style(row, side);
        let mut lines: Vec<Strip> = pieces
            .iter()
            .zip(gutters)
            .map(|(piece, gutter)| gutter.then(piece).fitted(width).on(background))
            .collect();
        if lacks_newline {
            lines.push(
                Strip::of(&format!("{:indent$}{NO_NEWLINE}", ""), Role::Dim)
                    .fitted(width)
                    .on(background),
            );
        }
        lines
    }

    /// With a sign at each edge where something is cut off.
    fn cut(&self, text: &Strip, scrolled: usize, room: usize) -> Strip {
        let is_cut_left = scrolled > 0 && text.width() > 0;
        let is_cut_right = text.width() > scrolled + room;
        let visible = text.columns(
            scrolled + usize::from(is_cut_left)..scrolled + room - usize::from(is_cut_right),
        );
        let sign = |is_cut: bool, sign| Strip::of(if is_cut { sign } else { "" }, Role::Heading);
        sign(is_cut_left, "‹")
            .then(&visible)
            .then(&sign(is_cut_right, "›"))
    }
}

//! Turns a row of code into styled rows of the screen or the page.

mod half_row;
mod layers;

use std::ops::Range;

use self::half_row::HalfRow;
use self::layers::Layer;
use super::document::Document;
use super::role::Role;
use super::row::{CodeRow, Row};
use super::row_plan::Layout;
use super::strip::Strip;
use super::theme::Theme;
use crate::analysis::repeats::Folds;
use crate::analysis::search::Query;
use crate::base::side::{Pair, Side, SideLine, TextPoint};
use crate::base::text;
use crate::diff::SlotKind;

pub const NO_NEWLINE: &str = "\\ No newline at end of file";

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
    /// Where the match that the reader is at begins.
    pub current_match: Option<TextPoint>,
}

/// Whether a row of the screen begins its line, or carries it on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gutter {
    Numbered,
    Continued,
}

/// The lines whose syntax a painter would use. An unchanged line is coloured once, for both sides.
pub fn lines_to_colour<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<SideLine> {
    rows.filter_map(Row::code)
        .flat_map(|row| {
            row.lines()
                .filter(|line| row.is_change() || line.side == row.main_side())
        })
        .collect()
}

impl Painter<'_> {
    pub fn paint(&self, row: &CodeRow) -> Vec<Strip> {
        let emphasis = self.emphasis(row);
        if !self.is_split() {
            let side = self.document.only_side.unwrap_or(row.main_side());
            return self.column(&self.half(row, side), &emphasis[side]);
        }
        let mut columns = Pair::from_fn(|side| {
            if row.shows[side] {
                self.column(&self.half(row, side), &emphasis[side])
            } else {
                Vec::new()
            }
        });
        let height = columns.old.len().max(columns.new.len());
        for side in Side::BOTH {
            columns[side].resize_with(height, || self.blank(row, side));
        }
        columns
            .old
            .into_iter()
            .zip(&columns.new)
            .map(|(old, new)| old.and("│", Role::Faint).then(new))
            .collect()
    }

    /// The code of a unified row, without a gutter.
    pub fn code(&self, row: &CodeRow) -> Strip {
        let side = row.main_side();
        let half = self.half(row, side);
        self.text(&half, &self.emphasis(row)[side], Strip::default())
            .then(&half.shrunk_end())
    }

    /// Appends the row as printed lines.
    pub fn write(&self, row: &CodeRow, out: &mut String) {
        if self.overflow == Overflow::Whole && !self.has_numbers && self.theme.is_plain() {
            self.write_bare(row, out);
        } else {
            for line in self.paint(row) {
                line.write_line(self.theme, out);
            }
        }
    }

    /// Skips the styling, which would double the time of plain output.
    fn write_bare(&self, row: &CodeRow, out: &mut String) {
        let side = row.main_side();
        let (sign, _) = self.sign(row, side);
        let code = text::escape_code(self.document.line(side, row.at[side]));
        out.extend([sign, &code, "\n"]);
        if self.document.texts[side].lacks_newline_after(row.at[side]) {
            out.extend([NO_NEWLINE, "\n"]);
        }
    }

    pub fn lacks_newline_after(&self, row: &CodeRow, side: Side) -> bool {
        let half = self.half(row, side);
        half.part.covers.end == half.line.len()
            && self.document.texts[side].lacks_newline_after(half.at.line)
    }

    /// How many columns of text come before that byte.
    pub fn column_of(&self, row: &CodeRow, side: Side, byte: usize) -> usize {
        let half = self.half(row, side);
        let shown = &half.part.shown;
        let end = half
            .line
            .floor_char_boundary(byte.clamp(shown.start, shown.end));
        let mut before = half.shrunk_start();
        before.push_code(
            &half.line[shown.start..end],
            Role::Text,
            Some(self.tab_width),
        );
        before.width()
    }

    pub fn width_of(&self, row: &CodeRow, side: Side) -> usize {
        let half = self.half(row, side);
        self.text(&half, &Layer::new(), Strip::default()).width() + half.shrunk_end().width()
    }

    /// The columns in which a row has its line numbers.
    pub fn number_columns(&self, row: &CodeRow) -> Range<usize> {
        let one = self.document.number_width() + 1;
        let middle = self.width.div_ceil(2);
        match (self.document.only_side, self.layout, row.main_side()) {
            (None, Layout::Unified, _) => 0..2 * one,
            (None, Layout::Split, Side::New) => middle..middle + one,
            _ => 0..one,
        }
    }

    /// The columns that the row's text has, beside the gutter.
    pub fn text_width(&self, row: &CodeRow) -> usize {
        let gutter = self.gutter(&self.half(row, row.main_side()), Gutter::Continued);
        self.room_beside(&gutter)
    }

    fn room_beside(&self, gutter: &Strip) -> usize {
        self.column_width().saturating_sub(gutter.width()).max(2)
    }

    fn is_split(&self) -> bool {
        self.layout == Layout::Split && self.document.only_side.is_none()
    }

    /// The same for both sides, so that an unchanged line wraps alike.
    fn column_width(&self) -> usize {
        if self.is_split() {
            self.width.saturating_sub(1) / 2
        } else {
            self.width
        }
    }

    fn half<'a>(&'a self, row: &'a CodeRow, side: Side) -> HalfRow<'a> {
        HalfRow::new(self.document, row, side)
    }

    /// Fills up the shorter of two columns.
    fn blank(&self, row: &CodeRow, side: Side) -> Strip {
        let tint = if row.shows[side] {
            self.half(row, side).tint(self.folds)
        } else {
            Role::Text
        };
        Strip::of(&" ".repeat(self.column_width()), tint)
    }

    fn emphasis(&self, row: &CodeRow) -> Pair<Layer> {
        if row.kind != SlotKind::Replaced || self.theme.is_plain() {
            return Pair::default();
        }
        let folds = self.folds.filter(|_| self.is_folding);
        let unexplained = folds.and_then(|folds| folds.unexplained(row.at.new));
        layers::changed_words(self.document, row, unexplained)
    }

    fn sign(&self, row: &CodeRow, side: Side) -> (&'static str, Role) {
        match side {
            _ if !row.is_change() => (" ", Role::Dim),
            Side::Old => (self.minus, Role::Removed),
            Side::New => ("+", Role::Added),
        }
    }

    fn gutter(&self, half: &HalfRow<'_>, kind: Gutter) -> Strip {
        let is_tight = self.overflow == Overflow::Whole;
        let has_both =
            self.layout == Layout::Unified && (self.document.only_side.is_none() || is_tight);
        let (sign, role) = self.sign(half.row, half.at.side);
        let width = self.document.number_width();
        let mut gutter = Strip::default();
        for side in Side::BOTH {
            if self.has_numbers && (has_both || side == half.at.side) {
                let number = match half.row.line(side) {
                    Some(line) if kind == Gutter::Numbered => (line + 1).to_string(),
                    _ => String::new(),
                };
                gutter.push(&format!("{number:>width$} "), role);
            }
        }
        match kind {
            Gutter::Numbered => gutter.push(sign, role),
            Gutter::Continued => gutter.push("↪", Role::Dim),
        }
        if !is_tight {
            gutter.push(" ", Role::Text);
        }
        gutter.on(half.tint(self.folds))
    }

    /// `strip`, then the code.
    fn text(&self, half: &HalfRow<'_>, emphasis: &Layer, mut strip: Strip) -> Strip {
        let mut all = Vec::new();
        if !self.theme.is_plain() {
            all = vec![
                layers::syntax(self.document, half),
                emphasis.clone(),
                layers::escapes(half),
            ];
            let changed = half.row.is_change().then_some(half.at.side);
            if let Some(query) = self.query.filter(|query| query.lines.admit(changed)) {
                all.push(layers::matches(half, query, self.current_match));
            }
        }
        let tab_width = (self.overflow != Overflow::Whole).then_some(self.tab_width);
        strip.append(&half.shrunk_start());
        layers::merge(
            half,
            half.tint(self.folds).into(),
            &all,
            tab_width,
            &mut strip,
        );
        strip
    }

    fn column(&self, half: &HalfRow<'_>, emphasis: &Layer) -> Vec<Strip> {
        let side = half.at.side;
        let lacks_newline = self.lacks_newline_after(half.row, side);
        let kind = if half.row.starts_line(side) {
            Gutter::Numbered
        } else {
            Gutter::Continued
        };
        let gutter = self.gutter(half, kind);
        if self.overflow == Overflow::Whole {
            let mut lines = vec![self.text(half, emphasis, gutter)];
            if lacks_newline {
                lines.push(Strip::of(NO_NEWLINE, Role::Dim));
            }
            return lines;
        }

        let text = self.text(half, emphasis, Strip::default());
        let room = self.room_beside(&gutter);
        let pieces = match self.overflow {
            Overflow::Scroll(scrolled) => vec![cut(&text.then(&half.shrunk_end()), scrolled, room)],
            _ => wrapped(text, half.shrunk_end(), room),
        };
        let indent = gutter.width();
        let gutters = std::iter::once(gutter).chain(std::iter::repeat_with(|| {
            self.gutter(half, Gutter::Continued)
        }));
        let mut lines: Vec<Strip> = pieces
            .iter()
            .zip(gutters)
            .map(|(piece, gutter)| gutter.then(piece))
            .collect();
        if lacks_newline {
            lines.push(Strip::of(&format!("{:indent$}{NO_NEWLINE}", ""), Role::Dim));
        }
        let tint = half.tint(self.folds);
        lines
            .into_iter()
            .map(|line| line.fitted(self.column_width()).on(tint))
            .collect()
    }
}

/// `end` follows the text, and is not broken over two rows.
fn wrapped(text: Strip, end: Strip, room: usize) -> Vec<Strip> {
    let mut pieces = text.wrapped(room);
    match pieces.last_mut() {
        Some(last) if last.width() + end.width() <= room || end.width() == 0 => last.append(&end),
        _ => pieces.push(end),
    }
    pieces
}

/// With a sign at each edge where something is cut off.
fn cut(text: &Strip, scrolled: usize, room: usize) -> Strip {
    let before = if scrolled > 0 && text.width() > 0 {
        "‹"
    } else {
        ""
    };
    let after = if text.width() > scrolled + room {
        "›"
    } else {
        ""
    };
    let before = Strip::of(before, Role::Heading);
    let after = Strip::of(after, Role::Heading);
    let visible = text.columns(scrolled + before.width()..scrolled + room - after.width());
    before.then(&visible).then(&after)
}

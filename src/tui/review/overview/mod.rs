//! The first screen: a page of rows, most of which lead somewhere.

mod page;

use ratatui::layout::Rect;

use super::Known;
use super::navigate::Target;
use crate::tui::canvas::{Canvas, list_row};
use crate::tui::context::Context;
use crate::tui::keys::{Direction, Motion};
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Strip};

const INDENT: &str = "  ";

#[derive(Default)]
pub struct Overview {
    lines: Vec<Line>,
    scroll: Scroll,
    /// Until the reader moves, the cursor stays on the first row, whatever arrives.
    has_moved: bool,
}

struct Line {
    text: Strip,
    target: Option<Target>,
    wraps: bool,
}

impl Line {
    fn rows(&self, area: Rect) -> Vec<Strip> {
        let room = usize::from(area.width)
            .saturating_sub(2 + 2 * INDENT.len())
            .max(8);
        let rows = if self.wraps {
            self.text.clone().wrapped(room)
        } else {
            vec![self.text.clone()]
        };
        let indent = |(index, row): (usize, Strip)| {
            Strip::of(&INDENT.repeat(if index == 0 { 0 } else { 2 }), Role::Text).then(&row)
        };
        rows.into_iter().enumerate().map(indent).collect()
    }
}

impl Overview {
    pub fn rebuild(&mut self, known: &Known, context: &Context) {
        let selected = self
            .lines
            .get(self.scroll.cursor.item)
            .map(|line| line.text.text().to_owned());
        self.lines = page::write(known, context);
        let same = self
            .lines
            .iter()
            .position(|line| Some(line.text.text()) == selected.as_deref());
        let first = self.lines.iter().position(|line| line.target.is_some());
        self.scroll.cursor.item =
            if self.has_moved { same } else { first }.unwrap_or(self.scroll.cursor.item);
    }

    fn with_extent<T>(&mut self, area: Rect, act: impl FnOnce(&mut Scroll, Extent<'_>) -> T) -> T {
        let height_of = |item: usize| self.lines[item].rows(area).len();
        act(
            &mut self.scroll,
            Extent {
                items: self.lines.len(),
                view_rows: area.height.into(),
                height_of: &height_of,
            },
        )
    }

    pub fn settle(&mut self, area: Rect) {
        if !self.has_moved {
            self.scroll.top = Default::default();
        }
        self.with_extent(area, Scroll::settle);
    }

    /// The cursor rests only on rows that lead somewhere. Returns whether anything moved.
    pub fn scroll_by(&mut self, motion: Motion, direction: Direction, area: Rect) -> bool {
        let before = (self.scroll.cursor.item, self.scroll.top);
        self.with_extent(area, |scroll, extent| {
            scroll.apply(motion, direction, extent)
        });
        let leads = |item: &usize| self.lines[*item].target.is_some();
        let here = self.scroll.cursor.item;
        let next = (here..self.lines.len()).find(leads);
        let previous = (0..self.lines.len().min(here + 1)).rfind(leads);
        let rest = if direction == Direction::Forward {
            next.or(previous)
        } else {
            previous.or(next)
        };
        self.scroll.cursor.item = rest.unwrap_or(here);
        self.has_moved = true;
        self.settle(area);
        before != (self.scroll.cursor.item, self.scroll.top)
    }

    /// Returns whether the row leads somewhere.
    pub fn click(&mut self, row: usize, area: Rect) -> bool {
        let spot = self.with_extent(area, |scroll, extent| extent.at_row(*scroll, row));
        let spot = spot.filter(|spot| self.lines[spot.item].target.is_some());
        spot.inspect(|&spot| (self.scroll.cursor, self.has_moved) = (spot, true))
            .is_some()
    }

    pub fn target(&self) -> Option<Target> {
        self.lines.get(self.scroll.cursor.item)?.target.clone()
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, selection: Role) {
        let rows = self
            .lines
            .iter()
            .enumerate()
            .skip(self.scroll.top.item)
            .flat_map(|(item, line)| {
                let selection =
                    (item == self.scroll.cursor.item && line.target.is_some()).then_some(selection);
                line.rows(area)
                    .into_iter()
                    .map(move |row| (item, list_row(row, area.width.into(), selection)))
            });
        let mut last = self.scroll.top.item;
        for (row, (item, strip)) in rows
            .skip(self.scroll.top.row)
            .take(area.height.into())
            .enumerate()
        {
            canvas.put(area, row, &strip);
            last = item;
        }
        canvas.put_scrollbar(area, self.scroll.top.item..last + 1, self.lines.len());
    }
}

//! The first screen: a page of rows, most of which lead somewhere.

mod api;
mod evidence;
mod kinds;
mod lines;
mod notes;
mod sections;

use ratatui::layout::Rect;

use self::lines::OverviewLine;
use super::action::{Action, Link};
use super::known::Known;
use crate::tui::canvas::{Canvas, list_row};
use crate::tui::keys::{Direction, Motion};
use crate::tui::scroll::{Extent, Movement, Scroll, Spot};
use crate::view::Role;

#[derive(Default)]
pub struct OverviewPage {
    lines: Vec<OverviewLine>,
    scroll: Scroll,
    /// Until the reader moves, the cursor stays on the first link, whatever arrives.
    has_moved: bool,
}

impl OverviewPage {
    pub fn rebuild(&mut self, known: &Known) {
        let lines = sections::write(known);
        let item = if self.has_moved {
            self.selected()
                .and_then(|selected| lines.iter().position(|line| line.stands_for(selected)))
        } else {
            lines.iter().position(|line| line.link.is_some())
        };
        self.scroll.cursor.item = item.unwrap_or(self.scroll.cursor.item);
        self.lines = lines;
    }

    fn selected(&self) -> Option<&OverviewLine> {
        self.lines.get(self.scroll.cursor.item)
    }

    /// Lends out the scroll position together with the heights of the lines.
    fn with_extent<T>(&mut self, area: Rect, act: impl FnOnce(&mut Scroll, Extent<'_>) -> T) -> T {
        let extent = Extent {
            items: self.lines.len(),
            view_rows: area.height.into(),
            height_of: &|item| self.lines[item].rows(area.width).len(),
        };
        act(&mut self.scroll, extent)
    }

    pub fn settle(&mut self, area: Rect) {
        if !self.has_moved {
            self.scroll.top = Spot::default();
        }
        self.with_extent(area, Scroll::settle);
    }

    /// The cursor rests only on links.
    pub fn scroll_by(&mut self, motion: Motion, direction: Direction, area: Rect) -> Movement {
        let before = (self.scroll.cursor.item, self.scroll.top);
        self.with_extent(area, |scroll, extent| {
            scroll.apply(motion, direction, extent)
        });
        self.scroll.cursor.item = self.nearest_link(direction);
        self.has_moved = true;
        self.settle(area);
        Movement::between(before, (self.scroll.cursor.item, self.scroll.top))
    }

    fn nearest_link(&self, direction: Direction) -> usize {
        let here = self.scroll.cursor.item;
        let is_link = |item: &usize| self.lines[*item].link.is_some();
        let next = (here..self.lines.len()).find(is_link);
        let previous = (0..self.lines.len().min(here + 1)).rfind(is_link);
        let nearest = match direction {
            Direction::Forward => next.or(previous),
            Direction::Backward => previous.or(next),
        };
        nearest.unwrap_or(here)
    }

    pub fn click(&mut self, row: usize, area: Rect) -> Action {
        match self.with_extent(area, |scroll, extent| extent.at_row(*scroll, row)) {
            Some(spot) if self.lines[spot.item].link.is_some() => {
                self.scroll.cursor = spot;
                self.has_moved = true;
                self.open()
            }
            _ => Action::Nothing,
        }
    }

    pub fn link(&self) -> Option<&Link> {
        self.selected()?.link.as_ref()
    }

    pub fn open(&self) -> Action {
        self.link().cloned().map_or(Action::Nothing, Action::Follow)
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, selection: Role) {
        canvas.put_items(area, self.scroll.top, self.lines.len(), |item| {
            let line = &self.lines[item];
            let is_selected = item == self.scroll.cursor.item && line.link.is_some();
            let selection = is_selected.then_some(selection);
            line.rows(area.width)
                .into_iter()
                .map(|row| list_row(row, area.width.into(), selection))
                .collect()
        });
    }
}

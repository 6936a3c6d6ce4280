//! A cursor and a view over items of any height. Only the items near the view are ever measured.

use super::keys::{Direction, Motion};

const WHEEL_ROWS: usize = 3;

/// One row of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub item: usize,
    pub row: usize,
}

impl Spot {
    pub fn start_of(item: usize) -> Self {
        Spot { item, row: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    Moved,
    /// There was nothing further that way.
    AtEdge,
}

impl Movement {
    pub fn between<T: PartialEq>(before: T, after: T) -> Self {
        if before == after {
            Movement::AtEdge
        } else {
            Movement::Moved
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scroll {
    pub cursor: Spot,
    pub top: Spot,
}

/// What is scrolled through.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    pub items: usize,
    pub view_rows: usize,
    pub height_of: &'a dyn Fn(usize) -> usize,
}

impl Extent<'_> {
    /// Items of one row each.
    pub fn list(items: usize, view_rows: u16) -> Extent<'static> {
        Extent {
            items,
            view_rows: view_rows.into(),
            height_of: &|_| 1,
        }
    }

    fn last_row_of(self, item: usize) -> Spot {
        let height = if item < self.items {
            (self.height_of)(item)
        } else {
            0
        };
        Spot {
            item,
            row: height.saturating_sub(1),
        }
    }

    fn last(self) -> Spot {
        self.last_row_of(self.items.saturating_sub(1))
    }

    /// Stops at either end.
    pub fn step(self, from: Spot, rows: isize) -> Spot {
        if rows > 0 {
            self.step_down(from, rows.unsigned_abs())
        } else {
            self.step_up(from, rows.unsigned_abs())
        }
    }

    fn step_down(self, mut spot: Spot, mut rows: usize) -> Spot {
        loop {
            let room = self.last_row_of(spot.item).row.saturating_sub(spot.row);
            if rows <= room || spot.item + 1 >= self.items {
                spot.row += rows.min(room);
                return spot;
            }
            rows -= room + 1;
            spot = Spot::start_of(spot.item + 1);
        }
    }

    fn step_up(self, mut spot: Spot, mut rows: usize) -> Spot {
        while rows > spot.row && spot.item > 0 {
            rows -= spot.row + 1;
            spot = self.last_row_of(spot.item - 1);
        }
        spot.row = spot.row.saturating_sub(rows);
        spot
    }

    /// The item on a row of the view, if there is one.
    pub fn at_row(self, scroll: Scroll, row: usize) -> Option<Spot> {
        let spot = self.step(scroll.top, row as isize);
        (self.items > 0 && (row == 0 || spot != self.step(scroll.top, row as isize - 1)))
            .then_some(spot)
    }

    /// Rows kept between the cursor and the view's edge.
    fn margin(self) -> usize {
        (self.view_rows / 5).min(4)
    }
}

impl Scroll {
    pub fn apply(&mut self, motion: Motion, direction: Direction, extent: Extent<'_>) -> Movement {
        let before = *self;
        match (motion, direction) {
            (Motion::Line, _) => self.step_line(direction, extent),
            (Motion::Wheel, _) => self.turn_wheel(direction, extent),
            (Motion::HalfPage, _) => self.shift(extent.view_rows / 2, direction, extent),
            (Motion::Page, _) => self.shift(extent.view_rows.saturating_sub(2), direction, extent),
            (Motion::End, Direction::Forward) => self.cursor = extent.last(),
            (Motion::End, Direction::Backward) => self.cursor = Spot::default(),
        }
        self.settle(extent);
        Movement::between(before, *self)
    }

    /// A wrapped line is one step, unless it is so tall that some of it would never be seen.
    fn step_line(&mut self, direction: Direction, extent: Extent<'_>) {
        let here = self.cursor.item;
        let next = extent.step(self.cursor, direction.times(1));
        let is_short = |item| extent.last_row_of(item).row <= extent.margin();
        self.cursor = match direction {
            Direction::Forward if is_short(here) && here + 1 < extent.items => {
                Spot::start_of(here + 1)
            }
            Direction::Backward if is_short(next.item) => Spot::start_of(next.item),
            _ => next,
        };
    }

    /// Moves the view and keeps the cursor in it. Where the view can go no further, the cursor goes on.
    fn turn_wheel(&mut self, direction: Direction, extent: Extent<'_>) {
        let rows = direction.times(WHEEL_ROWS);
        let lowest = extent.step_up(extent.last(), extent.view_rows.saturating_sub(1));
        let top = extent.step(self.top, rows).min(lowest);
        if top == self.top {
            self.cursor = extent.step(self.cursor, rows);
            return;
        }
        let first = extent.step_down(top, extent.margin());
        let last = extent.step_down(top, extent.view_rows.saturating_sub(extent.margin() + 1));
        self.top = top;
        self.cursor = self.cursor.max(first).min(last);
    }

    /// Moves the view and the cursor together, by at least one row.
    fn shift(&mut self, rows: usize, direction: Direction, extent: Extent<'_>) {
        let rows = direction.times(rows.max(1));
        self.top = extent.step(self.top, rows);
        self.cursor = extent.step(self.cursor, rows);
    }

    /// Scrolls as little as is needed to show the cursor, and leaves no blank rows at the end.
    pub fn settle(&mut self, extent: Extent<'_>) {
        let clamp = |spot: Spot| {
            spot.min(extent.last_row_of(spot.item.min(extent.items.saturating_sub(1))))
        };
        let rows = extent.view_rows.max(1) as isize;
        let margin = extent.margin() as isize;
        self.cursor = clamp(self.cursor);
        let highest = extent.step(self.cursor, margin + 1 - rows);
        let lowest = extent.step(self.cursor, -margin);
        self.top = clamp(self.top).max(highest).min(lowest);
        if extent.items - self.top.item.min(extent.items) < extent.view_rows {
            self.top = self.top.min(extent.step(extent.last(), 1 - rows));
        }
    }

    /// Puts the cursor on `item`, at row `row` of the view.
    pub fn place(&mut self, item: usize, row: usize, extent: Extent<'_>) {
        self.cursor = Spot::start_of(item.min(extent.items.saturating_sub(1)));
        self.top = extent.step(self.cursor, -(row as isize));
        self.settle(extent);
    }

    /// Puts the cursor on `item`, scrolling only if it must.
    pub fn select(&mut self, item: usize, extent: Extent<'_>) {
        self.cursor = Spot::start_of(item);
        self.settle(extent);
    }

    /// The row of the view on which the cursor's item begins.
    pub fn cursor_row(self, extent: Extent<'_>) -> usize {
        let end = self
            .cursor
            .item
            .min(extent.items)
            .min(self.top.item + extent.view_rows);
        let above: usize = (self.top.item..end).map(extent.height_of).sum();
        above.saturating_sub(self.top.row)
    }

    /// For items of one row each.
    pub fn visible(self, extent: Extent<'_>) -> std::ops::Range<usize> {
        self.top.item.min(extent.items)..extent.items.min(self.top.item + extent.view_rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepping_by_line_shows_every_row_of_a_tall_item() {
        let extent = Extent {
            items: 3,
            view_rows: 10,
            height_of: &|item| [1, 35, 2][item],
        };
        let mut scroll = Scroll::default();
        let mut seen = std::collections::BTreeSet::new();
        while scroll.apply(Motion::Line, Direction::Forward, extent) == Movement::Moved {
            seen.extend((0..10).filter_map(|row| extent.at_row(scroll, row)));
        }
        assert_eq!(seen.len(), 38);
    }
}

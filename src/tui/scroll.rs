//! A cursor and a view over items of any height. Only the items near the view are ever measured.

use super::keys::{Direction, Motion};

/// One row of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub item: usize,
    pub row: usize,
}

#[derive(Clone, Copy, Debug, Default)]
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
        Spot {
            item,
            row: if item < self.items {
                (self.height_of)(item).saturating_sub(1)
            } else {
                0
            },
        }
    }

    fn last(self) -> Spot {
        self.last_row_of(self.items.saturating_sub(1))
    }

    /// Stops at either end.
    pub fn step(self, mut from: Spot, rows: isize) -> Spot {
        let mut remaining = rows.unsigned_abs();
        loop {
            let room = if rows > 0 {
                self.last_row_of(from.item).row.saturating_sub(from.row)
            } else {
                from.row
            };
            let is_last = if rows > 0 {
                from.item + 1 >= self.items
            } else {
                from.item == 0
            };
            if remaining <= room || is_last {
                let moved = remaining.min(room);
                return Spot {
                    row: if rows > 0 {
                        from.row + moved
                    } else {
                        from.row - moved
                    },
                    ..from
                };
            }
            remaining -= room + 1;
            from = if rows > 0 {
                Spot {
                    item: from.item + 1,
                    row: 0,
                }
            } else {
                self.last_row_of(from.item - 1)
            };
        }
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
    /// Returns whether anything moved.
    pub fn apply(&mut self, motion: Motion, direction: Direction, extent: Extent<'_>) -> bool {
        let before = (self.cursor, self.top);
        let both = |scroll: &mut Scroll, rows: usize| {
            scroll.top = extent.step(scroll.top, direction.times(rows.max(1)));
            scroll.cursor = extent.step(scroll.cursor, direction.times(rows.max(1)));
        };
        match motion {
            Motion::Line => {
                // A wrapped line is one step, unless it is so tall that some of it would never be seen.
                let next = extent.step(self.cursor, direction.times(1));
                let is_short = |item| extent.last_row_of(item).row <= extent.margin();
                self.cursor = match direction {
                    Direction::Forward
                        if is_short(self.cursor.item) && self.cursor.item + 1 < extent.items =>
                    {
                        Spot {
                            item: self.cursor.item + 1,
                            row: 0,
                        }
                    }
                    Direction::Backward if is_short(next.item) => Spot { row: 0, ..next },
                    _ => next,
                };
            }
            Motion::Wheel => {
                let lowest = extent.step(extent.last(), 1 - extent.view_rows.max(1) as isize);
                self.top = extent.step(self.top, direction.times(3)).min(lowest);
                let [first, last] = [
                    extent.margin(),
                    extent.view_rows.saturating_sub(extent.margin() + 1),
                ]
                .map(|row| extent.step(self.top, row as isize));
                self.cursor = if self.top == before.1 {
                    extent.step(self.cursor, direction.times(3))
                } else {
                    self.cursor.max(first).min(last)
                };
            }
            Motion::HalfPage => both(self, extent.view_rows / 2),
            Motion::Page => both(self, extent.view_rows.saturating_sub(2)),
            Motion::End => {
                self.cursor = if direction == Direction::Forward {
                    extent.last()
                } else {
                    Spot::default()
                }
            }
        }
        self.settle(extent);
        before != (self.cursor, self.top)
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
        self.cursor = Spot {
            item: item.min(extent.items.saturating_sub(1)),
            row: 0,
        };
        self.top = extent.step(self.cursor, -(row as isize));
        self.settle(extent);
    }

    /// Puts the cursor on `item`, scrolling only if it must.
    pub fn select(&mut self, item: usize, extent: Extent<'_>) {
        self.cursor = Spot { item, row: 0 };
        self.settle(extent);
    }

    /// The row of the view on which the cursor's item begins.
    pub fn cursor_row(self, extent: Extent<'_>) -> usize {
        let items = self.top.item
            ..self
                .cursor
                .item
                .min(extent.items)
                .min(self.top.item + extent.view_rows);
        items
            .map(extent.height_of)
            .sum::<usize>()
            .saturating_sub(self.top.row)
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
        while scroll.apply(Motion::Line, Direction::Forward, extent) {
            seen.extend((0..10).filter_map(|row| extent.at_row(scroll, row)));
        }
        assert_eq!(seen.len(), 38);
    }
}

//! One file: its rows, the cursor in them, and what the reader has opened.

mod draw;
mod items;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use ratatui::layout::Rect;

use self::items::Item;
use super::navigate::Target;
use super::{Known, Search};
use crate::base::error::Result;
use crate::base::side::{Pair, Side};
use crate::compare::{FileId, Place};
use crate::tui::canvas::rows_of;
use crate::tui::context::Context;
use crate::tui::jobs::Job;
use crate::tui::keys::{Direction, Motion};
use crate::tui::scroll::{Extent, Scroll, Spot};
use crate::view::{self, Document, Layout, Row};

/// A longer gap opens by this many lines at each end.
const GAP_STEP_LINES: u32 = 100;
const SIDEWAYS_COLUMNS: usize = 16;

pub struct Pane {
    pub file: FileId,
    /// `None` while it loads. A file that is not text has no document.
    loaded: Option<Result<Option<Arc<Document>>>>,
    items: Vec<Item>,
    /// What `items` were made for; `None` if they must be made again.
    made_for: Option<Shape>,
    scroll: Scroll,
    /// The row of the view that the cursor was last on.
    cursor_row: usize,
    scrolled_sideways: usize,
    /// Where the reader is. It outlives the rows, so that no toggle loses the place.
    anchor: Goal,
    /// Where to go as soon as there are rows.
    goal: Option<Goal>,
    opened: Vec<Pair<Range<u32>>>,
    whole_lines: HashSet<(Side, u32)>,
    /// The last line that was jumped to, and whether it had to be shown whole.
    revealed: Option<(Side, u32, bool)>,
    uncoloured: Vec<(Side, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Start,
    End,
    FirstChange,
    LastChange,
    /// A side, a line and a byte in it.
    Byte(Side, u32, usize),
}

impl Goal {
    pub fn line(side: Side, line: u32) -> Self {
        Goal::Byte(side, line, 0)
    }
}

/// All that a pane's rows depend on.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub known: &'a Known,
    pub context: &'a Context,
    pub area: Rect,
    pub layout: Layout,
    pub is_whole: bool,
    pub search: Option<&'a Search>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    layout: Layout,
    context: u32,
    is_folding: bool,
    is_wrapping: bool,
    area: Rect,
}

/// What is left of the pane under its two heading rows.
pub fn code_area(area: Rect) -> Rect {
    rows_of(area, 2, u16::MAX)
}

impl Pane {
    pub fn new(file: FileId, goal: Goal) -> Self {
        Pane {
            file,
            loaded: None,
            items: Vec::new(),
            made_for: None,
            scroll: Scroll::default(),
            cursor_row: 0,
            scrolled_sideways: 0,
            anchor: goal,
            goal: Some(goal),
            opened: Vec::new(),
            whole_lines: HashSet::new(),
            revealed: None,
            uncoloured: Vec::new(),
        }
    }

    pub fn load(&mut self, document: Result<Option<Arc<Document>>>) {
        (self.loaded, self.made_for, self.uncoloured) = (Some(document), None, Vec::new());
    }

    pub fn invalidate(&mut self) {
        self.made_for = None;
    }

    pub fn aim(&mut self, goal: Goal) {
        (self.goal, self.anchor) = (Some(goal), goal);
    }

    pub fn is_loading(&self) -> bool {
        self.loaded.is_none()
    }

    pub fn expects_more(&self) -> bool {
        self.is_loading() || !self.uncoloured.is_empty()
    }

    fn document(&self) -> Option<&Arc<Document>> {
        self.loaded.as_ref()?.as_ref().ok()?.as_ref()
    }

    pub fn here(&self) -> Goal {
        self.anchor
    }

    /// The line under the cursor, or the nearest one. A file without lines has a first line all the same.
    pub fn place(&self) -> Option<Place> {
        let (side, line) = match (self.anchor, self.items.get(self.scroll.cursor.item)?) {
            (Goal::Byte(side, line, _), _) => (side, line),
            _ => (
                self.document()
                    .and_then(|document| document.only_side)
                    .unwrap_or(Side::New),
                0,
            ),
        };
        Some(Place {
            file: self.file,
            side,
            line,
        })
    }

    pub fn is_at(&self, place: Place) -> bool {
        self.file == place.file
            && matches!(self.anchor, Goal::Byte(side, line, _) if (side, line) == (place.side, place.line))
    }

    /// The line of the new file that the cursor is at or before.
    pub fn position(&self) -> u32 {
        let Goal::Byte(side, line, _) = self.anchor else {
            return 0;
        };
        self.document()
            .and_then(|document| document.slots.get(document.slot_of(side, line)))
            .map_or(line, |slot| slot.at.new)
    }

    fn with_extent<T>(
        &mut self,
        view: View<'_>,
        act: impl FnOnce(&mut Scroll, Extent<'_>) -> T,
    ) -> T {
        let mut scroll = self.scroll;
        // Painting a gap looks for the enclosing function, which its height does not depend on.
        let height_of = |item: usize| {
            if matches!(self.items[item].row(), Some(Row::Gap(_))) {
                1
            } else {
                self.paint(item, view).len()
            }
        };
        let extent = Extent {
            items: self.items.len(),
            view_rows: code_area(view.area).height.into(),
            height_of: &height_of,
        };
        let result = act(&mut scroll, extent);
        (self.scroll, self.cursor_row) = (scroll, scroll.cursor_row(extent));
        result
    }

    /// Makes the rows fit the view, and returns a job if some that are visible lack their colours.
    pub fn settle(&mut self, view: View<'_>) -> Option<Job> {
        self.loaded.as_ref()?;
        let preferences = &view.context.preferences;
        let context = if view.is_whole {
            u32::MAX
        } else {
            preferences.context
        };
        let shape = Shape {
            layout: view.layout,
            context,
            is_folding: preferences.is_folding,
            is_wrapping: preferences.is_wrapping,
            area: view.area,
        };
        if self.made_for.replace(shape) != Some(shape) {
            self.make_items(view, context);
            let item = if self.goal.is_some() {
                0
            } else {
                self.item_at(self.anchor)
            };
            let row = self.cursor_row;
            self.with_extent(view, |scroll, extent| scroll.place(item, row, extent));
        }
        self.goal
            .take()
            .into_iter()
            .for_each(|goal| self.go(goal, view, context));

        let document = Arc::clone(
            self.document()
                .filter(|_| view.context.theme.has_syntax_colours())?,
        );
        let rows = usize::from(view.area.height);
        let lacking = |items: Range<usize>| {
            let mut lines = view::lines_to_colour(
                self.items
                    .iter()
                    .take(items.end)
                    .skip(items.start)
                    .filter_map(Item::row),
            );
            lines.retain(|&(side, line)| document.highlights.get(side, line).is_none());
            lines
        };
        let top = self.scroll.top.item;
        // What is visible first. After that the next page, so that scrolling finds it ready.
        let uncoloured = Some(lacking(top..top + rows))
            .filter(|lines| !lines.is_empty())
            .unwrap_or_else(|| lacking(top + rows..top + 2 * rows));
        let is_new = std::mem::replace(&mut self.uncoloured, uncoloured) != self.uncoloured;
        (is_new && !self.uncoloured.is_empty())
            .then(|| Job::Colour(document, self.uncoloured.clone()))
    }

    fn go(&mut self, goal: Goal, view: View<'_>, context: u32) {
        if let Goal::Byte(side, line, byte) = goal {
            for is_whole in [false, true] {
                if !self
                    .items
                    .get(self.item_at(goal))
                    .is_some_and(|item| item.shows(side, line, byte))
                {
                    self.revealed = Some((side, line, is_whole));
                    self.make_items(view, context);
                }
            }
        }
        let item = self.item_at(goal);
        let row_in_item = self.bring_into_view(item, goal, view);
        self.with_extent(view, |scroll, extent| {
            let last_visible = extent.step(scroll.top, extent.view_rows as isize * 3 / 4);
            if !(scroll.top.item..=last_visible.item).contains(&item) {
                scroll.place(item, extent.view_rows / 3, extent);
            }
            scroll.cursor = Spot {
                item,
                row: if goal == Goal::End {
                    usize::MAX
                } else {
                    row_in_item
                },
            };
            scroll.settle(extent);
        });
        if !matches!(goal, Goal::Byte(..)) {
            self.drop_anchor();
        }
    }

    fn item_at(&self, goal: Goal) -> usize {
        let found = match goal {
            Goal::Start => None,
            Goal::End => self.items.len().checked_sub(1),
            Goal::FirstChange => (0..self.items.len()).find(|&item| self.starts_hunk(item)),
            Goal::LastChange => (0..self.items.len()).rfind(|&item| self.starts_hunk(item)),
            Goal::Byte(side, line, byte) => self
                .items
                .iter()
                .rposition(|item| item.covers(side, line, byte))
                .or(self.items.len().checked_sub(1)),
        };
        found.unwrap_or(0)
    }

    /// Whether this is the first change after unchanged lines.
    fn starts_hunk(&self, item: usize) -> bool {
        let is_change = |row: &Row| matches!(row, Row::Code(code) if code.is_change());
        let is_later_cluster = matches!(self.items[item].row(), Some(Row::Code(code)) if code.is_after_shrunk_stretch());
        self.items[item].row().is_some_and(is_change)
            && (is_later_cluster
                || !self.items[..item]
                    .iter()
                    .rev()
                    .find_map(Item::row)
                    .is_some_and(is_change))
    }

    fn drop_anchor(&mut self) {
        let (before, after) = self
            .items
            .split_at((self.scroll.cursor.item + 1).min(self.items.len()));
        let is_at_top = !before.iter().rev().any(|item| item.row().is_some());
        let nearest = before.iter().rev().chain(after).find_map(Item::anchor);
        self.anchor = nearest.filter(|_| !is_at_top).unwrap_or(Goal::Start);
    }

    /// Returns whether anything moved.
    pub fn scroll_by(&mut self, motion: Motion, direction: Direction, view: View<'_>) -> bool {
        let moved = self.with_extent(view, |scroll, extent| {
            scroll.apply(motion, direction, extent)
        });
        self.drop_anchor();
        moved
    }

    /// Returns whether it moved.
    pub fn scroll_sideways(&mut self, direction: Direction, view: View<'_>) -> bool {
        let before = if view.context.preferences.is_wrapping {
            0
        } else {
            self.scrolled_sideways
        };
        let most = self.sideways_room(view).max(before);
        self.scrolled_sideways = before
            .saturating_add_signed(direction.times(SIDEWAYS_COLUMNS))
            .min(most);
        self.scrolled_sideways != before
    }

    /// Returns false if the file has no more hunks that way.
    pub fn step_hunk(&mut self, direction: Direction, view: View<'_>) -> bool {
        let here = self.scroll.cursor.item;
        let next = match direction {
            Direction::Forward => (here + 1..self.items.len()).find(|&item| self.starts_hunk(item)),
            Direction::Backward => (0..here).rfind(|&item| self.starts_hunk(item)),
        };
        let Some(item) = next else { return false };
        self.with_extent(view, |scroll, extent| {
            scroll.place(item, extent.view_rows / 4, extent)
        });
        self.drop_anchor();
        true
    }

    /// Returns whether what was clicked should open.
    pub fn click(&mut self, row: usize, is_on_scrollbar: bool, view: View<'_>) -> bool {
        self.with_extent(view, |scroll, extent| match is_on_scrollbar {
            true => scroll.place(
                extent.items * row / extent.view_rows.saturating_sub(1).max(1),
                extent.view_rows / 2,
                extent,
            ),
            false => scroll.cursor = extent.at_row(*scroll, row).unwrap_or(scroll.cursor),
        });
        self.drop_anchor();
        !is_on_scrollbar
            && matches!(
                self.items.get(self.scroll.cursor.item),
                Some(Item::Row(Row::Gap(_)) | Item::Twin(_))
            )
    }

    /// Opens the gap or long line under the cursor, or says where its twin is.
    pub fn open(&mut self) -> Option<Target> {
        match self.items.get(self.scroll.cursor.item)? {
            Item::Twin(twin) => return Some(Target::Line(twin.other, 0)),
            Item::Row(Row::Gap(gap)) => {
                let step = |lines: &Range<u32>| GAP_STEP_LINES.min(lines.end - lines.start);
                self.opened.push(
                    gap.lines
                        .as_ref()
                        .map(|lines| lines.start..lines.start + step(lines)),
                );
                self.opened.push(
                    gap.lines
                        .as_ref()
                        .map(|lines| lines.end - step(lines)..lines.end),
                );
            }
            Item::Row(Row::Code(code)) if code.part.is_some() => {
                self.revealed = self.revealed.map(|(side, line, _)| (side, line, false));
                code.lines()
                    .filter(|line| !self.whole_lines.remove(line))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|line| _ = self.whole_lines.insert(line));
            }
            _ => return None,
        }
        self.invalidate();
        None
    }
}

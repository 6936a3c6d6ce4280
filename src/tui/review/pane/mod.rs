//! One file, and the cursor in it.

mod colours;
mod compose;
mod expanded;
mod heading;
mod items;
mod paint;

use std::ops::Range;

use ratatui::layout::Rect;

pub use compose::WHOLE_FILE;

use self::colours::Colouring;
use self::compose::Composer;
use self::expanded::{Expanded, Reveal};
use self::items::{PaneItem, PaneItems};
use self::paint::{Enclosing, ItemPainter};
use super::action::{Action, FileGoal, Goal, Link};
use super::areas::Focus;
use super::known::Scene;
use super::search::{ReadingPosition, Search, Whereabouts};
use crate::base::side::{Side, SideLine, TextPoint};
use crate::compare::{FileId, FilePoint, Place, Presentation};
use crate::review::NoteSite;
use crate::tui::canvas::{Canvas, rows_of};
use crate::tui::jobs::Job;
use crate::tui::keys::{Direction, Motion};
use crate::tui::messages::LoadedFile;
use crate::tui::mouse::Click;
use crate::tui::scroll::{Extent, Movement, Scroll, Spot};
use crate::view::{CodeRow, Document, Layout, Role, Row, Strip};

const SIDEWAYS_COLUMNS: usize = 16;

pub struct Pane {
    file: FileId,
    /// `None` while it loads.
    loaded: Option<LoadedFile>,
    expanded: Expanded,
    items: PaneItems,
    /// `None` if the items must be made again.
    made_for: Option<Arrangement>,
    scroll: Scroll,
    /// The row of the view that the cursor was last on.
    cursor_row: usize,
    scrolled_sideways: usize,
    /// Where the reader is. It outlives the items, so that no toggle loses the place.
    anchor: Goal,
    /// Where to go as soon as there are items.
    goal: Option<Goal>,
    colouring: Colouring,
    /// Where the lines that are being selected begin.
    range_start: Option<Goal>,
}

/// The settings that the items and their heights depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Arrangement {
    layout: Layout,
    context_lines: u32,
    is_folding: bool,
    is_wrapping: bool,
    area: Rect,
}

/// The pane without its two heading rows.
pub fn code_area(area: Rect) -> Rect {
    rows_of(area, 2, u16::MAX)
}

impl Pane {
    pub fn new(FileGoal { file, goal }: FileGoal) -> Self {
        Pane {
            file,
            loaded: None,
            expanded: Expanded::default(),
            items: PaneItems::default(),
            made_for: None,
            scroll: Scroll::default(),
            cursor_row: 0,
            scrolled_sideways: 0,
            anchor: goal,
            goal: Some(goal),
            colouring: Colouring::default(),
            range_start: None,
        }
    }

    pub fn load(&mut self, loaded: LoadedFile) {
        self.loaded = Some(loaded);
        self.colouring = Colouring::default();
        self.invalidate();
    }

    /// Forgets all but where the reader is in the raw file.
    pub fn leave_view(&mut self) {
        let goal = match (self.anchor, &self.loaded) {
            (Goal::Point(point), Some(loaded)) => Goal::Raw(loaded.origins.in_raw(point)),
            (other, _) => other,
        };
        *self = Pane::new(FileGoal {
            file: self.file,
            goal,
        });
    }

    pub fn invalidate(&mut self) {
        self.made_for = None;
    }

    pub fn aim(&mut self, goal: Goal) {
        self.goal = Some(goal);
        self.anchor = goal;
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    /// `None` while it loads.
    pub fn presentation(&self) -> Option<Presentation> {
        Some(self.loaded.as_ref()?.lens.presentation)
    }

    pub fn is_loading(&self) -> bool {
        self.loaded.is_none()
    }

    pub fn expects_more(&self) -> bool {
        self.is_loading() || self.colouring.is_waiting()
    }

    pub fn here(&self) -> FileGoal {
        FileGoal {
            file: self.file,
            goal: self.anchor,
        }
    }

    /// The line under the cursor, or the nearest one. A file without lines has a first line all the same.
    fn line(&self) -> Option<SideLine> {
        self.items.get(self.scroll.cursor.item)?;
        let only_side = self.document().and_then(|document| document.only_side);
        let first = SideLine::new(only_side.unwrap_or(Side::New), 0);
        Some(self.anchor.line().unwrap_or(first))
    }

    /// Where that line begins in the raw file.
    pub fn point(&self) -> Option<FilePoint> {
        let shown = TextPoint {
            line: self.line()?,
            byte: 0,
        };
        Some(FilePoint::new(
            self.file,
            self.loaded.as_ref()?.origins.in_raw(shown),
        ))
    }

    /// Starts a range at the cursor, or gives up the one that was started.
    pub fn toggle_range(&mut self) {
        self.range_start = self.range_start.xor(Some(self.anchor));
    }

    pub fn has_range(&self) -> bool {
        self.range_start.is_some()
    }

    /// The cursor's item, with all of the range.
    fn selected_items(&self) -> Range<usize> {
        let cursor = self.scroll.cursor.item;
        let start = self
            .range_start
            .map_or(cursor, |start| self.items.position_of(start));
        start.min(cursor)..start.max(cursor) + 1
    }

    /// What a note could be on: the selected lines of each side, the new one first, and then any other note that ends on them.
    pub fn note_sites(&self, written: impl Iterator<Item = NoteSite>) -> Vec<NoteSite> {
        let Some(loaded) = self
            .loaded
            .as_ref()
            .filter(|loaded| loaded.document().is_some())
        else {
            return written.filter(|site| matches!(site, NoteSite::Lines { first, .. } if first.place.file == self.file)).collect();
        };
        let rows = self
            .items
            .rows_in(self.selected_items())
            .filter_map(Row::code);
        let mut lines: Vec<SideLine> = rows.flat_map(CodeRow::lines).collect();
        lines.extend(self.line().filter(|_| lines.is_empty()));
        let raw = |&line: &SideLine| {
            FilePoint::new(
                self.file,
                loaded.origins.in_raw(TextPoint { line, byte: 0 }),
            )
        };
        let span = |side: Side| {
            let on_side = lines.iter().filter(|line| line.side == side);
            Some(NoteSite::Lines {
                first: raw(on_side.clone().min()?),
                last: raw(on_side.max()?),
            })
        };
        let mut sites: Vec<NoteSite> = [Side::New, Side::Old]
            .into_iter()
            .filter_map(span)
            .collect();
        let ends_here = |site: &NoteSite| matches!(site, NoteSite::Lines { last, .. } if last.place.file == self.file && lines.contains(&loaded.origins.in_view(last.in_file()).line));
        let others: Vec<NoteSite> = written
            .filter(|site| !self.has_range() && ends_here(site) && !sites.contains(site))
            .collect();
        sites.extend(others);
        sites
    }

    pub fn whereabouts(&self) -> Whereabouts {
        let line = self.anchor.line();
        let new_line = |at: SideLine| {
            let slot = self
                .document()
                .and_then(|document| document.slots.get(document.slot_of(at.side, at.line)));
            slot.map_or(at.line, |slot| slot.at.new)
        };
        Whereabouts {
            place: line.map(|line| self.place_of(line)),
            position: ReadingPosition {
                file: self.file,
                new_line: line.map_or(0, new_line),
            },
        }
    }

    fn place_of(&self, SideLine { side, line }: SideLine) -> Place {
        let file = self.file;
        Place { file, side, line }
    }

    fn document(&self) -> Option<&Document> {
        Some(self.loaded.as_ref()?.document()?)
    }

    fn painter<'a>(&'a self, scene: Scene<'a>) -> ItemPainter<'a> {
        ItemPainter::new(self.loaded.as_ref(), self.scrolled_sideways, scene)
    }

    /// Lends out the scroll position together with the heights of the items.
    fn with_extent<T>(
        &mut self,
        scene: Scene<'_>,
        act: impl FnOnce(&mut Scroll, Extent<'_>) -> T,
    ) -> T {
        let painter = ItemPainter::new(self.loaded.as_ref(), self.scrolled_sideways, scene);
        let extent = Extent {
            items: self.items.len(),
            view_rows: code_area(scene.area).height.into(),
            height_of: &|item| painter.height(&self.items.0[item]),
        };
        let result = act(&mut self.scroll, extent);
        self.cursor_row = self.scroll.cursor_row(extent);
        result
    }

    /// Makes the items fit the scene, and returns a job if some lack their colours.
    pub fn settle(&mut self, context_lines: u32, scene: Scene<'_>) -> Option<Job> {
        let origins = &self.loaded.as_ref()?.origins;
        self.anchor = self.anchor.in_view(origins);
        self.goal = self.goal.map(|goal| goal.in_view(origins));
        let preferences = &scene.context.preferences;
        let arrangement = Arrangement {
            layout: scene.context.layout(scene.area),
            context_lines,
            is_folding: preferences.is_folding,
            is_wrapping: preferences.is_wrapping,
            area: scene.area,
        };
        if self.made_for != Some(arrangement) {
            self.made_for = Some(arrangement);
            self.make_items(context_lines, scene);
            let item = match self.goal {
                Some(_) => 0,
                None => self.items.position_of(self.anchor),
            };
            let row = self.cursor_row;
            self.with_extent(scene, |scroll, extent| scroll.place(item, row, extent));
        }
        if let Some(goal) = self.goal.take() {
            if let Goal::Point(point) = goal {
                self.reveal(point, context_lines, scene);
            }
            self.go(goal, scene);
        }
        if !scene.context.theme.has_syntax_colours() {
            return None;
        }
        let top = self.scroll.top.item;
        let visible = top..top + usize::from(scene.area.height);
        self.colouring
            .next_job(self.loaded.as_ref()?.document()?, &self.items, visible)
    }

    fn make_items(&mut self, context_lines: u32, scene: Scene<'_>) {
        if let Some(loaded) = &self.loaded {
            let composer = Composer {
                scene,
                loaded,
                folds: scene.known.folds_of(loaded),
                expanded: &self.expanded,
                context_lines,
            };
            self.items = composer.items();
        }
    }

    /// Opens as little as it takes to show `point`.
    fn reveal(&mut self, point: TextPoint, context_lines: u32, scene: Scene<'_>) {
        for reveal in [Reveal::Line, Reveal::WholeLine] {
            if !self.items.shows(point) {
                self.expanded.reveal(point.line, reveal);
                self.make_items(context_lines, scene);
            }
        }
    }

    /// The view stays where it is if the goal is in its upper three quarters.
    fn go(&mut self, goal: Goal, scene: Scene<'_>) {
        let item = self.items.position_of(goal);
        let row = match goal {
            Goal::Point(point) => self.bring_into_view(item, point, scene),
            Goal::End => usize::MAX,
            _ => 0,
        };
        self.with_extent(scene, |scroll, extent| {
            let last_visible = extent.step(scroll.top, extent.view_rows as isize * 3 / 4);
            if !(scroll.top.item..=last_visible.item).contains(&item) {
                scroll.place(item, extent.view_rows / 3, extent);
            }
            scroll.cursor = Spot { item, row };
            scroll.settle(extent);
        });
        if goal.line().is_none() {
            self.drop_anchor();
        }
    }

    /// Returns the row of the item that holds `point`. Unless lines wrap, it scrolls sideways to it.
    fn bring_into_view(&mut self, item: usize, point: TextPoint, scene: Scene<'_>) -> usize {
        let code = self.items.get(item).and_then(PaneItem::code);
        let Some((painter, code)) = self.painter(scene).code.zip(code) else {
            return 0;
        };
        let column = painter.column_of(code, point.line.side, point.byte);
        let room = painter.text_width(code);
        if scene.context.preferences.is_wrapping {
            return column / room;
        }
        if !(self.scrolled_sideways..self.scrolled_sideways + room * 3 / 4).contains(&column) {
            self.scrolled_sideways = column.saturating_sub(room / 3);
        }
        0
    }

    fn drop_anchor(&mut self) {
        self.anchor = self.items.anchor_at(self.scroll.cursor.item);
    }

    pub fn scroll_by(
        &mut self,
        motion: Motion,
        direction: Direction,
        scene: Scene<'_>,
    ) -> Movement {
        let movement = self.with_extent(scene, |scroll, extent| {
            scroll.apply(motion, direction, extent)
        });
        self.drop_anchor();
        movement
    }

    pub fn step_hunk(&mut self, direction: Direction, scene: Scene<'_>) -> Movement {
        let Some(item) = self.items.next_hunk(self.scroll.cursor.item, direction) else {
            return Movement::AtEdge;
        };
        self.with_extent(scene, |scroll, extent| {
            scroll.place(item, extent.view_rows / 4, extent);
        });
        self.drop_anchor();
        Movement::Moved
    }

    /// Lines stop wrapping if there is something to scroll to.
    pub fn scroll_sideways(&mut self, direction: Direction, scene: Scene<'_>) -> Action {
        let before = if scene.context.preferences.is_wrapping {
            0
        } else {
            self.scrolled_sideways
        };
        let top = self.scroll.top.item;
        let visible = self
            .items
            .rows_in(top..top + usize::from(scene.area.height));
        let most = self.painter(scene).overhang(visible).max(before);
        self.scrolled_sideways = before
            .saturating_add_signed(direction.times(SIDEWAYS_COLUMNS))
            .min(most);
        if self.scrolled_sideways == before {
            Action::Nothing
        } else {
            Action::StopWrapping
        }
    }

    pub fn click(&mut self, click: Click, scene: Scene<'_>) -> Action {
        self.with_extent(scene, |scroll, extent| {
            if click.is_on_edge {
                let item = extent.items * click.row / extent.view_rows.saturating_sub(1).max(1);
                scroll.place(item, extent.view_rows / 2, extent);
            } else if let Some(spot) = extent.at_row(*scroll, click.row) {
                scroll.cursor = spot;
            }
        });
        self.drop_anchor();
        match self.items.get(self.scroll.cursor.item) {
            Some(PaneItem::Row(Row::Gap(_)) | PaneItem::Twin(_)) if !click.is_on_edge => {
                self.open()
            }
            _ => Action::Nothing,
        }
    }

    /// Opens the gap or the long line under the cursor, or goes to its twin.
    pub fn open(&mut self) -> Action {
        match self.items.get(self.scroll.cursor.item) {
            Some(PaneItem::Twin(twin)) => {
                return Action::Follow(Link::To(FileGoal::line(twin.other)));
            }
            Some(PaneItem::Row(Row::Gap(gap))) => self.expanded.open_gap(gap),
            Some(PaneItem::Row(Row::Code(code))) if code.part.is_some() => {
                self.expanded.toggle_long_line(code);
            }
            _ => return Action::Nothing,
        }
        self.invalidate();
        Action::Nothing
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        scene: Scene<'_>,
        focus: Focus,
        search: Option<&Search>,
    ) {
        let width = usize::from(scene.area.width);
        let title = heading::title(self.file, self.loaded.as_ref(), scene.known, width);
        let function = self
            .anchor
            .line()
            .and_then(|line| Enclosing::around(line, self.document()?));
        canvas.put_all(scene.area, &[title, heading::rule(function, width)]);
        let area = code_area(scene.area);
        if self.is_loading() {
            canvas.put(area, 0, &Strip::of("  Reading…", Role::Dim));
            return;
        }
        let mut painter = self.painter(scene);
        if let Some(search) = search {
            painter.mark_matches(search, self.file);
        }
        let selected = self.selected_items();
        canvas.put_items(area, self.scroll.top, self.items.len(), |item| {
            let cursor = selected.contains(&item).then_some(focus);
            painter.with_edge(&self.items.0[item], self.items.get(item + 1), cursor)
        });
    }
}

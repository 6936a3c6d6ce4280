//! The box itself: typing, choosing and drawing.

use std::cmp::Reverse;

use crossterm::event::{Event, KeyCode, KeyModifiers};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern as Fuzzy};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ratatui::layout::{Margin, Rect};

use super::row::PickerRow;
use crate::base::text::grouped;
use crate::tui::canvas::{Canvas, centered, list_row, rows_of};
use crate::tui::context::Context;
use crate::tui::field::{TextField, Typing};
use crate::tui::keys::{Direction, Motion};
use crate::tui::mouse::{self, Gesture};
use crate::tui::review::action::{Action, Dialog, DialogOutcome};
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Strip};

const HINT: &str = " Type to narrow the list; ↑ ↓ choose, Enter opens, Esc closes";

pub struct Picker {
    title: String,
    rows: Vec<PickerRow>,
    narrowing: Narrowing,
    field: TextField,
    /// The rows that match, the best first.
    matching: Vec<usize>,
    scroll: Scroll,
}

enum Narrowing {
    /// For names: letters may be skipped, and the best match comes first.
    Fuzzy,
    /// For lines of code, in which nearly any letters can be found. The rows keep their order.
    Literal,
}

/// The better match is the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchRank {
    score: Reverse<u32>,
    width: usize,
    row: usize,
}

impl Picker {
    pub fn new(title: String, rows: Vec<PickerRow>) -> Self {
        Picker {
            title,
            matching: (0..rows.len()).collect(),
            rows,
            narrowing: Narrowing::Fuzzy,
            field: TextField::for_query(),
            scroll: Scroll::default(),
        }
    }

    pub fn of_lines(title: String, rows: Vec<PickerRow>) -> Self {
        Picker {
            narrowing: Narrowing::Literal,
            ..Picker::new(title, rows)
        }
    }

    fn area(&self, context: &Context) -> Rect {
        let body = context.body_area();
        let width = (usize::from(body.width) * 5 / 6).clamp(60, 130);
        centered(body, width, (self.rows.len() + 4).clamp(8, 26))
    }

    /// Inside the border, under the input and its rule.
    fn list_area(&self, context: &Context) -> Rect {
        rows_of(self.area(context).inner(Margin::new(1, 1)), 2, u16::MAX)
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.matching.len(), self.list_area(context).height)
    }

    fn choose(&self, item: usize) -> DialogOutcome {
        DialogOutcome::Close(match self.matching.get(item) {
            Some(&row) => Action::Follow(self.rows[row].link.clone()),
            None => Action::Nothing,
        })
    }

    fn narrow(&mut self) {
        let typed = self.field.text();
        let case = CaseMatching::Smart;
        let accents = Normalization::Smart;
        let fuzzy = match self.narrowing {
            Narrowing::Fuzzy => Fuzzy::parse(typed, case, accents),
            Narrowing::Literal => Fuzzy::new(typed, case, accents, AtomKind::Substring),
        };
        let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
        let mut buffer = Vec::new();
        let mut ranks = Vec::new();
        for (row, label) in self.rows.iter().map(PickerRow::searched).enumerate() {
            let text = Utf32Str::new(label.text(), &mut buffer);
            if let Some(score) = fuzzy.score(text, &mut matcher) {
                // While nothing is typed, the rows keep their order.
                let width = if score > 0 { label.width() } else { 0 };
                ranks.push(MatchRank {
                    score: Reverse(score),
                    width,
                    row,
                });
            }
        }
        if let Narrowing::Fuzzy = self.narrowing {
            ranks.sort_unstable();
        }
        self.matching = ranks.into_iter().map(|rank| rank.row).collect();
        self.scroll = Scroll::default();
    }
}

impl Dialog for Picker {
    fn handle(&mut self, event: &Event, context: &Context) -> DialogOutcome {
        let extent = self.extent(context);
        match (
            mouse::gesture_in(event, self.list_area(context)),
            motion_of(event),
        ) {
            (Some(Gesture::Wheel(direction)), _) => {
                self.scroll.apply(Motion::Wheel, direction, extent);
            }
            (Some(Gesture::Click(click)), _) => {
                if let Some(spot) = extent.at_row(self.scroll, click.row) {
                    return self.choose(spot.item);
                }
            }
            (None, Some((motion, direction))) => {
                self.scroll.apply(motion, direction, extent);
            }
            (None, None) => match self.field.handle(event) {
                Typing::Cancelled => return DialogOutcome::Close(Action::Nothing),
                Typing::Confirmed => return self.choose(self.scroll.cursor.item),
                Typing::TextChanged => self.narrow(),
                Typing::TextKept => {}
            },
        }
        DialogOutcome::StayOpen(Action::Nothing)
    }

    fn settle(&mut self, context: &Context) {
        self.scroll.settle(self.extent(context));
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, _search_tally: &Strip) {
        canvas.put(context.status_area(), 0, &Strip::of(HINT, Role::Dim));
        let inside = canvas.put_box(self.area(context), &self.title);
        let width = usize::from(inside.width);
        let count = format!(
            "{}/{} ",
            grouped(self.matching.len()),
            grouped(self.rows.len())
        );
        let label = Strip::of(" › ", Role::Accent);
        self.field
            .draw(canvas, inside, label, &Strip::of(&count, Role::Dim));
        canvas.put(inside, 1, &Strip::of(&"─".repeat(width), Role::Faint));

        let list = self.list_area(context);
        let visible = self.scroll.visible(self.extent(context));
        for (row, item) in visible.clone().enumerate() {
            let content = self.rows[self.matching[item]].strip(width.saturating_sub(1));
            let selection = (item == self.scroll.cursor.item).then_some(Role::Selected);
            canvas.put(list, row, &list_row(content, width, selection));
        }
        canvas.put_scrollbar(list, visible, self.matching.len());
    }
}

/// Letters are typed here, so other keys move.
fn motion_of(event: &Event) -> Option<(Motion, Direction)> {
    let key = event.as_key_event()?;
    match (key.code, key.modifiers) {
        (KeyCode::Down | KeyCode::Tab, _) | (KeyCode::Char('n'), KeyModifiers::CONTROL) => {
            Some((Motion::Line, Direction::Forward))
        }
        (KeyCode::Up | KeyCode::BackTab, _) | (KeyCode::Char('p'), KeyModifiers::CONTROL) => {
            Some((Motion::Line, Direction::Backward))
        }
        (KeyCode::PageDown, _) => Some((Motion::Page, Direction::Forward)),
        (KeyCode::PageUp, _) => Some((Motion::Page, Direction::Backward)),
        _ => None,
    }
}

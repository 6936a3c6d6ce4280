//! One line of text that the reader types or pastes.

use crossterm::event::{Event, KeyCode};
use ratatui::layout::Rect;
use tui_input::{Input, InputRequest};

use crate::base::text::grouped;
use crate::tui::canvas::Canvas;
use crate::view::{Role, Strip};

/// A query is compiled and run again at each key.
const QUERY_CHARACTERS: usize = 500;
/// A note is laid out again for each frame.
const NOTE_CHARACTERS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Cancelled,
    Confirmed,
    TextChanged,
    TextKept,
}

/// Takes only so many characters, and says when it is full.
pub struct TextField {
    input: Input,
    capacity: usize,
}

impl TextField {
    pub fn for_query() -> Self {
        TextField {
            input: Input::default(),
            capacity: QUERY_CHARACTERS,
        }
    }

    pub fn for_note(text: String) -> Self {
        TextField {
            input: Input::new(text),
            capacity: NOTE_CHARACTERS,
        }
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn handle(&mut self, event: &Event) -> Typing {
        let has_changed = match event {
            Event::Key(key) if key.code == KeyCode::Esc => return Typing::Cancelled,
            Event::Key(key) if key.code == KeyCode::Enter => return Typing::Confirmed,
            Event::Paste(text) => self.insert(text),
            _ => match tui_input::backend::crossterm::to_input_request(event) {
                Some(InputRequest::InsertChar(_)) if self.room() == 0 => false,
                Some(request) => self
                    .input
                    .handle(request)
                    .is_some_and(|changed| changed.value),
                None => false,
            },
        };
        if has_changed {
            Typing::TextChanged
        } else {
            Typing::TextKept
        }
    }

    /// As much as there is room for, in one step. Returns whether that was anything.
    fn insert(&mut self, pasted: &str) -> bool {
        let taken: String = pasted.chars().take(self.room()).collect();
        let cursor = self.input.cursor();
        let mut text: String = self.text().chars().take(cursor).collect();
        text += &taken.replace(char::is_control, " ");
        text.extend(self.text().chars().skip(cursor));
        self.input = Input::new(text).with_cursor(cursor + taken.chars().count());
        !taken.is_empty()
    }

    fn room(&self) -> usize {
        self.capacity.saturating_sub(self.text().chars().count())
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, label: Strip, end: &Strip) {
        let mut remarks = Strip::default();
        if self.room() == 0 {
            remarks.push(
                &format!(" full at {} characters ", grouped(self.capacity)),
                Role::High,
            );
        }
        canvas.put_input(area, label, &self.input, &remarks.then(end));
    }
}

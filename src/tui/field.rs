//! Text that the reader types or pastes.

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
const MOST_ROWS: usize = 8;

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
    /// Whether Alt-Enter and a paste can break a line.
    has_lines: bool,
}

impl TextField {
    pub fn for_query() -> Self {
        TextField {
            input: Input::default(),
            capacity: QUERY_CHARACTERS,
            has_lines: false,
        }
    }

    pub fn for_note(text: String) -> Self {
        TextField {
            input: Input::new(text),
            capacity: NOTE_CHARACTERS,
            has_lines: true,
        }
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn handle(&mut self, event: &Event) -> Typing {
        let has_changed = match event {
            Event::Key(key) if key.code == KeyCode::Esc => return Typing::Cancelled,
            Event::Key(key)
                if key.code == KeyCode::Enter && self.has_lines && !key.modifiers.is_empty() =>
            {
                self.insert("\n")
            }
            Event::Key(key) if key.code == KeyCode::Enter => return Typing::Confirmed,
            Event::Key(key) if matches!(key.code, KeyCode::Up | KeyCode::Down) => {
                self.change_line(key.code);
                false
            }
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
        let taken: String = pasted
            .replace("\r\n", "\n")
            .chars()
            .take(self.room())
            .collect();
        let cursor = self.input.cursor();
        let mut text: String = self.text().chars().take(cursor).collect();
        let plain = |character: char| match character {
            '\n' | '\r' if self.has_lines => '\n',
            _ if character.is_control() => ' ',
            _ => character,
        };
        text.extend(taken.chars().map(plain));
        text.extend(self.text().chars().skip(cursor));
        self.input = Input::new(text).with_cursor(cursor + taken.chars().count());
        !taken.is_empty()
    }

    fn room(&self) -> usize {
        self.capacity.saturating_sub(self.text().chars().count())
    }

    /// The line that the cursor is in, and its place in that line.
    fn caret(&self) -> (usize, usize) {
        let before: String = self.text().chars().take(self.input.cursor()).collect();
        (
            before.matches('\n').count(),
            before
                .chars()
                .rev()
                .take_while(|&character| character != '\n')
                .count(),
        )
    }

    pub fn height(&self) -> u16 {
        self.text().split('\n').take(MOST_ROWS).count() as u16
    }

    fn change_line(&mut self, key: KeyCode) {
        let (line, column) = self.caret();
        let lengths: Vec<usize> = self
            .text()
            .split('\n')
            .map(|line| line.chars().count())
            .collect();
        let next = if key == KeyCode::Up {
            line.saturating_sub(1)
        } else {
            (line + 1).min(lengths.len() - 1)
        };
        let cursor = lengths[..next].iter().sum::<usize>() + next + column.min(lengths[next]);
        self.input.handle(InputRequest::SetCursor(cursor));
    }

    /// On the first row of `area`. A text of several lines grows upwards from there.
    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, label: Strip, end: &Strip) {
        let mut remarks = Strip::default();
        if self.room() == 0 {
            remarks.push(
                &format!(" full at {} characters ", grouped(self.capacity)),
                Role::High,
            );
        }
        remarks.append(end);
        let (current, column) = self.caret();
        let room = MOST_ROWS.min(usize::from(area.y) + 1);
        let first = (current + 1).saturating_sub(room);
        let lines: Vec<&str> = self.text().split('\n').skip(first).take(room).collect();
        for (row, line) in lines.iter().enumerate() {
            let area = Rect {
                y: area.y + 1 + row as u16 - lines.len() as u16,
                ..area
            };
            let lead = if row == 0 {
                label.clone()
            } else {
                Strip::default().fitted(label.width())
            };
            let end = if row + 1 == lines.len() {
                remarks.clone()
            } else {
                Strip::default()
            };
            if first + row == current {
                canvas.put_input(area, lead, &Input::from(*line).with_cursor(column), &end);
            } else {
                canvas.put(
                    area,
                    0,
                    &lead.and(line, Role::Text).spread(&end, area.width.into()),
                );
            }
        }
    }
}

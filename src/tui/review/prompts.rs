//! The dialogs that take one line of text in the status line.

use crossterm::event::{Event, KeyCode};
use tui_input::{Input, InputRequest};

use super::action::{Action, Dialog, DialogOutcome, FileGoal};
use crate::compare::Place;
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::view::{Role, Strip};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Cancelled,
    Confirmed,
    TextChanged,
    TextKept,
}

/// Gives a key or a paste to a line of text.
pub fn type_into(input: &mut Input, event: &Event) -> Typing {
    let requests: Vec<InputRequest> = match event {
        Event::Key(key) if key.code == KeyCode::Esc => return Typing::Cancelled,
        Event::Key(key) if key.code == KeyCode::Enter => return Typing::Confirmed,
        Event::Paste(text) => text
            .replace(char::is_control, " ")
            .chars()
            .map(InputRequest::InsertChar)
            .collect(),
        _ => Vec::from_iter(tui_input::backend::crossterm::to_input_request(event)),
    };
    let mut typing = Typing::TextKept;
    for request in requests {
        if input.handle(request).is_some_and(|changed| changed.value) {
            typing = Typing::TextChanged;
        }
    }
    typing
}

/// Searches as the reader types.
pub struct SearchPrompt {
    input: Input,
    from: Option<FileGoal>,
}

impl SearchPrompt {
    /// `from` is where the reader is, unless that is the overview.
    pub fn new(from: Option<FileGoal>) -> Self {
        SearchPrompt {
            input: Input::default(),
            from,
        }
    }
}

impl Dialog for SearchPrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        let from = self.from;
        match type_into(&mut self.input, event) {
            Typing::Cancelled => DialogOutcome::Close(Action::CancelSearch { from }),
            Typing::Confirmed => DialogOutcome::Close(Action::FocusViewer),
            Typing::TextChanged => {
                let typed = self.input.value().to_owned();
                DialogOutcome::StayOpen(Action::Search { typed, from })
            }
            Typing::TextKept => DialogOutcome::StayOpen(Action::Nothing),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, search_tally: &Strip) {
        let label = Strip::of(" /", Role::Accent);
        canvas.put_input(context.status_area(), label, &self.input, search_tally);
    }
}

pub struct NotePrompt {
    input: Input,
    place: Place,
}

impl NotePrompt {
    pub fn new(place: Place, text: String) -> Self {
        NotePrompt {
            input: Input::new(text),
            place,
        }
    }
}

impl Dialog for NotePrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        match type_into(&mut self.input, event) {
            Typing::Cancelled => DialogOutcome::Close(Action::Nothing),
            Typing::Confirmed => DialogOutcome::Close(Action::SaveNote {
                place: self.place,
                text: self.input.value().trim().to_owned(),
            }),
            Typing::TextChanged | Typing::TextKept => DialogOutcome::StayOpen(Action::Nothing),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, _search_tally: &Strip) {
        let label = Strip::of(
            &format!(" Note on line {}: ", self.place.line + 1),
            Role::Accent,
        );
        let hint = Strip::of(" Enter saves ", Role::Dim);
        canvas.put_input(context.status_area(), label, &self.input, &hint);
    }
}

//! The dialogs that take one line of text in the status line.

use crossterm::event::Event;

use super::action::{Action, Dialog, DialogOutcome, FileGoal};
use super::field::{TextField, Typing};
use crate::compare::FilePoint;
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::view::{Role, Strip};

/// Searches as the reader types.
pub struct SearchPrompt {
    field: TextField,
    from: Option<FileGoal>,
}

impl SearchPrompt {
    /// `from` is where the reader is, unless that is the overview.
    pub fn new(from: Option<FileGoal>) -> Self {
        SearchPrompt {
            field: TextField::for_query(),
            from,
        }
    }
}

impl Dialog for SearchPrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        let from = self.from;
        match self.field.handle(event) {
            Typing::Cancelled => DialogOutcome::Close(Action::CancelSearch { from }),
            Typing::Confirmed => DialogOutcome::Close(Action::FocusViewer),
            Typing::TextChanged => {
                let typed = self.field.text().to_owned();
                DialogOutcome::StayOpen(Action::Search { typed, from })
            }
            Typing::TextKept => DialogOutcome::StayOpen(Action::Nothing),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, search_tally: &Strip) {
        let label = Strip::of(" /", Role::Accent);
        self.field
            .draw(canvas, context.status_area(), label, search_tally);
    }
}

pub struct NotePrompt {
    field: TextField,
    point: FilePoint,
}

impl NotePrompt {
    pub fn new(point: FilePoint, text: String) -> Self {
        NotePrompt {
            field: TextField::for_note(text),
            point,
        }
    }

    fn save(&self) -> Action {
        Action::SaveNote {
            point: self.point,
            text: self.field.text().trim().to_owned(),
        }
    }
}

impl Dialog for NotePrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        match self.field.handle(event) {
            Typing::Cancelled => DialogOutcome::Close(Action::Nothing),
            Typing::Confirmed => DialogOutcome::Close(self.save()),
            Typing::TextChanged | Typing::TextKept => DialogOutcome::StayOpen(Action::Nothing),
        }
    }

    /// A note that was emptied is not deleted: the reader may have been about to write it anew.
    fn when_interrupted(&self) -> Action {
        if self.field.text().trim().is_empty() {
            Action::Nothing
        } else {
            self.save()
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, _search_tally: &Strip) {
        let label = Strip::of(
            &match self.point {
                FilePoint { place, byte: 0 } => format!(" Note on line {}: ", place.line + 1),
                _ => " Note on this line: ".to_owned(),
            },
            Role::Accent,
        );
        let hint = Strip::of(" Enter saves ", Role::Dim);
        self.field.draw(canvas, context.status_area(), label, &hint);
    }
}

//! The dialogs that take text in the status line.

use crossterm::event::{Event, KeyCode};

use super::action::{Action, Dialog, DialogOutcome, FileGoal};
use crate::analysis::search::{SearchedLines, Terms};
use crate::review::{NoteSite, Remarks};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::field::{TextField, Typing};
use crate::tui::reason::{ReasonOutcome, ReasonPrompt};
use crate::view::{Role, Strip, labels};

/// Searches as the reader types. Tab goes through the lines to search.
pub struct SearchPrompt {
    field: TextField,
    lines: SearchedLines,
    from: Option<FileGoal>,
}

impl SearchPrompt {
    /// `from` is where the reader is, unless that is the overview.
    pub fn new(from: Option<FileGoal>, lines: SearchedLines) -> Self {
        SearchPrompt {
            field: TextField::for_query(),
            lines,
            from,
        }
    }

    fn search(&self) -> DialogOutcome {
        let terms = Terms {
            typed: self.field.text().to_owned(),
            lines: self.lines,
        };
        DialogOutcome::StayOpen(Action::Search {
            terms,
            from: self.from,
        })
    }
}

impl Dialog for SearchPrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        if is_tab(event) {
            self.lines = self.lines.next();
            return self.search();
        }
        let from = self.from;
        match self.field.handle(event) {
            Typing::Cancelled => DialogOutcome::Close(Action::CancelSearch { from }),
            Typing::Confirmed => DialogOutcome::Close(Action::FocusViewer),
            Typing::TextChanged => self.search(),
            Typing::TextKept => DialogOutcome::StayOpen(Action::Nothing),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, search_tally: &Strip) {
        let label = Strip::of(" /", Role::Accent);
        let lines = Strip::of(&format!(" {} ", self.lines.label()), Role::Changed);
        let state = if search_tally.width() > 0 {
            search_tally
        } else {
            &lines
        };
        let end = Strip::of("Tab", Role::Accent)
            .and(" which lines ", Role::Dim)
            .then(state);
        self.field.draw(canvas, context.status_area(), label, &end);
    }
}

/// Tab goes through what the note could be about.
pub struct NotePrompt {
    field: TextField,
    /// Never empty. Each has the note that it already has.
    sites: Vec<(NoteSite, String)>,
    current: usize,
}

impl NotePrompt {
    /// The package comes after `sites`. It starts at the first one that is on a line and has a note, else at the first.
    pub fn new(mut sites: Vec<NoteSite>, remarks: &Remarks) -> Self {
        sites.push(NoteSite::Package);
        let sites: Vec<(NoteSite, String)> = sites
            .into_iter()
            .map(|site| (site, remarks.notes.get(&site).cloned().unwrap_or_default()))
            .collect();
        let current = sites
            .iter()
            .position(|(site, text)| matches!(site, NoteSite::Lines { .. }) && !text.is_empty())
            .unwrap_or(0);
        NotePrompt {
            field: TextField::for_note(sites[current].1.clone()),
            sites,
            current,
        }
    }

    /// What was typed goes along, after any note that is already there.
    fn next_site(&mut self) {
        let before = &self.sites[self.current].1;
        let typed = self
            .field
            .text()
            .strip_prefix(before.as_str())
            .unwrap_or(self.field.text())
            .trim();
        self.current = (self.current + 1) % self.sites.len();
        self.field = TextField::for_note(
            format!("{}\n{typed}", self.sites[self.current].1)
                .trim()
                .to_owned(),
        );
    }

    fn save(&self) -> Action {
        Action::SaveNote {
            site: self.sites[self.current].0,
            text: self.field.text().trim().to_owned(),
        }
    }
}

impl Dialog for NotePrompt {
    fn handle(&mut self, event: &Event, _context: &Context) -> DialogOutcome {
        if is_tab(event) {
            self.next_site();
            return DialogOutcome::StayOpen(Action::Nothing);
        }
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
            &format!(
                " Note on {}: ",
                labels::note_site(self.sites[self.current].0)
            ),
            Role::Accent,
        );
        self.field
            .draw(canvas, context.status_area(), label, &Strip::default());

        let mut hint = " Enter saves   Alt-Enter new line".to_owned();
        if self.sites.len() > 1 {
            hint += &format!(
                "   Tab on {}",
                labels::note_site(self.sites[(self.current + 1) % self.sites.len()].0)
            );
        }
        canvas.put(
            context.above_status(self.field.height()),
            0,
            &Strip::of(&hint, Role::Text)
                .fitted(context.screen.width.into())
                .on(Role::Bar),
        );
    }
}

impl Dialog for ReasonPrompt {
    fn handle(&mut self, event: &Event, context: &Context) -> DialogOutcome {
        match ReasonPrompt::handle(self, event, context) {
            ReasonOutcome::Undecided => DialogOutcome::StayOpen(Action::Nothing),
            ReasonOutcome::Cancelled => DialogOutcome::Close(Action::Nothing),
            ReasonOutcome::Given(reason) => DialogOutcome::Close(Action::Approve(reason)),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, _search_tally: &Strip) {
        ReasonPrompt::draw(self, canvas, context);
    }
}

fn is_tab(event: &Event) -> bool {
    event
        .as_key_event()
        .is_some_and(|key| key.code == KeyCode::Tab)
}

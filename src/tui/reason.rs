//! Asks why something is approved.

use crossterm::event::Event;

use super::canvas::Canvas;
use super::context::Context;
use super::field::{TextField, Typing};
use crate::base::text::shortened;
use crate::review::Verdict;
use crate::view::{Role, Strip};

pub struct ReasonPrompt {
    field: TextField,
    what: String,
    verdict: Verdict,
}

pub enum ReasonOutcome {
    Undecided,
    Cancelled,
    Given(String),
}

impl ReasonPrompt {
    /// `verdict` is of the findings that would be accepted.
    pub fn new(what: &str, verdict: Verdict) -> Self {
        ReasonPrompt {
            field: TextField::for_query(),
            what: shortened(what, 60),
            verdict,
        }
    }

    /// Enter alone repeats the last reason.
    pub fn handle(&mut self, event: &Event, context: &Context) -> ReasonOutcome {
        let typing = self.field.handle(event);
        let typed = Some(self.field.text().trim()).filter(|typed| !typed.is_empty());
        match (typing, typed.or(context.last_reason.as_deref())) {
            (Typing::Cancelled, _) => ReasonOutcome::Cancelled,
            (Typing::Confirmed, Some(reason)) => ReasonOutcome::Given(reason.to_owned()),
            _ => ReasonOutcome::Undecided,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let mut question = Strip::of(&format!(" Approve {}", self.what), Role::Strong);
        if let Some(worst) = self.verdict.worst() {
            question.push(", and accept the findings: ", Role::Text);
            question.push(&self.verdict.tally(), worst);
        }
        canvas.put(
            context.above_status(1),
            0,
            &question.fitted(context.screen.width.into()).on(Role::Bar),
        );
        let hint = match context
            .last_reason
            .as_ref()
            .filter(|_| self.field.text().is_empty())
        {
            Some(last) => format!(" Enter repeats \"{}\" ", shortened(last, 24)),
            None if self.field.text().trim().is_empty() => " Say why; Esc cancels ".to_owned(),
            None => " Enter approves, Esc does not ".to_owned(),
        };
        self.field.draw(
            canvas,
            context.status_area(),
            Strip::of(" Reason: ", Role::Accent),
            &Strip::of(&hint, Role::Dim),
        );
    }
}

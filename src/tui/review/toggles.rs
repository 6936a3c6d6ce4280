//! The preferences that a key steps through.

use ratatui::layout::Rect;

use crate::base::text::counted;
use crate::code::Kind;
use crate::compare::Presentation;
use crate::diff::Whitespace;
use crate::tui::context::Context;
use crate::tui::keys::Direction;
use crate::view::Layout;

const CONTEXT_STEPS: [u32; 9] = [0, 1, 3, 6, 10, 20, 50, 100, 200];

/// `area` is what the code is shown in.
pub fn layout(area: Rect, context: &mut Context) {
    let other = match context.layout(area) {
        Layout::Split => Layout::Unified,
        Layout::Unified => Layout::Split,
    };
    context.preferences.layout = Some(other);
}

/// Returns whether it is hidden now.
pub fn kind(kind: Kind, context: &mut Context) -> bool {
    let hidden = &mut context.preferences.filter.hidden_kinds;
    !hidden.remove(&kind) && hidden.insert(kind)
}

pub fn whitespace(context: &mut Context) {
    context.preferences.lens.whitespace = match context.preferences.lens.whitespace {
        Whitespace::IgnoreAll => Whitespace::Exact,
        Whitespace::Exact | Whitespace::IgnoreCrAtEol => Whitespace::IgnoreAll,
    };
}

pub fn presentation(context: &mut Context) {
    let presentation = &mut context.preferences.lens.presentation;
    *presentation = match presentation {
        Presentation::Raw => Presentation::Readable,
        Presentation::Readable => Presentation::Raw,
    };
}

pub fn context_lines(direction: Direction, context: &mut Context) {
    let before = context.preferences.context;
    let mut steps = CONTEXT_STEPS.into_iter();
    let next = match direction {
        Direction::Forward => steps.find(|&step| step > before),
        Direction::Backward => steps.rfind(|&step| step < before),
    };
    let lines = next.unwrap_or(before);
    context.preferences.context = lines;
    context.tell(&format!("{} of context", counted(lines as usize, "line")));
}

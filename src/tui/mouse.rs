//! What the mouse means inside one area.

use crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::keys::Direction;

#[derive(Clone, Copy)]
pub enum Gesture {
    Wheel(Direction),
    Click(Click),
}

#[derive(Clone, Copy)]
pub struct Click {
    /// From the area's top.
    pub row: usize,
    /// In the last column, where the scrollbar is.
    pub is_on_edge: bool,
    /// A drag along the edge counts as a click on each row.
    pub is_drag: bool,
}

pub fn gesture_in(event: &Event, area: Rect) -> Option<Gesture> {
    let mouse = event.as_mouse_event()?;
    if !area.contains(Position::new(mouse.column, mouse.row)) {
        return None;
    }
    let click = Click {
        row: usize::from(mouse.row - area.y),
        is_on_edge: mouse.column + 1 == area.right(),
        is_drag: matches!(mouse.kind, MouseEventKind::Drag(_)),
    };
    match mouse.kind {
        MouseEventKind::ScrollDown => Some(Gesture::Wheel(Direction::Forward)),
        MouseEventKind::ScrollUp => Some(Gesture::Wheel(Direction::Backward)),
        MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click(click)),
        MouseEventKind::Drag(MouseButton::Left) if click.is_on_edge => Some(Gesture::Click(click)),
        _ => None,
    }
}

/// The dragging of the border at an area's end.
#[derive(Default)]
pub struct BorderDrag {
    is_held: bool,
}

impl BorderDrag {
    /// The column that it is dragged to, if `event` does that.
    pub fn follow(&mut self, event: &Event, area: Rect) -> Option<u16> {
        let mouse = event.as_mouse_event()?;
        if mouse.kind != MouseEventKind::Drag(MouseButton::Left) {
            self.is_held = mouse.kind == MouseEventKind::Down(MouseButton::Left)
                && area.width > 0
                && mouse.column == area.right();
        }
        self.is_held.then_some(mouse.column)
    }
}

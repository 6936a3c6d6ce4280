//! What the mouse means inside one area.

use crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::keys::{Command, Direction, Motion};

pub enum Gesture {
    Scroll(Command),
    /// `row` counts from the area's top. The edge is its last column, where the scrollbar is.
    Click {
        row: usize,
        is_on_edge: bool,
    },
}

pub fn gesture_in(event: &Event, area: Rect) -> Option<Gesture> {
    let mouse = event
        .as_mouse_event()
        .filter(|mouse| area.contains(Position::new(mouse.column, mouse.row)))?;
    let row = usize::from(mouse.row - area.y);
    let is_on_edge = mouse.column + 1 == area.right();
    Some(match mouse.kind {
        MouseEventKind::ScrollDown => {
            Gesture::Scroll(Command::Move(Motion::Wheel, Direction::Forward))
        }
        MouseEventKind::ScrollUp => {
            Gesture::Scroll(Command::Move(Motion::Wheel, Direction::Backward))
        }
        MouseEventKind::Down(MouseButton::Left) => Gesture::Click { row, is_on_edge },
        MouseEventKind::Drag(MouseButton::Left) if is_on_edge => Gesture::Click { row, is_on_edge },
        _ => return None,
    })
}

pub fn is_drag(event: &Event) -> bool {
    event
        .as_mouse_event()
        .is_some_and(|mouse| matches!(mouse.kind, MouseEventKind::Drag(_)))
}

//! How the tree and the viewer share the screen.

use ratatui::layout::Rect;

use crate::tui::context::Context;
use crate::view::Role;

/// A narrower terminal shows only the one that has the focus.
const BOTH_COLUMNS: u16 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Tree,
    Viewer,
}

impl Focus {
    /// How the cursor's row looks in `part`.
    pub fn selection_in(self, part: Focus) -> Role {
        if self == part {
            Role::Selected
        } else {
            Role::SelectedInactive
        }
    }
}

/// Either can be empty.
pub struct Areas {
    pub tree: Rect,
    pub viewer: Rect,
}

impl Areas {
    pub fn new(natural_tree_width: u16, focus: Focus, context: &Context) -> Self {
        let body = context.body_area();
        let tree_width = if !context.preferences.shows_tree {
            0
        } else if body.width >= BOTH_COLUMNS {
            natural_tree_width.clamp(20, (body.width / 4).clamp(22, 48))
        } else if focus == Focus::Tree {
            body.width
        } else {
            0
        };
        let border = u16::from(tree_width > 0);
        let viewer_start = (tree_width + border).min(body.width);
        Areas {
            tree: Rect {
                width: tree_width,
                ..body
            },
            viewer: Rect {
                x: viewer_start,
                width: body.width - viewer_start,
                ..body
            },
        }
    }
}

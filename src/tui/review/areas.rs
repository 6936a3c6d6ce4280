//! How the tree and the viewer share the screen.

use ratatui::layout::Rect;

use crate::tui::context::{Context, Preferences};
use crate::tui::keys::Direction;
use crate::view::Role;

/// A narrower terminal shows only the one that has the focus.
const BOTH_COLUMNS: u16 = 60;
const LEAST_TREE_COLUMNS: u16 = 12;
const LEAST_VIEWER_COLUMNS: u16 = 30;
const STEP_COLUMNS: u16 = 4;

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
    /// A hidden tree comes back as it was.
    pub fn resize_tree(&self, direction: Direction, preferences: &mut Preferences) {
        if preferences.shows_tree {
            preferences.tree_width = Some(match direction {
                Direction::Forward => self.tree.width.saturating_add(STEP_COLUMNS),
                Direction::Backward => self.tree.width.saturating_sub(STEP_COLUMNS),
            });
        }
        preferences.shows_tree = true;
    }

    pub fn new(natural_tree_width: u16, focus: Focus, context: &Context) -> Self {
        let body = context.body_area();
        let tree_width = if !context.preferences.shows_tree {
            0
        } else if body.width >= BOTH_COLUMNS {
            let usual = natural_tree_width.clamp(20, (body.width / 4).clamp(22, 48));
            context.preferences.tree_width.map_or(usual, |chosen| {
                chosen.clamp(LEAST_TREE_COLUMNS, body.width - LEAST_VIEWER_COLUMNS)
            })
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

//! What all screens share.

use ratatui::layout::Rect;

use super::canvas::rows_of;
use super::jobs::{Job, Opening};
use crate::compare::Filter;
use crate::diff::Whitespace;
use crate::view::{Background, ColorDepth, Layout, Role, Strip, Theme, ThemeName};

/// These carry over from one package to the next.
#[derive(Clone)]
pub struct Preferences {
    /// `None` goes by the terminal's width.
    pub layout: Option<Layout>,
    pub context: u32,
    pub whitespace: Whitespace,
    pub is_folding: bool,
    pub is_wrapping: bool,
    pub shows_tree: bool,
    pub has_mouse: bool,
    pub tab_width: usize,
    pub filter: Filter,
}

/// All that decides the theme.
#[derive(Clone, Copy)]
pub struct Look {
    pub name: ThemeName,
    pub depth: ColorDepth,
    /// A guess, until the terminal says.
    pub background: Background,
}

impl Look {
    pub fn theme(self) -> Theme {
        Theme::load(self.name, self.depth, self.background)
    }
}

pub struct Context {
    pub preferences: Preferences,
    pub theme: Theme,
    pub screen: Rect,
    pub jobs: Vec<Job>,
    /// Replaces the key hints until the next key.
    pub notice: Option<(Role, String)>,
}

/// Where a screen wants to go.
pub enum Navigation {
    Stay,
    Back,
    Open(Box<Opening>),
}

impl Context {
    pub fn tell(&mut self, notice: impl Into<String>) {
        self.notice = Some((Role::Accent, notice.into()));
    }

    pub fn warn(&mut self, warning: impl ToString) {
        self.notice = Some((Role::High, warning.to_string()));
    }

    pub fn title_area(&self) -> Rect {
        rows_of(self.screen, 0, 1)
    }

    pub fn body_area(&self) -> Rect {
        rows_of(self.screen, 1, self.screen.height.saturating_sub(2))
    }

    pub fn status_area(&self) -> Rect {
        rows_of(self.screen, self.screen.height.saturating_sub(1).max(1), 1)
    }

    /// The notice, else as many of the hints as fit. Those for help and quit always come last.
    pub fn status(&self, hints: &[(&str, &str)], right: &Strip) -> Strip {
        let width = usize::from(self.screen.width);
        if let Some((role, notice)) = &self.notice {
            return Strip::of(&format!(" {notice}"), *role).fitted(width);
        }
        let hint = |(key, action): &(&str, &str)| {
            Strip::of(&format!(" {key}"), Role::Accent).and(&format!(" {action}  "), Role::Dim)
        };
        let last = hint(&("?", "help")).then(&hint(&("q", "quit")));
        let mut line = Strip::default();
        for hint in hints.iter().map(hint) {
            if line.width() + hint.width() + last.width() + right.width() <= width {
                line.append(&hint);
            }
        }
        line.then(&last).spread(right, width)
    }
}

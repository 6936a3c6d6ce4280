//! What all screens share.

use ratatui::layout::Rect;

use super::canvas::rows_of;
use super::jobs::Job;
use super::start::Opening;
use crate::analysis::search::SearchedLines;
use crate::base::error::Error;
use crate::base::text::escape;
use crate::compare::{Filter, Lens};
use crate::evidence::Checks;
use crate::review::{Choices, Manner, Proposal};
use crate::view::{Background, ColorDepth, Layout, Role, Strip, Theme, ThemeName};

/// With less room beside the tree, each side would have under 46 characters of code.
const SPLIT_COLUMNS: u16 = 110;

/// These carry over from one package to the next.
#[derive(Clone)]
pub struct Preferences {
    /// `None` goes by the room that the code has.
    pub layout: Option<Layout>,
    pub context: u32,
    pub lens: Lens,
    pub is_folding: bool,
    pub is_code_only: bool,
    pub is_used_only: bool,
    pub is_wrapping: bool,
    pub shows_tree: bool,
    /// `None` goes by its names.
    pub tree_width: Option<u16>,
    pub searched_lines: SearchedLines,
    pub has_mouse: bool,
    pub tab_width: usize,
    pub filter: Filter,
}

impl Preferences {
    pub fn choices(&self) -> Choices {
        Choices {
            filter: self.filter.clone(),
            lens: self.lens,
            is_folding: self.is_folding,
            is_code_only: self.is_code_only,
            is_used_only: self.is_used_only,
            only: None,
        }
    }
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
    pub notice: Option<Strip>,
    pub checks: Checks,
    pub last_reason: Option<String>,
    /// Set when the keys that wait were meant for a list that did not open.
    pub drops_waiting_keys: bool,
    /// Keys wait meanwhile, since the cursor moves on once the approvals are saved.
    pub is_approving: bool,
}

/// A key, and what it does.
pub type KeyHint = (&'static str, &'static str);

/// Where a screen wants to go.
pub enum Navigation {
    Stay,
    Back,
    Open(Box<Opening>),
}

/// A line for each check that is off, with the key that turns it on.
pub fn offers_for(checks: Checks) -> Vec<Strip> {
    let offers = [
        (
            checks.repository,
            "S",
            " compares with the source repository, which it fetches from its forge",
        ),
        (
            checks.advisories,
            "V",
            " looks up known vulnerabilities, in a database that it downloads",
        ),
    ];
    let off = offers.into_iter().filter(|(is_on, ..)| !is_on);
    off.map(|(_, key, words)| Strip::of(key, Role::Heading).and(words, Role::Dim))
        .collect()
}

impl Context {
    pub fn notify(&mut self, notice: &str, role: impl Into<Role>) {
        self.notice = Some(Strip::of(&format!(" {notice}"), role.into()));
    }

    pub fn tell(&mut self, notice: &str) {
        self.notify(notice, Role::Accent);
    }

    pub fn tell_instead_of_list(&mut self, notice: &str) {
        self.tell(notice);
        self.drops_waiting_keys = true;
    }

    pub fn warn(&mut self, error: &Error) {
        self.notify(&error.to_string(), Role::High);
    }

    pub fn approve(&mut self, proposals: Vec<(Proposal, Manner)>, reason: String) {
        self.is_approving = true;
        self.jobs.push(Job::Approve(proposals, reason));
    }

    /// To the clipboard, escaped as it is shown.
    pub fn copy(&mut self, text: &str) {
        self.jobs.push(Job::Copy(escape(text).into_owned()));
    }

    /// For code that is shown in `area`.
    pub fn layout(&self, area: Rect) -> Layout {
        let by_width = if area.width < SPLIT_COLUMNS {
            Layout::Unified
        } else {
            Layout::Split
        };
        self.preferences.layout.unwrap_or(by_width)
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

    /// The row that lies so many above the status line.
    pub fn above_status(&self, rows: u16) -> Rect {
        rows_of(self.screen, self.status_area().y.saturating_sub(rows), 1)
    }

    /// The notice, else as many of the hints as fit. Those for help and quit always come last.
    pub fn status(&self, hints: &[KeyHint], end: &Strip) -> Strip {
        let width = usize::from(self.screen.width);
        if let Some(notice) = &self.notice {
            return notice.clone().fitted(width);
        }
        let hint = |(key, action): &KeyHint| {
            Strip::of(&format!(" {key}"), Role::Accent).and(&format!(" {action}  "), Role::Dim)
        };
        let last = hint(&("?", "help")).then(&hint(&("q", "quit")));
        let mut line = Strip::default();
        for hint in hints.iter().map(hint) {
            if line.width() + hint.width() + last.width() + end.width() <= width {
                line.append(&hint);
            }
        }
        line.then(&last).spread(end, width)
    }
}

//! All that can happen: input, signals, and what the jobs report.

use std::io;
use std::sync::Arc;

use crossterm::event::Event;
use ratatui::layout::Rect;

use super::jobs::{ListHeading, ScreenId};
use crate::analysis::outline::Outline;
use crate::analysis::repeats::Occurrence;
use crate::analysis::search::{Match, Terms};
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::compare::{Fact, FileId, Lens, Origins, View};
use crate::review::{Overview, Remarks, Review, Selection, Summary};
use crate::view::{Background, Document};

pub enum Message {
    Input(Event),
    /// Character keys that came all at once.
    Burst(String),
    Resized(Rect),
    Background(Option<Background>),
    #[cfg(unix)]
    Suspend,
    /// A signal asks the program to end, or the terminal is gone.
    Interrupted,
    /// The terminal has taken a frame.
    Drawn(io::Result<()>),
    Tick,
    Coloured,
    Opened(ScreenId, Result<Opened>),
    Summarised {
        bump: usize,
        summary: Box<Summary>,
    },
    /// How many approvals were written.
    Approved(usize),
    Answer(ScreenId, Answer),
    /// A mark or a note, which is tried again.
    NotSaved(Error),
    NotApproved(Error),
    /// Where the text went.
    Copied(Result<String>),
}

/// What a `ReviewJob` reports.
pub enum Answer {
    Remarks(Result<Box<Remarks>>),
    /// Findings, views or repeats are now ready in the review.
    Learned,
    Selected(Box<Selected>),
    Loaded(Box<LoadedFile>),
    Outlined(Outline),
    Found {
        terms: Terms,
        matches: Vec<Match>,
    },
    Excerpts {
        heading: ListHeading,
        excerpts: Vec<Excerpt>,
    },
}

pub struct Opened {
    pub review: Arc<Review>,
    pub selected: Box<Selected>,
    pub start: Option<StartingFile>,
}

pub struct StartingFile {
    pub file: FileId,
    /// Of the new side, from 0.
    pub line: Option<u32>,
    /// How many it has, if that line is past its end.
    pub fewer_lines: Option<u32>,
}

pub struct Selected {
    pub selection: Selection,
    pub overview: Overview,
}

/// All of one file that takes time to work out. It need not be in the selection.
pub struct LoadedFile {
    pub id: FileId,
    pub lens: Lens,
    pub view: Option<View>,
    pub origins: Origins,
    /// Removed and added.
    pub lines: Pair<usize>,
    pub facts: Vec<Fact>,
    pub text: LoadedText,
}

pub enum LoadedText {
    Document(Arc<Document>),
    NotText,
    Unreadable(Error),
}

impl LoadedFile {
    pub fn document(&self) -> Option<&Arc<Document>> {
        match &self.text {
            LoadedText::Document(document) => Some(document),
            LoadedText::NotText | LoadedText::Unreadable(_) => None,
        }
    }
}

/// A place of a repeated edit or a match, with the text around it.
pub struct Excerpt {
    pub occurrence: Occurrence,
    pub text: String,
}

//! What the components can ask of the screen.

use crossterm::event::Event;

use super::areas::Focus;
use crate::analysis::api::ApiChange;
use crate::analysis::capabilities::CapabilityKind;
use crate::analysis::findings::Finding;
use crate::analysis::search::Terms;
use crate::base::side::{Side, SideLine, TextPoint};
use crate::code::Kind;
use crate::compare::{FileId, FilePoint, Origins, Place};
use crate::review::{NoteSite, Wanted};
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::jobs::ReviewJob;
use crate::tui::keys::{Command, Direction};
use crate::view::Strip;

pub enum Action {
    /// The component has done all that was to do.
    Nothing,
    Tell(&'static str),
    /// Says why a list that was asked for does not open.
    NoList(&'static str),
    Run(Command),
    Ask(ReviewJob),
    Show(FileGoal),
    ShowOverview,
    /// Shows what the tree's cursor is on, and moves the focus.
    FollowTree(Focus),
    FocusViewer,
    StepFile(Direction, Goal),
    NextUnreviewed,
    Follow(Link),
    OpenDialog(Box<dyn Dialog>),
    OpenUpgrade(Box<Wanted>),
    /// `from` is where the reader was, unless that was the overview.
    Search {
        terms: Terms,
        from: Option<FileGoal>,
    },
    CancelSearch {
        from: Option<FileGoal>,
    },
    SaveNote {
        site: NoteSite,
        text: String,
    },
    /// With its reason.
    Approve(String),
    CopyPlace(Place),
    StopWrapping,
    /// Back to the screen below.
    Leave,
}

/// Where a row leads.
#[derive(Clone)]
pub enum Link {
    To(FileGoal),
    Files {
        title: String,
        files: Vec<FileId>,
    },
    Kind(Kind),
    Findings(Vec<Finding>),
    Capabilities(CapabilityKind),
    /// By its position among the patterns.
    Pattern(usize),
    AllPatterns,
    Dependency(Box<Wanted>),
    ApiChanges,
    Run(Command),
    NextUnreviewed,
}

impl Link {
    pub fn to_change(change: &ApiChange) -> Self {
        change.place.map_or(Link::ApiChanges, |place| {
            Link::To(FileGoal::raw(FilePoint { place, byte: 0 }))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileGoal {
    pub file: FileId,
    pub goal: Goal,
}

/// Where in a file to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Start,
    End,
    FirstChange,
    LastChange,
    /// In the text that is shown, which may be a view.
    Point(TextPoint),
    Raw(TextPoint),
}

impl FileGoal {
    pub fn first_change(file: FileId) -> Self {
        FileGoal {
            file,
            goal: Goal::FirstChange,
        }
    }

    pub fn raw(point: FilePoint) -> Self {
        FileGoal {
            file: point.place.file,
            goal: Goal::Raw(point.in_file()),
        }
    }

    pub fn line(place: Place) -> Self {
        FileGoal::byte(place, 0)
    }

    pub fn byte(place: Place, byte: usize) -> Self {
        let line = SideLine::new(place.side, place.line);
        FileGoal {
            file: place.file,
            goal: Goal::Point(TextPoint { line, byte }),
        }
    }
}

impl Goal {
    pub fn start_of_line(side: Side, line: u32) -> Self {
        Goal::Point(TextPoint {
            line: SideLine::new(side, line),
            byte: 0,
        })
    }

    pub fn in_view(self, origins: &Origins) -> Self {
        match self {
            Goal::Raw(point) => Goal::Point(origins.in_view(point)),
            other => other,
        }
    }

    pub fn line(self) -> Option<SideLine> {
        match self {
            Goal::Point(point) => Some(point.line),
            _ => None,
        }
    }
}

/// Takes every event while it is open, and draws over the screen, status line included.
pub trait Dialog {
    fn handle(&mut self, event: &Event, context: &Context) -> DialogOutcome;

    /// What keeps the reader's work if the program has to end now.
    fn when_interrupted(&self) -> Action {
        Action::Nothing
    }

    /// Called before each frame, when the size may have changed.
    fn settle(&mut self, _context: &Context) {}

    /// `search_tally` is empty unless a search is on.
    fn draw(&self, canvas: &mut Canvas<'_>, context: &Context, search_tally: &Strip);
}

pub enum DialogOutcome {
    StayOpen(Action),
    Close(Action),
}

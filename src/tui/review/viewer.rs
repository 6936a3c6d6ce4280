//! The larger part of the screen, which holds the overview or a file.

use crossterm::event::Event;

use super::action::{Action, FileGoal, Goal, Link};
use super::areas::Focus;
use super::known::{Known, Scene};
use super::overview::OverviewPage;
use super::pane::{self, Pane};
use super::prompts::NotePrompt;
use super::search::Search;
use crate::code::Kind;
use crate::compare::FileId;
use crate::review::NoteSite;
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::tui::jobs::{Job, ReviewJob};
use crate::tui::keys::{Command, Direction, Motion};
use crate::tui::messages::LoadedFile;
use crate::tui::mouse::{self, Click, Gesture};
use crate::tui::scroll::Movement;

#[derive(Default)]
pub struct Viewer {
    overview: OverviewPage,
    /// Covers the overview.
    pane: Option<Pane>,
    pub shows_whole_files: bool,
}

impl Viewer {
    pub fn pane(&self) -> Option<&Pane> {
        self.pane.as_ref()
    }

    /// `None` while the overview is shown.
    pub fn file(&self) -> Option<FileId> {
        self.pane().map(Pane::file)
    }

    /// The kind whose row of the overview the cursor is on.
    pub fn selected_kind(&self) -> Option<Kind> {
        match self.overview.link() {
            Some(&Link::Kind(kind)) if self.pane.is_none() => Some(kind),
            _ => None,
        }
    }

    pub fn show(&mut self, destination: FileGoal, known: &Known, context: &mut Context) {
        match &mut self.pane {
            Some(pane) if pane.file() == destination.file => pane.aim(destination.goal),
            _ => {
                self.pane = Some(Pane::new(destination));
                self.reload(known, context);
            }
        }
    }

    pub fn show_overview(&mut self) {
        self.pane = None;
    }

    /// Asks for the open file as the preferences now have it.
    pub fn reload(&mut self, known: &Known, context: &mut Context) {
        let presentation = context.preferences.lens.presentation;
        if let Some(pane) = &mut self.pane
            && pane
                .presentation()
                .is_some_and(|shown| shown != presentation)
            && known.review.comparison.has_view(pane.file())
        {
            pane.leave_view();
        }
        if let Some(file) = self.file() {
            known.ask(ReviewJob::Load(file, context.preferences.lens), context);
        }
    }

    /// A file that is no longer wanted is dropped.
    pub fn receive(&mut self, loaded: LoadedFile, context: &Context) {
        if let Some(pane) = &mut self.pane
            && pane.file() == loaded.id
            && loaded.lens == context.preferences.lens
        {
            pane.load(loaded);
        }
    }

    pub fn rebuild_overview(&mut self, known: &Known) {
        self.overview.rebuild(known);
    }

    /// For when the selection or the notes have changed.
    pub fn rebuild(&mut self, known: &Known) {
        self.rebuild_overview(known);
        if let Some(pane) = &mut self.pane {
            pane.invalidate();
        }
    }

    /// Returns a job if some rows lack their colours.
    pub fn settle(&mut self, scene: Scene<'_>) -> Option<Job> {
        self.overview.settle(scene.area);
        let context_lines = if self.shows_whole_files {
            pane::WHOLE_FILE
        } else {
            scene.context.preferences.context
        };
        self.pane.as_mut()?.settle(context_lines, scene)
    }

    pub fn run(&mut self, command: Command, scene: Scene<'_>) -> Action {
        match (command, &mut self.pane) {
            (Command::Move(motion, direction), _) => self.scroll_by(motion, direction, scene),
            (Command::Hunk(direction), _) => self.step_hunk(direction, scene),
            (Command::Sideways(direction), Some(pane)) => pane.scroll_sideways(direction, scene),
            (Command::Open, Some(pane)) => pane.open(),
            (Command::Open, None) => self.overview.open(),
            (Command::SelectRange, Some(pane)) => {
                pane.toggle_range();
                Action::Nothing
            }
            (Command::WriteNote, _) => self.write_note(scene.known),
            (Command::CopyPlace, Some(pane)) => pane
                .point()
                .map_or(Action::Nothing, |point| Action::CopyPlace(point.place)),
            _ => Action::Nothing,
        }
    }

    fn write_note(&mut self, known: &Known) -> Action {
        let mut sites = Vec::new();
        if let Some(pane) = &mut self.pane {
            sites = pane.note_sites(known.remarks.notes.keys().copied());
            sites.push(NoteSite::File(pane.file()));
        }
        self.end_range();
        Action::OpenDialog(Box::new(NotePrompt::new(sites, &known.remarks)))
    }

    pub fn end_range(&mut self) {
        if let Some(pane) = self.pane.as_mut().filter(|pane| pane.has_range()) {
            pane.toggle_range();
        }
    }

    /// Scrolling past either end goes on in the next file that way.
    fn scroll_by(&mut self, motion: Motion, direction: Direction, scene: Scene<'_>) -> Action {
        let movement = match &mut self.pane {
            Some(pane) => pane.scroll_by(motion, direction, scene),
            None => self.overview.scroll_by(motion, direction, scene.area),
        };
        match direction {
            _ if movement == Movement::Moved
                || motion == Motion::End
                || self.pane().is_some_and(Pane::has_range) =>
            {
                Action::Nothing
            }
            Direction::Forward => Action::StepFile(direction, Goal::Start),
            Direction::Backward => Action::StepFile(direction, Goal::End),
        }
    }

    fn step_hunk(&mut self, direction: Direction, scene: Scene<'_>) -> Action {
        let movement = match &mut self.pane {
            Some(pane) => pane.step_hunk(direction, scene),
            None => Movement::AtEdge,
        };
        match direction {
            _ if movement == Movement::Moved => Action::Nothing,
            Direction::Forward => Action::StepFile(direction, Goal::FirstChange),
            Direction::Backward => Action::StepFile(direction, Goal::LastChange),
        }
    }

    pub fn gesture_of(&self, event: &Event, scene: Scene<'_>) -> Option<Gesture> {
        let rows = match self.pane {
            Some(_) => pane::code_area(scene.area),
            None => scene.area,
        };
        mouse::gesture_in(event, rows)
    }

    pub fn click(&mut self, click: Click, scene: Scene<'_>) -> Action {
        match &mut self.pane {
            Some(pane) => pane.click(click, scene),
            None => self.overview.click(click.row, scene.area),
        }
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        scene: Scene<'_>,
        focus: Focus,
        search: Option<&Search>,
    ) {
        match &self.pane {
            Some(pane) => pane.draw(canvas, scene, focus, search),
            None => self
                .overview
                .draw(canvas, scene.area, focus.selection_in(Focus::Viewer)),
        }
    }
}

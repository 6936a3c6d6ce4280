//! Routes events and answers to the components, and applies the actions that they return.

use std::sync::Arc;

use crossterm::event::Event;

use super::action::{Action, Dialog, DialogOutcome, FileGoal, Goal};
use super::areas::{Areas, Focus};
use super::known::{Known, Marking};
use super::order::{FindingTour, ReadingOrder};
use super::pane::Pane;
use super::picker::lists;
use super::prompts::SearchPrompt;
use super::search::Search;
use super::tree::Tree;
use super::viewer::Viewer;
use super::{bars, links, toggles};
use crate::base::side::{Side, SideLine, TextPoint};
use crate::base::text::counted;
use crate::ecosystem::lockfile::Bump;
use crate::review::{Remarks, Review};
use crate::tui::canvas::Canvas;
use crate::tui::context::{Context, Navigation};
use crate::tui::help::HelpTopic;
use crate::tui::jobs::{ReviewJob, ScreenId};
use crate::tui::keys::{self, Command, Motion};
use crate::tui::messages::{Answer, Opened};
use crate::tui::mouse::{self, Gesture};
use crate::tui::reason::ReasonPrompt;
use crate::tui::start::Opening;
use crate::view::labels;

pub struct ReviewScreen {
    known: Known,
    tree: Tree,
    viewer: Viewer,
    focus: Focus,
    dialog: Option<Box<dyn Dialog>>,
    search: Option<Search>,
    tour: FindingTour,
    /// Whether the reader has yet to do anything here.
    is_untouched: bool,
}

impl ReviewScreen {
    pub fn new(id: ScreenId, opened: Opened, bumps: Arc<[Bump]>, context: &mut Context) -> Self {
        let mut screen = ReviewScreen {
            known: Known::new(id, opened.review, *opened.selected, bumps, context),
            tree: Tree::default(),
            viewer: Viewer::default(),
            focus: Focus::Viewer,
            dialog: None,
            search: None,
            tour: FindingTour::default(),
            is_untouched: true,
        };
        screen.rebuild();
        if let Some(start) = opened.start {
            let goal = match start.line {
                Some(line) => Goal::Raw(TextPoint {
                    line: SideLine::new(Side::New, line),
                    byte: 0,
                }),
                None => Goal::FirstChange,
            };
            let file = start.file;
            screen.show(FileGoal { file, goal }, context);
        }
        screen
    }

    pub fn id(&self) -> ScreenId {
        self.known.screen
    }

    pub fn review(&self) -> &Arc<Review> {
        &self.known.review
    }

    pub fn help_topic(&self) -> HelpTopic {
        if self.viewer.file().is_some() {
            HelpTopic::File
        } else {
            HelpTopic::Overview
        }
    }

    /// Saves where the reader stopped, if that is news.
    pub fn close(&self, context: &mut Context) {
        let stop = self.viewer.pane().and_then(Pane::point);
        if !self.is_untouched && stop != self.known.remarks.stop {
            self.known.ask(ReviewJob::SaveStop(stop), context);
        }
    }

    fn take_remarks(&mut self, saved: Remarks, context: &mut Context) {
        self.known.take_remarks(saved);
        self.viewer.rebuild(&self.known);
        let remarks = &self.known.remarks;
        let mut news = Vec::new();
        news.extend((!remarks.other_notes.is_empty()).then(|| {
            format!(
                "The overview has {} from other versions",
                counted(remarks.other_notes.len(), "note")
            )
        }));
        if let Some(stop) = remarks
            .stop
            .filter(|_| self.is_untouched && self.viewer.file().is_none())
        {
            self.show(FileGoal::raw(stop), context);
            news.insert(
                0,
                "Back where you stopped; Esc shows the overview".to_owned(),
            );
        }
        if !news.is_empty() {
            context.tell(&news.join(". "));
        }
    }

    fn ask_for_reason(&self) -> Action {
        let review = &self.known.review;
        match self.known.selection.verdict {
            _ if !review.is_package => {
                Action::Tell("These differences are no package, and need no approval")
            }
            verdict => Action::OpenDialog(Box::new(ReasonPrompt::new(
                &review.title(),
                verdict.unwrap_or_default(),
            ))),
        }
    }

    pub fn is_typing(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn expects_more(&self) -> bool {
        self.known.is_selecting() || self.viewer.pane().is_some_and(Pane::expects_more)
    }

    /// False if `command` needs something that is still on its way.
    pub fn is_ready_for(&self, command: Command, context: &Context) -> bool {
        let is_loading = self.viewer.pane().is_some_and(Pane::is_loading);
        let is_searching = self.search.as_ref().is_some_and(Search::is_running);
        let is_refolding = self.known.is_refolding(context);
        match command {
            _ if self.is_typing() => true,
            Command::NextFinding | Command::Approve => self.known.findings().is_some(),
            Command::Match(_) => !is_searching,
            Command::File(_) => !is_refolding,
            Command::Move(..) | Command::Sideways(_) | Command::Open
                if self.focus == Focus::Tree =>
            {
                true
            }
            Command::Move(..)
            | Command::Sideways(_)
            | Command::Open
            | Command::Hunk(_)
            | Command::MarkReviewed
            | Command::WriteNote
            | Command::SelectRange
            | Command::CopyPlace => !(is_loading || is_searching || is_refolding),
            _ => true,
        }
    }

    pub fn receive(&mut self, answer: Answer, context: &mut Context) {
        match answer {
            Answer::Remarks(Ok(saved)) => self.take_remarks(*saved, context),
            Answer::Remarks(Err(error)) => context.warn(&error),
            Answer::Learned => self.known.select_again(context),
            Answer::Selected(selected) => {
                self.known.take_selection(*selected, context);
                self.rebuild();
            }
            Answer::Loaded(loaded) => self.viewer.receive(loaded, context),
            Answer::Outlined(outline) if outline.definitions.is_empty() => {
                context.tell("No function or class that could be parsed has changed here");
            }
            Answer::Outlined(outline) => {
                if self.dialog.is_none() {
                    self.dialog = Some(lists::outline(&outline, &self.known));
                }
            }
            Answer::Found { typed, matches } => {
                if let Some(search) = &mut self.search {
                    let action = search.receive(&typed, matches);
                    self.apply(action, context);
                }
            }
            Answer::Excerpts { heading, excerpts } => {
                if self.dialog.is_none() {
                    self.dialog = Some(lists::occurrences(heading, excerpts, &self.known));
                }
            }
        }
    }

    /// For when the preferences may have changed, here or on a screen that was on top.
    pub fn resume(&mut self, context: &mut Context) {
        self.viewer.reload(&self.known, context);
        self.known.select_again(context);
        self.known.ask_for_views(context);
        if let Some(search) = &mut self.search
            && let Some(job) = search.again(&self.known.selection, context.preferences.lens)
        {
            self.known.ask(job, context);
        }
    }

    /// The program is about to end, and not by the reader's choice.
    pub fn interrupt(&mut self, context: &mut Context) {
        if let Some(dialog) = self.dialog.take() {
            self.apply(dialog.when_interrupted(), context);
        }
    }

    pub fn handle(&mut self, event: &Event, context: &mut Context) -> Navigation {
        self.is_untouched = false;
        let action = if let Some(dialog) = &mut self.dialog {
            match dialog.handle(event, context) {
                DialogOutcome::StayOpen(action) => action,
                DialogOutcome::Close(action) => {
                    self.dialog = None;
                    action
                }
            }
        } else if let Some(command) = keys::command_for(event) {
            self.route(command, context)
        } else {
            self.route_mouse(event, context)
        };
        self.apply(action, context)
    }

    fn route(&mut self, command: Command, context: &mut Context) -> Action {
        let areas = self.areas(context);
        let scene = self.known.scene(areas.viewer, context);
        match command {
            Command::Move(..) | Command::Sideways(_) | Command::Open => match self.focus {
                Focus::Tree => self.tree.run(command, areas.tree),
                Focus::Viewer => self.viewer.run(command, scene),
            },
            Command::Hunk(_) => {
                self.focus = Focus::Viewer;
                self.viewer.run(command, scene)
            }
            Command::WriteNote | Command::SelectRange | Command::CopyPlace => {
                self.viewer.run(command, scene)
            }
            Command::Approve => self.ask_for_reason(),
            Command::File(direction) => Action::StepFile(direction, Goal::FirstChange),
            Command::NextFinding => match self.tour.advance(&self.known, context) {
                Some(action) => {
                    self.focus = Focus::Viewer;
                    action
                }
                None => Action::Tell("No findings. That does not make a release safe: read on"),
            },
            Command::Search => {
                let from = self.viewer.pane().map(Pane::here);
                Action::OpenDialog(Box::new(SearchPrompt::new(from)))
            }
            Command::Match(direction) => match &mut self.search {
                Some(search) => search.step(direction, self.viewer.pane().map(Pane::whereabouts)),
                None => Action::Tell("Press / to search"),
            },
            Command::FindFile => {
                let title = "Find a file".to_owned();
                Action::OpenDialog(lists::files(title, self.tree.files(), &self.known))
            }
            Command::Outline => {
                let files = self
                    .viewer
                    .file()
                    .map_or_else(|| self.known.selection.ids().collect(), |file| vec![file]);
                Action::Ask(ReviewJob::Outline(files, context.preferences.lens))
            }
            Command::Changelog => links::changelog(&self.known),
            Command::MarkReviewed => self.mark_reviewed(context),
            Command::Back => self.step_back(),
            _ => {
                self.toggle(command, context);
                Action::Nothing
            }
        }
    }

    fn step_back(&mut self) -> Action {
        if self.viewer.pane().is_some_and(Pane::has_range) {
            self.viewer.end_range();
            return Action::Nothing;
        }
        match (self.search.take(), self.viewer.file()) {
            (Some(_), _) => Action::Nothing,
            (None, Some(_)) => Action::ShowOverview,
            (None, None) => Action::Leave,
        }
    }

    fn route_mouse(&mut self, event: &Event, context: &Context) -> Action {
        let areas = self.areas(context);
        let scene = self.known.scene(areas.viewer, context);
        if let Some(gesture) = mouse::gesture_in(event, areas.tree) {
            return self.tree.point(gesture, areas.tree);
        }
        match self.viewer.gesture_of(event, scene) {
            Some(Gesture::Wheel(direction)) => self
                .viewer
                .run(Command::Move(Motion::Wheel, direction), scene),
            Some(Gesture::Click(click)) => {
                self.focus = Focus::Viewer;
                self.viewer.click(click, scene)
            }
            None => Action::Nothing,
        }
    }

    fn toggle(&mut self, command: Command, context: &mut Context) {
        let preferences = &mut context.preferences;
        match command {
            Command::SwitchPane if self.focus == Focus::Tree => self.focus = Focus::Viewer,
            Command::SwitchPane => {
                self.focus = Focus::Tree;
                preferences.shows_tree = true;
            }
            Command::ToggleTree => {
                self.focus = Focus::Viewer;
                preferences.shows_tree = !preferences.shows_tree;
            }
            Command::ToggleLayout => toggles::layout(context),
            Command::ToggleWrap => preferences.is_wrapping = !preferences.is_wrapping,
            Command::ToggleWholeFile => {
                self.viewer.shows_whole_files = !self.viewer.shows_whole_files;
            }
            Command::Context(direction) => {
                toggles::context_lines(direction, context);
                self.viewer.shows_whole_files = false;
            }
            Command::ToggleWhitespace => {
                toggles::whitespace(context);
                self.resume(context);
            }
            Command::TogglePresentation => {
                toggles::presentation(context);
                self.resume(context);
            }
            Command::ToggleFolding => {
                preferences.is_folding = !preferences.is_folding;
                self.known.select_again(context);
            }
            Command::ToggleCodeOnly => {
                preferences.is_code_only = !preferences.is_code_only;
                self.known.select_again(context);
            }
            Command::ToggleUnchanged => self.tree.toggle_unchanged(&self.known),
            _ => {}
        }
    }

    /// Applies `action`, and each that it leads to.
    fn apply(&mut self, action: Action, context: &mut Context) -> Navigation {
        let mut next = None;
        match action {
            Action::Nothing => {}
            Action::Tell(notice) => context.tell(notice),
            Action::Run(command) => next = Some(self.route(command, context)),
            Action::Ask(job) => self.known.ask(job, context),
            Action::Show(destination) => self.show(destination, context),
            Action::ShowOverview => {
                self.viewer.show_overview();
                self.tree.select_overview();
            }
            Action::FollowTree(focus) => {
                self.focus = focus;
                next = Some(self.tree.preview(self.viewer.file()));
            }
            Action::FocusViewer => self.focus = Focus::Viewer,
            Action::StepFile(direction, goal) => {
                next = Some(self.order().step(self.viewer.file(), direction, goal));
            }
            Action::NextUnreviewed => next = Some(self.order().next_unreviewed(0)),
            Action::Follow(link) => {
                self.focus = Focus::Viewer;
                next = Some(links::follow(link, &self.known, context));
            }
            Action::OpenDialog(dialog) => self.dialog = Some(dialog),
            Action::OpenUpgrade(wanted) => {
                return Navigation::Open(Box::new(Opening::at_overview(*wanted)));
            }
            Action::Search { typed, from } => next = Some(self.start_search(typed, from, context)),
            Action::CancelSearch { from } => {
                if self.search.take().is_some() {
                    next = Some(from.map_or(Action::ShowOverview, Action::Show));
                }
            }
            Action::SaveNote { site, text } => {
                self.known.save_note(site, text, context);
                self.viewer.rebuild(&self.known);
            }
            Action::Approve(reason) => {
                context.last_reason = Some(reason.clone());
                self.known.ask(ReviewJob::Approve(reason), context);
                return Navigation::Back;
            }
            Action::CopyPlace(place) => {
                context.copy(&labels::place(&self.known.review.comparison, place));
            }
            Action::StopWrapping => context.preferences.is_wrapping = false,
            Action::Leave => return Navigation::Back,
        }
        next.map_or(Navigation::Stay, |next| self.apply(next, context))
    }

    fn show(&mut self, destination: FileGoal, context: &mut Context) {
        self.viewer.show(destination, &self.known, context);
        self.tree.select_file(destination.file);
    }

    fn start_search(&mut self, typed: String, from: Option<FileGoal>, context: &Context) -> Action {
        let Some(search) = Search::new(typed, from, context.preferences.lens) else {
            return Action::CancelSearch { from };
        };
        let job = search.job(&self.known.selection);
        self.search = Some(search);
        Action::Ask(job)
    }

    /// The files under the tree's cursor, or else the open one.
    fn mark_reviewed(&mut self, context: &mut Context) -> Action {
        let (files, span) = match (self.focus, self.tree.selected_span(), self.viewer.file()) {
            (Focus::Tree, Some(span), _) => (self.tree.files()[span.clone()].to_vec(), span),
            (_, _, Some(file)) => (vec![file], self.order().span_of(file)),
            (_, _, None) => return Action::NextUnreviewed,
        };
        let marking = self.known.toggle_marks(files, context);
        self.viewer.rebuild_overview(&self.known);
        match marking {
            Marking::Marked => self.order().next_unreviewed(span.end),
            Marking::Unmarked => Action::Nothing,
        }
    }

    fn order(&self) -> ReadingOrder<'_> {
        ReadingOrder {
            known: &self.known,
            files: self.tree.files(),
        }
    }

    fn areas(&self, context: &Context) -> Areas {
        Areas::new(self.tree.natural_width(), self.focus, context)
    }

    fn rebuild(&mut self) {
        self.tree.rebuild(&self.known);
        self.viewer.rebuild(&self.known);
    }

    /// Brings every cursor into view, and asks for the colours of what is visible.
    pub fn settle(&mut self, context: &mut Context) {
        let areas = self.areas(context);
        self.tree.settle(areas.tree);
        if let Some(dialog) = &mut self.dialog {
            dialog.settle(context);
        }
        if let Some(job) = self.viewer.settle(self.known.scene(areas.viewer, context)) {
            context.jobs.push(job);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let known = &self.known;
        let areas = self.areas(context);
        let search = self.search.as_ref();
        canvas.put(context.title_area(), 0, &bars::title(known, context));
        let selection = self.focus.selection_in(Focus::Tree);
        self.tree.draw(canvas, areas.tree, selection, known);
        self.viewer.draw(
            canvas,
            known.scene(areas.viewer, context),
            self.focus,
            search,
        );
        if let Some(dialog) = &self.dialog {
            let tally = search.map(Search::tally).unwrap_or_default();
            dialog.draw(canvas, context, &tally);
        } else {
            let status = bars::status(known, &self.viewer, search, self.focus, context);
            canvas.put(context.status_area(), 0, &status);
        }
    }
}

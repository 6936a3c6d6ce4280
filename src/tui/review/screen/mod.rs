//! Routes events and answers to the components, and applies the actions that they return.

mod commands;

use std::sync::Arc;

use crossterm::event::Event;

use super::action::{Action, Dialog, DialogOutcome, FileGoal, Goal};
use super::areas::{Areas, Focus};
use super::known::Known;
use super::order::{FindingTour, ReadingOrder};
use super::pane::Pane;
use super::picker::lists;
use super::search::Search;
use super::tree::Tree;
use super::viewer::Viewer;
use super::{bars, links};
use crate::analysis::search::Terms;
use crate::base::side::{Side, SideLine, TextPoint};
use crate::base::text::counted;
use crate::ecosystem::lockfile::Bump;
use crate::review::{Remarks, Review};
use crate::tui::canvas::Canvas;
use crate::tui::context::{Context, Navigation};
use crate::tui::help::HelpTopic;
use crate::tui::jobs::{ReviewJob, ScreenId};
use crate::tui::keys::{self, Command};
use crate::tui::messages::{Answer, Opened};
use crate::tui::mouse::BorderDrag;
use crate::tui::start::Opening;
use crate::view::labels;

pub struct ReviewScreen {
    known: Known,
    tree: Tree,
    viewer: Viewer,
    focus: Focus,
    border: BorderDrag,
    dialog: Option<Box<dyn Dialog>>,
    /// Whether a list was asked for. What is typed until it opens is meant for it.
    awaits_list: bool,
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
            border: BorderDrag::default(),
            dialog: None,
            awaits_list: false,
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
            if let Some(lines) = start.fewer_lines {
                let lines = counted(lines as usize, "line");
                context.tell(&format!("As it is published, this file has only {lines}"));
            }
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

    pub fn is_typing(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn awaits_list(&self) -> bool {
        self.awaits_list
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
            Command::Match(_) | Command::ListMatches => !is_searching,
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
        self.awaits_list &= !matches!(answer, Answer::Outlined(_) | Answer::Excerpts { .. });
        match answer {
            Answer::Remarks(Ok(saved)) => self.take_remarks(*saved, context),
            Answer::Remarks(Err(error)) => context.warn(&error),
            Answer::Learned => self.known.select_again(context),
            Answer::Selected(selected) => {
                self.known.take_selection(*selected, context);
                self.rebuild();
            }
            Answer::Loaded(loaded) => self.viewer.receive(*loaded, context),
            Answer::Outlined(outline) if outline.definitions.is_empty() => {
                context.tell_instead_of_list(
                    "No function or class that could be parsed has changed here",
                );
            }
            Answer::Outlined(outline) => {
                self.dialog = Some(lists::outline(&outline, &self.known));
            }
            Answer::Found { terms, matches } => {
                if let Some(search) = &mut self.search {
                    let action = search.receive(&terms, matches);
                    self.apply(action, context);
                }
            }
            Answer::Excerpts { heading, excerpts } => {
                self.dialog = Some(lists::occurrences(heading, excerpts, &self.known));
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

    /// Applies `action`, and each that it leads to.
    fn apply(&mut self, action: Action, context: &mut Context) -> Navigation {
        let mut next = None;
        match action {
            Action::Nothing => {}
            Action::Tell(notice) => context.tell(notice),
            Action::NoList(notice) => context.tell_instead_of_list(notice),
            Action::Run(command) => next = Some(self.route(command, context)),
            Action::Ask(job) => {
                self.awaits_list |=
                    matches!(job, ReviewJob::Outline(..) | ReviewJob::Excerpts { .. });
                self.known.ask(job, context);
            }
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
            Action::Search { terms, from } => next = Some(self.start_search(terms, from, context)),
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
                let side = if place.side == Side::Old {
                    " (old version)"
                } else {
                    ""
                };
                context.copy(&(labels::place(&self.known.review.comparison, place) + side));
            }
            Action::StopWrapping => context.preferences.is_wrapping = false,
            Action::Leave => return Navigation::Back,
        }
        next.map_or(Navigation::Stay, |next| self.apply(next, context))
    }

    fn show(&mut self, destination: FileGoal, context: &mut Context) {
        self.viewer.show(destination, &self.known, context);
        self.tree.select_file(destination.file);
        if let Some(search) = &mut self.search {
            search.follow(destination);
        }
    }

    fn start_search(
        &mut self,
        terms: Terms,
        from: Option<FileGoal>,
        context: &mut Context,
    ) -> Action {
        context.preferences.searched_lines = terms.lines;
        let Some(search) = Search::new(&self.known.review, terms, from, context.preferences.lens)
        else {
            return Action::CancelSearch { from };
        };
        let job = search.job(&self.known.selection);
        self.search = Some(search);
        Action::Ask(job)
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

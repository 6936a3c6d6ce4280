//! What each key and click comes to: a change on the spot, or an action for the screen to apply.

use crossterm::event::Event;

use super::ReviewScreen;
use crate::tui::context::Context;
use crate::tui::jobs::ReviewJob;
use crate::tui::keys::{Command, Motion};
use crate::tui::mouse::{self, Gesture};
use crate::tui::reason::ReasonPrompt;
use crate::tui::review::action::{Action, FileGoal, Goal};
use crate::tui::review::areas::Focus;
use crate::tui::review::known::Marking;
use crate::tui::review::pane::Pane;
use crate::tui::review::picker::lists;
use crate::tui::review::prompts::SearchPrompt;
use crate::tui::review::search::Search;
use crate::tui::review::{links, toggles};

impl ReviewScreen {
    pub(super) fn route(&mut self, command: Command, context: &mut Context) -> Action {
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
                Action::OpenDialog(Box::new(SearchPrompt::new(
                    from,
                    context.preferences.searched_lines,
                )))
            }
            Command::Match(direction) => match &mut self.search {
                Some(search) => search.step(direction, self.viewer.pane().map(Pane::whereabouts)),
                None => Action::Tell("Press / to search"),
            },
            Command::ListMatches => self
                .search
                .as_ref()
                .map_or(Action::Tell("Press / to search"), Search::list),
            Command::HideKind => self.hide_kind(context),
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
            Command::Changelog => links::changelog(&self.known, context),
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

    pub(super) fn route_mouse(&mut self, event: &Event, context: &mut Context) -> Action {
        let areas = self.areas(context);
        if let Some(column) = self.border.follow(event, areas.tree) {
            context.preferences.tree_width = Some(column);
            return Action::Nothing;
        }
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
        let areas = self.areas(context);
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
            Command::TreeWidth(direction) => areas.resize_tree(direction, preferences),
            Command::ShowKinds => {
                preferences.filter.hidden_kinds.clear();
                self.resume(context);
            }
            Command::ToggleLayout => toggles::layout(areas.viewer, context),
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
            Command::ToggleUsedOnly if self.known.review.comparison.project.is_none() => {
                context.tell("There is no project: start with --project DIR");
            }
            Command::ToggleUsedOnly => {
                preferences.is_used_only = !preferences.is_used_only;
                self.known.select_again(context);
            }
            Command::ToggleUnchanged => self.tree.toggle_unchanged(&self.known),
            _ => {}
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

    /// That of the open file, or of the overview's row, which shows it again if it is hidden.
    fn hide_kind(&mut self, context: &mut Context) -> Action {
        let of_file = self.viewer.file().map(|file| self.known.file(file).kind());
        let Some(kind) = of_file.or(self.viewer.selected_kind()) else {
            return Action::Tell("x hides the kind of the open file, or a row of Changes by kind");
        };
        let is_hidden = toggles::kind(kind, context);
        self.resume(context);
        let Some(file) = self.viewer.file().filter(|_| is_hidden) else {
            return Action::Nothing;
        };
        let later = &self.tree.files()[self.order().span_of(file).end..];
        let next = later
            .iter()
            .find(|&&file| context.preferences.filter.admits(self.known.file(file)));
        next.map_or(Action::ShowOverview, |&file| {
            Action::Show(FileGoal::first_change(file))
        })
    }

    /// The kind or the files under the cursor, or else the open one.
    fn mark_reviewed(&mut self, context: &mut Context) -> Action {
        if let Some(kind) = self
            .viewer
            .selected_kind()
            .filter(|_| self.focus == Focus::Viewer)
        {
            let files = self.known.overview.files_of(kind).to_vec();
            self.known.toggle_marks(files, context);
            self.viewer.rebuild_overview(&self.known);
            return Action::Nothing;
        }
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
}

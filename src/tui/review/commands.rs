//! What each key and click does in a review.

use crossterm::event::{Event, KeyCode};
use tui_input::{Input, InputRequest};

use super::pane::{Goal, Pane};
use super::picker::Picker;
use super::{Dialog, Focus, ReviewScreen};
use crate::diff::Whitespace;
use crate::tui::context::{Context, Navigation};
use crate::tui::jobs::{Job, Task};
use crate::tui::keys::{Command, Direction, Motion};
use crate::tui::mouse::{self, Gesture};
use crate::view::{Layout, labels};

const CONTEXT_STEPS: [u32; 9] = [0, 1, 3, 6, 10, 20, 50, 100, 200];

impl ReviewScreen {
    /// False if `command` needs something that is still on its way.
    pub fn is_ready_for(&self, command: Command) -> bool {
        let is_loading = self.pane.as_ref().is_some_and(Pane::is_loading);
        let is_searching = self.search.as_ref().is_some_and(super::Search::is_running);
        match command {
            _ if self.is_typing() => true,
            Command::Quit | Command::Back | Command::Help => true,
            Command::NextFinding => self.known.review.ready_findings().is_some(),
            Command::Match(_) => !is_searching,
            Command::Move(..) | Command::Sideways(_) | Command::Open
                if self.focus == Focus::Tree =>
            {
                true
            }
            Command::Move(..) | Command::Sideways(_) | Command::Open | Command::Hunk(_) => {
                !is_loading && !is_searching
            }
            Command::MarkReviewed | Command::WriteNote | Command::CopyPlace => {
                !is_loading && !is_searching
            }
            _ => true,
        }
    }

    pub fn handle(
        &mut self,
        event: &Event,
        command: Option<Command>,
        context: &mut Context,
    ) -> Navigation {
        if let Some(dialog) = self.dialog.take() {
            return self.handle_dialog(dialog, event, context);
        }
        let (tree_area, content_area) = self.areas(context);
        let list_area = if self.pane.is_some() {
            super::pane::code_area(content_area)
        } else {
            content_area
        };
        match (
            command,
            mouse::gesture_in(event, tree_area),
            mouse::gesture_in(event, list_area),
        ) {
            (Some(command), ..) => return self.run(command, self.focus, context),
            (_, Some(Gesture::Scroll(Command::Move(motion, direction))), _) => {
                self.tree.scroll_by(motion, direction, tree_area)
            }
            (_, _, Some(Gesture::Scroll(command))) => {
                return self.run(command, Focus::Content, context);
            }
            (_, Some(Gesture::Click { row, .. }), _)
                if !mouse::is_drag(event) && self.tree.click(row, tree_area) =>
            {
                self.focus = Focus::Tree;
                self.tree.toggle_folder();
                self.follow_tree(context);
            }
            (_, _, Some(Gesture::Click { row, is_on_edge })) => {
                self.focus = Focus::Content;
                let opens = self.with_pane(context, |pane, view| pane.click(row, is_on_edge, view));
                if opens.unwrap_or_else(|| self.overview.click(row, content_area)) {
                    return self.run(Command::Open, Focus::Content, context);
                }
            }
            _ => {}
        }
        Navigation::Stay
    }

    fn run(&mut self, command: Command, focus: Focus, context: &mut Context) -> Navigation {
        let (tree_area, content_area) = self.areas(context);
        match (command, focus) {
            (Command::Move(motion, direction), Focus::Tree) => {
                self.tree.scroll_by(motion, direction, tree_area);
                self.follow_tree(context);
            }
            (Command::Move(motion, direction), Focus::Content) => {
                let moved = self.with_pane(context, |pane, view| {
                    pane.scroll_by(motion, direction, view)
                });
                if !moved
                    .unwrap_or_else(|| self.overview.scroll_by(motion, direction, content_area))
                    && motion != Motion::End
                {
                    self.step_file(
                        direction,
                        if direction == Direction::Forward {
                            Goal::Start
                        } else {
                            Goal::End
                        },
                        context,
                    );
                }
            }
            (Command::Sideways(direction), Focus::Tree) => {
                if !self.tree.step_sideways(direction) {
                    self.focus = Focus::Content;
                }
                self.follow_tree(context);
            }
            (Command::Sideways(direction), Focus::Content) => {
                let moved =
                    self.with_pane(context, |pane, view| pane.scroll_sideways(direction, view));
                context.preferences.is_wrapping &= moved != Some(true);
            }
            (Command::Open, Focus::Tree) => {
                if !self.tree.toggle_folder() {
                    self.follow_tree(context);
                    self.focus = Focus::Content;
                }
            }
            (Command::Open, Focus::Content) => {
                let target = self
                    .with_pane(context, |pane, _| pane.open())
                    .unwrap_or_else(|| self.overview.target());
                return target.map_or(Navigation::Stay, |target| self.go(target, context));
            }
            (Command::Hunk(direction), _) => {
                if self.with_pane(context, |pane, view| pane.step_hunk(direction, view))
                    != Some(true)
                {
                    self.step_file(
                        direction,
                        if direction == Direction::Forward {
                            Goal::FirstChange
                        } else {
                            Goal::LastChange
                        },
                        context,
                    );
                }
                self.focus = Focus::Content;
            }
            (Command::File(direction), _) => self.step_file(direction, Goal::FirstChange, context),
            (Command::NextFinding, _) => self.next_finding(context),
            (Command::Search, _) => {
                let before = self
                    .pane
                    .as_ref()
                    .map(|pane| Box::new((pane.file, pane.here())));
                self.dialog = Some(Dialog::Search {
                    input: Input::default(),
                    before,
                });
            }
            (Command::Match(direction), _) => self.step_match(direction, context),
            (Command::FindFile, _) => {
                let picker = Picker::of_files(
                    "Find a file".to_owned(),
                    self.tree.files(),
                    &self.known.review,
                    context,
                );
                self.dialog = Some(Dialog::Picker(Box::new(picker)));
            }
            (Command::MarkReviewed, _) => self.mark_reviewed(context),
            (Command::WriteNote, _) => match self.pane.as_ref().and_then(Pane::place) {
                Some(place) => {
                    let input = Input::new(
                        self.known
                            .remarks
                            .notes
                            .get(&place)
                            .cloned()
                            .unwrap_or_default(),
                    );
                    self.dialog = Some(Dialog::Note { input, place });
                }
                None => context.tell("Open a file to write a note on one of its lines"),
            },
            (Command::CopyPlace, _) => {
                if let Some(place) = self.pane.as_ref().and_then(Pane::place) {
                    let text = crate::base::text::escape(&labels::place(
                        &self.known.review.comparison,
                        place,
                    ))
                    .into_owned();
                    context.tell(format!("Copied {text}"));
                    context.jobs.push(Job::Copy(text));
                }
            }
            (Command::Back, _) if self.search.is_some() => self.search = None,
            (Command::Back, _) if self.pane.is_some() => self.show_overview(),
            (Command::Back, _) => return Navigation::Back,
            (command, _) => self.toggle(command, context),
        }
        Navigation::Stay
    }

    pub(super) fn toggle(&mut self, command: Command, context: &mut Context) {
        let layout = Self::layout(context);
        let preferences = &mut context.preferences;
        let flip = |flag: &mut bool| *flag = !*flag;
        match command {
            Command::SwitchPane => {
                self.focus = if self.focus == Focus::Tree {
                    Focus::Content
                } else {
                    Focus::Tree
                };
                preferences.shows_tree |= self.focus == Focus::Tree;
            }
            Command::ToggleTree => {
                flip(&mut preferences.shows_tree);
                self.focus = Focus::Content;
            }
            Command::ToggleLayout => {
                preferences.layout = Some(if layout == Layout::Split {
                    Layout::Unified
                } else {
                    Layout::Split
                })
            }
            Command::ToggleWrap => flip(&mut preferences.is_wrapping),
            Command::ToggleWholeFile => flip(&mut self.shows_whole_files),
            Command::Context(direction) => {
                let mut steps = CONTEXT_STEPS.into_iter();
                let next = match direction {
                    Direction::Forward => steps.find(|&step| step > preferences.context),
                    Direction::Backward => steps.rfind(|&step| step < preferences.context),
                };
                preferences.context = next.unwrap_or(preferences.context);
                self.shows_whole_files = false;
                context.tell(format!(
                    "{} of context",
                    crate::base::text::counted(context.preferences.context as usize, "line")
                ));
            }
            Command::ToggleWhitespace => {
                let is_ignored = preferences.whitespace == Whitespace::IgnoreAll;
                preferences.whitespace = if is_ignored {
                    Whitespace::Exact
                } else {
                    Whitespace::IgnoreAll
                };
                self.resume(context);
            }
            Command::ToggleFolding => {
                flip(&mut preferences.is_folding);
                self.refresh(context);
            }
            Command::ToggleUnchanged => {
                flip(&mut self.shows_unchanged);
                self.refresh(context);
            }
            _ => {}
        }
    }

    fn handle_dialog(
        &mut self,
        mut dialog: Dialog,
        event: &Event,
        context: &mut Context,
    ) -> Navigation {
        match (event.as_key_event().map(|key| key.code), &mut dialog) {
            (Some(KeyCode::Esc), Dialog::Search { before, .. }) => {
                self.cancel_search(before.take().map(|before| *before), context)
            }
            (Some(KeyCode::Esc), _) => {}
            (Some(KeyCode::Enter), Dialog::Search { .. }) => self.focus = Focus::Content,
            (Some(KeyCode::Enter), Dialog::Note { input, place }) => {
                let notes = &mut self.known.remarks.notes;
                let text = input.value().trim().to_owned();
                let replaced = if text.is_empty() {
                    notes.remove(place)
                } else {
                    notes.insert(*place, text.clone())
                };
                self.ask(
                    Task::SaveNote {
                        place: *place,
                        text,
                        replaced,
                    },
                    context,
                );
                self.refresh(context);
            }
            (Some(KeyCode::Enter), Dialog::Picker(picker)) => {
                return picker
                    .target()
                    .map_or(Navigation::Stay, |target| self.go(target, context));
            }
            (_, Dialog::Picker(picker)) => match picker.handle(event, context) {
                Some(target) => return self.go(target, context),
                None => self.dialog = Some(dialog),
            },
            (_, Dialog::Search { input, before }) => {
                if edit(input, event) {
                    self.start_search(input.value(), before.as_deref(), context);
                }
                self.dialog = Some(dialog);
            }
            (_, Dialog::Note { input, .. }) => {
                edit(input, event);
                self.dialog = Some(dialog);
            }
        }
        Navigation::Stay
    }
}

/// Returns whether the text changed.
pub fn edit(input: &mut Input, event: &Event) -> bool {
    let requests: Vec<InputRequest> = match event {
        Event::Paste(text) => text
            .chars()
            .map(|character| {
                InputRequest::InsertChar(if character.is_control() {
                    ' '
                } else {
                    character
                })
            })
            .collect(),
        _ => tui_input::backend::crossterm::to_input_request(event)
            .into_iter()
            .collect(),
    };
    requests
        .into_iter()
        .filter_map(|request| input.handle(request))
        .fold(false, |changed, change| changed | change.value)
}

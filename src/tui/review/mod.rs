//! The screen for one upgrade: the tree on the left, and the overview or a file on the right.

mod commands;
mod draw;
mod navigate;
mod overview;
mod pane;
mod picker;
mod searching;
mod tree;

use std::sync::Arc;

use ratatui::layout::Rect;
use tui_input::Input;

use self::overview::Overview;
use self::pane::{Goal, Pane};
use self::picker::Picker;
use self::searching::Search;
use self::tree::Tree;
use super::context::Context;
use super::jobs::{Answer, Job, Opened, ScreenId, Task};
use crate::base::side::Side;
use crate::compare::{FileId, Place};
use crate::ecosystem::lockfile::Bump;
use crate::review::{Changelog, Remarks, Review};
use crate::view::Layout;

/// Below these widths the view is unified, and the tree gives way.
const SPLIT_COLUMNS: u16 = 100;
const TREE_COLUMNS: u16 = 60;

pub struct ReviewScreen {
    pub id: ScreenId,
    known: Known,
    tree: Tree,
    overview: Overview,
    /// `None` while the overview is shown.
    pane: Option<Pane>,
    focus: Focus,
    dialog: Option<Dialog>,
    search: Option<Search>,
    shows_unchanged: bool,
    shows_whole_files: bool,
    /// The finding that `!` last went to.
    finding: Option<usize>,
}

/// All that the parts of the screen show.
struct Known {
    review: Arc<Review>,
    remarks: Remarks,
    changelog: Option<Changelog>,
    /// The changed files that the filter admits.
    files: Vec<FileId>,
    /// The rest of the lockfile change, if there is one.
    bumps: Arc<[Bump]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    Tree,
    Content,
}

enum Dialog {
    Search {
        input: Input,
        before: Option<Box<(FileId, Goal)>>,
    },
    Note {
        input: Input,
        place: Place,
    },
    Picker(Box<Picker>),
}

impl Known {
    fn is_folded_away(&self, file: FileId, context: &Context) -> bool {
        let whitespace = context.preferences.whitespace;
        let folds = self
            .review
            .ready_repeats(whitespace)
            .filter(|_| context.preferences.is_folding)
            .and_then(|repeats| repeats.of(file));
        let has_finding = || {
            self.review
                .ready_findings()
                .unwrap_or_default()
                .iter()
                .any(|finding| finding.path.as_ref() == Some(self.review.comparison[file].path()))
        };
        folds.is_some_and(|folds| folds.covers(&self.review.comparison[file], whitespace))
            && !has_finding()
    }

    fn reviewed_files(&self) -> usize {
        self.files
            .iter()
            .filter(|file| self.remarks.reviewed.contains(file))
            .count()
    }
}

impl ReviewScreen {
    pub fn new(
        id: ScreenId,
        Opened { review, start }: Opened,
        bumps: Arc<[Bump]>,
        context: &mut Context,
    ) -> Self {
        let files = review.admitted(&context.preferences.filter);
        let mut screen = ReviewScreen {
            id,
            known: Known {
                review,
                remarks: Remarks::default(),
                changelog: None,
                files,
                bumps,
            },
            tree: Tree::default(),
            overview: Overview::default(),
            pane: None,
            focus: Focus::Content,
            dialog: None,
            search: None,
            shows_unchanged: false,
            shows_whole_files: false,
            finding: None,
        };
        screen.refresh(context);
        if let Some((file, line)) = start {
            screen.show(
                file,
                line.map_or(Goal::FirstChange, |line| {
                    Goal::line(Side::New, line.saturating_sub(1))
                }),
                context,
            );
        }
        screen.ask(Task::Study, context);
        screen.ask(Task::FindRepeats(context.preferences.whitespace), context);
        screen
    }

    pub fn reviewed_files(&self) -> usize {
        self.known.reviewed_files()
    }

    pub fn is_typing(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn expects_more(&self) -> bool {
        self.pane.as_ref().is_some_and(Pane::expects_more)
    }

    fn ask(&self, task: Task, context: &mut Context) {
        context
            .jobs
            .push(Job::OnReview(self.id, Arc::clone(&self.known.review), task));
    }

    pub fn receive(&mut self, answer: Answer, context: &mut Context) {
        match answer {
            Answer::Remarks(Ok(saved)) => {
                self.known.remarks.reviewed.extend(saved.reviewed);
                saved.notes.into_iter().for_each(|(place, note)| {
                    _ = self.known.remarks.notes.entry(place).or_insert(note)
                });
            }
            Answer::Remarks(Err(error)) => context.warn(error),
            Answer::Changelog(changelog) => self.known.changelog = changelog,
            Answer::Learned => {}
            Answer::Loaded(file, whitespace, document) => {
                let is_wanted = whitespace == context.preferences.whitespace;
                return self
                    .pane
                    .iter_mut()
                    .filter(|pane| is_wanted && pane.file == file)
                    .for_each(|pane| pane.load(document.clone()));
            }
            Answer::Found { typed, matches } => {
                return self.receive_matches(&typed, matches, context);
            }
            Answer::Excerpts { title, places } => {
                let picker = Picker::of_occurrences(title, places, &self.known.review);
                self.dialog.get_or_insert(Dialog::Picker(Box::new(picker)));
                return;
            }
        }
        self.refresh(context);
    }

    /// After another screen was on top, where the preferences may have changed.
    pub fn resume(&mut self, context: &mut Context) {
        self.ask(Task::FindRepeats(context.preferences.whitespace), context);
        self.pane.iter().for_each(|pane| {
            self.ask(
                Task::Load(pane.file, context.preferences.whitespace),
                context,
            )
        });
        self.refresh(context);
    }

    /// Rebuilds what depends on findings, repeats, marks or the theme.
    pub fn refresh(&mut self, context: &Context) {
        self.tree
            .rebuild(&self.known, self.shows_unchanged, context);
        self.overview.rebuild(&self.known, context);
        self.pane.iter_mut().for_each(Pane::invalidate);
    }

    /// Brings every cursor into view, and asks for the colours of what is visible.
    pub fn settle(&mut self, context: &mut Context) {
        let (tree_area, content_area) = self.areas(context);
        self.tree.settle(tree_area);
        self.overview.settle(content_area);
        if let Some(Dialog::Picker(picker)) = &mut self.dialog {
            picker.settle(context);
        }
        let job = self.with_pane(context, |pane, view| pane.settle(view));
        context.jobs.extend(job.flatten());
    }

    /// The tree and the content. Either can be empty.
    fn areas(&self, context: &Context) -> (Rect, Rect) {
        let body = context.body_area();
        let tree_width = match () {
            () if !context.preferences.shows_tree => 0,
            () if body.width < TREE_COLUMNS => {
                if self.focus == Focus::Tree {
                    body.width
                } else {
                    0
                }
            }
            () => (self.tree.natural_width() as u16).clamp(20, (body.width / 4).clamp(22, 48)),
        };
        let content_start = if tree_width == 0 {
            0
        } else {
            (tree_width + 1).min(body.width)
        };
        (
            Rect {
                width: tree_width,
                ..body
            },
            Rect {
                x: content_start,
                width: body.width - content_start,
                ..body
            },
        )
    }

    fn layout(context: &Context) -> Layout {
        context
            .preferences
            .layout
            .unwrap_or(if context.screen.width < SPLIT_COLUMNS {
                Layout::Unified
            } else {
                Layout::Split
            })
    }

    fn view<'a>(&'a self, context: &'a Context) -> pane::View<'a> {
        pane::View {
            known: &self.known,
            context,
            area: self.areas(context).1,
            layout: Self::layout(context),
            is_whole: self.shows_whole_files,
            search: self.search.as_ref(),
        }
    }

    fn with_pane<T>(
        &mut self,
        context: &Context,
        act: impl FnOnce(&mut Pane, pane::View<'_>) -> T,
    ) -> Option<T> {
        let mut pane = self.pane.take()?;
        let result = act(&mut pane, self.view(context));
        self.pane = Some(pane);
        Some(result)
    }
}

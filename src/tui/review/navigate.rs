//! Going from one file, finding or list to another.

use super::pane::{Goal, Pane};
use super::picker::Picker;
use super::{Dialog, Focus, ReviewScreen};
use crate::analysis::findings::Finding;
use crate::compare::{FileId, Place, Status};
use crate::review::Wanted;
use crate::tui::context::{Context, Navigation};
use crate::tui::jobs::{Opening, Task};
use crate::tui::keys::{Command, Direction};
use crate::view::{Role, labels};

/// Where a row leads.
#[derive(Clone)]
pub enum Target {
    File(FileId),
    Line(Place, usize),
    Files(String, Vec<FileId>),
    Findings(Vec<Finding>),
    /// By its position among the patterns.
    Pattern(usize),
    AllPatterns,
    Dependency(Box<Wanted>),
    Folding,
    NextUnreviewed,
}

impl ReviewScreen {
    pub(super) fn go(&mut self, target: Target, context: &mut Context) -> Navigation {
        let review = std::sync::Arc::clone(&self.known.review);
        let patterns = review
            .ready_repeats(context.preferences.whitespace)
            .map_or(&[][..], |repeats| &repeats.patterns);
        let mut pick = |picker| self.dialog = Some(Dialog::Picker(Box::new(picker)));
        match target {
            Target::Files(_, files) if files.len() == 1 => {
                self.show(files[0], Goal::FirstChange, context)
            }
            Target::Files(title, files) => pick(Picker::of_files(title, &files, &review, context)),
            Target::Findings(findings) if findings.len() == 1 => {
                self.show_finding(&findings[0], context)
            }
            Target::Findings(findings) => pick(Picker::of_findings(findings)),
            Target::AllPatterns => pick(Picker::of_patterns(patterns)),
            Target::File(file) => self.show(file, Goal::FirstChange, context),
            Target::Line(place, byte) => self.show(
                place.file,
                Goal::Byte(place.side, place.line, byte),
                context,
            ),
            Target::Pattern(index) => {
                if let Some(pattern) = patterns.get(index) {
                    let title = format!(
                        "{}: the most unusual first",
                        labels::pattern(pattern, 30).text()
                    );
                    self.ask(
                        Task::Excerpts {
                            title,
                            occurrences: pattern.occurrences.clone(),
                        },
                        context,
                    );
                }
            }
            Target::Dependency(wanted) => {
                return Navigation::Open(Box::new(Opening {
                    wanted: *wanted,
                    start: None,
                }));
            }
            Target::Folding => self.toggle(Command::ToggleFolding, context),
            Target::NextUnreviewed => self.next_unreviewed(0, context),
        }
        self.focus = Focus::Content;
        Navigation::Stay
    }

    pub(super) fn show(&mut self, file: FileId, goal: Goal, context: &mut Context) {
        match &mut self.pane {
            Some(pane) if pane.file == file => pane.aim(goal),
            _ => {
                self.pane = Some(Pane::new(file, goal));
                self.ask(Task::Load(file, context.preferences.whitespace), context);
            }
        }
        self.tree.select(Some(file));
    }

    pub(super) fn show_overview(&mut self) {
        self.pane = None;
        self.tree.select(None);
    }

    /// Shows what the tree's cursor is on. A folder leaves the content as it is.
    pub(super) fn follow_tree(&mut self, context: &mut Context) {
        match self.tree.selected_file() {
            _ if self.tree.is_on_overview() => self.pane = None,
            Some(file) if self.pane.as_ref().is_none_or(|pane| pane.file != file) => {
                self.show(file, Goal::FirstChange, context)
            }
            _ => {}
        }
    }

    /// How many of the tree's files come before the shown one, and how many up to and including it.
    fn position(&self) -> std::ops::Range<usize> {
        let Some(pane) = &self.pane else { return 0..0 };
        let before = self
            .tree
            .files_before(&self.known.review.comparison, pane.file);
        before..before + usize::from(self.tree.files().get(before) == Some(&pane.file))
    }

    /// Passes over files that folded away. The overview comes before the first file.
    pub(super) fn step_file(&mut self, direction: Direction, goal: Goal, context: &mut Context) {
        let files = self.tree.files();
        let position = self.position();
        let has_something = |file: &&FileId| !self.known.is_folded_away(**file, context);
        let next = match direction {
            Direction::Forward => files[position.end..].iter().find(has_something),
            Direction::Backward => files[..position.start].iter().rfind(has_something),
        };
        match (next.copied(), direction) {
            (Some(file), _) => self.show(file, goal, context),
            (None, Direction::Backward) => self.show_overview(),
            (None, Direction::Forward) => context.tell("This is the end of the changes"),
        }
    }

    pub(super) fn next_finding(&mut self, context: &mut Context) {
        let review = std::sync::Arc::clone(&self.known.review);
        let findings = review.ready_findings().unwrap_or_default();
        let Some(index) = self
            .finding
            .map_or(0, |last| last + 1)
            .checked_rem(findings.len())
        else {
            return context.tell("No findings. That does not make a release safe: read on");
        };
        (self.finding, self.focus) = (Some(index), Focus::Content);
        self.show_finding(&findings[index], context);
        context.notice = Some((
            findings[index].severity.into(),
            format!(
                "Finding {} of {}: {}",
                index + 1,
                findings.len(),
                findings[index].message
            ),
        ));
    }

    fn show_finding(&mut self, finding: &Finding, context: &mut Context) {
        match self.known.review.place_of(finding) {
            Some(place) => self.show(
                place.file,
                finding
                    .line
                    .map_or(Goal::Start, |line| Goal::line(place.side, line)),
                context,
            ),
            None => {
                self.show_overview();
                context.notice = Some((Role::from(finding.severity), finding.message.clone()));
            }
        }
    }

    pub(super) fn mark_reviewed(&mut self, context: &mut Context) {
        let (mut files, after) = match (self.focus, &self.pane) {
            (Focus::Tree, _) if !self.tree.is_on_overview() => {
                let selected = self.tree.selected_files();
                (self.tree.files()[selected.clone()].to_vec(), selected.end)
            }
            (_, Some(pane)) => (vec![pane.file], self.position().end),
            (_, None) => return self.next_unreviewed(0, context),
        };
        files.retain(|&file| self.known.review.comparison[file].status != Status::Unchanged);
        let reviewed = &mut self.known.remarks.reviewed;
        let is_reviewed = !files.iter().all(|file| reviewed.contains(file));
        files.iter().for_each(|&file| {
            _ = if is_reviewed {
                reviewed.insert(file)
            } else {
                reviewed.remove(&file)
            }
        });
        let goes_on = is_reviewed || files.is_empty();
        self.ask(Task::SaveMarks { files, is_reviewed }, context);
        self.overview.rebuild(&self.known, context);
        if goes_on {
            self.next_unreviewed(after, context);
        }
    }

    /// From the tree's file number `first` on, then from the top.
    fn next_unreviewed(&mut self, first: usize, context: &mut Context) {
        let (before, after) = self
            .tree
            .files()
            .split_at(first.min(self.tree.files().len()));
        let is_left = |file: &&FileId| {
            let is_changed = self.known.review.comparison[**file].status != Status::Unchanged;
            is_changed
                && !self.known.remarks.reviewed.contains(file)
                && !self.known.is_folded_away(**file, context)
        };
        match after.iter().chain(before).find(is_left) {
            Some(&file) => self.show(file, Goal::FirstChange, context),
            None if self.known.reviewed_files() < self.known.files.len() => {
                context.tell("All that did not fold is reviewed")
            }
            None => context.tell("All files are reviewed"),
        }
    }
}

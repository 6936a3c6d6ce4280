//! What comes next: a file, a file that is not yet reviewed, or a finding.

use std::ops::Range;

use super::action::{Action, FileGoal, Goal};
use super::known::Known;
use super::links;
use crate::compare::FileId;
use crate::tui::context::Context;
use crate::tui::keys::Direction;
use crate::view::tree;

/// The overview, then the tree's files. Those that folded away are passed over.
pub struct ReadingOrder<'a> {
    pub known: &'a Known,
    /// In order.
    pub files: &'a [FileId],
}

impl ReadingOrder<'_> {
    /// The positions that a file takes in `files`: one, or none where it would be.
    pub fn span_of(&self, file: FileId) -> Range<usize> {
        let key = |file| tree::reading_rank(&self.known.review.comparison, file);
        match self
            .files
            .binary_search_by_key(&key(file), |&other| key(other))
        {
            Ok(position) => position..position + 1,
            Err(position) => position..position,
        }
    }

    /// `from` is `None` on the overview.
    pub fn step(&self, from: Option<FileId>, direction: Direction, goal: Goal) -> Action {
        let here = from.map_or(0..0, |file| self.span_of(file));
        let has_something = |file: &&FileId| !self.known.is_folded_away(**file);
        let next = match direction {
            Direction::Forward => self.files[here.end..].iter().find(has_something),
            Direction::Backward => self.files[..here.start].iter().rfind(has_something),
        };
        match (next, direction) {
            (Some(&file), _) => Action::Show(FileGoal { file, goal }),
            (None, Direction::Backward) => Action::ShowOverview,
            (None, Direction::Forward) => Action::Tell("This is the end of the changes"),
        }
    }

    /// From position `first` on, then from the top.
    pub fn next_unreviewed(&self, first: usize) -> Action {
        let known = self.known;
        let (before, after) = self.files.split_at(first.min(self.files.len()));
        let is_to_read = |&file: &FileId| {
            known.is_changed(file) && !known.is_reviewed(file) && !known.is_folded_away(file)
        };
        let coverage = known.coverage();
        match after.iter().chain(before).copied().find(is_to_read) {
            Some(file) => Action::Show(FileGoal::first_change(file)),
            None if coverage.reviewed < coverage.total => {
                Action::Tell("All that did not fold is reviewed")
            }
            None => Action::Tell("All files are reviewed"),
        }
    }
}

/// Goes round the findings.
#[derive(Default)]
pub struct FindingTour {
    visited: usize,
}

impl FindingTour {
    /// `None` if there are no findings.
    pub fn advance(&mut self, known: &Known, context: &mut Context) -> Option<Action> {
        let findings = known.findings()?;
        let index = self.visited.checked_rem(findings.len())?;
        self.visited += 1;
        let finding = &findings[index];
        let action = links::show_finding(finding, known, context);
        let notice = format!(
            "Finding {} of {}: {}",
            index + 1,
            findings.len(),
            finding.message
        );
        context.notify(&notice, finding.severity);
        Some(action)
    }
}

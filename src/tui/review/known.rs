//! All that is known of the upgrade so far, and the asking for more.

use std::sync::Arc;

use ratatui::layout::Rect;

use crate::analysis::aside::AsideLines;
use crate::analysis::findings::Finding;
use crate::analysis::repeats::{Folds, Pattern, Repeats};
use crate::compare::{FileChange, FileId, Presentation, Status};
use crate::ecosystem::lockfile::Bump;
use crate::review::{Coverage, NoteSite, Overview, Remarks, Review, Selection};
use crate::tui::context::Context;
use crate::tui::jobs::{Job, ReviewJob, ScreenId, SelectionOrder};
use crate::tui::messages::{LoadedFile, Selected};
use crate::view::tree;

pub struct Known {
    pub screen: ScreenId,
    pub review: Arc<Review>,
    /// Stays on show until the next one arrives.
    pub selection: Selection,
    pub overview: Overview,
    pub remarks: Remarks,
    /// The selection's files, in the order of reading.
    numbered: Vec<FileId>,
    bumps: Arc<[Bump]>,
    next_selection: NextSelection,
    latest_marks: LatestMarks,
}

/// What marking the same files again takes back.
#[derive(Default)]
struct LatestMarks {
    asked: Vec<FileId>,
    /// Those of them that had no mark yet.
    made: Vec<FileId>,
}

/// One is made at a time, so that they cannot overtake each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NextSelection {
    NotNeeded,
    Coming,
    /// Something changed after the one that is coming was asked for.
    ComingOutdated,
}

/// What a component needs to lay itself out.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub known: &'a Known,
    pub context: &'a Context,
    pub area: Rect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marking {
    Marked,
    Unmarked,
}

impl Known {
    /// Asks for the saved remarks and the findings.
    pub fn new(
        screen: ScreenId,
        review: Arc<Review>,
        selected: Selected,
        bumps: Arc<[Bump]>,
        context: &mut Context,
    ) -> Self {
        let known = Known {
            screen,
            numbered: in_reading_order(&review, &selected.selection),
            review,
            selection: selected.selection,
            overview: selected.overview,
            remarks: Remarks::default(),
            bumps,
            next_selection: NextSelection::NotNeeded,
            latest_marks: LatestMarks::default(),
        };
        known.ask(ReviewJob::LoadRemarks, context);
        known.ask(ReviewJob::FindFindings, context);
        known.ask_for_views(context);
        known
    }

    pub fn scene<'a>(&'a self, area: Rect, context: &'a Context) -> Scene<'a> {
        Scene {
            known: self,
            context,
            area,
        }
    }

    pub fn file(&self, id: FileId) -> &FileChange {
        &self.review.comparison[id]
    }

    /// From 1. `None` for a file that is not in the selection.
    pub fn number_of(&self, id: FileId) -> Option<usize> {
        Some(self.numbered.iter().position(|&other| other == id)? + 1)
    }

    pub fn is_changed(&self, id: FileId) -> bool {
        self.file(id).status != Status::Unchanged
    }

    pub fn is_reviewed(&self, id: FileId) -> bool {
        self.remarks.reviewed.contains(&id)
    }

    pub fn is_folded_away(&self, id: FileId) -> bool {
        self.selection
            .file(id)
            .is_some_and(|file| file.is_folded_away)
    }

    pub fn coverage(&self) -> Coverage {
        self.remarks.coverage(&self.selection)
    }

    /// `None` until the selection has taken them in.
    pub fn findings(&self) -> Option<&[Finding]> {
        self.selection.verdict.map(|_| &self.selection.findings[..])
    }

    /// Those that occur in the selection, each with its position among all.
    pub fn patterns(&self) -> impl Iterator<Item = (usize, &Pattern)> {
        let positions = self
            .selection
            .savings
            .iter()
            .flat_map(|savings| &savings.patterns);
        positions.filter_map(|&index| Some((index, self.pattern(index)?)))
    }

    pub fn pattern(&self, index: usize) -> Option<&Pattern> {
        self.repeats()?.patterns.get(index)
    }

    /// Whether or not folding is on.
    pub fn repeats(&self) -> Option<&Repeats> {
        self.review.ready_repeats(&self.selection.scope)
    }

    /// What repeats in a file, whether or not it is folded.
    pub fn folds_of(&self, file: &LoadedFile) -> Option<&Folds> {
        let is_current = file.lens == self.selection.scope.lens;
        self.repeats().filter(|_| is_current)?.of(file.id)
    }

    pub fn aside_of(&self, file: &LoadedFile) -> Option<&AsideLines> {
        self.selection
            .aside_lines(&self.review, file.id)
            .filter(|_| file.lens == self.selection.scope.lens)
    }

    pub fn is_selecting(&self) -> bool {
        self.next_selection != NextSelection::NotNeeded
    }

    /// Whether folding was switched and the selection, which is then quick to make, has yet to follow.
    pub fn is_refolding(&self, context: &Context) -> bool {
        let choices = &self.selection.choices;
        self.selection.savings.is_some()
            && choices.lens == context.preferences.lens
            && choices.is_folding != context.preferences.is_folding
    }

    pub fn ask(&self, job: ReviewJob, context: &mut Context) {
        let review = Arc::clone(&self.review);
        context.jobs.push(Job::OnReview(self.screen, review, job));
    }

    pub fn ask_for_views(&self, context: &mut Context) {
        if context.preferences.lens.presentation == Presentation::Readable {
            let changed = self.review.comparison.changed();
            let admitted = changed.filter(|(_, file)| context.preferences.filter.admits(file));
            self.ask(
                ReviewJob::MakeViews(admitted.map(|(id, _)| id).collect()),
                context,
            );
        }
    }

    /// For when the preferences have changed, or the review has learned something.
    pub fn select_again(&mut self, context: &mut Context) {
        if self.is_selecting() {
            self.next_selection = NextSelection::ComingOutdated;
            return;
        }
        self.next_selection = NextSelection::Coming;
        let order = SelectionOrder {
            choices: context.preferences.choices(),
            bumps: Arc::clone(&self.bumps),
        };
        self.ask(ReviewJob::Select(order), context);
    }

    pub fn take_selection(&mut self, selected: Selected, context: &mut Context) {
        let is_outdated = self.next_selection == NextSelection::ComingOutdated;
        self.next_selection = NextSelection::NotNeeded;
        self.numbered = in_reading_order(&self.review, &selected.selection);
        self.selection = selected.selection;
        self.overview = selected.overview;
        if is_outdated {
            return self.select_again(context);
        }
        // One after the other, and not before the findings, because each takes every core.
        let selection = &self.selection;
        let scope = selection.scope.clone();
        let job = match selection.verdict {
            None => return,
            Some(_) if scope.sets_aside() && selection.set_aside.is_none() => {
                ReviewJob::SetAside(scope)
            }
            Some(_) if selection.savings.is_none() => ReviewJob::FindRepeats(scope),
            Some(_) if self.review.ready_api().is_none() => ReviewJob::FindApi,
            Some(_) if self.review.ready_used().is_none() => ReviewJob::FindUsed,
            Some(_) if !self.review.has_sought_notes() => ReviewJob::FindNotes,
            Some(_) => return,
        };
        self.ask(job, context);
    }

    /// A note that was written meanwhile stays.
    pub fn take_remarks(&mut self, saved: Remarks) {
        self.remarks.reviewed.extend(saved.reviewed);
        for (site, note) in saved.notes {
            self.remarks.notes.entry(site).or_insert(note);
        }
        self.remarks.other_notes = saved.other_notes;
        self.remarks.stop = saved.stop;
    }

    /// An empty text removes the note.
    pub fn save_note(&mut self, site: NoteSite, text: String, context: &mut Context) {
        let notes = &mut self.remarks.notes;
        let replaced = if text.is_empty() {
            notes.remove(&site)
        } else {
            notes.insert(site, text.clone())
        };
        self.ask(
            ReviewJob::SaveNote {
                site,
                text,
                replaced,
            },
            context,
        );
    }

    /// Marks the changed ones among `files` as reviewed, or unmarks them if all were.
    /// Straight after marking them, that leaves the marks that some had before.
    pub fn toggle_marks(&mut self, mut files: Vec<FileId>, context: &mut Context) -> Marking {
        files.retain(|&file| self.is_changed(file));
        if files.is_empty() {
            return Marking::Marked;
        }
        let latest = std::mem::take(&mut self.latest_marks);
        let mut unmarked = files.clone();
        unmarked.retain(|&file| !self.is_reviewed(file));
        if unmarked.is_empty() {
            let is_undoing = latest.asked == files;
            self.set_marks(
                if is_undoing { latest.made } else { files },
                Marking::Unmarked,
                context,
            );
            return Marking::Unmarked;
        }
        self.set_marks(unmarked.clone(), Marking::Marked, context);
        self.latest_marks = LatestMarks {
            asked: files,
            made: unmarked,
        };
        Marking::Marked
    }

    fn set_marks(&mut self, files: Vec<FileId>, marking: Marking, context: &mut Context) {
        let is_reviewed = marking == Marking::Marked;
        for &file in &files {
            if is_reviewed {
                self.remarks.reviewed.insert(file);
            } else {
                self.remarks.reviewed.remove(&file);
            }
        }
        self.ask(ReviewJob::SaveMarks { files, is_reviewed }, context);
    }
}

fn in_reading_order(review: &Review, selection: &Selection) -> Vec<FileId> {
    let mut files: Vec<FileId> = selection.ids().collect();
    files.sort_by_cached_key(|&file| tree::reading_rank(&review.comparison, file));
    files
}

//! One search: its matches, and the one that the reader is at.

use std::sync::Arc;

use super::action::{Action, FileGoal};
use crate::analysis::repeats::Occurrence;
use crate::analysis::search::{MOST_MATCHES, Match, Query, SearchedLines, Terms};
use crate::base::text::{counted, grouped, shortened};
use crate::compare::{FileId, Lens, Place};
use crate::review::{Review, Selection};
use crate::tui::jobs::{ListHeading, ReviewJob, SearchOrder};
use crate::tui::keys::Direction;
use crate::view::{Role, Strip, tree};

/// A list is matched anew at each key.
const MOST_LISTED: usize = 10_000;

pub struct Search {
    review: Arc<Review>,
    pub terms: Terms,
    pub query: Query,
    /// `None` while the search runs.
    matches: Option<Vec<Match>>,
    current: usize,
    /// The first match is sought from here, or else from the top.
    origin: Option<ReadingPosition>,
    lens: Lens,
    /// Whether the reader is to be taken to the first match.
    leads: bool,
}

/// A place in the order of the matches, which takes in both sides.
#[derive(Clone, Copy)]
pub struct ReadingPosition {
    pub file: FileId,
    pub new_line: u32,
}

/// Where the cursor is.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    /// `None` unless it is at a line.
    pub place: Option<Place>,
    pub position: ReadingPosition,
}

impl Search {
    /// `None` if nothing is typed.
    pub fn new(
        review: &Arc<Review>,
        terms: Terms,
        from: Option<FileGoal>,
        lens: Lens,
    ) -> Option<Self> {
        let origin = from.map(|from| ReadingPosition {
            file: from.file,
            new_line: from.goal.line().map_or(0, |at| at.line),
        });
        Some(Search {
            review: Arc::clone(review),
            query: Query::new(&terms)?,
            terms,
            matches: None,
            current: 0,
            origin,
            lens,
            leads: true,
        })
    }

    /// A job if the lines are no longer those that were searched. The reader stays where they are.
    pub fn again(&mut self, selection: &Selection, lens: Lens) -> Option<ReviewJob> {
        if lens.presentation == self.lens.presentation {
            return None;
        }
        self.lens = lens;
        self.leads = false;
        self.matches = None;
        self.current = 0;
        Some(self.job(selection))
    }

    pub fn job(&self, selection: &Selection) -> ReviewJob {
        let mut files: Vec<FileId> = selection.ids().collect();
        // An unchanged or excluded file is searched while it is open.
        files.extend(self.origin.map(|origin| origin.file));
        files.sort_by_cached_key(|&file| tree::reading_rank(&self.review.comparison, file));
        files.dedup();
        ReviewJob::Search(SearchOrder {
            terms: self.terms.clone(),
            query: self.query.clone(),
            files,
            lens: self.lens,
        })
    }

    pub fn is_running(&self) -> bool {
        self.matches.is_none()
    }

    pub fn current(&self) -> Option<Match> {
        self.found().get(self.current).copied()
    }

    /// `3/12 matches`
    pub fn tally(&self) -> Strip {
        let number = grouped(self.current + 1);
        let tally = match self.matches.as_ref().map(Vec::len) {
            None => "searching…".to_owned(),
            Some(0) => "no matches".to_owned(),
            Some(MOST_MATCHES) => format!("{number}/{} or more matches", grouped(MOST_MATCHES)),
            Some(count) => format!("{number}/{}", counted(count, "match")),
        };
        match self.terms.lines {
            SearchedLines::All => Strip::of(&format!(" {tally} "), Role::Changed),
            lines => Strip::of(&format!(" {tally} in {} ", lines.label()), Role::Changed),
        }
    }

    /// A row for each line that has a match.
    pub fn list(&self) -> Action {
        let lines: Vec<&Match> = self
            .found()
            .chunk_by(|one, next| one.place == next.place)
            .map(|in_line| &in_line[0])
            .collect();
        if lines.is_empty() {
            return Action::NoList("There are no matches to list");
        }
        let mut title = format!(
            "/{} in {}",
            shortened(&self.terms.typed, 24),
            self.terms.lines.label()
        );
        if lines.len() > MOST_LISTED {
            title += &format!(
                ": the first {} of {}",
                grouped(MOST_LISTED),
                grouped(lines.len())
            );
        }
        let occurrence = |found: &&Match| Occurrence {
            place: found.place,
            byte: found.byte,
            is_folded: true,
        };
        Action::Ask(ReviewJob::Excerpts {
            heading: ListHeading {
                title,
                lines: Vec::new(),
            },
            occurrences: lines.iter().take(MOST_LISTED).map(occurrence).collect(),
            lens: self.lens,
        })
    }

    /// The matches for something that was typed earlier are dropped.
    pub fn receive(&mut self, terms: &Terms, matches: Vec<Match>) -> Action {
        if *terms != self.terms {
            return Action::Nothing;
        }
        self.matches = Some(matches);
        if !self.leads {
            return Action::Nothing;
        }
        self.go_to(self.origin.map_or(0, |origin| self.count_before(origin)))
    }

    /// If the reader has moved on from the current match, the search goes on from there.
    pub fn step(&mut self, direction: Direction, reader: Option<Whereabouts>) -> Action {
        let Some(current) = self.current() else {
            return Action::Nothing;
        };
        let moved_on = reader.filter(|reader| reader.place != Some(current.place));
        let passed = moved_on.map(|reader| self.count_before(reader.position));
        self.go_to(match direction {
            Direction::Forward => passed.unwrap_or(self.current + 1),
            Direction::Backward => passed.unwrap_or(self.current) + self.found().len() - 1,
        })
    }

    /// If the reader is taken to a match by other means, such as the list, it becomes the current one.
    pub fn follow(&mut self, destination: FileGoal) {
        let is_there = |found: &Match| FileGoal::byte(found.place, found.byte) == destination;
        if let Some(index) = self.found().iter().position(is_there) {
            self.current = index;
        }
    }

    /// After the last match comes the first.
    fn go_to(&mut self, index: usize) -> Action {
        self.current = index % self.found().len().max(1);
        match self.current() {
            Some(found) => Action::Show(FileGoal::byte(found.place, found.byte)),
            None => Action::Nothing,
        }
    }

    fn found(&self) -> &[Match] {
        self.matches.as_deref().unwrap_or_default()
    }

    fn count_before(&self, position: ReadingPosition) -> usize {
        let rank = |file, line| (tree::reading_rank(&self.review.comparison, file), line);
        self.found().partition_point(|found| {
            rank(found.place.file, found.position) < rank(position.file, position.new_line)
        })
    }
}

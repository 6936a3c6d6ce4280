//! Searching as you type, and stepping through the matches.

use super::ReviewScreen;
use super::pane::Goal;
use crate::analysis::search::{MOST_MATCHES, Match, Query};
use crate::base::text::{counted, grouped};
use crate::compare::FileId;
use crate::tui::context::Context;
use crate::tui::jobs::Task;
use crate::tui::keys::Direction;

pub struct Search {
    pub typed: String,
    pub query: Query,
    /// `None` while the search runs.
    matches: Option<Vec<Match>>,
    current: usize,
    /// The file and new line from which the first match is sought.
    origin: Option<(FileId, u32)>,
}

impl Search {
    pub fn is_running(&self) -> bool {
        self.matches.is_none()
    }

    pub fn current(&self) -> Option<Match> {
        self.matches.as_ref()?.get(self.current).copied()
    }

    /// `3/12 matches`
    pub fn tally(&self) -> String {
        match self.matches.as_ref().map(Vec::len) {
            None => "searching…".to_owned(),
            Some(0) => "no matches".to_owned(),
            Some(MOST_MATCHES) => format!(
                "{}/{} or more matches",
                grouped(self.current + 1),
                grouped(MOST_MATCHES)
            ),
            Some(count) => format!("{}/{}", grouped(self.current + 1), counted(count, "match")),
        }
    }

    /// How many matches come before a line.
    fn before(&self, place: Option<(FileId, u32)>) -> usize {
        self.matches
            .as_deref()
            .unwrap_or_default()
            .partition_point(|found| Some((found.place.file, found.position)) < place)
    }
}

impl ReviewScreen {
    pub(super) fn start_search(
        &mut self,
        typed: &str,
        before: Option<&(FileId, Goal)>,
        context: &mut Context,
    ) {
        let Some(query) = Query::new(typed) else {
            return self.cancel_search(before.copied(), context);
        };
        let origin = before.map(|(file, goal)| {
            (
                *file,
                if let Goal::Byte(_, line, _) = goal {
                    *line
                } else {
                    0
                },
            )
        });
        self.search = Some(Search {
            typed: typed.to_owned(),
            query: query.clone(),
            matches: None,
            current: 0,
            origin,
        });
        let mut files = self.known.files.clone();
        // An unchanged or excluded file is searched while it is open.
        if let Some((place, (file, _))) = origin
            .and_then(|origin| files.binary_search(&origin.0).err())
            .zip(origin)
        {
            files.insert(place, file);
        }
        self.ask(
            Task::Search {
                typed: typed.to_owned(),
                query,
                files,
                whitespace: context.preferences.whitespace,
            },
            context,
        );
    }

    pub(super) fn cancel_search(&mut self, before: Option<(FileId, Goal)>, context: &mut Context) {
        if self.search.take().is_some() {
            match before {
                Some((file, goal)) => self.show(file, goal, context),
                None => self.show_overview(),
            }
        }
    }

    pub(super) fn receive_matches(
        &mut self,
        typed: &str,
        matches: Vec<Match>,
        context: &mut Context,
    ) {
        let Some(search) = self.search.as_mut().filter(|search| search.typed == typed) else {
            return;
        };
        let count = matches.len();
        search.matches = Some(matches);
        search.current = search.before(search.origin) % count.max(1);
        self.show_match(context);
    }

    pub(super) fn step_match(&mut self, direction: Direction, context: &mut Context) {
        let Some(search) = &mut self.search else {
            return context.tell("Press / to search");
        };
        let (Some(current), count) = (
            search.current(),
            search.matches.as_ref().map_or(0, Vec::len),
        ) else {
            return;
        };
        // If the reader has moved on, the search goes on from there.
        let pane = self.pane.as_ref().filter(|pane| !pane.is_at(current.place));
        let next = match (pane.map(|pane| (pane.file, pane.position())), direction) {
            (Some((file, line)), Direction::Forward) => search.before(Some((file, line))),
            (Some((file, line)), Direction::Backward) => {
                search.before(Some((file, line))) + count - 1
            }
            (None, Direction::Forward) => search.current + 1,
            (None, Direction::Backward) => search.current + count - 1,
        };
        search.current = next % count;
        self.show_match(context);
    }

    fn show_match(&mut self, context: &mut Context) {
        if let Some(Match { place, byte, .. }) = self.search.as_ref().and_then(Search::current) {
            self.show(
                place.file,
                Goal::Byte(place.side, place.line, byte),
                context,
            );
        }
    }
}

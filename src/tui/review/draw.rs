//! Draws a review: the title, the two panes, the status line and any dialog.

use super::{Dialog, Focus, ReviewScreen};
use crate::analysis::findings::{self, Severity};
use crate::base::text::counted;
use crate::diff::Whitespace;
use crate::tui::canvas::Canvas;
use crate::tui::context::Context;
use crate::view::{Role, Strip, labels};

type Hints = &'static [(&'static str, &'static str)];

const OVERVIEW_HINTS: Hints = &[
    ("Enter", "open"),
    ("}", "next file"),
    ("/", "search"),
    ("f", "find file"),
    ("z", "fold repeats"),
    ("Tab", "tree"),
];
const TREE_HINTS: Hints = &[
    ("Enter", "open"),
    ("space", "reviewed"),
    ("/", "search"),
    ("f", "find file"),
    ("a", "all files"),
    ("Tab", "diff"),
];
const FILE_HINTS: Hints = &[
    ("/", "search"),
    ("]", "next hunk"),
    ("}", "next file"),
    ("space", "reviewed"),
    ("z", "fold repeats"),
    ("c", "note"),
    ("Esc", "overview"),
];
const SEARCH_HINTS: Hints = &[
    ("n", "next match"),
    ("N", "previous"),
    ("Esc", "end search"),
];

impl ReviewScreen {
    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let (tree_area, content_area) = self.areas(context);
        let selection = |focus| {
            if self.focus == focus {
                Role::Selected
            } else {
                Role::SelectedInactive
            }
        };
        canvas.put(context.title_area(), 0, &self.title(context));
        self.tree.draw(
            canvas,
            tree_area,
            selection(Focus::Tree),
            &self.known,
            context,
        );
        match &self.pane {
            Some(pane) => {
                let place = self
                    .known
                    .files
                    .binary_search(&pane.file)
                    .map(|before| format!("{}/{}", before + 1, self.known.files.len()));
                pane.draw(
                    canvas,
                    self.view(context),
                    self.focus == Focus::Content,
                    &place.unwrap_or_default(),
                );
            }
            None => self
                .overview
                .draw(canvas, content_area, selection(Focus::Content)),
        }
        let status = context.status_area();
        let tally = self
            .search
            .as_ref()
            .map(|search| Strip::of(&format!(" {} ", search.tally()), Role::Changed))
            .unwrap_or_default();
        match &self.dialog {
            Some(Dialog::Search { input, .. }) => {
                canvas.put_input(status, Strip::of(" /", Role::Accent), input, &tally)
            }
            Some(Dialog::Note { input, place }) => {
                let label = Strip::of(&format!(" Note on line {}: ", place.line + 1), Role::Accent);
                canvas.put_input(status, label, input, &Strip::of(" Enter saves ", Role::Dim));
            }
            Some(Dialog::Picker(picker)) => {
                canvas.put(
                    status,
                    0,
                    &Strip::of(
                        " Type to narrow the list; ↑ ↓ choose, Enter opens, Esc closes",
                        Role::Dim,
                    ),
                );
                picker.draw(canvas, context);
            }
            None => {
                let (hints, right) = match (&self.search, self.focus, &self.pane) {
                    (Some(search), ..) => (
                        SEARCH_HINTS,
                        Strip::of(
                            &format!("/{}", crate::base::text::shortened(&search.typed, 24)),
                            Role::Dim,
                        )
                        .then(&tally),
                    ),
                    (_, Focus::Tree, _) => (TREE_HINTS, Strip::default()),
                    (_, _, Some(_)) => (FILE_HINTS, Strip::default()),
                    (_, _, None) => (OVERVIEW_HINTS, Strip::default()),
                };
                canvas.put(
                    status,
                    0,
                    &context.status(hints, &self.modes(context).then(&right)),
                );
            }
        }
    }

    /// Whatever leaves something out of view is named for as long as it is on.
    fn modes(&self, context: &Context) -> Strip {
        let preferences = &context.preferences;
        let is_ready = self
            .known
            .review
            .ready_repeats(preferences.whitespace)
            .is_some();
        let modes = [
            (
                preferences.is_folding,
                if is_ready {
                    "repeats folded"
                } else {
                    "folding…"
                },
            ),
            (
                preferences.whitespace == Whitespace::IgnoreAll,
                "white space ignored",
            ),
            (
                preferences.whitespace == Whitespace::IgnoreCrAtEol,
                "line ends ignored",
            ),
            (
                self.known.files.len() < self.known.review.comparison.changed_count(),
                "filtered",
            ),
            (self.shows_whole_files, "whole file"),
        ];
        let on = modes.into_iter().filter(|(is_on, _)| *is_on);
        on.fold(Strip::default(), |line, (_, mode)| {
            line.and(&format!("[{mode}] "), Role::Changed)
        })
    }

    fn title(&self, context: &Context) -> Strip {
        let review = &self.known.review;
        let width = usize::from(context.screen.width);
        let totals = review.totals(&self.known.files, context.preferences.whitespace);
        let title = Strip::of(&format!(" {}", review.title()), Role::Strong);
        let counts = Strip::of(
            &format!("  {}  ", counted(totals.files, "file")),
            Role::Text,
        )
        .then(&labels::counts(totals.lines, '−'));
        let reviewed = self.known.reviewed_files();
        let progress = Strip::of(
            &if reviewed > 0 {
                format!("   ✓ {reviewed}/{}", totals.files)
            } else {
                String::new()
            },
            Role::Added,
        );
        let verdict = match review
            .ready_findings()
            .map(|found| (findings::worst(found), findings::tally(found)))
        {
            None => Strip::of("checking… ", Role::Dim),
            Some((Some(Severity::High), _)) => {
                Strip::of(&format!(" {} ", findings::BANNER), Role::Banner)
            }
            Some((worst, tally)) => {
                Strip::of(&format!("{tally} "), worst.map_or(Role::Dim, Role::from))
            }
        };
        let verdict = Strip::of("   ", Role::Text).then(&verdict);
        // On a narrow screen the progress goes first, then the counts.
        let choices = [
            counts.clone().then(&progress).then(&verdict),
            counts.then(&verdict),
        ];
        let right = choices
            .into_iter()
            .find(|right| title.width().min(width / 2) + right.width() <= width)
            .unwrap_or(verdict);
        title.spread(&right, width).on(Role::Bar)
    }
}

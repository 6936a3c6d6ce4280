//! Lays the table out: title, totals, the list, and the details of the selected line.

use ratatui::layout::Rect;

use super::cells::{self, HEADINGS, YIELDING};
use super::listing::{TableLine, TableListing};
use crate::base::text::{counted, grouped};
use crate::ecosystem::lockfile::Difference;
use crate::review::{Summary, TableSummary};
use crate::tui::canvas::{Canvas, list_row, rows_of};
use crate::tui::context::{Context, KeyHint};
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Strip, labels};

/// The totals and the headings.
const HEAD_ROWS: u16 = 2;
const HINTS: &[KeyHint] = &[
    ("Enter", "review"),
    ("A", "approve"),
    ("/", "search"),
    ("f", "filter"),
    ("s", "sort"),
    ("!", "next finding"),
];

pub struct TablePicture<'a> {
    pub listing: &'a TableListing,
    pub others: &'a [Difference],
    pub description: &'a str,
    pub warnings: &'a [String],
    pub scroll: Scroll,
    pub context: &'a Context,
}

/// A low terminal has no room for them.
fn detail_rows(context: &Context) -> u16 {
    Some((context.body_area().height / 4).clamp(6, 10))
        .filter(|rows| context.body_area().height > 3 * rows)
        .unwrap_or(0)
}

pub fn list_area(context: &Context) -> Rect {
    let body = context.body_area();
    rows_of(
        body,
        HEAD_ROWS,
        body.height.saturating_sub(HEAD_ROWS + detail_rows(context)),
    )
}

impl TablePicture<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let context = self.context;
        let all = TableSummary::of(&self.listing.summaries);
        canvas.put(context.title_area(), 0, &self.title(&all));
        canvas.put(context.body_area(), 0, &self.totals(&all));
        self.draw_list(canvas);
        self.draw_details(canvas);
        canvas.put(
            context.status_area(),
            0,
            &context.status(HINTS, &self.narrowing()),
        );
    }

    fn width(&self) -> usize {
        self.context.screen.width.into()
    }

    fn title(&self, all: &TableSummary) -> Strip {
        let title = Strip::of(
            &format!(
                " {} changed",
                counted(self.listing.summaries.len(), "package")
            ),
            Role::Strong,
        );
        let end = all
            .verdict
            .banner()
            .map(|banner| Strip::of(&format!(" {banner} "), Role::Banner))
            .unwrap_or_default();
        title
            .and(&format!("  {}", self.description), Role::Text)
            .spread(&end, self.width())
            .on(Role::Bar)
    }

    /// As many of its parts as fit whole.
    fn totals(&self, all: &TableSummary) -> Strip {
        let waiting = self
            .listing
            .is_waiting
            .iter()
            .filter(|is_waiting| **is_waiting)
            .count();
        let is_incomplete = self
            .listing
            .summaries
            .iter()
            .any(Summary::is_unsettled_failure);
        let role = if all.unapproved == 0 {
            Role::Added
        } else {
            Role::Text
        };
        let parts = [
            (waiting > 0).then(|| Strip::of(&format!("{waiting} to go"), Role::Changed)),
            is_incomplete.then(|| Strip::of("incomplete", Role::High)),
            (!self.warnings.is_empty()).then(|| {
                Strip::of(
                    &format!("{} not read", counted(self.warnings.len(), "other change")),
                    Role::High,
                )
            }),
            Some(labels::findings_tally(all.verdict)),
            Some(Strip::of(
                &format!(
                    "{} of {} approved",
                    all.approved,
                    all.approved + all.unapproved
                ),
                role,
            )),
            Some(Strip::of(
                &format!(
                    "{} of {} reviewed",
                    grouped(all.reviewed_files),
                    counted(all.totals.files, "file")
                ),
                Role::Text,
            )),
            Some(labels::counts(all.totals.lines, '−')),
        ];
        let mut line = Strip::of(" ", Role::Text);
        for part in parts.into_iter().flatten() {
            let gap = if line.width() > 1 { " · " } else { "" };
            if line.width() + gap.len() + part.width() <= self.width() {
                line = line.and(gap, Role::Dim).then(&part);
            }
        }
        line
    }

    /// Whatever leaves rows out is named for as long as it is on.
    pub fn narrowing(&self) -> Strip {
        let mut line = Strip::default();
        for mode in self.listing.modes() {
            line.push(&format!("[{mode}] "), Role::Changed);
        }
        let shown = self.listing.shown().len();
        if shown < self.listing.summaries.len() {
            line.push(
                &format!("{shown} of {} ", self.listing.summaries.len()),
                Role::Changed,
            );
        }
        line
    }

    fn draw_list(&self, canvas: &mut Canvas<'_>) {
        let list = list_area(self.context);
        let lines = &self.listing.lines;
        let mut cells = vec![HEADINGS.map(|heading| Strip::of(heading, Role::Dim))];
        cells.extend(
            lines
                .iter()
                .filter_map(|line| cells::of(line, self.listing)),
        );
        labels::drop_empty_columns(&mut cells);
        labels::narrow(&mut cells, self.width().saturating_sub(2), &YIELDING);
        let mut rows = labels::aligned(cells);
        rows.push(Strip::of(
            &format!(
                "  ⋯ {}, with nothing to approve ⋯",
                counted(self.others.len(), "other difference")
            ),
            Role::Dim,
        ));

        canvas.put(
            self.context.body_area(),
            1,
            &list_row(rows[0].clone(), self.width(), None),
        );
        if lines.is_empty() {
            canvas.put(
                list,
                0,
                &Strip::of(
                    "   No package is left in this list. Esc widens it.",
                    Role::Dim,
                ),
            );
        }
        let visible = self.scroll.visible(Extent::list(lines.len(), list.height));
        for (row, item) in visible.clone().enumerate() {
            let selection = (item == self.scroll.cursor.item).then_some(Role::Selected);
            canvas.put(
                list,
                row,
                &list_row(rows[item + 1].clone(), self.width(), selection),
            );
        }
        canvas.put_scrollbar(list, visible, lines.len());
    }

    fn draw_details(&self, canvas: &mut Canvas<'_>) {
        let most = detail_rows(self.context);
        let details = match self
            .listing
            .lines
            .get(self.scroll.cursor.item)
            .map(TableLine::row)
        {
            Some(Some(row)) => cells::details(row, self.listing),
            Some(None) => self
                .others
                .iter()
                .take(most.into())
                .map(labels::difference)
                .collect(),
            None => Vec::new(),
        };
        let mut lines = vec![Strip::of(&"─".repeat(self.width()), Role::Faint)];
        let wrapped = details
            .into_iter()
            .flat_map(|detail| detail.wrapped(self.width().saturating_sub(2).max(1)));
        lines.extend(wrapped.map(|line| list_row(line, self.width(), None)));
        if lines.len() > usize::from(most) {
            lines.truncate(usize::from(most).saturating_sub(1));
            lines.push(list_row(
                Strip::of("⋯ and more ⋯", Role::Dim),
                self.width(),
                None,
            ));
        }
        canvas.put_all(
            rows_of(
                self.context.body_area(),
                list_area(self.context).height + HEAD_ROWS,
                most,
            ),
            &lines,
        );
    }
}

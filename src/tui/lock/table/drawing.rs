//! Lays the table out: totals, the list, and the details of the selected line.

use ratatui::layout::Rect;

use super::cells::{self, HEADINGS, YIELDING};
use super::listing::{TableLine, TableListing};
use crate::base::text::{counted, grouped};
use crate::review::TableSummary;
use crate::tui::canvas::{Canvas, list_row, rows_of};
use crate::tui::context::{Context, KeyHint};
use crate::tui::lock::header;
use crate::tui::lock::packages::Packages;
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{Role, Strip, labels};

/// The totals and the headings.
const HEAD_ROWS: u16 = 2;
const HINTS: &[KeyHint] = &[
    ("Enter", "review"),
    ("A", "approve"),
    ("Tab", "queue"),
    ("/", "search"),
    ("f", "filter"),
    ("s", "sort"),
    ("!", "next finding"),
];

pub struct TablePicture<'a> {
    pub listing: &'a TableListing,
    pub packages: &'a Packages,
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
        let common = labels::common_remarks(&self.packages.summaries);
        canvas.put(context.body_area(), 0, &self.totals(&common));
        self.draw_list(canvas, &common);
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

    fn totals(&self, common: &[String]) -> Strip {
        let all = TableSummary::of(&self.packages.summaries);
        let role = if all.unapproved == 0 {
            Role::Added
        } else {
            Role::Text
        };
        let approved = format!(
            "{} of {} approved",
            all.approved,
            all.approved + all.unapproved
        );
        let files = counted(all.totals.files, "file");
        let reviewed = format!("{} of {files} reviewed", grouped(all.reviewed_files));
        let mut parts = vec![
            labels::findings_tally(all.verdict),
            Strip::of(&approved, role),
        ];
        parts.extend(labels::common_sentence(common).map(|it| Strip::of(&it, Role::Dim)));
        parts.push(Strip::of(&reviewed, Role::Text));
        parts.push(labels::counts(all.totals.lines, '−'));
        header::totals(self.packages, parts, self.width())
    }

    /// Whatever leaves rows out is named for as long as it is on.
    pub fn narrowing(&self) -> Strip {
        let mut line = Strip::default();
        for mode in self.listing.modes() {
            line.push(&format!("[{mode}] "), Role::Changed);
        }
        let shown = self.listing.shown().len();
        if shown < self.packages.summaries.len() {
            line.push(
                &format!("{shown} of {} ", self.packages.summaries.len()),
                Role::Changed,
            );
        }
        line
    }

    fn draw_list(&self, canvas: &mut Canvas<'_>, common: &[String]) {
        let list = list_area(self.context);
        let lines = &self.listing.lines;
        let mut cells = vec![HEADINGS.map(|heading| Strip::of(heading, Role::Dim))];
        cells.extend(
            lines
                .iter()
                .filter_map(|line| cells::of(line, self.packages, common)),
        );
        labels::drop_empty_columns(&mut cells);
        labels::narrow(&mut cells, self.width().saturating_sub(2), &YIELDING);
        let mut rows = labels::aligned(cells);
        rows.push(Strip::of(
            &format!(
                "  ⋯ {}, with nothing to approve ⋯",
                counted(self.packages.others.len(), "other difference")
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
            Some(Some(row)) => cells::details(row, self.packages),
            Some(None) => self
                .packages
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

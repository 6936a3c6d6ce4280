//! The packages of a lockfile change, the worst first, filling in as they are read.

use std::sync::Arc;

use crossterm::event::Event;
use ratatui::layout::Rect;

use super::canvas::{Canvas, list_row, rows_of};
use super::context::{Context, Navigation};
use super::jobs::Opening;
use super::keys::{Command, Motion};
use super::mouse::{self, Gesture};
use super::scroll::{Extent, Scroll};
use crate::analysis::findings::{self, Severity};
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::Bump;
use crate::review::{self, Summary, Wanted};
use crate::view::{Role, Strip, labels};

/// Under the list, for the selected package's findings or error.
const DETAIL_ROWS: u16 = 5;
const HEADINGS: [&str; 7] = [
    "Package", "Versions", "Files", "Lines", "Findings", "Reviewed", "",
];

pub struct Table {
    bumps: Arc<[Bump]>,
    rows: Vec<Row>,
    /// The bump that the reader chose. Until then the cursor stays on the worst.
    chosen: Option<usize>,
    scroll: Scroll,
}

struct Row {
    bump: usize,
    summary: Summary,
    is_waiting: bool,
    reviewed_files: usize,
}

impl Table {
    pub fn new(bumps: Arc<[Bump]>, chosen: Option<usize>) -> Self {
        let row = |(bump, summary): (usize, Summary)| Row {
            bump,
            is_waiting: bumps[bump].is_reviewable(),
            summary,
            reviewed_files: 0,
        };
        let rows = bumps
            .iter()
            .map(Summary::before_fetching)
            .enumerate()
            .map(row)
            .collect();
        Table {
            bumps,
            rows,
            chosen,
            scroll: Scroll::default(),
        }
    }

    pub fn bumps(&self) -> Arc<[Bump]> {
        Arc::clone(&self.bumps)
    }

    pub fn fill_in(&mut self, bump: usize, summary: Summary, reviewed_files: usize) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.bump == bump) {
            *row = Row {
                bump,
                summary,
                is_waiting: false,
                reviewed_files,
            };
        }
    }

    /// For the package that was just open.
    pub fn note_progress(&mut self, reviewed_files: usize) {
        self.rows
            .iter_mut()
            .filter(|row| Some(row.bump) == self.chosen)
            .for_each(|row| row.reviewed_files = reviewed_files);
    }

    pub fn incompleteness(&self) -> Option<Error> {
        review::incompleteness(self.rows.iter().map(|row| &row.summary))
    }

    fn list_area(&self, context: &Context) -> Rect {
        let body = context.body_area();
        let details = if body.height > 3 * DETAIL_ROWS {
            DETAIL_ROWS
        } else {
            0
        };
        rows_of(body, 1, body.height.saturating_sub(1 + details))
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.rows.len(), self.list_area(context).height)
    }

    pub fn settle(&mut self, context: &Context) {
        self.rows
            .sort_by_cached_key(|row| (review::worst_first(&row.summary), row.bump));
        self.scroll.select(
            self.rows
                .iter()
                .position(|row| Some(row.bump) == self.chosen)
                .unwrap_or(0),
            self.extent(context),
        );
    }

    pub fn handle(
        &mut self,
        event: &Event,
        mut command: Option<Command>,
        context: &mut Context,
    ) -> Navigation {
        let extent = self.extent(context);
        match mouse::gesture_in(event, self.list_area(context)) {
            Some(Gesture::Scroll(scrolling)) => command = Some(scrolling),
            Some(Gesture::Click { row, .. }) => {
                let Some(spot) = extent.at_row(self.scroll, row) else {
                    return Navigation::Stay;
                };
                command = (spot == self.scroll.cursor).then_some(Command::Open);
                self.scroll.cursor = spot;
            }
            None => {}
        }
        match command {
            Some(Command::Move(motion, direction)) => {
                _ = self.scroll.apply(motion, direction, extent)
            }
            Some(Command::File(direction)) => {
                _ = self.scroll.apply(Motion::Line, direction, extent)
            }
            Some(Command::NextFinding) => {
                let after = self.scroll.cursor.item + 1;
                let next = (after..self.rows.len()).chain(0..after).find(|&row| {
                    self.rows
                        .get(row)
                        .is_some_and(|row| !row.summary.findings.is_empty())
                });
                next.into_iter()
                    .for_each(|row| self.scroll.select(row, extent));
            }
            _ => {}
        }
        let Some(row) = self.rows.get(self.scroll.cursor.item) else {
            return Navigation::Stay;
        };
        self.chosen = Some(row.bump);
        match command {
            Some(Command::Open) if self.bumps[row.bump].is_reviewable() => {
                return Navigation::Open(Box::new(Opening {
                    wanted: Wanted::Bump(Box::new(self.bumps[row.bump].clone())),
                    start: None,
                }));
            }
            Some(Command::Open) => context.tell(format!(
                "There is nothing to open: {}",
                row.summary.reason.as_deref().unwrap_or("it was removed")
            )),
            _ => {}
        }
        Navigation::Stay
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let width = usize::from(context.screen.width);
        let list = self.list_area(context);
        let extent = self.extent(context);
        canvas.put(context.title_area(), 0, &self.title(context));
        let cells = |row: &Row| {
            let [name, versions, files, lines, findings, remarks] =
                labels::bump_cells(&row.summary, '−');
            let progress = match row.summary.totals {
                Some(totals) if totals.files > 0 && row.reviewed_files >= totals.files => {
                    Strip::of("✓", Role::Added)
                }
                Some(totals) => Strip::of(
                    &format!("{}/{}", row.reviewed_files, totals.files),
                    Role::Dim,
                ),
                None => Strip::default(),
            };
            [
                name,
                versions,
                if row.is_waiting {
                    Strip::of("…", Role::Dim)
                } else {
                    files
                },
                lines,
                findings,
                progress,
                remarks,
            ]
        };
        let headings = HEADINGS.map(|heading| Strip::of(heading, Role::Dim));
        let lines = labels::aligned(
            [headings]
                .into_iter()
                .chain(self.rows.iter().map(cells))
                .collect(),
        );
        canvas.put(
            context.body_area(),
            0,
            &list_row(lines[0].clone(), width, None),
        );
        for (row, item) in self.scroll.visible(extent).enumerate() {
            let selection = (item == self.scroll.cursor.item).then_some(Role::Selected);
            canvas.put(
                list,
                row,
                &list_row(lines[item + 1].clone(), width, selection),
            );
        }
        canvas.put_scrollbar(list, self.scroll.visible(extent), self.rows.len());

        let details = rows_of(context.body_area(), list.height + 1, DETAIL_ROWS);
        let summary = self
            .rows
            .get(self.scroll.cursor.item)
            .map(|row| &row.summary);
        let reason = summary
            .and_then(|summary| summary.reason.as_deref())
            .map(|reason| Strip::of(reason, Role::Text));
        let groups = summary
            .into_iter()
            .flat_map(|summary| findings::groups(&summary.findings))
            .map(labels::finding);
        let wrapped = reason
            .into_iter()
            .chain(groups)
            .flat_map(|line| line.wrapped(width.saturating_sub(2).max(1)));
        let rule = Strip::of(&"─".repeat(width), Role::Faint);
        canvas.put_all(
            details,
            &[rule]
                .into_iter()
                .chain(wrapped.map(|line| list_row(line, width, None)))
                .collect::<Vec<_>>(),
        );
        canvas.put(
            context.status_area(),
            0,
            &context.status(
                &[("Enter", "review"), ("j k", "move"), ("!", "next finding")],
                &Strip::default(),
            ),
        );
    }

    fn title(&self, context: &Context) -> Strip {
        let waiting = self.rows.iter().filter(|row| row.is_waiting).count();
        let mut right = Strip::of(
            &if waiting > 0 {
                format!("{waiting} to go   ")
            } else {
                String::new()
            },
            Role::Changed,
        );
        let totals = || self.rows.iter().filter_map(|row| row.summary.totals);
        right.push(
            &format!(
                "{}  ",
                counted(totals().map(|totals| totals.files).sum(), "file")
            ),
            Role::Text,
        );
        right = right
            .then(&labels::counts(
                totals().map(|totals| totals.lines).sum(),
                '−',
            ))
            .and(" ", Role::Text);
        if findings::worst(self.rows.iter().flat_map(|row| &row.summary.findings))
            == Some(Severity::High)
        {
            right = right
                .and("  ", Role::Text)
                .and(&format!(" {} ", findings::BANNER), Role::Banner);
        }
        let title = Strip::of(
            &format!(" {} changed", counted(self.rows.len(), "package")),
            Role::Strong,
        );
        title
            .spread(&right, context.screen.width.into())
            .on(Role::Bar)
    }
}

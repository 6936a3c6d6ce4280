//! The packages of a lockfile change, the worst first, filling in as they are read.

mod row;

use std::sync::Arc;

use crossterm::event::Event;
use ratatui::layout::Rect;

use self::row::{BumpRow, HEADINGS, YIELDING};
use super::canvas::{Canvas, list_row, rows_of};
use super::context::{Context, KeyHint, Navigation};
use super::keys::{self, Command, Motion};
use super::mouse::{self, Gesture};
use super::scroll::{Extent, Scroll};
use super::start::Opening;
use crate::base::error::Error;
use crate::base::text::counted;
use crate::ecosystem::lockfile::{Bump, Difference};
use crate::review::{self, FileRequest, Summary, TableSummary, Wanted};
use crate::view::{Role, Strip, labels};

/// Under the list, for the selected package's findings or error.
const DETAIL_ROWS: u16 = 6;
const HINTS: &[KeyHint] = &[("Enter", "review"), ("j k", "move"), ("!", "next finding")];

pub struct BumpTable {
    bumps: Arc<[Bump]>,
    rows: Vec<BumpRow>,
    /// If there are any, they are one more row, after the packages.
    others: Arc<[Difference]>,
    /// The position of the bump that the reader chose, or one past the last for the other differences.
    /// Until then the cursor stays on the worst.
    chosen: Option<usize>,
    scroll: Scroll,
}

impl BumpTable {
    pub fn new(bumps: Arc<[Bump]>, others: Arc<[Difference]>, chosen: Option<usize>) -> Self {
        let row = |(index, bump)| BumpRow {
            bump: index,
            summary: Summary::before_fetching(bump),
            is_waiting: bump.is_reviewable(),
            reviewed_files: 0,
        };
        let rows = bumps.iter().enumerate().map(row).collect();
        BumpTable {
            bumps,
            rows,
            others,
            chosen,
            scroll: Scroll::default(),
        }
    }

    pub fn bumps(&self) -> Arc<[Bump]> {
        Arc::clone(&self.bumps)
    }

    pub fn fill_in(&mut self, bump: usize, summary: Summary, reviewed_files: usize) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.bump == bump) {
            *row = BumpRow {
                bump,
                summary,
                is_waiting: false,
                reviewed_files,
            };
        }
    }

    /// For the package that was just open.
    pub fn note_progress(&mut self, reviewed_files: usize) {
        if let Some(row) = self.chosen_row() {
            self.rows[row].reviewed_files = reviewed_files;
        }
    }

    pub fn incompleteness(&self) -> Option<Error> {
        review::incompleteness(self.rows.iter().map(|row| &row.summary))
    }

    fn chosen_row(&self) -> Option<usize> {
        self.rows
            .iter()
            .position(|row| Some(row.bump) == self.chosen)
    }

    fn selected(&self) -> Option<&BumpRow> {
        self.rows.get(self.scroll.cursor.item)
    }

    fn extent(&self, context: &Context) -> Extent<'static> {
        Extent::list(self.row_count(), list_area(context).height)
    }

    fn row_count(&self) -> usize {
        self.rows.len() + usize::from(!self.others.is_empty())
    }

    pub fn settle(&mut self, context: &Context) {
        self.rows
            .sort_by_cached_key(|row| (review::worst_first(&row.summary), row.bump));
        self.scroll.select(
            self.chosen_row().or(self.chosen).unwrap_or(0),
            self.extent(context),
        );
    }

    pub fn handle(&mut self, event: &Event, context: &mut Context) -> Navigation {
        let extent = self.extent(context);
        let command = match mouse::gesture_in(event, list_area(context)) {
            Some(Gesture::Wheel(direction)) => Some(Command::Move(Motion::Wheel, direction)),
            Some(Gesture::Click(click)) => match extent.at_row(self.scroll, click.row) {
                Some(spot) if spot == self.scroll.cursor => Some(Command::Open),
                Some(spot) => {
                    self.scroll.cursor = spot;
                    None
                }
                None => return Navigation::Stay,
            },
            None => keys::command_for(event),
        };
        let mut navigation = Navigation::Stay;
        match command {
            Some(Command::Move(motion, direction)) => {
                self.scroll.apply(motion, direction, extent);
            }
            Some(Command::File(direction)) => {
                self.scroll.apply(Motion::Line, direction, extent);
            }
            Some(Command::NextFinding) => self.select_next_finding(extent),
            Some(Command::Open) => navigation = self.open(context),
            _ => {}
        }
        self.chosen = Some(self.selected().map_or(self.rows.len(), |row| row.bump));
        navigation
    }

    fn select_next_finding(&mut self, extent: Extent<'_>) {
        let after = (self.scroll.cursor.item + 1).min(self.rows.len());
        let mut in_turn = (after..self.rows.len()).chain(0..after);
        if let Some(row) = in_turn.find(|&row| !self.rows[row].summary.findings.is_empty()) {
            self.scroll.select(row, extent);
        }
    }

    fn open(&self, context: &mut Context) -> Navigation {
        let Some(row) = self.selected() else {
            let wanted = Wanted::OtherDifferences(Arc::clone(&self.others));
            return Navigation::Open(Box::new(Opening {
                wanted,
                start: Some(FileRequest {
                    path: review::OTHERS_FILE.to_owned(),
                    line: None,
                }),
            }));
        };
        let bump = &self.bumps[row.bump];
        if !bump.is_reviewable() {
            let reason = row.summary.reason.as_deref().unwrap_or("it was removed");
            context.tell(&format!("There is nothing to open: {reason}"));
            return Navigation::Stay;
        }
        let wanted = Wanted::Bump(Box::new(bump.clone()));
        Navigation::Open(Box::new(Opening::at_overview(wanted)))
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, context: &Context) {
        canvas.put(context.title_area(), 0, &self.title(context));
        self.draw_list(canvas, context);
        self.draw_details(canvas, context);
        canvas.put(
            context.status_area(),
            0,
            &context.status(HINTS, &Strip::default()),
        );
    }

    fn draw_list(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let width = usize::from(context.screen.width);
        let list = list_area(context);
        let visible = self.scroll.visible(self.extent(context));
        let mut cells = vec![HEADINGS.map(|heading| Strip::of(heading, Role::Dim))];
        cells.extend(self.rows.iter().map(BumpRow::cells));
        labels::drop_empty_columns(&mut cells);
        labels::narrow(&mut cells, width.saturating_sub(2), &YIELDING);
        let mut lines = labels::aligned(cells);
        lines.push(Strip::of(
            &format!(
                "⋯ {}, not checked ⋯",
                counted(self.others.len(), "other difference")
            ),
            Role::Dim,
        ));
        canvas.put(
            context.body_area(),
            0,
            &list_row(lines[0].clone(), width, None),
        );
        for (row, item) in visible.clone().enumerate() {
            let selection = (item == self.scroll.cursor.item).then_some(Role::Selected);
            canvas.put(
                list,
                row,
                &list_row(lines[item + 1].clone(), width, selection),
            );
        }
        canvas.put_scrollbar(list, visible, self.row_count());
    }

    fn draw_details(&self, canvas: &mut Canvas<'_>, context: &Context) {
        let width = usize::from(context.screen.width);
        let mut lines = vec![Strip::of(&"─".repeat(width), Role::Faint)];
        let details = match self.selected() {
            Some(row) => row.details(),
            None => self
                .others
                .iter()
                .take(DETAIL_ROWS.into())
                .map(labels::difference)
                .collect(),
        };
        for detail in details {
            for line in detail.wrapped(width.saturating_sub(2).max(1)) {
                lines.push(list_row(line, width, None));
            }
        }
        if lines.len() > usize::from(DETAIL_ROWS) {
            lines.truncate(usize::from(DETAIL_ROWS) - 1);
            lines.push(list_row(Strip::of("⋯ and more ⋯", Role::Dim), width, None));
        }
        let area = rows_of(
            context.body_area(),
            list_area(context).height + 1,
            DETAIL_ROWS,
        );
        canvas.put_all(area, &lines);
    }

    fn title(&self, context: &Context) -> Strip {
        let all = TableSummary::of(self.rows.iter().map(|row| &row.summary));
        let waiting = self.rows.iter().filter(|row| row.is_waiting).count();
        let mut end = Strip::default();
        if waiting > 0 {
            end.push(&format!("{waiting} to go   "), Role::Changed);
        }
        if self.incompleteness().is_some() {
            end.push("incomplete   ", Role::High);
        }
        end.push(
            &format!("{}  ", counted(all.totals.files, "file")),
            Role::Text,
        );
        end.append(&labels::counts(all.totals.lines, '−'));
        end.push(" ", Role::Text);
        if let Some(banner) = all.verdict.banner() {
            end.push("  ", Role::Text);
            end.push(&format!(" {banner} "), Role::Banner);
        }
        let title = format!(" {} changed", counted(self.rows.len(), "package"));
        Strip::of(&title, Role::Strong)
            .spread(&end, context.screen.width.into())
            .on(Role::Bar)
    }
}

/// Between the headings and the details, for which a low terminal has no room.
fn list_area(context: &Context) -> Rect {
    let body = context.body_area();
    let details = if body.height > 3 * DETAIL_ROWS {
        DETAIL_ROWS
    } else {
        0
    };
    rows_of(body, 1, body.height.saturating_sub(1 + details))
}

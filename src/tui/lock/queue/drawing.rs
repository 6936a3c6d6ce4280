//! Lays the queue out: what is left, the list, and the code at the selected place.

use ratatui::layout::Rect;

use super::lines::{QueueLine, QueueLines};
use crate::base::text::{counted, grouped};
use crate::review::{QueueEntry, Summary};
use crate::tui::canvas::{Canvas, list_row, rows_of};
use crate::tui::context::{Context, KeyHint, offers_for};
use crate::tui::lock::header;
use crate::tui::lock::packages::Packages;
use crate::tui::scroll::{Extent, Scroll};
use crate::view::{ExcerptPainter, Role, Strip, labels};

const HINTS: &[KeyHint] = &[
    ("n", "next place"),
    ("a", "approve, go on"),
    ("R", "approve routine"),
    ("Enter", "open"),
    ("Tab", "all packages"),
    ("S", "repositories"),
    ("V", "advisories"),
];

pub struct QueuePicture<'a> {
    pub lines: &'a QueueLines,
    pub packages: &'a Packages,
    pub scroll: Scroll,
    pub stop: usize,
    pub context: &'a Context,
}

/// Under the totals. The code gets the larger part of the screen.
pub fn list_area(lines: usize, context: &Context) -> Rect {
    let body = context.body_area();
    let most = (body.height / 5 * 2).max(2);
    rows_of(
        body,
        1,
        u16::try_from(lines).map_or(most, |it| it.min(most)),
    )
}

impl QueuePicture<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let context = self.context;
        let body = context.body_area();
        let list = list_area(self.lines.all.len(), context);
        canvas.put(body, 0, &self.totals());
        self.draw_list(canvas, list);
        let below = rows_of(
            body,
            list.height + 1,
            body.height.saturating_sub(list.height + 1),
        );
        canvas.put_all(below, &self.details(below.height.into()));
        let status = context.status(HINTS, &Strip::default());
        canvas.put(context.status_area(), 0, &status);
    }

    fn width(&self) -> usize {
        self.context.screen.width.into()
    }

    fn summaries(&self) -> &[Summary] {
        &self.packages.summaries
    }

    fn totals(&self) -> Strip {
        let queue = &self.lines.queue;
        let open = queue
            .entries
            .iter()
            .filter(|it| !it.is_approved(self.summaries()));
        let left = match open.count() {
            0 if queue.waiting > 0 => Strip::default(),
            0 if self.open_routine() > 0 => {
                Strip::of("only routine left: R approves it ", Role::Changed)
            }
            0 => Strip::of("no decision left ", Role::Added),
            left => Strip::of(
                &format!("{left} of {} decisions left ", queue.entries.len()),
                Role::Changed,
            ),
        };
        let counts = vec![labels::queue_counts(queue)];
        header::totals(
            self.packages,
            counts,
            self.width().saturating_sub(left.width() + 1),
        )
        .spread(&left, self.width())
    }

    fn draw_list(&self, canvas: &mut Canvas<'_>, list: Rect) {
        let all = &self.lines.all;
        let room = self.width().saturating_sub(2);
        let rows = labels::queue_rows(&self.lines.queue, self.summaries(), Some(room));
        let visible = self.scroll.visible(Extent::list(all.len(), list.height));
        for (row, line) in visible.clone().enumerate() {
            let content = match &all[line] {
                QueueLine::Heading(heading) => Strip::of(heading, Role::Heading),
                &QueueLine::Entry(entry) => rows[entry].clone(),
                QueueLine::Routine => self.routine_row(),
            };
            let selection = (line == self.scroll.cursor.item).then_some(Role::Selected);
            canvas.put(list, row, &list_row(content, self.width(), selection));
        }
        canvas.put_scrollbar(list, visible, all.len());
    }

    fn open_routine(&self) -> usize {
        let routine = self.lines.queue.routine.iter();
        routine
            .filter(|&&it| self.summaries()[it].lacks_approval())
            .count()
    }

    fn routine_row(&self) -> Strip {
        let routine = &self.lines.queue.routine;
        let row = Strip::of(
            &format!("Routine ({})", grouped(routine.len())),
            Role::Heading,
        );
        match self.open_routine() {
            0 => row.and("  ✓ approved", Role::Added),
            open => row.and(&format!("  {} not approved", grouped(open)), Role::Dim),
        }
    }

    fn details(&self, height: usize) -> Vec<Strip> {
        let line = self.scroll.cursor.item;
        let (title, mut rows) = match (self.lines.all.get(line), self.lines.entry(line)) {
            (_, Some(entry)) => (
                self.title(entry),
                self.place(entry, height.saturating_sub(1)),
            ),
            (Some(QueueLine::Routine), _) => (Strip::of("Routine", Role::Strong), self.routine()),
            _ if self.lines.queue.waiting > 0 => return Vec::new(),
            _ => {
                let sentence = " No package needs an approval. Tab lists all that changed.";
                return vec![Strip::default(), Strip::of(sentence, Role::Text)];
            }
        };
        let rule = Strip::of("─ ", Role::Faint)
            .then(&title)
            .and(&format!(" {}", "─".repeat(self.width())), Role::Faint);
        rows.insert(0, rule.columns(0..self.width()));
        if rows.len() > height {
            let hidden = counted(rows.len() + 1 - height, "more line");
            rows.truncate(height.saturating_sub(1));
            rows.push(Strip::of(&format!(" ⋯ {hidden} ⋯"), Role::Dim));
        }
        rows
    }

    fn title(&self, entry: &QueueEntry) -> Strip {
        let Some(row) = &entry.row else {
            return Strip::of(&labels::entry_title(entry, self.summaries()), Role::Strong);
        };
        let own = &self.summaries()[entry.stops[self.stop].package];
        let place = format!("  place {} of {}", self.stop + 1, entry.stops.len());
        let needs = labels::needs(&row.summary.standing);
        Strip::of(&own.title(), Role::Strong)
            .and(&place, Role::Changed)
            .and(format!("  {needs}").trim_end(), Role::Dim)
    }

    fn wrapped(&self, lines: Vec<Strip>) -> Vec<Strip> {
        let room = self.width().saturating_sub(2).max(1);
        let rows = lines.into_iter().flat_map(|line| line.wrapped(room));
        rows.map(|row| list_row(row, self.width(), None)).collect()
    }

    /// With as much of the code around it as fits.
    fn place(&self, entry: &QueueEntry, height: usize) -> Vec<Strip> {
        if entry.row.is_none() {
            return self.wrapped(labels::shared_lines(entry, self.summaries()));
        }
        let stop = entry.stops[self.stop];
        let summary = &self.summaries()[stop.package];
        let reason = stop.of(self.summaries());
        let stale = summary.stale_approval;
        let mut words = Vec::from_iter(summary.approval.as_ref().map(labels::approval));
        words.extend(stale.map(|_| Strip::of(labels::not_approved(stale), Role::High)));
        words.extend(labels::reason_lines(reason, labels::MOST_USES));
        if reason.place.as_ref().is_none_or(|it| it.excerpt.is_none()) && summary.lines_left > 0 {
            let lines = counted(summary.lines_left, "line");
            words.push(Strip::of(
                &format!("Enter opens the package, with {lines} left to read"),
                Role::Dim,
            ));
        }
        let mut rows = self.wrapped(words);
        if let Some(excerpt) = reason.place.as_ref().and_then(|it| it.excerpt.as_ref()) {
            let painter = ExcerptPainter {
                theme: &self.context.theme,
                context: height,
                tab_width: self.context.preferences.tab_width,
                width: Some(self.width()),
            };
            rows.extend(painter.paint_within(excerpt, height.saturating_sub(rows.len())));
        }
        rows
    }

    fn routine(&self) -> Vec<Strip> {
        let routine = self
            .lines
            .queue
            .routine
            .iter()
            .map(|&it| &self.summaries()[it]);
        let evidence = labels::evidence_totals(routine.clone());
        let names = Vec::from_iter(routine.map(Summary::title));
        let mut lines = vec![Strip::of(labels::ROUTINE, Role::Text)];
        lines.extend(evidence.iter().map(|it| Strip::of(it, Role::Text)));
        lines.extend(offers_for(self.context.checks));
        lines.extend([Strip::default(), Strip::of(&names.join(", "), Role::Dim)]);
        self.wrapped(lines)
    }
}

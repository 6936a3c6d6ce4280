//! The queue that a lockfile's report leads with. `--attention` adds the code.

use crate::base::text::grouped;
use crate::report::attention;
use crate::report::markdown::{CommentPart, code};
use crate::report::options::{Detail, PrintOptions};
use crate::report::plain::indented;
use crate::review::{Queue, QueueEntry, Summary};
use crate::view::{Role, Strip, labels};

pub struct QueueReport<'a> {
    pub queue: Queue,
    pub summaries: &'a [Summary],
    pub options: &'a PrintOptions,
}

impl QueueReport<'_> {
    fn has_code(&self) -> bool {
        self.options.detail == Detail::Attention
    }

    pub fn plain(&self) -> Vec<Strip> {
        let mut lines = vec![labels::queue_counts(&self.queue)];
        lines.extend(
            labels::evidence_totals(self.summaries.iter())
                .iter()
                .map(|it| Strip::of(it, Role::Text)),
        );
        let mut rows = labels::queue_rows(&self.queue, self.summaries, None).into_iter();
        for section in self.queue.sections() {
            lines.push(Strip::default());
            lines.push(Strip::of(&labels::section_heading(section), Role::Heading));
            for (entry, row) in section.iter().zip(&mut rows) {
                lines.push(row);
                if self.has_code() {
                    lines.extend(self.details(entry).iter().map(|line| indented(4, line)));
                }
            }
        }
        if !self.queue.routine.is_empty() {
            lines.push(Strip::default());
            lines.push(Strip::of(&self.routine_heading(), Role::Heading));
            lines.extend(
                self.routine_sentences()
                    .iter()
                    .map(|it| indented(2, &Strip::of(it, Role::Dim))),
            );
        }
        lines
    }

    pub fn routine_heading(&self) -> String {
        format!("Routine ({})", grouped(self.queue.routine.len()))
    }

    pub fn routine_sentences(&self) -> Vec<String> {
        [vec![labels::ROUTINE.to_owned()], self.routine_evidence()].concat()
    }

    fn routine_evidence(&self) -> Vec<String> {
        labels::evidence_totals(self.queue.routine.iter().map(|&it| &self.summaries[it]))
    }

    fn details(&self, entry: &QueueEntry) -> Vec<Strip> {
        let Some(row) = &entry.row else {
            return labels::shared_lines(entry, self.summaries);
        };
        let reasons = entry.stops.iter().map(|stop| stop.of(self.summaries));
        let mut lines = labels::row_approvals(row, self.summaries);
        lines.extend(attention::plain(reasons, self.options));
        lines
    }

    /// One for each section.
    pub fn markdown(&self) -> Vec<CommentPart> {
        let part = |section: &[QueueEntry]| {
            let items = section.iter().map(|entry| self.item(entry)).collect();
            let heading = format!("### {}", labels::section_heading(section));
            CommentPart::open(&heading, "package", items)
        };
        let mut parts: Vec<CommentPart> = self.queue.sections().map(part).collect();
        if !self.queue.routine.is_empty() {
            let heading = format!("### {}", self.routine_heading());
            let mut items = vec![labels::ROUTINE.to_owned()];
            let evidence = self.routine_evidence();
            items.extend(evidence.iter().map(|it| format!("- {}", code(it))));
            parts.push(CommentPart::open(&heading, "line", items));
        }
        parts
    }

    fn item(&self, entry: &QueueEntry) -> String {
        let summaries = self.summaries;
        let tick = if entry.is_approved(summaries) {
            "✓ "
        } else {
            ""
        };
        let mut item = format!("- {tick}{}", code(&labels::entry_title(entry, summaries)));
        let mut below = Vec::new();
        if let Some(row) = &entry.row {
            let cells = labels::BumpCells::of(row, '-', &[]);
            let cells = [
                labels::entry_gists(entry, summaries),
                cells.standing,
                cells.approval,
            ];
            for cell in cells.iter().filter(|cell| cell.width() > 0) {
                item += &format!(" · {}", code(cell.text()));
            }
            if self.has_code() {
                let reasons = entry.stops.iter().map(|stop| stop.of(summaries));
                below = attention::markdown(reasons, self.options);
            }
        } else if self.has_code() {
            let lines = labels::shared_lines(entry, summaries).into_iter();
            below.extend(lines.map(|line| format!("- {}", code(line.text()))));
        }
        for line in below.iter().flat_map(|it| it.lines()) {
            item += &format!("\n  {line}");
        }
        item
    }
}

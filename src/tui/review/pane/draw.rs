//! Draws a file: its heading, the function that the cursor is in, and the visible rows.

use super::items::{Item, Mark};
use super::{Goal, Pane, View, code_area};
use crate::base::side::Side;
use crate::base::text::{counted, shortened};
use crate::tui::canvas::Canvas;
use crate::view::{CodeRow, Gap, Overflow, Painter, Role, Roles, Row, Strip, labels};

/// The cursor's and the marks' columns on the left, and the scrollbar's on the right.
const EDGE_COLUMNS: usize = 3;

impl Pane {
    fn painter<'a>(&'a self, view: View<'a>) -> Option<Painter<'a>> {
        let preferences = &view.context.preferences;
        let current = view
            .search
            .and_then(|search| search.current())
            .filter(|found| found.place.file == self.file);
        Some(Painter {
            document: self.document()?,
            theme: &view.context.theme,
            layout: view.layout,
            width: usize::from(view.area.width).saturating_sub(EDGE_COLUMNS),
            overflow: if preferences.is_wrapping {
                Overflow::Wrap
            } else {
                Overflow::Scroll(self.scrolled_sideways)
            },
            tab_width: preferences.tab_width,
            has_numbers: true,
            minus: "−",
            folds: view.folds(self),
            is_folding: preferences.is_folding,
            query: view.search.map(|search| &search.query),
            current_match: current.map(|found| (found.place.side, found.place.line, found.byte)),
        })
    }

    fn code(&self, item: usize) -> Option<&CodeRow> {
        if let Row::Code(code) = self.items.get(item)?.row()? {
            Some(code)
        } else {
            None
        }
    }

    pub(super) fn paint(&self, item: usize, view: View<'_>) -> Vec<Strip> {
        let width = usize::from(view.area.width).saturating_sub(EDGE_COLUMNS);
        let block = |sign: &str, text: &str, role: Roles| {
            let lines = Strip::of(text, role)
                .wrapped(width.saturating_sub(4).max(2))
                .into_iter()
                .enumerate();
            lines
                .map(|(index, line)| {
                    Strip::of(&format!(" {} ", if index == 0 { sign } else { " " }), role)
                        .then(&line)
                        .fitted(width)
                        .on(role)
                })
                .collect()
        };
        match &self.items[item] {
            Item::Row(Row::Code(code)) => self
                .painter(view)
                .map(|painter| painter.paint(code))
                .unwrap_or_default(),
            Item::Row(Row::Gap(gap)) => {
                vec![self.gap(gap, view).fitted(width).on(Role::Gap)]
            }
            Item::Row(Row::Header(_)) => Vec::new(),
            Item::Fact(role, text) => block("•", text, (*role).into()),
            Item::Remark(Mark::Note, text) => block("*", text, Role::Note.into()),
            Item::Remark(Mark::Finding(severity), text) => {
                block("!", text, Roles::from(*severity).with(Role::Gap))
            }
            Item::Twin(twin) => {
                let text = format!(
                    " ↳ {} {}",
                    counted(twin.lines.len(), "line"),
                    labels::twin(&view.known.review.comparison, twin)
                );
                let tint = if twin.side == Side::Old {
                    Role::TwinRemovedLine
                } else {
                    Role::TwinAddedLine
                };
                vec![Strip::of(&text, Role::Accent).fitted(width).on(tint)]
            }
        }
    }

    fn gap(&self, gap: &Gap, view: View<'_>) -> Strip {
        let mut text = format!(" {}", labels::gap(&view.known.review.comparison, gap));
        if gap.folded > 0 && gap.unchanged > 0 {
            text += &format!(
                "  and {} unchanged",
                crate::base::text::grouped(gap.unchanged)
            );
        }
        let definition = self
            .definition_around(Side::New, gap.lines.new.end)
            .map(|(_, text)| format!("  {text}"));
        Strip::of(&text, Role::Text).and(&definition.unwrap_or_default(), Role::Dim)
    }

    /// The number and text of the line that opens the enclosing function.
    fn definition_around(&self, side: Side, line: u32) -> Option<(u32, String)> {
        let document = self.document()?;
        let start = document.texts[side].enclosing_definition(line)?;
        Some((
            start,
            shortened(document.line(side, start).trim(), 200).replace('\t', " "),
        ))
    }

    /// Scrolls sideways to a goal's byte, or returns the row of its wrapped item that holds it.
    pub(super) fn bring_into_view(&mut self, item: usize, goal: Goal, view: View<'_>) -> usize {
        let (Goal::Byte(side, _, byte), Some(painter), Some(code)) =
            (goal, self.painter(view), self.code(item))
        else {
            return 0;
        };
        let column = painter.column_of(code, side, byte);
        let room = painter.text_width();
        if view.context.preferences.is_wrapping {
            return column / room;
        }
        if !(self.scrolled_sideways..self.scrolled_sideways + room * 3 / 4).contains(&column) {
            self.scrolled_sideways = column.saturating_sub(room / 3);
        }
        0
    }

    /// How far the widest visible line reaches beyond its column.
    pub(super) fn sideways_room(&self, view: View<'_>) -> usize {
        let Some(painter) = self.painter(view) else {
            return 0;
        };
        let visible = (self.scroll.top.item..)
            .take(view.area.height.into())
            .filter_map(|item| self.code(item));
        let widths = visible.flat_map(|code| {
            code.lines()
                .map(move |(side, _)| painter.width_of(code, side))
        });
        widths
            .max()
            .unwrap_or(0)
            .saturating_sub(painter.text_width())
    }

    /// `place` is the file's number among the others, as `3/70`.
    pub fn draw(&self, canvas: &mut Canvas<'_>, view: View<'_>, has_focus: bool, place: &str) {
        let area = code_area(view.area);
        canvas.put(view.area, 0, &self.heading(view, place));
        canvas.put(view.area, 1, &self.rule(view));
        if self.is_loading() {
            return canvas.put(area, 0, &Strip::of("  Reading…", Role::Dim));
        }
        let rows = (self.scroll.top.item..self.items.len()).flat_map(|item| {
            self.paint(item, view)
                .into_iter()
                .enumerate()
                .map(move |(row, strip)| (item, row, strip))
        });
        let mut last = self.scroll.top.item;
        for (row, (item, row_in_item, strip)) in rows
            .skip(self.scroll.top.row)
            .take(area.height.into())
            .enumerate()
        {
            let mark = self
                .items
                .get(item + 1)
                .filter(|_| row_in_item == 0 && self.code(item).is_some());
            let is_cursor = item == self.scroll.cursor.item;
            let edge = Strip::of(
                if is_cursor { "▌" } else { " " },
                if has_focus { Role::Accent } else { Role::Faint },
            );
            let edge = match mark {
                Some(Item::Remark(Mark::Finding(severity), _)) => {
                    edge.and("!", Roles::from(*severity).with(Role::Strong))
                }
                Some(Item::Remark(Mark::Note, _)) => edge.and("*", Role::Heading),
                _ => edge.and(" ", Role::Text),
            };
            // The line's own tint says what it is, so the cursor takes only its number.
            let tinted = match (self.painter(view), self.code(item)) {
                _ if !(is_cursor && has_focus) => 0..0,
                (Some(painter), Some(code)) => painter.number_columns(code),
                _ => 0..strip.width(),
            };
            canvas.put(area, row, &edge.then(&strip.tinted(tinted, Role::Selected)));
            last = item;
        }
        canvas.put_scrollbar(area, self.scroll.top.item..last + 1, self.items.len());
    }

    fn heading(&self, view: View<'_>, place: &str) -> Strip {
        let review = &view.known.review;
        let width = usize::from(view.area.width);
        let file = &review.comparison[self.file];
        let mut about = Strip::of(&format!("  {}  ", file.status.label()), file.status);
        about.append(&labels::counts(
            file.counts(view.context.preferences.whitespace),
            '−',
        ));
        about.push(
            if file.is_entry_point() {
                "  ▶ entry point"
            } else {
                ""
            },
            Role::Accent,
        );
        about.push(
            if view.known.remarks.reviewed.contains(&self.file) {
                "  ✓ reviewed"
            } else {
                ""
            },
            Role::Added,
        );
        let place = Strip::of(&format!(" {place} "), Role::Dim);
        let title = Strip::of(&file.title(), Role::Strong).abridged(
            width
                .saturating_sub(1 + about.width() + place.width())
                .max(width / 2),
        );
        Strip::of(" ", Role::Text)
            .then(&title)
            .then(&about)
            .spread(&place, width)
    }

    fn rule(&self, view: View<'_>) -> Strip {
        let width = usize::from(view.area.width);
        let mut rule = Strip::of("─", Role::Faint);
        if let Goal::Byte(side, line, _) = self.anchor
            && let Some((start, text)) = self.definition_around(side, line)
        {
            rule = rule
                .and(&format!(" {} ", start + 1), Role::Dim)
                .and(&format!("{text} "), Role::Function);
        }
        rule.and(&"─".repeat(width), Role::Faint).columns(0..width)
    }
}

//! How the items of a file look.

use super::items::PaneItem;
use crate::analysis::repeats::Twin;
use crate::base::side::{Side, SideLine, TextPoint};
use crate::base::text::{counted, escape, grouped, shortened};
use crate::compare::{Comparison, FileId};
use crate::tui::messages::LoadedFile;
use crate::tui::review::areas::Focus;
use crate::tui::review::known::Scene;
use crate::tui::review::search::Search;
use crate::view::{Annotation, Document, Gap, Overflow, Painter, Role, Roles, Row, Strip, labels};

/// The columns of the cursor, the signs and the scrollbar.
const EDGE_COLUMNS: usize = 3;

pub struct ItemPainter<'a> {
    /// `None` for a file that has no rows.
    pub code: Option<Painter<'a>>,
    comparison: &'a Comparison,
    width: usize,
}

/// The line that opens a function.
pub struct Enclosing {
    pub line: u32,
    pub text: String,
}

impl Enclosing {
    pub fn around(at: SideLine, document: &Document) -> Option<Self> {
        let line = document.texts[at.side].enclosing_definition(at.line)?;
        let text = shortened(document.line(at.side, line).trim(), 200).replace('\t', " ");
        Some(Enclosing { line, text })
    }
}

impl<'a> ItemPainter<'a> {
    pub fn new(loaded: Option<&'a LoadedFile>, scrolled_sideways: usize, scene: Scene<'a>) -> Self {
        let preferences = &scene.context.preferences;
        let width = usize::from(scene.area.width).saturating_sub(EDGE_COLUMNS);
        let overflow = if preferences.is_wrapping {
            Overflow::Wrap
        } else {
            Overflow::Scroll(scrolled_sideways)
        };
        let code = loaded.and_then(|loaded| {
            Some(Painter {
                document: loaded.document()?,
                theme: &scene.context.theme,
                layout: scene.context.layout(scene.area),
                width,
                overflow,
                tab_width: preferences.tab_width,
                has_numbers: true,
                minus: "−",
                folds: scene.known.folds_of(loaded),
                is_folding: preferences.is_folding,
                query: None,
                current_match: None,
            })
        });
        ItemPainter {
            code,
            comparison: &scene.known.review.comparison,
            width,
        }
    }

    pub fn mark_matches(&mut self, search: &'a Search, file: FileId) {
        let Some(painter) = &mut self.code else {
            return;
        };
        let current = search.current().filter(|found| found.place.file == file);
        painter.query = Some(&search.query);
        painter.current_match = current.map(|found| TextPoint {
            line: SideLine::new(found.place.side, found.place.line),
            byte: found.byte,
        });
    }

    pub fn height(&self, item: &PaneItem) -> usize {
        match item {
            // Painting it would look for the enclosing function.
            PaneItem::Row(Row::Gap(_)) => 1,
            _ => self.paint(item).len(),
        }
    }

    /// How far the widest of these rows reaches beyond its column.
    pub fn overhang<'r>(&self, rows: impl Iterator<Item = &'r Row>) -> usize {
        let Some(painter) = self.code else { return 0 };
        let mut most = 0;
        for code in rows.filter_map(Row::code) {
            for line in code.lines() {
                let width = painter.width_of(code, line.side);
                most = most.max(width.saturating_sub(painter.text_width(code)));
            }
        }
        most
    }

    /// The item's rows behind their edge, which has the cursor and a sign of what `follows`.
    /// `cursor` is set if it is on this item, and says where the focus is.
    pub fn with_edge(
        &self,
        item: &PaneItem,
        follows: Option<&PaneItem>,
        cursor: Option<Focus>,
    ) -> Vec<Strip> {
        let bar = match cursor {
            Some(Focus::Viewer) => Strip::of("▌", Role::Accent),
            Some(Focus::Tree) => Strip::of("▌", Role::Faint),
            None => Strip::of(" ", Role::Text),
        };
        let mut rows = Vec::new();
        for mut strip in self.paint(item) {
            if cursor == Some(Focus::Viewer) {
                strip = self.selected(strip, item);
            }
            let is_signed = rows.is_empty() && item.code().is_some();
            rows.push(
                bar.clone()
                    .then(&sign_of(follows.filter(|_| is_signed)))
                    .then(&strip),
            );
        }
        rows
    }

    /// A line's own tint says what it is, so the cursor takes only its number.
    fn selected(&self, strip: Strip, item: &PaneItem) -> Strip {
        match (self.code, item.code()) {
            (Some(painter), Some(code)) => {
                strip.tinted(painter.number_columns(code), Role::Selected)
            }
            _ => strip.on(Role::Selected),
        }
    }

    fn paint(&self, item: &PaneItem) -> Vec<Strip> {
        match item {
            PaneItem::Row(Row::Code(code)) => self
                .code
                .map(|painter| painter.paint(code))
                .unwrap_or_default(),
            PaneItem::Row(Row::Gap(gap)) => vec![self.gap(gap)],
            PaneItem::Row(Row::Header(_)) => Vec::new(),
            PaneItem::Fact(role, text) => self.block("•", &escape(text), (*role).into()),
            PaneItem::Annotation(Annotation::Note(text)) => {
                self.block("*", text, Role::Note.into())
            }
            PaneItem::Annotation(Annotation::Finding(severity, text)) => {
                self.block("!", &escape(text), Roles::from(*severity).with(Role::Gap))
            }
            PaneItem::Twin(twin) => vec![self.twin(twin)],
        }
    }

    fn block(&self, sign: &str, text: &str, roles: Roles) -> Vec<Strip> {
        let mut rows = Vec::new();
        for line in text
            .lines()
            .flat_map(|line| Strip::of(line, roles).wrapped(self.width.saturating_sub(4).max(2)))
        {
            let sign = if rows.is_empty() { sign } else { " " };
            let row = Strip::of(&format!(" {sign} "), roles).then(&line);
            rows.push(row.fitted(self.width).on(roles));
        }
        rows
    }

    fn gap(&self, gap: &Gap) -> Strip {
        let label = labels::gap(self.comparison, gap);
        let mut row = Strip::of(&format!(" {label}"), Role::Text);
        if gap.has_changes() && gap.unchanged > 0 {
            row.push(
                &format!("  and {} unchanged", grouped(gap.unchanged)),
                Role::Text,
            );
        }
        let next_line = SideLine::new(Side::New, gap.lines.new.end);
        if let Some(painter) = self.code
            && let Some(function) = Enclosing::around(next_line, painter.document)
        {
            row.push(&format!("  {}", function.text), Role::Dim);
        }
        row.fitted(self.width).on(Role::Gap)
    }

    fn twin(&self, twin: &Twin) -> Strip {
        let lines = counted(twin.lines.len(), "line");
        let text = format!(" ↳ {lines} {}", labels::twin(self.comparison, twin));
        let tint = match twin.side {
            Side::Old => Role::TwinRemovedLine,
            Side::New => Role::TwinAddedLine,
        };
        Strip::of(&text, Role::Accent).fitted(self.width).on(tint)
    }
}

fn sign_of(annotation: Option<&PaneItem>) -> Strip {
    match annotation {
        Some(PaneItem::Annotation(Annotation::Finding(severity, _))) => {
            Strip::of("!", Roles::from(*severity).with(Role::Strong))
        }
        Some(PaneItem::Annotation(Annotation::Note(_))) => Strip::of("*", Role::Heading),
        _ => Strip::of(" ", Role::Text),
    }
}

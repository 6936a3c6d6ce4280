//! Paints the lines around a place of the queue.

use super::highlight::Highlights;
use super::role::Role;
use super::strip::Strip;
use super::theme::Theme;
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text::Text;
use crate::code::SourceText;
use crate::compare::Texts;
use crate::diff::SlotKind;
use crate::review::{Excerpt, ExcerptLine};

#[derive(Clone, Copy)]
pub struct ExcerptPainter<'a> {
    pub theme: &'a Theme,
    /// Lines on each side of the place.
    pub context: usize,
    pub tab_width: usize,
    /// Rows are wrapped at this width, and filled up to it.
    pub width: Option<usize>,
}

impl ExcerptPainter<'_> {
    pub fn paint(&self, excerpt: &Excerpt) -> Vec<Strip> {
        self.paint_within(excerpt, usize::MAX)
    }

    /// With less context, if that is what it takes to fit in so many rows.
    pub fn paint_within(&self, excerpt: &Excerpt, height: usize) -> Vec<Strip> {
        let highlights = self.theme.has_syntax_colours().then(|| colour(excerpt));
        let rows = |context| self.rows(excerpt, context, highlights.as_ref());
        let wider = (1..=self.context.min(excerpt.lines.len())).rev();
        let fitting = wider.map(rows).find(|rows| rows.len() <= height);
        fitting.unwrap_or_else(|| rows(0))
    }

    fn rows(
        &self,
        excerpt: &Excerpt,
        context: usize,
        highlights: Option<&Highlights>,
    ) -> Vec<Strip> {
        let (first, lines) = excerpt.around(context);
        let highest = lines.iter().map(|line| line.number + 1).max();
        let digits = highest.unwrap_or(1).to_string().len();
        let mut rows = Vec::new();
        for (position, line) in (first..).zip(lines) {
            let is_own = (excerpt.focus..=excerpt.focus + excerpt.reach).contains(&position);
            let (sign, role, tint) = match line.kind {
                SlotKind::Same => (" ", Role::Text, Role::Text),
                SlotKind::Removed => ("-", Role::Removed, Role::RemovedLine),
                SlotKind::Added | SlotKind::Replaced => ("+", Role::Added, Role::AddedLine),
            };
            let gutter = Strip::of(if is_own { "> " } else { "  " }, Role::Accent)
                .and(&format!("{:>digits$} ", line.number + 1), Role::Dim)
                .and(sign, role);
            let mark = if is_own {
                Role::SelectedInactive
            } else {
                Role::Text
            };
            let code = self.code(line, position as u32, highlights);
            rows.extend(
                self.beside(gutter, code)
                    .into_iter()
                    .map(|it| it.on(tint).on(mark)),
            );
        }
        rows
    }

    fn beside(&self, mut gutter: Strip, code: Strip) -> Vec<Strip> {
        let Some(width) = self.width else {
            return vec![gutter.then(&code)];
        };
        let blank = Strip::of(&" ".repeat(gutter.width()), Role::Text);
        let parts = code.wrapped(width.saturating_sub(gutter.width()).max(1));
        let row = |part: &Strip| {
            let lead = std::mem::replace(&mut gutter, blank.clone());
            lead.then(part).fitted(width)
        };
        parts.iter().map(row).collect()
    }

    fn code(&self, line: &ExcerptLine, position: u32, highlights: Option<&Highlights>) -> Strip {
        let classes = highlights.and_then(|it| it.get(Side::New, position));
        let text = &line.text;
        let tabs = Some(self.tab_width);
        let mut code = Strip::default();
        let mut done = 0;
        for (bytes, class) in classes.into_iter().flat_map(|it| it.iter()) {
            let end = bytes.end.min(text.len());
            if let Some((gap, span)) = text.get(done..bytes.start).zip(text.get(bytes.start..end)) {
                code.push_code(gap, Role::Text, tabs);
                code.push_code(span, Role::from(*class), tabs);
                done = end;
            }
        }
        code.push_code(&text[done..], Role::Text, tabs);
        code
    }
}

/// As a file of its own.
fn colour(excerpt: &Excerpt) -> Highlights {
    let lines = excerpt.lines.iter();
    let text = Text::of_decoded(lines.flat_map(|line| [&line.text, "\n"]).collect());
    let language = excerpt.file_type.as_ref().and_then(|it| it.language);
    let all = Vec::from_iter((0..text.line_count()).map(|line| SideLine::new(Side::New, line)));
    let texts = Pair::new(SourceText::default(), SourceText::new(text, language));
    let highlights = Highlights::new(
        Pair::new(None, excerpt.file_type.clone()),
        Texts::new(texts),
    );
    highlights.colour(&all);
    highlights
}

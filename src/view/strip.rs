//! One row of spans. Everything that enters it is escaped, so a package cannot speak to the terminal.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::role::Roles;
use super::style;
use super::theme::Theme;
use crate::base::text;

#[derive(Clone, Debug, Default)]
pub struct Strip {
    text: String,
    /// Where each span ends.
    spans: Vec<(usize, Roles)>,
    width: usize,
}

/// One character as a person sees it.
pub struct Grapheme<'a> {
    pub text: &'a str,
    pub width: usize,
    pub roles: Roles,
}

fn width_of(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.graphemes(true).map(UnicodeWidthStr::width).sum()
    }
}

/// Where a full row ends: after a space in its last quarter, else between words in its second half.
fn break_in(row: &[Grapheme<'_>]) -> usize {
    let last = |count: usize| row.len() - count..row.len();
    let space = last(row.len() / 4).rfind(|&index| row[index].text == " ");
    let after = space
        .or_else(|| last(row.len() / 2).rfind(|&index| !crate::diff::is_word(row[index].text)));
    after.map_or(row.len(), |index| index + 1)
}

impl Strip {
    pub fn of(text: &str, roles: impl Into<Roles>) -> Self {
        Strip::default().and(text, roles)
    }

    pub fn and(mut self, text: &str, roles: impl Into<Roles>) -> Self {
        self.push(text, roles);
        self
    }

    pub fn then(mut self, other: &Strip) -> Self {
        self.append(other);
        self
    }

    pub fn push(&mut self, text: &str, roles: impl Into<Roles>) {
        self.push_safe(&text::escape(text), roles);
    }

    /// Tabs become spaces up to the next stop, or stay as they are.
    pub fn push_code(&mut self, code: &str, roles: impl Into<Roles>, tab_width: Option<usize>) {
        let roles = roles.into();
        let code = text::escape_code(code);
        let Some(tab_width) = tab_width else {
            self.push_safe(&code, roles);
            return;
        };
        for (index, part) in code.split('\t').enumerate() {
            if index > 0 {
                self.pad_to((self.width + 1).next_multiple_of(tab_width), roles);
            }
            self.push_safe(part, roles);
        }
    }

    fn push_safe(&mut self, text: &str, roles: impl Into<Roles>) {
        let roles = roles.into();
        if text.is_empty() {
            return;
        }
        self.text.push_str(text);
        self.width += width_of(text);
        match self.spans.last_mut() {
            Some((end, last)) if *last == roles => *end = self.text.len(),
            _ => self.spans.push((self.text.len(), roles)),
        }
    }

    pub fn append(&mut self, other: &Strip) {
        for (text, roles) in other.spans() {
            self.push_safe(text, roles);
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pad_to(&mut self, width: usize, roles: impl Into<Roles>) {
        self.push_safe(&" ".repeat(width.saturating_sub(self.width)), roles);
    }

    /// Exactly `width` wide, with an ellipsis if something is cut off.
    pub fn fitted(self, width: usize) -> Self {
        let mut fitted = if self.width <= width {
            self
        } else {
            let start = self.columns(0..width.saturating_sub(1));
            let roles = start
                .spans
                .last()
                .map(|(_, roles)| *roles)
                .unwrap_or_default();
            start.and(if width > 0 { "…" } else { "" }, roles)
        };
        fitted.pad_to(width, Roles::default());
        fitted
    }

    /// At most `width` wide, with the middle left out: a name is told by its start and its end.
    pub fn abridged(self, width: usize) -> Self {
        if self.width <= width || width == 0 {
            return self.columns(0..width);
        }
        let start = width / 3;
        let roles = self
            .spans
            .first()
            .map(|(_, roles)| *roles)
            .unwrap_or_default();
        self.columns(0..start)
            .and("…", roles)
            .then(&self.columns(self.width + 1 + start - width..self.width))
    }

    /// `self` at the start and `end` at the end of `width` columns. The start gives way first.
    pub fn spread(self, end: &Strip, width: usize) -> Self {
        self.fitted(width.saturating_sub(end.width))
            .then(end)
            .fitted(width)
    }

    /// With `roles` added to every span.
    pub fn on(mut self, roles: impl Into<Roles>) -> Self {
        let roles = roles.into();
        for (_, own) in &mut self.spans {
            *own = own.with(roles);
        }
        self
    }

    /// With `roles` added in those columns.
    pub fn tinted(self, columns: Range<usize>, roles: impl Into<Roles>) -> Self {
        if columns.is_empty() {
            return self;
        }
        let middle = self.columns(columns.clone()).on(roles);
        self.columns(0..columns.start)
            .then(&middle)
            .then(&self.columns(columns.end..self.width))
    }

    /// A wide character that a boundary cuts becomes a space.
    pub fn columns(&self, columns: Range<usize>) -> Strip {
        let mut part = Strip::default();
        let mut column = 0;
        for grapheme in self.graphemes() {
            let end = column + grapheme.width;
            if column >= columns.end {
                break;
            } else if column >= columns.start && end <= columns.end {
                part.push_safe(grapheme.text, grapheme.roles);
            } else if end > columns.start {
                part.pad_to(end.min(columns.end) - columns.start, grapheme.roles);
            }
            column = end;
        }
        part
    }

    /// Breaks after a space, or else between words, where that is near the edge. Always gives at least one row.
    pub fn wrapped(self, width: usize) -> Vec<Strip> {
        if self.width <= width {
            return vec![self];
        }
        let mut rows = Vec::new();
        let mut row = Vec::<Grapheme<'_>>::new();
        let mut used = 0;
        for grapheme in self.graphemes() {
            if used + grapheme.width > width && !row.is_empty() {
                let rest = row.split_off(break_in(&row));
                rows.push(Strip::joined(&row));
                row = rest;
                used = row.iter().map(|grapheme| grapheme.width).sum();
            }
            used += grapheme.width;
            row.push(grapheme);
        }
        rows.push(Strip::joined(&row));
        rows
    }

    fn joined(graphemes: &[Grapheme<'_>]) -> Self {
        let mut strip = Strip::default();
        for grapheme in graphemes {
            strip.push_safe(grapheme.text, grapheme.roles);
        }
        strip
    }

    pub fn spans(&self) -> impl Iterator<Item = (&str, Roles)> {
        self.spans.iter().scan(0, |start, &(end, roles)| {
            Some((&self.text[std::mem::replace(start, end)..end], roles))
        })
    }

    pub fn graphemes(&self) -> impl Iterator<Item = Grapheme<'_>> {
        let is_ascii = self.text.is_ascii();
        let mut offset = 0;
        let mut spans = self.spans.iter().peekable();
        std::iter::from_fn(move || {
            let rest = &self.text[offset..];
            let text = if is_ascii {
                rest.get(..1)?
            } else {
                rest.graphemes(true).next()?
            };
            while spans.next_if(|(end, _)| *end <= offset).is_some() {}
            offset += text.len();
            Some(Grapheme {
                text,
                width: if is_ascii { 1 } else { text.width() },
                roles: spans.peek()?.1,
            })
        })
    }

    /// Appends the row and a newline, with escape sequences only where there is a style.
    pub fn write_line(&self, theme: &Theme, out: &mut String) {
        let mut current = anstyle::Style::new();
        for (text, roles) in self.spans().chain([("\n", Roles::default())]) {
            let style = theme.style(roles);
            if style != current {
                out.push_str(&style::escape_sequence(style));
                current = style;
            }
            out.push_str(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_and_tabs_keep_columns_straight() {
        let mut strip = Strip::default();
        strip.push_code("日本\tx🎉\u{301}", Roles::default(), Some(4));
        assert_eq!((strip.text(), strip.width()), ("日本    x🎉\u{301}", 11));
        assert_eq!(strip.columns(1..10).text(), " 本    x ");
        assert!((0..14).all(|width| strip.clone().fitted(width).width() == width));
        assert!(strip.wrapped(3).iter().all(|row| row.width() <= 3));
    }
}

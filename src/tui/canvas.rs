//! Puts strips on the screen. Nothing drawn outside it is an error.

use anstyle::Effects;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{self, Modifier};

use super::scroll::Spot;
use crate::view::{Role, Strip, Theme};

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: &'a Theme,
    caret: Option<Position>,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme) -> Self {
        Canvas {
            buffer,
            theme,
            caret: None,
        }
    }

    pub fn caret(&self) -> Option<Position> {
        self.caret
    }

    /// On row `row` of `area`, cut at its edge.
    pub fn put(&mut self, area: Rect, row: usize, strip: &Strip) {
        let area = area.intersection(self.buffer.area);
        if row >= usize::from(area.height) {
            return;
        }
        let mut x = usize::from(area.x);
        let y = area.y + row as u16;
        for grapheme in strip.graphemes().filter(|grapheme| grapheme.width > 0) {
            if x + grapheme.width > usize::from(area.right()) {
                break;
            }
            for column in x..x + grapheme.width {
                let target = &mut self.buffer[(column as u16, y)];
                target.reset();
                target
                    .set_symbol(if column == x { grapheme.text } else { " " })
                    .set_style(convert(self.theme.style(grapheme.roles)));
            }
            x += grapheme.width;
        }
    }

    pub fn put_all(&mut self, area: Rect, strips: &[Strip]) {
        for (row, strip) in strips.iter().enumerate() {
            self.put(area, row, strip);
        }
    }

    /// Fills `area` from `top` on with the rows of `count` items, and adds a scrollbar.
    pub fn put_items(
        &mut self,
        area: Rect,
        top: Spot,
        count: usize,
        rows_of_item: impl Fn(usize) -> Vec<Strip>,
    ) {
        let rows = (top.item..count).flat_map(|item| {
            rows_of_item(item)
                .into_iter()
                .map(move |strip| (item, strip))
        });
        let mut last = top.item;
        for (row, (item, strip)) in rows.skip(top.row).take(area.height.into()).enumerate() {
            self.put(area, row, &strip);
            last = item;
        }
        self.put_scrollbar(area, top.item..last + 1, count);
    }

    /// A line of text that is being typed, with the caret in it.
    pub fn put_input(&mut self, area: Rect, label: Strip, input: &tui_input::Input, end: &Strip) {
        let room = usize::from(area.width)
            .saturating_sub(label.width() + end.width() + 1)
            .max(1);
        let before: String = input.value().chars().take(input.cursor()).collect();
        let caret = Strip::of(&before, Role::Text).width();
        let scrolled = caret.saturating_sub(room);
        let x = usize::from(area.x) + label.width() + caret - scrolled;
        self.caret = (x < usize::from(area.right())).then(|| Position::new(x as u16, area.y));
        let typed = Strip::of(input.value(), Role::Text).columns(scrolled..scrolled + room);
        self.put(area, 0, &label.then(&typed).spread(end, area.width.into()));
    }

    /// A cleared box with a title. Returns its inside.
    pub fn put_box(&mut self, area: Rect, title: &str) -> Rect {
        let border = Role::Dim;
        let inner = usize::from(area.width.saturating_sub(2));
        let title = Strip::of("─", border).and(&format!(" {title} "), Role::Heading);
        let top = title.and(&"─".repeat(inner), border).columns(0..inner);
        self.put(area, 0, &Strip::of("╭", border).then(&top).and("╮", border));
        let side = Strip::of("│", border)
            .and(&" ".repeat(inner), Role::Text)
            .and("│", border);
        for row in 1..area.height.into() {
            self.put(area, row, &side);
        }
        self.put(
            area,
            usize::from(area.height).saturating_sub(1),
            &Strip::of(&format!("╰{}╯", "─".repeat(inner)), border),
        );
        area.inner(ratatui::layout::Margin::new(1, 1))
    }

    /// In the last column of `area`, if not all of `total` is visible.
    pub fn put_scrollbar(&mut self, area: Rect, visible: std::ops::Range<usize>, total: usize) {
        if visible.len() >= total {
            return;
        }
        let height = usize::from(area.height);
        let length = (height * visible.len() / total).max(1).min(height);
        let start = (height - length) * visible.start / (total - visible.len());
        let column = Rect {
            x: area.right().saturating_sub(1),
            width: area.width.min(1),
            ..area
        };
        for row in start..start + length {
            self.put(column, row, &Strip::of("┃", Role::Dim));
        }
    }
}

/// `height` rows of `area`, from row `first`.
pub fn rows_of(area: Rect, first: u16, height: u16) -> Rect {
    Rect {
        y: area.y.saturating_add(first),
        height: height.min(area.height.saturating_sub(first)),
        ..area
    }
}

pub fn centered(area: Rect, width: usize, height: usize) -> Rect {
    let width = width.min(area.width.into()) as u16;
    let height = height.min(area.height.into()) as u16;
    Rect {
        x: area.x + (area.width - width) / 2,
        y: area.y + (area.height - height) / 2,
        width,
        height,
    }
}

/// A row of a list: a bar before it and a tint if it is selected, so that it shows without colour too.
pub fn list_row(content: Strip, width: usize, selection: Option<Role>) -> Strip {
    let sign = match selection {
        Some(Role::Selected) => "▌",
        Some(_) => "▏",
        None => " ",
    };
    let row = Strip::of(sign, Role::Accent).then(&content).fitted(width);
    row.on(selection.unwrap_or(Role::Text))
}

const EFFECTS: [(Effects, Modifier); 5] = [
    (Effects::BOLD, Modifier::BOLD),
    (Effects::DIMMED, Modifier::DIM),
    (Effects::ITALIC, Modifier::ITALIC),
    (Effects::UNDERLINE, Modifier::UNDERLINED),
    (Effects::INVERT, Modifier::REVERSED),
];

fn convert(own: anstyle::Style) -> style::Style {
    let mut style = style::Style {
        fg: own.get_fg_color().map(convert_color),
        bg: own.get_bg_color().map(convert_color),
        ..style::Style::default()
    };
    for (effect, modifier) in EFFECTS {
        style
            .add_modifier
            .set(modifier, own.get_effects().contains(effect));
    }
    style
}

fn convert_color(color: anstyle::Color) -> style::Color {
    match color {
        anstyle::Color::Rgb(rgb) => style::Color::Rgb(rgb.r(), rgb.g(), rgb.b()),
        numbered => style::Color::Indexed(anstyle_lossy::color_to_xterm(numbered).index()),
    }
}

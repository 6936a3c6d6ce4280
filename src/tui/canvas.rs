//! Puts strips on the screen. Nothing drawn outside it is an error.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{self, Modifier};

use crate::view::{Attribute, Color, Role, Strip, Style, Theme};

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
        if row >= area.height.into() {
            return;
        }
        let mut x = usize::from(area.x);
        let y = area.y + row as u16;
        for cell in strip.cells().filter(|cell| cell.width > 0) {
            if x + cell.width > area.right().into() {
                break;
            }
            for column in x..x + cell.width {
                let target = &mut self.buffer[(column as u16, y)];
                target.reset();
                target
                    .set_symbol(if column == x { cell.text } else { " " })
                    .set_style(convert(self.theme.style(cell.roles)));
            }
            x += cell.width;
        }
    }

    pub fn put_all(&mut self, area: Rect, strips: &[Strip]) {
        strips
            .iter()
            .enumerate()
            .for_each(|(row, strip)| self.put(area, row, strip));
    }

    /// A line of text that is being typed, with the caret in it.
    pub fn put_input(&mut self, area: Rect, label: Strip, input: &tui_input::Input, right: &Strip) {
        let room = usize::from(area.width)
            .saturating_sub(label.width() + right.width() + 1)
            .max(1);
        let before: String = input.value().chars().take(input.cursor()).collect();
        let caret = Strip::of(&before, Role::Text).width();
        let scrolled = caret.saturating_sub(room);
        let x = usize::from(area.x) + label.width() + caret - scrolled;
        self.caret = (x < area.right().into()).then(|| Position::new(x as u16, area.y));
        let typed = Strip::of(input.value(), Role::Text).columns(scrolled..scrolled + room);
        self.put(
            area,
            0,
            &label.then(&typed).spread(right, area.width.into()),
        );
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
        (1..area.height.into()).for_each(|row| self.put(area, row, &side));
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
        (start..start + length).for_each(|row| self.put(column, row, &Strip::of("┃", Role::Dim)));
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
    let sign = if selection == Some(Role::Selected) {
        "▌"
    } else {
        " "
    };
    let row = Strip::of(sign, Role::Accent).then(&content).fitted(width);
    row.on(selection.unwrap_or(Role::Text))
}

fn convert(own: Style) -> style::Style {
    let color = |color| match color {
        Color::Palette(number) => style::Color::Indexed(number),
        Color::Rgb(red, green, blue) => style::Color::Rgb(red, green, blue),
    };
    let modifier = |attribute| match attribute {
        Attribute::Bold => Modifier::BOLD,
        Attribute::Dim => Modifier::DIM,
        Attribute::Italic => Modifier::ITALIC,
        Attribute::Underline => Modifier::UNDERLINED,
        Attribute::Reverse => Modifier::REVERSED,
    };
    let add_modifier = own.attributes().map(modifier).collect();
    style::Style {
        fg: own.foreground.map(color),
        bg: own.background.map(color),
        add_modifier,
        ..style::Style::default()
    }
}

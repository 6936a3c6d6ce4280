//! Reads, layers and writes the styles of a theme.

use anstyle::{Ansi256Color, Color, Reset, RgbColor, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorDepth {
    None,
    Sixteen,
    Palette,
    True,
}

/// `bold #rrggbb on #rrggbb/22`
pub fn parse(written: &str, depth: ColorDepth) -> Option<Style> {
    let mut style = Style::new();
    let mut words = written.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "bold" => style.bold(),
            "dim" => style.dimmed(),
            "italic" => style.italic(),
            "underline" => style.underline(),
            "reverse" => style.invert(),
            "on" => style.bg_color(Some(parse_color(words.next()?, depth)?)),
            _ => style.fg_color(Some(parse_color(word, depth)?)),
        };
    }
    Some(style)
}

fn parse_color(written: &str, depth: ColorDepth) -> Option<Color> {
    let Some(rest) = written.strip_prefix('#') else {
        return numbered_color(written);
    };
    let (digits, stand_in) = rest.split_at_checked(6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    let exact = RgbColor(red, green, blue);
    match (depth, stand_in.strip_prefix('/')) {
        (ColorDepth::True, _) => Some(exact.into()),
        (_, Some(number)) => numbered_color(number),
        (_, None) => Some(anstyle_lossy::rgb_to_xterm(exact).into()),
    }
}

/// The first sixteen are written with the codes that every terminal knows.
fn numbered_color(number: &str) -> Option<Color> {
    let color = Ansi256Color(number.parse().ok()?);
    Some(color.into_ansi().map_or(color.into(), Color::Ansi))
}

/// `under` shows wherever `over` sets nothing.
pub fn layered(under: Style, over: Style) -> Style {
    Style::new()
        .fg_color(over.get_fg_color().or(under.get_fg_color()))
        .bg_color(over.get_bg_color().or(under.get_bg_color()))
        .effects(over.get_effects() | under.get_effects())
}

/// Switches from any style to this one, in one escape sequence rather than one for each part.
pub fn escape_sequence(style: Style) -> String {
    format!("{Reset}{style}").replace("m\x1b[", ";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_style_is_one_sequence_at_each_depth() {
        let written = |style, depth| escape_sequence(parse(style, depth).unwrap());
        assert_eq!(written("", ColorDepth::True), "\x1b[0m");
        assert_eq!(
            written("bold 15 on 1", ColorDepth::Sixteen),
            "\x1b[0;1;97;41m"
        );
        assert_eq!(
            written("#ff0000 on #010203/22", ColorDepth::Palette),
            "\x1b[0;38;5;196;48;5;22m"
        );
        assert_eq!(
            written("on #010203/22", ColorDepth::True),
            "\x1b[0;48;2;1;2;3m"
        );
    }
}

//! Colours and text attributes, free of any terminal library.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Palette(u8),
    Rgb(u8, u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorDepth {
    None,
    Sixteen,
    Palette,
    True,
}

/// Each has the number of its terminal code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Bold = 1,
    Dim = 2,
    Italic = 3,
    Underline = 4,
    Reverse = 7,
}

const ATTRIBUTES: [(Attribute, &str); 5] = [
    (Attribute::Bold, "bold"),
    (Attribute::Dim, "dim"),
    (Attribute::Italic, "italic"),
    (Attribute::Underline, "underline"),
    (Attribute::Reverse, "reverse"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub foreground: Option<Color>,
    pub background: Option<Color>,
    attributes: u8,
}

impl Style {
    /// `bold #rrggbb on #rrggbb/22`
    pub fn parse(written: &str, depth: ColorDepth) -> Option<Self> {
        let mut style = Style::default();
        let mut words = written.split_whitespace();
        while let Some(word) = words.next() {
            match ATTRIBUTES.into_iter().find(|(_, name)| *name == word) {
                Some((attribute, _)) => style.attributes |= 1 << attribute as u8,
                None if word == "on" => {
                    style.background = Some(Color::parse(words.next()?, depth)?)
                }
                None => style.foreground = Some(Color::parse(word, depth)?),
            }
        }
        Some(style)
    }

    /// This style, with `under` showing wherever it sets nothing.
    pub fn over(self, under: Style) -> Style {
        Style {
            foreground: self.foreground.or(under.foreground),
            background: self.background.or(under.background),
            attributes: self.attributes | under.attributes,
        }
    }

    pub fn attributes(self) -> impl Iterator<Item = Attribute> {
        ATTRIBUTES
            .into_iter()
            .map(|(attribute, _)| attribute)
            .filter(move |&attribute| self.attributes & (1 << attribute as u8) != 0)
    }

    /// The escape sequence that switches from any style to this one.
    pub fn write_ansi(self, out: &mut String) -> std::fmt::Result {
        out.push_str("\x1b[0");
        self.attributes()
            .try_for_each(|attribute| write!(out, ";{}", attribute as u8))?;
        for (color, base) in [(self.foreground, 30), (self.background, 40)] {
            match color {
                None => {}
                Some(Color::Palette(number @ 0..8)) => write!(out, ";{}", base + number)?,
                Some(Color::Palette(number @ 8..16)) => write!(out, ";{}", base + 52 + number)?,
                Some(Color::Palette(number)) => write!(out, ";{};5;{number}", base + 8)?,
                Some(Color::Rgb(red, green, blue)) => {
                    write!(out, ";{};2;{red};{green};{blue}", base + 8)?
                }
            }
        }
        out.write_char('m')
    }
}

impl Color {
    fn parse(written: &str, depth: ColorDepth) -> Option<Self> {
        let Some(rest) = written.strip_prefix('#') else {
            return written.parse().ok().map(Color::Palette);
        };
        let (digits, stand_in) = rest.split_at_checked(6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(match (depth, stand_in.strip_prefix('/')) {
            (ColorDepth::True, _) => Color::Rgb(red, green, blue),
            (_, Some(number)) => Color::Palette(number.parse().ok()?),
            (_, None) => Color::Palette(nearest_in_palette([red, green, blue])),
        })
    }
}

/// Colours 16 to 231 are a cube of six levels, and the rest are greys.
fn nearest_in_palette(wanted: [u8; 3]) -> u8 {
    let levels = |number: u8| match number.checked_sub(232) {
        Some(grey) => [8 + 10 * grey; 3],
        None => [36, 6, 1]
            .map(|step| (number - 16) / step % 6)
            .map(|level| if level == 0 { 0 } else { 55 + 40 * level }),
    };
    let distance = |number: &u8| -> u32 {
        levels(*number)
            .into_iter()
            .zip(wanted)
            .map(|(one, other)| u32::from(one.abs_diff(other)).pow(2))
            .sum()
    };
    (16..=255).min_by_key(distance).unwrap_or(16)
}

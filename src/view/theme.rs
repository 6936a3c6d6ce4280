//! The built-in themes, from `assets/themes`.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::Deserialize;

use super::{ColorDepth, Style};
use crate::analysis::findings::Severity;
use crate::compare::Status;
use crate::view::highlight::Class;

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    Dim,
    Faint,
    Accent,
    Heading,
    Strong,
    Bar,
    Selected,
    SelectedInactive,
    Gap,
    Added,
    Removed,
    Changed,
    Renamed,
    AddedLine,
    RemovedLine,
    AddedWord,
    RemovedWord,
    TwinAddedLine,
    TwinRemovedLine,
    Match,
    CurrentMatch,
    Escape,
    Note,
    Banner,
    High,
    Medium,
    Low,
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Key,
}

const ROLE_COUNT: usize = Role::Key as usize + 1;

impl From<Class> for Role {
    fn from(class: Class) -> Self {
        match class {
            Class::Comment => Role::Comment,
            Class::String => Role::String,
            Class::Number => Role::Number,
            Class::Keyword => Role::Keyword,
            Class::Function => Role::Function,
            Class::Type => Role::Type,
            Class::Key => Role::Key,
        }
    }
}

impl From<Severity> for Role {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Low => Role::Low,
            Severity::Medium => Role::Medium,
            Severity::High => Role::High,
        }
    }
}

impl From<Status> for Role {
    fn from(status: Status) -> Self {
        match status {
            Status::Added => Role::Added,
            Status::Changed => Role::Changed,
            Status::Renamed => Role::Renamed,
            Status::Deleted => Role::Removed,
            Status::Unchanged => Role::Dim,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ThemeName {
    /// Dark or light, by the terminal's background
    #[default]
    Auto,
    Dark,
    Light,
    /// Blue and orange, by the terminal's background
    #[value(alias = "color-blind", alias = "colorblind")]
    #[serde(alias = "color-blind", alias = "colorblind")]
    ColourBlind,
    DarkColourBlind,
    LightColourBlind,
    /// The terminal's own 16 colours
    Ansi,
    /// No colour
    Mono,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Dark,
    Light,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThemeFile {
    extends: Option<ThemeName>,
    styles: BTreeMap<Role, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme([Style; ROLE_COUNT]);

impl Theme {
    /// Writes no escape sequence at all.
    pub fn plain() -> Self {
        Theme([Style::default(); ROLE_COUNT])
    }

    pub fn load(name: ThemeName, depth: ColorDepth, background: Background) -> Self {
        use ThemeName::*;
        let by_background = |dark, light| {
            if background == Background::Dark {
                dark
            } else {
                light
            }
        };
        let name = match (depth, name) {
            (ColorDepth::None, _) | (_, Mono) => Mono,
            (ColorDepth::Sixteen, Auto | ColourBlind) => Ansi,
            (_, Auto) => by_background(Dark, Light),
            (_, ColourBlind) => by_background(DarkColourBlind, LightColourBlind),
            _ => name,
        };
        Theme::read(name, depth).unwrap_or_else(Theme::plain)
    }

    fn read(name: ThemeName, depth: ColorDepth) -> Option<Self> {
        let source = match name {
            ThemeName::Auto | ThemeName::Dark => include_str!("../../assets/themes/dark.toml"),
            ThemeName::Light => include_str!("../../assets/themes/light.toml"),
            ThemeName::ColourBlind | ThemeName::DarkColourBlind => {
                include_str!("../../assets/themes/dark-colour-blind.toml")
            }
            ThemeName::LightColourBlind => {
                include_str!("../../assets/themes/light-colour-blind.toml")
            }
            ThemeName::Ansi => include_str!("../../assets/themes/ansi.toml"),
            ThemeName::Mono => include_str!("../../assets/themes/mono.toml"),
        };
        let file: ThemeFile = toml::from_str(source).ok()?;
        let mut theme = file
            .extends
            .map_or(Some(Theme::plain()), |parent| Theme::read(parent, depth))?;
        for (role, written) in file.styles {
            theme.0[role as usize] = Style::parse(&written, depth)?;
        }
        Some(theme)
    }

    pub fn is_plain(&self) -> bool {
        // Every theme marks changed words in some way.
        self[Role::AddedWord] == Style::default()
    }

    pub fn has_syntax_colours(&self) -> bool {
        self[Role::Keyword] != Style::default()
    }
}

impl<R: Into<Role>> Index<R> for Theme {
    type Output = Style;

    fn index(&self, role: R) -> &Style {
        &self.0[role.into() as usize]
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::view::Color;

    #[test]
    fn every_theme_loads_and_tells_words_apart() {
        for &name in ThemeName::value_variants() {
            let theme = Theme::read(name, ColorDepth::Palette).unwrap();
            assert_ne!(theme[Role::AddedWord], theme[Role::AddedLine], "{name:?}");
            assert!(
                !theme
                    .0
                    .iter()
                    .any(|style| matches!(style.background, Some(Color::Rgb(..))))
            );
        }
    }
}

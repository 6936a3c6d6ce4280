//! The built-in themes, from `assets/themes`.

use std::collections::BTreeMap;

use anstyle::Style;
use serde::Deserialize;

use super::role::{Role, Roles};
use super::style::{self, ColorDepth};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ThemeName {
    /// Dark or light, by the terminal's background
    #[default]
    Auto,
    Dark,
    Light,
    /// Blue and orange, by the terminal's background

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
pub struct Theme([Style; Role::COUNT]);

impl Theme {
    /// Writes no escape sequence at all.
    pub fn plain() -> Self {
        Theme([Style::default(); Role::COUNT])
    }

    pub fn load(name: ThemeName, depth: ColorDepth, background: Background) -> Self {
        use ThemeName::{
            Ansi, Auto, ColourBlind, Dark, DarkColourBlind, Light, LightColourBlind, Mono,
        };
        let by_background = |dark, light| match background {
            Background::Dark => dark,
            Background::Light => light,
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
            theme.0[role as usize] = style::parse(&written, depth)?;
        }
        Some(theme)
    }

    pub fn style(&self, roles: impl Into<Roles>) -> Style {
        let layers = roles.into().positions().map(|position| self.0[position]);
        layers.fold(Style::default(), style::layered)
    }

    pub fn is_plain(&self) -> bool {
        // Every theme marks changed words in some way.
        self.style(Role::AddedWord) == Style::default()
    }

    pub fn has_syntax_colours(&self) -> bool {
        self.style(Role::Keyword) != Style::default()
    }
}

#[cfg(test)]
mod tests {
    use anstyle::Color;

    use super::*;

    #[test]
    fn every_theme_loads_and_tells_words_apart() {
        for name in [
            ThemeName::Dark,
            ThemeName::Light,
            ThemeName::DarkColourBlind,
            ThemeName::LightColourBlind,
            ThemeName::Ansi,
            ThemeName::Mono,
        ] {
            let theme = Theme::read(name, ColorDepth::Palette).unwrap();
            assert_ne!(
                theme.style(Role::AddedWord),
                theme.style(Role::AddedLine),
                "{name:?}"
            );
            assert!(
                !theme
                    .0
                    .iter()
                    .any(|style| matches!(style.get_bg_color(), Some(Color::Rgb(..))))
            );
        }
    }
}

//! The user's defaults, from `config.toml`.

use std::io;

use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::folders::Folder;
use crate::base::text::{self, Text};
use crate::view::{Layout, ThemeName};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub theme: ThemeName,
    pub context: u32,
    pub tab_width: std::num::NonZeroU8,
    pub layout: Option<Layout>,
    pub wrap: bool,
    pub tree: bool,
    pub mouse: bool,
    pub fold: bool,
}

pub const DEFAULT_CONTEXT: u32 = 3;

impl Default for Config {
    fn default() -> Self {
        let tab_width = std::num::NonZeroU8::MIN.saturating_add(3);
        Config {
            theme: ThemeName::Auto,
            context: DEFAULT_CONTEXT,
            tab_width,
            layout: None,
            wrap: true,
            tree: true,
            mouse: true,
            fold: false,
        }
    }
}

impl Config {
    pub fn load() -> Result<Self> {
        let Some(path) = Folder::Config
            .own()
            .map(|folder| folder.join("config.toml"))
        else {
            return Ok(Config::default());
        };
        let bytes = match std::fs::read(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Vec::new()
            }
            bytes => bytes.map_err(|error| Error::about(path.display(), error))?,
        };
        let text = Text::from(&*text::tidied(bytes));
        toml::from_str(text.as_str()).map_err(|error| {
            let line = error.span().map_or(0, |span| text.line_at(span.start)) + 1;
            Error::new(format!(
                "{}, line {line}: {}",
                path.display(),
                error.message()
            ))
        })
    }
}

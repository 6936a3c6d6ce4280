//! The user's defaults, from `config.toml`.

use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroU8;
use std::path::Path;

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
    pub tab_width: NonZeroU8,
    pub layout: Option<Layout>,
    pub wrap: bool,
    pub tree: bool,
    pub tree_width: Option<u16>,
    pub mouse: bool,
    pub fold: bool,
}

pub const DEFAULT_CONTEXT: u32 = 3;
const DEFAULT_TAB_WIDTH: NonZeroU8 = NonZeroU8::new(4).unwrap();

impl Default for Config {
    fn default() -> Self {
        Config {
            theme: ThemeName::Auto,
            context: DEFAULT_CONTEXT,
            tab_width: DEFAULT_TAB_WIDTH,
            layout: None,
            wrap: true,
            tree: true,
            tree_width: None,
            mouse: true,
            fold: false,
        }
    }
}

impl Config {
    /// With no file, the defaults.
    pub fn load() -> Result<Self> {
        let Some(folder) = Folder::Config.own() else {
            return Ok(Config::default());
        };
        let path = folder.join("config.toml");
        match fs::read(&path) {
            Ok(bytes) => Config::parse(bytes, &path),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Config::default()),
                _ => Err(Error::about(path.display(), error)),
            },
        }
    }

    fn parse(bytes: Vec<u8>, path: &Path) -> Result<Self> {
        let text = Text::from(&*text::tidied(bytes));
        toml::from_str(text.as_str()).map_err(|error| {
            let line = error.span().map_or(0, |span| text.line_at(span.start)) + 1;
            Error::about(format!("{}, line {line}", path.display()), error.message())
        })
    }
}

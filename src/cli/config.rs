//! The user's defaults, from `config.toml`.

use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroU8;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::values;
use crate::base::error::{Error, Result};
use crate::base::folders::Folder;
use crate::base::text;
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
    pub min_age: u32,
    pub repository: bool,
    pub repository_hosts: Vec<String>,
    pub advisories: bool,
    /// An address or a path, in place of the public database.
    pub advisories_source: Option<String>,
    #[serde(deserialize_with = "size")]
    pub cache_size: u64,
}

fn size<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<u64, D::Error> {
    values::size(&String::deserialize(from)?).map_err(D::Error::custom)
}

pub const DEFAULT_CONTEXT: u32 = 3;
const DEFAULT_CACHE_BYTES: u64 = 5_000_000_000;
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
            min_age: 0,
            repository: false,
            repository_hosts: Vec::new(),
            advisories: false,
            advisories_source: None,
            cache_size: DEFAULT_CACHE_BYTES,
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
            Ok(bytes) => text::parse_toml(bytes, path.display()),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Config::default()),
                _ => Err(Error::about(path.display(), error)),
            },
        }
    }
}

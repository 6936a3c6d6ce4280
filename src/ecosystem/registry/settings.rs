//! Reads the files and variables that package managers keep their settings in.

use std::env;
use std::path::{Path, PathBuf};

use toml::Table;
use url::Url;

use crate::base::text;
use crate::fetch::without_secrets;

pub fn read(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(text::tidied)
}

pub fn read_toml(path: &Path) -> Option<Table> {
    read(path)?.parse().ok()
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Sorted, with names in lower case.
pub fn variables() -> Vec<(String, String)> {
    let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((
            name.to_str()?.to_ascii_lowercase(),
            value.into_string().ok()?,
        ))
    };
    let mut variables: Vec<_> = env::vars_os().filter_map(text).collect();
    variables.sort();
    variables
}

pub fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

pub fn is_true(value: &str) -> bool {
    ["1", "true", "yes", "on", "y", "t"].contains(&value.to_ascii_lowercase().as_str())
}

/// Whether two spellings name one registry. Logins and a last slash make no difference.
pub fn is_same_address(one: &str, other: &str) -> bool {
    let plain = |address: &str| {
        let parsed = Url::parse(address).map_or_else(|_| address.to_owned(), String::from);
        without_secrets(&parsed).trim_end_matches('/').to_owned()
    };
    plain(one) == plain(other)
}

/// Where settings for every user lie. On Windows anyone could make a folder `\etc`.
pub fn system_folders() -> Vec<PathBuf> {
    if cfg!(windows) {
        return Vec::from_iter(variable("PROGRAMDATA").map(PathBuf::from));
    }
    let shared = variable("XDG_CONFIG_DIRS").unwrap_or_else(|| "/etc/xdg".to_owned());
    env::split_paths(&shared).collect()
}

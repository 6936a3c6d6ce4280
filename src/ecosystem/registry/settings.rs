//! Reads the files and variables that package managers keep their settings in.

use std::env;
use std::path::{Path, PathBuf};

use toml::Table;

use crate::base::text;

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

pub struct IniSetting<'a> {
    pub section: &'a str,
    pub key: &'a str,
    pub value: &'a str,
}

pub fn ini(text: &str) -> Vec<IniSetting<'_>> {
    let mut section = "";
    let mut settings = Vec::new();
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['#', ';']))
        .peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
        } else if let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(':')) {
            // An address may stand on a line of its own.
            let continued = lines.next_if(|next| value.is_empty() && next.starts_with("http"));
            settings.push(IniSetting {
                section,
                key: key.trim(),
                value: continued.unwrap_or(value.trim()),
            });
        }
    }
    settings
}

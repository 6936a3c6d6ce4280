//! Tells a lockfile's format by its content.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::locked::Locked;
use super::tables;
use crate::base::text;
use crate::ecosystem;

pub struct LockFormat {
    pub fit: fn(&LockText) -> Fit,
    /// An error says what is wrong, without naming the file.
    pub read: fn(&LockText) -> Result<Vec<Locked>, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// The format has no mark of its own, so it takes what no other claims.
    Possible,
    Certain,
}

impl Fit {
    pub fn certain_if(has_mark: bool) -> Self {
        if has_mark { Fit::Certain } else { Fit::No }
    }
}

/// Several formats ask for the same parse, so it is kept.
pub struct LockText {
    pub text: String,
    toml: OnceCell<Result<toml::Value, String>>,
}

impl LockText {
    pub fn has_line(&self, starts: &[&str]) -> bool {
        self.text
            .lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    }

    pub fn looks_like_toml(&self) -> bool {
        self.has_line(&["[[package", "[metadata]", "lock-version", "version = "])
    }

    pub fn toml(&self) -> Result<&toml::Value, String> {
        self.toml
            .get_or_init(|| tables::parse(&self.text))
            .as_ref()
            .map_err(String::clone)
    }
}

/// An error says what is wrong, without naming the file.
pub fn parse(bytes: Vec<u8>) -> Result<Vec<Locked>, String> {
    if text::looks_binary(&bytes) {
        return Err("this is binary data, not a lockfile".to_owned());
    }
    let lockfile = LockText {
        text: text::tidied(bytes),
        toml: OnceCell::new(),
    };
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    if let Some(line) = lockfile.text.lines().position(is_marker) {
        return Err(format!(
            "line {} is a merge conflict marker; resolve the conflict first",
            line + 1
        ));
    }
    let formats = ecosystem::ALL
        .iter()
        .flat_map(|ecosystem| ecosystem.lock_formats());
    let fits = formats.map(|format| (format, (format.fit)(&lockfile)));
    match fits.min_by_key(|(_, fit)| Reverse(*fit)) {
        Some((format, Fit::Possible | Fit::Certain)) => (format.read)(&lockfile),
        _ => Err("this is no lockfile of a known kind".to_owned()),
    }
}

//! Tells a lockfile's format, by its name if a tool gave it that, else by its content.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::Path;

use serde_json::Value;

use super::local_files::{self, ProjectFiles};
use super::reading::Lockfile;
use super::{foreign, tree};
use crate::base::text;
use crate::ecosystem;

pub struct LockFormat {
    /// The names under which its tool reads it, whatever it holds.
    pub names: &'static [&'static str],
    pub fit: fn(&LockText<'_>) -> Fit,
    /// An error says what is wrong, without naming the file.
    pub read: fn(&LockText<'_>) -> Result<Lockfile, String>,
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

    pub fn possible_if(has_shape: bool) -> Self {
        if has_shape { Fit::Possible } else { Fit::No }
    }
}

/// Several formats ask for the same parse, so it is kept.
pub struct LockText<'a> {
    pub text: String,
    pub project: &'a dyn ProjectFiles,
    json: OnceCell<Result<Value, String>>,
    toml: OnceCell<Result<Value, String>>,
}

impl LockText<'_> {
    pub fn has_line(&self, starts: &[&str]) -> bool {
        self.text
            .lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    }

    pub fn looks_like_json(&self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    pub fn looks_like_toml(&self) -> bool {
        self.has_line(&["[[package", "[metadata]", "lock-version", "version = "])
    }

    pub fn json(&self) -> Result<&Value, String> {
        self.json
            .get_or_init(|| tree::of_json(&self.text))
            .as_ref()
            .map_err(String::clone)
    }

    pub fn toml(&self) -> Result<&Value, String> {
        self.toml
            .get_or_init(|| tree::of_toml(&self.text))
            .as_ref()
            .map_err(String::clone)
    }

    pub fn json_fit(&self, has_mark: impl Fn(&Value) -> bool) -> Fit {
        Fit::certain_if(self.looks_like_json() && self.json().is_ok_and(has_mark))
    }

    pub fn toml_fit(&self, has_mark: impl Fn(&Value) -> bool) -> Fit {
        Fit::certain_if(self.looks_like_toml() && self.toml().is_ok_and(has_mark))
    }

    /// A manifest of the project. `None` if it is missing or invalid, which only leaves unknown who needs what.
    pub fn manifest(&self, path: &str) -> Option<Value> {
        let text = text::tidied(self.project.read(Path::new(path)).ok()?);
        if path.ends_with(".json") {
            tree::of_json(&text).ok()
        } else {
            toml::from_str(&text).ok()
        }
    }

    /// A lockfile, or a file that one includes, however it was saved.
    pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
        if text::looks_binary(&bytes) {
            return Err("this is binary data, not a lockfile".to_owned());
        }
        let text = text::tidied(bytes);
        let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
        match text.lines().position(is_marker) {
            Some(line) => Err(format!(
                "line {} is a merge conflict marker; resolve the conflict first",
                line + 1
            )),
            None => Ok(text),
        }
    }
}

/// One that a supported tool writes, or a variant such as `requirements-dev.txt` or `pylock.dev.toml`.
pub fn is_lockfile_name(file_name: &str) -> bool {
    let formats = ecosystem::ALL
        .iter()
        .flat_map(|ecosystem| ecosystem.lock_formats());
    formats
        .flat_map(|format| format.names)
        .any(|name| match name.rsplit_once('.') {
            Some((stem, ending @ ("txt" | "toml"))) => {
                file_name.contains(stem) && file_name.ends_with(ending)
            }
            _ => *name == file_name,
        })
}

/// An error says what is wrong, without naming the file.
pub fn parse(
    file_name: &str,
    bytes: Vec<u8>,
    project: &dyn ProjectFiles,
) -> Result<Lockfile, String> {
    if let Some(refusal) = foreign::refusal(file_name) {
        return Err(refusal);
    }
    let lockfile = LockText {
        text: LockText::decode(bytes)?,
        project,
        json: OnceCell::new(),
        toml: OnceCell::new(),
    };
    if lockfile.text.trim().is_empty() {
        return Ok(Lockfile::default());
    }
    let formats = ecosystem::ALL
        .iter()
        .flat_map(|ecosystem| ecosystem.lock_formats());
    let ranked = formats.map(|format| {
        (
            format,
            (format.names.contains(&file_name), (format.fit)(&lockfile)),
        )
    });
    match ranked.min_by_key(|(_, rank)| Reverse(*rank)) {
        Some((_, (false, Fit::No | Fit::Possible)))
            if lockfile.has_line(&["{"])
                && let Err(damage) = lockfile.json() =>
        {
            Err(damage)
        }
        Some((_, (false, Fit::No))) | None => Err("this is no lockfile of a known kind".to_owned()),
        Some((format, _)) => {
            let mut read = (format.read)(&lockfile)?;
            local_files::hash(&mut read.entries, project);
            Ok(read)
        }
    }
}

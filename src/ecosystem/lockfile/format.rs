//! Tells a lockfile's format, by its name if a tool gave it that, else by its content.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::Path;

use globset::{GlobBuilder, GlobSetBuilder};
use serde_json::Value;

use super::local_files::{self, ProjectFiles};
use super::reading::Lockfile;
use super::{foreign, tree};
use crate::base::text;
use crate::ecosystem;

/// At a revision, each costs two runs of git.
const MOST_MEMBERS: usize = 300;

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

    /// The manifests of a workspace's members, by folder. `None` if they cannot all be read.
    pub fn members(&self, patterns: &[Value], file_name: &str) -> Option<Vec<(String, Value)>> {
        let mut wanted = GlobSetBuilder::new();
        for pattern in patterns.iter().filter_map(Value::as_str) {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            wanted.add(
                GlobBuilder::new(pattern)
                    .literal_separator(true)
                    .build()
                    .ok()?,
            );
        }
        let wanted = wanted.build().ok()?;
        if wanted.is_empty() {
            return Some(Vec::new());
        }
        let mut folders = self.project.folders_with(file_name).ok()?;
        folders.retain(|folder| wanted.is_match(folder));
        let read = |folder: String| {
            let manifest = self.manifest(&format!("{folder}/{file_name}"))?;
            Some((folder, manifest))
        };
        (folders.len() <= MOST_MEMBERS).then(|| folders.into_iter().map(read).collect())?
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

/// One that a supported tool writes, or a variant such as `requirements-dev.txt`, `requirements/dev.txt` or `pylock.dev.toml`.
pub fn is_lockfile_path(path: &Path) -> bool {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let formats = ecosystem::ALL
        .iter()
        .flat_map(|ecosystem| ecosystem.lock_formats());
    let is_variant = |name: &&str| match name.rsplit_once('.') {
        Some((stem, ending @ ("txt" | "toml"))) => {
            let is_in_folder = ending == "txt" && path.iter().any(|part| part == stem);
            file_name.ends_with(ending) && (file_name.contains(stem) || is_in_folder)
        }
        _ => *name == file_name,
    };
    formats.flat_map(|format| format.names).any(is_variant)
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
            super::by_name::check_namesakes(&read.entries)?;
            local_files::hash(&mut read.entries, project);
            Ok(read)
        }
    }
}

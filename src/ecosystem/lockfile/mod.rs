//! Reads the lockfiles of cargo, npm, pnpm, yarn, uv, poetry and pip, and finds what two of them disagree on.

mod bumps;
mod npm;
mod requirements;
mod tables;
mod yaml;
mod yarn;

pub use bumps::{Bump, Drift, bumps};

use crate::base::checksum::Checksum;
use crate::base::text;
use crate::ecosystem::manifest::Ecosystem;

/// One version of one package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locked {
    pub ecosystem: Ecosystem,
    /// In the registry, whatever alias the project uses.
    pub name: String,
    pub version: String,
    pub source: Supplier,
    /// Where the lockfile says it comes from. Only ever compared, never contacted.
    pub address: Option<String>,
    /// Of the published archives.
    pub hashes: Vec<Checksum>,
    /// A hash of something else, such as yarn's repacked copy.
    pub other_hash: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supplier {
    Registry,
    Git,
    Path,
    Url,
    Unpinned,
    Bundled,
    Patched,
    Include,
}

impl Supplier {
    /// `None` for what can be reviewed.
    pub fn why_not_reviewed(self) -> Option<&'static str> {
        match self {
            Supplier::Registry => None,
            Supplier::Git => Some("it comes from a git repository"),
            Supplier::Path => Some("it comes from a local path"),
            Supplier::Url => Some("it comes from an address of its own, which is never contacted"),
            Supplier::Unpinned => Some("it is not pinned to one version"),
            Supplier::Bundled => Some("it is bundled inside another package"),
            Supplier::Patched => Some("it is patched by the project"),
            Supplier::Include => Some("it is another requirements file; review that one too"),
        }
    }

    /// What an address or a version field points at, if it is not a plain version.
    fn of_location(location: &str) -> Self {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| location.starts_with(prefix));
        match () {
            () if starts(&["git", "ssh:", "bitbucket:"])
                || location.contains(".git#")
                || location.contains("//codeload.") =>
            {
                Supplier::Git
            }
            () if starts(&["http:", "https:"]) => Supplier::Url,
            () if starts(&["patch:"]) => Supplier::Patched,
            () => Supplier::Path,
        }
    }
}

impl Locked {
    fn new(ecosystem: Ecosystem, name: &str, version: &str) -> Self {
        let name = name.to_owned();
        let version = version.to_owned();
        Locked {
            ecosystem,
            name,
            version,
            source: Supplier::Registry,
            address: None,
            hashes: Vec::new(),
            other_hash: None,
        }
    }

    fn located(self, source: Supplier, address: Option<&str>) -> Self {
        Locked {
            source,
            address: address.map(str::to_owned),
            ..self
        }
    }

    fn hashed<'a>(self, hashes: impl IntoIterator<Item = &'a str>) -> Self {
        Locked {
            hashes: hashes
                .into_iter()
                .flat_map(str::split_whitespace)
                .filter_map(Checksum::parse)
                .collect(),
            ..self
        }
    }
}

/// Splits `name@rest`, where the name may be `@scope/name`.
fn split_npm_name(spec: &str) -> Option<(&str, &str)> {
    let at = spec.get(1..)?.find('@')? + 1;
    Some((&spec[..at], &spec[at + 1..]))
}

/// The format is told by content. An error says what is wrong, without naming the file.
pub fn parse(bytes: Vec<u8>) -> Result<Vec<Locked>, String> {
    if text::looks_binary(&bytes) {
        return Err("this is binary data, not a lockfile".to_owned());
    }
    let text = &text::tidied(bytes);
    if let Some(line) = text
        .lines()
        .position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
    {
        return Err(format!(
            "line {} is a merge conflict marker; resolve the conflict first",
            line + 1
        ));
    }
    let has_line = |starts: &[&str]| {
        text.lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    match () {
        () if text.trim_start().starts_with('{') => npm::parse(text),
        () if has_line(&["lockfileVersion:"]) => yaml::parse_pnpm(text),
        () if has_line(&["__metadata:"]) => yaml::parse_berry(text),
        () if has_line(&["# yarn lockfile v1", "  version \""]) => yarn::parse_classic(text),
        () if has_line(&["[[package", "[metadata]", "lock-version", "version = "]) => {
            tables::parse(text)
        }
        () => requirements::parse(text),
    }
}

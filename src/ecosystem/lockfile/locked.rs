//! One entry of a lockfile.

use crate::base::checksum::Checksum;
use crate::ecosystem::Ecosystem;

/// One version of one package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locked {
    pub ecosystem: Ecosystem,
    /// In the registry, whatever alias the project uses.
    pub name: String,
    pub version: String,
    pub source: Supplier,
    /// Where the lockfile says it comes from. Only ever compared, never contacted.
    pub addresses: Vec<String>,
    /// Whether no address means the configured registry, whose address another lockfile may spell out.
    pub may_omit_address: bool,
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
    pub fn of_location(location: &str) -> Self {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| location.starts_with(prefix));
        if starts(&["git", "ssh:", "bitbucket:"])
            || location.contains(".git#")
            || location.contains("//codeload.")
        {
            Supplier::Git
        } else if starts(&["http:", "https:"]) {
            Supplier::Url
        } else if starts(&["patch:"]) {
            Supplier::Patched
        } else {
            Supplier::Path
        }
    }
}

impl Locked {
    pub fn new(ecosystem: Ecosystem, name: &str, version: &str) -> Self {
        let name = name.to_owned();
        let version = version.to_owned();
        Locked {
            ecosystem,
            name,
            version,
            source: Supplier::Registry,
            addresses: Vec::new(),
            may_omit_address: false,
            hashes: Vec::new(),
            other_hash: None,
        }
    }

    pub fn located<'a>(
        self,
        source: Supplier,
        addresses: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Locked {
            source,
            addresses: addresses.into_iter().map(str::to_owned).collect(),
            ..self
        }
    }

    /// Keeps those that the installer would verify.
    pub fn hashed<'a>(self, written: impl IntoIterator<Item = &'a str>) -> Self {
        let parsed = written
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter_map(Checksum::parse);
        let hashes = parsed
            .filter(|hash| self.ecosystem.hash_kinds().contains(&hash.algorithm))
            .collect();
        Locked { hashes, ..self }
    }
}

//! What is asked of a registry, and what comes back.

use serde::{Deserialize, Serialize};

use super::spec::Release;
use crate::base::checksum::Checksum;
use crate::fetch::Cached;

#[derive(Clone, Debug, Default)]
pub struct FetchOptions {
    pub offline: bool,
    pub index_url: Option<String>,
    pub file: FileChoice,
}

/// Which file to take of a release that has several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FileChoice {
    #[default]
    Best,
    Sdist,
    Platform(String),
}

/// A release to fetch.
#[derive(Clone, Debug)]
pub struct Order {
    pub release: Release,
    /// A lockfile's hashes. Among several files of the release, one with such a hash is taken.
    pub pinned: Vec<Checksum>,
    /// The registry that a lockfile names. It only chooses among those that the user has set up.
    pub index: Option<String>,
}

/// What the registry says about an archive.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub release: Option<Release>,
    pub is_yanked: bool,
    /// npm's own copy of `package.json`, which can differ from the tarball's.
    pub registry_manifest: Option<serde_json::Value>,
}

impl Origin {
    pub fn of(release: &Release) -> Self {
        Origin {
            release: Some(release.clone()),
            ..Origin::default()
        }
    }

    /// Whether its release may have other archives too.
    pub fn is_one_of_several(&self) -> bool {
        let registry = self
            .release
            .as_ref()
            .and_then(|release| release.ecosystem.registry());
        registry.is_some_and(|registry| registry.has_several_files())
    }
}

pub type Fetched = Cached<Origin>;

/// npm's copy of a manifest costs a process per package, which is too much for a whole lockfile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    ArchiveOnly,
    WithRegistryManifest,
}

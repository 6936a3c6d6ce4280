//! What is asked of a registry, and what comes back.

use serde::{Deserialize, Serialize};

use super::catalogue::Offer;
use super::publication::Publication;
use super::spec::Release;
use crate::base::checksum::Checksum;
use crate::base::text;
use crate::ecosystem::Ecosystem;
use crate::fetch::Cached;

#[derive(Clone, Debug, Default)]
pub struct FetchOptions {
    pub offline: bool,
    pub index_url: Option<String>,
    pub file: FileChoice,
    /// Whether a release that no hash pins must be looked up anew, since a file may have joined it.
    pub needs_current_files: bool,
}

impl FetchOptions {
    pub fn platforms(&self) -> &[String] {
        match &self.file {
            FileChoice::Platforms(tags) => tags,
            FileChoice::Best | FileChoice::Sdist => &[],
        }
    }
}

/// Which file to take of a release that has several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FileChoice {
    #[default]
    Best,
    Sdist,
    /// The first counts, unless an order names another.
    Platforms(Vec<String>),
}

/// A release to fetch.
#[derive(Clone, Debug)]
pub struct Order {
    pub release: Release,
    /// A lockfile's hashes. Among several files of the release, one with such a hash is taken.
    pub pinned: Vec<Checksum>,
    /// The registry that a lockfile names. It only chooses among those that the user has set up.
    pub index: Option<String>,
    pub demands: Demands,
    /// One of those in `FileChoice::Platforms`.
    pub platform: Option<String>,
    /// Whether a platform without a wheel gets the sdist, as in an install. Otherwise that is an error.
    pub may_build: bool,
}

/// With nothing demanded of its file.
impl From<Release> for Order {
    fn from(release: Release) -> Self {
        Order {
            release,
            pinned: Vec::new(),
            index: None,
            demands: Demands::default(),
            platform: None,
            may_build: false,
        }
    }
}

/// What a lockfile asks of the file to install, besides its hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Demands {
    pub form: Option<Form>,
    /// Whether the version counts letter for letter, so that no local build meets it.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Source,
    Built,
    Either,
}

/// A package, and where to ask for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// One of the user's registries, as `Registry::configured` gave it. `None` for the usual ones.
    pub registry: Option<String>,
}

impl Lookup {
    pub fn usual(ecosystem: Ecosystem, name: &str) -> Self {
        Lookup {
            ecosystem,
            name: name.to_owned(),
            registry: None,
        }
    }
}

/// What the registry says about an archive.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub release: Option<Release>,
    pub is_yanked: bool,
    /// npm's own copy of `package.json`, which can differ from the tarball's.
    pub registry_manifest: Option<serde_json::Value>,
    /// How many more files the release has, which were not read.
    #[serde(default)]
    pub other_files: usize,
    /// One sentence for each reason why an installer might take another file.
    #[serde(default)]
    pub caveats: Vec<String>,
    /// `None` if no registry was asked.
    #[serde(default)]
    pub publication: Option<Publication>,
    #[serde(default)]
    pub commit: CommitClaims,
    /// Where a release has several files: the one that was taken, and all of them.
    #[serde(skip)]
    pub file_name: Option<String>,
    #[serde(skip)]
    pub offers: Vec<Offer>,
    /// Whether an installer takes this archive, and has to build it.
    #[serde(skip)]
    pub is_built_at_install: bool,
}

/// What a registry tells of the commit that a release was made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CommitClaims {
    /// The one that its provenance names.
    pub attested: Option<String>,
    /// Where npm has its provenance, which is only fetched when it is needed.
    pub attestations: Option<String>,
    /// The publisher's own word, as npm's `gitHead`.
    pub stated: Option<String>,
}

impl Origin {
    pub fn of(release: &Release) -> Self {
        Origin {
            release: Some(release.clone()),
            ..Origin::default()
        }
    }

    /// `None` if no registry told.
    pub fn published(&self) -> Option<jiff::Timestamp> {
        self.publication.as_ref()?.latest_time()
    }

    /// `1.1 has 3 other files, which were not read`
    pub fn other_files_sentence(&self) -> Option<String> {
        let version = &self.release.as_ref()?.version;
        let files = text::counted(self.other_files, "other file");
        match self.other_files {
            0 => None,
            1 => Some(format!("{version} has {files}, which was not read")),
            _ => Some(format!("{version} has {files}, which were not read")),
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

/// Whether an archive is held to npm's copy of its manifest. A lockfile is installed without that copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    ArchiveOnly,
    WithRegistryManifest,
}

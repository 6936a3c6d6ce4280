//! What a lockfile says will be installed under one name.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use crate::base::checksum::Checksum;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::registry::Demands;

/// The addresses in it are only ever compared, never contacted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Locked {
    pub ecosystem: Ecosystem,
    /// In the registry, whatever alias the project uses.
    pub name: String,
    pub version: String,
    pub supplier: Supplier,
    /// For what is not from a registry: its address with the commit, its path, or a setting's value.
    pub place: Option<String>,
    /// The registries that the lockfile names for it. None means the configured one.
    pub indexes: Vec<String>,
    /// The installer takes any one of them.
    pub artifacts: Vec<Artifact>,
    pub demands: Demands,
    pub seal: Option<Seal>,
    /// For each file of the project that it names with no hash: its digest, or why it could not be read.
    pub local_files: Vec<Result<Checksum, String>>,
    /// It is installed only if another package needs it.
    pub is_constraint: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Supplier {
    Registry,
    Git,
    Url,
    Path,
    /// One of the project's own packages.
    Workspace,
    Unpinned,
    /// It is read as part of the package that holds it.
    Bundled,
    Patch,
    /// No package, but an option of the installer.
    Setting,
    /// No package, but another file that could not be read. `place` says why.
    Include,
}

/// One archive that the installer would accept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Artifact {
    pub address: Option<String>,
    /// Set where the name decides on which systems it is installed.
    pub name: Option<String>,
    pub claim: Claim,
    /// Of the strongest kind given, since installers ignore the rest. Any one of them will do.
    pub hashes: Vec<Checksum>,
}

/// Which release an address names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Claim {
    #[default]
    Unknown,
    ThisRelease,
    OtherRelease,
}

/// A hash of something other than the published archive, such as yarn's repacked copy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Seal {
    /// Two seals can only be compared if this is the same.
    pub scheme: String,
    pub digest: String,
    /// Whether the scheme is the one that the file declares, and so the one that its tool writes now.
    pub is_current: bool,
}

impl Locked {
    /// From the configured registry, with no hash.
    pub fn new(ecosystem: Ecosystem, name: &str, version: &str) -> Self {
        Locked {
            ecosystem,
            name: name.to_owned(),
            version: version.to_owned(),
            supplier: Supplier::Registry,
            place: None,
            indexes: Vec::new(),
            artifacts: Vec::new(),
            demands: Demands::default(),
            seal: None,
            local_files: Vec::new(),
            is_constraint: false,
        }
    }

    pub fn supplied_by(self, supplier: Supplier, place: &str) -> Self {
        Locked {
            supplier,
            place: Some(place.to_owned()),
            ..self
        }
    }

    pub fn in_index(self, index: Option<&str>) -> Self {
        Locked {
            indexes: Vec::from_iter(index.map(str::to_owned)),
            ..self
        }
    }

    /// Of the hashes in `written`, it keeps those that the installer would check.
    pub fn add_artifact<'a>(
        &mut self,
        address: Option<&str>,
        claim: Claim,
        written: impl IntoIterator<Item = &'a str>,
    ) {
        let parsed = written
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter_map(Checksum::parse);
        let mut hashes: Vec<Checksum> = parsed
            .filter(|hash| self.ecosystem.hash_kinds().contains(&hash.algorithm))
            .collect();
        let strongest = hashes.iter().map(|hash| hash.algorithm).max();
        hashes.retain(|hash| Some(hash.algorithm) == strongest);
        self.artifacts.push(Artifact {
            address: address.map(str::to_owned),
            name: None,
            claim,
            hashes,
        });
    }

    pub fn is_namesake_of(&self, other: &Locked) -> bool {
        self.ecosystem.normal_name(&self.name) == other.ecosystem.normal_name(&other.name)
    }

    /// Why one of its local files could not be read.
    pub fn unread_file(&self) -> Option<&str> {
        self.local_files
            .iter()
            .find_map(|digest| digest.as_ref().err())
            .map(String::as_str)
    }

    pub fn hashes(&self) -> BTreeSet<&Checksum> {
        self.artifacts
            .iter()
            .flat_map(|artifact| &artifact.hashes)
            .collect()
    }

    /// A line for each hash, with the name of its file where that counts. It is the same on every machine.
    pub fn accepted_files(&self) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for Artifact { name, hashes, .. } in &self.artifacts {
            let name = name.as_deref().unwrap_or_default();
            files.extend(hashes.iter().map(|hash| format!("{name} {hash}")));
        }
        files
    }

    /// False for an option of the installer, and the like.
    pub fn is_package(&self) -> bool {
        !matches!(
            self.supplier,
            Supplier::Patch | Supplier::Setting | Supplier::Include
        )
    }

    /// Whether the installer checks whichever archive it takes.
    pub fn is_hashed(&self) -> bool {
        !self.artifacts.is_empty()
            && self
                .artifacts
                .iter()
                .all(|artifact| !artifact.hashes.is_empty())
    }

    /// `digests` are those of one archive, in several kinds.
    pub fn accepts(&self, digests: &[Checksum]) -> bool {
        let hashes = self.hashes();
        digests.iter().any(|digest| hashes.contains(digest))
    }

    /// All that decides which bytes it stands for, in one line. It may hold a login.
    pub fn exact_text(&self) -> String {
        let mut words = vec![self.version.clone()];
        words.extend(self.place.iter().chain(&self.indexes).cloned());
        for artifact in &self.artifacts {
            words.extend(artifact.address.clone());
            words.extend(artifact.hashes.iter().map(Checksum::to_string));
        }
        words.extend(
            self.seal
                .iter()
                .map(|seal| format!("{}/{}", seal.scheme, seal.digest)),
        );
        words.extend(self.local_files.iter().flatten().map(Checksum::to_string));
        words.join(" ").trim().to_owned()
    }

    /// `None` for what can be reviewed.
    pub fn why_not_reviewed(&self) -> Option<&str> {
        Some(match self.supplier {
            Supplier::Registry => return None,
            Supplier::Git => "it comes from a git repository",
            Supplier::Url => "it comes from an address of its own, which is never contacted",
            Supplier::Path => "it comes from a local path",
            Supplier::Workspace => "it is one of the project's own packages",
            Supplier::Unpinned => "it is not pinned to one version",
            Supplier::Bundled => "it is bundled inside another package",
            Supplier::Patch => "it is patched by the project",
            Supplier::Setting => "it is an option of the installer",
            Supplier::Include => self.place.as_deref()?,
        })
    }
}

impl Supplier {
    /// What an address or a version field points at, if it is not a plain version.
    pub fn of_location(location: &str) -> Self {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| location.starts_with(prefix));
        let is_repository = starts(&[
            "git+",
            "git:",
            "git@",
            "github:",
            "gitlab:",
            "gist:",
            "bitbucket:",
            "ssh:",
            "hg+",
            "svn+",
            "bzr+",
        ]) || location.contains(".git#")
            || location.contains("//codeload.");
        if is_repository {
            Supplier::Git
        } else if starts(&["http:", "https:"]) {
            Supplier::Url
        } else {
            Supplier::Path
        }
    }

    /// For a folder whose path is relative to the lockfile.
    pub fn of_folder(path: &str) -> Self {
        let mut depth = 0_usize;
        let stays_inside = Path::new(path).components().all(|component| {
            let next = match component {
                Component::Normal(_) => Some(depth + 1),
                Component::CurDir => Some(depth),
                Component::ParentDir => depth.checked_sub(1),
                Component::RootDir | Component::Prefix(_) => None,
            };
            depth = next.unwrap_or(0);
            next.is_some()
        });
        // A link into `node_modules` is another dependency under this one's name.
        let is_own = stays_inside && !path.contains([':', '~']) && !path.contains("node_modules");
        if is_own {
            Supplier::Workspace
        } else {
            Supplier::Path
        }
    }
}

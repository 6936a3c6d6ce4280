//! What npm, PyPI, cargo and the rest each do in their own way: one folder each, one trait, one list.
//! `manifest`, `lockfile` and `registry` hold the terms that they all answer in.

pub mod lockfile;
pub mod manifest;
pub mod registry;

mod file_name;
mod opening;
mod platforms;
mod version;

mod cargo;
mod npm;
mod other;
pub mod pypi;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use cargo::is_macro_library;
pub use file_name::{is_named_like_archive, name_and_version};
pub use npm::parse_package_json;
pub use opening::{open, open_entry};
pub use platforms::{is_for_other_system, platform_family};
pub use version::{Version, lowest_version};

use self::lockfile::{Fields, LockFormat};
use self::manifest::{Manifest, ManifestChange, ManifestFile, ManifestSource, Section};
use self::registry::Registry;
use crate::archive::Contents;
use crate::archive::Package;
use crate::base::checksum::Algorithm;
use crate::base::path::EntryPath;
use crate::code::Language;

/// Where two have an equal claim to an input, the earlier one gets it.
pub const ALL: &[Ecosystem] = &[pypi::PYPI, npm::NPM, cargo::CARGO, other::OTHER];

/// A method has a default only where most ecosystems have no such thing.
pub trait Conventions: Sync {
    /// Stands before the colon in a spec.
    fn prefix(&self) -> &'static str;

    /// One spelling for all the names that the registry takes for the same.
    fn normal_name(&self, name: &str) -> String;

    /// The spelling that people install it by.
    fn usual_name(&self, name: &str) -> String {
        name.to_owned()
    }

    fn version(&self, text: &str) -> Version;

    /// The only version that a manifest's requirement allows, if it is that strict.
    fn pinned_version<'a>(&self, requirement: &'a str) -> Option<&'a str>;

    /// The address, repository or other package that a requirement takes in place of the registry's.
    fn foreign_source<'a>(&self, requirement: &'a str) -> Option<&'a str>;

    /// The kinds of hash that its installers verify.
    fn hash_kinds(&self) -> &'static [Algorithm];

    /// How the names of its archives end, beyond `archive::ENDINGS`.
    fn archive_endings(&self) -> &'static [&'static str];

    /// `None` if the archive is not one of its own, or has one top folder like any other.
    fn root(&self, contents: &Contents, file_name: &str) -> Option<Root>;

    /// What an installer makes of a path, if that differs.
    fn installed_path<'a>(&self, _path: &'a [u8]) -> Option<&'a [u8]> {
        None
    }

    /// A folder's name without the version, if it is one that every release renames.
    fn unversioned_folder(&self, _name: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// What a file is called in the source repository. `None` for the metadata that the packer writes.
    fn source_path(&self, path: &EntryPath) -> Option<EntryPath> {
        Some(path.clone())
    }

    /// Whether a file of a source repository, by its path from a project's folder, may declare what is published.
    fn is_manifest_source(&self, path: &EntryPath) -> bool {
        self.manifest_files().iter().any(|it| (it.is_at)(path))
    }

    /// Whether such a file declares what the published `package` gained.
    fn declares(
        &self,
        source: &ManifestSource,
        gained: &ManifestChange,
        package: &Package,
    ) -> bool {
        source.declares(self.manifest_files(), gained, package)
    }

    /// The first word of its name in OSV's advisories.
    fn advisory_name(&self) -> &'static str {
        self.prefix()
    }

    fn manifest_files(&self) -> &'static [ManifestFile];

    /// The sections whose dependencies come with the package.
    fn installed_sections(&self) -> &'static [Section];

    /// Set for a file that runs because of its name alone. Packages of every ecosystem are asked about.
    fn self_starter(&self, _path: &EntryPath, _manifest: &Manifest) -> Option<SelfStarter> {
        None
    }

    /// The one in which users import its packages, if bumpdiff parses that.
    fn language(&self) -> Option<Language>;

    /// The language as which its loader runs a file of any name.
    fn loader_language(&self) -> Option<Language> {
        None
    }

    fn lock_formats(&self) -> &'static [LockFormat];

    /// What its tools would write into a lockfile's entry for this archive. `None` if the archive does not tell.
    fn entry_fields(&self, _package: &Package, _manifest: &Manifest) -> Option<Fields> {
        None
    }

    /// `None` if its packages are only known by their files.
    fn registry(&self) -> Option<&'static dyn Registry>;
}

/// Where a package's files lie in its archive. If ecosystems differ on that, the first of these wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    /// In this member, a gzipped tar, and beside it.
    Member(EntryPath),
    /// The paths are already the installed ones.
    Top,
    Folder(EntryPath),
}

/// Set for a file that runs because of its name alone, in any ecosystem.
pub fn self_starter(path: &EntryPath, manifest: &Manifest) -> Option<SelfStarter> {
    ALL.iter()
        .find_map(|ecosystem| ecosystem.self_starter(path, manifest))
}

pub struct SelfStarter {
    /// Completes "This file …".
    pub effect: &'static str,
    /// Set if only some lines have that effect.
    pub is_active_line: Option<fn(&str) -> bool>,
}

#[derive(Clone, Copy)]
pub struct Ecosystem(&'static dyn Conventions);

impl Ecosystem {
    /// Those that a spec can name.
    pub fn with_registries() -> impl Iterator<Item = Ecosystem> {
        ALL.iter()
            .copied()
            .filter(|ecosystem| ecosystem.registry().is_some())
    }

    /// `1.2` is no semantic version, but stands for `1.2.0`. `None` for what is no version at all.
    pub fn padded_version(self, text: &str) -> Option<Version> {
        let padded = ["", ".0", ".0.0"].into_iter();
        let mut versions = padded.map(|zeros| self.version(&format!("{text}{zeros}")));
        versions.find(Version::is_regular)
    }

    pub fn of_prefix(prefix: &str) -> Option<Self> {
        Ecosystem::with_registries().find(|ecosystem| ecosystem.prefix() == prefix)
    }
}

/// One spelling for names that differ only in case and punctuation. Saved reviews are filed under it.
pub fn loose_name(name: &str) -> String {
    let parts: Vec<&str> = name
        .split(['-', '_', '.'])
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("-").to_lowercase()
}

/// That of a package whose manifest does not tell.
impl Default for Ecosystem {
    fn default() -> Self {
        other::OTHER
    }
}

impl Deref for Ecosystem {
    type Target = dyn Conventions;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for Ecosystem {
    fn eq(&self, other: &Self) -> bool {
        self.prefix() == other.prefix()
    }
}

impl Eq for Ecosystem {}

impl Hash for Ecosystem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.prefix().hash(state);
    }
}

impl fmt::Display for Ecosystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.prefix())
    }
}

impl fmt::Debug for Ecosystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.prefix())
    }
}

impl Serialize for Ecosystem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.prefix())
    }
}

impl<'de> Deserialize<'de> for Ecosystem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let prefix = String::deserialize(deserializer)?;
        Ecosystem::of_prefix(&prefix).ok_or_else(|| serde::de::Error::custom("unknown ecosystem"))
    }
}

#[cfg(test)]
mod tests {
    use super::npm::NPM;
    use super::pypi::PYPI;

    #[test]
    fn each_ecosystem_has_its_own_order() {
        let python = [
            "junk",
            "1.0.dev1",
            "1.0a2",
            "1.0",
            "1.0.post1",
            "1.10",
            "1!0.1",
        ];
        assert!(python.map(|text| PYPI.version(text)).is_sorted());
        let npm = ["1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0", "1.10.0"];
        assert!(npm.map(|text| NPM.version(text)).is_sorted());
        assert_eq!(NPM.version("v6.10.0"), NPM.version("6.10.0+build"));
        assert_eq!(PYPI.normal_name("Zope._Interface"), "zope-interface");
    }
}

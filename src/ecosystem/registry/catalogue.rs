//! The versions that a registry has of one package.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use super::publication::Publication;
use crate::base::checksum::Checksum;
use crate::base::error::Error;
use crate::ecosystem::{Ecosystem, Version};

#[derive(Debug, Serialize, Deserialize)]
pub struct Catalogue {
    pub ecosystem: Ecosystem,
    /// Oldest first.
    versions: Vec<Published>,
    pub tags: BTreeMap<String, String>,
    /// The hosts of the indexes that refused to answer, and were passed over as the installer would.
    #[serde(default)]
    pub refusals: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Published {
    pub version: String,
    pub is_yanked: bool,
    pub files: Vec<Offer>,
}

/// One archive of a release.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Offer {
    pub name: String,
    pub hash: Option<String>,
    pub is_yanked: bool,
    pub requires_python: Option<String>,
    /// Which of the indexes that were asked lists it.
    #[serde(default)]
    pub index: usize,
    #[serde(default)]
    pub publication: Publication,
    /// Where its provenance is. Like the address, it is never stored.
    #[serde(skip)]
    pub provenance: Option<Url>,
    /// Never stored: it can hold a signature or a token.
    #[serde(skip)]
    pub address: Option<Url>,
}

impl Offer {
    pub fn listed_hash(&self) -> Option<Checksum> {
        Checksum::parse(self.hash.as_deref()?)
    }
}

impl Catalogue {
    pub fn new(ecosystem: Ecosystem, mut versions: Vec<Published>) -> Self {
        versions.sort_by_cached_key(|published| ecosystem.version(&published.version));
        Catalogue {
            ecosystem,
            versions,
            tags: BTreeMap::new(),
            refusals: Vec::new(),
        }
    }

    /// Oldest first.
    pub fn versions(&self) -> &[Published] {
        &self.versions
    }

    fn parsed(&self, published: &Published) -> Version {
        self.ecosystem.version(&published.version)
    }

    /// How many versions are older.
    fn rank(&self, version: &Version) -> usize {
        self.versions
            .partition_point(|published| self.parsed(published) < *version)
    }

    pub fn get(&self, version: &str) -> Option<&Published> {
        let version = self.ecosystem.version(version);
        self.versions
            .get(self.rank(&version))
            .filter(|published| self.parsed(published) == version)
    }

    /// That version, if it is there, and all later ones.
    pub fn since(&self, version: &str) -> &[Published] {
        &self.versions[self.rank(&self.ecosystem.version(version))..]
    }

    /// A tag's version. No tag means the latest.
    pub fn resolve(&self, tag: Option<&str>) -> Option<&str> {
        let tag = tag.unwrap_or("latest");
        let newest = || {
            self.newest(&self.versions, true)
                .or_else(|| Some(&self.versions.last()?.version))
        };
        self.tags
            .get(tag)
            .map(String::as_str)
            .or_else(|| newest().filter(|_| tag == "latest"))
    }

    /// For a stable release the previous stable one, else the previous one. Never a yanked one.
    pub fn before(&self, version: &str) -> Option<&str> {
        let version = self.ecosystem.version(version);
        self.newest(&self.versions[..self.rank(&version)], version.is_stable())
    }

    fn newest<'a>(&self, among: &'a [Published], prefers_stable: bool) -> Option<&'a str> {
        let offered = || among.iter().rev().filter(|published| !published.is_yanked);
        let stable =
            offered().find(|published| prefers_stable && self.parsed(published).is_stable());
        stable
            .or_else(|| offered().next())
            .map(|published| published.version.as_str())
    }

    pub fn lacks(&self, name: &str, version: &str) -> Error {
        const EACH_WAY: usize = 3;
        let regular = self.ecosystem.padded_version(version);
        let (older, newer) = self.versions.split_at(
            regular
                .as_ref()
                .map_or(self.versions.len(), |version| self.rank(version)),
        );
        let has_stable = self
            .versions
            .iter()
            .any(|published| self.parsed(published).is_stable());
        let wants_stable = has_stable && regular.is_none_or(|version| version.is_stable());
        let fits = |published: &&Published| !wants_stable || self.parsed(published).is_stable();
        let mut nearest: Vec<&Published> = older.iter().rev().filter(fits).take(EACH_WAY).collect();
        nearest.reverse();
        nearest.extend(newer.iter().filter(fits).take(EACH_WAY));
        let error = Error::new(format!(
            "{}:{name} has no version {version}",
            self.ecosystem
        ));
        let nearest: Vec<&str> = nearest
            .iter()
            .map(|published| published.version.as_str())
            .collect();
        if nearest.is_empty() {
            error
        } else {
            error.with_hint(format!("The nearest are {}", nearest.join(", ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalogue() -> Catalogue {
        let versions = [
            "1.10.0",
            "1.2.0",
            "2.0.0-rc.1",
            "1.9.0",
            "1.10.0-beta.1",
            "2.0.0-rc.2",
        ];
        let published = |version: &str| Published {
            version: version.into(),
            is_yanked: version == "1.9.0",
            files: vec![],
        };
        Catalogue::new(
            Ecosystem::of_prefix("cargo").unwrap(),
            versions.map(published).into(),
        )
    }

    #[test]
    fn the_one_before_is_stable_and_not_yanked() {
        let catalogue = catalogue();
        assert_eq!(catalogue.resolve(None), Some("1.10.0"));
        assert_eq!(catalogue.before("1.10.0"), Some("1.2.0"));
        assert_eq!(catalogue.before("2.0.0-rc.2"), Some("2.0.0-rc.1"));
        assert_eq!(catalogue.before("1.2.0"), None);
    }

    #[test]
    fn an_unknown_version_lists_its_neighbours() {
        assert_eq!(
            catalogue().lacks("x", "1.5").hint.unwrap(),
            "The nearest are 1.2.0, 1.9.0, 1.10.0"
        );
    }
}

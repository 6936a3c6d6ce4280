//! The registries' rules for names and versions.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Pypi,
    Npm,
    Cargo,
}

/// The prefix of its specs.
impl fmt::Display for Ecosystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Ecosystem::Pypi => "pypi",
            Ecosystem::Npm => "npm",
            Ecosystem::Cargo => "cargo",
        })
    }
}

impl Ecosystem {
    pub const ALL: [Ecosystem; 3] = [Ecosystem::Pypi, Ecosystem::Npm, Ecosystem::Cargo];

    /// One spelling for all the names that the registry takes for the same.
    pub fn normal_name(self, name: &str) -> String {
        match self {
            Ecosystem::Pypi => {
                let parts = name.split(['-', '_', '.']).filter(|part| !part.is_empty());
                parts.collect::<Vec<_>>().join("-").to_lowercase()
            }
            Ecosystem::Npm => name.to_owned(),
            Ecosystem::Cargo => name.replace('_', "-").to_lowercase(),
        }
    }

    pub fn version(self, text: &str) -> Version {
        let parsed = match self {
            Ecosystem::Pypi => text.parse().ok().map(Version::Python),
            _ => semver::Version::parse(text.trim_start_matches(['v', '=']))
                .ok()
                .map(|version| {
                    Version::Semantic(semver::Version {
                        build: semver::BuildMetadata::EMPTY,
                        ..version
                    })
                }),
        };
        parsed.unwrap_or_else(|| Version::Irregular(text.to_owned()))
    }
}

/// One spelling for names that differ only in case and punctuation. Saved reviews are filed under it.
pub fn loose_name(name: &str) -> String {
    Ecosystem::Pypi.normal_name(name)
}

/// Ordered by its ecosystem's rules. One that breaks them sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Irregular(String),
    Python(pep440_rs::Version),
    Semantic(semver::Version),
}

impl Version {
    pub fn is_stable(&self) -> bool {
        match self {
            Version::Irregular(_) => false,
            Version::Python(version) => version.is_stable(),
            Version::Semantic(version) => version.pre.is_empty(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        ]
        .map(|text| Ecosystem::Pypi.version(text));
        assert!(python.is_sorted());
        let npm = ["1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0", "1.10.0"]
            .map(|text| Ecosystem::Npm.version(text));
        assert!(npm.is_sorted());
        assert_eq!(
            Ecosystem::Npm.version("v6.10.0"),
            Ecosystem::Npm.version("6.10.0+build")
        );
        assert_eq!(
            Ecosystem::Pypi.normal_name("Zope._Interface"),
            "zope-interface"
        );
    }
}

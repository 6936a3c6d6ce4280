//! `npm:@scope/name@1.2.0`. A name or version that passes here can be neither a flag, a path nor an address.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Registry;
use crate::base::error::{Error, Result};
use crate::ecosystem::Ecosystem;

/// A package, and perhaps a version or an npm dist-tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    pub(super) ecosystem: Ecosystem,
    pub(super) name: String,
    pub(super) version: Option<String>,
}

/// One exact version of a package.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Release {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
}

impl Spec {
    /// `None` if `text` has no registry prefix.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        let (prefix, rest) = text.split_once(':')?;
        let ecosystem = Ecosystem::of_prefix(prefix)?;
        let pinned = ecosystem
            .registry()?
            .version_separator()
            .and_then(|separator| rest.split_once(separator));
        let (name, version) =
            match pinned.or_else(|| rest.rsplit_once('@').filter(|(name, _)| !name.is_empty())) {
                Some((name, version)) => (name, Some(version)),
                None => (rest, None),
            };
        Some(Spec::new(ecosystem, name, version))
    }

    fn new(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> Result<Self> {
        if !registry_of(ecosystem)?.is_name(name) {
            return Err(Error::new(format!(
                "\"{name}\" is not a valid {ecosystem} package name"
            )));
        }
        if let Some(version) = version.filter(|version| !is_version(version)) {
            return Err(
                Error::new(format!("\"{version}\" is not a valid version of {name}"))
                    .with_hint("Give one exact version, such as 1.2.3"),
            );
        }
        Ok(Spec {
            ecosystem,
            name: name.to_owned(),
            version: version.map(str::to_owned),
        })
    }

    pub fn has_several_files(&self) -> bool {
        self.ecosystem
            .registry()
            .is_some_and(|registry| registry.has_several_files())
    }

    pub fn names(&self, ecosystem: Ecosystem, name: &str) -> bool {
        self.ecosystem == ecosystem
            && ecosystem.normal_name(name) == ecosystem.normal_name(&self.name)
    }

    /// The name has its prefix.
    pub fn name_and_version(&self) -> (String, Option<&str>) {
        (
            format!("{}:{}", self.ecosystem, self.name),
            self.version.as_deref(),
        )
    }

    pub fn has_version(&self) -> bool {
        self.version.is_some()
    }

    pub fn at(&self, version: &str) -> Result<Self> {
        Spec::new(self.ecosystem, &self.name, Some(version))
    }

    pub(super) fn exact(&self) -> Option<Release> {
        Release::new(self.ecosystem, &self.name, self.version.as_deref()?).ok()
    }
}

impl From<Release> for Spec {
    fn from(release: Release) -> Self {
        Spec {
            ecosystem: release.ecosystem,
            name: release.name,
            version: Some(release.version),
        }
    }
}

impl Release {
    /// Checks what a registry or a lockfile says as strictly as what a user types.
    pub fn new(ecosystem: Ecosystem, name: &str, version: &str) -> Result<Self> {
        Spec::new(ecosystem, name, Some(version))?;
        let Some(version) = registry_of(ecosystem)?.exact_version(version) else {
            return Err(Error::new(format!(
                "\"{version}\" is not an exact version of {name}"
            )));
        };
        Ok(Release {
            ecosystem,
            name: name.to_owned(),
            version: version.to_owned(),
        })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}@{}", self.ecosystem, self.name, self.version)
    }
}

pub(super) fn registry_of(ecosystem: Ecosystem) -> Result<&'static dyn Registry> {
    ecosystem
        .registry()
        .ok_or_else(|| Error::new("packages of this kind cannot be fetched"))
}

/// Of ASCII letters, digits and `extra`, and no longer than npm allows.
pub fn is_made_of(text: &str, extra: &str) -> bool {
    (1..=214).contains(&text.len())
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || extra.contains(character))
}

pub fn starts_plainly(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
}

/// npm takes anything with a tarball's ending for a file.
fn is_version(version: &str) -> bool {
    let is_file = [".tgz", ".tar", ".tar.gz"]
        .iter()
        .any(|ending| version.to_ascii_lowercase().ends_with(ending));
    is_made_of(version, "-_.+!") && starts_plainly(version) && !is_file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specs_split_into_name_and_version() {
        for (text, name, version) in [
            ("npm:@scope/name", "@scope/name", None),
            ("npm:@scope/name@next", "@scope/name", Some("next")),
            (
                "pypi:Zope.Interface==1!5.0",
                "Zope.Interface",
                Some("1!5.0"),
            ),
            ("cargo:serde_json@1.0.1", "serde_json", Some("1.0.1")),
        ] {
            let spec = Spec::parse(text).unwrap().unwrap();
            assert_eq!(
                (spec.name.as_str(), spec.version.as_deref()),
                (name, version)
            );
        }
        assert!(Spec::parse("./npm:x").is_none());
    }

    #[test]
    fn nothing_becomes_a_flag_a_path_or_a_git_spec() {
        for text in [
            "npm:--registry=x",
            "npm:../x",
            "npm:user/repo",
            "npm:x@github:a/b",
            "npm:x@file:y",
            "npm:x@a.tgz",
            "npm:x@^1",
            "npm:@a/../b",
            "npm:",
            "npm:x@",
            "pypi:a/b",
            "pypi:a@../1",
            "cargo:-Zx",
            "cargo:a\"b",
            "cargo:a@1 2",
        ] {
            assert!(Spec::parse(text).unwrap().is_err(), "{text}");
        }
    }
}

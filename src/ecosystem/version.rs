//! The schemes by which versions are ordered.

/// Ordered by its ecosystem's rules. One that breaks them sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Irregular(String),
    Python(pep440_rs::Version),
    Semantic(semver::Version),
}

impl Version {
    /// Build metadata and a leading `v` or `=` make no other version.
    pub fn semantic(text: &str) -> Self {
        match semver::Version::parse(text.trim_start_matches(['v', '='])) {
            Ok(version) => Version::Semantic(semver::Version {
                build: semver::BuildMetadata::EMPTY,
                ..version
            }),
            Err(_) => Version::Irregular(text.to_owned()),
        }
    }

    pub fn python(text: &str) -> Self {
        text.parse()
            .map_or_else(|_| Version::Irregular(text.to_owned()), Version::Python)
    }

    pub fn is_regular(&self) -> bool {
        !matches!(self, Version::Irregular(_))
    }

    pub fn is_stable(&self) -> bool {
        match self {
            Version::Irregular(_) => false,
            Version::Python(version) => version.is_stable(),
            Version::Semantic(version) => version.pre.is_empty(),
        }
    }
}

//! Finds the commit that a release was made from.

use std::collections::BTreeSet;

use serde::Serialize;
use url::Url;

use super::clone::{Repository, Tag};
use crate::archive::Package;
use crate::ecosystem::manifest::read_text;
use crate::ecosystem::registry::{Fetcher, Origin, provenance};
use crate::ecosystem::{Ecosystem, Version};
use crate::fetch::CacheKey;

/// What a tag may have before its version, besides the package's name.
const TAG_WORDS: [&str; 7] = ["v", "r", "rel", "release", "releases", "version", "tags"];
const COMMIT_DIGITS: usize = 40;
const SHORT_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub found_by: CommitSource,
    /// The release's tag, if that is at this commit.
    pub tag: Option<String>,
}

/// All but the first are the publisher's own word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitSource {
    Provenance,
    CargoVcsInfo,
    GitHead,
    Tag,
}

/// All that leads to one release's commit.
pub struct Clues<'a> {
    ecosystem: Ecosystem,
    name: &'a str,
    version: Option<Version>,
    /// The most trustworthy first.
    claims: Vec<(CommitSource, String)>,
}

impl<'a> Clues<'a> {
    pub fn new(ecosystem: Ecosystem, name: &'a str, version: Option<&str>) -> Self {
        let version = version.map(|it| ecosystem.version(it));
        Clues {
            ecosystem,
            name,
            version,
            claims: Vec::new(),
        }
    }

    pub fn with_claims(self, package: &Package, origin: &Origin, fetcher: &Fetcher) -> Self {
        let claims = [
            (CommitSource::Provenance, attested(origin, fetcher)),
            (CommitSource::CargoVcsInfo, packed_by_cargo(package)),
            (CommitSource::GitHead, origin.commit.stated.clone()),
        ];
        // It becomes an argument of git.
        let is_id =
            |id: &String| id.len() == COMMIT_DIGITS && id.bytes().all(|it| it.is_ascii_hexdigit());
        let claims = claims
            .into_iter()
            .filter_map(|(source, id)| Some((source, id.filter(is_id)?)));
        Clues {
            claims: claims.collect(),
            ..self
        }
    }

    /// Whether a newer copy of the repository could not give a better answer.
    pub fn is_settled_by(&self, commit: &Commit) -> bool {
        commit.tag.is_some() || self.claims.first().is_some_and(|(_, id)| *id == commit.id)
    }

    pub fn find(&self, repository: &Repository) -> Result<Option<Commit>, String> {
        let all = repository.tags()?;
        let mut tags = Vec::from_iter(
            all.iter()
                .filter_map(|tag| Some((self.rank(&tag.name)?, tag))),
        );
        tags.sort_by_key(|(rank, _)| *rank);
        let at = |id: &str| {
            tags.iter()
                .map(|(_, tag)| *tag)
                .find(|tag| tag.commit == id)
        };
        let is_held = |id: &str| at(id).is_some() || repository.holds(id);
        let claimed = self.claims.iter().find(|(_, id)| is_held(id));
        let tagged = tags
            .first()
            .map(|(_, tag)| (CommitSource::Tag, tag.commit.clone()));
        Ok(claimed.cloned().or(tagged).map(|(found_by, id)| Commit {
            tag: at(&id).map(|tag: &Tag| tag.name.clone()),
            id,
            found_by,
        }))
    }

    /// `None` unless the tag is for this version. One with the whole name is best, then one with none of it.
    fn rank(&self, tag: &str) -> Option<u8> {
        let starts = tag
            .match_indices(|it: char| it.is_ascii_digit())
            .map(|(at, _)| at);
        let is_version = |at: &usize| {
            let written = &tag[*at..];
            let spellings = [written.to_owned(), written.replace('_', ".")];
            spellings.iter().any(|it| {
                self.version.is_some() && self.ecosystem.padded_version(it) == self.version
            })
        };
        let start = starts.into_iter().find(is_version)?;
        let mut own = words(&tag[..start]);
        own.retain(|word| !TAG_WORDS.contains(&word.as_str()));
        let name = words(self.name);
        let unscoped = words(self.name.rsplit('/').next().unwrap_or_default());
        match own {
            own if own == name || own == unscoped => Some(0),
            own if own.is_empty() => Some(1),
            own => own.is_subset(&name).then_some(2),
        }
    }
}

impl Commit {
    /// Its tag, or the start of its id.
    pub fn title(&self) -> &str {
        self.tag
            .as_deref()
            .or(self.id.get(..SHORT_DIGITS))
            .unwrap_or(&self.id)
    }
}

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|it: char| !it.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Without an answer, the other clues decide, and the report says which.
fn attested(origin: &Origin, fetcher: &Fetcher) -> Option<String> {
    let of_npm = || {
        let address = Url::parse(origin.commit.attestations.as_ref()?).ok()?;
        let key = CacheKey::of_address(&address);
        if let known @ Some(_) = fetcher.cache.recall(&key) {
            return known;
        }
        let page =
            (!fetcher.options.offline).then(|| fetcher.client().page(&address, "application/json"));
        let commit = provenance::commit_of_npm(&page?.ok()?.body)?;
        // A failure only costs a request next time.
        fetcher.cache.remember(&key, &commit).ok();
        Some(commit)
    };
    origin.commit.attested.clone().or_else(of_npm)
}

fn packed_by_cargo(package: &Package) -> Option<String> {
    let text = read_text(package.entry(&".cargo_vcs_info.json".into())?).ok()?;
    let json: serde_json::Value = serde_json::from_str(text.as_str()).ok()?;
    json["git"]["sha1"].as_str().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_for_the_version_and_for_no_other_package() {
        let clues = Clues::new(
            Ecosystem::of_prefix("npm").unwrap(),
            "@tool/h2-core",
            Some("1.2.0"),
        );
        for tag in [
            "1.2.0",
            "v1.2",
            "rel_1_2_0",
            "@tool/h2-core@1.2.0",
            "h2-core-v1.2.0",
            "h2-core/v1.2.0",
        ] {
            assert!(clues.rank(tag).is_some(), "{tag}");
        }
        for tag in [
            "v11.2.0",
            "v0.1.2",
            "v1.2.0-rc.1",
            "@tool/cli@1.2.0",
            "v1.2.0.1",
        ] {
            assert_eq!(clues.rank(tag), None, "{tag}");
        }
        assert!(clues.rank("h2-core@1.2.0") < clues.rank("v1.2.0"));
    }
}

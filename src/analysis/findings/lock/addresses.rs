//! Addresses that lead somewhere other than the archive that is shown.

use std::collections::HashSet;

use url::Url;

use super::Proof;
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{Artifact, Bump, Claim, Locked};
use crate::fetch::{self, without_secrets};

pub fn changed(
    bump: &Bump,
    own_addresses: impl FnOnce() -> Result<Vec<String>>,
) -> Option<Finding> {
    let places = bump.address_drift()?;
    let locked = bump.published().new?;
    // Tools put in the addresses of the configured registry, by a setting.
    let is_own = |own: Vec<String>| {
        locked
            .artifacts
            .iter()
            .all(|artifact| foreign_address(artifact, locked, &own).is_none())
    };
    if places.old.is_empty() && locked.indexes.is_empty() && own_addresses().is_ok_and(is_own) {
        return None;
    }
    Some(Finding::new(
        Rule::AddressChanged,
        Severity::Medium,
        describe_move(&places),
    ))
}

/// Names only the places that came or went.
fn describe_move(places: &Pair<Vec<String>>) -> String {
    let sets = places
        .as_ref()
        .map(|places| places.iter().collect::<HashSet<_>>());
    let Pair { old, new } = places.as_ref().map(|places| {
        let one_sided = places
            .iter()
            .filter(|place| !sets.old.contains(place) || !sets.new.contains(place));
        one_sided
            .map(|place| without_secrets(place))
            .collect::<Vec<_>>()
            .join(" and ")
    });
    match (old.as_str(), new.as_str()) {
        ("", _) if places.old.is_empty() => {
            format!("The lockfile's address changed from the default registry to {new}.")
        }
        ("", "") => "The lockfile's addresses changed their order.".to_owned(),
        ("", _) => format!("The lockfile's addresses now include {new}."),
        (_, "") => format!("The lockfile's addresses no longer include {old}."),
        _ => format!("The lockfile's address changed from {old} to {new}."),
    }
}

/// An address matters only where no hash ties the entry to an archive of the registry's.
pub fn unverified(
    bump: &Bump,
    proof: &Proof,
    own_addresses: impl FnOnce() -> Result<Vec<String>>,
) -> Option<Finding> {
    let locked = bump.published().new?;
    let anywhere = [Artifact::default()];
    let artifacts = if locked.artifacts.is_empty() {
        &anywhere[..]
    } else {
        &locked.artifacts
    };
    let known = KnownFiles::of(proof);
    let mut untied: Vec<&Artifact> = artifacts
        .iter()
        .filter(|artifact| !known.has(artifact))
        .collect();

    if let Some(other) = untied
        .iter()
        .find(|artifact| artifact.claim == Claim::OtherRelease)
    {
        let message = format!(
            "The lockfile installs {}, which names another package or version, and no hash ties it to what is shown.",
            without_secrets(other.address.as_deref()?)
        );
        return Some(Finding::new(
            Rule::UnverifiedAddress,
            Severity::High,
            message,
        ));
    }
    if let Some(name) = untied
        .iter()
        .find_map(|artifact| known.contradicted(artifact))
    {
        let message = format!(
            "The registry's {name} does not have the lockfile's hash, so what is shown is not what the lockfile installs."
        );
        return Some(Finding::new(Rule::HashMismatch, Severity::High, message));
    }
    // A hash that could not be checked is told by the failure to fetch.
    untied.retain(|artifact| artifact.hashes.is_empty() || !proof.digests.new.is_empty());
    untied.retain(|artifact| artifact.address.is_some() || !locked.indexes.is_empty());
    if untied.is_empty() {
        return None;
    }
    let own = own_addresses();
    let foreign = untied.iter().find_map(|artifact| {
        foreign_address(artifact, locked, own.as_deref().unwrap_or_default())
    })?;
    let mut message = format!(
        "The lockfile installs from {}, which is not known to be your registry's copy, and no hash ties it to what is shown.",
        without_secrets(foreign)
    );
    if let Err(error) = own {
        message += &format!(" Your registry could not be found out: {}.", error.message);
    }
    Some(Finding::new(
        Rule::UnverifiedAddress,
        Severity::Medium,
        message,
    ))
}

/// The archive that was fetched, and the others that the registry lists for its release.
struct KnownFiles<'a> {
    hashes: HashSet<Checksum>,
    /// With each, the hash that the registry gives for it.
    names: Vec<(&'a str, Option<Checksum>)>,
}

impl<'a> KnownFiles<'a> {
    fn of(proof: &'a Proof) -> Self {
        let names: Vec<_> = proof
            .offers
            .iter()
            .map(|offer| (offer.name.as_str(), offer.listed_hash()))
            .collect();
        let published = names.iter().filter_map(|(_, hash)| hash.clone());
        KnownFiles {
            hashes: proof.digests.new.iter().cloned().chain(published).collect(),
            names,
        }
    }

    /// Its name, if the registry lists that file with none of its hashes.
    fn contradicted(&self, artifact: &Artifact) -> Option<String> {
        let own = file_name(artifact)?;
        let kind = artifact.hashes.first()?.algorithm;
        let differs = |hash: &Checksum| hash.algorithm == kind && !artifact.hashes.contains(hash);
        self.names
            .iter()
            .any(|(name, hash)| *name == own && hash.as_ref().is_some_and(differs))
            .then_some(own)
    }

    fn has(&self, artifact: &Artifact) -> bool {
        let Some(first) = artifact.hashes.first() else {
            return false;
        };
        if artifact
            .hashes
            .iter()
            .all(|hash| self.hashes.contains(hash))
        {
            return true;
        }
        // A file for another platform, which a registry that publishes no such hash at least lists.
        let file_name = file_name(artifact);
        self.names.iter().any(|(name, hash)| {
            Some(*name) == file_name.as_deref()
                && hash
                    .as_ref()
                    .is_none_or(|hash| hash.algorithm != first.algorithm)
        })
    }
}

fn file_name(artifact: &Artifact) -> Option<String> {
    Some(fetch::file_name(
        &Url::parse(artifact.address.as_deref()?).ok()?,
    ))
}

fn foreign_address<'a>(
    artifact: &'a Artifact,
    locked: &'a Locked,
    own: &[String],
) -> Option<&'a str> {
    let own: Vec<String> = own.iter().map(|address| as_folder(address)).collect();
    if let Some(index) = locked
        .indexes
        .iter()
        .find(|index| !own.contains(&as_folder(index)))
    {
        return Some(index);
    }
    let address = artifact.address.as_deref()?;
    // An index keeps its files anywhere on its host. A registry of single archives keeps them below itself.
    let is_below = |registry: &String| match (Url::parse(registry), Url::parse(address)) {
        (Ok(registry), Ok(address)) => {
            registry.origin() == address.origin()
                && (!locked.indexes.is_empty() || address.path().starts_with(registry.path()))
        }
        _ => false,
    };
    (artifact.claim != Claim::ThisRelease || !own.iter().any(is_below)).then_some(address)
}

fn as_folder(address: &str) -> String {
    format!("{}/", without_secrets(address).trim_end_matches('/'))
}

//! Files that a lockfile accepts, and that were not published with their release.

use std::collections::BTreeSet;

use super::Proof;
use crate::analysis::findings::{Finding, Rule, Severity};
use crate::base::checksum::Checksum;
use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::ecosystem::lockfile::{Artifact, Bump, Locked};
use crate::ecosystem::registry::Offer;

/// The builds of one release are uploaded within days. Wheels for a new Python come months later, and are new code too.
const LATE_DAYS: i64 = 14;

/// The files that an entry lets an installer take.
#[derive(Default, PartialEq, Eq)]
pub struct Accepted {
    pub names: BTreeSet<String>,
    /// Hashes that the registry is shown not to have.
    pub unlisted: BTreeSet<Checksum>,
    /// Hashes of a kind that the registry does not list.
    pub unknown: BTreeSet<Checksum>,
}

impl Accepted {
    /// Held against the new side's archive and files.
    pub fn of(locked: &Locked, proof: &Proof) -> Self {
        let mut accepted = Accepted::default();
        let listed: Vec<(&String, Option<Checksum>)> = proof
            .offers
            .iter()
            .map(|offer| (&offer.name, offer.listed_hash()))
            .collect();
        if !locked.is_hashed() {
            accepted
                .names
                .extend(proof.offers.iter().map(|offer| offer.name.clone()));
            accepted.names.insert(proof.file_name.clone());
        }
        for hash in locked.hashes() {
            let is_same = |(_, own): &&(&String, Option<Checksum>)| own.as_ref() == Some(hash);
            let may_be_it = |(name, own): &(&String, Option<Checksum>)| {
                **name != proof.file_name
                    && own
                        .as_ref()
                        .is_none_or(|own| own.algorithm != hash.algorithm)
            };
            if proof.digests.new.contains(hash) {
                accepted.names.insert(proof.file_name.clone());
            } else if let Some((name, _)) = listed.iter().find(is_same) {
                accepted.names.insert(String::clone(name));
            } else if listed.iter().any(may_be_it) {
                accepted.unknown.insert(hash.clone());
            } else {
                accepted.unlisted.insert(hash.clone());
            }
        }
        accepted
    }

    pub fn count(&self) -> usize {
        self.names.len() + self.unlisted.len() + self.unknown.len()
    }
}

/// Of a release that stays, only what it newly accepts counts.
pub fn find(bump: &Bump, proof: &Proof) -> Vec<Finding> {
    let accepted = |side: Side| Some(Accepted::of(bump.published()[side]?, proof));
    let Some(new) = accepted(Side::New) else {
        return Vec::new();
    };
    let old = accepted(Side::Old)
        .filter(|_| bump.is_in_place())
        .unwrap_or_default();
    let is_new =
        |offer: &&Offer| new.names.contains(&offer.name) && !old.names.contains(&offer.name);
    let unlisted = new.unlisted.difference(&old.unlisted).count();
    let findings = [
        // An entry that accepts no listed file has a mismatch instead.
        (unlisted > 0 && !new.names.is_empty()).then(|| unlisted_files(unlisted)),
        misnamed_file(bump, proof),
        late_files(&proof.offers, proof.offers.iter().filter(is_new)),
    ];
    findings.into_iter().flatten().collect()
}

fn unlisted_files(count: usize) -> Finding {
    let message = format!(
        "The lockfile also accepts {} that the registry does not list, which no rule could check.",
        counted(count, "file")
    );
    Finding::new(Rule::UnlistedFile, Severity::Medium, message)
}

/// An installer chooses by the lockfile's names, so a wheel with other tags can make it build the sdist.
fn misnamed_file(bump: &Bump, proof: &Proof) -> Option<Finding> {
    let Pair { old, new } = bump.published();
    let is_new = |file: &&Artifact| old.is_none_or(|old| !old.artifacts.contains(file));
    new?.artifacts.iter().filter(is_new).find_map(|file| {
        let name = file.name.as_ref()?;
        let has_hash = |offer: &&Offer| {
            file.hashes.iter().any(|hash| {
                offer.listed_hash().as_ref() == Some(hash)
                    || (offer.name == proof.file_name && proof.digests.new.contains(hash))
            })
        };
        let listed: Vec<&Offer> = proof.offers.iter().filter(has_hash).collect();
        let is_misnamed = !listed.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let message = format!(
            "The lockfile has {} under the name {name}, so an installer may take another file than the one that was read.",
            listed.first().filter(|_| is_misnamed)?.name
        );
        Some(Finding::new(Rule::UnlistedFile, Severity::High, message))
    })
}

fn late_files<'a>(all: &[Offer], accepted: impl Iterator<Item = &'a Offer>) -> Option<Finding> {
    let released = all
        .iter()
        .filter_map(|offer| offer.publication.date)
        .min()?;
    let delay = |offer: &'a Offer| {
        let days = offer.publication.date?.duration_since(released).as_hours() / 24;
        (days > LATE_DAYS).then_some((days, &offer.name))
    };
    let late: BTreeSet<(i64, &String)> = accepted.filter_map(delay).collect();
    let (days, name) = late.last()?;
    let mut message = format!("{name} was uploaded {days} days after the release.");
    if late.len() > 1 {
        message += &format!(" {} came late too.", counted(late.len() - 1, "more file"));
    }
    Some(Finding::new(Rule::LateFile, Severity::Medium, message))
}

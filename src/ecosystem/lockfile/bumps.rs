//! Pairs the entries of two lockfiles.

use std::collections::BTreeMap;

use super::locked::{Locked, Supplier};
use crate::base::checksum::Checksum;
use crate::base::side::{Pair, Side};
use crate::ecosystem::Ecosystem;

/// A package that the lockfiles disagree on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bump {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub locked: Pair<Option<Locked>>,
}

/// A change that a version number does not explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drift {
    HashReplaced,
    HashAdded,
    HashDropped,
    Address,
}

/// In order of name.
pub fn bumps(lockfiles: Pair<Vec<Locked>>) -> Vec<Bump> {
    let mut packages: BTreeMap<(String, &str), Pair<Vec<Locked>>> = BTreeMap::new();
    for (side, lockfile) in Side::BOTH.into_iter().zip(lockfiles) {
        for locked in lockfile {
            let name = locked.ecosystem.normal_name(&locked.name);
            let versions = &mut packages
                .entry((name, locked.ecosystem.prefix()))
                .or_default()[side];
            if !versions.contains(&locked) {
                versions.push(locked);
            }
        }
    }
    let bump = |locked: Pair<Option<Locked>>| {
        let named = locked.as_ref().map(Option::as_ref).newest()?;
        Some(Bump {
            ecosystem: named.ecosystem,
            name: named.name.clone(),
            locked,
        })
    };
    packages
        .into_values()
        .flat_map(pair_versions)
        .filter_map(bump)
        .collect()
}

fn is_same_release(one: &Locked, other: &Locked) -> bool {
    let is_same_place = one.source == Supplier::Registry || one.addresses == other.addresses;
    one.source == other.source
        && is_same_place
        && one.ecosystem.version(&one.version) == other.ecosystem.version(&other.version)
}

/// How many of their first numbers two versions share.
fn closeness(one: &Locked, other: &Locked) -> usize {
    one.version
        .split('.')
        .zip(other.version.split('.'))
        .take_while(|(one, other)| one == other)
        .count()
}

fn pair_versions(mut versions: Pair<Vec<Locked>>) -> Vec<Pair<Option<Locked>>> {
    for side in Side::BOTH {
        versions[side].sort_by_cached_key(|locked| locked.ecosystem.version(&locked.version));
    }
    let Pair {
        old: olds,
        new: news,
    } = &versions;
    let mut pairs = Vec::new();
    let (kept, mut arrived): (Vec<&Locked>, Vec<&Locked>) = news
        .iter()
        .partition(|new| olds.iter().any(|old| is_same_release(old, new)));
    for new in kept {
        let same: Vec<&Locked> = olds
            .iter()
            .filter(|old| is_same_release(old, new))
            .collect();
        if same
            .iter()
            .all(|old| !drifts(Pair::new(old, new)).is_empty())
        {
            pairs.push(Pair::new(same.first().copied(), Some(new)));
        }
    }
    let mut gone: Vec<&Locked> = olds
        .iter()
        .filter(|old| !news.iter().any(|new| is_same_release(old, new)))
        .collect();
    // The closest versions first; among equals, the newest with the newest.
    for shared in (0..=3).rev() {
        for index in (0..arrived.len()).rev() {
            if let Some(partner) = gone
                .iter()
                .rposition(|old| closeness(old, arrived[index]) >= shared)
            {
                pairs.push(Pair::new(
                    Some(gone.remove(partner)),
                    Some(arrived.remove(index)),
                ));
            }
        }
    }
    // One more version of a package that is in use is best read against the nearest one.
    let nearest = |new: &Locked| {
        olds.iter()
            .filter(|old| old.source == Supplier::Registry)
            .max_by_key(|old| closeness(old, new))
    };
    pairs.extend(
        arrived
            .into_iter()
            .map(|new| Pair::new(nearest(new), Some(new))),
    );
    pairs.extend(gone.into_iter().map(|old| Pair::new(Some(old), None)));
    pairs.sort_by_cached_key(|pair| {
        pair.newest()
            .map(|locked| locked.ecosystem.version(&locked.version))
    });
    pairs
        .into_iter()
        .map(|pair| pair.map(Option::<&Locked>::cloned))
        .collect()
}

impl Bump {
    /// Whether the new lockfile has it, from a registry.
    pub fn is_reviewable(&self) -> bool {
        self.locked
            .new
            .as_ref()
            .is_some_and(|new| new.source == Supplier::Registry)
    }

    /// The sides that can be fetched.
    pub fn published(&self) -> Pair<Option<&Locked>> {
        self.locked.as_ref().map(|locked| {
            locked
                .as_ref()
                .filter(|locked| locked.source == Supplier::Registry)
        })
    }

    pub fn drifts(&self) -> Vec<Drift> {
        self.locked
            .as_ref()
            .map(Option::as_ref)
            .both()
            .map(drifts)
            .unwrap_or_default()
    }
}

fn drifts(locked: Pair<&Locked>) -> Vec<Drift> {
    if locked
        .into_iter()
        .any(|locked| locked.source != Supplier::Registry)
    {
        return Vec::new();
    }
    let is_same_release = is_same_release(locked.old, locked.new);
    // Another version has another address, but should have the same host.
    let places = locked.map(|locked| {
        if is_same_release {
            addresses(locked)
        } else {
            hosts(locked)
        }
    });
    let is_moved = match locked.map(|locked| locked.addresses.is_empty()) {
        Pair { new: true, .. } => false,
        Pair { old: true, .. } => !locked.new.may_omit_address,
        _ => places.differs(),
    };
    let mut drifts = Vec::from_iter(hash_drift(locked).filter(|_| is_same_release));
    if is_moved {
        drifts.push(Drift::Address);
    }
    drifts
}

fn addresses(locked: &Locked) -> Vec<&str> {
    locked.addresses.iter().map(String::as_str).collect()
}

fn hosts(locked: &Locked) -> Vec<&str> {
    locked
        .addresses
        .iter()
        .filter_map(|address| address.split('/').nth(2))
        .collect()
}

fn hash_drift(locked: Pair<&Locked>) -> Option<Drift> {
    // A hash of a new kind replaces nothing.
    let lacks = |holder: &Locked, hash: &Checksum| {
        holder
            .hashes
            .iter()
            .any(|own| own.algorithm == hash.algorithm)
            && !holder.hashes.contains(hash)
    };
    let has_new = locked.new.hashes.iter().any(|hash| lacks(locked.old, hash));
    let has_lost = locked.old.hashes.iter().any(|hash| lacks(locked.new, hash));
    // Yarn puts the version of its packing before the hash.
    let others = locked.map(|locked| {
        locked
            .other_hash
            .as_deref()
            .map(|hash| hash.split_once('/').unwrap_or(("", hash)))
    });
    let is_other_replaced = others
        .both()
        .is_some_and(|both| both.old.0 == both.new.0 && both.differs());
    if (has_new && has_lost) || is_other_replaced {
        Some(Drift::HashReplaced)
    } else if has_new {
        Some(Drift::HashAdded)
    } else {
        (locked.new.hashes.is_empty() && !locked.old.hashes.is_empty())
            .then_some(Drift::HashDropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(old: &[&str], new: &[&str]) -> Vec<String> {
        let lockfiles = Pair::new(old, new).map(|versions| {
            versions
                .iter()
                .map(|version| Locked::new(Ecosystem::of_prefix("npm").unwrap(), "x", version))
                .collect()
        });
        let version =
            |locked: Option<Locked>| locked.map_or("none".to_owned(), |locked| locked.version);
        bumps(lockfiles)
            .into_iter()
            .map(|bump| format!("{} {}", version(bump.locked.old), version(bump.locked.new)))
            .collect()
    }

    #[test]
    fn several_versions_pair_with_their_nearest() {
        assert_eq!(
            paired(&["1.0.0", "2.0.0"], &["2.1.0", "1.5.0"]),
            ["1.0.0 1.5.0", "2.0.0 2.1.0"]
        );
        assert_eq!(
            paired(&["1.0.0", "2.0.0"], &["1.0.0", "3.0.0"]),
            ["2.0.0 3.0.0"]
        );
        assert_eq!(
            paired(&["0.3.1", "0.4.0"], &["0.3.2"]),
            ["0.3.1 0.3.2", "0.4.0 none"]
        );
        assert_eq!(paired(&["1.0.0"], &["1.0.0", "2.0.0"]), ["1.0.0 2.0.0"]);
        assert_eq!(paired(&[], &["1.0.0", "1.0.0"]), ["none 1.0.0"]);
    }
}

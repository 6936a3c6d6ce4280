//! Changes to an entry that no new version number explains.

use std::collections::BTreeSet;

use super::locked::{Locked, Supplier};
use crate::base::checksum::Checksum;
use crate::base::side::Pair;
use crate::ecosystem::registry::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashDrift {
    /// One of the same kind took its place.
    Replaced,
    /// One more archive is accepted.
    Added,
    /// One of another kind took its place, which may or may not be of the same archive.
    OtherKind,
    Dropped,
    /// Some files keep their hashes, but one that has none is accepted too.
    UnhashedFile,
    /// No archive could have shown that this one was right.
    SealDropped,
}

/// Whether two entries for one release may install different things, or from somewhere else.
pub fn matters(locked: Pair<&Locked>) -> bool {
    // A file that was not read is never known to be the same.
    let is_unread = locked.new.supplier == Supplier::Include || locked.new.unread_file().is_some();
    let is_unchecked = !locked.new.is_hashed()
        && (locked.old.artifacts != locked.new.artifacts
            || locked.old.indexes != locked.new.indexes);
    is_unread
        || is_unchecked
        || locked
            .map(|locked| {
                (
                    locked.demands.form == Some(Form::Source),
                    locked.demands.is_literal,
                )
            })
            .differs()
        || locked.old.local_files != locked.new.local_files
        || locked.map(Locked::accepted_files).differs()
        || of_hashes(locked).is_some()
        || of_addresses(locked).is_some()
}

fn is_same_version(locked: Pair<&Locked>) -> bool {
    locked.old.is_namesake_of(locked.new)
        && !locked
            .map(|locked| locked.ecosystem.version(&locked.version))
            .differs()
}

/// Whether both sides ought to be the same bytes.
fn is_same_release(locked: Pair<&Locked>) -> bool {
    let is_same_place = locked.old.place == locked.new.place;
    is_same_version(locked)
        && match (locked.old.supplier, locked.new.supplier) {
            (Supplier::Registry, Supplier::Registry) => true,
            (Supplier::Url, Supplier::Url) => is_same_place || !locked.new.version.is_empty(),
            (Supplier::Git, Supplier::Git) => is_same_place,
            _ => false,
        }
}

pub fn of_hashes(locked: Pair<&Locked>) -> Option<HashDrift> {
    if !is_same_release(locked) {
        return None;
    }
    let Pair { old, new } = locked.map(Locked::hashes);
    let has_kind = |hashes: &BTreeSet<&Checksum>, hash: &Checksum| {
        hashes.iter().any(|own| own.algorithm == hash.algorithm)
    };
    if old.is_empty() {
        of_seals(locked)
    } else if new.is_empty() {
        Some(HashDrift::Dropped)
    } else if locked.old.is_hashed() && !locked.new.is_hashed() {
        Some(HashDrift::UnhashedFile)
    } else if new.is_subset(&old) {
        None
    } else if old.is_subset(&new) {
        Some(HashDrift::Added)
    } else if new.difference(&old).any(|hash| has_kind(&old, hash)) {
        Some(HashDrift::Replaced)
    } else {
        Some(HashDrift::OtherKind)
    }
}

fn of_seals(locked: Pair<&Locked>) -> Option<HashDrift> {
    let old = locked.old.seal.as_ref()?;
    match &locked.new.seal {
        None => locked
            .new
            .hashes()
            .is_empty()
            .then_some(HashDrift::SealDropped),
        Some(new) => {
            // A tool moves a seal only to the scheme that its file declares.
            let is_replaced = if old.scheme == new.scheme {
                old.digest != new.digest
            } else {
                !new.is_current
            };
            is_replaced.then_some(HashDrift::Replaced)
        }
    }
}

pub fn of_addresses(locked: Pair<&Locked>) -> Option<Pair<Vec<String>>> {
    let places = locked.map(places);
    // Tools leave out the addresses of the configured registry, by a setting.
    let is_moved = if places.new.is_empty() {
        false
    } else if places.old.is_empty() {
        !locked.new.indexes.is_empty()
            || (is_same_version(locked) && !has_several_files(locked.new))
    } else if is_same_version(locked) {
        places.differs()
    } else {
        places
            .as_ref()
            .map(|places| {
                places
                    .iter()
                    .map(|place| origin(place))
                    .collect::<BTreeSet<_>>()
            })
            .differs()
    };
    is_moved.then_some(places)
}

/// Its indexes, and where its archives lie. Of a release with many files only the hosts count.
fn places(locked: &Locked) -> Vec<String> {
    let addresses = locked
        .artifacts
        .iter()
        .filter_map(|artifact| artifact.address.as_deref());
    let addresses: BTreeSet<&str> = addresses
        .map(|address| {
            if has_several_files(locked) {
                origin(address)
            } else {
                address
            }
        })
        .collect();
    locked
        .indexes
        .iter()
        .map(String::as_str)
        .chain(addresses)
        .map(str::to_owned)
        .collect()
}

fn has_several_files(locked: &Locked) -> bool {
    locked
        .ecosystem
        .registry()
        .is_some_and(|registry| registry.has_several_files())
}

/// Up to the slash after the host.
fn origin(address: &str) -> &str {
    address
        .match_indices('/')
        .nth(2)
        .map_or(address, |(slash, _)| &address[..slash])
}

//! All that two lockfiles disagree on: the bumps, and whatever else differs.

use std::collections::{BTreeMap, HashMap};

use super::bump::Bump;
use super::differences::{self, Difference};
use super::locked::{Locked, Supplier};
use super::reading::{LockEntry, Lockfile, Passage, nested_key};
use super::{pairing, redirects};
use crate::base::side::{Pair, Side};

#[derive(Default)]
pub struct LockChange {
    /// In order of name.
    pub bumps: Vec<Bump>,
    /// What differs besides, such as ranges, markers and fields that are not understood.
    pub others: Vec<Difference>,
}

/// Only entries that agree in all of this can succeed each other.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lineage {
    name: String,
    ecosystem: &'static str,
    /// Set for what stands beside a package and never in its place.
    companion: Option<Supplier>,
}

impl Lineage {
    fn of(locked: &Locked) -> Self {
        let is_companion = matches!(
            locked.supplier,
            Supplier::Bundled | Supplier::Patch | Supplier::Setting | Supplier::Include
        );
        Lineage {
            name: locked.ecosystem.normal_name(&locked.name),
            ecosystem: locked.ecosystem.prefix(),
            companion: is_companion.then_some(locked.supplier),
        }
    }
}

impl LockChange {
    pub fn between(lockfiles: Pair<&Lockfile>) -> Self {
        let mut lineages: BTreeMap<Lineage, Pair<Vec<&LockEntry>>> = BTreeMap::new();
        for side in Side::BOTH {
            for entry in &lockfiles[side].entries {
                lineages.entry(Lineage::of(&entry.locked)).or_default()[side].push(entry);
            }
        }
        let mut bumps = Vec::new();
        let mut unexplained: Pair<Vec<&Passage>> =
            lockfiles.map(|lockfile| lockfile.rest.iter().collect());
        for entries in lineages.values() {
            let paired = pairing::pair(entries.as_ref().map(Vec::as_slice));
            for side in Side::BOTH {
                let staying = entries[side]
                    .iter()
                    .filter(|entry| !paired.one_sided[side].contains(&entry.locked));
                unexplained[side].extend(staying.flat_map(|entry| &entry.passages));
            }
            bumps.extend(paired.bumps);
        }
        redirects::add(
            &mut bumps,
            lockfiles.map(|lockfile| lockfile.bindings.as_slice()),
        );
        let standings = lockfiles.map(|lockfile| lockfile.needs.standings());
        for bump in &mut bumps {
            let sides = Pair::from_fn(|side| {
                bump.locked[side]
                    .as_ref()
                    .map(|locked| standings[side].of(locked))
            });
            bump.standing = sides.newest().unwrap_or_default();
        }
        LockChange {
            bumps,
            others: differences::between(unexplained),
        }
    }

    /// The changes of several lockfiles, each with its path. A bump that they share is there once.
    pub fn joined(changes: Vec<(String, LockChange)>) -> Self {
        let mut all = LockChange::default();
        let mut positions = HashMap::new();
        for (path, change) in changes {
            for bump in change.bumps {
                let position = *positions
                    .entry(bump.locked.clone())
                    .or_insert(all.bumps.len());
                if position == all.bumps.len() {
                    all.bumps.push(bump);
                }
                all.bumps[position].lockfiles.push(path.clone());
            }
            all.others
                .extend(change.others.into_iter().map(|other| Difference {
                    key: nested_key(&path, &other.key),
                    ..other
                }));
        }
        all.bumps.sort_by(|one, other| one.name.cmp(&other.name));
        all
    }

    /// Whether the two files mean the same.
    pub fn is_empty(&self) -> bool {
        self.bumps.is_empty() && self.others.is_empty()
    }
}

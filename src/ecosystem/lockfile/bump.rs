//! A package that two lockfiles disagree on.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use super::drift::{self, HashDrift};
use super::fields::{Consequence, FieldChange, Fields};
use super::locked::{Locked, Supplier};
use super::needs::Standing;
use super::resolutions::Resolutions;
use super::tree::nested_key;
use super::versions::ReleaseId;
use crate::base::side::Pair;
use crate::ecosystem::Ecosystem;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bump {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub locked: Pair<Option<Locked>>,
    pub succession: Succession,
    pub standing: Standing,
    /// Those that have it, where several are compared at once.
    pub lockfiles: Vec<String>,
    /// How its entries differ, besides the archive that they stand for.
    pub changes: BTreeSet<FieldChange>,
    /// Those of each new entry. A release may be locked at several places.
    pub fields: BTreeSet<Fields>,
    /// Set if the installer also takes what the lockfile does not pin.
    pub pins: Option<Arc<Pins>>,
    /// Those of each lockfile that has it.
    pub resolutions: Vec<Arc<Pair<Resolutions>>>,
    /// Which of a Python release's wheels to read, where several platforms are asked for.
    pub platform: Option<String>,
}

/// The normal names of the packages that each side has a line for.
pub type Pins = Pair<BTreeSet<String>>;

/// What becomes of the old side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Succession {
    Replaced,
    /// It stays, and the new one joins it.
    Beside,
    /// Both were in the file and both stay, but something that used the old one now gets the new.
    Switched,
}

impl Bump {
    /// `None` if neither side is there.
    pub fn new(old: Option<&Locked>, new: Option<&Locked>, succession: Succession) -> Option<Self> {
        let named = new.or(old)?;
        Some(Bump {
            ecosystem: named.ecosystem,
            name: named.name.clone(),
            locked: Pair::new(old.cloned(), new.cloned()),
            succession,
            standing: Standing::default(),
            lockfiles: Vec::new(),
            changes: BTreeSet::new(),
            fields: BTreeSet::new(),
            pins: None,
            resolutions: Vec::new(),
            platform: None,
        })
    }

    /// `other` is of one more copy of the same releases, or of another lockfile.
    pub(super) fn take_in(&mut self, other: Bump) {
        self.changes.extend(other.changes);
        self.fields.extend(other.fields);
        self.resolutions.extend(other.resolutions);
        self.standing.take_in(other.standing);
        // A package is left unpinned if either file leaves it so.
        self.pins = match (self.pins.take(), other.pins) {
            (Some(own), Some(other)) => Some(Arc::new(Pair::new(
                &own.old | &other.old,
                &own.new & &other.new,
            ))),
            (own, other) => own.or(other),
        };
    }

    /// Bumps of two lockfiles that agree in this are reviewed and approved as one.
    pub(super) fn identity(&self) -> impl Hash + Eq + use<> {
        (
            self.locked.clone(),
            self.changes.clone(),
            self.fields.clone(),
        )
    }

    /// Whether both sides are one release.
    pub fn is_in_place(&self) -> bool {
        self.sides()
            .both()
            .is_some_and(|locked| !locked.map(ReleaseId::of).differs())
    }

    /// Whether the same bytes are just installed in more cases.
    pub(super) fn only_widens(&self) -> bool {
        let is_of_scope = |change: &FieldChange| {
            matches!(
                change.consequence,
                Consequence::Harmless | Consequence::Widens
            )
        };
        self.is_in_place()
            && self.changes.iter().all(is_of_scope)
            && self.sides().both().is_some_and(|it| !drift::matters(it))
    }

    /// For another package's row.
    pub(super) fn changes_under_its_name(&self) -> Vec<FieldChange> {
        let version = self.sides().newest().map_or("", |locked| &locked.version);
        let named = |change: &FieldChange| FieldChange {
            key: nested_key(&format!("{} {version}", self.name), &change.key),
            consequence: Consequence::Unknown,
            ..change.clone()
        };
        self.changes.iter().map(named).collect()
    }

    pub fn sides(&self) -> Pair<Option<&Locked>> {
        self.locked.as_ref().map(Option::as_ref)
    }

    /// Whether the new lockfile has it, from a registry.
    pub fn is_reviewable(&self) -> bool {
        self.published().new.is_some()
    }

    /// The sides that can be fetched.
    pub fn published(&self) -> Pair<Option<&Locked>> {
        self.sides()
            .map(|locked| locked.filter(|locked| locked.supplier == Supplier::Registry))
    }

    /// Whether no version of it is left.
    pub fn is_gone(&self) -> bool {
        let name = self.ecosystem.normal_name(&self.name);
        self.locked.new.is_none() && self.resolutions.iter().all(|it| !it.new.has(&name))
    }

    /// Whether a name now leads to another package.
    pub fn is_other_package(&self) -> bool {
        self.sides()
            .both()
            .is_some_and(|locked| !locked.old.is_namesake_of(locked.new))
    }

    /// `None` for what can be reviewed, or is removed.
    pub fn why_not_reviewed(&self) -> Option<&str> {
        let Pair { old, new } = self.sides();
        match (old.map(|old| old.supplier), new?.supplier) {
            // A folder that takes a published package's place may be anyone's copy.
            (Some(Supplier::Registry | Supplier::Unpinned), Supplier::Workspace) => {
                Some("it comes from a local path")
            }
            _ => new?.why_not_reviewed(),
        }
    }

    pub fn hash_drift(&self) -> Option<HashDrift> {
        drift::of_hashes(self.sides().both()?)
    }

    /// Where each side is said to come from, if that differs in more than a new version explains.
    pub fn address_drift(&self) -> Option<Pair<Vec<String>>> {
        drift::of_addresses(self.published().both()?)
    }
}

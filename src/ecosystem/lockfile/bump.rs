//! A package that two lockfiles disagree on.

use super::drift::{self, HashDrift};
use super::locked::{Locked, Supplier};
use super::needs::Standing;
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
}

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
    pub(super) fn new(
        old: Option<&Locked>,
        new: Option<&Locked>,
        succession: Succession,
    ) -> Option<Self> {
        let named = new.or(old)?;
        Some(Bump {
            ecosystem: named.ecosystem,
            name: named.name.clone(),
            locked: Pair::new(old.cloned(), new.cloned()),
            succession,
            standing: Standing::default(),
            lockfiles: Vec::new(),
        })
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

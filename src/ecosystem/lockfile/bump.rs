//! A package that two lockfiles disagree on.

use super::drift::{self, HashDrift};
use super::locked::{Locked, Supplier};
use crate::base::side::Pair;
use crate::ecosystem::Ecosystem;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bump {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub locked: Pair<Option<Locked>>,
    pub succession: Succession,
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

    pub fn hash_drift(&self) -> Option<HashDrift> {
        drift::of_hashes(self.sides().both()?)
    }

    /// Where each side is said to come from, if that differs in more than a new version explains.
    pub fn address_drift(&self) -> Option<Pair<Vec<String>>> {
        drift::of_addresses(self.published().both()?)
    }
}

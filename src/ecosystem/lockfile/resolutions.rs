//! Which release each locked package gets for the names that it imports.

use std::collections::HashMap;

use super::locked::Supplier;
use super::reading::{Dependent, Lockfile};
use crate::ecosystem::registry::Release;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Resolutions {
    /// By the name and version of the dependent. A release may be locked at several places.
    by_dependent: HashMap<(String, String), Vec<Resolved>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Resolved {
    name: String,
    /// `None` if it is not from a registry.
    release: Option<Release>,
}

impl Resolutions {
    pub fn of(lockfile: &Lockfile) -> Self {
        let mut resolutions = Resolutions::default();
        for edge in &lockfile.edges {
            let Dependent::Entry(user) = edge.user else {
                continue;
            };
            let [user, target] = [user, edge.target].map(|it| &lockfile.entries[it].locked);
            let release = Release::new(target.ecosystem, &target.name, &target.version).ok();
            let key = (user.name.clone(), user.version.clone());
            resolutions
                .by_dependent
                .entry(key)
                .or_default()
                .push(Resolved {
                    name: edge.name.clone(),
                    release: release.filter(|_| target.supplier == Supplier::Registry),
                });
        }
        resolutions
    }

    /// One for each copy of the dependent. `None` for what is not from a registry.
    pub fn of_import(&self, dependent: &Release, name: &str) -> Vec<Option<&Release>> {
        let key = (dependent.name.clone(), dependent.version.clone());
        let all = self.by_dependent.get(&key).into_iter().flatten();
        all.filter(|it| it.name == name)
            .map(|it| it.release.as_ref())
            .collect()
    }
}

//! Which release the project and each locked package get for the names that they import.

use std::collections::{HashMap, HashSet};

use super::locked::Supplier;
use super::reading::{Dependent, Lockfile};
use crate::base::side::Pair;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::registry::Release;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Resolutions {
    /// The normal names of all its packages.
    names: HashSet<String>,
    of_project: Vec<Resolved>,
    /// A release may be locked at several places, and then has a name several times.
    of_packages: HashMap<Release, Vec<Resolved>>,
    /// The packages that get a release, each with its name for it.
    users: HashMap<Release, Vec<(Release, String)>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Resolved {
    name: String,
    /// `None` if it is not from a registry.
    release: Option<Release>,
}

impl Resolutions {
    pub fn of(lockfile: &Lockfile) -> Self {
        let locked = |position: usize| &lockfile.entries[position].locked;
        let published = |position: usize| {
            let it = locked(position);
            let release = Release::new(it.ecosystem, &it.name, &it.version).ok();
            release.filter(|_| it.supplier == Supplier::Registry)
        };
        let entries = lockfile.entries.iter().map(|it| &it.locked);
        let mut all = Resolutions {
            names: entries
                .map(|it| it.ecosystem.normal_name(&it.name))
                .collect(),
            ..Resolutions::default()
        };
        for edge in &lockfile.edges {
            let resolved = Resolved {
                name: edge.name.clone(),
                release: published(edge.target),
            };
            match edge.user {
                Dependent::Entry(user) if locked(user).supplier != Supplier::Workspace => {
                    if let Some(user) = published(user) {
                        all.add(user, resolved);
                    }
                }
                Dependent::Entry(_) | Dependent::Project(_) => all.of_project.push(resolved),
            }
        }
        all
    }

    fn add(&mut self, user: Release, resolved: Resolved) {
        if let Some(release) = &resolved.release {
            let users = self.users.entry(release.clone()).or_default();
            users.push((user.clone(), resolved.name.clone()));
        }
        self.of_packages.entry(user).or_default().push(resolved);
    }

    /// Whether it has any version of the package with this normal name.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// One for each copy of the dependent. `None` for what is not from a registry.
    pub fn of_import(&self, dependent: &Release, name: &str) -> Vec<Option<&Release>> {
        let name = dependent.ecosystem.normal_name(name);
        let all = self.of_packages.get(dependent).into_iter().flatten();
        all.filter(|it| it.name == name)
            .map(|it| it.release.as_ref())
            .collect()
    }

    /// Every release that something gets by this name.
    pub fn named(&self, ecosystem: Ecosystem, name: &str) -> impl Iterator<Item = &Release> {
        let name = ecosystem.normal_name(name);
        let all = self.of_packages.values().flatten().chain(&self.of_project);
        all.filter(move |it| it.name == name)
            .filter_map(|it| it.release.as_ref())
    }

    /// False if the project gets another version of it. A project can also import what it does not declare.
    pub fn may_reach_project(&self, release: &Release) -> bool {
        let own = || self.of_project.iter();
        own().any(|it| it.release.as_ref() == Some(release))
            || own().all(|it| it.name != release.name)
    }

    /// The release, and all that it brings.
    pub fn brought_by<'a>(&'a self, release: &'a Release) -> HashSet<&'a Release> {
        let mut found = HashSet::from([release]);
        let mut waiting = vec![release];
        while let Some(user) = waiting.pop() {
            let imports = self.of_packages.get(user).into_iter().flatten();
            let releases = imports.filter_map(|it| it.release.as_ref());
            waiting.extend(releases.filter(|it| found.insert(it)));
        }
        found
    }

    fn users_of(&self, release: &Release) -> &[(Release, String)] {
        self.users.get(release).map_or(&[], Vec::as_slice)
    }

    /// The releases that stay and now get `moved` in place of another, directly or through others that stay.
    /// The nearest come first.
    pub fn staying_users<'a>(sides: &'a Pair<Self>, moved: &Release) -> Vec<&'a Release> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for (user, name) in sides.new.users_of(moved) {
            let before = sides.old.of_import(user, name);
            if before.iter().any(|it| *it != Some(moved)) && seen.insert(user) {
                found.push(user);
            }
        }
        let mut next = 0;
        while let Some(&staying) = found.get(next) {
            for (user, name) in sides.new.users_of(staying) {
                if sides.old.of_import(user, name).contains(&Some(staying)) && seen.insert(user) {
                    found.push(user);
                }
            }
            next += 1;
        }
        found
    }
}

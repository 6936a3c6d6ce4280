//! Who gets which entry, in the lockfiles of npm, yarn and bun. Each finds a name through the entries' sites.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::entry::split_name;
use crate::ecosystem::lockfile::tree::{members, written};
use crate::ecosystem::lockfile::{
    Dependent, FieldEffect, Fields, LockEntry, Locked, Lockfile, Purpose, SiteUser, Supplier,
};
use crate::ecosystem::manifest::names_a_place;
use crate::ecosystem::npm::NPM;

const MOST_NESTING: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    Peer,
    Development,
}

/// One dependency of a manifest or an entry.
pub struct Dependency<'a> {
    pub name: &'a str,
    pub range: String,
    pub need: Need,
}

/// What an installer does if the locked version is not in the range that asks for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnmetRange {
    ResolvesAgain,
    TakesTheLocked,
}

/// The position of the entry at each site.
pub struct Sites(HashMap<String, usize>);

/// An optional dependency overrides a required one, and a peer may be named only among the options for peers.
pub fn declared(table: &Value) -> Vec<Dependency<'_>> {
    let options = members(&table["peerDependenciesMeta"]).map(|(name, _)| (name, "*".to_owned()));
    let of_table = |key: &str| members(&table[key]).map(|(name, range)| (name, written(range)));
    let mut dependencies = BTreeMap::new();
    for (need, wanted) in [
        (Need::Required, Vec::from_iter(of_table("dependencies"))),
        (Need::Optional, of_table("optionalDependencies").collect()),
        (
            Need::Peer,
            options.chain(of_table("peerDependencies")).collect(),
        ),
        (Need::Development, of_table("devDependencies").collect()),
    ] {
        for (name, range) in wanted {
            let dependency = Dependency { name, range, need };
            dependencies.insert((dependency.kind(), name), dependency);
        }
    }
    dependencies.into_values().collect()
}

impl Dependency<'_> {
    /// The field that it stands under.
    pub fn kind(&self) -> &'static str {
        match self.need {
            Need::Required | Need::Optional => "dependencies",
            Need::Peer => "peerDependencies",
            Need::Development => "devDependencies",
        }
    }

    pub fn is_dev(&self) -> bool {
        self.need == Need::Development
    }

    pub fn purpose(&self) -> Purpose {
        if self.is_dev() {
            Purpose::Development
        } else {
            Purpose::Runtime
        }
    }

    /// A tag or a catalog means whatever is locked.
    fn is_met_by(&self, locked: &Locked) -> bool {
        let (name, range) = match self.range.strip_prefix("npm:") {
            Some(alias) => split_name(alias).unwrap_or((alias, "")),
            None => (self.name, self.range.as_str()),
        };
        let is_in_range = || match nodejs_semver::Range::parse(range) {
            Ok(range) => nodejs_semver::Version::parse(&locked.version)
                .is_ok_and(|version| range.satisfies_with_prerelease(&version, true)),
            Err(_) => true,
        };
        locked.name == name
            && (range.starts_with("catalog:") || (!names_a_place(range) && is_in_range()))
    }
}

impl Sites {
    pub fn of(read: &Lockfile) -> Self {
        let mut sites = HashMap::new();
        for (position, entry) in read.entries.iter().enumerate() {
            sites.extend(entry.sites.iter().map(|site| (site.key.clone(), position)));
        }
        Sites(sites)
    }

    pub fn get(&self, key: &str) -> Option<usize> {
        self.0.get(key).copied()
    }

    /// In the nearest folder, from `folder` upwards. `site` gives the key within a folder, which ends in a slash.
    pub fn nearest(&self, folder: &str, site: impl Fn(&str) -> String) -> Option<usize> {
        let folder = format!("{folder}/");
        let ends = folder
            .rmatch_indices('/')
            .map(|(slash, _)| slash + 1)
            .take(MOST_NESTING)
            .chain([0]);
        let is_scope = |above: &&str| {
            above
                .rsplit('/')
                .nth(1)
                .is_some_and(|last| last.starts_with('@'))
        };
        let mut folders = ends
            .map(|end| &folder[..end])
            .filter(|above| !is_scope(above));
        folders.find_map(|above| self.get(&site(above)))
    }

    pub fn in_range(&self, name: &str, range: &str) -> Option<usize> {
        self.get(&format!("{name}@{range}"))
            .or_else(|| self.get(&format!("{name}@npm:{range}")))
    }
}

/// Adds the edges of an entry, and its dependencies to its fields.
pub fn link_entry(
    read: &mut Lockfile,
    user: usize,
    dependencies: &[Dependency<'_>],
    unmet: UnmetRange,
    find: impl Fn(&Dependency<'_>) -> Option<usize>,
) {
    for dependency in dependencies
        .iter()
        .filter(|dependency| !dependency.is_dev())
    {
        let target = find(dependency);
        let is_met = |target: usize| dependency.is_met_by(&read.entries[target].locked);
        let effect = if unmet == UnmetRange::TakesTheLocked || target.is_some_and(is_met) {
            FieldEffect::MetRange
        } else {
            FieldEffect::Unknown
        };
        let fields = &mut read.entries[user].fields;
        fields.add_member(
            dependency.kind(),
            dependency.name,
            dependency.range.clone(),
            effect,
        );
        match target {
            Some(target) => {
                read.add_edge(
                    Dependent::Entry(user),
                    dependency.name,
                    target,
                    Purpose::Runtime,
                );
            }
            None if dependency.need == Need::Required => add_unlocked(fields, dependency),
            None => {}
        }
    }
}

/// Adds the edges of one of the project's own packages. Its ranges count only where the lockfile does not meet them.
/// With those, or with other `fields`, it gets an entry.
pub fn link_project(
    read: &mut Lockfile,
    folder: &str,
    mut fields: Fields,
    dependencies: &[Dependency<'_>],
    find: impl Fn(&Dependency<'_>) -> Option<usize>,
) {
    for dependency in dependencies {
        let Some(target) = find(dependency) else {
            if matches!(dependency.need, Need::Required | Need::Development) {
                add_unlocked(&mut fields, dependency);
            }
            continue;
        };
        let locked = &read.entries[target].locked;
        if locked.supplier == Supplier::Registry
            && dependency.need != Need::Peer
            && !dependency.is_met_by(locked)
        {
            add_unlocked(&mut fields, dependency);
        }
        read.add_edge(
            Dependent::Project(folder.to_owned()),
            dependency.name,
            target,
            dependency.purpose(),
        );
    }
    if !fields.is_empty() {
        let name = if folder.is_empty() {
            "the project"
        } else {
            folder
        };
        let own = Locked::new(NPM, name, "").supplied_by(Supplier::Workspace, folder);
        read.entries.push(LockEntry {
            fields,
            ..LockEntry::without_passage(own)
        });
    }
}

/// An installer that is not told to keep to the lockfile then takes the newest version.
fn add_unlocked(fields: &mut Fields, dependency: &Dependency<'_>) {
    fields.add_member(
        "not locked",
        dependency.name,
        dependency.range.clone(),
        FieldEffect::Grant,
    );
}

/// The entries that no edge leads to.
pub fn unclaimed(read: &Lockfile) -> Vec<usize> {
    let claimed: HashSet<usize> = read.edges.iter().map(|edge| edge.target).collect();
    let has_site = |entry: &usize| !read.entries[*entry].sites.is_empty();
    (0..read.entries.len())
        .filter(|entry| has_site(entry) && !claimed.contains(entry))
        .collect()
}

/// For formats whose sites are paths, all of which are installed. `above` gives the entry that a path's name leads to
/// without it.
pub fn mark_unclaimed_paths(read: &mut Lockfile, above: impl Fn(&str, &str) -> Option<usize>) {
    for position in unclaimed(read) {
        let site = &read.entries[position].sites[0];
        let fallback =
            above(&site.key, &site.name).map(|above| read.entries[above].sites[0].key.clone());
        let entry = &mut read.entries[position];
        if entry.locked.supplier != Supplier::Workspace {
            let path = &entry.sites[0].key;
            entry.fields.add_unneeded_copy(path);
        }
        entry.sites[0].user = SiteUser::Unknown { fallback };
    }
}

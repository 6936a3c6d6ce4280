//! Who asks for what, in the lockfiles of npm, yarn and bun. Each finds a name through the lockfile's bindings.

use std::collections::HashMap;

use serde_json::Value;

use crate::ecosystem::lockfile::tree::{items, members, written};
use crate::ecosystem::lockfile::{LockText, Locked, Lockfile, Needs, Purpose, Supplier};

const TABLES: [(&str, Purpose); 4] = [
    ("dependencies", Purpose::Runtime),
    ("optionalDependencies", Purpose::Runtime),
    ("peerDependencies", Purpose::Runtime),
    ("devDependencies", Purpose::Development),
];
/// At a revision, each costs two runs of git.
const MOST_MANIFESTS: usize = 100;
const MOST_NESTING: usize = 64;

struct Finder<'a> {
    sites: HashMap<&'a str, &'a Locked>,
    needs: Needs,
}

/// The name, range and purpose of each dependency in a manifest or an entry.
fn declared(table: &Value) -> impl Iterator<Item = (&str, String, Purpose)> {
    TABLES.into_iter().flat_map(move |(key, purpose)| {
        members(&table[key]).map(move |(name, range)| (name, written(range), purpose))
    })
}

impl<'a> Finder<'a> {
    fn new(read: &'a Lockfile) -> Self {
        Finder {
            sites: read
                .bindings
                .iter()
                .map(|binding| (binding.site.as_str(), &binding.locked))
                .collect(),
            needs: Needs::default(),
        }
    }

    /// A `user` that is `None` is the project.
    fn add(&mut self, user: Option<&Locked>, wanted: Option<&Locked>, purpose: Purpose) {
        match (user, wanted) {
            (None, Some(wanted)) => self.needs.add_direct(wanted, purpose),
            (Some(user), Some(wanted)) if purpose == Purpose::Runtime => {
                self.needs.add(user, wanted);
            }
            _ => {}
        }
    }

    /// In the nearest folder, from `folder` upwards. `site` gives the key of a path.
    fn nearest(&self, folder: &str, site: impl Fn(&str) -> String) -> Option<&'a Locked> {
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
        folders.find_map(|above| self.sites.get(site(above).as_str()).copied())
    }

    fn in_range(&self, name: &str, range: &str) -> Option<&'a Locked> {
        [format!("{name}@{range}"), format!("{name}@npm:{range}")]
            .iter()
            .find_map(|site| self.sites.get(site.as_str()).copied())
    }

    fn finish(self, has_all_direct: bool) -> Needs {
        let mut needs = self.needs;
        needs.has_all_direct = has_all_direct;
        needs
    }
}

pub fn of_package_lock(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let packages = lockfile
        .json()
        .map_or(&Value::Null, |root| &root["packages"]);
    if !packages.is_object() {
        return of_first_package_lock(lockfile, read);
    }
    let mut finder = Finder::new(read);
    for (path, entry) in members(packages) {
        let user = finder.sites.get(path).copied();
        if let Some(user) = user {
            finder.needs.state(
                user,
                if entry["dev"] == true {
                    Purpose::Development
                } else {
                    Purpose::Runtime
                },
            );
        }
        for (name, _, purpose) in declared(entry) {
            let wanted = finder.nearest(path, |folder| format!("{folder}node_modules/{name}"));
            finder.add(user, wanted, purpose);
        }
    }
    finder.finish(packages.get("").is_some())
}

fn of_first_package_lock(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    const TREE: &str = "dependencies › ";
    let mut finder = Finder::new(read);
    let manifest = lockfile.manifest("package.json");
    for (name, _, purpose) in manifest.iter().flat_map(declared) {
        let wanted = finder.nearest("", |_| format!("{TREE}node_modules/{name}"));
        finder.add(None, wanted, purpose);
    }
    for entry in &read.entries {
        let path = entry
            .uses
            .first()
            .map_or("", |key| key.trim_start_matches(TREE));
        finder.needs.state(
            &entry.locked,
            if entry.table()["dev"] == true {
                Purpose::Development
            } else {
                Purpose::Runtime
            },
        );
        for (name, _) in members(&entry.table()["requires"]) {
            let wanted =
                finder.nearest(path, |folder| format!("{TREE}{folder}node_modules/{name}"));
            finder.add(Some(&entry.locked), wanted, Purpose::Runtime);
        }
    }
    finder.finish(manifest.is_some())
}

pub fn of_bun(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let root = lockfile.json().unwrap_or(&Value::Null);
    let mut finder = Finder::new(read);
    let own = members(&root["workspaces"]).map(|(folder, table)| {
        (
            None,
            table["name"]
                .as_str()
                .filter(|_| !folder.is_empty())
                .unwrap_or(""),
            table,
        )
    });
    let packages = members(&root["packages"]).filter_map(|(key, entry)| {
        Some((
            Some(*finder.sites.get(key)?),
            key,
            items(entry).iter().find(|item| item.is_object())?,
        ))
    });
    for (user, key, table) in Vec::from_iter(own.chain(packages)) {
        for (name, _, purpose) in declared(table) {
            let wanted = finder.nearest(key, |folder| format!("{folder}{name}"));
            finder.add(user, wanted, purpose);
        }
    }
    finder.finish(true)
}

/// The file does not list the project's own packages, so only the top one's dependencies are known.
pub fn of_yarn_classic(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let mut finder = Finder::new(read);
    let manifest = lockfile.manifest("package.json");
    for (name, range, purpose) in manifest.iter().flat_map(declared) {
        finder.add(None, finder.in_range(name, &range), purpose);
    }
    for entry in &read.entries {
        for (key, range) in members(entry.table()) {
            if let Some(("dependencies" | "optionalDependencies", name)) = key.split_once(' ') {
                finder.add(
                    Some(&entry.locked),
                    finder.in_range(name, &written(range)),
                    Purpose::Runtime,
                );
            }
        }
    }
    finder.finish(manifest.is_some_and(|manifest| manifest.get("workspaces").is_none()))
}

/// The file lists what the project's own packages ask for, and their manifests say why.
pub fn of_yarn_berry(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let mut finder = Finder::new(read);
    let mut own_count = 0;
    for entry in &read.entries {
        let is_own = entry.locked.supplier == Supplier::Workspace;
        own_count += usize::from(is_own);
        let folder = entry
            .locked
            .place
            .as_deref()
            .and_then(|place| place.strip_prefix("workspace:"));
        let manifest = folder
            .filter(|_| own_count <= MOST_MANIFESTS)
            .and_then(|folder| lockfile.manifest(&format!("{folder}/package.json")));
        for (name, range) in members(&entry.table()["dependencies"]) {
            let wanted = finder.in_range(name, &written(range));
            if is_own {
                let tables = TABLES.into_iter().filter(|(key, _)| {
                    manifest
                        .as_ref()
                        .is_some_and(|manifest| manifest[key].get(name).is_some())
                });
                finder.add(
                    None,
                    wanted,
                    tables
                        .map(|(_, purpose)| purpose)
                        .max()
                        .unwrap_or(Purpose::Unknown),
                );
            } else {
                finder.add(Some(&entry.locked), wanted, Purpose::Runtime);
            }
        }
    }
    finder.finish(own_count > 0)
}

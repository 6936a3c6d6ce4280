//! Who asks for what in a `Cargo.lock`. Only the manifests tell what is for development.

use std::collections::HashMap;

use serde_json::Value;

use super::{CARGO, is_in_range};
use crate::ecosystem::lockfile::tree::{items, members};
use crate::ecosystem::lockfile::{
    ByName, Dependent, LockText, Locked, Lockfile, Purpose, Supplier,
};

/// A build dependency makes a part of what is shipped.
const TABLES: [(&str, Purpose); 3] = [
    ("dependencies", Purpose::Runtime),
    ("build-dependencies", Purpose::Runtime),
    ("dev-dependencies", Purpose::Development),
];

pub fn add(lockfile: &LockText<'_>, mut read: Lockfile) -> Lockfile {
    let by_name = ByName::new(&read.entries);
    let top = lockfile.manifest("Cargo.toml").unwrap_or_default();
    let manifests = manifests(lockfile, &top);
    let mut has_own_package = false;
    for position in 0..read.entries.len() {
        let entry = &read.entries[position];
        let is_own = entry.locked.supplier == Supplier::Workspace;
        has_own_package |= is_own;
        let manifest = manifests.get(&entry.locked.name).filter(|_| is_own);
        let user = if is_own {
            Dependent::Project(entry.locked.name.clone())
        } else {
            Dependent::Entry(position)
        };
        let dependencies = items(&entry.table()["dependencies"]).iter();
        let targets: Vec<usize> = dependencies
            .filter_map(Value::as_str)
            .flat_map(|dependency| targets(dependency, &by_name, &read))
            .collect();
        for target in targets {
            let name = CARGO.normal_name(&read.entries[target].locked.name);
            let purpose =
                manifest.and_then(|manifest| purpose(manifest, &top, &read.entries[target].locked));
            read.add_edge(
                user.clone(),
                &name,
                target,
                purpose.unwrap_or(Purpose::Unknown),
            );
        }
    }
    read.with_needs_of_edges(has_own_package)
}

/// A dependency is a name, then its version and its `(source)` as far as they are in doubt.
fn targets(dependency: &str, by_name: &ByName, read: &Lockfile) -> Vec<usize> {
    let mut words = dependency.split(' ');
    let name = CARGO.normal_name(words.next().unwrap_or_default());
    let mut targets = by_name.get(name, words.next()).to_vec();
    if let Some(source) = words.next() {
        let source = source.trim_matches(['(', ')']);
        targets.retain(|&target| {
            let own = read.entries[target].table()["source"].as_str();
            own.is_some_and(|own| own == source || own.split('#').next() == Some(source))
        });
    }
    targets
}

/// By their packages' names.
fn manifests(lockfile: &LockText<'_>, top: &Value) -> HashMap<String, Value> {
    let members = lockfile.members(items(&top["workspace"]["members"]), "Cargo.toml");
    let named =
        |manifest: Value| Some((manifest["package"]["name"].as_str()?.to_owned(), manifest));
    let members = members.into_iter().flatten().map(|(_, manifest)| manifest);
    members.chain([top.clone()]).filter_map(named).collect()
}

/// Two versions of one crate can be for different purposes. A version that was patched in may meet no requirement.
fn purpose(manifest: &Value, top: &Value, locked: &Locked) -> Option<Purpose> {
    let targets = members(&manifest["target"])
        .map(|(_, target)| target)
        .chain([manifest]);
    let tables = targets.flat_map(|target| TABLES.map(|(key, purpose)| (&target[key], purpose)));
    let mut named = Vec::new();
    for (table, purpose) in tables {
        for (key, own) in members(table) {
            let inherited = &top["workspace"]["dependencies"][key];
            let wanted = if own["workspace"] == true {
                inherited
            } else {
                own
            };
            if wanted["package"].as_str().unwrap_or(key) == locked.name {
                named.push((admits(wanted, &locked.version), purpose));
            }
        }
    }
    named.into_iter().max().map(|(_, purpose)| purpose)
}

fn admits(dependency: &Value, version: &str) -> bool {
    let range = dependency.as_str().or(dependency["version"].as_str());
    range.and_then(|it| is_in_range(version, it)) != Some(false)
}

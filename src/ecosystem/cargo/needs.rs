//! Who asks for what in a `Cargo.lock`. Only the manifests tell what is for development.

use std::collections::HashMap;

use serde_json::Value;

use super::CARGO;
use crate::ecosystem::lockfile::tree::{items, members};
use crate::ecosystem::lockfile::{ByName, LockText, Lockfile, Needs, Purpose, Supplier};

/// At a revision, each costs two runs of git.
const MOST_MANIFESTS: usize = 100;
/// A build dependency makes a part of what is shipped.
const TABLES: [(&str, Purpose); 3] = [
    ("dependencies", Purpose::Runtime),
    ("build-dependencies", Purpose::Runtime),
    ("dev-dependencies", Purpose::Development),
];

pub fn find(lockfile: &LockText<'_>, read: &Lockfile) -> Needs {
    let by_name = ByName::new(&read.entries);
    let is_own = |supplier| supplier == Supplier::Workspace;
    let own_names: Vec<&str> = read
        .entries
        .iter()
        .filter(|entry| is_own(entry.locked.supplier))
        .map(|entry| entry.locked.name.as_str())
        .collect();
    let manifests = manifests(lockfile, &own_names);
    let mut needs = Needs::default();
    needs.has_all_direct = !own_names.is_empty();
    for entry in &read.entries {
        for dependency in items(&entry.table()["dependencies"])
            .iter()
            .filter_map(Value::as_str)
        {
            let mut words = dependency.split(' ');
            for wanted in by_name.get(
                CARGO.normal_name(words.next().unwrap_or_default()),
                words.next(),
            ) {
                if is_own(entry.locked.supplier) {
                    let purpose = manifests
                        .get(&entry.locked.name)
                        .and_then(|manifest| purpose(manifest, &wanted.name));
                    needs.add_direct(wanted, purpose.unwrap_or(Purpose::Unknown));
                } else {
                    needs.add(&entry.locked, wanted);
                }
            }
        }
    }
    needs
}

/// By their packages' names. Folders cannot be listed here, so a `*` among the members is tried as each name.
fn manifests(lockfile: &LockText<'_>, own_names: &[&str]) -> HashMap<String, Value> {
    let top = lockfile.manifest("Cargo.toml").unwrap_or_default();
    let patterns = items(&top["workspace"]["members"])
        .iter()
        .filter_map(Value::as_str);
    let folders = patterns.flat_map(|pattern| {
        let tries = if pattern.contains('*') {
            own_names.len()
        } else {
            1
        };
        own_names
            .iter()
            .take(tries)
            .map(move |name| pattern.replace('*', name))
    });
    let inner: Vec<Value> = folders
        .take(MOST_MANIFESTS)
        .filter_map(|folder| lockfile.manifest(&format!("{folder}/Cargo.toml")))
        .collect();
    let named =
        |manifest: Value| Some((manifest["package"]["name"].as_str()?.to_owned(), manifest));
    inner.into_iter().chain([top]).filter_map(named).collect()
}

fn purpose(manifest: &Value, name: &str) -> Option<Purpose> {
    let targets = members(&manifest["target"])
        .map(|(_, target)| target)
        .chain([manifest]);
    let names_it = |table: &Value| {
        members(table).any(|(key, wanted)| wanted["package"].as_str().unwrap_or(key) == name)
    };
    let tables = targets.flat_map(|target| TABLES.map(|(key, purpose)| (&target[key], purpose)));
    tables
        .filter(|(table, _)| names_it(table))
        .map(|(_, purpose)| purpose)
        .max()
}

//! What each dependency in a `pnpm-lock.yaml` leads to.

use std::collections::HashMap;

use serde_json::Value;

use super::edges::{Dependency, Need, declared};
use crate::ecosystem::lockfile::tree::{members, written};
use crate::ecosystem::lockfile::{Dependent, FieldEffect, LockEntry, Locked, Lockfile, Supplier};
use crate::ecosystem::npm::NPM;

/// `positions` has each entry by its key, and the first of each package by the base of its key.
pub fn add(read: &mut Lockfile, document: &Value, positions: &HashMap<String, usize>) {
    for (folder, table) in members(&document["importers"]).chain([(".", document)]) {
        let user = Dependent::Project(if folder == "." { "" } else { folder }.to_owned());
        for dependency in declared(&with_bare_references(table)) {
            add_edge(read, &user, &dependency, positions);
        }
    }
    let mut users = Vec::from_iter(positions.values().copied());
    users.sort_unstable();
    users.dedup();
    for user in users {
        let tables = Vec::from_iter(
            read.entries[user]
                .passages
                .iter()
                .map(|it| it.value.clone()),
        );
        let dependencies = Vec::from_iter(tables.iter().flat_map(declared));
        let is_peer = |name: &str| {
            dependencies
                .iter()
                .any(|it| it.need == Need::Peer && it.name == name)
        };
        for dependency in &dependencies {
            if dependency.need != Need::Peer {
                add_edge(read, &Dependent::Entry(user), dependency, positions);
            }
            // A peer that is there is listed among the dependencies too.
            if dependency.need == Need::Peer || !is_peer(dependency.name) {
                let fields = &mut read.entries[user].fields;
                fields.add_member(
                    dependency.kind(),
                    dependency.name,
                    base(&dependency.range).to_owned(),
                    FieldEffect::MetRange,
                );
            }
        }
    }
}

/// From version 6, the project's dependencies have their range beside their version.
fn with_bare_references(table: &Value) -> Value {
    let bare = |wanted: &Value| written(wanted.get("version").unwrap_or(wanted));
    let tables = ["dependencies", "optionalDependencies", "devDependencies"].map(|key| {
        let wanted = members(&table[key]).map(|(name, wanted)| (name, bare(wanted)));
        (key, Value::from_iter(wanted))
    });
    Value::from_iter(tables)
}

/// The dependency's range is a version, the key of a package under another name, or a link, which gets an entry here.
fn add_edge(
    read: &mut Lockfile,
    user: &Dependent,
    dependency: &Dependency<'_>,
    positions: &HashMap<String, usize>,
) {
    let Dependency { name, range, .. } = dependency;
    let target = if let Some(path) = range.strip_prefix("link:") {
        let from_top = match user {
            Dependent::Project(folder) if !path.starts_with('/') => format!("./{folder}/{path}"),
            _ => path.to_owned(),
        };
        let link = Locked::new(NPM, name, range).supplied_by(Supplier::of_folder(&from_top), range);
        read.entries.push(LockEntry::without_passage(link));
        Some(read.entries.len() - 1)
    } else {
        // The reference itself, or as versions 9, 6 and 5 join it to the name.
        let keys = |it: &str| {
            [
                it.to_owned(),
                format!("{name}@{it}"),
                format!("/{name}@{it}"),
                format!("/{name}/{it}"),
            ]
        };
        let mut keys = keys(range).into_iter().chain(keys(base(range)));
        keys.find_map(|key| positions.get(&key).copied())
    };
    if let Some(target) = target {
        read.add_edge(user.clone(), name, target, dependency.purpose());
    }
}

/// A key without its peers and its patch.
pub fn base(key: &str) -> &str {
    key.split_once('(').map_or(key, |(base, _)| base)
}

//! `Cargo.lock`

use std::collections::HashMap;

use serde_json::Value;

use super::{CARGO, needs};
use crate::ecosystem::lockfile::tree::{items, members, take_packages};
use crate::ecosystem::lockfile::{
    Claim, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Supplier,
};

pub const CARGO_LOCK: LockFormat = LockFormat {
    names: &["Cargo.lock"],
    fit: |lockfile| Fit::possible_if(lockfile.looks_like_toml()),
    read,
};

const PACKAGE_KEYS: [&str; 6] = [
    "name",
    "version",
    "source",
    "checksum",
    "dependencies",
    "replace",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    // In another tool's file, every package would pass for the project's own.
    let mut keys = items(&lockfile.toml()?["package"])
        .iter()
        .flat_map(members)
        .map(|(key, _)| key);
    if let Some(key) = keys.find(|key| !PACKAGE_KEYS.contains(key)) {
        return Err(format!(
            "this is no lockfile of a known kind: cargo does not give a package the key \"{key}\""
        ));
    }
    let mut entries = take_packages(&mut root, "package", CARGO, complete)?;
    add_uses(&mut entries);
    Ok(Lockfile::new(entries, root).with_needs(|read| needs::find(lockfile, read)))
}

fn complete(locked: Locked, package: &Value, root: &Value) -> Locked {
    let Some(source) = package["source"].as_str() else {
        return Locked {
            supplier: Supplier::Workspace,
            ..locked
        };
    };
    if !source.starts_with("registry+") && !source.starts_with("sparse+") {
        return locked.supplied_by(Supplier::of_location(source), source);
    }
    let in_first_format =
        &root["metadata"][format!("checksum {} {} ({source})", locked.name, locked.version)];
    let digest = package["checksum"].as_str().or(in_first_format.as_str());
    let mut locked = locked.in_index(Some(source));
    locked.add_artifact(
        None,
        Claim::Unknown,
        digest.map(|digest| format!("sha256:{digest}")).as_deref(),
    );
    locked
}

/// A dependency is written `name version` wherever the file has several versions of it.
fn add_uses(entries: &mut [LockEntry]) {
    let mut users: HashMap<String, Vec<String>> = HashMap::new();
    for own in entries
        .iter()
        .filter(|entry| entry.locked.supplier == Supplier::Workspace)
    {
        let dependencies = own
            .passages
            .iter()
            .flat_map(|passage| items(&passage.value["dependencies"]));
        for dependency in dependencies.filter_map(Value::as_str) {
            users
                .entry(dependency.to_owned())
                .or_default()
                .push(own.locked.name.clone());
        }
    }
    for entry in entries {
        entry.uses = users
            .remove(&format!("{} {}", entry.locked.name, entry.locked.version))
            .unwrap_or_default();
    }
}

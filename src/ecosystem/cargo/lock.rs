//! `Cargo.lock`

use serde_json::Value;

use super::{CARGO, edges};
use crate::ecosystem::lockfile::tree::{items, members};
use crate::ecosystem::lockfile::{
    Claim, Fields, Fit, LockFormat, LockText, Locked, Lockfile, Supplier, take_packages,
};

pub const CARGO_LOCK: LockFormat = LockFormat {
    names: &["Cargo.lock"],
    fit: |lockfile| Fit::possible_if(lockfile.looks_like_toml()),
    read,
};

/// cargo checks `dependencies` against the manifests, so they only choose among the locked versions.
const PACKAGE_KEYS: [&str; 5] = ["name", "version", "source", "checksum", "dependencies"];
const INERT_KEYS: [&str; 5] = ["version", "package", "metadata", "root", "patch/unused"];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    // In another tool's file, every package would pass for the project's own.
    let mut keys = items(&lockfile.toml()?["package"])
        .iter()
        .flat_map(members)
        .map(|(key, _)| key);
    if let Some(key) = keys.find(|key| !PACKAGE_KEYS.contains(key) && *key != "replace") {
        return Err(format!(
            "this is no lockfile of a known kind: cargo does not give a package the key \"{key}\""
        ));
    }
    let mut entries = take_packages(&mut root, "package", CARGO, complete)?;
    for entry in &mut entries {
        entry.fields = Fields::of_unknown(entry.table(), &PACKAGE_KEYS);
    }
    let read = Lockfile::new(CARGO, entries, root, &INERT_KEYS);
    Ok(edges::add(lockfile, read))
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

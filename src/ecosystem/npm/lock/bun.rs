//! `bun.lock`

use serde_json::Value;

use super::entry::{elsewhere, is_version, patch, published, split_name};
use super::{needs, settings};
use crate::ecosystem::lockfile::tree::{items, members, take_members, written};
use crate::ecosystem::lockfile::{
    LockEntry, LockFormat, LockText, Locked, Lockfile, NameBinding, Passage, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["bun.lock"],
    fit: |lockfile| {
        lockfile.json_fit(|root| {
            root["workspaces"].is_object()
                && root.get("dependencies").is_none()
                && members(&root["packages"]).all(|(_, entry)| entry.is_array())
        })
    },
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.json()?.clone();
    let mut entries = settings::read(&root);
    let mut bindings = Vec::new();
    for (key, entry) in take_members(&mut root, "packages") {
        let locked =
            package(&entry).ok_or_else(|| format!("the package \"{key}\" is not in bun's form"))?;
        bindings.push(NameBinding::new(&key, last_name(&key), &locked));
        entries
            .push(LockEntry::new(locked, Passage::new("packages", &key, entry)).used_as(vec![key]));
    }
    for (key, path) in take_members(&mut root, "patchedDependencies") {
        entries.push(LockEntry::new(
            patch(&key, &written(&path)),
            Passage::new("patchedDependencies", &key, path),
        ));
    }
    let read = Lockfile {
        bindings,
        ..Lockfile::new(entries, root)
    };
    Ok(read.with_needs(|read| needs::of_bun(lockfile, read)))
}

/// A key is the names that lead to a package, such as `a/@scope/b`.
fn last_name(key: &str) -> &str {
    let mut starts = key
        .rmatch_indices('/')
        .map(|(slash, _)| slash + 1)
        .chain([0]);
    let last = starts.next().unwrap_or(0);
    let scope = starts.next().filter(|&start| key[start..].starts_with('@'));
    &key[scope.unwrap_or(last)..]
}

/// From a registry it is `["name@version", address, details, integrity]`. Others have no address, and
/// their hash, if any, comes last.
fn package(entry: &Value) -> Option<Locked> {
    let (name, location) = split_name(entry[0].as_str()?)?;
    if !is_version(location) {
        let last = items(entry)[1..].last().and_then(Value::as_str);
        return Some(elsewhere(name, "", location, last));
    }
    let address = entry[1].as_str().filter(|address| !address.is_empty());
    if entry[2]["bundled"] == true && address.is_none() {
        return Some(Locked {
            supplier: Supplier::Bundled,
            ..Locked::new(NPM, name, location)
        });
    }
    Some(published(name, location, address, entry[3].as_str()))
}

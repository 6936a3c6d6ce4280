//! `bun.lock`

use serde_json::Value;

use super::edges::{self, Sites, UnmetRange, declared};
use super::entry::{elsewhere, is_version, last_name, patch, published, split_name};
use super::{fields, settings};
use crate::ecosystem::lockfile::tree::{items, members, take_members, written};
use crate::ecosystem::lockfile::{
    Fields, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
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

/// `settings` reads the lists of trust and the overrides.
const INERT_KEYS: [&str; 9] = [
    "lockfileVersion",
    "configVersion",
    "workspaces",
    "catalog",
    "catalogs",
    "packages",
    "patchedDependencies",
    "trustedDependencies",
    "overrides",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.json()?.clone();
    let mut entries = Vec::new();
    for (key, entry) in take_members(&mut root, "packages") {
        let locked = package(&key, &entry)
            .ok_or_else(|| format!("the package \"{key}\" is not in bun's form"))?;
        let fields = match locked.supplier {
            Supplier::Workspace => Fields::default(),
            _ => fields::of_entry(
                details(&entry),
                &locked.name,
                &["optionalPeers"],
                &["dependencies", "bundleDependencies", "bin"],
            ),
        };
        let entry = LockEntry::new(locked, Passage::new("packages", &key, entry));
        entries.push(LockEntry { fields, ..entry }.at_site(&key, last_name(&key)));
    }
    for (key, path) in take_members(&mut root, "patchedDependencies") {
        entries.push(LockEntry::new(
            patch(&key, &written(&path)),
            Passage::new("patchedDependencies", &key, path),
        ));
    }
    entries.extend(settings::read(&root));
    let read = Lockfile::new(NPM, entries, root, &INERT_KEYS);
    Ok(link(lockfile.json()?, read))
}

fn details(entry: &Value) -> &Value {
    let table = items(entry).iter().find(|item| item.is_object());
    table.unwrap_or(&Value::Null)
}

fn link(root: &Value, mut read: Lockfile) -> Lockfile {
    let sites = Sites::of(&read);
    let find = |from: &str, name: &str| sites.nearest(from, |folder| format!("{folder}{name}"));
    for (user, (key, entry)) in members(&root["packages"]).enumerate() {
        let dependencies = declared(details(entry));
        let unmet = UnmetRange::ResolvesAgain;
        edges::link_entry(&mut read, user, &dependencies, unmet, |it| {
            find(key, it.name)
        });
        // bun installs nothing for a bundled entry, so it is a claim about its holder's archive.
        if read.entries[user].locked.supplier == Supplier::Bundled {
            let holder = holder(key).and_then(|holder| sites.get(holder));
            read.entries[user].fields = Fields::default();
            fields::add_bundled_name(
                &mut read.entries[holder.unwrap_or(user)].fields,
                last_name(key),
            );
        }
    }
    for (folder, table) in members(&root["workspaces"]) {
        let key = table["name"].as_str().filter(|_| !folder.is_empty());
        let find =
            |dependency: &edges::Dependency<'_>| find(key.unwrap_or_default(), dependency.name);
        edges::link_project(&mut read, folder, Fields::default(), &declared(table), find);
    }
    edges::mark_unclaimed_paths(&mut read, |key, name| {
        let holder = holder(key)?;
        let above = holder.strip_suffix(last_name(holder))?;
        find(above.trim_end_matches('/'), name)
    });
    read.with_needs_of_edges(true)
}

/// The key of the entry that this one is nested in.
fn holder(key: &str) -> Option<&str> {
    key.strip_suffix(last_name(key))?.strip_suffix('/')
}

/// From a registry it is `["name@version", address, details, integrity]`. Others have no address, and
/// their hash, if any, comes last.
fn package(key: &str, entry: &Value) -> Option<Locked> {
    let (name, location) = split_name(entry[0].as_str()?)?;
    if !is_version(location) {
        let last = items(entry)[1..].last().and_then(Value::as_str);
        return Some(elsewhere(name, "", location, last));
    }
    let address = entry[1].as_str().filter(|address| !address.is_empty());
    if entry[2]["bundled"] == true && holder(key).is_some() {
        return Some(Locked {
            supplier: Supplier::Bundled,
            ..Locked::new(NPM, name, location)
        });
    }
    Some(published(name, location, address, entry[3].as_str()))
}

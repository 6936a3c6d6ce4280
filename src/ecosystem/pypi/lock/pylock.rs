//! `pylock.toml`

use serde_json::Value;

use super::files::{add_file, add_unknown, in_index, local};
use super::needs;
use super::scope::{self, marker_of};
use crate::ecosystem::lockfile::tree::{items, joined, members, written};
use crate::ecosystem::lockfile::{
    Fields, LockFormat, LockText, Locked, Lockfile, Supplier, take_packages,
};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pylock.toml"],
    fit: |lockfile| lockfile.toml_fit(|root| root.get("lock-version").is_some()),
    read,
};

/// By the specification, these either make an installer refuse the file, or are only for information.
const INERT_KEYS: [&str; 8] = [
    "lock-version",
    "created-by",
    "requires-python",
    "environments",
    "extras",
    "dependency-groups",
    "tool",
    "packages",
];
const PACKAGE_KEYS: [&str; 13] = [
    "name",
    "version",
    "marker",
    "requires-python",
    "dependencies",
    "index",
    "vcs",
    "directory",
    "archive",
    "sdist",
    "wheels",
    "attestation-identities",
    "tool",
];
const FILE_KEYS: [&str; 7] = [
    "name",
    "url",
    "path",
    "hashes",
    "size",
    "upload-time",
    "subdirectory",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "packages", PYPI, complete)?;
    let count = entries.len();
    let mut read = Lockfile::new(PYPI, entries, root, &INERT_KEYS);
    for position in 0..count {
        let entry = &mut read.entries[position];
        let table = entry.table();
        let mut fields = Fields::of_unknown(table, &PACKAGE_KEYS);
        add_unknown(&mut fields, files(table), &FILE_KEYS);
        let scopes = scope::in_groups(&[], |_| marker_of(&table["marker"]));
        entry.fields = fields;
        scope::install(&mut read, position, "", scopes);
    }
    Ok(read.with_needs(|read| needs::of_pylock(lockfile, read)))
}

fn files(package: &Value) -> impl Iterator<Item = &Value> {
    let single = ["archive", "sdist"].map(|key| package.get(key));
    single
        .into_iter()
        .flatten()
        .chain(items(&package["wheels"]))
}

fn complete(locked: Locked, package: &Value, _: &Value) -> Locked {
    let archive = &package["archive"];
    let mut locked = if let Some(repository) = package.get("vcs") {
        locked.supplied_by(
            Supplier::Git,
            &joined(repository, &["url", "path", "commit-id", "subdirectory"]),
        )
    } else if let Some(folder) = package.get("directory") {
        let parts = ["path", "subdirectory"].map(|key| folder[key].as_str());
        local(
            locked,
            &Vec::from_iter(parts.into_iter().flatten()).join("/"),
        )
    } else if !archive.is_null() {
        let place = joined(archive, &["path", "url", "subdirectory"]);
        locked.supplied_by(Supplier::of_location(&place), &place)
    } else {
        in_index(locked, package["index"].as_str())
    };
    for file in files(package) {
        let hashes: Vec<String> = members(&file["hashes"])
            .map(|(kind, digest)| format!("{kind}:{}", written(digest)))
            .collect();
        // A path comes before an address.
        add_file(
            &mut locked,
            file["name"].as_str(),
            file["path"].as_str().or(file["url"].as_str()),
            hashes.iter().map(String::as_str),
        );
    }
    locked
}

//! `Pipfile.lock`

use serde_json::Value;

use super::files::{add_file, in_index, local};
use super::needs;
use crate::ecosystem::lockfile::tree::{items, joined, members, take_members, written};
use crate::ecosystem::lockfile::{
    LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::requirement::pinned;

pub const FORMAT: LockFormat = LockFormat {
    names: &["Pipfile.lock"],
    fit: |lockfile| {
        lockfile.json_fit(|root| {
            root["_meta"].get("pipfile-spec").is_some() && root.get("lockfileVersion").is_none()
        })
    },
    read,
};

/// Beside `default` and `develop`, a project may name groups of its own.
fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.json()?.clone();
    let groups: Vec<String> = members(&root)
        .map(|(key, _)| key.to_owned())
        .filter(|key| key != "_meta")
        .collect();
    let mut entries: Vec<LockEntry> = items(&root["_meta"]["sources"])
        .iter()
        .filter_map(unverified_source)
        .collect();
    for group in groups {
        for (name, entry) in take_members(&mut root, &group) {
            let locked = package(&name, &entry, items(&root["_meta"]["sources"]));
            let passage = Passage::new(&group, &name, entry);
            entries.push(LockEntry::new(locked, passage).used_as(vec![group.clone()]));
        }
    }
    Ok(Lockfile::new(entries, root).with_needs(|read| needs::of_pipenv(lockfile, read)))
}

/// The option that makes pipenv accept any certificate from an index.
fn unverified_source(source: &Value) -> Option<LockEntry> {
    let value = source.get("verify_ssl").filter(|value| **value != true)?;
    let name = format!("verify_ssl of {}", written(&source["name"]));
    Some(LockEntry::without_passage(
        Locked::new(PYPI, &name, "").supplied_by(Supplier::Setting, &value.to_string()),
    ))
}

fn package(name: &str, entry: &Value, sources: &[Value]) -> Locked {
    let constraint = written(entry.get("version").unwrap_or(&Value::Null));
    let named = Locked::new(PYPI, name, pinned(&constraint).unwrap_or(&constraint));
    let file = entry["file"].as_str().or(entry["path"].as_str());
    let mut locked = if ["git", "hg", "svn", "bzr"]
        .iter()
        .any(|key| entry.get(key).is_some())
    {
        named.supplied_by(
            Supplier::Git,
            &joined(entry, &["git", "hg", "svn", "bzr", "ref", "subdirectory"]),
        )
    } else if let Some(file) = file {
        match Supplier::of_location(file) {
            Supplier::Path => local(named, file.trim_start_matches("file:")),
            supplier => {
                named.supplied_by(supplier, &joined(entry, &["file", "path", "subdirectory"]))
            }
        }
    } else if pinned(&constraint).is_some() {
        // A package that names no index comes from the first.
        let source = sources
            .iter()
            .find(|source| source["name"] == entry["index"])
            .or(sources.first());
        in_index(named, source.and_then(|source| source["url"].as_str()))
    } else {
        Locked {
            supplier: Supplier::Unpinned,
            ..named
        }
    };
    for hash in items(&entry["hashes"]) {
        add_file(&mut locked, None, hash.as_str());
    }
    locked
}

//! `Pipfile.lock`

use serde_json::Value;

use super::files::{add_file, in_index, local};
use super::needs;
use super::scope::{self, marker_of, names};
use crate::ecosystem::lockfile::tree::{items, joined, members, written};
use crate::ecosystem::lockfile::{
    Fields, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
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

/// Each entry takes its index from `sources`.
const INERT_KEYS: [&str; 4] = [
    "_meta/hash",
    "_meta/pipfile-spec",
    "_meta/requires",
    "_meta/sources",
];
const PACKAGE_KEYS: [&str; 14] = [
    "version",
    "hashes",
    "index",
    "git",
    "hg",
    "svn",
    "bzr",
    "ref",
    "subdirectory",
    "file",
    "path",
    "editable",
    "markers",
    "extras",
];

/// Beside `default` and `develop`, a project may name groups of its own.
fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let root = lockfile.json()?;
    let sources = items(&root["_meta"]["sources"]);
    let is_group = |(key, value): &(&str, &Value)| *key != "_meta" && value.is_object();
    let rest = members(root).filter(|member| !is_group(member));
    let rest = Value::from_iter(rest.map(|(key, value)| (key, value.clone())));
    let options = sources.iter().filter_map(unverified_source).collect();
    let mut read = Lockfile::new(PYPI, options, rest, &INERT_KEYS);
    for (group, packages) in members(root).filter(is_group) {
        for (name, table) in members(packages) {
            if breaks_out(name) || members(table).any(|(_, value)| any_breaks_out(value)) {
                return Err(format!(
                    "the entry of \"{}\" holds a line break or an option, which pipenv would pass on to pip",
                    name.escape_debug()
                ));
            }
            let mut fields = Fields::of_unknown(table, &PACKAGE_KEYS);
            scope::add_extras(&mut fields, &names(&table["extras"]));
            let passage = Passage::new(group, name, table.clone());
            read.entries.push(LockEntry {
                fields,
                ..LockEntry::new(package(name, table, sources), passage)
            });
            let scopes = scope::in_groups(&[group.to_owned()], |_| marker_of(&table["markers"]));
            let position = read.entries.len() - 1;
            scope::install(&mut read, position, group, scopes);
        }
    }
    Ok(read.with_needs(|read| needs::of_pipenv(lockfile, read)))
}

fn any_breaks_out(value: &Value) -> bool {
    let strings = items(value).iter().chain([value]);
    strings.filter_map(Value::as_str).any(breaks_out)
}

/// pipenv pastes an entry's strings into one line of a requirements file.
fn breaks_out(text: &str) -> bool {
    let is_break = |letter: char| letter.is_control() || (letter.is_whitespace() && letter != ' ');
    text.contains(is_break) || text.contains(" -") || text.ends_with('\\')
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
        add_file(&mut locked, None, None, hash.as_str());
    }
    locked
}

//! `uv.lock`

use serde_json::Value;

use super::files::{add_file, add_unknown, in_index, local};
use super::scope::{self, GroupMarkers};
use super::{needs, uv_scopes};
use crate::ecosystem::lockfile::tree::{items, joined, written};
use crate::ecosystem::lockfile::{
    Fields, LockFormat, LockText, Locked, Lockfile, Supplier, take_packages,
};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["uv.lock"],
    fit: |lockfile| {
        lockfile.toml_fit(|root| {
            items(&root["package"])
                .iter()
                .any(|package| package["source"].is_object())
        })
    },
    read,
};

/// These record how the file was resolved. Build constraints are not among them, since they apply at install.
const INERT_KEYS: [&str; 17] = [
    "version",
    "revision",
    "requires-python",
    "resolution-markers",
    "supported-markers",
    "required-markers",
    "conflicts",
    "options",
    "manifest/members",
    "manifest/requirements",
    "manifest/constraints",
    "manifest/overrides",
    "manifest/excludes",
    "manifest/dependency-groups",
    "manifest/dependency-metadata",
    "package",
    "distribution",
];
const PACKAGE_KEYS: [&str; 7] = [
    "name",
    "version",
    "source",
    "sdist",
    "wheels",
    "resolution-markers",
    "metadata",
];
const DEPENDENCY_KEYS: [&str; 4] = [
    "dependencies",
    "optional-dependencies",
    "dev-dependencies",
    "dependency-groups",
];
const FILE_KEYS: [&str; 6] = ["url", "path", "filename", "hash", "size", "upload-time"];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let mut entries = take_packages(&mut root, "package", PYPI, complete)?;
    // The name of the list in early versions, which uv still reads.
    entries.extend(take_packages(&mut root, "distribution", PYPI, complete)?);
    let scopes = uv_scopes::find(&entries, &root["manifest"]);
    // Where the dependencies cannot be followed, they count as they are written.
    let followed = if scopes.is_some() {
        &DEPENDENCY_KEYS[..]
    } else {
        &[]
    };
    let known = [&PACKAGE_KEYS, followed].concat();
    for entry in &mut entries {
        let table = entry.table();
        let mut fields = Fields::of_unknown(table, &known);
        add_unknown(&mut fields, files(table), &FILE_KEYS);
        let names = items(&table["dependencies"])
            .iter()
            .map(|it| PYPI.normal_name(&written(&it["name"])));
        fields.named.extend(names);
        entry.fields = fields;
    }
    let scopes = scopes.unwrap_or_else(|| vec![GroupMarkers::new(); entries.len()]);
    let manifest = root["manifest"].clone();
    let mut read = Lockfile::new(PYPI, entries, root, &INERT_KEYS);
    for (position, scopes) in scopes.into_iter().enumerate() {
        scope::install(&mut read, position, "", scopes);
    }
    Ok(read.with_needs(|read| needs::of_uv(read, &manifest)))
}

fn files(package: &Value) -> impl Iterator<Item = &Value> {
    package
        .get("sdist")
        .into_iter()
        .chain(items(&package["wheels"]))
}

/// A source has several keys, in any order.
fn complete(locked: Locked, package: &Value, _: &Value) -> Locked {
    let source = &package["source"];
    let path = ["path", "directory", "editable", "virtual"]
        .iter()
        .find_map(|key| source[key].as_str());
    let mut locked = if source.get("git").is_some() {
        locked.supplied_by(Supplier::Git, &joined(source, &["git", "subdirectory"]))
    } else if source.get("url").is_some() {
        locked.supplied_by(Supplier::Url, &joined(source, &["url", "subdirectory"]))
    } else if let Some(index) = source["registry"].as_str() {
        in_index(locked, Some(index))
    } else if let Some(path) = path {
        local(locked, path)
    } else {
        locked.supplied_by(Supplier::Path, &source.to_string())
    };
    for file in files(package) {
        add_file(
            &mut locked,
            file["filename"]
                .as_str()
                .filter(|_| file.get("url").is_none()),
            file["url"].as_str().or(file["path"].as_str()),
            file["hash"].as_str(),
        );
    }
    locked
}

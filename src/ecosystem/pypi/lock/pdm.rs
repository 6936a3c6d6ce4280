//! `pdm.lock`

use serde_json::Value;

use super::files::{add_file, add_unknown, local};
use super::needs;
use super::scope::{self, marker_of, names};
use crate::ecosystem::lockfile::tree::{items, joined, written};
use crate::ecosystem::lockfile::{
    FieldEffect, Fields, LockFormat, LockText, Locked, Lockfile, Marker, Supplier, take_packages,
};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::requirement::Requirement;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pdm.lock"],
    fit: |lockfile| lockfile.toml_fit(|root| root["metadata"].get("lock_version").is_some()),
    read,
};

const INERT_KEYS: [&str; 8] = [
    "package",
    "metadata/groups",
    "metadata/strategy",
    "metadata/cross_platform",
    "metadata/targets",
    "metadata/lock_version",
    "metadata/content_hash",
    "metadata/files",
];
const PACKAGE_KEYS: [&str; 19] = [
    "name",
    "version",
    "summary",
    "files",
    "git",
    "hg",
    "svn",
    "bzr",
    "ref",
    "revision",
    "subdirectory",
    "path",
    "url",
    "editable",
    "groups",
    "marker",
    "requires_python",
    "extras",
    "dependencies",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "package", PYPI, complete)?;
    let count = entries.len();
    let mut read = Lockfile::new(PYPI, entries, root, &INERT_KEYS);
    for position in 0..count {
        let entry = &mut read.entries[position];
        if entry.locked.supplier != Supplier::Workspace {
            entry.fields = fields(entry.table());
        }
        let table = entry.table();
        let scopes = scope::in_groups(&names(&table["groups"]), |_| marker_of(&table["marker"]));
        // A package has one more entry for each set of its extras.
        let extras = names(&table["extras"]).join(", ");
        scope::install(&mut read, position, &extras, scopes);
    }
    Ok(read.with_needs(|read| needs::with_pyproject(lockfile, read)))
}

/// pdm goes by the dependencies only if the entries do not say where they are installed.
fn fields(package: &Value) -> Fields {
    let mut fields = Fields::of_unknown(package, &PACKAGE_KEYS);
    add_unknown(
        &mut fields,
        items(&package["files"]).iter(),
        &["file", "url", "hash"],
    );
    scope::add_extras(&mut fields, &names(&package["extras"]));
    if let Some(range) = package.get("requires_python") {
        fields.add("requires_python", written(range), FieldEffect::Limit);
    }
    let own_name = PYPI.normal_name(&written(&package["name"]));
    for line in names(&package["dependencies"]) {
        let requirement = Requirement::parse(&line);
        let name = PYPI.normal_name(requirement.name);
        if package.get("groups").is_none() {
            let text = format!(
                "{:?} {}",
                requirement.extras,
                Marker::parse(requirement.marker)
            );
            fields.add_member(
                "dependencies",
                &name,
                text.replace("[] ", ""),
                FieldEffect::Grant,
            );
        }
        fields
            .named
            .extend(Some(name).filter(|name| *name != own_name));
    }
    fields
}

fn complete(locked: Locked, package: &Value, root: &Value) -> Locked {
    let in_first_format = items(&root["metadata"]["files"][joined(package, &["name", "version"])]);
    let mut locked = if ["git", "hg", "svn", "bzr"]
        .iter()
        .any(|key| package.get(key).is_some())
    {
        locked.supplied_by(
            Supplier::Git,
            &joined(
                package,
                &["git", "hg", "svn", "bzr", "ref", "revision", "subdirectory"],
            ),
        )
    } else if let Some(path) = package["path"].as_str().or(package["url"]
        .as_str()
        .filter(|url| url.starts_with("file:")))
    {
        local(locked, path)
    } else if package.get("url").is_some() {
        locked.supplied_by(Supplier::Url, &joined(package, &["url", "subdirectory"]))
    } else {
        locked
    };
    for file in items(&package["files"]).iter().chain(in_first_format) {
        let [name, address] = ["file", "url"].map(|key| file[key].as_str());
        add_file(&mut locked, name, address, file["hash"].as_str());
    }
    locked
}

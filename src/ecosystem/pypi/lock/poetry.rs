//! `poetry.lock`

use serde_json::Value;

use super::files::{add_file, add_unknown, in_index, local};
use super::needs;
use super::scope::{self, GroupMarkers, marker_of, names};
use crate::ecosystem::lockfile::tree::{items, joined, members, written};
use crate::ecosystem::lockfile::{
    ByName, FieldEffect, Fields, LockFormat, LockText, Locked, Lockfile, Marker, Supplier,
    take_packages,
};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::requirement::Requirement;

pub const FORMAT: LockFormat = LockFormat {
    names: &["poetry.lock"],
    fit: |lockfile| {
        lockfile.toml_fit(|root| {
            ["content-hash", "lock-version"]
                .iter()
                .any(|key| root["metadata"].get(key).is_some())
                || items(&root["package"])
                    .iter()
                    .any(|package| package.get("python-versions").is_some())
        })
    },
    read,
};

const INERT_KEYS: [&str; 6] = [
    "package",
    "extras",
    "metadata/lock-version",
    "metadata/python-versions",
    "metadata/content-hash",
    "metadata/files",
];
const PACKAGE_KEYS: [&str; 13] = [
    "name",
    "version",
    "description",
    "python-versions",
    "files",
    "source",
    "develop",
    "optional",
    "category",
    "groups",
    "markers",
    "dependencies",
    "extras",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "package", PYPI, complete)?;
    let by_name = ByName::new(&entries);
    let count = entries.len();
    let mut read = Lockfile::new(PYPI, entries, root, &INERT_KEYS);
    for position in 0..count {
        let entry = &mut read.entries[position];
        if entry.locked.supplier != Supplier::Workspace {
            entry.fields = fields(entry.table(), &by_name);
        }
        let scopes = scopes(entry.table());
        scope::install(&mut read, position, "", scopes);
    }
    for (extra, wanted) in members(&lockfile.toml()?["extras"]) {
        for &position in names(wanted)
            .iter()
            .flat_map(|it| by_name.get(PYPI.normal_name(it), None))
        {
            let fields = &mut read.entries[position].fields;
            fields.add_member(
                "in extra",
                extra,
                "true".into(),
                FieldEffect::Scope(Marker::ALWAYS),
            );
        }
    }
    Ok(read.with_needs(|read| needs::with_pyproject(lockfile, read)))
}

/// `markers` is one for all groups, or one for each.
fn scopes(package: &Value) -> GroupMarkers {
    let mut groups = names(&package["groups"]);
    groups.extend(package["category"].as_str().map(str::to_owned));
    let markers = &package["markers"];
    scope::in_groups(&groups, |group| {
        marker_of(if markers.is_object() {
            &markers[group]
        } else {
            markers
        })
    })
}

/// Poetry may resolve again among the locked packages, by their dependencies and extras.
fn fields(package: &Value, by_name: &ByName) -> Fields {
    let mut fields = Fields::of_unknown(package, &PACKAGE_KEYS);
    add_unknown(
        &mut fields,
        items(&package["files"]).iter(),
        &["file", "hash"],
    );
    if package["optional"] == true {
        fields.add("optional", "true".into(), FieldEffect::Flag);
    }
    for (name, wanted) in members(&package["dependencies"]) {
        let name = PYPI.normal_name(name);
        let has_choice = by_name.get(name.clone(), None).len() > 1;
        let choices = wanted
            .as_array()
            .map_or(std::slice::from_ref(wanted), Vec::as_slice);
        let texts = Vec::from_iter(choices.iter().map(|it| dependency(it, has_choice)));
        fields.add_member(
            "dependencies",
            &name,
            texts.join(" or "),
            FieldEffect::Grant,
        );
        fields.named.insert(name);
    }
    for (extra, wanted) in members(&package["extras"]) {
        let mut locked: Vec<String> = names(wanted)
            .iter()
            .map(|line| PYPI.normal_name(Requirement::parse(line).name))
            .filter(|name| fields.named.contains(name))
            .collect();
        locked.sort();
        locked.dedup();
        if !locked.is_empty() {
            fields.add_member(
                "with extra",
                &PYPI.normal_name(extra),
                locked.join(", "),
                FieldEffect::Grant,
            );
        }
    }
    fields
}

/// A range only matters where it chooses among locked versions.
fn dependency(wanted: &Value, has_choice: bool) -> String {
    let mut words = vec![marker_of(&wanted["markers"]).to_string()];
    words.extend(has_choice.then(|| written(wanted.get("version").unwrap_or(wanted))));
    let others = members(wanted).filter(|(key, _)| !["version", "markers"].contains(key));
    words.extend(others.map(|(key, value)| format!("{key} {}", written(value))));
    words.join(", ")
}

fn complete(locked: Locked, package: &Value, root: &Value) -> Locked {
    let source = &package["source"];
    let in_first_format = items(&root["metadata"]["files"][&locked.name]);
    let mut locked = match source["type"].as_str() {
        None | Some("legacy") => in_index(locked, source["url"].as_str()),
        Some("git") => locked.supplied_by(
            Supplier::Git,
            &joined(
                source,
                &["url", "reference", "resolved_reference", "subdirectory"],
            ),
        ),
        Some("url") => locked.supplied_by(Supplier::Url, &joined(source, &["url", "subdirectory"])),
        Some(_) => local(locked, &written(&source["url"])),
    };
    for file in items(&package["files"]).iter().chain(in_first_format) {
        add_file(
            &mut locked,
            file["file"].as_str(),
            None,
            file["hash"].as_str(),
        );
    }
    locked
}

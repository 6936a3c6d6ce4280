//! Where an entry is installed: in which groups, and under which marker. An environment has one version of a package,
//! so that also says who gets which.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::ecosystem::lockfile::tree::{items, written};
use crate::ecosystem::lockfile::{
    Dependent, Edge, FieldEffect, Fields, Lockfile, Marker, Purpose, Supplier,
};
use crate::ecosystem::manifest::{Manifest, Section};
use crate::ecosystem::pypi::PYPI;

/// The names that tools give to the group of a default install.
const DEFAULT_GROUPS: [&str; 2] = ["main", "default"];

/// A marker for each group. `None` is the default install.
pub type GroupMarkers = BTreeMap<Option<String>, Marker>;

/// No groups at all mean the default one.
pub fn in_groups(groups: &[String], marker: impl Fn(&str) -> Marker) -> GroupMarkers {
    let scope = |group: &String| {
        let name = Some(group.clone()).filter(|group| !DEFAULT_GROUPS.contains(&group.as_str()));
        (name, marker(group))
    };
    match groups {
        [] => GroupMarkers::from([scope(&DEFAULT_GROUPS[0].to_owned())]),
        groups => groups.iter().map(scope).collect(),
    }
}

pub fn marker_of(value: &Value) -> Marker {
    Marker::parse(&written(value))
}

pub fn names(list: &Value) -> Vec<String> {
    items(list).iter().map(written).collect()
}

pub fn add_extras(fields: &mut Fields, extras: &[String]) {
    for extra in extras {
        fields.add_extra(&PYPI.normal_name(extra));
    }
}

/// What an entry may say of a wheel's dependencies and its Python.
pub fn of_manifest(manifest: &Manifest) -> Fields {
    let mut fields = Fields::default();
    for (name, requirements) in manifest.section(Section::Dependency) {
        let marker = |it: &str| Marker::parse(it.split_once(';').unwrap_or_default().1).to_string();
        let markers = Vec::from_iter(requirements.iter().map(marker));
        fields.add_member(
            "dependencies",
            name,
            markers.join(" or "),
            FieldEffect::Grant,
        );
    }
    for section in [Section::Dependency, Section::OptionalDependency] {
        let names = manifest.section(section).map(|(name, _)| name.to_owned());
        fields.named.extend(names);
    }
    for (_, range) in manifest.section(Section::Runtime) {
        fields.add("requires_python", range.to_string(), FieldEffect::Limit);
    }
    fields
}

/// Gives an entry its scopes, unless it is one of the project's own packages, and an edge from `part` of the project.
pub fn install(read: &mut Lockfile, position: usize, part: &str, scopes: GroupMarkers) {
    let entry = &mut read.entries[position];
    let mut markers = scopes.values();
    let first = markers.next().cloned().unwrap_or(Marker::ALWAYS);
    let anywhere = markers.try_fold(first, |all, marker| all.or(marker));
    read.edges.push(Edge {
        user: Dependent::Project(part.to_owned()),
        name: PYPI.normal_name(&entry.locked.name),
        target: position,
        purpose: Purpose::Unknown,
        marker: anywhere.unwrap_or(Marker::ALWAYS),
    });
    if entry.locked.supplier != Supplier::Workspace {
        for (group, marker) in scopes {
            entry.fields.add_scope(group.as_deref(), marker);
        }
    }
}

//! uv installs what the project's dependencies lead to, through their markers and extras. This follows them.

use std::collections::HashMap;

use serde_json::Value;

use super::scope::{GroupMarkers, marker_of, names};
use crate::base::limits;
use crate::ecosystem::lockfile::tree::{items, members};
use crate::ecosystem::lockfile::{ByName, LockEntry, Marker, Supplier};
use crate::ecosystem::pypi::PYPI;

/// An entry's position, and one of its extras or none.
type Part = (usize, Option<String>);

/// Some dependencies, and when they are installed.
struct Demand<'a> {
    dependencies: &'a Value,
    group: Option<String>,
    marker: Marker,
}

/// One for each entry. `None` if the markers are too complex to follow.
pub fn find(entries: &[LockEntry], manifest: &Value) -> Option<Vec<GroupMarkers>> {
    let by_name = ByName::new(entries);
    let mut reached: HashMap<Part, GroupMarkers> = HashMap::new();
    let mut waiting = of_project(entries, manifest);
    let mut steps_left = (entries.len() + 1) * (waiting.len() + 1) * limits::PAIRING_STEPS;
    while let Some(demand) = waiting.pop() {
        for dependency in items(demand.dependencies) {
            steps_left = steps_left.checked_sub(1)?;
            let marker = demand.marker.and(&marker_of(&dependency["marker"]))?;
            for part in parts(dependency, entries, &by_name) {
                let dependencies = dependencies(entries[part.0].table(), part.1.as_deref());
                let scopes = reached.entry(part).or_default();
                let known = scopes.get(&demand.group).unwrap_or(&Marker::NEVER);
                if marker.implies(known) {
                    continue;
                }
                let marker = known.or(&marker)?;
                scopes.insert(demand.group.clone(), marker.clone());
                waiting.push(Demand {
                    dependencies,
                    group: demand.group.clone(),
                    marker,
                });
            }
        }
    }
    let of_entry = |position| reached.remove(&(position, None)).unwrap_or_default();
    Some((0..entries.len()).map(of_entry).collect())
}

/// A script, or a workspace with no package at its top, has its dependencies in the file's manifest.
fn of_project<'a>(entries: &'a [LockEntry], manifest: &'a Value) -> Vec<Demand<'a>> {
    let own = entries
        .iter()
        .filter(|it| it.locked.supplier == Supplier::Workspace);
    let mut lists = vec![(None, &manifest["requirements"])];
    for table in own.map(LockEntry::table).chain([manifest]) {
        lists.push((None, &table["dependencies"]));
        for key in ["dev-dependencies", "dependency-groups"] {
            lists.extend(members(&table[key]).map(|(group, list)| (Some(group.to_owned()), list)));
        }
        let extras = members(&table["optional-dependencies"]);
        lists.extend(extras.map(|(extra, list)| (Some(format!("extra {extra}")), list)));
    }
    let demand = |(group, dependencies)| Demand {
        dependencies,
        group,
        marker: Marker::ALWAYS,
    };
    lists.into_iter().map(demand).collect()
}

/// A dependency has a version and a source only where its name leaves a doubt.
fn parts(dependency: &Value, entries: &[LockEntry], by_name: &ByName) -> Vec<Part> {
    let name = PYPI.normal_name(dependency["name"].as_str().unwrap_or_default());
    let is_meant = |position: &&usize| {
        let source = dependency.get("source");
        source.is_none_or(|source| *source == entries[**position].table()["source"])
    };
    let extras = [names(&dependency["extra"]), names(&dependency["extras"])].concat();
    let mut parts = Vec::new();
    for &position in by_name
        .get(name, dependency["version"].as_str())
        .iter()
        .filter(is_meant)
    {
        parts.push((position, None));
        parts.extend(
            extras
                .iter()
                .map(|it| (position, Some(PYPI.normal_name(it)))),
        );
    }
    parts
}

fn dependencies<'a>(table: &'a Value, extra: Option<&str>) -> &'a Value {
    let Some(extra) = extra else {
        return &table["dependencies"];
    };
    let mut extras = members(&table["optional-dependencies"]);
    let found = extras.find(|(name, _)| PYPI.normal_name(name) == extra);
    found.map_or(&Value::Null, |(_, list)| list)
}

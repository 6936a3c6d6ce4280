//! What each dependency in a `pnpm-lock.yaml` leads to.

use std::collections::HashMap;

use serde_json::Value;

use crate::ecosystem::lockfile::tree::{members, written};
use crate::ecosystem::lockfile::{LockEntry, Locked, NameBinding, Needs, Purpose, Supplier};
use crate::ecosystem::npm::NPM;

const DEPENDENCY_TABLES: [(&str, Purpose); 3] = [
    ("dependencies", Purpose::Runtime),
    ("devDependencies", Purpose::Development),
    ("optionalDependencies", Purpose::Runtime),
];

pub struct Edge {
    /// The folder of one of the project's packages, or a package's key.
    user: String,
    is_direct: bool,
    purpose: Purpose,
    name: String,
    /// A version, the key of a package under another name, or a link.
    reference: String,
}

pub fn edges(document: &Value) -> Vec<Edge> {
    let importers = members(&document["importers"]).chain([(".", document)]);
    let packages = members(&document["packages"]).chain(members(&document["snapshots"]));
    let users = importers
        .map(|user| (user, true))
        .chain(packages.map(|user| (user, false)));
    let mut edges = Vec::new();
    for ((user, about), is_direct) in users {
        for ((name, wanted), purpose) in
            DEPENDENCY_TABLES.into_iter().flat_map(|(table, purpose)| {
                members(&about[table]).map(move |member| (member, purpose))
            })
        {
            edges.push(Edge {
                user: user.to_owned(),
                is_direct,
                purpose,
                name: name.to_owned(),
                reference: written(wanted.get("version").unwrap_or(wanted)),
            });
        }
    }
    edges
}

/// Notes which of the project's packages use which entry, and adds entries for links to folders.
/// `positions` has each entry by the base of its key.
pub fn follow(
    edges: &[Edge],
    positions: &HashMap<String, usize>,
    entries: &mut Vec<LockEntry>,
) -> Vec<NameBinding> {
    let mut bindings = Vec::new();
    for edge in edges {
        let used = format!("{} {}", edge.user, edge.name);
        if let Some(link) = edge.link() {
            bindings.push(NameBinding::new(&edge.user, &edge.name, &link));
            // A package links to one of the project's own when that is its peer.
            if edge.is_direct || link.supplier != Supplier::Workspace {
                entries.push(LockEntry::without_passage(link).used_as(vec![used]));
            }
        } else if let Some(&position) = edge.keys().iter().find_map(|key| positions.get(key)) {
            let entry = &mut entries[position];
            bindings.push(NameBinding::new(&edge.user, &edge.name, &entry.locked));
            if edge.is_direct {
                entry.uses.push(used);
            }
        }
    }
    bindings
}

pub fn add_needs(
    edges: &[Edge],
    positions: &HashMap<String, usize>,
    entries: &[LockEntry],
    needs: &mut Needs,
) {
    let locked = |key: &str| Some(&entries[*positions.get(key)?].locked);
    for edge in edges {
        let Some(wanted) = edge.keys().iter().find_map(|key| locked(key)) else {
            continue;
        };
        if edge.is_direct {
            needs.add_direct(wanted, edge.purpose);
            needs.has_all_direct = true;
        } else if let Some(user) = locked(base(&edge.user)) {
            needs.add(user, wanted);
        }
    }
}

impl Edge {
    fn link(&self) -> Option<Locked> {
        let path = self.reference.strip_prefix("link:")?;
        let from_top = if self.is_direct && !path.starts_with('/') {
            format!("{}/{path}", self.user)
        } else {
            path.to_owned()
        };
        Some(
            Locked::new(NPM, &self.name, &self.reference)
                .supplied_by(Supplier::of_folder(&from_top), &self.reference),
        )
    }

    /// The keys that it may mean: the reference itself, or as versions 9, 6 and 5 join it to the name.
    fn keys(&self) -> [String; 4] {
        let name = &self.name;
        let reference = base(&self.reference);
        [
            reference.to_owned(),
            format!("{name}@{reference}"),
            format!("/{name}@{reference}"),
            format!("/{name}/{reference}"),
        ]
    }
}

/// A key without its peers and its patch.
pub fn base(key: &str) -> &str {
    key.split_once('(').map_or(key, |(base, _)| base)
}

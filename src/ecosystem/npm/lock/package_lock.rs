//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value, json};

use super::edges::{self, Need, Sites, UnmetRange, declared};
use super::entry::{elsewhere, is_version, published, split_name};
use super::fields::{self, is_truthy};
use crate::ecosystem::lockfile::tree::{members, take_members, written};
use crate::ecosystem::lockfile::{
    BUNDLED, FieldEffect, Fields, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage,
    Purpose, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["package-lock.json", "npm-shrinkwrap.json"],
    fit: |lockfile| Fit::possible_if(lockfile.looks_like_json()),
    read,
};

const INERT_KEYS: [&str; 6] = [
    "name",
    "version",
    "lockfileVersion",
    "requires",
    "packages",
    "dependencies",
];
const MODULES: &str = "node_modules/";

/// The two lists in which a file may have its entries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryList {
    Packages,
    /// That of version 1. npm then reads commands and scripts from each package's own manifest.
    Tree,
}

/// Version 2 lists everything twice, and which list counts depends on the npm that reads it. So both are read.
fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.json()?.clone();
    refuse_other_json(&root)?;
    let packages = take_members(&mut root, "packages");
    let mut tree = Map::new();
    flatten(take_members(&mut root, "dependencies"), "", &mut tree);
    let is_first_version = !root["lockfileVersion"].as_f64().is_some_and(|it| it >= 2.0);
    let mut read = Lockfile::new(NPM, Vec::new(), root, &INERT_KEYS);
    if is_first_version && !packages.is_empty() {
        // npm then runs every package's install scripts, whatever its entry says.
        let option = Locked::new(NPM, "lockfileVersion", "").supplied_by(Supplier::Setting, "1");
        read.entries.push(LockEntry::without_passage(option));
    }

    if packages.is_empty() {
        let manifest = lockfile.manifest("package.json");
        let own = Vec::from_iter(manifest.iter().map(|manifest| ("", manifest)));
        add_list(&mut read, &tree, EntryList::Tree, &own);
        return Ok(read.with_needs_of_edges(manifest.is_some()));
    }
    let mut own = Vec::new();
    for (path, table) in packages.iter().filter(|(path, table)| is_own(path, table)) {
        read.rest
            .push(Passage::new("packages", path, table.clone()));
        own.push((path.as_str(), table));
    }
    add_list(&mut read, &packages, EntryList::Packages, &own);
    add_twins(&mut read, &tree);
    Ok(read.with_needs_of_edges(packages.contains_key("")))
}

fn refuse_other_json(root: &Value) -> Result<(), String> {
    let is_tree = root["dependencies"].is_object()
        && members(&root["dependencies"]).all(|(_, entry)| entry["version"].is_string());
    if root.get("lockfileVersion").is_some() || is_tree || root["packages"].is_object() {
        return Ok(());
    }
    let has_ranges = members(&root["dependencies"]).any(|(_, range)| range.is_string());
    Err(if has_ranges || root["name"].is_string() {
        "this is a project's manifest, not an npm lockfile; --lock alone finds that".to_owned()
    } else {
        "this JSON file is not an npm lockfile".to_owned()
    })
}

/// Gives the nested tree one entry for each path. The parser limits the depth of this recursion.
fn flatten(tree: Map<String, Value>, folder: &str, flat: &mut Map<String, Value>) {
    for (name, mut entry) in tree {
        let path = format!("{folder}{MODULES}{name}");
        flatten(
            take_members(&mut entry, "dependencies"),
            &format!("{path}/"),
            flat,
        );
        flat.insert(path, entry);
    }
}

/// `@scope/b` of `node_modules/a/node_modules/@scope/b`.
fn installed_name(path: &str) -> &str {
    path.rsplit(MODULES).next().unwrap_or(path)
}

/// The project and its workspaces, which have a link in `node_modules`.
fn is_own(path: &str, table: &Value) -> bool {
    !path.contains(MODULES) && table.get("resolved").is_none()
}

/// `own` has the manifest, or the entry, of each of the project's packages by its folder.
fn add_list(
    read: &mut Lockfile,
    list: &Map<String, Value>,
    listed: EntryList,
    own: &[(&str, &Value)],
) {
    let first = read.entries.len();
    let installed = Vec::from_iter(list.iter().filter(|(path, table)| !is_own(path, table)));
    for (path, table) in &installed {
        let name = installed_name(path);
        let entry = entry(path, table, list, listed).at_site(path, name);
        let purpose = if is_truthy(&table["dev"]) {
            Purpose::Development
        } else {
            Purpose::Runtime
        };
        read.needs.state(&entry.locked, purpose);
        read.entries.push(entry);
    }

    let sites = Sites::of(read);
    let find = |from: &str, name: &str| sites.nearest(from, |it| format!("{it}{MODULES}{name}"));
    let mut required = HashSet::new();
    let mut note_required = |from: &str, table: &Value| {
        let dependencies = declared(table).into_iter();
        let plain = dependencies.filter(|dependency| dependency.need != Need::Peer);
        required.extend(plain.filter_map(|dependency| find(from, dependency.name)));
    };
    for (user, (path, table)) in (first..).zip(&installed) {
        let requires = json!({ "dependencies": table["requires"] });
        let table = if listed == EntryList::Tree {
            &requires
        } else {
            table
        };
        let unmet = UnmetRange::ResolvesAgain;
        edges::link_entry(read, user, &declared(table), unmet, |it| {
            find(path, it.name)
        });
        note_required(path, table);
    }
    for (folder, table) in own {
        // npm reads the rest from the folder's own manifest, if there is one.
        let mut fields = Fields::default();
        if listed == EntryList::Packages {
            fields::add_scripts(&mut fields, table);
        }
        edges::link_project(read, folder, fields, &declared(table), |it| {
            find(folder, it.name)
        });
        note_required(folder, table);
    }
    // npm's versions disagree on this flag wherever something also requires the package outright.
    for (position, (_, table)) in (first..).zip(&installed) {
        let is_peer = is_truthy(&table["peer"]) && !required.contains(&position);
        fields::add_switch(
            &mut read.entries[position].fields,
            "peer",
            is_peer,
            FieldEffect::Flag,
        );
    }
    move_bundled_fields(read, &sites, list);
    edges::mark_unclaimed_paths(read, |path, name| {
        let (holder, _) = path.rsplit_once(&format!("/{MODULES}"))?;
        find(holder.rsplit_once('/').map_or("", |(above, _)| above), name)
    });
}

fn entry(path: &str, table: &Value, list: &Map<String, Value>, listed: EntryList) -> LockEntry {
    let folder = installed_name(path);
    let name = table["name"].as_str().unwrap_or(folder);
    let locked = if is_truthy(&table["link"]) {
        let target = written(&table["resolved"]);
        Locked::new(NPM, name, "").supplied_by(Supplier::of_folder(&target), &target)
    } else {
        package(name, table, holder(path, list).is_some())
    };
    let mut own_keys = vec!["link", "requires", "from"];
    own_keys.extend(["resolved", "integrity"].iter().filter(|key| {
        matches!(
            table[**key],
            Value::String(_) | Value::Null | Value::Bool(false)
        )
    }));
    if locked.supplier == Supplier::Bundled {
        own_keys.extend(["inBundle", "bundled"]);
    }
    let (table_name, copied) = match listed {
        EntryList::Packages => ("packages", fields::COPIED_BY_NPM),
        EntryList::Tree => ("dependencies", &["dependencies", BUNDLED][..]),
    };
    LockEntry {
        fields: fields::of_entry(table, &locked.name, &own_keys, copied),
        ..LockEntry::new(locked, Passage::new(table_name, path, table.clone()))
    }
}

/// The path of the downloaded package that an entry claims to come with. What the project itself bundles is marked
/// too, and is downloaded as usual.
fn holder<'a>(path: &'a str, list: &Map<String, Value>) -> Option<&'a str> {
    let is_marked = |table: &Value| is_truthy(&table["inBundle"]) || is_truthy(&table["bundled"]);
    let is_downloaded = |table: &Value| {
        let is_folder = written(&table["version"])
            .strip_prefix("file:")
            .is_some_and(|it| !it.contains(".t"));
        !is_marked(table) && !is_truthy(&table["link"]) && !is_folder
    };
    list.get(path).filter(|table| is_marked(table))?;
    let above = path
        .rmatch_indices("/node_modules/")
        .map(|(end, _)| &path[..end]);
    above
        .filter(|above| above.contains(MODULES))
        .find(|above| list.get(*above).is_some_and(is_downloaded))
}

/// What a bundled entry says is a claim about its holder's archive, and is checked and approved with that.
fn move_bundled_fields(read: &mut Lockfile, sites: &Sites, list: &Map<String, Value>) {
    for path in list.keys() {
        if let Some(holder) = holder(path, list)
            && let Some((own, outer)) = sites.get(path).zip(sites.get(holder))
            && read.entries[own].locked.supplier == Supplier::Bundled
        {
            let fields = std::mem::take(&mut read.entries[own].fields);
            let version = read.entries[own].locked.version.clone();
            let folder = &path[holder.len() + 1..];
            read.entries[outer]
                .fields
                .add_bundled(folder, &version, fields);
        }
    }
}

/// Version 2's second list, which only npm 6 reads. An entry there counts on its own if it differs from the first's.
fn add_twins(read: &mut Lockfile, tree: &Map<String, Value>) {
    let sites = Sites::of(read);
    let mut own: BTreeMap<&str, LockEntry> = BTreeMap::new();
    for (path, table) in tree {
        let twin = entry(path, table, tree, EntryList::Tree);
        match sites.get(path).map(|first| &mut read.entries[first]) {
            Some(first) if is_twin(&first.locked, &twin.locked) => {
                first.passages.extend(twin.passages);
            }
            _ => drop(own.insert(path, twin)),
        }
    }
    for (path, twin) in own {
        let key = twin.passages[0].key.clone();
        let name = installed_name(path);
        read.entries.push(twin.at_site(&key, name));
    }
}

/// The two lists spell a repository or a link differently.
fn is_twin(first: &Locked, second: &Locked) -> bool {
    let place = |locked: &Locked| {
        Some(
            locked
                .place
                .as_ref()?
                .trim_start_matches("file:")
                .to_owned(),
        )
    };
    first == second || (first.place.is_some() && place(first) == place(second))
}

fn package(name: &str, entry: &Value, is_bundled: bool) -> Locked {
    let version = written(&entry["version"]);
    let aliased = version.strip_prefix("npm:").and_then(split_name);
    let (name, version) = aliased.unwrap_or((name, &version));
    let resolved = entry["resolved"].as_str();
    let integrity = entry["integrity"].as_str();
    if is_bundled && resolved.is_none() {
        Locked {
            supplier: Supplier::Bundled,
            ..Locked::new(NPM, name, version)
        }
    } else if is_version(version) {
        published(name, version, resolved, integrity)
    } else {
        elsewhere(name, version, resolved.unwrap_or(version), integrity)
    }
}

//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use serde_json::{Map, Value};

use super::entry::{elsewhere, is_version, published, split_name};
use super::needs;
use crate::ecosystem::lockfile::tree::{members, take_members, written};
use crate::ecosystem::lockfile::{
    Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, NameBinding, Passage, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["package-lock.json", "npm-shrinkwrap.json"],
    fit: |lockfile| Fit::possible_if(lockfile.looks_like_json()),
    read,
};

/// Version 2 lists everything twice, and which list counts depends on the npm that reads it. So both are read.
fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.json()?.clone();
    let is_tree = root["dependencies"].is_object()
        && members(&root["dependencies"]).all(|(_, entry)| entry["version"].is_string());
    if root.get("lockfileVersion").is_none() && !is_tree && !root["packages"].is_object() {
        let has_ranges = members(&root["dependencies"]).any(|(_, range)| range.is_string());
        return Err(if has_ranges || root["name"].is_string() {
            "this is a project's manifest, not an npm lockfile; --lock alone finds that".to_owned()
        } else {
            "this JSON file is not an npm lockfile".to_owned()
        });
    }
    let packages = take_members(&mut root, "packages");
    let tree = take_members(&mut root, "dependencies");
    let mut read = Lockfile::new(Vec::new(), root);
    for (path, entry) in &packages {
        let passage = Passage::new("packages", path, entry.clone());
        match installed(path, entry, &packages) {
            Some(locked) => {
                let name = path.rsplit("node_modules/").next().unwrap_or(path);
                read.bindings.push(NameBinding::new(path, name, &locked));
                read.entries
                    .push(LockEntry::new(locked, passage).used_as(vec![path.clone()]));
            }
            None => read.rest.push(passage),
        }
    }
    add_tree(tree, &Parent::default(), &packages, &mut read);
    Ok(read.with_needs(|read| needs::of_package_lock(lockfile, read)))
}

/// `None` for the project and its workspaces, which have a link in `node_modules`.
fn installed(path: &str, entry: &Value, packages: &Map<String, Value>) -> Option<Locked> {
    let folder = path
        .rsplit_once("node_modules/")
        .map(|(_, name)| name)
        .or(entry.get("resolved").map(|_| path))?;
    let name = entry["name"].as_str().unwrap_or(folder);
    if entry["link"] == true {
        let target = written(&entry["resolved"]);
        return Some(Locked::new(NPM, name, "").supplied_by(Supplier::of_folder(&target), &target));
    }
    // What the project itself bundles is marked too, and is downloaded as usual.
    let mut holders = path
        .match_indices("/node_modules/")
        .map(|(end, _)| &path[..end])
        .filter(|holder| holder.contains("node_modules/"));
    let is_bundled = entry["inBundle"] == true
        && holders.any(|holder| {
            packages
                .get(holder)
                .is_some_and(|holder| holder["inBundle"] != true && holder["link"] != true)
        });
    Some(package(name, entry, is_bundled))
}

#[derive(Default)]
struct Parent {
    path: String,
    /// Whether it, or one above it, is a downloaded package that can bundle others.
    can_bundle: bool,
}

fn add_tree(
    tree: Map<String, Value>,
    parent: &Parent,
    packages: &Map<String, Value>,
    read: &mut Lockfile,
) {
    for (name, mut entry) in tree {
        let path = format!("{}node_modules/{name}", parent.path);
        let children = take_members(&mut entry, "dependencies");
        let is_marked = entry["bundled"] == true;
        let locked = package(&name, &entry, is_marked && parent.can_bundle);
        let is_downloaded = !is_marked && locked.supplier != Supplier::Workspace;
        let own = Parent {
            path: format!("{path}/"),
            can_bundle: parent.can_bundle || is_downloaded,
        };
        add_tree(children, &own, packages, read);

        // The two lists spell a repository or a link differently, which is no second package.
        let place = locked
            .place
            .as_deref()
            .map(|place| place.trim_start_matches("file:"));
        let twin = packages
            .get(&path)
            .and_then(|twin| twin["resolved"].as_str());
        let is_twin =
            place.is_some() && place == twin.map(|place| place.trim_start_matches("file:"));
        let passage = Passage::new("dependencies", &path, entry);
        if is_twin {
            read.rest.push(passage);
        } else {
            read.bindings
                .push(NameBinding::new(&passage.key, &name, &locked));
            let uses = vec![passage.key.clone()];
            read.entries
                .push(LockEntry::new(locked, passage).used_as(uses));
        }
    }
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

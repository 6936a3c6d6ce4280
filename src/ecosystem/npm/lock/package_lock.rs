//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use serde_json::Value;

use super::entry::{named, source_of_tarball, split_npm_name};
use crate::ecosystem::Version;
use crate::ecosystem::lockfile::{Fit, LockFormat, Locked, Supplier};

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| Fit::certain_if(lockfile.text.trim_start().starts_with('{')),
    read: |lockfile| parse(&lockfile.text),
};

fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let json: Value =
        serde_json::from_str(text).map_err(|error| format!("this is not valid JSON: {error}"))?;
    let is_tree = json["dependencies"]
        .as_object()
        .is_some_and(|tree| tree.values().all(Value::is_object));
    if json.get("lockfileVersion").is_none() && !is_tree {
        return Err("this JSON file is not an npm lockfile".to_owned());
    }
    let mut locked = Vec::new();
    match json["packages"].as_object() {
        Some(packages) => {
            // The other keys are the project and its workspaces, which have a link here.
            let installed = packages
                .iter()
                .filter_map(|(path, entry)| Some((path.rsplit_once("node_modules/")?.1, entry)));
            locked.extend(
                installed.map(|(name, entry)| read(entry["name"].as_str().unwrap_or(name), entry)),
            );
        }
        None => add_tree(&json, &mut locked),
    }
    Ok(locked)
}

fn add_tree(parent: &Value, locked: &mut Vec<Locked>) {
    for (name, entry) in parent["dependencies"].as_object().into_iter().flatten() {
        locked.push(read(name, entry));
        add_tree(entry, locked);
    }
}

fn read(name: &str, entry: &Value) -> Locked {
    let version = entry["version"].as_str().unwrap_or_default();
    let resolved = entry["resolved"].as_str();
    let (name, version) = version
        .strip_prefix("npm:")
        .and_then(split_npm_name)
        .unwrap_or((name, version));
    let source = match resolved {
        _ if entry["link"] == true => Supplier::Path,
        _ if entry["inBundle"] == true || entry["bundled"] == true => Supplier::Bundled,
        _ if !Version::semantic(version).is_regular() => Supplier::of_location(version),
        Some(address) => source_of_tarball(address),
        None => Supplier::Registry,
    };
    named(name, version)
        .located(source, resolved)
        .hashed(entry["integrity"].as_str())
}

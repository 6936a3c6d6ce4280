//! A shipped `npm-shrinkwrap.json`, which decides what npm installs beneath the package, and from where.

use std::collections::BTreeSet;

use serde_json::Value;

use super::json;
use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest};

pub const SHRINKWRAP_FILE: &str = "npm-shrinkwrap.json";
/// The key under which the registries are listed, so that each is told once and not for every package.
const REGISTRIES: &str = "locked packages";

pub fn add_dependencies(manifest: &mut Manifest, package: &Package) {
    let Some(entry) = package.entry(&SHRINKWRAP_FILE.into()) else {
        return;
    };
    match json::read(entry) {
        Ok(json) => {
            let mut fields = BTreeSet::new();
            for (name, pin) in pins(&json) {
                fields.extend(fields_of(name, pin));
            }
            for (key, value) in fields {
                manifest.add_from(&entry.path, Section::LockedDependency, key, &value);
            }
        }
        Err(reason) => manifest.unread.push(UnreadManifest {
            path: entry.path.clone(),
            reason,
            may_hide_hook: false,
        }),
    }
}

/// Each with the name that it is installed under, from the flat table and from the older tree.
fn pins(json: &Value) -> Vec<(&str, &Value)> {
    let flat = json["packages"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(place, _)| !place.is_empty());
    let mut pins: Vec<(&str, &Value)> = flat
        .map(|(place, pin)| (place.rsplit("node_modules/").next().unwrap_or(place), pin))
        .collect();
    let mut parents = vec![json];
    while let Some(parent) = parents.pop() {
        for (name, pin) in parent["dependencies"].as_object().into_iter().flatten() {
            pins.push((name, pin));
            parents.push(pin);
        }
    }
    pins
}

/// A version where the address is a registry's for just that name and version, and else the source.
fn fields_of<'a>(name: &'a str, pin: &Value) -> Vec<(&'a str, String)> {
    let written = pin["version"].as_str().unwrap_or("*");
    let alias = written
        .strip_prefix("npm:")
        .and_then(|alias| alias.rsplit_once('@'));
    let (published, version) = alias.unwrap_or((pin["name"].as_str().unwrap_or(name), written));
    let wanted = if published == name {
        version.to_owned()
    } else {
        format!("npm:{published}@{version}")
    };
    let Some(address) = pin["resolved"].as_str() else {
        return vec![(name, wanted)];
    };
    let unscoped = published.rsplit('/').next().unwrap_or(published);
    match address
        .strip_suffix(&format!("{published}/-/{unscoped}-{version}.tgz"))
        .filter(|registry| is_registry(registry))
    {
        Some(registry) => vec![(name, wanted), (REGISTRIES, registry.to_owned())],
        None if address.contains([':', '/']) => vec![(name, address.to_owned())],
        None => vec![(name, format!("file:{address}"))],
    }
}

/// After a `?` or a `#`, the rest of an address names nothing.
fn is_registry(start: &str) -> bool {
    start.starts_with("http") && start.ends_with('/') && !start.contains(['?', '#'])
}

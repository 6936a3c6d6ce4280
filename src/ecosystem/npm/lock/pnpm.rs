//! `pnpm-lock.yaml`

use serde_json::Value;

use super::entry::{named, source_of_tarball, split_npm_name};
use super::yaml::{documents, entries};
use crate::ecosystem::Version;
use crate::ecosystem::lockfile::{Fit, LockFormat, Locked, Supplier};

pub const FORMAT: LockFormat = LockFormat {
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["lockfileVersion:"])),
    read: |lockfile| parse(&lockfile.text),
};

fn is_version(text: &str) -> bool {
    Version::semantic(text).is_regular()
}

fn parse(text: &str) -> Result<Vec<Locked>, String> {
    let mut locked = Vec::new();
    for document in documents(text)? {
        locked.extend(entries(&document["packages"]).map(|(key, entry)| pnpm_package(key, entry)));
        let projects = entries(&document["importers"])
            .map(|(_, project)| project)
            .chain([&document]);
        let tables = projects.flat_map(|project| {
            ["dependencies", "devDependencies", "optionalDependencies"].map(|table| &project[table])
        });
        for (name, wanted) in tables.flat_map(entries) {
            let link = wanted
                .as_str()
                .or(wanted["version"].as_str())
                .filter(|version| version.starts_with("link:"));
            locked.extend(link.map(|link| named(name, link).located(Supplier::Path, None)));
        }
    }
    Ok(locked)
}

/// Keys are `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6 and `name@1.0.0` in 9.
fn pnpm_package(key: &str, entry: &Value) -> Locked {
    let key = key
        .trim_start_matches('/')
        .split('(')
        .next()
        .unwrap_or_default();
    let oldest_form = key.rsplit_once('/').and_then(|(name, rest)| {
        Some((
            name,
            rest.split('_')
                .next()
                .filter(|version| is_version(version))?,
        ))
    });
    let (name, location) = oldest_form
        .or_else(|| split_npm_name(key))
        .unwrap_or((key, key));
    let resolution = &entry["resolution"];
    let address = ["tarball", "commit", "directory"]
        .into_iter()
        .find_map(|field| resolution[field].as_str());
    let source = match resolution["type"].as_str() {
        Some("git") => Supplier::Git,
        Some(_) => Supplier::Path,
        None if is_version(location) => address
            .filter(|address| address.contains(':'))
            .map_or(Supplier::Registry, source_of_tarball),
        None => Supplier::of_location(address.unwrap_or(location)),
    };
    let name = entry["name"].as_str().unwrap_or(name);
    let version = entry["version"].as_str().unwrap_or(location);
    named(name, version)
        .located(source, address)
        .hashed(resolution["integrity"].as_str())
}

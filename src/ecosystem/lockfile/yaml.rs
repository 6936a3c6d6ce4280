//! `pnpm-lock.yaml`, and the `yarn.lock` of Yarn 2 and later.

use serde_json::Value;

use super::npm::source_of_tarball;
use super::{Locked, Supplier, split_npm_name};
use crate::ecosystem::manifest::{Ecosystem, Version};

fn documents(text: &str) -> Result<Vec<Value>, String> {
    // A large project's lockfile has more nodes than the parser allows by default. Aliases stay limited.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: text.len(), max_events: 4 * text.len() + 16 },
        with_snippet: false,
    };
    serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| format!("this is not valid YAML: {error}"))
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn is_version(text: &str) -> bool {
    !matches!(Ecosystem::Npm.version(text), Version::Irregular(_))
}

pub fn parse_pnpm(text: &str) -> Result<Vec<Locked>, String> {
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
            locked.extend(
                link.map(|link| {
                    Locked::new(Ecosystem::Npm, name, link).located(Supplier::Path, None)
                }),
            );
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
    Locked::new(Ecosystem::Npm, name, version)
        .located(source, address)
        .hashed(resolution["integrity"].as_str())
}

pub fn parse_berry(text: &str) -> Result<Vec<Locked>, String> {
    let read = |(_, entry): (&String, &Value)| {
        let (name, location) = split_npm_name(entry["resolution"].as_str()?)?;
        let locked = match location.strip_prefix("npm:") {
            Some(published) => {
                let (version, address) = published
                    .split_once("::")
                    .map_or((published, None), |(version, rest)| (version, Some(rest)));
                Locked::new(Ecosystem::Npm, name, version).located(Supplier::Registry, address)
            }
            // Yarn's own fixes come with the package that they patch, which has an entry too.
            None if location.contains("builtin<") => return None,
            None => Locked::new(
                Ecosystem::Npm,
                name,
                entry["version"].as_str().unwrap_or_default(),
            )
            .located(Supplier::of_location(location), Some(location)),
        };
        Some(Locked {
            other_hash: entry["checksum"].as_str().map(str::to_owned),
            ..locked
        })
    };
    Ok(documents(text)?
        .iter()
        .flat_map(entries)
        .filter_map(read)
        .collect())
}

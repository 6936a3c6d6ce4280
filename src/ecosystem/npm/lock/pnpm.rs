//! `pnpm-lock.yaml`, versions 5 to 9.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::entry::{claim_of_path, elsewhere, is_version, patch, published, split_name};
use super::pnpm_edges::{self, base};
use super::{fields, settings};
use crate::ecosystem::lockfile::tree::{self, items, joined, members, take_members, written};
use crate::ecosystem::lockfile::{
    Claim, Dependent, FieldEffect, Fields, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile,
    Passage, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pnpm-lock.yaml"],
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["lockfileVersion:"])),
    read,
};

/// A frozen install only compares these with the project's settings. `settings` reads those that widen trust.
const INERT_KEYS: [&str; 19] = [
    "lockfileVersion",
    "settings",
    "catalogs",
    "overrides",
    "packageExtensionsChecksum",
    "pnpmfileChecksum",
    "ignoredOptionalDependencies",
    "onlyBuiltDependencies",
    "patchedDependencies",
    "time",
    "importers",
    "specifiers",
    "dependencies",
    "optionalDependencies",
    "devDependencies",
    "dependenciesMeta",
    "publishDirectory",
    "packages",
    "snapshots",
];
const COPIED: &[&str] = &[
    "dependencies",
    "peerDependencies",
    "bundleDependencies",
    "hasBin",
    "os",
    "cpu",
    "libc",
];
/// Before version 9, pnpm runs a package's install scripts only if its entry says that it has some.
const COPIED_BEFORE_9: &[&str] = &[
    "dependencies",
    "peerDependencies",
    "bundleDependencies",
    "hasBin",
    "os",
    "cpu",
    "libc",
    "requiresBuild",
];

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut all = Lockfile::default();
    for mut document in tree::of_yaml(&lockfile.text)? {
        if document.get("lockfileVersion").is_none() {
            return Err("this is not a pnpm lockfile".to_owned());
        }
        let patches = take_patches(&mut document);
        let positions = take_packages(&mut document, &mut all.entries);
        pnpm_edges::add(&mut all, &document, &positions);
        all.entries.extend(patches);
        all.entries.extend(settings::read(&document));
        let rest = Lockfile::new(NPM, Vec::new(), document, &INERT_KEYS);
        all.entries.extend(rest.entries);
        all.rest.extend(rest.rest);
    }
    let mut users = all.edges.iter().map(|edge| &edge.user);
    let has_all_direct = users.any(|user| matches!(user, Dependent::Project(_)));
    Ok(all.with_needs_of_edges(has_all_direct))
}

/// A patch is declared once, as `{hash, path}` or a bare hash, and its hash is then added to keys.
fn take_patches(document: &mut Value) -> Vec<LockEntry> {
    let mut entries = Vec::new();
    for (key, about) in take_members(document, "patchedDependencies") {
        let locked = patch(&key, &written(about.get("hash").unwrap_or(&about)));
        entries.push(LockEntry::new(
            locked,
            Passage::new("patchedDependencies", &key, about),
        ));
    }
    for (key, _) in members(&document["packages"]).chain(members(&document["snapshots"])) {
        let hash = key[base(key).len()..]
            .strip_prefix("(patch_hash=")
            .and_then(|rest| rest.split_once(')'));
        let locked = hash.map(|(hash, _)| patch(base(key).trim_start_matches('/'), hash));
        entries.extend(locked.map(LockEntry::without_passage));
    }
    entries
}

/// From version 9, `snapshots` holds each package once more for each set of peers, and each is an entry.
/// Returns their positions by key, and that of each package's first by the base of its key.
fn take_packages(document: &mut Value, entries: &mut Vec<LockEntry>) -> HashMap<String, usize> {
    let packages = take_members(document, "packages");
    let snapshots = take_members(document, "snapshots");
    let copied = if written(&document["lockfileVersion"]).starts_with(['5', '6']) {
        COPIED_BEFORE_9
    } else {
        COPIED
    };
    let passage = |table: &str, key: &str, value: &Value| Passage::new(table, key, value.clone());
    let mut all: Vec<(&String, Vec<Passage>)> = Vec::new();
    for (key, snapshot) in &snapshots {
        let about = packages.get(base(key));
        let mut passages = vec![passage("snapshots", key, snapshot)];
        passages.extend(about.map(|about| passage("packages", base(key), about)));
        all.push((key, passages));
    }
    let described: HashSet<&str> = snapshots.keys().map(|key| base(key)).collect();
    for (key, about) in packages
        .iter()
        .filter(|(key, _)| !described.contains(key.as_str()))
    {
        all.push((key, vec![passage("packages", key, about)]));
    }

    let mut positions = HashMap::new();
    for (key, passages) in all {
        // As in pnpm, what `packages` says wins.
        let parts = passages.iter().flat_map(|passage| members(&passage.value));
        let table = Value::from_iter(parts.map(|(key, value)| (key, value.clone())));
        let locked = package(key, &table);
        positions.insert(key.clone(), entries.len());
        positions
            .entry(base(key).to_owned())
            .or_insert(entries.len());
        entries.push(LockEntry {
            fields: fields_of(&table, &locked, copied),
            passages,
            ..LockEntry::without_passage(locked)
        });
    }
    positions
}

fn fields_of(table: &Value, locked: &Locked, copied: &'static [&'static str]) -> Fields {
    let own_keys = ["resolution", "id", "patched", "transitivePeerDependencies"];
    let mut fields = fields::of_entry(table, &locked.name, &own_keys, copied);
    let known = [
        "integrity",
        "tarball",
        "type",
        "repo",
        "commit",
        "path",
        "directory",
        "variants",
        "url",
    ];
    for (key, value) in members(&table["resolution"]).filter(|(key, _)| !known.contains(key)) {
        fields.add_member("resolution", key, written(value), FieldEffect::Unknown);
    }
    fields
}

/// Keys are `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6 and `name@1.0.0` in 9.
fn split_key(key: &str) -> (&str, &str) {
    let key = base(key).trim_start_matches('/');
    let oldest_form = key
        .rsplit_once('/')
        .filter(|(name, _)| !name.contains(':'))
        .and_then(|(name, rest)| {
            Some((
                name,
                rest.split('_')
                    .next()
                    .filter(|version| is_version(version))?,
            ))
        });
    oldest_form
        .or_else(|| split_name(key))
        .unwrap_or((key, key))
}

fn package(key: &str, entry: &Value) -> Locked {
    let (name, location) = split_key(key);
    // `work:1.0.0` names a registry of the user's, or `runtime`.
    let (registry, location) = match location.split_once(':') {
        Some((registry, version)) if is_version(version) && registry != "file" => {
            (Some(registry), version)
        }
        _ => (None, location),
    };
    let name = entry["name"].as_str().unwrap_or(name);
    let version = entry["version"].as_str().unwrap_or(location);
    let resolution = &entry["resolution"];
    let tarball = resolution["tarball"].as_str();
    let integrity = resolution["integrity"].as_str();
    let named = Locked::new(NPM, name, version);
    match resolution["type"].as_str() {
        Some("git") => named.supplied_by(
            Supplier::Git,
            &joined(resolution, &["repo", "commit", "path"]),
        ),
        Some("directory") => {
            let folder = written(&resolution["directory"]);
            named.supplied_by(Supplier::of_folder(&folder), &folder)
        }
        Some(_) => download(named, resolution),
        None if is_version(location) && tarball.is_some_and(|tarball| !tarball.contains(':')) => {
            relative(named, &written(&resolution["tarball"]), integrity)
        }
        None if is_version(location) => {
            published(name, version, tarball, integrity).in_index(registry)
        }
        None if tarball.is_some() => elsewhere(
            name,
            version,
            &joined(resolution, &["tarball", "path"]),
            integrity,
        ),
        None => elsewhere(name, version, location, integrity),
    }
}

/// Old versions write a tarball's address relative to the registry.
fn relative(mut locked: Locked, tarball: &str, integrity: Option<&str>) -> Locked {
    let claim = claim_of_path(&format!("/{tarball}"), &locked.name, &locked.version);
    let doubtful = Some(tarball).filter(|_| claim != Claim::ThisRelease);
    locked.add_artifact(doubtful, claim, integrity);
    locked
}

/// A program such as a runtime, in one build or in one for each platform.
fn download(named: Locked, resolution: &Value) -> Locked {
    let mut locked = Locked {
        supplier: Supplier::Url,
        ..named
    };
    let variants = items(&resolution["variants"])
        .iter()
        .map(|variant| &variant["resolution"]);
    for build in variants
        .chain([resolution])
        .filter(|build| build.get("variants").is_none())
    {
        locked.add_artifact(
            Some(&joined(build, &["url", "tarball"])),
            Claim::Unknown,
            build["integrity"].as_str(),
        );
    }
    locked
}

//! `pnpm-lock.yaml`, versions 5 to 9.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::entry::{claim_of_path, elsewhere, is_version, patch, published, split_name};
use super::pnpm_edges::{self, base};
use super::settings;
use crate::ecosystem::lockfile::tree::{self, items, joined, members, take_members, written};
use crate::ecosystem::lockfile::{
    Claim, Fit, LockEntry, LockFormat, LockText, Locked, Lockfile, Passage, Supplier,
};
use crate::ecosystem::npm::NPM;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pnpm-lock.yaml"],
    fit: |lockfile| Fit::certain_if(lockfile.has_line(&["lockfileVersion:"])),
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut all = Lockfile::default();
    for mut document in tree::of_yaml(&lockfile.text)? {
        if document.get("lockfileVersion").is_none() {
            return Err("this is not a pnpm lockfile".to_owned());
        }
        let edges = pnpm_edges::edges(&document);
        let patches = take_patches(&mut document);
        let (mut entries, positions) = take_packages(&mut document);
        pnpm_edges::add_needs(&edges, &positions, &entries, &mut all.needs);
        all.bindings
            .extend(pnpm_edges::follow(&edges, &positions, &mut entries));
        entries.extend(patches);
        entries.extend(settings::read(&document));
        let read = Lockfile::new(entries, document);
        all.entries.extend(read.entries);
        all.rest.extend(read.rest);
    }
    Ok(all)
}

/// A patch is declared once, as `{hash, path}` or a bare hash, and its hash is then added to keys.
fn take_patches(document: &mut Value) -> Vec<LockEntry> {
    let mut entries = Vec::new();
    let mut declared = HashSet::new();
    for (key, about) in take_members(document, "patchedDependencies") {
        let description = if about.is_object() {
            joined(&about, &["path", "hash"])
        } else {
            written(&about)
        };
        let locked = patch(&key, &description);
        declared.insert((
            locked.name.clone(),
            written(about.get("hash").unwrap_or(&about)),
        ));
        entries.push(LockEntry::new(
            locked,
            Passage::new("patchedDependencies", &key, about),
        ));
    }
    for (key, _) in members(&document["packages"]).chain(members(&document["snapshots"])) {
        let Some((hash, _)) = key[base(key).len()..]
            .strip_prefix("(patch_hash=")
            .and_then(|rest| rest.split_once(')'))
        else {
            continue;
        };
        let locked = patch(base(key).trim_start_matches('/'), hash);
        if !declared.contains(&(locked.name.clone(), hash.to_owned())) {
            entries.push(LockEntry::without_passage(locked));
        }
    }
    entries
}

/// From version 9, `snapshots` holds each package once more for each set of peers.
/// With the entries comes the position of each, by the base of its key.
fn take_packages(document: &mut Value) -> (Vec<LockEntry>, HashMap<String, usize>) {
    let mut entries: Vec<LockEntry> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for table in ["packages", "snapshots"] {
        for (key, entry) in take_members(document, table) {
            match positions
                .get(base(&key))
                .filter(|_| entry.get("resolution").is_none())
            {
                Some(&known) => entries[known]
                    .passages
                    .push(Passage::new(table, &key, entry)),
                None => {
                    positions.insert(base(&key).to_owned(), entries.len());
                    entries.push(LockEntry::new(
                        package(&key, &entry),
                        Passage::new(table, &key, entry),
                    ));
                }
            }
        }
    }
    (entries, positions)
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

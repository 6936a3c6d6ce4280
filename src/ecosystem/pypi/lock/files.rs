//! The wheels and sdists that these lockfiles list.

use serde_json::Value;
use url::Url;

use crate::ecosystem::lockfile::tree::{members, written};
use crate::ecosystem::lockfile::{Claim, FieldEffect, Fields, Locked, Supplier};
use crate::ecosystem::name_and_version;
use crate::ecosystem::pypi::PYPI;
use crate::fetch;

/// A file on this disk makes the whole entry a local one: it is not the registry's namesake.
pub fn add_file<'a>(
    locked: &mut Locked,
    name: Option<&str>,
    address: Option<&str>,
    hashes: impl IntoIterator<Item = &'a str>,
) {
    if let Some(path) = address.filter(|address| !is_on_the_web(address))
        && locked.supplier == Supplier::Registry
    {
        locked.supplier = Supplier::Path;
        locked.place = Some(path.to_owned());
    }
    let claim = address.map_or(Claim::Unknown, |address| claim(address, locked));
    locked.add_artifact(address, claim, hashes);
    if let Some(file) = locked.artifacts.last_mut() {
        let in_address = || Some(fetch::file_name(&Url::parse(address?).ok()?));
        file.name = name.map(str::to_owned).or_else(in_address);
    }
}

/// Adds what the tables of an entry's files have besides the keys in `known`.
pub fn add_unknown<'a>(
    fields: &mut Fields,
    files: impl Iterator<Item = &'a Value>,
    known: &[&str],
) {
    for (key, value) in files
        .flat_map(members)
        .filter(|(key, _)| !known.contains(key))
    {
        fields.add_member("files", key, written(value), FieldEffect::Unknown);
    }
}

/// An index may also be a folder of files.
pub fn in_index(locked: Locked, index: Option<&str>) -> Locked {
    match index {
        Some(folder) if !is_on_the_web(folder) => locked.supplied_by(Supplier::Path, folder),
        _ => locked.in_index(index),
    }
}

/// A variable stands for an address that holds a secret.
fn is_on_the_web(address: &str) -> bool {
    Supplier::of_location(address) == Supplier::Url || address.starts_with('$')
}

/// For a folder or an archive on this disk.
pub fn local(locked: Locked, path: &str) -> Locked {
    let path = path.trim_start_matches("file:///${PROJECT_ROOT}/");
    let is_archive = [".whl", ".tar.gz", ".zip", ".tgz", ".tar.bz2"]
        .iter()
        .any(|ending| path.ends_with(ending));
    locked.supplied_by(
        if is_archive {
            Supplier::Path
        } else {
            Supplier::of_folder(path)
        },
        path,
    )
}

fn claim(address: &str, locked: &Locked) -> Claim {
    let file_name = Url::parse(address)
        .map(|address| fetch::file_name(&address))
        .unwrap_or_default();
    let (name, Some(version)) = name_and_version(&file_name) else {
        return Claim::Unknown;
    };
    let is_this = PYPI.normal_name(name) == PYPI.normal_name(&locked.name)
        && PYPI.version(version) == PYPI.version(&locked.version);
    if is_this {
        Claim::ThisRelease
    } else {
        Claim::OtherRelease
    }
}

//! Opens a package the way its ecosystem would: which folder is its root, and which file its manifest.

use std::collections::HashSet;
use std::path::Path;

use super::file_name::{is_named_like_archive, name_and_version};
use super::manifest::{Manifest, Wrapping};
use super::{ALL, Root, loose_name, other};
use crate::archive::{Container, Contents, Entry, Expectation, Fault, Package};
use crate::base::error::Result;
use crate::base::limits::UnpackLimit;

pub fn open(path: &Path, limit: UnpackLimit) -> Result<(Package, Manifest)> {
    let file_name = path
        .file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy();
    let package =
        read_package(path, &file_name, limit).map_err(|fault| fault.about(path.display()))?;
    let manifest = read_manifest(&package, &file_name);
    Ok((package, manifest))
}

fn read_package(path: &Path, file_name: &str, limit: UnpackLimit) -> Result<Package, Fault> {
    let expectation = if is_named_like_archive(file_name) {
        Expectation::Archive
    } else {
        Expectation::Anything
    };
    rooted(Contents::open(path, expectation, limit)?, file_name)
}

/// An archive inside a package.
pub fn open_entry(entry: &Entry, limit: u64) -> Result<(Package, Manifest), Fault> {
    let file_name = String::from_utf8_lossy(entry.path.file_name());
    let package = rooted(Contents::of_entry(entry, limit)?, &file_name)?;
    let manifest = read_manifest(&package, &file_name);
    Ok((package, manifest))
}

fn rooted(mut contents: Contents, file_name: &str) -> Result<Package, Fault> {
    if !matches!(contents.container, Container::Tar | Container::Zip) {
        return Ok(contents.into_package(None));
    }
    let claims = ALL
        .iter()
        .filter_map(|ecosystem| ecosystem.root(&contents, file_name));
    let root = match claims.min() {
        Some(Root::Member(member)) => {
            contents.spill(&member)?;
            None
        }
        Some(Root::Top) => None,
        Some(Root::Folder(folder)) => Some(folder),
        None => contents.shared_root(1),
    };
    Ok(contents.into_package(root))
}

/// Empty for a package that has none.
fn read_manifest(package: &Package, file_name: &str) -> Manifest {
    let wrapping = Wrapping { file_name, package };
    let near_top: Vec<_> = package
        .entries
        .iter()
        .filter(|entry| entry.path.depth() <= 2)
        .collect();
    let files = ALL.iter().flat_map(|ecosystem| {
        let files = ecosystem.manifest_files().iter();
        files.map(move |file| (ecosystem, file))
    });
    let mut present = Vec::new();
    for (ecosystem, file) in files {
        let entries = near_top.iter().filter(|entry| (file.is_at)(&entry.path));
        present.extend(entries.map(|entry| (ecosystem, file, entry)));
    }
    // Of two `.dist-info` folders, an installer goes by the one that is named like the wheel.
    let own_name = loose_name(name_and_version(file_name).0);
    let is_stranger =
        |entry: &Entry| loose_name(name_and_version(&entry.path.text()).0) != own_name;
    present.sort_by_cached_key(|(_, file, entry)| {
        (
            (file.standing)(wrapping),
            entry.path.depth() > 1 && is_stranger(entry),
        )
    });
    let mut seen = HashSet::new();
    let mut manifests = present
        .into_iter()
        .filter(|(ecosystem, ..)| seen.insert(**ecosystem))
        .map(|(_, file, entry)| file.read(entry, package));
    let Some(mut manifest) = manifests.next() else {
        return other::go_module(package);
    };
    // An archive is for one installer, but any may be pointed at a folder.
    if package.container == Container::Folder {
        for other in manifests {
            manifest.take_in(other);
        }
    }
    manifest
}

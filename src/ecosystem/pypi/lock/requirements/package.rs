//! What one requirement installs.

use std::path::{Component, Path};

use crate::base::checksum::Checksum;
use crate::ecosystem::lockfile::{Claim, Locked, Supplier};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::pypi::lock::files::local;
use crate::ecosystem::pypi::requirement::{Requirement, pinned};

/// `None` if the text is no requirement.
pub fn of_requirement(text: &str) -> Option<Locked> {
    let Requirement {
        name, constraint, ..
    } = Requirement::parse(text);
    let is_file = [".whl", ".tar.gz", ".zip"]
        .iter()
        .any(|ending| name.ends_with(ending));
    let is_location = name.starts_with('.') || constraint.starts_with(['/', '\\', '+', ':']);
    if is_file || is_location {
        return Some(of_location(text));
    }
    if name.is_empty() {
        return None;
    }
    if let Some(version) = pinned(&constraint) {
        let mut locked = Locked::new(PYPI, name, version);
        locked.demands.is_literal = constraint.starts_with("===");
        return Some(locked);
    }
    if constraint.starts_with('@') {
        // Only a space before it makes a semicolon the start of a marker.
        let (_, location) = text.split_once('@')?;
        return Some(located(name, location.split_whitespace().next()?));
    }
    let is_bare_name =
        constraint.is_empty() && !text.split([';', '[']).next()?.trim().contains(' ');
    let is_range = constraint.starts_with(['<', '>', '=', '!', '~']);
    (is_bare_name || is_range).then(|| Locked {
        supplier: Supplier::Unpinned,
        ..Locked::new(PYPI, name, &constraint)
    })
}

/// A path or an address, whose package is named by `#egg=` or by the archive's or folder's own name.
pub fn of_location(location: &str) -> Locked {
    let egg = location
        .split_once("egg=")
        .and_then(|(_, name)| name.split(['&', '[', ' ']).next());
    let file_name = location
        .split(['#', '?'])
        .next()
        .and_then(|path| path.rsplit('/').next())
        .unwrap_or_default();
    let archive = match crate::ecosystem::name_and_version(file_name) {
        (name, Some(_)) if Supplier::of_location(location) != Supplier::Git => Some(name),
        _ => None,
    };
    located(
        egg.or(archive)
            .or(folder_name(location))
            .unwrap_or(location),
        location,
    )
}

/// Without its scheme, extras and marker.
fn bare_path(location: &str) -> &Path {
    let path = location.split(['[', ';', '#']).next().unwrap_or(location);
    Path::new(path.trim().trim_start_matches("file:"))
}

fn folder_name(location: &str) -> Option<&str> {
    let name = bare_path(location).file_name()?.to_str()?;
    (Supplier::of_location(location) == Supplier::Path).then_some(name)
}

/// Nothing in the file says that any other folder is one of the project's own packages.
fn is_project_itself(place: &str) -> bool {
    bare_path(place)
        .components()
        .all(|component| component == Component::CurDir)
}

fn located(name: &str, location: &str) -> Locked {
    let named = Locked::new(PYPI, name, "");
    let hashed = location
        .split_once('#')
        .filter(|(_, fragment)| Checksum::parse(fragment).is_some());
    let (place, hash) = hashed.map_or((location, None), |(place, hash)| (place, Some(hash)));
    let mut locked = match Supplier::of_location(place) {
        Supplier::Path if is_project_itself(place) => named.supplied_by(Supplier::Workspace, place),
        Supplier::Path => Locked {
            supplier: Supplier::Path,
            ..local(named, place)
        },
        supplier => named.supplied_by(supplier, place),
    };
    if hash.is_some() {
        locked.add_artifact(None, Claim::Unknown, hash);
    }
    locked
}

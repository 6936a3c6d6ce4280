//! `pylock.toml`

use serde_json::Value;

use super::files::{add_file, in_index, local};
use super::needs;
use crate::ecosystem::lockfile::tree::{items, joined, members, take_packages, written};
use crate::ecosystem::lockfile::{LockFormat, LockText, Locked, Lockfile, Supplier};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pylock.toml"],
    fit: |lockfile| lockfile.toml_fit(|root| root.get("lock-version").is_some()),
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "packages", PYPI, complete)?;
    Ok(Lockfile::new(entries, root).with_needs(|read| needs::with_pyproject(lockfile, read)))
}

fn complete(locked: Locked, package: &Value, _: &Value) -> Locked {
    let archive = &package["archive"];
    let mut locked = if let Some(repository) = package.get("vcs") {
        locked.supplied_by(
            Supplier::Git,
            &joined(repository, &["url", "path", "commit-id", "subdirectory"]),
        )
    } else if let Some(folder) = package.get("directory") {
        local(locked, &written(&folder["path"]))
    } else if !archive.is_null() {
        let place = joined(archive, &["path", "url", "subdirectory"]);
        locked.supplied_by(Supplier::of_location(&place), &place)
    } else {
        in_index(locked, package["index"].as_str())
    };
    let single = ["archive", "sdist"]
        .into_iter()
        .filter_map(|key| package.get(key));
    for file in single.chain(items(&package["wheels"])) {
        let hashes: Vec<String> = members(&file["hashes"])
            .map(|(kind, digest)| format!("{kind}:{}", written(digest)))
            .collect();
        // A path comes before an address.
        add_file(
            &mut locked,
            file["path"].as_str().or(file["url"].as_str()),
            hashes.iter().map(String::as_str),
        );
    }
    locked
}

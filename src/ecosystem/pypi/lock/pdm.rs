//! `pdm.lock`

use serde_json::Value;

use super::files::{add_file, local};
use super::needs;
use crate::ecosystem::lockfile::tree::{items, joined, take_packages};
use crate::ecosystem::lockfile::{LockFormat, LockText, Locked, Lockfile, Supplier};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["pdm.lock"],
    fit: |lockfile| lockfile.toml_fit(|root| root["metadata"].get("lock_version").is_some()),
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "package", PYPI, complete)?;
    Ok(Lockfile::new(entries, root).with_needs(|read| needs::with_pyproject(lockfile, read)))
}

fn complete(locked: Locked, package: &Value, root: &Value) -> Locked {
    let in_first_format = items(&root["metadata"]["files"][joined(package, &["name", "version"])]);
    let mut locked = if ["git", "hg", "svn", "bzr"]
        .iter()
        .any(|key| package.get(key).is_some())
    {
        locked.supplied_by(
            Supplier::Git,
            &joined(
                package,
                &["git", "hg", "svn", "bzr", "ref", "revision", "subdirectory"],
            ),
        )
    } else if let Some(path) = package["path"].as_str().or(package["url"]
        .as_str()
        .filter(|url| url.starts_with("file:")))
    {
        local(locked, path)
    } else if package.get("url").is_some() {
        locked.supplied_by(Supplier::Url, &joined(package, &["url", "subdirectory"]))
    } else {
        locked
    };
    for file in items(&package["files"]).iter().chain(in_first_format) {
        add_file(&mut locked, file["url"].as_str(), file["hash"].as_str());
    }
    locked
}

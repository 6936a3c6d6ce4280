//! `poetry.lock`

use serde_json::Value;

use super::files::{add_file, in_index, local};
use super::needs;
use crate::ecosystem::lockfile::tree::{items, joined, take_packages, written};
use crate::ecosystem::lockfile::{LockFormat, LockText, Locked, Lockfile, Supplier};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["poetry.lock"],
    fit: |lockfile| {
        lockfile.toml_fit(|root| {
            ["content-hash", "lock-version"]
                .iter()
                .any(|key| root["metadata"].get(key).is_some())
                || items(&root["package"])
                    .iter()
                    .any(|package| package.get("python-versions").is_some())
        })
    },
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let entries = take_packages(&mut root, "package", PYPI, complete)?;
    Ok(Lockfile::new(entries, root).with_needs(|read| needs::with_pyproject(lockfile, read)))
}

fn complete(locked: Locked, package: &Value, root: &Value) -> Locked {
    let source = &package["source"];
    let in_first_format = items(&root["metadata"]["files"][&locked.name]);
    let mut locked = match source["type"].as_str() {
        None | Some("legacy") => in_index(locked, source["url"].as_str()),
        Some("git") => locked.supplied_by(
            Supplier::Git,
            &joined(
                source,
                &["url", "reference", "resolved_reference", "subdirectory"],
            ),
        ),
        Some("url") => locked.supplied_by(Supplier::Url, &joined(source, &["url", "subdirectory"])),
        Some(_) => local(locked, &written(&source["url"])),
    };
    for file in items(&package["files"]).iter().chain(in_first_format) {
        add_file(&mut locked, None, file["hash"].as_str());
    }
    locked
}

//! `uv.lock`

use serde_json::Value;

use super::files::{add_file, in_index, local};
use super::needs;
use crate::ecosystem::lockfile::tree::{items, joined, take_packages};
use crate::ecosystem::lockfile::{LockFormat, LockText, Locked, Lockfile, Supplier};
use crate::ecosystem::pypi::PYPI;

pub const FORMAT: LockFormat = LockFormat {
    names: &["uv.lock"],
    fit: |lockfile| {
        lockfile.toml_fit(|root| {
            items(&root["package"])
                .iter()
                .any(|package| package["source"].is_object())
        })
    },
    read,
};

fn read(lockfile: &LockText<'_>) -> Result<Lockfile, String> {
    let mut root = lockfile.toml()?.clone();
    let mut entries = take_packages(&mut root, "package", PYPI, complete)?;
    // The name of the list in early versions, which uv still reads.
    entries.extend(take_packages(&mut root, "distribution", PYPI, complete)?);
    Ok(Lockfile::new(entries, root).with_needs(needs::of_uv))
}

/// A source has several keys, in any order.
fn complete(locked: Locked, package: &Value, _: &Value) -> Locked {
    let source = &package["source"];
    let path = ["path", "directory", "editable", "virtual"]
        .iter()
        .find_map(|key| source[key].as_str());
    let mut locked = if source.get("git").is_some() {
        locked.supplied_by(Supplier::Git, &joined(source, &["git", "subdirectory"]))
    } else if source.get("url").is_some() {
        locked.supplied_by(Supplier::Url, &joined(source, &["url", "subdirectory"]))
    } else if let Some(index) = source["registry"].as_str() {
        in_index(locked, Some(index))
    } else if let Some(path) = path {
        local(locked, path)
    } else {
        locked.supplied_by(Supplier::Path, &source.to_string())
    };
    for file in package
        .get("sdist")
        .into_iter()
        .chain(items(&package["wheels"]))
    {
        add_file(
            &mut locked,
            file["url"].as_str().or(file["path"].as_str()),
            file["hash"].as_str(),
        );
    }
    locked
}

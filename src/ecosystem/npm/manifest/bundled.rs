//! Packages that come inside the tarball, bundled or named by a path. npm runs their install scripts too.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use serde_json::Value;

use super::json;
use super::scripts::{GYP_FILE, ScriptOwner};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, resolved};

/// The tables whose folders npm links and installs.
const INSTALLED_TABLES: [&str; 3] = ["dependencies", "optionalDependencies", "peerDependencies"];

pub fn add_hooks(manifest: &mut Manifest, top: &Value, package: &Package) {
    let mut seen = BTreeSet::from([EntryPath::from("package.json")]);
    let mut waiting = bundled_manifests(top, package);
    waiting.extend(linked_manifests(top, ""));
    waiting.reverse();
    while let Some(path) = waiting.pop() {
        let Some(entry) = package.entry(&path).filter(|_| seen.insert(path.clone())) else {
            continue;
        };
        let folder = entry.path.folder().to_str_lossy();
        match json::read(entry) {
            Ok(json) => {
                let owner = ScriptOwner {
                    json: &json,
                    folder: &folder,
                    prefix: format!("{} ", installed_name(&folder).unwrap_or(&folder)),
                };
                add_own_hooks(manifest, &owner, &path, package);
                waiting.extend(linked_manifests(&json, &folder));
            }
            Err(reason) => manifest.unread.push(UnreadManifest {
                path,
                reason,
                may_hide_hook: true,
            }),
        }
    }
}

/// Those that `top` lists bring their own dependencies, so every package in `node_modules` counts.
pub fn bundled_manifests(top: &Value, package: &Package) -> Vec<EntryPath> {
    let lists_any = |key: &str| match &top[key] {
        Value::Null | Value::Bool(false) => false,
        Value::Array(names) => !names.is_empty(),
        _ => true,
    };
    if !lists_any("bundleDependencies") && !lists_any("bundledDependencies") {
        return Vec::new();
    }
    let is_manifest = |path: &&EntryPath| {
        path.file_name() == b"package.json"
            && installed_name(&path.folder().to_str_lossy()).is_some()
    };
    let paths = package.entries.iter().map(|entry| &entry.path);
    paths.filter(is_manifest).cloned().collect()
}

/// Of the dependencies that are given as a path from `folder`.
fn linked_manifests(json: &Value, folder: &str) -> Vec<EntryPath> {
    let tables = INSTALLED_TABLES
        .iter()
        .filter_map(|table| json[table].as_object());
    let manifest_of = |requirement: &Value| {
        let requirement = requirement.as_str()?;
        let place = match requirement.split_once(':') {
            Some(("file" | "link", place)) => place,
            None if requirement.starts_with('.') || requirement.contains('/') => requirement,
            _ => return None,
        };
        Some(resolved(&format!("{folder}/{place}/package.json")))
    };
    tables
        .flat_map(|table| table.values())
        .filter_map(manifest_of)
        .collect()
}

fn add_own_hooks(
    manifest: &mut Manifest,
    owner: &ScriptOwner<'_>,
    home: &EntryPath,
    package: &Package,
) {
    for script in owner
        .scripts()
        .iter()
        .filter(|script| script.section != Section::Script)
    {
        manifest.add_from(home, script.section, &script.key, script.command);
    }
    owner.add_run_files(manifest, package);
    let gyp_file = resolved(&format!("{}/{GYP_FILE}", owner.folder));
    if package.entry(&gyp_file).is_some() {
        let key = format!("{}install", owner.prefix);
        manifest.add_from(&gyp_file, Section::Hook, &key, "node-gyp rebuild");
        manifest.add_run_file(Section::Hook, &key, gyp_file);
    }
}

/// `b` for `node_modules/a/node_modules/b`. `None` for a folder that npm takes for no package.
fn installed_name(folder: &str) -> Option<&str> {
    let names = folder
        .strip_prefix("node_modules/")?
        .split("/node_modules/");
    let is_name = |name: &str| name.matches('/').count() == usize::from(name.starts_with('@'));
    names.clone().all(is_name).then(|| names.last())?
}

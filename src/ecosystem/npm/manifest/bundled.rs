//! Packages that come inside the tarball. npm runs their install scripts too.

use serde_json::Value;

use super::json;
use super::scripts::{GYP_FILE, ScriptOwner};
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::ecosystem::manifest::{Manifest, Section, UnreadManifest, resolved};

/// Those that `top` lists bring their own dependencies, so every package in `node_modules` counts.
pub fn add_hooks(manifest: &mut Manifest, top: &Value, package: &Package) {
    let lists_any = |key: &str| match &top[key] {
        Value::Null | Value::Bool(false) => false,
        Value::Array(names) => !names.is_empty(),
        _ => true,
    };
    if !lists_any("bundleDependencies") && !lists_any("bundledDependencies") {
        return;
    }
    for entry in package
        .entries
        .iter()
        .filter(|entry| entry.path.file_name() == b"package.json")
    {
        let folder = String::from_utf8_lossy(entry.path.folder());
        let Some(name) = installed_name(&folder) else {
            continue;
        };
        match json::read(entry) {
            Ok(json) => {
                let owner = ScriptOwner {
                    json: &json,
                    folder: &folder,
                    prefix: format!("{name} "),
                };
                add_own_hooks(manifest, &owner, &entry.path, package);
            }
            Err(reason) => manifest.unread.push(UnreadManifest {
                path: entry.path.clone(),
                reason,
                may_hide_hook: true,
            }),
        }
    }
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
    if package.entry(&gyp_file).is_some() && owner.json["gypfile"] != false {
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

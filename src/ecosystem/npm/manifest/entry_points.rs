//! The files that `package.json` offers to importers and as commands.

use std::collections::BTreeSet;

use serde_json::Value;

use super::modules;
use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, Section, resolved};

const DEFAULT_MAIN: &str = "index.js";

pub fn add_declared(manifest: &mut Manifest, json: &Value) {
    for field in ["main", "module", "browser", "bin", "exports", "imports"] {
        add_entry_points(manifest, field, &json[field]);
    }
}

fn add_entry_points(manifest: &mut Manifest, key: &str, value: &Value) {
    match value {
        Value::String(target) => {
            manifest.add(Section::EntryPoint, key, target.trim_start_matches("./"));
        }
        Value::Array(choices) => {
            for choice in choices {
                add_entry_points(manifest, key, choice);
            }
        }
        Value::Object(table) => {
            // Type declarations never run.
            for (name, value) in table.iter().filter(|(name, _)| *name != "types") {
                add_entry_points(
                    manifest,
                    &format!("{key} {}", crate::base::text::shortened(name, 100)),
                    value,
                );
            }
        }
        _ => {}
    }
}

pub fn add_files(manifest: &mut Manifest, json: &Value, package: &Package) {
    let default_main = json["main"].is_null().then_some(DEFAULT_MAIN);
    let targets = manifest
        .section(Section::EntryPoint)
        .flat_map(|(_, targets)| targets.iter());
    let mut files = BTreeSet::new();
    for target in targets.chain(default_main) {
        files.extend(modules::find(target, package));
        files.extend(modules::tests_matching(target, package));
    }
    manifest.entry_files = files;
    if let Some(folder) = json["directories"]["bin"].as_str().map(resolved)
        && json["bin"].is_null()
    {
        let paths = package.entries.iter().map(|entry| &entry.path);
        manifest
            .entry_files
            .extend(paths.filter(|path| path.is_inside(&folder)).cloned());
    }
}

/// Gives each one spelling, and drops what says no more than the default, so that only a real change differs.
pub fn normalise(manifest: &mut Manifest, package: &Package) {
    let file = |target: &str| match modules::find(target, package) {
        Some(path) => path.to_string(),
        None => target.to_owned(),
    };
    let command = manifest
        .name
        .as_deref()
        .and_then(|it| it.rsplit('/').next());
    let mut declared = Vec::new();
    for (key, targets) in manifest.section(Section::EntryPoint) {
        let key = normal_key(key, command.unwrap_or_default());
        declared.extend(targets.iter().map(|target| (key.clone(), file(target))));
    }
    let main = declared.iter().find(|(key, _)| key == "main");
    let main = main.map_or(DEFAULT_MAIN, |(_, target)| target).to_owned();
    manifest
        .fields
        .retain(|(section, _), _| *section != Section::EntryPoint);
    for (key, target) in declared {
        let is_default = match key.as_str() {
            "main" => target == DEFAULT_MAIN,
            "exports ." | "exports . require" | "exports . import" => target == main,
            _ => key.starts_with("exports") && target == "package.json",
        };
        if !is_default {
            manifest.add(Section::EntryPoint, &key, &target);
        }
    }
}

/// `bin` alone is named after the package, and `exports` without a path is for `.`.
fn normal_key(key: &str, command: &str) -> String {
    let mut words = Vec::from_iter(key.split(' '));
    match words[..] {
        ["bin"] => words.push(command),
        ["exports", path, ..] if path.starts_with('.') => words.retain(|it| *it != "default"),
        ["exports", ..] => {
            words.retain(|it| *it != "default");
            words.insert(1, ".");
        }
        _ => {}
    }
    words.join(" ")
}

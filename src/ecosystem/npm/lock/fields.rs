//! The fields that these lockfiles share, from an entry or from the manifest that it should be a copy of.

use bstr::ByteSlice;
use serde_json::Value;

use super::edges::declared;
use crate::archive::Package;
use crate::ecosystem::lockfile::tree::{items, members, written};
use crate::ecosystem::lockfile::{BUNDLED, FieldEffect, Fields};
use crate::ecosystem::manifest::resolved;
use crate::ecosystem::npm::manifest::{self, GYP_FILE, INSTALL_HOOKS, SHRINKWRAP_FILE};

/// What is read here, with the edges, or not at all by an installer.
const UNDERSTOOD: [&str; 24] = [
    "name",
    "version",
    "dependencies",
    "optionalDependencies",
    "peerDependencies",
    "peerDependenciesMeta",
    "bundleDependencies",
    "bundledDependencies",
    "bin",
    "hasBin",
    "scripts",
    "hasInstallScript",
    "requiresBuild",
    "os",
    "cpu",
    "libc",
    "engines",
    "dev",
    "optional",
    "devOptional",
    "peer",
    "license",
    "funding",
    "deprecated",
];
pub const COPIED_BY_NPM: &[&str] = &[
    "dependencies",
    "peerDependencies",
    "bundleDependencies",
    "bin",
    "hasInstallScript",
    "hasShrinkwrap",
    "os",
    "cpu",
    "libc",
    BUNDLED,
];
/// npm and pnpm run a package's install scripts only if its entry has this.
const SCRIPT_SWITCHES: [&str; 2] = ["hasInstallScript", "requiresBuild"];

/// Without the dependencies, which come with the edges. `own_keys` are those that only this format understands.
pub fn of_entry(
    table: &Value,
    name: &str,
    own_keys: &[&str],
    copied: &'static [&'static str],
) -> Fields {
    let mut fields = Fields::of_unknown(table, &[&UNDERSTOOD, own_keys].concat());
    fields.copied = copied;
    add_shared(&mut fields, table, name);
    add_scripts(&mut fields, table);
    for key in SCRIPT_SWITCHES {
        add_switch(&mut fields, key, is_truthy(&table[key]), FieldEffect::Hook);
    }
    add_switch(
        &mut fields,
        "hasBin",
        is_truthy(&table["hasBin"]),
        FieldEffect::Unknown,
    );
    let [is_dev, is_optional, is_either] =
        ["dev", "optional", "devOptional"].map(|key| is_truthy(&table[key]));
    add_switch(&mut fields, "dev", is_dev, FieldEffect::Flag);
    add_switch(&mut fields, "optional", is_optional, FieldEffect::Flag);
    let is_omitted_by_both = is_either || is_dev || is_optional;
    add_switch(
        &mut fields,
        "dev or optional",
        is_omitted_by_both,
        FieldEffect::Flag,
    );
    // Only an optional package is left out for its engines.
    if is_optional {
        add_limit(&mut fields, table, "engines");
    }
    fields
}

/// npm writes none into a lockfile, and runs those that it finds there.
pub fn add_scripts(fields: &mut Fields, table: &Value) {
    for (name, command) in members(&table["scripts"]) {
        let is_hook = INSTALL_HOOKS.contains(&name) || name == "prepare";
        let effect = if is_hook {
            FieldEffect::Hook
        } else {
            FieldEffect::Unknown
        };
        fields.add_member("scripts", name, written(command), effect);
    }
}

/// All that any of these tools would copy from the archive. `None` if its manifest cannot be read.
pub fn of_archive(package: &Package) -> Option<Fields> {
    let json = manifest::json::read(package.entry(&"package.json".into())?).ok()?;
    let mut fields = of_manifest(&json, "", package);
    for path in manifest::bundled_manifests(&json, package) {
        // One that cannot be read has a finding of its own, and backs no claim.
        if let Some(inner) = package
            .entry(&path)
            .and_then(|it| manifest::json::read(it).ok())
        {
            let folder = path.folder().to_str_lossy();
            let own = of_manifest(&inner, &format!("{folder}/"), package);
            fields.add_bundled(&folder, &written(&inner["version"]), own);
        }
    }
    Some(fields)
}

/// `folder` is empty or ends in a slash.
fn of_manifest(json: &Value, folder: &str, package: &Package) -> Fields {
    let has_file = |name: &str| {
        package
            .entry(&resolved(&format!("{folder}{name}")))
            .is_some()
    };
    let mut fields = Fields::default();
    fields.copied = COPIED_BY_NPM;
    add_shared(&mut fields, json, json["name"].as_str().unwrap_or_default());
    add_limit(&mut fields, json, "engines");
    for wanted in declared(json).iter().filter(|wanted| !wanted.is_dev()) {
        fields.add_member(
            wanted.kind(),
            wanted.name,
            wanted.range.clone(),
            FieldEffect::Grant,
        );
    }
    if let Some(bins) = json["directories"]["bin"].as_str()
        && !is_truthy(&json["bin"])
    {
        let bins = resolved(&format!("{folder}{bins}"));
        for entry in package.entries.iter().filter(|it| it.path.is_inside(&bins)) {
            let path = entry.path.text();
            add_bin(
                &mut fields,
                &path,
                path.strip_prefix(folder).unwrap_or(&path),
            );
        }
    }
    let has_bin = fields.iter().any(|(_, field)| field.kind == "bin");
    add_switch(&mut fields, "hasBin", has_bin, FieldEffect::Unknown);
    let has_hook = INSTALL_HOOKS
        .iter()
        .any(|it| is_truthy(&json["scripts"][it]));
    for key in SCRIPT_SWITCHES {
        add_switch(
            &mut fields,
            key,
            has_hook || has_file(GYP_FILE),
            FieldEffect::Hook,
        );
    }
    add_switch(
        &mut fields,
        "hasShrinkwrap",
        has_file(SHRINKWRAP_FILE),
        FieldEffect::Unknown,
    );
    fields
}

/// In the form to which npm normalises them.
fn add_shared(fields: &mut Fields, table: &Value, name: &str) {
    match &table["bin"] {
        Value::String(target) => add_bin(fields, name, target),
        Value::Array(targets) => {
            for target in targets.iter().map(written) {
                add_bin(fields, &target, &target);
            }
        }
        bins => {
            for (name, target) in members(bins) {
                add_bin(fields, name, &written(target));
            }
        }
    }
    for key in ["os", "cpu", "libc"] {
        add_limit(fields, table, key);
    }
    for list in [&table["bundleDependencies"], &table["bundledDependencies"]] {
        let named = if *list == true {
            &table["dependencies"]
        } else {
            list
        };
        let keys = members(named).map(|(name, _)| name.to_owned());
        for name in items(list).iter().map(written).chain(keys) {
            add_bundled_name(fields, &name);
        }
    }
}

pub fn add_bundled_name(fields: &mut Fields, name: &str) {
    let text = "true".to_owned();
    fields.add_member("bundleDependencies", name, text, FieldEffect::Unknown);
}

fn add_bin(fields: &mut Fields, name: &str, target: &str) {
    let command = name.rsplit(['/', '\\', ':']).next().unwrap_or(name);
    // An address stays one, so that its login can be left out of what is shown.
    let target = if target.contains("://") {
        target.to_owned()
    } else {
        resolved(target).to_string()
    };
    fields.add_member("bin", command, target, FieldEffect::Unknown);
}

pub fn add_limit(fields: &mut Fields, table: &Value, key: &str) {
    let mut values: Vec<String> = match &table[key] {
        Value::Array(values) => values.iter().map(written).collect(),
        Value::Object(named) => named
            .iter()
            .map(|(name, value)| format!("{name} {}", written(value)))
            .collect(),
        value => Vec::from_iter(is_truthy(value).then(|| written(value))),
    };
    values.sort();
    if !values.is_empty() {
        fields.add(key, values.join(", "), FieldEffect::Limit);
    }
}

pub fn add_switch(fields: &mut Fields, key: &str, is_on: bool, effect: FieldEffect) {
    if is_on {
        fields.add(key, "true".to_owned(), effect);
    }
}

/// As JavaScript tests a value.
pub fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_f64() == Some(0.0))
}

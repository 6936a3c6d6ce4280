//! The project's own files that a build tool's settings tell it to run.

use toml::{Table, Value};

use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, Section, resolved};

/// The keys under `[tool]` that name a script.
const SCRIPT_KEYS: [&[&str]; 4] = [
    &["poetry", "build"],
    &["poetry", "build", "script"],
    &["pdm", "build", "custom-hook"],
    &["pdm", "build", "setup-script"],
];
const HATCH_SCRIPT: &str = "hatch_build.py";

pub fn add_from_tools(manifest: &mut Manifest, tools: &Value, package: &Package) {
    let at = |keys: &[&str]| keys.iter().try_fold(tools, |value, key| value.get(key));
    for script in SCRIPT_KEYS.iter().filter_map(|keys| at(keys)?.as_str()) {
        add_script(manifest, script, package);
    }
    if let Some(hatch) = at(&["hatch"]).and_then(Value::as_table) {
        add_hatch(manifest, hatch, package);
    }
    let folder = at(&["setuptools", "package-dir", ""]).and_then(Value::as_str);
    let commands = at(&["setuptools", "cmdclass"]).and_then(Value::as_table);
    for class in commands
        .into_iter()
        .flat_map(Table::values)
        .filter_map(Value::as_str)
    {
        add_command_class(manifest, class, folder, package);
    }
}

/// Hooks and builders named `custom` stand at several depths. A version from `code` runs its file too.
pub fn add_hatch(manifest: &mut Manifest, settings: &Table, package: &Package) {
    for (key, value) in settings {
        let Some(table) = value.as_table() else {
            continue;
        };
        let text = |key: &str| table.get(key).and_then(Value::as_str);
        if key == "custom" || text("source") == Some("code") {
            add_script(manifest, text("path").unwrap_or(HATCH_SCRIPT), package);
        }
        add_hatch(manifest, table, package);
    }
}

/// `class` is `module.Class`, and `folder` is where the project says that its modules are.
pub fn add_command_class(
    manifest: &mut Manifest,
    class: &str,
    folder: Option<&str>,
    package: &Package,
) {
    let module = class
        .trim()
        .rsplit_once('.')
        .map_or("__init__", |(module, _)| module);
    let stem = module.replace('.', "/");
    for folder in ["", folder.unwrap_or("src")] {
        for ending in [".py", "/__init__.py"] {
            add_script(manifest, &format!("{folder}/{stem}{ending}"), package);
        }
    }
}

fn add_script(manifest: &mut Manifest, path: &str, package: &Package) {
    let path = resolved(path);
    if package.entry(&path).is_some() && !manifest.run_files.contains_key(&path) {
        let key = format!("build hook ({})", path.text());
        manifest.add(Section::Build, &key, &path.text());
        manifest.add_run_file(Section::Build, &key, path);
    }
}

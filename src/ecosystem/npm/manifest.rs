//! `package.json`

use serde_json::Value;

use super::NPM;
use crate::ecosystem::manifest::{Manifest, ManifestFile, Section, Standing, Wrapping};

use crate::archive::Package;
use crate::base::path::EntryPath;

/// The scripts that npm runs when it installs a package from a registry.
pub const INSTALL_HOOKS: [&str; 3] = ["preinstall", "install", "postinstall"];

pub const USUAL_ROOT: &[u8] = b"package";

pub const PACKAGE_JSON: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"package.json",
    standing,
    parse,
};

const TABLES: [(&str, Section); 6] = [
    ("dependencies", Section::Dependency),
    ("optionalDependencies", Section::OptionalDependency),
    ("peerDependencies", Section::PeerDependency),
    ("devDependencies", Section::DevDependency),
    ("engines", Section::Runtime),
    ("scripts", Section::Script),
];

fn standing(wrapping: Wrapping<'_>) -> Standing {
    let has_usual_root = wrapping
        .package
        .root
        .as_ref()
        .is_some_and(|root| root.bytes() == USUAL_ROOT);
    wrapping.required_if_named(
        ".tgz",
        if has_usual_root {
            Standing::Expected
        } else {
            Standing::Source
        },
    )
}

fn parse(text: &str, package: &Package) -> Result<Manifest, String> {
    let json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut manifest = from_json(&json);
    let default_main = json["main"].is_null().then_some("index.js");
    let targets = manifest
        .section(Section::EntryPoint)
        .flat_map(|(_, targets)| targets.iter());
    let resolve = |target| module_paths(target).find(|path| package.entry(path).is_some());
    manifest.entry_files = targets.chain(default_main).filter_map(resolve).collect();
    Ok(manifest)
}

/// Where node looks for a module, in order.
fn module_paths(target: &str) -> impl Iterator<Item = EntryPath> {
    ["", ".js", "/index.js"]
        .into_iter()
        .map(move |ending| EntryPath::from(&*format!("./{target}{ending}")))
}

/// Any word of a command may be a file, or as in `npm run other`, another script.
pub fn files_run_by(command: &str, manifest: &Manifest) -> Vec<EntryPath> {
    let scripts = words(command).filter_map(|word| manifest.get(Section::Script, word));
    let indirect = scripts.flat_map(|script| script.iter()).flat_map(words);
    words(command)
        .chain(indirect)
        .flat_map(module_paths)
        .collect()
}

fn words(command: &str) -> impl Iterator<Item = &str> {
    command
        .split([' ', ';', '&', '|', '(', ')', '"', '\''])
        .filter(|word| !word.is_empty())
}

/// Also reads the registry's copy, which has the same form.
pub fn from_json(json: &Value) -> Manifest {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let mut manifest = Manifest::named(NPM, json["name"].as_str(), json["version"].as_str());
    for (table, section) in TABLES {
        for (key, value) in json[table].as_object().into_iter().flatten() {
            let is_hook = section == Section::Script && INSTALL_HOOKS.contains(&key.as_str());
            manifest.add(
                if is_hook { Section::Hook } else { section },
                key,
                &text(value),
            );
        }
    }
    if let Some(licence) = json.get("license").or_else(|| json.get("licenses")) {
        manifest.add(
            Section::Licence,
            "",
            &text(licence.get("type").unwrap_or(licence)),
        );
    }
    for field in ["main", "module", "browser", "bin", "exports"] {
        add_entry_points(&mut manifest, field, &json[field]);
    }
    manifest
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

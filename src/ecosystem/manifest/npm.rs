//! `package.json`

use serde_json::Value;

use super::{Ecosystem, Manifest, Reader, Section};
use crate::archive::Package;
use crate::base::path::EntryPath;

/// The scripts that npm runs when it installs a package from a registry.
pub const INSTALL_HOOKS: [&str; 3] = ["preinstall", "install", "postinstall"];

pub const PACKAGE: Reader = Reader {
    is_at: |path| path.bytes() == b"package.json",
    parse,
};

const TABLES: [(&str, Section); 6] = [
    ("dependencies", Section::Dependency),
    // npm installs these unless it cannot.
    ("optionalDependencies", Section::OptionalDependency),
    ("peerDependencies", Section::PeerDependency),
    ("devDependencies", Section::DevDependency),
    ("engines", Section::Runtime),
    ("scripts", Section::Script),
];

fn parse(text: &str, package: &Package) -> Result<Manifest, String> {
    let json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut manifest = from_json(&json);
    let main = json["main"].is_null().then_some("index.js");
    let targets = manifest
        .section(Section::EntryPoint)
        .map(|(_, target)| target)
        .chain(main);
    let resolve = |target: &str| {
        let mut paths = ["", ".js", "/index.js"]
            .into_iter()
            .map(|ending| EntryPath::from(&*format!("./{target}{ending}")));
        paths.find(|path| package.entry(path).is_some())
    };
    manifest.entry_files = targets.filter_map(resolve).collect();
    Ok(manifest)
}

/// Also reads the registry's copy, which has the same form.
pub fn from_json(json: &Value) -> Manifest {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let mut manifest = Manifest {
        ecosystem: Some(Ecosystem::Npm),
        name: json["name"].as_str().map(str::to_owned),
        version: json["version"].as_str().map(str::to_owned),
        ..Manifest::default()
    };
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
            manifest.add(Section::EntryPoint, key, target.trim_start_matches("./"))
        }
        Value::Array(choices) => choices
            .iter()
            .for_each(|choice| add_entry_points(manifest, key, choice)),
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

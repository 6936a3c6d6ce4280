//! `package.json`, and the files that add to it: bundled packages and a shipped shrinkwrap.

mod bundled;
mod command;
mod entry_points;
mod gyp;
pub mod json;
mod modules;
mod scripts;
mod shrinkwrap;

use serde_json::Value;

pub use bundled::bundled_manifests;
pub use scripts::{GYP_FILE, INSTALL_HOOKS};
pub use shrinkwrap::SHRINKWRAP_FILE;

use self::scripts::ScriptOwner;
use super::NPM;
use crate::archive::Package;
use crate::ecosystem::manifest::{Manifest, ManifestFile, ManifestRank, Section, Wrapping};

pub const USUAL_ROOT: &[u8] = b"package";

pub const PACKAGE_JSON: ManifestFile = ManifestFile {
    is_at: |path| path.bytes() == b"package.json",
    standing,
    may_have_hooks: true,
    parse,
};

const TABLES: [(&str, Section); 5] = [
    ("dependencies", Section::Dependency),
    ("optionalDependencies", Section::OptionalDependency),
    ("peerDependencies", Section::PeerDependency),
    ("devDependencies", Section::DevDependency),
    ("engines", Section::Runtime),
];

fn standing(wrapping: Wrapping<'_>) -> ManifestRank {
    let has_usual_root = wrapping
        .package
        .root
        .as_ref()
        .is_some_and(|root| root.bytes() == USUAL_ROOT);
    wrapping.required_if_named(
        ".tgz",
        if has_usual_root {
            ManifestRank::Expected
        } else {
            ManifestRank::Source
        },
    )
}

fn parse(text: &str, package: &Package) -> Result<Manifest, String> {
    let json = json::parse(text)?;
    let mut manifest = from_json(&json);
    entry_points::add_files(&mut manifest, &json, package);
    entry_points::normalise(&mut manifest, package);
    ScriptOwner::top(&json).add_run_files(&mut manifest, package);
    if json["gypfile"] == false {
        manifest.disarmed_files.insert(GYP_FILE.into());
    }
    bundled::add_hooks(&mut manifest, &json, package);
    shrinkwrap::add_dependencies(&mut manifest, package);
    Ok(manifest)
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
            let is_optional_peer = section == Section::PeerDependency
                && json["peerDependenciesMeta"][key]["optional"] == true;
            manifest.add(
                if is_optional_peer {
                    Section::OptionalPeerDependency
                } else {
                    section
                },
                key,
                &text(value),
            );
        }
    }
    for script in ScriptOwner::top(json).scripts() {
        manifest.add(script.section, &script.key, script.command);
    }
    if let Some(licence) = json.get("license").or_else(|| json.get("licenses")) {
        manifest.add(
            Section::Licence,
            "",
            &text(licence.get("type").unwrap_or(licence)),
        );
    }
    let addresses = [
        &json["repository"],
        &json["repository"]["url"],
        &json["homepage"],
    ];
    manifest.repositories = addresses
        .iter()
        .filter_map(|it| it.as_str())
        .map(str::to_owned)
        .collect();
    let systems = json["os"].as_array().into_iter().flatten();
    manifest.platforms = systems.map(text).collect();
    entry_points::add_declared(&mut manifest, json);
    manifest
}

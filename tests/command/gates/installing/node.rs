//! Harmless npm packages, and what an installer made of them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::Facts;
use crate::support::registry::Registry;
use crate::support::*;

/// `helper` 1.2.0 and `stranger` are in no lockfile, and `windows` is for another system.
pub const RELEASES: [(&str, &str); 10] = [
    ("web", "1.0.0"),
    ("web", "1.0.1"),
    ("lib", "1.0.0"),
    ("fresh", "1.0.0"),
    ("tool", "1.0.0"),
    ("windows", "1.0.0"),
    ("helper", "1.0.0"),
    ("helper", "1.1.0"),
    ("helper", "1.2.0"),
    ("stranger", "1.0.0"),
];

pub fn project() -> Value {
    json!({
        "name": "app",
        "version": "1.0.0",
        "dependencies": { "web": "^1.0.0", "lib": "^1.0.0", "helper": "^1.0.0" },
        "devDependencies": { "tool": "^1.0.0" },
        "optionalDependencies": { "windows": "^1.0.0" },
    })
}

/// A script that leaves a line in the log.
pub fn logging(words: &str) -> Value {
    json!({ "postinstall": format!("echo {words} ran >> \"$INSTALL_LOG\"") })
}

pub fn manifest(name: &str, version: &str) -> Value {
    let mut manifest = match (name, version) {
        ("web", "1.0.0") | ("lib" | "fresh", _) => {
            json!({ "dependencies": { "helper": "^1.0.0" } })
        }
        ("web", _) => {
            json!({ "dependencies": { "helper": "^1.0.0", "fresh": "^1.0.0" }, "bin": { "web": "id" } })
        }
        ("windows", _) => json!({ "os": ["win32"] }),
        _ => json!({}),
    };
    if ["lib", "fresh", "stranger"].contains(&name) || version == "1.2.0" {
        manifest["scripts"] = logging(name);
    }
    manifest["name"] = name.into();
    manifest["version"] = version.into();
    manifest
}

pub fn stocked() -> (Registry, Sandbox) {
    let registry = Registry::start();
    for (name, version) in RELEASES {
        let files = [
            ("package.json", &*manifest(name, version).to_string()),
            ("id", &*format!("{name} {version}")),
        ];
        registry.publish_npm(name, version, "latest", rooted_tgz("package", &files));
    }
    let mut sandbox = registry.sandbox();
    sandbox.set("INSTALL_LOG", sandbox.path("log"));
    sandbox.set("XDG_DATA_HOME", sandbox.path("data"));
    (registry, sandbox)
}

/// Its address and its hash.
pub fn download(registry: &Registry, name: &str, version: &str) -> [String; 2] {
    let path = format!("/npm/{name}/-/{version}.tgz");
    [
        format!("{}{path}", registry.address),
        integrity(&registry.body(&path)),
    ]
}

/// Each command is one way to install, and is run on a clean folder.
pub fn install(sandbox: &Sandbox, folder: &str, commands: [&str; 2]) -> Facts {
    let mut facts = Facts::new();
    for command in commands {
        let ran = sandbox.shell(&format!(
            ": > log; cd {folder}; rm -rf node_modules; {command}"
        ));
        if ran.code != 0 {
            break;
        }
        let mut found = Facts::from_iter(
            fs::read_to_string(sandbox.path("log"))
                .unwrap()
                .lines()
                .map(String::from),
        );
        add_loaded(&sandbox.path(folder), &mut HashSet::new(), &mut found);
        for file in files_under(&sandbox.path(folder)) {
            if file.ends_with("id") {
                found.insert(format!("{} is there", fs::read_to_string(&file).unwrap()));
            } else if file.parent().unwrap().ends_with("node_modules/.bin") {
                found.insert(format!("{:?} is a command", file.file_name().unwrap()));
            }
        }
        facts.extend(found.iter().map(|fact| format!("{command}: {fact}")));
    }
    facts
}

/// What Node finds for each dependency in a package's own manifest.
fn add_loaded(folder: &Path, seen: &mut HashSet<String>, facts: &mut Facts) {
    let manifest: Value =
        serde_json::from_slice(&fs::read(folder.join("package.json")).unwrap()).unwrap();
    let tables = ["dependencies", "devDependencies", "optionalDependencies"]
        .map(|key| manifest[key].as_object());
    for name in tables.into_iter().flatten().flat_map(|table| table.keys()) {
        let mut places = folder
            .ancestors()
            .map(|above| above.join("node_modules").join(name));
        let Some(found) = places.find(|place| place.join("id").exists()) else {
            continue;
        };
        let found = found.canonicalize().unwrap();
        let id = fs::read_to_string(found.join("id")).unwrap();
        facts.insert(format!("{} gets {id} as {name}", manifest["name"]));
        if seen.insert(found.display().to_string()) {
            add_loaded(&found, seen, facts);
        }
    }
}

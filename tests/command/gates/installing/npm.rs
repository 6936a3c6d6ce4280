use serde_json::{Value, json};

use super::node::{self, RELEASES, download, logging, manifest, project};
use super::{Dice, Facts, Installer};
use crate::support::Sandbox;
use crate::support::registry::Registry;

pub struct Npm(Registry, Sandbox);

impl Npm {
    pub fn new() -> Self {
        let (registry, sandbox) = node::stocked();
        Npm(registry, sandbox)
    }

    /// As npm writes it, but without `hasInstallScript`, so that an edit can turn a script on.
    fn entry(&self, (name, version): (&str, &str)) -> Value {
        let mut entry = manifest(name, version);
        entry
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "name" && key != "scripts");
        let [address, hash] = download(&self.0, name, version);
        entry["resolved"] = address.into();
        entry["integrity"] = hash.into();
        entry
    }

    fn field(&self, dice: &mut Dice) -> (&'static str, Value) {
        let (name, version) = dice.pick(&RELEASES);
        let [address, hash] = download(&self.0, name, version);
        let range = dice
            .pick(&["*", "^1.1.0", "^2.0.0", "npm:stranger@1.0.0", &address])
            .to_owned();
        dice.pick(&[
            ("scripts", logging("the lockfile")),
            ("hasInstallScript", json!(true)),
            ("hasInstallScript", json!("no")),
            ("bin", json!({ "other": "id" })),
            ("dependencies", json!({ "helper": range })),
            ("dependencies", json!({ "helper": "*", "tool": "*" })),
            ("os", json!(["linux"])),
            ("dev", json!(true)),
            ("optional", json!(true)),
            ("peer", json!(true)),
            ("inBundle", json!(true)),
            ("bundleDependencies", json!(["helper"])),
            ("name", json!(name)),
            ("version", json!(version)),
            ("resolved", json!(address)),
            ("integrity", json!(hash)),
            ("license", json!("MIT")),
            ("funding", json!({ "url": "https://example.invalid/" })),
            ("engines", json!({ "node": ">=1" })),
        ])
    }
}

impl Installer for Npm {
    const LOCKFILE: &str = "package-lock.json";

    fn sandbox(&self) -> &Sandbox {
        &self.1
    }

    fn lockfiles(&self) -> [Value; 2] {
        let mut base = json!({
            "": project(),
            "node_modules/web": self.entry(("web", "1.0.0")),
            "node_modules/lib": self.entry(("lib", "1.0.0")),
            "node_modules/lib/node_modules/helper": self.entry(("helper", "1.1.0")),
            "node_modules/helper": self.entry(("helper", "1.0.0")),
            "node_modules/tool": self.entry(("tool", "1.0.0")),
            "node_modules/windows": self.entry(("windows", "1.0.0")),
        });
        base["node_modules/tool"]["dev"] = true.into();
        base["node_modules/windows"]["optional"] = true.into();
        let mut approved = base.clone();
        approved["node_modules/web"] = self.entry(("web", "1.0.1"));
        approved["node_modules/fresh"] = self.entry(("fresh", "1.0.0"));
        [base, approved]
    }

    fn edit(&self, packages: &mut Value, dice: &mut Dice) {
        let path = dice.key(packages).unwrap();
        let release = dice.pick(&[&RELEASES[..], &RELEASES[6..9], &RELEASES[6..8]].concat());
        let nested = format!("{path}/node_modules/{}", release.0)
            .trim_start_matches('/')
            .to_owned();
        match dice.below(10) {
            0..=3 => {
                let (key, value) = self.field(dice);
                packages[path][key] = value;
            }
            4 | 5 => dice.remove_from(&mut packages[path]),
            6 => dice.remove_from(packages),
            7 => packages[nested] = json!({ "version": release.1, "inBundle": true }),
            _ => packages[nested] = self.entry(release),
        }
    }

    fn write(&self, folder: &str, packages: &Value) {
        let lockfile = json!({ "name": "app", "lockfileVersion": 3, "packages": packages });
        self.1.write(
            &format!("{folder}/{}", Self::LOCKFILE),
            lockfile.to_string(),
        );
        self.1
            .write(&format!("{folder}/package.json"), project().to_string());
    }

    fn install(&self, folder: &str) -> Facts {
        let commands = ["npm ci --no-audit", "npm ci --no-audit --omit=dev"];
        node::install(&self.1, folder, commands)
    }
}

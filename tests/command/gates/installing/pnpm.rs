use serde_json::{Value, json};

use super::node::{self, RELEASES, download, logging, manifest, project};
use super::{Dice, Facts, Installer};
use crate::support::Sandbox;
use crate::support::registry::Registry;

pub struct Pnpm(Registry, Sandbox);

impl Pnpm {
    pub fn new() -> Self {
        let (registry, sandbox) = node::stocked();
        Pnpm(registry, sandbox)
    }

    fn add(&self, lockfile: &mut Value, (name, version): (&str, &str), dependencies: Value) {
        let [address, hash] = download(&self.0, name, version);
        let key = format!("{name}@{version}");
        lockfile["packages"][&key] =
            json!({ "resolution": { "integrity": hash, "tarball": address } });
        lockfile["snapshots"][&key] = json!({ "dependencies": dependencies });
        if let Some(systems) = manifest(name, version).get("os") {
            lockfile["packages"][&key]["os"] = systems.clone();
            lockfile["snapshots"][&key]["optional"] = true.into();
        }
    }
}

impl Installer for Pnpm {
    const LOCKFILE: &str = "pnpm-lock.yaml";

    fn sandbox(&self) -> &Sandbox {
        &self.1
    }

    fn lockfiles(&self) -> [Value; 2] {
        ["1.0.0", "1.0.1"].map(|web| {
            let wanted = |version| json!({ "specifier": "^1.0.0", "version": version });
            let own = json!({
                "dependencies": { "web": wanted(web), "lib": wanted("1.0.0"), "helper": wanted("1.0.0") },
                "devDependencies": { "tool": wanted("1.0.0") },
                "optionalDependencies": { "windows": wanted("1.0.0") },
            });
            let settings = json!({ "autoInstallPeers": true, "excludeLinksFromLockfile": false });
            let mut lockfile = json!({ "lockfileVersion": "9.0", "settings": settings, "importers": { ".": own } });
            for release in &RELEASES[4..8] {
                self.add(&mut lockfile, *release, json!({}));
            }
            self.add(&mut lockfile, ("lib", "1.0.0"), json!({ "helper": "1.1.0" }));
            let mut of_web = json!({ "helper": "1.0.0" });
            if web == "1.0.1" {
                self.add(&mut lockfile, ("fresh", "1.0.0"), of_web.clone());
                of_web["fresh"] = "1.0.0".into();
            }
            self.add(&mut lockfile, ("web", web), of_web);
            lockfile
        })
    }

    fn edit(&self, lockfile: &mut Value, dice: &mut Dice) {
        let table = dice.pick(&["packages", "snapshots"]);
        let key = dice.key(&lockfile[table]).unwrap();
        let (name, version) = dice.pick(&[&RELEASES[..], &RELEASES[6..8]].concat());
        let alias = format!("{name}@{version}");
        let (wanted, reference) = dice.pick(&[(name, version), ("helper", &alias)]);
        match dice.below(10) {
            0..=2 => {
                let (field, value) = dice.pick(&[
                    ("hasBin", json!(true)),
                    ("os", json!(["linux"])),
                    ("optional", json!(true)),
                    ("scripts", logging("the lockfile")),
                    ("requiresBuild", json!(true)),
                    ("name", json!(name)),
                    ("peerDependencies", json!({ name: "*" })),
                    ("engines", json!({ "node": ">=1" })),
                    ("deprecated", json!("old")),
                    ("transitivePeerDependencies", json!([name])),
                ]);
                lockfile[table][key][field] = value;
            }
            3 | 4 => dice.remove_from(&mut lockfile[table][key]),
            5 => lockfile["importers"]["."]["dependencies"][wanted]["version"] = reference.into(),
            6 => self.add(lockfile, (name, version), json!({})),
            _ => lockfile["snapshots"][key]["dependencies"][wanted] = reference.into(),
        }
    }

    /// JSON is YAML too.
    fn write(&self, folder: &str, lockfile: &Value) {
        self.1.write(
            &format!("{folder}/{}", Self::LOCKFILE),
            lockfile.to_string(),
        );
        self.1
            .write(&format!("{folder}/package.json"), project().to_string());
    }

    fn install(&self, folder: &str) -> Facts {
        let command = "pnpm install --frozen-lockfile --side-effects-cache=false";
        node::install(&self.1, folder, [command, &format!("{command} --prod")])
    }
}

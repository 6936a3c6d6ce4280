use serde_json::{Value, json};

use super::python::{self, File, MARKERS, PURE, file_name, files, hash};
use super::{Dice, Facts, Installer};
use crate::support::Sandbox;
use crate::support::registry::Registry;

const NAMES: [&str; 7] = ["web", "helper", "windows", "lib", "deep", "bonus", "tool"];
const PROJECT: &str =
    "[project]\nname = 'app'\nversion = '1'\n[dependency-groups]\ndev = ['tool']\n";

/// Its lockfile is a table of packages by name.
pub struct Uv(Registry, Sandbox);

impl Uv {
    pub fn new() -> Self {
        let (registry, mut sandbox) = python::stocked(&NAMES);
        sandbox
            .variables
            .retain(|(name, _)| !name.starts_with("UV_"));
        sandbox.set("UV_PROJECT_ENVIRONMENT", "installed");
        sandbox.set("UV_PYTHON_DOWNLOADS", "never");
        Uv(registry, sandbox)
    }

    fn wheel(&self, file: File) -> Value {
        json!({ "url": format!("{}/files/{}", self.0.address, file_name(file)), "hash": hash(&self.0, file) })
    }

    fn package(&self, name: &'static str, version: &'static str) -> Value {
        let mut package = match name {
            "web" => json!({
                "dependencies": [{ "name": "helper" }, { "name": "windows", "marker": MARKERS[1] }],
                "optional-dependencies": { "more": [{ "name": "bonus" }] },
            }),
            "lib" => json!({ "dependencies": [{ "name": "deep" }] }),
            _ => json!({ "dependencies": [] }),
        };
        package["name"] = name.into();
        package["version"] = version.into();
        package["source"] = json!({ "registry": format!("{}/simple", self.0.address) });
        package["wheels"] = json!([self.wheel((name, version, PURE))]);
        package
    }
}

impl Installer for Uv {
    const LOCKFILE: &str = "uv.lock";

    fn sandbox(&self) -> &Sandbox {
        &self.1
    }

    fn lockfiles(&self) -> [Value; 2] {
        ["1.0", "1.1"].map(|web| {
            let package = |name| {
                (
                    name,
                    self.package(name, if name == "web" { web } else { "1.0" }),
                )
            };
            let mut packages = Value::from_iter(NAMES.map(package));
            packages["app"] = json!({
                "name": "app",
                "version": "1",
                "source": { "virtual": "." },
                "dependencies": [{ "name": "web" }, { "name": "lib", "marker": MARKERS[1] }],
                "dev-dependencies": { "dev": [{ "name": "tool" }] },
            });
            packages
        })
    }

    fn edit(&self, packages: &mut Value, dice: &mut Dice) {
        let user = dice.pick(&["app", "app", "web", "web", "helper", "lib", "tool"]);
        let name = dice.pick(&NAMES);
        let mut dependency = json!({ "name": name });
        if let Some(marker) = Some(dice.pick(&MARKERS)).filter(|it| !it.is_empty()) {
            dependency["marker"] = marker.into();
        }
        let version = dice.pick(&["1.0", "1.1"]);
        let push = |list: &mut Value, item| list.as_array_mut().unwrap().push(item);
        match dice.below(10) {
            0..=2 => push(&mut packages[user]["dependencies"], dependency),
            3 => push(
                &mut packages[user]["dependencies"],
                json!({ "name": "web", "extra": ["more"] }),
            ),
            4 => dice.remove_from(&mut packages[user]["dependencies"]),
            5 => {
                for known in packages[user]["dependencies"].as_array_mut().unwrap() {
                    known["marker"] = dice.pick(&MARKERS[1..]).into();
                }
            }
            6 | 7 => push(
                &mut packages[name]["wheels"],
                self.wheel(dice.pick(&files(name, version))),
            ),
            8 => packages[name] = self.package(name, version),
            _ => packages["app"]["version"] = "2".into(),
        }
    }

    fn write(&self, folder: &str, packages: &Value) {
        let packages = Vec::from_iter(packages.as_object().unwrap().values());
        let lockfile = json!({ "version": 1, "requires-python": ">=3.8", "package": packages });
        self.1.write(
            &format!("{folder}/{}", Self::LOCKFILE),
            toml::to_string(&lockfile).unwrap(),
        );
        self.1.write(&format!("{folder}/pyproject.toml"), PROJECT);
    }

    fn install(&self, folder: &str) -> Facts {
        let commands = ["uv sync --frozen", "uv sync --frozen --no-dev"];
        commands
            .iter()
            .flat_map(|it| python::install(&self.1, folder, it))
            .collect()
    }
}

use serde_json::{Value, json};

use super::python::{self, MARKERS, PURE, files, hash};
use super::{Dice, Facts, Installer};
use crate::support::Sandbox;
use crate::support::registry::Registry;

const NAMES: [&str; 6] = ["web", "helper", "windows", "lib", "deep", "bonus"];

/// Its lockfile is a table of lines by name.
pub struct Pip {
    registry: Registry,
    sandbox: Sandbox,
    is_hashed: bool,
}

impl Pip {
    pub fn new(is_hashed: bool) -> Self {
        let (registry, sandbox) = python::stocked(&NAMES);
        Pip {
            registry,
            sandbox,
            is_hashed,
        }
    }

    fn line(&self, name: &'static str, version: &'static str) -> Value {
        let hashes = self
            .is_hashed
            .then(|| hash(&self.registry, (name, version, PURE)));
        let marker = MARKERS[usize::from(name == "windows")];
        json!({ "version": format!("=={version}"), "marker": marker, "hashes": Vec::from_iter(hashes) })
    }
}

impl Installer for Pip {
    const LOCKFILE: &str = "requirements.txt";

    fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    fn lockfiles(&self) -> [Value; 2] {
        ["1.0", "1.1"].map(|web| {
            let line = |name| {
                (
                    name,
                    self.line(name, if name == "web" { web } else { "1.0" }),
                )
            };
            NAMES[..5].iter().copied().map(line).collect()
        })
    }

    fn edit(&self, lines: &mut Value, dice: &mut Dice) {
        let name = dice.pick(&["web", "web", "helper", "windows", "lib", "deep"]);
        let version = dice.pick(&["1.0", "1.1"]);
        match dice.below(10) {
            0 => lines[name]["extras"] = "[more]".into(),
            1 | 2 => lines[name]["marker"] = dice.pick(&MARKERS).into(),
            3 => {
                let added = hash(&self.registry, dice.pick(&files(name, version)));
                let known = lines[name]["hashes"]
                    .as_array()
                    .cloned()
                    .unwrap_or_default();
                lines[name]["hashes"] = [known, vec![added.into()]].concat().into();
            }
            4 => dice.remove_from(&mut lines[name]),
            5 => dice.remove_from(lines),
            6 => lines[name] = self.line(name, version),
            7 => {
                lines[format!("{name} ")] =
                    json!({ "extras": dice.pick(&["", "[more]"]), "version": ">=1" });
            }
            _ => {
                lines[name]["comment"] = dice
                    .pick(&["# pinned", "# via lib", "# via -r requirements.in"])
                    .into();
            }
        }
    }

    fn write(&self, folder: &str, lines: &Value) {
        let mut text = String::new();
        for (name, line) in lines.as_object().unwrap() {
            let [extras, version, marker, comment] = ["extras", "version", "marker", "comment"]
                .map(|key| line[key].as_str().unwrap_or_default());
            text += &format!("{name}{extras}{version}");
            text.extend((!marker.is_empty()).then(|| format!(" ; {marker}")));
            for hash in line["hashes"].as_array().into_iter().flatten() {
                text += &format!(" --hash={}", hash.as_str().unwrap());
            }
            text += &format!("\n    {comment}\n");
        }
        self.sandbox
            .write(&format!("{folder}/{}", Self::LOCKFILE), text);
    }

    fn install(&self, folder: &str) -> Facts {
        let command = "python3 -m pip install --disable-pip-version-check --no-cache-dir --target installed -r requirements.txt";
        python::install(&self.sandbox, folder, command)
    }
}

//! A gate passes only if nothing unreviewed would be installed.

mod bases;
mod entries;
mod hashes;
mod installing;
mod pairing;
mod python_files;
mod saving;

use serde_json::{Value, json};

use crate::support::registry::Registry;
use crate::support::*;

const GATE: &str = "--require-approval --fail-on low";
const HOOK: &str = r#", "scripts": {"postinstall": "echo hello"}"#;

/// Two lockfiles of one name in the folders `old` and `new`, and a registry.
struct Gate {
    registry: Registry,
    sandbox: Sandbox,
    lockfile: &'static str,
}

impl Gate {
    fn new(lockfile: &'static str) -> Self {
        let registry = Registry::start();
        let sandbox = registry.sandbox();
        Gate {
            registry,
            sandbox,
            lockfile,
        }
    }

    fn lock(&self, side: &str, text: impl ToString) -> &Self {
        self.sandbox
            .write(&format!("{side}/{}", self.lockfile), text.to_string());
        self
    }

    fn run(&self, flags: &str) -> Ran {
        let lockfiles = format!("old/{0} new/{0}", self.lockfile);
        self.sandbox.run(&format!(
            "--lock {lockfiles} --stat --approvals approvals.toml {flags}"
        ))
    }

    /// The gate then passes.
    #[track_caller]
    fn approve(&self, old: impl ToString, new: impl ToString) -> &Self {
        self.lock("old", old)
            .lock("new", new)
            .run("--approve read")
            .ok();
        self.run(GATE).ok();
        self
    }

    /// With the approval alone, so that no finding does its work.
    #[track_caller]
    fn stops(&self, new: impl ToString) -> Ran {
        self.lock("new", new).run("--require-approval").exits(1)
    }

    #[track_caller]
    fn passes(&self, new: impl ToString) -> Ran {
        self.lock("new", new).run(GATE).ok()
    }

    /// Returns its entry for `package-lock.json`.
    fn npm(&self, name: &str, version: &str, fields: &str, files: Files) -> Value {
        let archive = npm_tarball(name, version, fields, files);
        let entry = json!({ "version": version, "integrity": integrity(&archive) });
        self.registry.publish_npm(name, version, "latest", archive);
        entry
    }

    /// Publishes a wheel of `demo`, and returns its hash.
    fn wheel(&self, version: &str, tags: &str, fields: &str, files: Files) -> String {
        let own = [("demo/tags.py", tags)];
        let archive = wheel_with("demo", version, fields, &[&own, files].concat());
        let hash = format!("sha256:{}", sha256(&archive));
        let name = format!("demo-{version}-{tags}.whl");
        self.registry.publish_python("demo", &name, archive, false);
        hash
    }

    /// Rewrites the approvals as the first format has them.
    fn forget_entries(&self) {
        let stored = std::fs::read_to_string(self.sandbox.path("approvals.toml")).unwrap();
        let lines = stored
            .lines()
            .filter(|line| !line.starts_with("entry-hash"));
        let first = Vec::from_iter(lines)
            .join("\n")
            .replace("version = 2", "version = 1");
        self.sandbox.write("approvals.toml", first);
    }
}

/// `a>b` is the `b` that is installed inside `a`. The project asks for those in `direct`.
fn package_lock(direct: &[&str], entries: &[(&str, &Value)]) -> Value {
    let wanted = Value::from_iter(direct.iter().map(|name| (*name, "*")));
    let mut packages = json!({ "": { "version": "1.0.0", "dependencies": wanted } });
    for (place, entry) in entries {
        packages[format!("node_modules/{}", place.replace('>', "/node_modules/"))] =
            (*entry).clone();
    }
    json!({ "lockfileVersion": 3, "packages": packages })
}

fn with(entry: &Value, fields: Value) -> Value {
    let mut entry = entry.clone();
    entry
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    entry
}

fn pin(version: &str, hashes: &[&str]) -> String {
    let hashes = Vec::from_iter(hashes.iter().map(|hash| format!(" --hash={hash}")));
    format!("demo=={version}{}\n", hashes.concat())
}

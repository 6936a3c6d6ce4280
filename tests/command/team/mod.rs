//! Signing off a whole upgrade: finding it, its table, approvals, notes, and the comment on a pull request.

mod approvals;
mod comment;
mod discovery;
mod interface;
mod publishing;
mod queue;
mod sarif;
mod standing;

use serde_json::{Value, json};

use crate::support::registry::Registry;
use crate::support::*;

const LOCK: &str = "package-lock.json";
const HOOK: &str = r#", "scripts": {"postinstall": "node a.js"}"#;
const VARIANTS: [&str; 3] = ["@tool/linux-x64", "@tool/darwin-arm64", "@tool/win32-x64"];

/// A git checkout with an uncommitted upgrade. `web` needs `deep`, which gains an install script, and newly `fresh`.
/// `tool` is for development, and needs its variants.
struct Project {
    registry: Registry,
    sandbox: Sandbox,
}

impl Project {
    fn new() -> Self {
        let registry = Registry::start();
        let variants = Value::from_iter(VARIANTS.map(|name| (name, "*")));
        let variants = format!(r#", "optionalDependencies": {variants}"#);
        for name in ["web", "deep", "fresh", "tool"].into_iter().chain(VARIANTS) {
            for version in ["1.0.0", "2.0.0"] {
                let fields = match (name, version) {
                    ("deep", "2.0.0") => HOOK,
                    ("web", "1.0.0") => r#", "dependencies": {"deep": "*"}"#,
                    ("web", _) => r#", "dependencies": {"deep": "*", "fresh": "*"}"#,
                    ("tool", _) => &variants,
                    _ => "",
                };
                let code = format!("first();\nrun('{version}');\nlast();\n");
                let licence = if name.starts_with('@') {
                    format!(r#", "license": "L{}""#, &version[..1])
                } else {
                    String::new()
                };
                registry.publish_npm(
                    name,
                    version,
                    "latest",
                    npm_tarball(
                        name,
                        version,
                        &format!("{fields}{licence}"),
                        &[("a.js", &code)],
                    ),
                );
                registry.change_json(&format!("/npm/{name}"), |page| {
                    let own: Value =
                        serde_json::from_str(&format!("{{\"name\": \"{name}\"{fields}}}")).unwrap();
                    let listed = page["versions"][version].as_object_mut().unwrap();
                    listed.extend(own.as_object().unwrap().clone());
                });
            }
        }
        let sandbox = registry.sandbox();
        let project = Project { registry, sandbox };
        project
            .sandbox
            .write(".gitignore", "*\n!/*.json\n!/*.toml\n!/*.lock\n");
        project.lock("1.0.0", |packages| {
            packages["node_modules/web"]["dependencies"] = json!({ "deep": "*" });
            packages
                .as_object_mut()
                .unwrap()
                .remove("node_modules/fresh");
        });
        project.sandbox.shell("git init -qb main; git config user.name Ada; git config user.email ada@example.invalid").ok();
        project.commit();
        project.lock("2.0.0", |_| {});
        project
    }

    fn commit(&self) {
        self.sandbox.shell("git add .; git commit -qm change").ok();
    }

    fn lock(&self, version: &str, change: impl FnOnce(&mut Value)) {
        let mut packages =
            json!({ "": { "dependencies": { "web": "*" }, "devDependencies": { "tool": "*" } } });
        for name in ["web", "deep", "fresh", "tool"].into_iter().chain(VARIANTS) {
            let hash = integrity(&self.registry.body(&format!("/npm/{name}/-/{version}.tgz")));
            packages[format!("node_modules/{name}")] =
                json!({ "version": version, "integrity": hash, "dev": name.contains("tool") });
        }
        packages["node_modules/web"]["dependencies"] = json!({ "deep": "*", "fresh": "*" });
        packages["node_modules/tool"]["optionalDependencies"] =
            VARIANTS.into_iter().map(|name| (name, "*")).collect();
        change(&mut packages);
        self.sandbox.write(
            LOCK,
            json!({ "lockfileVersion": 3, "packages": packages }).to_string(),
        );
    }

    fn run(&self, flags: &str) -> Ran {
        self.sandbox.run(&format!("--lock {LOCK} {flags}"))
    }
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn high_findings_then_direct_dependencies_come_first_and_variants_share_a_row() {
    let out = Project::new()
        .run("--stat")
        .ok()
        .prints(&["@tool/* (3)", "dev via tool", "In 3 variants"])
        .omits(&["linux-x64"])
        .out;
    let rows = out
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty());
    assert_eq!(Vec::from_iter(rows.take(3)), ["deep", "web", "tool"]);
    assert_eq!(out.matches("licence-change").count(), 1);
}

#[test]
fn a_lockfile_costs_one_request_for_each_list_of_versions() {
    let project = Project::new();
    project.run("--stat").ok();
    let requests = project.registry.take_requests();
    assert_eq!(
        requests
            .iter()
            .filter(|(path, _)| path == "/npm/deep")
            .count(),
        1,
        "{requests:?}"
    );
    let first_of = |name: &str| requests.iter().position(|(path, _)| path.starts_with(name));
    assert!(first_of("/npm/web/-/") < first_of("/npm/deep"));
}

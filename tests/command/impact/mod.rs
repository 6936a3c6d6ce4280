//! Whether an upgrade breaks a project. In a package, `«a¦b»` is `a` in the old version and `b` in the new one.
//! A line of a project ends with the verdict that it must get: `BREAKS`, `UNSURE`, or neither.

mod npm;
mod python;
mod reexports;
mod rust;
mod used;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::*;

struct Upgrade {
    sandbox: Sandbox,
    sides: String,
}

fn version_of(text: &str, is_new: bool) -> String {
    let mut parts = text.split(['«', '¦', '»']);
    let mut version = String::new();
    while let Some(same) = parts.next() {
        let changed = [parts.next(), parts.next()];
        version.extend([same, changed[usize::from(is_new)].unwrap_or_default()]);
    }
    version
}

impl Upgrade {
    /// A file that is empty in a version is left out of it.
    fn of(ending: &str, files: Files, pack: impl Fn(&str, bool, Files) -> Vec<u8>) -> Self {
        let sandbox = Sandbox::new();
        for (version, is_new) in [("1.0.0", false), ("2.0.0", true)] {
            let texts = Vec::from_iter(
                files
                    .iter()
                    .map(|(name, text)| (*name, version_of(text, is_new))),
            );
            let present = texts.iter().filter(|(_, text)| !text.is_empty());
            let files = Vec::from_iter(present.map(|(name, text)| (*name, text.as_str())));
            sandbox.write(
                &format!("x-{version}.{ending}"),
                pack(version, is_new, &files),
            );
        }
        let sides = format!("x-1.0.0.{ending} x-2.0.0.{ending}");
        Upgrade { sandbox, sides }
    }

    fn npm(fields: &str, files: Files) -> Self {
        Upgrade::of("tgz", files, |version, is_new, files| {
            npm_tarball("x", version, &version_of(fields, is_new), files)
        })
    }

    fn python(files: Files) -> Self {
        Upgrade::of("whl", files, |version, _, files| wheel("x", version, files))
    }

    fn rust(files: Files) -> Self {
        Upgrade::of("crate", files, |version, _, files| {
            crate_file("x", version, files)
        })
    }

    /// `name: detail` of each.
    fn breaking(&self) -> Vec<String> {
        let package = self.sandbox.json(&format!("{} --api", self.sides));
        let all = package["api"].as_array().unwrap().iter();
        let describe = |it: &Value| {
            format!(
                "{}: {}",
                it["name"].as_str().unwrap(),
                it["detail"].as_str().unwrap()
            )
        };
        all.filter(|it| it["breaking"] == true)
            .map(describe)
            .collect()
    }

    fn with_project(&self, project: Files) -> String {
        std::fs::remove_dir_all(self.sandbox.path("app")).ok();
        for (name, text) in project {
            self.sandbox.write(&format!("app/{name}"), text);
        }
        format!("{} --project app", self.sides)
    }

    /// Checks each line, and gives the impact.
    #[track_caller]
    fn judges(&self, project: Files) -> String {
        let package = self.sandbox.json(&self.with_project(project));
        let uses = package["api"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["uses"].as_array().unwrap());
        let mut found = BTreeMap::new();
        for it in package["impact_doubts"]
            .as_array()
            .unwrap()
            .iter()
            .chain(uses)
        {
            if let (Some(path), false) = (it["path"].as_str(), it["breaks"] == false) {
                let verdict = if it["breaks"] == true {
                    "BREAKS"
                } else {
                    "UNSURE"
                };
                let known = found
                    .entry((path, it["line"].as_u64().unwrap()))
                    .or_insert(verdict);
                *known = verdict.min(known);
            }
        }
        let mut expected = BTreeMap::new();
        for (name, text) in project {
            for (number, line) in (1..).zip(text.lines()) {
                let verdict = ["BREAKS", "UNSURE"]
                    .into_iter()
                    .find(|it| line.contains(it));
                expected.extend(verdict.map(|it| ((*name, number), it)));
            }
        }
        assert_eq!(
            found, expected,
            "{:#}\n{:#}",
            package["api"], package["impact_doubts"]
        );
        package["impact"].as_str().unwrap().to_owned()
    }
}

#[test]
fn what_could_not_be_searched_is_never_no_break() {
    let upgrade = Upgrade::python(&[("x.py", "def f(): pass\n«¦# new\n»")]);
    let call = ("a.py", "import x\nx.f()\n");
    assert_eq!(upgrade.judges(&[call]), "none-found");
    assert_eq!(upgrade.judges(&[("a.py", "import xyz\n")]), "not-imported");
    for other in [
        ("b.py", "import x\ndef (\n"),
        ("b.ipynb", r#"{"source": ["import x"]}"#),
    ] {
        assert_eq!(upgrade.judges(&[call, other]), "unknown");
    }
    assert_eq!(upgrade.judges(&[call, ("b.py", "def (\n")]), "none-found");
    assert_eq!(upgrade.sandbox.json(&upgrade.sides)["impact"], Value::Null);
}

#[test]
fn every_format_gives_the_answer() {
    let upgrade = Upgrade::python(&[("x.py", "def f(a«, b=0¦»): pass\n")]);
    let arguments = upgrade.with_project(&[("a.py", "import x\nx.f(1)\nx.f(1, b=2)\n")]);
    for format in ["plain", "markdown", "html"] {
        let ran = upgrade
            .sandbox
            .run(&format!("{arguments} --format {format}"));
        ran.ok().prints(&[
            "Breaks your project in 1 place",
            "a.py:3",
            "it takes no b=",
            "1 use still fits",
        ]);
    }
}

#[test]
fn rings_and_long_chains_end() {
    let classes: String = (1..1000)
        .map(|it| format!("class C{it}(C{}):\n    def m{it}(self): pass\n", it - 1))
        .collect();
    let code = format!(
        "class C0:\n    «def gone(self): pass¦pass»\n{classes}class A(B): pass\nclass B(A): pass\nc = d\nd = c\n"
    );
    let upgrade = Upgrade::python(&[("x.py", &code)]);
    assert_eq!(upgrade.breaking(), ["x.C0.gone: function"]);
    let chain: String = (1..500)
        .map(|it| format!("v{it} = v{}\n", it - 1))
        .collect();
    let project = format!("from x import C999\nv0 = C999()\n{chain}v499.gone()  # BREAKS\n");
    assert_eq!(upgrade.judges(&[("a.py", &project)]), "breaks");

    let ring = "export * from './index.js'\nexport type A = Omit<B, 'a'>\nexport type B = Omit<A, 'b'>\ndeclare const w: W\nexport = w\n";
    assert!(
        Upgrade::npm("", &[("index.js", "«1¦2»"), ("index.d.ts", ring)])
            .breaking()
            .is_empty()
    );
}

#[test]
fn a_manifest_that_does_not_parse_is_never_no_break() {
    let upgrade = Upgrade::npm("", &[("index.js", "exports.a = «1¦2»\n")]);
    let call = ("a.js", "require('x').a\n");
    let sound = r#"{"dependencies": {"x": "1"}}"#;
    assert_eq!(
        upgrade.judges(&[call, ("package.json", sound)]),
        "none-found"
    );
    assert_eq!(
        upgrade.judges(&[call, ("package.json", &sound[1..])]),
        "unknown"
    );
    assert_eq!(
        upgrade.judges(&[call, ("sample/package.json", "{")]),
        "none-found"
    );
}

#[test]
fn a_package_that_leaves_the_lockfile_needs_attention_if_it_is_still_imported() {
    let sandbox = Sandbox::new();
    let mut packages = json!({
        "": { "dependencies": { "kept": "1" } },
        "node_modules/kept": { "version": "1.0.0" },
    });
    let lock = |packages: &Value| json!({ "lockfileVersion": 3, "packages": packages }).to_string();
    sandbox.write("new/package-lock.json", lock(&packages));
    for name in ["used", "unused", "util", "unused/node_modules/kept"] {
        packages[format!("node_modules/{name}")] = json!({ "version": "2.0.0" });
    }
    packages["node_modules/unused"]["dependencies"] = json!({ "kept": "2" });
    sandbox.write("old/package-lock.json", lock(&packages));
    let app = "require('util')\nrequire('kept')\nrequire('used/part')\n";
    sandbox.write("new/a.js", app);

    let change = "--offline --lock old/package-lock.json new/package-lock.json";
    let queue = sandbox.run(&format!("{change} --attention")).ok();
    assert!(queue.out.contains("1 needs attention"), "{}", queue.out);
    assert!(queue.out.contains("a.js:3"), "{}", queue.out);

    let gate = format!("{change} --require-approval=attention --approvals approved.toml");
    assert_eq!(sandbox.run(&gate).code, 1);
    let approve = format!("{change} --approve vendored --approvals approved.toml");
    sandbox.run(&approve).ok();
    sandbox.run(&gate).ok();
}

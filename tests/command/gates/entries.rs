//! An approval covers the whole entry.

use super::*;
use crate::lockfiles::{FORMATS, hash_of};

const NEEDS_HELPER: &str = r#", "dependencies": {"helper": "^1.0.0"}"#;

/// `demo` is bumped and approved, and `helper` stays. Returns the approved lockfile.
fn approved(gate: &Gate, fields_of_helper: &str) -> Value {
    let helper = gate.npm("helper", "1.0.0", fields_of_helper, &[]);
    let [old, new] = ["1.0.0", "1.0.1"].map(|version| {
        let demo = gate.npm("demo", version, NEEDS_HELPER, &[]);
        let demo = with(&demo, json!({ "dependencies": { "helper": "^1.0.0" } }));
        package_lock(&["demo"], &[("demo", &demo), ("helper", &helper)])
    });
    gate.approve(old, &new);
    new
}

fn edited(lockfile: &Value, path: &str, fields: Value) -> Value {
    let mut lockfile = lockfile.clone();
    lockfile["packages"][path] = with(&lockfile["packages"][path], fields);
    lockfile
}

#[test]
fn a_field_that_joins_an_entry_needs_an_approval_whether_it_moved_or_not() {
    let gate = Gate::new("package-lock.json");
    let lockfile = approved(&gate, "");
    for path in ["node_modules/demo", "node_modules/helper", ""] {
        let scripts = json!({ "scripts": { "postinstall": "echo hello" } });
        gate.stops(edited(&lockfile, path, scripts))
            .prints(&["high    install-hook", "scripts › postinstall: echo hello"]);
    }
    for path in ["node_modules/demo", "node_modules/helper"] {
        gate.stops(edited(
            &lockfile,
            path,
            json!({ "bin": { "node": "a.js" } }),
        ))
        .prints(&["entry-mismatch", "the archive nothing"]);
        gate.stops(edited(&lockfile, path, json!({ "novel": 1 })))
            .prints(&["novel: 1"]);
    }
    let foreign = json!({ "dependencies": { "helper": "https://example.invalid/a.tgz" } });
    let ran = gate.stops(edited(&lockfile, "node_modules/demo", foreign));
    assert!(
        ran.err.contains("has changed since its approval"),
        "{}",
        ran.err
    );
    gate.stops(with(&lockfile, json!({ "novel": 1 })));
    gate.stops(edited(
        &lockfile,
        "",
        json!({ "dependencies": { "demo": "^2.0.0" } }),
    ))
    .prints(&["not locked › demo"]);
}

#[test]
fn what_cannot_alter_an_install_stays_quiet() {
    let gate = Gate::new("package-lock.json");
    let lockfile = approved(&gate, r#", "libc": ["glibc"]"#);
    for (path, fields) in [
        (
            "",
            json!({ "version": "2.0.0", "dependencies": { "demo": "~1.0.1" } }),
        ),
        (
            "node_modules/demo",
            json!({ "dependencies": { "helper": ">=1" }, "license": "MIT" }),
        ),
        (
            "node_modules/helper",
            json!({ "deprecated": "old", "engines": { "node": "20" }, "peer": true }),
        ),
        ("node_modules/helper", json!({ "libc": ["glibc"] })),
    ] {
        gate.passes(edited(&lockfile, path, fields));
    }
    gate.stops(edited(
        &lockfile,
        "node_modules/helper",
        json!({ "libc": ["musl"] }),
    ));
}

#[test]
fn the_flag_alone_turns_a_script_on() {
    let gate = Gate::new("package-lock.json");
    let lockfile = approved(&gate, HOOK);
    gate.stops(edited(
        &lockfile,
        "node_modules/helper",
        json!({ "hasInstallScript": true }),
    ))
    .prints(&["high    install-hook", "now lets"]);
    gate.passes(edited(
        &lockfile,
        "node_modules/demo",
        json!({ "hasInstallScript": true }),
    ));
}

#[test]
fn a_claim_to_be_bundled_is_checked_against_the_archive() {
    let gate = Gate::new("package-lock.json");
    let inner = [("node_modules/inner/package.json", r#"{"version": "1.0.0"}"#)];
    let bundling = json!({ "bundleDependencies": ["inner"] });
    let lock = |version: &str, claimed: &str| {
        let demo = gate.npm(
            "demo",
            version,
            r#", "bundleDependencies": ["inner"]"#,
            &inner,
        );
        let claim = json!({ "version": "1.0.0", "inBundle": true });
        package_lock(
            &["demo"],
            &[("demo", &with(&demo, bundling.clone())), (claimed, &claim)],
        )
    };
    gate.lock("old", lock("1.0.0", "demo>inner"));
    gate.lock("new", lock("1.0.1", "demo>inner"))
        .run("--fail-on low")
        .ok();
    for version in ["1.0.0", "1.0.1"] {
        gate.stops(lock(version, "demo>other"))
            .prints(&["high    entry-mismatch", "npm downloads that one"]);
    }
}

#[test]
fn an_unknown_field_counts_in_every_format() {
    let registry = crate::fetching::stocked();
    for (ecosystem, format, template) in FORMATS {
        let (after, field) = match format {
            "Cargo.lock" => ("checksum = \"HASH\"", "\nreplace = \"a\""),
            "npm 1" | "npm 3" => ("\"integrity\": \"HASH\"", ", \"novel\": 1"),
            "pnpm 5" | "pnpm 6" | "pnpm 9" => ("{integrity: HASH}", "\n    novel: 1"),
            "yarn" => ("integrity HASH", "\n  novel 1"),
            "berry" => ("10c0/HASH", "\n  novel: 1"),
            "bun" => ("\"cli.js\" }", ", \"novel\": 1"),
            "pipenv" => ("\"index\": \"main\"", ", \"novel\": 1"),
            "requirements" => ("Demo[extra", ", novel"),
            _ => ("name = \"demo\"", "\nnovel = 1"),
        };
        let sandbox = registry.sandbox();
        let lock = |side: &str, version: &str, template: &str| {
            let text = template.replace("HASH", &hash_of(&registry, ecosystem, version));
            sandbox.write(side, text.replace("VERSION", version));
        };
        let run =
            |flags: &str| sandbox.run(&format!("--lock old new --stat --approvals a.toml {flags}"));
        lock("new", "1.10.0", template);
        for base in ["1.2.0", "1.10.0"] {
            lock("old", base, template);
            lock("new", "1.10.0", template);
            run("--approve read").ok();
            run(GATE).ok();
            lock(
                "new",
                "1.10.0",
                &template.replace(after, &format!("{after}{field}")),
            );
            assert_eq!(run("--require-approval").code, 1, "{format} from {base}");
        }
    }
}

#[test]
fn a_package_that_a_bump_brings_into_production_is_approved_with_that_bump() {
    let gate = Gate::new("package-lock.json");
    let helper = gate.npm("helper", "1.0.0", "", &[]);
    let for_tests = with(&helper, json!({ "dev": true }));
    let old = gate.npm("demo", "1.0.0", "", &[]);
    let new = gate.npm("demo", "1.0.1", NEEDS_HELPER, &[]);
    let new = with(&new, json!({ "dependencies": { "helper": "^1.0.0" } }));
    let lock =
        |demo, helper| package_lock(&["demo", "helper"], &[("demo", demo), ("helper", helper)]);
    gate.lock("old", lock(&old, &for_tests));
    gate.stops(lock(&old, &helper))
        .prints(&["helper  1.0.0 → 1.0.0", "dev: no longer true"]);
    gate.stops(lock(&new, &helper))
        .prints(&["Packages changed (1)", "helper 1.0.0 › dev: no longer true"]);
    gate.approve(lock(&old, &for_tests), lock(&new, &for_tests))
        .stops(lock(&new, &helper));
}

#[test]
fn an_extra_or_a_wider_marker_needs_an_approval() {
    let gate = Gate::new("requirements.txt");
    for version in ["1.0", "1.1"] {
        gate.wheel(
            version,
            "py3-none-any",
            "Requires-Dist: helper ; extra == 'more'\n",
            &[],
        );
    }
    let marked = |version: &str| format!("demo=={version} ; os_name == 'nt'\n");
    gate.approve(marked("1.0"), marked("1.1"));
    gate.passes("Demo == 1.1;os_name==\"nt\"\n");
    for version in ["1.0", "1.1"] {
        gate.stops(pin(version, &[]))
            .prints(&["installed: os_name == 'nt' → always"]);
        gate.stops(marked(version).replace("demo", "demo[more]"))
            .prints(&["extra › more"]);
        gate.stops(marked(version) + "demo[more] ; os_name == 'nt'\n")
            .prints(&["extra › more"]);
    }
    gate.stops(marked("1.1").replace("demo", "demo[more]"))
        .prints(&["not pinned › helper"]);
}

#[test]
fn a_pin_that_goes_needs_an_approval_while_something_may_require_it() {
    let gate = Gate::new("requirements.txt");
    for (version, fields) in [
        ("1.0", "Requires-Dist: helper\n"),
        ("1.1", "Requires-Dist: helper\n"),
        ("2.0", ""),
    ] {
        gate.wheel(version, "py3-none-any", fields, &[]);
    }
    gate.lock(
        "old",
        "demo==1.0\n  # via -r in\nhelper==1\n  # via demo\nlone==1\n  # via -r in\n",
    );
    gate.passes("demo==1.0\nhelper==1\n");
    gate.stops("demo==1.0\n")
        .prints(&["any version is installed"]);
    gate.stops("demo==1.1\n").prints(&["not pinned › helper"]);
    gate.lock("new", "demo==2.0\n")
        .run("--file demo --approve read")
        .ok();
    gate.run(GATE).ok().omits(&["not pinned"]);
}

#[test]
fn a_new_package_whose_code_runs_at_install_is_high() {
    let gate = Gate::new("package-lock.json");
    gate.lock("old", package_lock(&[], &[]));
    let gyp = [("binding.gyp", "{}")];
    for (version, fields, files) in [
        ("1.0.0", HOOK, &[][..]),
        ("2.0.0", r#", "gypfile": false"#, &gyp),
    ] {
        let demo = gate.npm("demo", version, fields, files);
        gate.lock("new", package_lock(&["demo"], &[("demo", &demo)]));
        gate.run("--fail-on high")
            .exits(1)
            .prints(&["install-hook"]);
    }

    let gate = Gate::new("requirements.txt");
    gate.wheel("1.0", "py3-none-any", "", &[]);
    let files = [
        ("PKG-INFO", "Name: demo\nVersion: 1.1\n"),
        ("setup.py", "\n"),
    ];
    gate.registry.publish_python(
        "demo",
        "demo-1.1.tar.gz",
        rooted_tgz("demo-1.1", &files),
        false,
    );
    gate.lock("old", pin("1.0", &[]))
        .lock("new", pin("1.1", &[]));
    gate.run("--fail-on high")
        .exits(1)
        .prints(&["install-hook", "no wheel is taken"]);
}

#[test]
fn a_second_manifest_in_a_folder_hides_nothing() {
    let bare = ("package.json", r#"{"name": "x"}"#);
    let hooked = (
        "package.json",
        r#"{"name": "x", "scripts": {"install": "true"}}"#,
    );
    for new in [
        [hooked, ("PKG-INFO", "Name: x\n"), ("a", "")],
        [
            bare,
            ("pyproject.toml", "[project]\nname = 'x'\n"),
            ("a.pth", "import os\n"),
        ],
    ] {
        let found = Sandbox::with(&[bare], &new).findings("old new");
        assert!(found[0].starts_with("high install-hook"), "{found:?}");
    }
}

#[test]
fn format_1_counts_where_the_entry_holds_only_what_the_archive_says() {
    let gate = Gate::new("package-lock.json");
    let lock = |version: &str, fields: Value| {
        let demo = gate.npm("demo", version, r#", "bin": "./cli.js""#, &[]);
        package_lock(&["demo"], &[("demo", &with(&demo, fields))])
    };
    let usual = json!({ "bin": { "demo": "cli.js" }, "license": "MIT" });
    gate.approve(lock("1.0.0", json!({})), lock("1.0.1", usual.clone()))
        .forget_entries();
    gate.passes(lock("1.0.1", usual));
    gate.passes(lock("1.0.1", json!({})));
    for fields in [
        json!({ "bin": { "node": "cli.js" } }),
        json!({ "scripts": { "install": "true" } }),
    ] {
        let ran = gate.stops(lock("1.0.1", fields));
        assert!(ran.err.contains("covers one archive"), "{}", ran.err);
    }

    gate.run("--approve again").ok();
    let stored = std::fs::read_to_string(gate.sandbox.path("approvals.toml")).unwrap();
    assert!(
        stored.contains("version = 2") && stored.contains("\"scripts › install: true\""),
        "{stored}"
    );
    gate.passes(lock("1.0.1", json!({})));
}

#[test]
fn one_git_dependency_can_be_approved_by_name() {
    let gate = Gate::new("requirements.txt");
    let lock = |commit: &str| {
        format!(
            "a @ git+https://example.invalid/a@{commit}\nb @ git+https://example.invalid/b@{commit}\n"
        )
    };
    gate.lock("old", lock("11")).lock("new", lock("22"));
    gate.run("--file a --approve read").ok();
    gate.run(GATE).exits(1).prints(&["1 of 2 approved"]);
    gate.run("--file b --approve read").ok();
    gate.run(GATE).ok();
}

#[test]
fn a_comment_that_would_let_a_pin_go_needs_an_approval() {
    let gate = Gate::new("requirements.txt");
    gate.wheel("1.0", "py3-none-any", "", &[]);
    let lock = |user: &str| format!("app==1\n  # via -r in\ndemo==1.0\n  # via {user}\n");
    gate.lock("old", lock("app"));
    gate.passes(lock("app, -r in"));
    gate.stops(lock("-r in")).prints(&["no longer names app"]);
}

#[test]
fn a_string_that_pipenv_would_paste_as_more_is_an_error() {
    let gate = Gate::new("Pipfile.lock");
    let lock = |fields: Value| {
        let demo = with(&json!({ "version": "==1.0" }), fields);
        json!({ "_meta": { "pipfile-spec": 6 }, "default": { "demo": demo } })
    };
    gate.lock("old", lock(json!({})));
    for fields in [
        json!({ "markers": "python_version < '3'\nother==1" }),
        json!({ "hashes": ["sha256:00 --hash=sha256:11"] }),
        json!({ "extras": ["a]\u{2028}other["] }),
    ] {
        gate.lock("new", lock(fields))
            .run(GATE)
            .fails_with(&["pipenv would pass on to pip"]);
    }
}

#[test]
fn the_folder_that_yarn_installs_in_counts() {
    let gate = Gate::new("yarn.lock");
    gate.npm("demo", "1.0.0", "", &[]);
    let lock = |field: &str| format!("demo@1.0.0:\n{field}  version \"1.0.0\"\n");
    gate.lock("old", lock(""));
    gate.passes(lock("  name demo\n"));
    gate.stops(lock("  name \"top/node_modules/leaf\"\n"))
        .prints(&["name: top/node_modules/leaf"]);
}

#[test]
fn buns_claim_to_be_bundled_is_checked_against_the_holder() {
    let gate = Gate::new("bun.lock");
    let needs = r#", "dependencies": {"leaf": "^1.0.0"}"#;
    let [top, leaf] = [("top", needs), ("leaf", "")]
        .map(|(name, fields)| gate.npm(name, "1.0.0", fields, &[])["integrity"].clone());
    let lock = |details: Value| {
        json!({
            "workspaces": { "": { "dependencies": { "top": "^1.0.0" } } },
            "packages": {
                "top": ["top@1.0.0", "", { "dependencies": { "leaf": "^1.0.0" } }, top],
                "top/leaf": ["leaf@1.0.0", "", details, leaf],
            },
        })
    };
    gate.lock("old", lock(json!({})));
    gate.stops(lock(json!({ "bundled": true })))
        .prints(&["entry-mismatch", "bundleDependencies › leaf"]);
}

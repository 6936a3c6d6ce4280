//! `x` hands on the names of `core`, and only calls `helper`.

use serde_json::json;

use super::Upgrade;
use crate::support::registry::Registry;
use crate::support::*;

const INDEX: &str =
    "export * from 'core'\nimport { help } from 'helper'\nexport function own() { help() }\n";
const LOCK: &str = "package-lock.json";

fn publish(registry: &Registry, release: &str, tag: &str, fields: &str, code: &str) {
    let (name, version) = release.split_once('@').unwrap();
    let fields = format!(r#", "type": "module"{fields}"#);
    let archive = npm_tarball(name, version, &fields, &[("index.js", code)]);
    registry.publish_npm(name, version, tag, archive);
}

/// `section` is where `x` asks for `core`: for `^1` before, and `^2` after.
fn published(section: &str) -> (Registry, Upgrade) {
    let registry = Registry::start();
    for (release, tag, names) in [
        ("core@1.0.0", "old", "kept = 1, gone = 1, later = 1"),
        ("core@2.0.0", "first", "kept = 1, gone = 1"),
        ("core@2.1.0", "latest", "kept = 1, later = 1"),
        ("core@2.2.0", "next", "other = 1"),
        ("helper@1.0.0", "latest", "help = 1"),
    ] {
        let code = format!("export const {names}\n");
        publish(&registry, release, tag, "", &code);
    }
    for major in [1, 2] {
        let fields = format!(
            r#", "{section}": {{"core": "^{major}"}}, "optionalDependencies": {{"helper": "1"}}"#
        );
        publish(
            &registry,
            &format!("x@{major}.0.0"),
            "latest",
            &fields,
            INDEX,
        );
    }
    let upgrade = Upgrade {
        sandbox: registry.sandbox(),
        sides: "npm:x 1.0.0 2.0.0".to_owned(),
    };
    (registry, upgrade)
}

fn lock(registry: &Registry, x: &str, core: &str) -> String {
    let entry = |name: &str, version: &str| {
        let archive = registry.body(&format!("/npm/{name}/-/{version}.tgz"));
        json!({ "version": version, "integrity": integrity(&archive) })
    };
    let mut packages = json!({
        "": { "dependencies": { "x": "*" } },
        "node_modules/x": entry("x", x),
        "node_modules/core": entry("core", core),
    });
    packages["node_modules/x"]["dependencies"] = json!({ "core": "*" });
    json!({ "lockfileVersion": 3, "packages": packages }).to_string()
}

fn unseen(upgrade: &Upgrade, flags: &str) -> String {
    let arguments = format!("{} --api{flags}", upgrade.sides);
    upgrade.sandbox.json(&arguments)["api_unseen"].to_string()
}

#[test]
fn a_dependency_is_read_in_the_version_that_npm_would_install() {
    let (registry, upgrade) = published("dependencies");
    let app = "import { kept, later, own } from 'x'\nimport { gone } from 'x' // BREAKS\n";
    assert_eq!(upgrade.judges(&[("a.mjs", app)]), "breaks");
    let sound = "import { kept } from 'x'\n";
    assert_eq!(upgrade.judges(&[("a.mjs", sound)]), "none-found");

    let said = unseen(&upgrade, " --offline");
    assert!(
        said.contains("core@1.0.0") && said.contains("core@2.1.0"),
        "{said}"
    );
    let requests = registry.take_requests();
    assert!(requests.iter().all(|(path, _)| !path.contains("helper")));
}

#[test]
fn a_lockfile_says_which_version_is_read() {
    let (registry, Upgrade { sandbox, .. }) = published("dependencies");
    sandbox.write(&format!("old/{LOCK}"), lock(&registry, "1.0.0", "1.0.0"));
    sandbox.write(&format!("new/{LOCK}"), lock(&registry, "2.0.0", "2.0.0"));
    let ran = sandbox.run(&format!("--lock old/{LOCK} new/{LOCK} --api --format json"));
    let packages = ran.ok().packages();
    let x = packages.iter().find(|it| it["new"]["name"] == "x").unwrap();
    let removed = Vec::from_iter(x["api"].as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!(removed, ["x.later"]);
}

#[test]
fn a_dependency_that_cannot_be_read_is_never_no_break() {
    let app = [("a.mjs", "import { gone } from 'x' // UNSURE\n")];

    let (_registry, upgrade) = published("peerDependencies");
    assert_eq!(upgrade.judges(&app), "unknown");
    assert!(unseen(&upgrade, "").contains("it is a peer"));

    let (registry, upgrade) = published("dependencies");
    registry.put("/npm/core/-/2.1.0.tgz", "damaged");
    assert_eq!(upgrade.judges(&app), "unknown");
    assert!(unseen(&upgrade, "").contains("could not be read: npm:core@^2"));

    registry.take_requests();
    for version in ["1.0.0", "2.0.0"] {
        let archive = registry.body(&format!("/npm/x/-/{version}.tgz"));
        upgrade.sandbox.write(&format!("{version}.tgz"), archive);
    }
    let files = Upgrade {
        sides: "1.0.0.tgz 2.0.0.tgz".to_owned(),
        ..upgrade
    };
    assert_eq!(files.judges(&app), "unknown");
    assert!(unseen(&files, "").contains("given as a file"));
    assert_eq!(registry.take_requests(), []);
}

#[test]
fn packages_that_reexport_each_other_are_read_once() {
    let (registry, upgrade) = published("dependencies");
    for (release, next, names) in [
        ("core@2.1.0", "ring", "kept = 1"),
        ("ring@2.0.0", "core", "later = 1"),
    ] {
        let fields = format!(r#", "dependencies": {{"{next}": "^2"}}"#);
        let code = format!("export * from '{next}'\nexport const {names}\n");
        publish(&registry, release, "latest", &fields, &code);
    }
    let app = "import { kept, later } from 'x'\nimport { gone } from 'x' // BREAKS\n";
    upgrade.judges(&[("a.mjs", app)]);
}

#[test]
fn npm_passes_over_a_deprecated_version() {
    let (registry, upgrade) = published("dependencies");
    registry.change_json("/npm/core", |page| {
        for version in ["2.1.0", "2.2.0"] {
            page["versions"][version]["deprecated"] = "faulty".into();
        }
    });
    let app = "import { gone } from 'x'\nimport { later } from 'x' // BREAKS\n";
    upgrade.judges(&[("a.mjs", app)]);
}

#[test]
fn npm_is_given_nothing_but_a_range() {
    let (registry, upgrade) = published("dependencies");
    let address = format!("{}/npm/core/-/2.0.0.tgz", registry.address);
    let fields = format!(r#", "dependencies": {{"core": "{address}"}}"#);
    publish(&registry, "x@2.0.0", "latest", &fields, INDEX);
    upgrade.judges(&[("a.mjs", "import { gone } from 'x' // UNSURE\n")]);
    let requests = registry.take_requests();
    assert!(requests.iter().all(|(path, _)| !address.ends_with(path)));
}

/// `x` stays, and re-exports `core` and `side`. Each pair is a package and its version.
fn facade_lock(registry: &Registry, versions: &[(&str, &str)]) -> String {
    let mut packages = json!({ "": { "dependencies": { "x": "*" } } });
    for (name, version) in versions {
        let archive = registry.body(&format!("/npm/{name}/-/{version}.tgz"));
        packages[format!("node_modules/{name}")] =
            json!({ "version": version, "integrity": integrity(&archive) });
    }
    packages["node_modules/x"]["dependencies"] = json!({ "mid": "*", "side": "*", "helper": "*" });
    packages["node_modules/mid"]["dependencies"] = json!({ "core": "*" });
    json!({ "lockfileVersion": 3, "packages": packages }).to_string()
}

/// `x` and `mid` stay, while `core`, `side` and `helper` move.
fn staying_facade(app: &str) -> (Registry, Sandbox) {
    let (registry, Upgrade { sandbox, .. }) = published("dependencies");
    let needs = r#", "dependencies": {"mid": "*", "side": "*", "helper": "*"}"#;
    let facade = "export * from 'mid'\nexport * from 'side'\nimport { help } from 'helper'\n";
    publish(&registry, "x@3.0.0", "latest", needs, facade);
    let needs = r#", "dependencies": {"core": "*"}"#;
    publish(
        &registry,
        "mid@1.0.0",
        "latest",
        needs,
        "export * from 'core'\n",
    );
    for release in ["side@1.0.0", "side@1.1.0", "helper@1.1.0"] {
        publish(&registry, release, "latest", "", "export const aside = 1\n");
    }
    for (folder, core, others) in [("old", "1.0.0", "1.0.0"), ("new", "2.1.0", "1.1.0")] {
        let versions = [
            ("x", "3.0.0"),
            ("mid", "1.0.0"),
            ("core", core),
            ("side", others),
            ("helper", others),
        ];
        sandbox.write(
            &format!("{folder}/{LOCK}"),
            facade_lock(&registry, &versions),
        );
    }
    sandbox.write("new/a.mjs", app);
    (registry, sandbox)
}

/// Of `core`, `helper` and `side`.
fn impacts(sandbox: &Sandbox) -> Vec<String> {
    let ran = sandbox.run(&format!("--lock old/{LOCK} new/{LOCK} --format json"));
    let mut packages = ran.ok().packages();
    packages.sort_by_key(|it| it["new"]["name"].to_string());
    Vec::from_iter(
        packages
            .iter()
            .map(|it| it["impact"].as_str().unwrap().to_owned()),
    )
}

#[test]
fn a_package_that_moves_behind_one_that_stays_is_judged_by_the_uses_of_that() {
    let (_registry, sandbox) = staying_facade("import { kept, gone, aside } from 'x'\n");
    assert_eq!(impacts(&sandbox), ["breaks", "not-imported", "none-found"]);
    let queue = sandbox
        .run(&format!("--lock old/{LOCK} new/{LOCK} --attention"))
        .ok();
    assert!(queue.out.contains("x.gone"), "{}", queue.out);

    sandbox.write("new/a.mjs", "import { kept, aside } from 'x'\n");
    assert_eq!(
        impacts(&sandbox),
        ["none-found", "not-imported", "none-found"]
    );
}

#[test]
fn a_package_that_stays_is_only_fetched_if_the_project_imports_it() {
    let (registry, sandbox) = staying_facade("console.log('x')\n");
    registry.take_requests();
    assert_eq!(impacts(&sandbox), ["not-imported"; 3]);
    let requests = registry.take_requests();
    assert!(requests.iter().all(|(path, _)| !path.contains("/x")));
}

#[test]
fn a_package_that_stays_and_cannot_be_read_may_reexport_anything() {
    let (registry, sandbox) = staying_facade("import { gone } from 'x'\n");
    registry.put("/npm/mid/-/1.0.0.tgz", "damaged");
    assert_eq!(impacts(&sandbox)[0], "unknown");

    let (registry, sandbox) = staying_facade("import { gone } from 'x'\n");
    registry.put("/npm/x/-/3.0.0.tgz", "damaged");
    assert_eq!(impacts(&sandbox), ["unknown"; 3]);
}

#[test]
fn an_upgrade_keeps_the_versions_that_the_project_has_locked() {
    let app = "import { gone } from 'x'\nimport { later } from 'x' // BREAKS\n";
    for section in ["dependencies", "peerDependencies"] {
        let (registry, upgrade) = published(section);
        let mut locked: serde_json::Value =
            serde_json::from_str(&lock(&registry, "1.0.0", "1.0.0")).unwrap();
        locked["packages"][""]["dependencies"]["other"] = "*".into();
        locked["packages"]["node_modules/other"] =
            json!({ "version": "1.0.0", "dependencies": { "core": "2" } });
        locked["packages"]["node_modules/other/node_modules/core"] = json!({ "version": "2.0.0" });
        upgrade.judges(&[("a.mjs", app), (LOCK, &locked.to_string())]);
    }
}

/// A version that ends in 9 is yanked.
fn publish_crate(registry: &Registry, name: &str, version: &str, tables: &str, code: &str) {
    let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'\n{tables}");
    let files = [("Cargo.toml", manifest.as_str()), ("src/lib.rs", code)];
    let archive = rooted_tgz(&format!("{name}-{version}"), &files);
    registry.publish_crate(name, version, archive, version.ends_with('9'));
}

/// `face` has its own `Kept` in version 1. In version 2 it takes that from `inner`, which it knows as `base`.
fn published_crates() -> (Registry, Upgrade) {
    let registry = Registry::start();
    let publish = |name, version, tables: &str, code: &str| {
        publish_crate(&registry, name, version, tables, code);
    };
    let kept = |methods: &str| format!("pub struct Kept; impl crate::Kept {{ {methods} }}");
    let both = "pub fn one() {} pub fn two() {}";
    publish("inner", "1.0.0", "", &kept(both));
    let gated = "#[cfg(feature = \"more\")] pub fn one() {}";
    publish("inner", "1.1.0", "", &kept(gated));
    publish("inner", "1.1.9", "", "");
    publish("inner", "2.0.0", "", &kept(both));
    publish("face", "1.0.0", "", &kept(both));
    for (version, range) in [("2.0.0", "1"), ("3.0.0", "2")] {
        let tables = format!(
            "[dependencies]\nbase = {{ package = 'inner', version = '{range}' }}\nunused = '1'"
        );
        publish(
            "face",
            version,
            &tables,
            "pub use base::*; use unused::Thing;",
        );
    }
    let upgrade = Upgrade {
        sandbox: registry.sandbox(),
        sides: "cargo:face 1.0.0 2.0.0".to_owned(),
    };
    (registry, upgrade)
}

#[test]
fn a_crate_is_read_with_those_that_it_reexports() {
    let (registry, upgrade) = published_crates();
    let app = "use face::Kept;
fn main() {
    Kept::one(); // UNSURE
    Kept::two(); // BREAKS
}
";
    assert_eq!(upgrade.judges(&[("main.rs", app)]), "breaks");
    let requests = registry.take_requests();
    assert!(requests.iter().all(|(path, _)| !path.contains("unused")));

    let locked = "version = 4
[[package]]\nname = 'app'\nversion = '1.0.0'\ndependencies = ['inner']
[[package]]\nname = 'inner'\nversion = '1.0.0'\nsource = 'registry+https://example.invalid'
";
    let app = "fn main() { face::Kept::one(); face::Kept::two(); }\n";
    let project = [("main.rs", app), ("Cargo.lock", locked)];
    assert_eq!(upgrade.judges(&project), "none-found");
}

#[test]
fn a_type_of_a_crate_that_moves_to_an_incompatible_version_is_another_type() {
    let (_registry, upgrade) = published_crates();
    let upgrade = Upgrade {
        sides: "cargo:face 2.0.0 3.0.0".to_owned(),
        ..upgrade
    };
    upgrade.judges(&[("main.rs", "use face::Kept; // UNSURE\n")]);
}

#[test]
fn a_trait_and_a_macro_that_move_to_other_crates_are_no_change() {
    let registry = Registry::start();
    let items =
        "pub trait Shape { fn area(&self); }\n#[macro_export] macro_rules! make { () => {} }\n";
    let derive = "#[proc_macro_derive(Shape)] pub fn shape(input: Tokens) -> Tokens { input }";
    let needs = "[dependencies]\ninner = '1'\nderives = '1'";
    let macros = "#[doc(hidden)] pub use derives::Shape;\n";
    for (name, version, tables, code) in [
        ("inner", "1.0.0", "", items.to_owned()),
        (
            "derives",
            "1.0.0",
            "[lib]\nproc-macro = true",
            derive.to_owned(),
        ),
        ("face", "1.0.0", needs, format!("{macros}{items}")),
        (
            "face",
            "1.1.0",
            needs,
            format!("{macros}pub use inner::{{Shape, make}};"),
        ),
        ("face", "1.2.0", needs, format!("{macros}pub use inner::*;")),
    ] {
        publish_crate(&registry, name, version, tables, &code);
    }
    for version in ["1.1.0", "1.2.0"] {
        let upgrade = Upgrade {
            sandbox: registry.sandbox(),
            sides: format!("cargo:face 1.0.0 {version}"),
        };
        assert_eq!(upgrade.breaking(), [""; 0]);
        let app = "fn f(it: &dyn face::Shape) { face::make!(); face::Shape::area(it); }\n";
        assert_eq!(upgrade.judges(&[("main.rs", app)]), "none-found");
    }
}

#[test]
fn what_a_type_inherits_from_the_types_of_a_dependency_is_read() {
    let (registry, upgrade) = published("dependencies");
    let facade = "import * as core from 'core'
declare function x(): void
declare namespace x { interface Request extends core.Request {} }
export = x
";
    for (name, version, needs, types) in [
        (
            "@types/core",
            "1.0.0",
            "",
            "export interface Request { kept(): 1; gone(): 1 }",
        ),
        (
            "@types/core",
            "2.1.0",
            "",
            "export interface Request { kept(): 1 }",
        ),
        ("x", "1.0.0", r#""@types/core": "^1""#, facade),
        ("x", "2.0.0", r#""@types/core": "^2""#, facade),
    ] {
        let fields = format!(r#", "dependencies": {{{needs}}}"#);
        let archive = npm_tarball(name, version, &fields, &[("index.d.ts", types)]);
        registry.publish_npm(name, version, "latest", archive);
    }
    let app = "import { Request } from 'x'
declare const request: Request
request.kept()
request.gone() // BREAKS
";
    upgrade.judges(&[("a.ts", app)]);
}

#[test]
fn a_name_is_gone_with_the_one_that_it_reexports() {
    let (registry, upgrade) = published("dependencies");
    for major in [1, 2] {
        let fields = format!(r#", "dependencies": {{"core": "^{major}"}}"#);
        let code = "export { kept, gone } from 'core'\n";
        publish(
            &registry,
            &format!("x@{major}.0.0"),
            "latest",
            &fields,
            code,
        );
    }
    let app = "import { kept } from 'x'\nimport { gone } from 'x' // BREAKS\n";
    upgrade.judges(&[("a.mjs", app)]);
}

#[test]
fn a_copy_that_only_another_package_had_does_not_break_the_project() {
    let (registry, Upgrade { sandbox, .. }) = published("dependencies");
    for (folder, nested) in [("old", Some("1.0.0")), ("new", None)] {
        let mut locked: serde_json::Value =
            serde_json::from_str(&lock(&registry, "1.0.0", "2.1.0")).unwrap();
        locked["packages"][""]["dependencies"]["core"] = "2".into();
        if let Some(version) = nested {
            locked["packages"]["node_modules/x/node_modules/core"] = json!({ "version": version });
        }
        sandbox.write(&format!("{folder}/{LOCK}"), locked.to_string());
    }
    sandbox.write("new/package.json", r#"{"dependencies": {"core": "2"}}"#);
    sandbox.write("new/a.mjs", "import * as core from 'core'\ncore.gone\n");
    assert_eq!(impacts(&sandbox), ["not-imported"]);
}

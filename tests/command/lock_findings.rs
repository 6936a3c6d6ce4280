//! Whether what is shown of a lockfile's entry is what would be installed.

use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::fetching::stocked;
use crate::lockfiles::hash_of;
use crate::support::registry::Registry;
use crate::support::*;

const ELSEWHERE: &str = "https://example.invalid";
const NONE: [&str; 0] = [];

/// Of all packages, without those that only say that one could not be fetched.
fn found(sandbox: &Sandbox, old: &str, new: &str, flags: &str) -> Vec<String> {
    sandbox.write("old", old);
    sandbox.write("new", new);
    let packages = sandbox
        .run(&format!("--lock old new --stat --format json {flags}"))
        .packages();
    let of_package = |package: &Value| {
        let mut findings = findings_of(package);
        if package["status"] == "failed" {
            assert_eq!(findings.pop().unwrap(), "medium not-inspected");
        }
        findings
    };
    packages.iter().flat_map(of_package).collect()
}

fn offline(old: &str, new: &str) -> Vec<String> {
    found(&Sandbox::new(), old, new, "--offline")
}

fn npm(entry: Value) -> String {
    json!({ "lockfileVersion": 3, "packages": { "node_modules/demo": entry } }).to_string()
}

#[test]
fn an_address_that_no_hash_ties_down_must_be_the_registrys() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    let hash = hash_of(&registry, "npm", "1.10.0");
    let own = format!("{}/npm", registry.address);
    let bump = |resolved: String, integrity: Option<&str>| {
        let new = json!({ "version": "1.10.0", "resolved": resolved, "integrity": integrity });
        found(&sandbox, &npm(json!({ "version": "1.2.0" })), &npm(new), "")
    };
    assert_eq!(bump(format!("{own}/demo/-/demo-1.10.0.tgz"), None), NONE);
    assert_eq!(
        bump(format!("{ELSEWHERE}/other/-/other-1.0.0.tgz"), Some(&hash)),
        NONE
    );
    assert_eq!(
        bump(format!("{ELSEWHERE}/demo/-/demo-1.10.0.tgz"), None),
        ["medium unverified-address"]
    );
    assert_eq!(
        bump(format!("{own}/other/-/other-1.0.0.tgz"), None),
        ["high unverified-address"]
    );
    assert_eq!(
        bump(format!("{own}/demo/-/demo-1.2.0.tgz"), None),
        ["high unverified-address"]
    );
    // npm accepts an archive that has either hash.
    let either = format!("{hash} {}", integrity(b"other"));
    assert_eq!(
        bump(format!("{own}/other/-/other-1.0.0.tgz"), Some(&either)),
        ["high unverified-address", "medium unlisted-file"]
    );
}

#[test]
fn each_file_of_a_python_release_is_held_to_the_index() {
    let registry = stocked();
    let uv = |version: &str, more: &str| {
        let hash = hash_of(&registry, "pypi", version);
        format!(
            "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\nsource = {{ registry = '{ELSEWHERE}/simple' }}\nwheels = [{{ url = '{ELSEWHERE}/demo-{version}-py3-none-any.whl', hash = 'sha256:{hash}' }}{more}]\n"
        )
    };
    let bump = |more: &str| {
        found(
            &registry.sandbox(),
            &uv("1.2.0", ""),
            &uv("1.10.0", more),
            "",
        )
    };
    let planted = |name: &str| {
        format!(
            ", {{ url = '{ELSEWHERE}/{name}-9-py3-none-any.whl', hash = 'sha256:{}' }}",
            sha256(b"planted")
        )
    };
    assert_eq!(bump(""), NONE);
    assert_eq!(
        bump(&planted("demo-1.10.0")),
        ["medium unverified-address", "medium unlisted-file"]
    );
    assert_eq!(
        bump(&planted("other-1.0")),
        ["high unverified-address", "medium unlisted-file"]
    );
}

#[test]
fn another_hash_for_one_version_is_high_unless_the_archive_has_both() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    let hashed = |integrity: &str| npm(json!({ "version": "1.2.0", "integrity": integrity }));
    let sha1 = |bytes: &[u8]| {
        Sha1::digest(bytes)
            .iter()
            .fold("sha1:".to_owned(), |text, byte| format!("{text}{byte:02x}"))
    };
    let strong = hashed(&hash_of(&registry, "npm", "1.2.0"));
    let weak = hashed(&sha1(&registry.body("/npm/demo/-/1.2.0.tgz")));
    assert_eq!(offline(&strong, &weak), ["high hash-changed"]);
    assert_eq!(offline(&strong, &hashed("")), ["high hash-changed"]);
    assert_eq!(found(&sandbox, &strong, &weak, ""), NONE);
    assert_eq!(found(&sandbox, &weak, &strong, ""), NONE);
    assert_eq!(
        found(&sandbox, &strong, &hashed(""), ""),
        ["medium hash-changed"]
    );
    assert_eq!(
        found(&sandbox, &strong, &hashed(&sha1(b"other")), ""),
        ["high hash-mismatch", "high hash-changed"]
    );

    let direct = |digit: &str| {
        format!(
            "lib @ {ELSEWHERE}/main.zip --hash=sha256:{}\n",
            digit.repeat(64)
        )
    };
    assert_eq!(
        offline(&direct("a"), &direct("b")),
        ["high hash-changed", "medium source-changed"]
    );
}

#[test]
fn an_added_hash_leads_to_the_added_file() {
    let registry = Registry::start();
    let mut line = "demo==1.0".to_owned();
    let mut lines = Vec::new();
    for (tags, text) in [
        ("py3-none-any", "first\n"),
        ("py3-none-elsewhere", "second\n"),
        ("1-py3-none-any", "third\n"),
    ] {
        let archive = wheel("demo", "1.0", &[("a.py", text)]);
        line += &format!(" --hash=sha256:{}", sha256(&archive));
        lines.push(line.clone());
        registry.publish_python("demo", &format!("demo-1.0-{tags}.whl"), archive, false);
    }
    let sandbox = registry.sandbox();
    assert_eq!(
        found(&sandbox, &lines[0], &lines[1], ""),
        ["medium hash-changed"]
    );
    assert_eq!(
        found(&sandbox, &lines[1], &lines[2], ""),
        ["high hash-changed"]
    );
    sandbox.run("--lock old new").ok().prints(&["+third"]);
}

#[test]
fn a_hash_of_no_listed_file_is_named() {
    let registry = Registry::start();
    let archive = wheel("demo", "1.0", &[("a.py", "first\n")]);
    let pinned = format!("demo==1.0 --hash=sha256:{}", sha256(&archive));
    registry.publish_python("demo", "demo-1.0-py3-none-any.whl", archive, false);
    let sandbox = registry.sandbox();
    let caveat = ["also accepts 1 file that the registry does not list"];
    sandbox.write("old", "");
    sandbox.write("new", &pinned);
    sandbox.run("--lock old new").ok().omits(&caveat);
    sandbox.write(
        "new",
        format!("{pinned} --hash=sha256:{}", sha256(b"other")),
    );
    sandbox.run("--lock old new").ok().prints(&caveat);
}

#[test]
fn leaving_the_registry_is_high_and_the_projects_own_packages_are_quiet() {
    let cargo = |version: &str, source: &str| {
        format!("version = 4\n[[package]]\nname = 'lib'\nversion = '{version}'\n{source}\n")
    };
    let published = cargo("1.0.0", &format!("source = 'registry+{ELSEWHERE}/index'"));
    let git = |commit| cargo("1.0.0", &format!("source = 'git+{ELSEWHERE}/lib#{commit}'"));
    assert_eq!(offline(&published, &git("aa")), ["high source-changed"]);
    assert_eq!(
        offline(&published, &cargo("1.0.0", "")),
        ["high source-changed"]
    );
    assert_eq!(offline(&git("aa"), &git("bb")), ["medium source-changed"]);
    assert_eq!(offline("", &git("aa")), ["medium not-inspected"]);
    assert_eq!(offline(&cargo("1.0.0", ""), &cargo("1.1.0", "")), NONE);

    for elsewhere in [
        "demo @ https://example.invalid/d.zip",
        "./vendor/demo-1.0-py3-none-any.whl",
        "-e git+https://example.invalid/d#egg=demo",
    ] {
        assert_eq!(
            offline("demo==1.0\n", elsewhere),
            ["high source-changed"],
            "{elsewhere}"
        );
    }
    let link = |target| npm(json!({ "link": true, "resolved": target }));
    assert_eq!(offline("", &link("packages/demo")), NONE);
    assert_eq!(
        offline("", &link("packages/../../demo")),
        ["medium not-inspected"]
    );

    let flat = |version| {
        format!(
            "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\nsource = {{ registry = 'wheels' }}\n"
        )
    };
    assert_eq!(
        offline(&flat("1.2.0"), &flat("1.10.0")),
        ["medium source-changed"]
    );
}

#[test]
fn what_the_project_itself_bundles_is_downloaded() {
    let lock = |version: &str| {
        let packages = json!({
            "node_modules/holder": { "version": "1.0.0", "inBundle": true },
            "node_modules/holder/node_modules/demo": { "version": version, "inBundle": true },
        });
        json!({ "lockfileVersion": 3, "packages": packages }).to_string()
    };
    let sandbox = stocked().sandbox();
    assert_eq!(found(&sandbox, &lock("1.2.0"), &lock("1.10.0"), ""), NONE);
    assert_eq!(sandbox.json("--lock old new")["status"], "changed");
}

#[test]
fn patches_options_and_runtimes_are_changes_too() {
    let pnpm = |rest: &str| format!("lockfileVersion: '9.0'\n{rest}\n");
    let medium = ["medium source-changed"];
    for patched in [
        "patchedDependencies:\n  lib@1.0.0: {hash: aa, path: p}",
        "patchedDependencies:\n  lib: aa",
    ] {
        assert_eq!(offline(&pnpm(""), &pnpm(patched)), medium);
        assert_eq!(
            offline(&pnpm(patched), &pnpm(&patched.replace("aa", "bb"))),
            medium
        );
    }
    assert_eq!(
        offline(
            &pnpm("snapshots:\n  lib@1.0.0: {}"),
            &pnpm("snapshots:\n  lib@1.0.0(patch_hash=aa): {}")
        ),
        medium
    );
    let git = |path| {
        pnpm(&format!(
            "packages:\n  lib@git+x:\n    resolution: {{type: git, repo: r, commit: c, path: {path}}}"
        ))
    };
    assert_eq!(offline(&git("/a"), &git("/b")), medium);
    let runtime = |bytes| {
        pnpm(&format!(
            "packages:\n  node@runtime:22.0.0:\n    resolution: {{type: variations, variants: [{{resolution: {{url: u, integrity: {}}}}}]}}",
            integrity(bytes)
        ))
    };
    assert_eq!(
        offline(&runtime(b"a"), &runtime(b"b")),
        ["high hash-changed", "medium source-changed"]
    );

    for option in [
        "--no-bin lib",
        "--trusted-host=example.invalid",
        "-fwheels",
        "--pre",
    ] {
        assert_eq!(offline("", option), medium, "{option}");
        assert_eq!(offline(option, ""), medium, "{option}");
    }
}

#[test]
fn yarns_own_checksums_and_addresses_are_understood() {
    let berry = |key: &str, resolution: &str, checksum: &str| {
        format!(
            "__metadata:\n  cacheKey: {key}\n\"lib@npm:^1\":\n  version: 1.0.0\n  resolution: \"{resolution}\"\n  checksum: {checksum}\n"
        )
    };
    let old = berry("8", "lib@npm:1.0.0", "aa");
    assert_eq!(
        offline(&old, &berry("8", "lib@npm:1.0.0", "8/bb")),
        ["high hash-changed"]
    );
    assert_eq!(offline(&old, &berry("10c0", "lib@npm:1.0.0", "bb")), NONE);
    let redirected = berry(
        "8",
        "lib@npm:1.0.0::__archiveUrl=https%3A%2F%2Fexample.invalid%2Fb%2F-%2Fb-1.0.0.tgz",
        "aa",
    );
    assert_eq!(
        offline(&old, &redirected),
        ["high unverified-address", "medium address-changed"]
    );
    let stale = berry("8", "lib@npm:1.0.0", "7/bb");
    assert_eq!(offline(&old, &stale), ["high hash-changed"]);
    assert_eq!(offline(&stale, &old), NONE);
    let patched = |patch: &str| {
        format!(
            "{old}\"lib@patch:x\":\n  version: 1.0.0\n  resolution: \"lib@patch:lib@npm%3A1.0.0#{patch}::hash=1\"\n"
        )
    };
    assert_eq!(
        offline(&old, &patched("optional!builtin<compat/lib>")),
        NONE
    );
    assert_eq!(
        offline(&old, &patched("./builtin<compat/lib>")),
        ["medium source-changed"]
    );
}

#[test]
fn a_list_of_names_tells_high_findings_on_standard_error() {
    let sandbox = Sandbox::new();
    sandbox.write("old", "demo==1.0\n");
    sandbox.write("new", "demo @ git+https://example.invalid/demo\n");
    let ran = sandbox.run("--lock old new --name-only").ok();
    assert_eq!(ran.out, "");
    assert!(
        ran.err.contains("Potentially problematic release") && ran.err.contains("source-changed"),
        "{}",
        ran.err
    );
}

fn pnpm_edge(reference: &str) -> String {
    format!(
        "lockfileVersion: '9.0'\nsnapshots:\n  a@1.0.0: {{}}\n  b@1.0.0: {{}}\n  user@1.0.0:\n    dependencies:\n      a: {reference}\n"
    )
}

fn bun(packages: Value, more: &str) -> String {
    format!(r#"{{"lockfileVersion": 1, "workspaces": {{}}, {more} "packages": {packages}}}"#)
}

#[test]
fn a_name_that_leads_to_another_package_is_high() {
    let high = ["high source-changed"];
    let npm = |path: &str, name: &str| {
        let mut packages = json!({ "node_modules/a": { "version": "1.0.0" }, "node_modules/b": { "version": "1.0.0" } });
        packages[path] = json!({ "name": name, "version": "1.0.0" });
        json!({ "lockfileVersion": 3, "packages": packages }).to_string()
    };
    let old = npm("node_modules/a", "a");
    assert_eq!(offline(&old, &npm("node_modules/a", "b")), high);
    assert_eq!(offline(&old, &npm("node_modules/a", "fresh")), high);
    assert_eq!(
        offline(&old, &npm("node_modules/b/node_modules/a", "b")),
        high
    );
    assert_eq!(offline(&old, &npm("node_modules/alias", "b")), NONE);

    assert_eq!(offline(&pnpm_edge("1.0.0"), &pnpm_edge("b@1.0.0")), high);
    let bun = |real: &str| {
        bun(
            json!({ "x/@s/a": [format!("{real}@1.0.0"), "", {}], "b": ["b@1.0.0", "", {}] }),
            "",
        )
    };
    assert_eq!(offline(&bun("@s/a"), &bun("b")), high);
    let classic = |pattern: &str| {
        format!("\"{pattern}\":\n  version \"1.0.0\"\nb@^1:\n  version \"1.0.0\"\n")
    };
    assert_eq!(offline(&classic("a@^1"), &classic("a@npm:b@^1")), high);
    let berry = |resolution: &str| {
        format!(
            "__metadata: {{}}\n\"a@npm:^1\":\n  version: 1.0.0\n  resolution: \"{resolution}\"\n"
        )
    };
    assert_eq!(offline(&berry("a@npm:1.0.0"), &berry("b@npm:1.0.0")), high);

    let sandbox = Sandbox::new();
    sandbox.write("old", berry("a@npm:1.0.0"));
    sandbox.write("new", berry("a@patch:a@npm%3A1.0.0#./a.patch::hash=1"));
    sandbox
        .run("--lock old new --stat")
        .prints(&["Packages changed (1)", "now patches"]);
}

#[test]
fn a_folder_in_a_published_packages_place_is_high() {
    let high = ["high source-changed"];
    for folder in ["./vendor/demo", "-e vendor/demo/", "./vendor/Demo[extra]"] {
        assert_eq!(offline("demo==1.0\n", folder), high, "{folder}");
    }
    assert_eq!(offline("", "./vendor/other"), ["medium not-inspected"]);
    assert_eq!(offline("", "-e .[test]"), NONE);
    assert_eq!(
        offline(&pnpm_edge("1.0.0"), &pnpm_edge("link:vendor/a")),
        high
    );
    assert_eq!(
        offline(&pnpm_edge("link:old/a"), &pnpm_edge("link:new/a")),
        NONE
    );
}

#[test]
fn a_local_archive_is_hashed_on_each_side() {
    let sandbox = Sandbox::new();
    let wheel = "repo/x-1.0-py3-none-any.whl";
    sandbox.write("repo/requirements.txt", "./x-1.0-py3-none-any.whl\n");
    sandbox
        .run("--lock repo/requirements.txt repo/requirements.txt --fail-on medium")
        .ok()
        .prints(&["was not read"]);
    sandbox.write(wheel, "old");
    sandbox.shell("cd repo; git init -q; git add -A; git -c user.name=test -c user.email=test@example.invalid commit -qm test").ok();
    sandbox
        .run("--lock repo/requirements.txt")
        .ok()
        .prints(&["No differences"]);
    sandbox.write(wheel, "new");
    sandbox
        .run("--lock repo/requirements.txt --fail-on medium")
        .exits(1)
        .prints(&["source-changed", "The bytes of"]);
}

#[test]
fn a_constraint_that_becomes_a_requirement_is_new() {
    let sandbox = stocked().sandbox();
    sandbox.write("pins", format!("demo==1.2.0\nlib @ {ELSEWHERE}/lib.zip\n"));
    assert_eq!(
        found(&sandbox, "-c pins", "-c pins\n-r pins", ""),
        ["medium not-inspected"]
    );
    sandbox
        .run("--lock old new --stat")
        .prints(&["none → 1.2.0"]);
    assert_eq!(found(&sandbox, "-r pins", "-c pins", ""), NONE);
}

#[test]
fn an_address_that_appears_must_be_the_registrys() {
    let registry = stocked();
    let hash = hash_of(&registry, "npm", "1.2.0");
    let lock = |address: &str| bun(json!({ "demo": ["demo@1.2.0", address, {}, hash] }), "");
    let appears = |host: &str| {
        found(
            &registry.sandbox(),
            &lock(""),
            &lock(&format!("{host}/npm/demo/-/demo-1.2.0.tgz")),
            "",
        )
    };
    assert_eq!(appears(ELSEWHERE), ["medium address-changed"]);
    assert_eq!(appears(&registry.address), NONE);
}

#[test]
fn options_that_widen_trust_are_medium_and_overridden_versions_are_not() {
    let medium = ["medium source-changed"];
    let bun = |more| bun(json!({}), more);
    assert_eq!(
        offline(&bun(""), &bun(r#""trustedDependencies": ["a"],"#)),
        medium
    );
    let pnpm = |wanted: &str| format!("lockfileVersion: '9.0'\noverrides:\n  a: {wanted}\n");
    assert_eq!(offline(&pnpm("1.0.0"), &pnpm(ELSEWHERE)), medium);
    assert_eq!(offline(&pnpm("1.0.0"), &pnpm("^2.0.0")), NONE);
    assert_eq!(offline(&pnpm("npm:b@1"), &pnpm("npm:b@2")), NONE);
    let pipenv = |verify: bool| {
        json!({ "_meta": { "pipfile-spec": 6, "sources": [{ "name": "own", "verify_ssl": verify }] } }).to_string()
    };
    assert_eq!(offline(&pipenv(true), &pipenv(false)), medium);
}

#[test]
fn a_row_says_only_what_changed() {
    let sandbox = Sandbox::new();
    let told = |old: &str, new: &str| {
        sandbox.write("old", old);
        sandbox.write("new", new);
        sandbox.run("--lock old new --stat --offline")
    };
    let uv = |more: &str| {
        format!(
            "version = 1\n[[package]]\nname = 'a'\nversion = '1'\nsource = {{ registry = '{ELSEWHERE}' }}\nwheels = [{{ url = '{ELSEWHERE}/a.whl', hash = 'sha256:{}' }}{more}]\n",
            sha256(b"")
        )
    };
    told(
        &uv(""),
        &uv(", { url = 'https://b.example.invalid/a.whl' }"),
    )
    .exits(2)
    .prints(&[
        "now include https://b.example.invalid.",
        "a file with no hash",
    ]);
    told("-i a", "-i b").prints(&["--index-url  changed"]);
    told(&pnpm_edge("1.0.0"), &pnpm_edge("link:a")).prints(&["it comes from a local path"]);
}

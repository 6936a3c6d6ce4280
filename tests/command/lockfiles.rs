use crate::fetching::stocked;
use crate::support::registry::Registry;
use crate::support::*;

/// Each in the shape that its tool writes, with `demo` and one entry that is not from a registry.
pub const FORMATS: [(&str, &str, &str); 15] = [
    (
        "cargo",
        "Cargo.lock",
        include_str!("../lockfiles/cargo.txt"),
    ),
    ("npm", "npm 1", include_str!("../lockfiles/npm-1.txt")),
    ("npm", "npm 3", include_str!("../lockfiles/npm-3.txt")),
    ("npm", "pnpm 5", include_str!("../lockfiles/pnpm-5.txt")),
    ("npm", "pnpm 6", include_str!("../lockfiles/pnpm-6.txt")),
    ("npm", "pnpm 9", include_str!("../lockfiles/pnpm-9.txt")),
    ("npm", "yarn", include_str!("../lockfiles/yarn-classic.txt")),
    ("npm", "berry", include_str!("../lockfiles/yarn-berry.txt")),
    ("pypi", "uv", include_str!("../lockfiles/uv.txt")),
    ("pypi", "poetry", include_str!("../lockfiles/poetry.txt")),
    ("pypi", "pylock", include_str!("../lockfiles/pylock.txt")),
    (
        "pypi",
        "requirements",
        include_str!("../lockfiles/requirements.txt"),
    ),
    ("npm", "bun", include_str!("../lockfiles/bun.txt")),
    ("pypi", "pipenv", include_str!("../lockfiles/pipenv.txt")),
    ("pypi", "pdm", include_str!("../lockfiles/pdm.txt")),
];

pub fn hash_of(registry: &Registry, ecosystem: &str, version: &str) -> String {
    match ecosystem {
        "npm" => integrity(&registry.body(&format!("/npm/demo/-/{version}.tgz"))),
        "cargo" => sha256(&registry.body(&format!("/crates/demo/{version}/download"))),
        _ => sha256(&registry.body(&format!("/files/demo-{version}-py3-none-any.whl"))),
    }
}

fn filled(template: &str, version: &str, hash: &str) -> String {
    template.replace("VERSION", version).replace("HASH", hash)
}

/// `status name old new` of each package.
pub fn rows(ran: &Ran) -> Vec<String> {
    let row = |package: &serde_json::Value| {
        let name = package["new"]["name"]
            .as_str()
            .or(package["old"]["name"].as_str())
            .unwrap();
        let [old, new] =
            ["old", "new"].map(|side| package[side]["version"].as_str().unwrap_or("-"));
        format!("{} {name} {old} {new}", package["status"].as_str().unwrap())
    };
    let mut rows: Vec<String> = ran.packages().iter().map(row).collect();
    rows.sort();
    rows
}

#[test]
fn every_format_is_read_however_it_was_saved() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    let utf16 = |text: String| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    for (ecosystem, format, template) in FORMATS {
        let [old, new] = ["1.2.0", "1.10.0"]
            .map(|version| filled(template, version, &hash_of(&registry, ecosystem, version)));
        sandbox.write("old", utf16(old));
        sandbox.write("new", format!("\u{feff}{new}"));
        let ran = sandbox.run("--lock old new --format json").ok();
        let packages = ran.packages();
        let rows = rows(&ran);
        assert_eq!(
            rows[0].to_lowercase(),
            "changed demo 1.2.0 1.10.0",
            "{format}"
        );
        assert!(
            rows[1..]
                .iter()
                .any(|row| row.starts_with("not-reviewed local")),
            "{format}: {rows:?}"
        );
        let demo = packages
            .iter()
            .find(|package| package["status"] == "changed")
            .unwrap();
        // Three samples have what the archive or the index lacks: a dependency, a command and a file.
        let expected = match format {
            "yarn" | "bun" => &["medium entry-mismatch"][..],
            "requirements" => &["medium unlisted-file"],
            _ => &[],
        };
        assert_eq!(findings_of(demo), expected, "{format}");
        assert_eq!(demo["has_lockfile_hash"], format != "berry", "{format}");
        sandbox
            .run("--lock new new --exit-code")
            .ok()
            .prints(&["No differences"]);
    }
}

#[test]
fn hashes_and_addresses_are_checked_and_never_contacted() {
    let registry = stocked();
    let elsewhere = Registry::start();
    let sandbox = registry.sandbox();
    for (ecosystem, format, template) in [FORMATS[0], FORMATS[2], FORMATS[8]] {
        let [old_hash, new_hash] =
            ["1.2.0", "1.10.0"].map(|version| hash_of(&registry, ecosystem, version));
        let old = filled(template, "1.2.0", &old_hash);
        sandbox.write("old", &old);
        let findings = |new: String| {
            sandbox.write("new", new);
            findings_of(&sandbox.run("--lock old new --format json").ok().packages()[0])
        };
        assert_eq!(
            findings(filled(template, "1.10.0", &old_hash)),
            ["high hash-mismatch"],
            "{format}"
        );
        assert_eq!(
            findings(filled(template, "1.2.0", &new_hash)),
            ["high hash-mismatch", "high hash-changed"],
            "{format}"
        );
        sandbox
            .run("--lock old new --stat --fail-on high")
            .exits(1)
            .prints(&["Potentially problematic release", "hash-changed"]);
        assert_eq!(
            findings(old.replace("https://example.invalid", &elsewhere.address)),
            ["medium address-changed"],
            "{format}"
        );
    }
    assert_eq!(elsewhere.take_requests(), []);
}

#[test]
fn one_failure_stops_nothing_else() {
    let registry = stocked();
    registry.publish_python(
        "fresh",
        "fresh-1.0-py3-none-any.whl",
        wheel("fresh", "1.0", &[("a.py", "new code\n")]),
        false,
    );
    let sandbox = registry.sandbox();
    sandbox.write("old", "demo==1.10.0\ndropped==1.0\nloose>=1\n");
    sandbox.write("new", "demo==1.2.0\nfresh==1.0\nabsent==1.0\nloose>=2\n");
    let ran = sandbox
        .run("--lock old new --format json")
        .fails_with(&["absent", "no such package"]);
    let expected = [
        "added fresh - 1.0",
        "changed demo 1.10.0 1.2.0",
        "failed absent - 1.0",
        "not-reviewed loose >=1 >=2",
        "removed dropped 1.0 -",
    ];
    assert_eq!(rows(&ran), expected);
    assert!(
        registry
            .take_requests()
            .iter()
            .all(|(path, _)| !path.contains("dropped") && !path.contains("loose"))
    );
    sandbox.run("--lock old new").exits(2).prints(&[
        "downgrade, no hash to check",
        "not pinned",
        "+new code",
        "+// this is 1.2.0",
    ]);
    sandbox.run("--lock old new --stat").exits(2).omits(&["@@"]);
    sandbox
        .run("--lock old new --format markdown")
        .exits(2)
        .prints(&["| `fresh` | `none → 1.0` |", "### `demo 1.10.0 → 1.2.0`"]);
    assert_eq!(
        sandbox
            .run("--lock old new --file Demo/lib.rs --name-only")
            .ok()
            .out,
        "demo/src/lib.rs\n"
    );
    sandbox
        .run("--lock old new --file other/a.py")
        .fails_with(&["fresh@1.0"]);
}

#[test]
fn the_old_lockfile_comes_from_git() {
    let sandbox = stocked().sandbox();
    let commit =
        "git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m test";
    sandbox.write("repo/app/pins.txt", "demo==1.2.0\n");
    sandbox
        .shell(&format!(
            "cd repo; git init -q; {commit}; git tag empty; git add .; {commit}"
        ))
        .ok();
    sandbox.write("repo/app/pins.txt", "demo==1.10.0\n");
    sandbox
        .run("--lock repo/app/pins.txt --stat")
        .ok()
        .prints(&["1.2.0 → 1.10.0"]);
    sandbox
        .run("repo/app/pins.txt --base empty --stat")
        .ok()
        .prints(&["none → 1.10.0"]);
    sandbox
        .run("--lock repo/app/pins.txt --base nowhere")
        .fails_with(&["nowhere", "--base"]);
}

#[test]
fn npm_fetches_share_one_process() {
    let registry = Registry::start();
    let sandbox = registry.sandbox();
    for (side, version) in [("old", "1.0.0"), ("new", "2.0.0")] {
        let entry = |index| {
            let name = format!("p{index}");
            registry.publish_npm(
                &name,
                version,
                "latest",
                npm_tarball(&name, version, "", &[]),
            );
            format!("\"node_modules/{name}\": {{\"version\": \"{version}\"}}")
        };
        sandbox.write(
            side,
            format!(
                "{{\"lockfileVersion\": 3, \"packages\": {{{}}}}}",
                (0..10).map(entry).collect::<Vec<_>>().join(",")
            ),
        );
    }
    let counting = "mkdir bin; printf '#!/bin/sh\\necho >> %s/starts\\nexec %s \"$@\"' $PWD $(which npm) > bin/npm; chmod +x bin/npm";
    sandbox
        .shell(&format!(
            "{counting}; PATH=$PWD/bin:$PATH bumpdiff --lock old new --stat"
        ))
        .ok()
        .prints(&["Packages changed (10)"]);
    assert_eq!(
        std::fs::read_to_string(sandbox.path("starts")).unwrap(),
        "\n"
    );
}

#[test]
fn what_is_not_a_lockfile_says_why() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        (
            "a==1\n<<<<<<< HEAD\nb==1\n=======\n",
            "line 2 is a merge conflict marker",
        ),
        ("Dear reader, hello.\n", "no lockfile of a known kind"),
        (
            "{\"name\": \"x\", \"dependencies\": {\"a\": \"1\"}}",
            "not an npm lockfile",
        ),
        ("{\"lockfileVersion\": 3,", "not valid JSON"),
        ("[package]\nversion = \"1\"\n", "manifest, not its lockfile"),
        ("[[package]]\nname = \n", "line 2 is not valid TOML"),
    ] {
        sandbox.write("lock", content);
        sandbox
            .run("--lock /dev/null lock")
            .fails_with(&["lock: ", cause]);
    }
}

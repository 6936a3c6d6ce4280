//! No change to a lockfile goes unseen.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::fetching::stocked;
use crate::lockfiles::{FORMATS, rows};
use crate::support::*;

const COMMIT: &str =
    "git add -A; git -c user.name=test -c user.email=test@example.invalid commit -qm test";

/// The letters and digits that are in no comment.
fn meaningful_offsets(text: &str) -> Vec<usize> {
    let is_in_comment = |at: usize| {
        let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        line.starts_with('#') || line.contains(" #")
    };
    (0..text.len())
        .filter(|&at| text.as_bytes()[at].is_ascii_alphanumeric() && !is_in_comment(at))
        .collect()
}

#[test]
fn one_changed_value_is_never_called_no_difference() {
    let sandbox = Sandbox::new();
    for (ecosystem, format, template) in FORMATS {
        let hash = if ecosystem == "npm" {
            integrity(b"")
        } else {
            sha256(b"")
        };
        let old = template.replace("VERSION", "1.2.0").replace("HASH", &hash);
        sandbox.write("old", &old);
        let config = ProptestConfig {
            cases: 40,
            rng_seed: RngSeed::Fixed(12),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let outcome =
            TestRunner::new(config).run(&prop::sample::select(meaningful_offsets(&old)), |at| {
                let other = if &old[at..=at] == "7" { "8" } else { "7" };
                sandbox.write("new", [&old[..at], other, &old[at + 1..]].concat());
                let ran = sandbox.run("--lock old new --offline --exit-code");
                prop_assert!(
                    ran.code != 0 && !ran.out.contains("No differences"),
                    "{}",
                    &old[..=at]
                );
                Ok(())
            });
        assert!(outcome.is_ok(), "{format}: {outcome:?}");
    }
}

#[test]
fn what_is_no_bump_is_counted_and_shown_but_layout_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write("old", r#"{"lockfileVersion": 3, "packages": {"node_modules/a": {"version": "1.0.0", "funding": {"a": "a.js"}}}}"#);
    sandbox.write("same", "{\"packages\": {\"node_modules/a\": {\n\"funding\": {\"a\": \"a.js\"}, \"version\": \"1.0.0\"}},\n\"lockfileVersion\": 3}");
    sandbox.write("new", r#"{"lockfileVersion": 3, "packages": {"node_modules/a": {"version": "1.0.0", "funding": {"a": "https://me:secret@example.invalid/b.js"}}}}"#);
    sandbox
        .run("--lock old same --exit-code")
        .ok()
        .prints(&["No differences"]);
    for flags in ["", "--stat", "--format markdown"] {
        sandbox
            .run(&format!("--lock old new --exit-code {flags}"))
            .exits(1)
            .prints(&[
                "Other differences, with nothing to approve (1)",
                r#"packages › node_modules/a › funding › a: "a.js" → "https://example.invalid/b.js""#,
            ])
            .omits(&["No differences", "secret"]);
    }
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.run("--lock old new --format json").ok().out).unwrap();
    assert_eq!(json["other_differences"][0]["old"], "\"a.js\"");
    sandbox
        .open("--lock old new")
        .is_on("1 other difference")
        .press("\r")
        .sees("example.invalid/b.js")
        .press("q")
        .ends();
}

#[test]
fn a_version_beside_another_and_a_switch_between_two_say_so() {
    let sandbox = stocked().sandbox();
    let lock = |top: &str, nested: Option<&str>| {
        let mut packages = json!({ "node_modules/demo": { "version": top } });
        if let Some(version) = nested {
            packages["node_modules/x/node_modules/demo"] = json!({ "version": version });
        }
        json!({ "lockfileVersion": 3, "packages": packages }).to_string()
    };
    sandbox.write("one", lock("1.10.0", None));
    sandbox.write("both", lock("1.10.0", Some("1.2.0")));
    sandbox.write("swapped", lock("1.2.0", Some("1.10.0")));
    sandbox
        .run("--lock one both --stat")
        .ok()
        .prints(&["1.10.0 → 1.2.0", "beside the old version, which stays"]);
    assert_eq!(sandbox.json("--lock one both")["succession"], "beside");
    sandbox
        .run("--lock both swapped --stat")
        .ok()
        .prints(&["1.10.0 → 1.2.0", "both versions stay"]);
}

#[test]
fn included_files_are_read_at_each_sides_own_revision() {
    let sandbox = stocked().sandbox();
    sandbox.write("repo/app/requirements.txt", "-r../base/main.txt\n");
    sandbox.write(
        "repo/base/main.txt",
        "demo\n--constr pins.txt\n-r main.txt\n",
    );
    sandbox.write("repo/base/pins.txt", "demo==1.2.0\n");
    sandbox
        .shell(&format!("cd repo; git init -q; {COMMIT}"))
        .ok();
    sandbox
        .run("--lock repo/app/requirements.txt")
        .ok()
        .prints(&["No differences"]);
    sandbox.write("repo/base/pins.txt", "demo==1.10.0\n");
    assert_eq!(
        rows(
            &sandbox
                .run("--lock repo/app/requirements.txt --format json")
                .ok()
        ),
        ["changed demo 1.2.0 1.10.0"]
    );

    sandbox.write("outside.txt", "private==1.0\n");
    sandbox.write(
        "repo/base/pins.txt",
        "demo==1.2.0\n-r ../../outside.txt\n-r gone.txt\n",
    );
    sandbox
        .run("--lock repo/app/requirements.txt --fail-on medium")
        .exits(1)
        .prints(&["outside the project", "gone.txt"])
        .omits(&["private"]);
}

#[test]
fn a_tools_file_name_decides_the_format() {
    let sandbox = Sandbox::new();
    for (name, content, cause) in [
        ("packages.lock.json", r#"{"dependencies": {}}"#, "NuGet"),
        ("Gemfile.lock", "GEM\n", "Bundler"),
        (
            "renamed.json",
            r#"{"dependencies": {"net8.0": {"Lib": {}}}}"#,
            "not an npm lockfile",
        ),
        (
            "renamed.toml",
            "[[package]]\nname = 'a'\nrevision = 'b'\n",
            "no lockfile of a known kind",
        ),
        ("requirements.txt", "# coding: utf-7\n", "utf-7"),
    ] {
        sandbox.write(name, content);
        sandbox
            .run(&format!("--lock /dev/null {name}"))
            .fails_with(&[cause]);
    }
    sandbox.write("package-lock.json", r#"{"_meta": {"pipfile-spec": 6}, "lockfileVersion": 3, "packages": {"node_modules/a": {"version": "github:a/b"}}}"#);
    assert_eq!(
        rows(
            &sandbox
                .run("--lock /dev/null package-lock.json --format json")
                .ok()
        ),
        ["not-reviewed _meta - -", "not-reviewed a - github:a/b"]
    );
}

#[test]
fn yarn_classic_may_quote_its_fields_and_leave_out_a_range() {
    let sandbox = stocked().sandbox();
    sandbox.write("old", "# yarn lockfile v1\n\ndemo:\n  version \"1.2.0\"\n");
    sandbox.write("new", "\"demo@^1.0.0\":\n  \"version\" \"1.10.0\"\n");
    assert_eq!(
        rows(&sandbox.run("--lock old new --format json").ok()),
        ["changed demo 1.2.0 1.10.0"]
    );
}

#[test]
fn a_lockfile_with_endless_entries_of_one_name_is_refused() {
    let entry = |patch| format!("[[package]]\nname = \"a\"\nversion = \"1.0.{patch}\"\n");
    let many: String = (0..1001).map(entry).collect();
    Sandbox::with(&[("Cargo.lock", &entry(0))], &[("Cargo.lock", &many)])
        .run("--lock old/Cargo.lock new/Cargo.lock")
        .fails_with(&["more than 1000 entries for a"]);
}

//! A failed hash is never accepted, and an outage hides nothing.

use super::*;
use crate::support::registry::Reply;

const NEW_FILE: &str = "/files/demo-1.1-py3-none-any.whl";

fn bumped() -> Gate {
    let gate = Gate::new("requirements.txt");
    for (side, version) in [("old", "1.0"), ("new", "1.1")] {
        let hash = gate.wheel(
            version,
            "py3-none-any",
            "",
            &[("a.py", &format!("x = {version}\n"))],
        );
        gate.lock(side, pin(version, &[&hash]));
    }
    gate
}

#[test]
fn an_approval_from_an_outage_does_not_accept_wrong_bytes() {
    let gate = bumped();
    gate.registry.script(NEW_FILE, &[Reply::Status(404)]);
    gate.run("--approve down").ok();
    gate.run(GATE).ok();
    gate.registry.put(NEW_FILE, wheel("demo", "1.1", &[]));
    gate.run("--approve anyway")
        .fails_with(&["cannot be approved: its hash failed"]);
    gate.run(GATE)
        .exits(2)
        .prints(&["high    hash-mismatch"])
        .omits(&["accepted"]);
}

#[test]
fn an_archive_without_the_lockfiles_hash_cannot_be_approved_and_is_fetched_again() {
    let gate = Gate::new("package-lock.json");
    let demo = gate.npm("demo", "1.0.0", "", &[("a.js", "right\n")]);
    gate.lock("old", package_lock(&[], &[]))
        .lock("new", package_lock(&["demo"], &[("demo", &demo)]));
    gate.npm("demo", "1.0.0", "", &[("a.js", "wrong\n")]);
    assert!(
        gate.run("--approve anyway")
            .ok()
            .err
            .contains("its hash failed")
    );
    gate.run("--require-approval")
        .exits(1)
        .prints(&["hash-mismatch"]);
    gate.npm("demo", "1.0.0", "", &[("a.js", "right\n")]);
    gate.run("--fail-on low").ok();
}

#[test]
fn a_damaged_cache_is_noticed_and_heals() {
    let registry = crate::fetching::stocked();
    for spec in ["pypi:demo", "npm:demo", "cargo:demo"] {
        let sandbox = registry.sandbox();
        let command = format!("{spec} 1.2.0 1.10.0");
        let intact = sandbox.run(&command).ok().out;
        for file in files_under(&sandbox.path("cache/bumpdiff")) {
            if file.to_string_lossy().contains("demo-1.10.0") {
                let length = file.metadata().unwrap().len();
                std::fs::write(&file, vec![0; length as usize]).unwrap();
            }
        }
        sandbox
            .run(&format!("{command} --offline"))
            .fails_with(&["damaged"]);
        assert_eq!(sandbox.run(&command).ok().out, intact);
        sandbox.run(&format!("{command} --offline")).ok();
    }
}

#[test]
fn the_new_side_is_inspected_though_the_old_cannot_be_fetched() {
    let gate = Gate::new("package-lock.json");
    for (side, version, fields) in [("old", "1.0.0", ""), ("new", "1.0.1", HOOK)] {
        let demo = gate.npm("demo", version, fields, &[]);
        gate.lock(side, package_lock(&["demo"], &[("demo", &demo)]));
    }
    gate.registry
        .script("/npm/demo/-/1.0.0.tgz", &[Reply::Status(404)]);
    gate.run("")
        .fails_with(&["npm:demo@1.0.0"])
        .prints(&["install-hook", "all of the new one is shown"]);
    gate.run("--approve read").ok();
    gate.run(GATE).ok();
}

#[test]
fn a_stronger_hash_of_the_same_bytes_needs_no_approval() {
    use base64::Engine;
    use sha1::Digest;
    let gate = Gate::new("package-lock.json");
    let demo = gate.npm("demo", "1.0.0", "", &[]);
    let digest = sha1::Sha1::digest(gate.registry.body("/npm/demo/-/1.0.0.tgz"));
    let weak = format!(
        "sha1-{}",
        base64::engine::general_purpose::STANDARD.encode(digest)
    );
    gate.lock(
        "old",
        package_lock(
            &["demo"],
            &[("demo", &with(&demo, json!({ "integrity": weak })))],
        ),
    );
    gate.passes(package_lock(&["demo"], &[("demo", &demo)]))
        .prints(&["same bytes"]);
}

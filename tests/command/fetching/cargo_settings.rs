use std::fs;

use super::stocked;
use crate::support::registry::Registry;
use crate::support::*;

/// Has the same versions as `stocked`, with other code. 1.9.0 is yanked.
fn second_registry() -> Registry {
    let registry = Registry::start();
    for version in ["1.2.0", "1.9.0", "1.10.0"] {
        let code = format!("// second {version}\n");
        registry.publish_crate(
            "demo",
            version,
            crate_file("demo", version, &[("src/lib.rs", &code)]),
            version == "1.9.0",
        );
    }
    registry
}

fn index(registry: &Registry) -> String {
    format!("sparse+{}/cargo/", registry.address)
}

#[test]
fn neither_the_default_for_publishing_nor_a_folder_above_picks_the_registry() {
    let second = second_registry();
    let mut sandbox = stocked().sandbox();
    sandbox.set("CARGO_REGISTRIES_CORP_INDEX", index(&second));
    sandbox.set("CARGO_REGISTRY_DEFAULT", "corp");
    sandbox.write(
        "tmp/.cargo/config.toml",
        format!("[source.test]\nregistry = '{}'", index(&second)),
    );
    sandbox.set("TMPDIR", sandbox.path("tmp"));
    sandbox
        .run("cargo:demo 1.9.0 1.10.0")
        .ok()
        .prints(&["-// this is 1.9.0", "+// this is 1.10.0"]);
    assert_eq!(second.take_requests(), []);
}

#[test]
fn included_files_are_found_and_have_their_own_cache() {
    let sandbox = stocked().sandbox();
    let mirror = fs::read(sandbox.path("cargo-home/config.toml")).unwrap();
    sandbox.write(
        "cargo-home/config.toml",
        "include = ['more/one.toml', { path = 'absent.toml', optional = true }]",
    );
    sandbox.write("cargo-home/more/one.toml", "include = ['two.toml']");
    sandbox.write("cargo-home/more/two.toml", mirror);
    sandbox
        .run("cargo:demo 1.2.0 1.10.0")
        .ok()
        .prints(&["+// this is 1.10.0"]);
    let other = format!(
        "[source.crates-io]\nreplace-with = 'test'\n[source.test]\nregistry = '{}'",
        index(&second_registry())
    );
    sandbox.write("cargo-home/more/two.toml", other);
    sandbox
        .run("cargo:demo 1.2.0 1.10.0")
        .ok()
        .prints(&["+// second 1.10.0"]);
}

#[test]
fn a_token_in_broken_settings_is_not_printed() {
    let sandbox = stocked().sandbox();
    sandbox.write("cargo-home/config.toml", "[registry]\ntoken = \"hunter2");
    sandbox
        .run("cargo:demo")
        .fails_with(&["cargo failed"])
        .omits(&["hunter2"]);
}

#[test]
fn a_lockfile_chooses_only_among_the_configured_registries() {
    let second = second_registry();
    let mut sandbox = stocked().sandbox();
    for (side, version) in [("old", "1.9.0"), ("new", "1.10.0")] {
        let entry = format!(
            "name = \"demo\"\nversion = \"{version}\"\nsource = \"{}\"",
            index(&second)
        );
        sandbox.write(
            &format!("{side}/Cargo.lock"),
            format!("version = 4\n\n[[package]]\n{entry}\n"),
        );
    }
    let review = "--lock old/Cargo.lock new/Cargo.lock";
    sandbox.set(
        "CARGO_REGISTRIES_CORP_INDEX",
        "sparse+https://example.invalid/",
    );
    sandbox.run(review).omits(&["// second"]);
    assert_eq!(second.take_requests(), []);
    sandbox.set("CARGO_REGISTRIES_CORP_INDEX", index(&second));
    sandbox
        .run(review)
        .prints(&["-// second 1.9.0", "+// second 1.10.0"]);
    sandbox
        .run("cargo:demo 1.2.0 1.10.0")
        .prints(&["+// this is 1.10.0"]);
}

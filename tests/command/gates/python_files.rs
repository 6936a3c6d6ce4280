//! A Python release is all its files.

use super::*;

const PURE: &str = "py3-none-any";
const MAC: &str = "py3-none-macosx_11_0_arm64";
const WINDOWS: &str = "py3-none-win_amd64";

#[test]
fn a_file_that_joins_the_lockfile_or_the_index_voids_the_approval() {
    let gate = Gate::new("requirements.txt");
    let [old, new] = ["1.0", "1.1"].map(|version| gate.wheel(version, PURE, "", &[]));
    gate.approve(pin("1.0", &[&old]), pin("1.1", &[&new]));
    gate.approve(pin("1.0", &[&old]), pin("1.1", &[]));
    let windows = gate.wheel("1.1", WINDOWS, "", &[]);
    gate.stops(pin("1.1", &[]));
    gate.stops(pin("1.1", &[&new, &windows]));
    gate.passes(pin("1.1", &[&new]));
    gate.stops(pin("1.1", &[&new, &format!("sha256:{}", sha256(b""))]))
        .prints(&["medium  unlisted-file"]);
}

#[test]
fn the_answer_is_the_same_on_every_platform_unless_a_wheel_has_code_of_its_own() {
    const ELF: &str = "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0";
    let gate = Gate::new("requirements.txt");
    let lock = |version: &str| {
        let native = |tags: &str, more: Files| {
            let library = format!("demo/{tags}-{version}.so");
            let code = format!("{ELF}{}", format!("{tags} {version}\0").repeat(9));
            gate.wheel(
                version,
                tags,
                "",
                &[&[(library.as_str(), code.as_str())], more].concat(),
            )
        };
        let hook = [("a.pth", "import os\n")];
        let hook = if version == "1.1" { &hook[..] } else { &[] };
        pin(
            version,
            &[
                &native(MAC, &[]),
                &native(WINDOWS, &[]),
                &native("py3-none-win32", hook),
            ],
        )
    };
    gate.lock("old", lock("1.0")).lock("new", lock("1.1"));
    gate.run("--platform macosx --approve read").ok();
    gate.run(&format!("--platform win_amd64 {GATE}"))
        .ok()
        .prints(&["accepted"]);
    gate.run("--platform win32 --require-approval").ok();
    gate.run(&format!("--platform win32 {GATE}"))
        .exits(1)
        .prints(&["install-hook"]);
    gate.run("--platform macosx --platform win32 --approve read")
        .ok();
    gate.run(&format!("--platform win32 {GATE}")).ok();
}

#[test]
fn several_platforms_read_each_different_wheel() {
    let gate = Gate::new("requirements.txt");
    for version in ["1.0", "1.1"] {
        for tags in [PURE, MAC, WINDOWS] {
            gate.wheel(
                version,
                tags,
                "",
                &[("a.py", &format!("# {tags} {version}\n"))],
            );
        }
    }
    gate.lock("old", pin("1.0", &[]))
        .lock("new", pin("1.1", &[]));
    let platforms = "--platform macosx --platform win --platform amd64 --platform linux";
    for subject in [
        "pypi:demo 1.0 1.1",
        "--lock old/requirements.txt new/requirements.txt",
    ] {
        let ran = gate.sandbox.run(&format!("{subject} {platforms}")).ok();
        let ran = ran.prints(&["Packages changed (3)", "for macosx", "for win", "for linux"]);
        for tags in [PURE, MAC, WINDOWS] {
            assert!(ran.out.contains(&format!("+# {tags} 1.1")), "{}", ran.out);
        }
    }
}

#[test]
fn a_file_that_came_long_after_its_release_is_a_finding() {
    let gate = Gate::new("requirements.txt");
    let [pure, mac, windows] = [PURE, MAC, WINDOWS].map(|tags| gate.wheel("1.0", tags, "", &[]));
    gate.registry.change_json("/simple/demo/", |page| {
        for (file, day) in ["01-01", "01-09", "03-01"].iter().enumerate() {
            page["files"][file]["upload-time"] = format!("2021-{day}T00:00:00Z").into();
        }
    });
    gate.lock("old", "");
    gate.lock("new", pin("1.0", &[&pure, &mac]))
        .run("--fail-on low")
        .ok();
    gate.stops(pin("1.0", &[&pure, &windows]))
        .prints(&["medium  late-file  demo-1.0-py3-none-win_amd64.whl was uploaded 59 days after"]);
}

#[test]
fn format_1_counts_while_every_installer_takes_the_wheel_that_was_read() {
    let gate = Gate::new("requirements.txt");
    let [old, new] = ["1.0", "1.1"].map(|version| gate.wheel(version, PURE, "", &[]));
    let sdist = rooted_tgz("demo-1.1", &[("PKG-INFO", "Name: demo\nVersion: 1.1\n")]);
    let source = format!("sha256:{}", sha256(&sdist));
    gate.registry
        .publish_python("demo", "demo-1.1.tar.gz", sdist, false);
    let windows = gate.wheel("1.1", WINDOWS, "", &[]);
    gate.approve(pin("1.0", &[&old]), pin("1.1", &[&new]))
        .forget_entries();
    gate.passes(pin("1.1", &[&new]));
    gate.passes(pin("1.1", &[&new, &source]));
    gate.stops(pin("1.1", &[&new, &windows]));
}

#[test]
fn a_wheel_under_another_name_is_high() {
    let gate = Gate::new("poetry.lock");
    let hash = gate.wheel("1.0", PURE, "", &[]);
    let lock = |tags: &str| {
        format!(
            "[[package]]\nname = 'demo'\nversion = '1.0'\nfiles = [{{ file = 'demo-1.0-{tags}.whl', hash = '{hash}' }}]\n\
             [metadata]\nlock-version = '2.0'\ncontent-hash = '0'\n"
        )
    };
    gate.lock("old", lock(PURE));
    gate.stops(lock("py2-none-any"))
        .prints(&["high    unlisted-file", "demo-1.0-py2-none-any.whl"]);
}

#[test]
fn a_platform_without_a_wheel_gets_the_sdist() {
    let gate = Gate::new("requirements.txt");
    gate.wheel("1.0", WINDOWS, "", &[]);
    gate.wheel("1.1", MAC, "", &[]);
    let files = [
        ("PKG-INFO", "Name: demo\nVersion: 1.1\n"),
        ("setup.py", "\n"),
    ];
    let sdist = rooted_tgz("demo-1.1", &files);
    gate.registry
        .publish_python("demo", "demo-1.1.tar.gz", sdist, false);
    gate.lock("old", pin("1.0", &[]))
        .lock("new", pin("1.1", &[]));
    gate.run("--platform win_amd64")
        .ok()
        .prints(&["install-hook", "no wheel is taken"]);
}

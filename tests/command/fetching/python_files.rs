//! Which of a release's files is reviewed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::registry::Registry;
use crate::support::*;

const PURE: &str = "-py3-none-any.whl";
const SDIST: &str = ".tar.gz";
const OWN: &str = "-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl";
const NEWER_PYTHON: &str = "-cp312-cp312-manylinux_2_17_x86_64.whl";

/// Its `python3` is a script that answers as CPython 3.11 with glibc 2.28, and counts its runs.
fn with_python(registry: &Registry) -> Sandbox {
    let build = json!({
        "implementation": "cpython", "version": [3, 11, 4], "abi_flags": "", "extension_suffix": "", "platform": "linux_x86_64",
        "machine": "x86_64", "is_32_bit": false, "system": "glibc", "system_version": [2, 28],
    });
    let mut sandbox = registry.sandbox();
    sandbox.write(
        "bin/python3",
        format!(
            "#!/bin/sh\necho ran >> '{}'\necho '{build}'\n",
            sandbox.path("runs").display()
        ),
    );
    fs::set_permissions(
        sandbox.path("bin/python3"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    sandbox.set("PATH", sandbox.path("bin"));
    sandbox
}

/// Each file is the end of its name, then any attributes of its link. The page lists no hashes.
fn publish(registry: &Registry, old: &[&str], new: &[&str]) {
    let mut page = String::new();
    for (version, files) in [("1.0", old), ("2.0", new)] {
        for file in files {
            let (ending, attributes) = file.split_once(' ').unwrap_or((file, ""));
            let name = format!("demo-{version}{ending}");
            let content: Files = &[("a.py", &name)];
            let archive = if ending == SDIST {
                rooted_tgz("demo", content)
            } else {
                wheel("demo", version, content)
            };
            registry.put(&format!("/{name}"), archive);
            page += &format!("<a href='/{name}' {attributes}>{name}</a>");
        }
    }
    registry.put("/simple/demo/", page);
}

#[track_caller]
fn assert_chosen(old: &[&str], new: &[&str], flags: &str, [old_file, new_file]: [&str; 2]) {
    let registry = Registry::start();
    publish(&registry, old, new);
    with_python(&registry)
        .run(&format!("pypi:demo 1.0 2.0 {flags}"))
        .ok()
        .prints(&[&format!("demo-1.0{old_file} → demo-2.0{new_file}")]);
}

#[test]
fn each_side_gets_what_an_installer_would_take() {
    let newer_glibc = "-cp311-cp311-manylinux_2_34_x86_64.whl";
    let stable_abi = "-cp39-abi3-manylinux_2_28_x86_64.whl";
    assert_chosen(
        &[PURE, SDIST],
        &[OWN, NEWER_PYTHON, newer_glibc, stable_abi, PURE],
        "",
        [PURE, OWN],
    );
    assert_chosen(
        &[SDIST, NEWER_PYTHON],
        &[stable_abi, PURE, SDIST],
        "",
        [SDIST, stable_abi],
    );
    let builds = ["-10-py3-none-any.whl", "-9z-py3-none-any.whl", PURE];
    assert_chosen(&builds[1..], &builds, "", [builds[1], builds[0]]);
}

#[test]
fn yanked_files_and_those_for_another_python_give_way() {
    let yanked = format!("{OWN} data-yanked");
    let too_new = format!("{OWN} data-requires-python='&gt;=3.11.5'");
    assert_chosen(&[&yanked, SDIST], &[&too_new, PURE], "", [SDIST, PURE]);
    assert_chosen(&[PURE], &[&yanked, NEWER_PYTHON], "", [PURE, OWN]);
}

#[test]
fn what_cannot_be_installed_is_matched_to_the_other_side() {
    let windows = "-cp311-cp311-win_amd64.whl";
    let old_python = "-py2-none-any.whl";
    assert_chosen(
        &[windows, old_python],
        &[PURE, SDIST],
        "",
        [old_python, PURE],
    );
    let other_windows = "-cp313-cp313-win_amd64.whl";
    assert_chosen(
        &[windows],
        &[windows, other_windows],
        "",
        [windows, windows],
    );
    assert_chosen(&[OWN, SDIST], &[PURE, SDIST], "--sdist", [SDIST, SDIST]);
    assert_chosen(
        &[OWN, windows],
        &[windows, OWN],
        "--platform win",
        [windows, windows],
    );
}

#[test]
fn pips_no_binary_means_the_sdist() {
    let registry = Registry::start();
    publish(&registry, &[PURE, SDIST], &[OWN, SDIST]);
    let mut sandbox = with_python(&registry);
    sandbox.set("PIP_NO_BINARY", "other,Demo");
    sandbox
        .run("pypi:demo")
        .ok()
        .prints(&["demo-1.0.tar.gz → demo-2.0.tar.gz"]);
}

#[test]
fn python_is_asked_once_and_again_when_it_changes() {
    let registry = Registry::start();
    publish(&registry, &[PURE], &[OWN, NEWER_PYTHON]);
    let sandbox = with_python(&registry);
    for _ in 0..2 {
        sandbox.run("pypi:demo 1.0 2.0").ok().prints(&[OWN]);
    }
    assert_eq!(fs::read_to_string(sandbox.path("runs")).unwrap(), "ran\n");
    let script = fs::read_to_string(sandbox.path("bin/python3")).unwrap();
    sandbox.write("bin/python3", script.replace("[3,11,4]", "[3,12,0]"));
    sandbox
        .run("pypi:demo 1.0 2.0")
        .ok()
        .prints(&[NEWER_PYTHON]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_real_python_is_understood() {
    let registry = Registry::start();
    let [own, future] = ["py3-none", "cp399-cp399"]
        .map(|python| format!("-{python}-linux_{}.whl", std::env::consts::ARCH));
    publish(&registry, &[PURE], &[&own, &future, PURE]);
    registry
        .sandbox()
        .run("pypi:demo")
        .ok()
        .prints(&[&format!("demo-2.0{own}")]);
}

#[test]
fn a_pinned_file_is_found_even_if_it_is_new_and_its_hash_is_not_listed() {
    let registry = Registry::start();
    let sandbox = with_python(&registry);
    publish(&registry, &[PURE], &[SDIST]);
    sandbox.run("pypi:demo 1.0 2.0").ok();
    publish(&registry, &[OWN, PURE], &[SDIST, PURE, OWN]);
    for (side, version, endings) in [("old", "1.0", &[PURE][..]), ("new", "2.0", &[SDIST, PURE])] {
        let mut line = format!("demo=={version}");
        for ending in endings {
            line += &format!(
                " --hash=sha256:{}",
                sha256(&registry.body(&format!("/demo-{version}{ending}")))
            );
        }
        sandbox.write(&format!("{side}/requirements.txt"), line);
    }
    sandbox
        .run("--lock old/requirements.txt new/requirements.txt")
        .ok()
        .prints(&[&format!("-demo-1.0{PURE}"), &format!("+demo-2.0{PURE}")])
        .omits(&["hash-mismatch"]);
}

#[test]
fn what_was_not_read_or_asked_is_said_in_every_form() {
    let registry = Registry::start();
    publish(&registry, &[PURE], &[OWN, PURE, SDIST]);
    let mut sandbox = with_python(&registry);
    sandbox.set("PIP_FIND_LINKS", "https://example.invalid/wheels");
    let said = [
        "2.0 has 2 other files, which were not read",
        "example.invalid is an extra index",
    ];
    for format in ["plain", "markdown"] {
        sandbox
            .run(&format!("pypi:demo 1.0 2.0 --format {format}"))
            .ok()
            .prints(&said);
    }
    sandbox
        .open("pypi:demo 1.0 2.0")
        .sees(said[0])
        .sees(said[1]);
    let package = sandbox.json("pypi:demo 1.0 2.0");
    assert_eq!(package["other_files"], 2);
    assert!(package["caveats"][0].as_str().unwrap().contains(said[1]));
}

/// Reviews a plain upgrade whose page ends with `more`.
fn with_page_ending(more: &str, no_index: &str) -> Ran {
    let registry = Registry::start();
    publish(&registry, &[PURE], &[PURE]);
    let page = [registry.body("/simple/demo/"), more.into()].concat();
    registry.put("/simple/demo/", page);
    let mut sandbox = with_python(&registry);
    sandbox.set("PIP_NO_INDEX", no_index);
    sandbox.run("pypi:demo 1.0 2.0")
}

#[test]
fn a_page_that_installers_read_differently_is_refused() {
    with_page_ending("<script><a href='/demo-2.0.zip'>x</a></script>", "0")
        .fails_with(&["differently", "<script>"]);
    with_page_ending("<a href='/a' href='/demo-2.0.zip'>x</a>", "0")
        .fails_with(&["differently", "twice"]);
    with_page_ending(
        "<p id=a id=b></p><script>'<a href=/help></a>'</script>",
        "0",
    )
    .ok()
    .omits(&["no-index", "also has"]);
}

#[test]
fn it_says_when_an_installer_would_ask_no_index() {
    with_page_ending("", "1")
        .ok()
        .prints(&["pip is set to ask no index"]);
    with_uv_settings("no-index = true").prints(&["uv is set to ask no index"]);
}

fn with_uv_settings(settings: &str) -> Ran {
    let registry = Registry::start();
    publish(&registry, &[PURE, SDIST], &[PURE, SDIST]);
    let mut sandbox = with_python(&registry);
    sandbox.write("uv.toml", settings);
    sandbox.set("UV_CONFIG_FILE", sandbox.path("uv.toml"));
    sandbox.run("pypi:demo 1.0 2.0").ok()
}

#[test]
fn uvs_no_binary_means_the_sdist() {
    for settings in [
        "no-binary = true",
        "no-binary-package = ['Demo']",
        "[pip]\nno-binary = [':all:']",
    ] {
        with_uv_settings(settings).prints(&["demo-2.0.tar.gz"]);
    }
    for settings in [
        "no-binary = false",
        "no-binary-package = ['other']",
        "[pip]\nno-binary = [':all:']\nonly-binary = ['demo']",
    ] {
        with_uv_settings(settings).omits(&["demo-2.0.tar.gz"]);
    }
}

#[test]
fn the_highest_local_version_that_can_be_installed_is_taken() {
    let registry = Registry::start();
    let mut page = String::new();
    for (version, ending) in [
        ("1.0", PURE),
        ("2.0", PURE),
        ("2.0+a", PURE),
        ("2.0+b", PURE),
        ("2.0+c", NEWER_PYTHON),
        ("2.0.post1", PURE),
    ] {
        let name = format!("demo-{version}{ending}");
        let archive = wheel(
            "demo",
            version,
            &[("a.py", &format!("built = '{version}'\n"))],
        );
        page += &format!("<a href='/{name}#sha256={}'>{name}</a>", sha256(&archive));
        registry.put(&format!("/{name}"), archive);
    }
    registry.put("/simple/demo/", page);
    let sandbox = with_python(&registry);
    sandbox
        .run("pypi:demo 1.0 2.0")
        .ok()
        .prints(&["+built = '2.0+b'", "2.0+b was taken"])
        .omits(&["identity-mismatch"]);
    sandbox
        .run("pypi:demo 2.0 2.0+a")
        .ok()
        .prints(&["-built = '2.0'", "+built = '2.0+a'"]);
    sandbox.write("old/requirements.txt", "demo==1.0");
    sandbox.write("new/requirements.txt", "demo===2.0");
    sandbox
        .run("--lock old/requirements.txt new/requirements.txt")
        .prints(&["+built = '2.0'"])
        .omits(&["may take"]);
    sandbox.write("loose/requirements.txt", "demo==2.0");
    sandbox
        .run("--lock new/requirements.txt loose/requirements.txt")
        .prints(&["+built = '2.0+b'"]);
    for pinned in ["2.0", "2.0+a"] {
        let hash = sha256(&registry.body(&format!("/demo-{pinned}{PURE}")));
        sandbox.write(
            "new/requirements.txt",
            format!("demo==2.0 --hash=sha256:{hash}"),
        );
        sandbox
            .run("--lock old/requirements.txt new/requirements.txt --fail-on medium")
            .ok()
            .prints(&[&format!("+built = '{pinned}'")]);
    }
}

#[test]
fn a_requirements_file_can_demand_the_sdist() {
    let registry = Registry::start();
    publish(&registry, &[PURE, SDIST], &[PURE, SDIST]);
    let sandbox = with_python(&registry);
    sandbox.write("old/requirements.txt", "demo==1.0");
    for (new, file) in [
        ("--no-binary Demo\ndemo==2.0", "+demo-2.0.tar.gz"),
        ("demo==1.0\n--no-binary :all:", "+demo-1.0.tar.gz"),
        ("demo===2.0.0", "which === does not match"),
        (
            "--no-binary :all:\n--only-binary demo\ndemo==2.0",
            "+demo-2.0-py3",
        ),
    ] {
        sandbox.write("new/requirements.txt", new);
        sandbox
            .run("--lock old/requirements.txt new/requirements.txt")
            .ok()
            .prints(&[file]);
    }
}

#[test]
fn an_old_look_up_is_renewed_and_serves_only_if_the_index_fails() {
    let registry = Registry::start();
    publish(&registry, &[PURE], &[PURE]);
    let sandbox = with_python(&registry);
    let run_much_later = || {
        for file in files_under(&sandbox.path("")) {
            if file
                .extension()
                .is_some_and(|extension| extension == "json")
            {
                fs::File::open(file)
                    .unwrap()
                    .set_modified(std::time::UNIX_EPOCH)
                    .unwrap();
            }
        }
        sandbox.run("pypi:demo 1.0 2.0").ok()
    };
    run_much_later().omits(&[OWN]);
    publish(&registry, &[PURE], &[PURE, OWN]);
    run_much_later().prints(&[OWN]).omits(&["listed earlier"]);
    registry.put("/simple/demo/", "<html><a href=");
    run_much_later().prints(&[OWN, "listed earlier"]);
}

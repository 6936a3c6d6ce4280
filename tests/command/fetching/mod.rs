//! These run the real npm and cargo.

mod cache;
mod cargo_settings;
mod cut_short;
mod npm_settings;
mod python_files;
mod python_indexes;

use crate::support::registry::{Registry, Reply, point};
use crate::support::*;

const ECOSYSTEMS: [&str; 3] = ["pypi", "npm", "cargo"];
const LISTINGS: [&str; 3] = ["/simple/demo/", "/npm/demo", "/cargo/de/mo/demo"];
const ARCHIVES: [&str; 3] = [
    "/files/demo-1.10.0-py3-none-any.whl",
    "/npm/demo/-/1.10.0.tgz",
    "/crates/demo/1.10.0/download",
];

/// `demo` in all three ecosystems. Where there is yanking, 1.9.0 is yanked.
pub fn stocked() -> Registry {
    let registry = Registry::start();
    for (version, python) in [
        ("1.10.0", "1.10.0"),
        ("1.2.0", "1.2.0"),
        ("1.9.0", "1.9.0"),
        ("2.0.0-rc.1", "2.0.0rc1"),
    ] {
        let code = format!("// this is {version}\n");
        let is_yanked = version == "1.9.0";
        let files: Files = &[("src/lib.rs", &code)];
        registry.publish_python(
            "demo",
            &format!("demo-{python}-py3-none-any.whl"),
            wheel("demo", python, files),
            is_yanked,
        );
        registry.publish_crate(
            "demo",
            version,
            crate_file("demo", version, files),
            is_yanked,
        );
        if !is_yanked {
            let tag = [("1.10.0", "latest"), ("2.0.0-rc.1", "next")]
                .into_iter()
                .find(|(tagged, _)| *tagged == version)
                .map_or("old", |(_, tag)| tag);
            registry.publish_npm(
                "demo",
                version,
                tag,
                npm_tarball("demo", version, "", files),
            );
        }
    }
    registry
}

#[test]
fn every_form_of_spec_works_and_is_then_cached() {
    let registry = stocked();
    let mut sandbox = registry.sandbox();
    for ecosystem in ECOSYSTEMS {
        for form in ["demo", "demo@1.10.0", "demo 1.2.0 1.10.0"] {
            sandbox
                .run(&format!("{ecosystem}:{form}"))
                .ok()
                .prints(&["demo 1.2.0 → 1.10.0", "+// this is 1.10.0"])
                .omits(&["Potentially"]);
        }
        sandbox
            .run(&format!("{ecosystem}:demo@1.2.0"))
            .ok()
            .prints(&["(nothing) → 1.2.0"]);
    }
    sandbox
        .run("npm:demo@next")
        .ok()
        .prints(&["1.10.0 → 2.0.0-rc.1"]);
    sandbox
        .run(&format!(
            "npm:demo@1.2.0 {}{}",
            registry.address, ARCHIVES[1]
        ))
        .ok()
        .prints(&["1.2.0 → 1.10.0"]);

    registry.take_requests();
    sandbox
        .run("cargo:demo@9.9.9 /dev/null --offline")
        .fails_with(&["not in the cache", "without --offline"]);
    sandbox.run("npm:demo --offline").ok();
    // No process can be started now.
    sandbox.set("PATH", "/nowhere");
    for ecosystem in ECOSYSTEMS {
        sandbox.run(&format!("{ecosystem}:demo 1.2.0 1.10.0")).ok();
    }
    assert_eq!(registry.take_requests(), []);
    sandbox
        .run("npm:demo")
        .fails_with(&["npm is not installed", "Install npm"]);
    sandbox
        .run("cargo:demo")
        .fails_with(&["cargo is not installed"]);
}

#[test]
fn a_yanked_version_can_be_named_and_says_so() {
    let sandbox = stocked().sandbox();
    for ecosystem in ["pypi", "cargo"] {
        sandbox
            .run(&format!("{ecosystem}:demo 1.2.0 1.9.0"))
            .ok()
            .prints(&["1.9.0 (yanked)", "medium  yanked"]);
    }
}

#[test]
fn what_does_not_exist_is_named() {
    let sandbox = stocked().sandbox();
    for ecosystem in ECOSYSTEMS {
        sandbox
            .run(&format!("{ecosystem}:absent 1.0.0 2.0.0"))
            .fails_with(&["absent", "no such package"]);
        sandbox
            .run(&format!("{ecosystem}:demo 1.2.0 1.3.0"))
            .fails_with(&["no version 1.3.0", "1.2.0", "1.10.0"]);
    }
}

#[test]
fn a_download_that_fails_its_hash_is_not_kept() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    for (ecosystem, archive) in ECOSYSTEMS.into_iter().zip(ARCHIVES) {
        let true_archive = registry.body(archive);
        registry.put(
            archive,
            npm_tarball("demo", "1.10.0", "", &[("swapped", "")]),
        );
        sandbox
            .run(&format!("/dev/null {ecosystem}:demo@1.10.0"))
            .fails_with(&["does not match its published hash"]);
        registry.script(archive, &[Reply::Cut(true_archive)]);
        sandbox
            .run(&format!("/dev/null {ecosystem}:demo@1.10.0"))
            .fails_with(&["demo"]);
    }
    assert!(
        files_under(&sandbox.path("cache"))
            .iter()
            .all(|file| file.ends_with("versions.json"))
    );
}

#[test]
fn refusals_outages_and_no_network_each_have_their_message() {
    let registry = stocked();
    let mut sandbox = registry.sandbox();
    for (ecosystem, listing) in ECOSYSTEMS.into_iter().zip(LISTINGS) {
        let good = Reply::Body(registry.body(listing));
        let spec = format!("{ecosystem}:demo");
        registry.script(listing, &[Reply::Status(401)]);
        sandbox
            .run(&spec)
            .fails_with(&["refused the credentials", "Sign in"]);
        registry.script(listing, &[Reply::Status(503)]);
        sandbox
            .run(&spec)
            .fails_with(&["kept failing", "Try again later"]);
        registry.script(listing, &[Reply::Status(429), Reply::Status(502), good]);
        sandbox.run(&spec).ok();
    }
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    point(&mut sandbox, &format!("http://{closed}"));
    // What the other registry gave is cached, and must not be used for this one.
    for ecosystem in ECOSYSTEMS {
        sandbox
            .run(&format!("{ecosystem}:demo 1.2.0 1.10.0"))
            .fails_with(&["cannot be reached", "--offline"]);
    }
}

#[test]
fn an_unusable_temporary_folder_is_named() {
    let mut sandbox = stocked().sandbox();
    for folder in ["absent", "npmrc"] {
        sandbox.set("TMPDIR", sandbox.path(folder));
        for ecosystem in ECOSYSTEMS {
            sandbox
                .run(&format!("{ecosystem}:demo 1.2.0 1.10.0"))
                .fails_with(&["TMPDIR", folder])
                .omits(&["not installed", "cache"]);
        }
    }
}

#[test]
fn credentials_stay_with_their_origin() {
    let registry = stocked();
    let mirror = Registry::start();
    mirror.put("/copy", registry.body(ARCHIVES[0]));
    registry.script(
        ARCHIVES[0],
        &[Reply::Redirect(format!("{}/copy", mirror.address))],
    );
    let sandbox = Sandbox::new();
    let login = registry.address.replace("//", "//me:hunter2@");
    sandbox
        .run(&format!(
            "pypi:demo --index-url {login}/simple --format json"
        ))
        .ok()
        .omits(&["hunter2"]);
    assert!(
        registry
            .take_requests()
            .iter()
            .all(|(_, has_login)| *has_login)
    );
    assert_eq!(mirror.take_requests(), [("/copy".to_owned(), false)]);
    sandbox
        .run(&format!("/dev/null {login}/gone.whl?key=hunter2"))
        .fails_with(&["gone.whl", "not found"])
        .omits(&["hunter2"]);
    for file in files_under(&sandbox.path("cache")) {
        assert!(
            !format!(
                "{file:?} {}",
                String::from_utf8_lossy(&std::fs::read(&file).unwrap())
            )
            .contains("hunter2")
        );
    }
}

#[test]
fn a_python_index_may_speak_html_and_be_set_in_a_file() {
    let registry = Registry::start();
    let mut page = String::new();
    for version in ["1.0", "2.0"] {
        let sdist = rooted_tgz(
            "root",
            &[("PKG-INFO", &format!("Name: my.lib\nVersion: {version}\n"))],
        );
        for (name, archive) in [
            (format!("my.lib-{version}.tar.gz"), sdist),
            (
                format!("my_lib-{version}-cp311-cp311-win_ia64.whl"),
                wheel("my_lib", version, &[]),
            ),
        ] {
            page += &format!(
                "<a data-requires-python=\">=3\" href='/f/{name}#sha256={}'>{name}</a>\n",
                sha256(&archive)
            );
            registry.put(&format!("/f/{name}"), archive);
        }
    }
    registry.put("/simple/my-lib/", page);
    let mut sandbox = Sandbox::new();
    sandbox.write(
        "pip.conf",
        format!("[global]\r\nindex-url = {}/simple\r\n", registry.address),
    );
    sandbox.set("PIP_CONFIG_FILE", sandbox.path("pip.conf"));
    for name in ["PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"] {
        sandbox.set(name, "");
    }
    sandbox
        .run("pypi:My_Lib")
        .ok()
        .prints(&["my.lib-1.0.tar.gz → my.lib-2.0.tar.gz"])
        .omits(&["Potentially"]);
    sandbox
        .run("pypi:my-lib --platform win_ia64")
        .ok()
        .prints(&["my_lib-2.0-cp311-cp311-win_ia64.whl"]);
    sandbox
        .run("pypi:my-lib --platform macosx")
        .fails_with(&["no wheel for macosx", "win_ia64"]);
}

#[test]
fn an_archive_is_held_to_what_its_registry_says_and_is_never_run() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    let scripts = format!(
        ",\"scripts\": {{\"install\": \"touch {0}\", \"prepack\": \"touch {0}\"}}",
        sandbox.path("ran").display()
    );
    registry.publish_npm(
        "@scope/demo",
        "3.0.0",
        "latest",
        npm_tarball("other", "3.0.0", &scripts, &[]),
    );
    // A checkout's own settings are not used.
    sandbox.write(".npmrc", "@scope:registry=http://example.invalid/");
    sandbox
        .run("npm:@scope/demo")
        .ok()
        .prints(&["identity-mismatch", "registry-mismatch"]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn instances_at_once_and_an_unwritable_cache() {
    let registry = stocked();
    let mut sandbox = registry.sandbox();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                sandbox
                    .run("pypi:demo 1.2.0 1.10.0")
                    .ok()
                    .prints(&["+// this is 1.10.0"])
            });
        }
    });
    let cached = files_under(&sandbox.path("cache"))
        .into_iter()
        .find(|file| file.extension().is_some_and(|ending| ending == "whl"));
    std::fs::write(cached.unwrap(), "cut").unwrap();
    sandbox.run("pypi:demo 1.2.0 1.10.0").ok();
    sandbox.set("XDG_CACHE_HOME", sandbox.path("npmrc"));
    sandbox
        .run("pypi:demo")
        .fails_with(&["cache cannot be written", "XDG_CACHE_HOME"]);
}

#[test]
fn a_full_disk_leaves_no_bad_entry() {
    let registry = Registry::start();
    registry.publish_python(
        "big",
        "big-1.0-py3-none-any.whl",
        wheel("big", "1.0", &[("a", &numbered_lines(9000))]),
        false,
    );
    let sandbox = registry.sandbox();
    sandbox
        .shell("trap '' XFSZ; ulimit -f 8; bumpdiff pypi:big --stat")
        .fails_with(&["cache cannot be written", "Free some space"]);
    assert!(
        files_under(&sandbox.path("cache"))
            .iter()
            .all(|file| file.ends_with("versions.json"))
    );
    sandbox.run("pypi:big --stat").ok().prints(&["a +9000 -0"]);
}

#[test]
fn requests_go_through_the_proxy() {
    let proxy = Registry::start();
    let mut sandbox = Sandbox::new();
    for name in ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy"] {
        sandbox.set(name, &proxy.address);
    }
    sandbox
        .run("/dev/null https://example.invalid/x.whl")
        .fails_with(&["cannot be reached"]);
    assert_eq!(
        proxy.take_requests(),
        [("example.invalid:443".to_owned(), false)]
    );
}

#[test]
fn a_login_page_is_told_from_a_missing_package() {
    let registry = stocked();
    let page = "<!DOCTYPE html><html><body><form><input type=password></form></body></html>";
    for path in [LISTINGS[0], LISTINGS[1], "/cargo/config.json"] {
        registry.put(path, page);
    }
    let sandbox = registry.sandbox();
    for ecosystem in ECOSYSTEMS {
        let ran = sandbox.run(&format!("{ecosystem}:demo 1.2.0 1.10.0"));
        ran.fails_with(&["a login page", "Sign in"]);
    }
    registry.put(LISTINGS[0], "<html><body></body></html>");
    sandbox
        .run("pypi:demo 1.2.0 1.10.0")
        .fails_with(&["no such package"]);
}

//! Answers that end early, from a server that gives no length and no hash.

use crate::support::registry::{Registry, Reply};
use crate::support::*;

const PAGE: &str = "<!DOCTYPE html><html><body><a href='/demo-1.0.tar.gz'>demo-1.0.tar.gz</a>\
                    <a href='/demo-2.0.tar.gz'>demo-2.0.tar.gz</a></body></html>";

fn sdist() -> Vec<u8> {
    rooted_tgz("demo", &[("a.py", &numbered_lines(300))])
}

#[test]
fn a_cut_page_is_no_shorter_list_of_versions() {
    let registry = Registry::start();
    registry.put("/demo-1.0.tar.gz", sdist());
    registry.put("/demo-2.0.tar.gz", sdist());
    let sandbox = registry.sandbox();
    let between_links = PAGE.rfind("<a").unwrap();
    let bare_links = &PAGE[PAGE.find("<a").unwrap()..];
    for reply in [
        Reply::Unmeasured(PAGE[..between_links].into()),
        Reply::Unmeasured(bare_links[..60].into()),
        Reply::Unmeasured(bare_links[..35].into()),
        Reply::Unmeasured(
            r#"{"files": [{"filename": "demo-1.0.tar.gz", "url": "/demo-1.0.tar.gz"}"#.into(),
        ),
        Reply::Unmeasured(Vec::new()),
    ] {
        registry.script("/simple/demo/", &[reply]);
        sandbox.run("pypi:demo").fails_with(&["cut short"]);
    }
    registry.script(
        "/simple/demo/",
        &[Reply::CutChunks(PAGE[..between_links].into())],
    );
    sandbox.run("pypi:demo").fails_with(&["broke off"]);
    sandbox
        .run("pypi:demo --offline")
        .fails_with(&["not in the cache"]);

    registry.script("/simple/demo/", &[Reply::Unmeasured(PAGE.into())]);
    sandbox.run("pypi:demo").prints(&["1.0 → 2.0"]);
    // With a length, elements that stay open are only loose HTML.
    registry.put("/simple/demo/", PAGE.replace("</body></html>", ""));
    sandbox.run("pypi:demo").prints(&["1.0 → 2.0"]);
}

#[test]
fn a_cut_archive_is_not_kept() {
    let registry = Registry::start();
    let sandbox = registry.sandbox();
    for (name, archive) in [
        ("demo-1.0.tar.gz", sdist()),
        (
            "demo-1.0-py3-none-any.whl",
            wheel("demo", "1.0", &[("a.py", "")]),
        ),
    ] {
        let path = format!("/{name}");
        registry.put("/simple/demo/", format!("<a href='{path}'></a>"));
        for length in [0, 2, 40, archive.len() / 2, archive.len() - 3] {
            registry.script(&path, &[Reply::Unmeasured(archive[..length].into())]);
            sandbox.run("pypi:demo").fails_with(&["discarded"]);
        }
        let address = format!("/dev/null {}{path}", registry.address);
        sandbox.run(&address).fails_with(&["discarded"]);
        sandbox
            .run(&format!("{address} --offline"))
            .fails_with(&["not in the cache"]);
        registry.script(&path, &[Reply::Unmeasured(archive)]);
        sandbox.run("pypi:demo").ok().prints(&["a.py"]);
    }
}

#[test]
fn a_cut_npm_tarball_without_integrity_is_not_kept() {
    let registry = Registry::start();
    let archive = npm_tarball("demo", "1.0.0", "", &[("a.js", &numbered_lines(900))]);
    registry.publish_npm("demo", "1.0.0", "latest", archive.clone());
    registry.change_json("/npm/demo", |page| {
        page["versions"]["1.0.0"]["dist"]
            .as_object_mut()
            .unwrap()
            .remove("integrity");
    });
    let sandbox = registry.sandbox();
    for length in [archive.len() / 2, archive.len() - 3] {
        registry.script(
            "/npm/demo/-/1.0.0.tgz",
            &[Reply::Unmeasured(archive[..length].into())],
        );
        sandbox
            .run("/dev/null npm:demo@1.0.0")
            .fails_with(&["cut short"]);
    }
    registry.put("/npm/demo/-/1.0.0.tgz", archive);
    sandbox
        .run("/dev/null npm:demo@1.0.0")
        .ok()
        .prints(&["a.js"]);
}

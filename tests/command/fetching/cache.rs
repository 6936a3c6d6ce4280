//! The cache's limit, and the flags that show and clear it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::stocked;
use crate::support::*;

fn cached_wheels(sandbox: &Sandbox) -> Vec<String> {
    let files = files_under(&sandbox.path("cache"));
    let names = files
        .iter()
        .filter_map(|it| it.file_name()?.to_str()?.strip_suffix("-py3-none-any.whl"));
    let mut names = Vec::from_iter(names.map(str::to_owned));
    names.sort();
    names
}

fn let_a_day_pass(sandbox: &Sandbox) {
    for path in files_under(&sandbox.path("cache")) {
        let file = File::options().write(true).open(path).unwrap();
        let time: SystemTime = file.metadata().unwrap().modified().unwrap();
        file.set_modified(time - Duration::from_secs(24 * 60 * 60))
            .unwrap();
    }
}

#[test]
fn what_was_used_least_recently_goes_first_and_what_is_in_use_stays() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    let fetch = |version: &str| {
        sandbox
            .run(&format!("pypi:demo@{version} pypi:demo@{version}"))
            .ok();
    };
    let limit = |size: u64| {
        sandbox.write(
            "config/bumpdiff/config.toml",
            format!("cache-size = '{size}'"),
        );
    };
    for version in ["1.2.0", "1.9.0", "1.2.0"] {
        fetch(version);
        let_a_day_pass(&sandbox);
    }
    let files = files_under(&sandbox.path("cache"));
    let is_of_archive = |path: &&std::path::PathBuf| !path.ends_with("versions.json");
    let two_archives: u64 = files
        .iter()
        .filter(is_of_archive)
        .map(|it| it.metadata().unwrap().len())
        .sum();
    let answers: u64 = files
        .iter()
        .filter(|it| it.to_string_lossy().contains("program"))
        .map(|it| it.metadata().unwrap().len())
        .sum();
    limit(two_archives + answers + 100);
    fetch("1.10.0");
    assert_eq!(cached_wheels(&sandbox), ["demo-1.10.0", "demo-1.2.0"]);

    limit(1);
    fetch("2.0.0rc1");
    assert_eq!(cached_wheels(&sandbox), ["demo-1.10.0", "demo-2.0.0rc1"]);
}

#[test]
fn it_is_shown_and_cleared_and_nothing_else_goes_with_it() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    sandbox.run("--cache").ok().prints(&["0 archives"]);
    sandbox.run("pypi:demo 1.2.0 1.10.0").ok();
    sandbox.write("cache/bumpdiff/my-notes/a/b.txt", "kept");
    sandbox
        .run("--cache")
        .ok()
        .prints(&["bumpdiff\n  2 archives", "Past 5"]);
    sandbox.run("--clear-cache").ok().prints(&["Deleted"]);
    assert_eq!(
        files_under(&sandbox.path("cache")),
        [sandbox.path("cache/bumpdiff/my-notes/a/b.txt")]
    );

    sandbox.write("config/bumpdiff/config.toml", "\ncache-size = 'much'");
    sandbox.run("--cache").fails_with(&["config.toml", "500M"]);
}

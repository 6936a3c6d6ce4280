//! Checks on published packages. They need the network and the material that `.ci/run` points to.

use std::path::PathBuf;

use crate::support::*;

fn material(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BUMPDIFF_MATERIAL").expect("BUMPDIFF_MATERIAL is not set"))
        .join(path)
}

/// Each pair's name, and its two paths as arguments.
fn corpus(pairs: &[&str]) -> Vec<(String, String)> {
    let listed = std::process::Command::new(material("corpus"))
        .args(pairs)
        .output()
        .unwrap();
    assert!(
        listed.status.success(),
        "{}",
        String::from_utf8_lossy(&listed.stderr)
    );
    let rows = String::from_utf8(listed.stdout).unwrap();
    rows.lines()
        .map(|row| row.split_once('\t').unwrap())
        .map(|(name, paths)| (name.to_owned(), paths.replace('\t', " ")))
        .collect()
}

#[test]
#[ignore = "needs real packages"]
fn rows_and_hunk_headers_match_the_reference() {
    for (name, paths) in corpus(&["azure", "nomad", "consul", "consul-minor"]) {
        let out = Sandbox::new().run(&paths).ok().out;
        let reference = |kind| {
            std::fs::read_to_string(material(&format!("reference/{name}.{kind}.tsv"))).unwrap()
        };
        let files = reference("files");
        let hunks = reference("hunks");
        let is_split_record = |row: &&str| row.contains("/RECORD\t") && !row.contains('→');
        for row in files.lines().filter(|row| !is_split_record(row)) {
            let [path, added, removed] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            assert!(
                out.contains(&format!("\n  {path} +{added} -{removed}\n")),
                "{name}: {row}"
            );
        }
        let paired = files.lines().count() - files.lines().filter(is_split_record).count() / 2;
        assert!(out.contains(&format!("Files changed ({paired})")), "{name}");
        for (path, header) in hunks.lines().map(|row| row.split_once('\t').unwrap()) {
            let section = out
                .split("\n\n")
                .find(|section| section.starts_with(&format!("{path} ")))
                .unwrap();
            assert!(
                section.lines().any(|line| line == header),
                "{name}: {path} {header}"
            );
        }
    }
}

#[test]
#[ignore = "needs real packages"]
fn git_apply_rebuilds_real_packages() {
    for (_, paths) in corpus(&["gcp", "django", "syn"]) {
        let unpack = r#"unpack() { mkdir $2; case $1 in *.whl) python3 -m zipfile -e $1 $2;; *) tar xf $1 -C $2 --strip-components 1;; esac; }"#;
        let script = "unpack $1 old; unpack $2 new; bumpdiff $1 $2 --format patch > patch; (cd old; git apply ../patch); diff -r old new";
        Sandbox::new()
            .shell(&format!("set -- {paths}; {unpack}; {script}"))
            .ok();
    }
}

#[test]
#[ignore = "needs real packages"]
fn public_archives_open_with_all_their_files() {
    let count = "import sys, tarfile, zipfile; p = sys.argv[1]; \
                 print(len({i.filename for i in zipfile.ZipFile(p).infolist() if not i.is_dir()} if p.endswith('zip') \
                 else {i.name for i in tarfile.open(p) if not i.isdir()}))";
    let sandbox = Sandbox::new();
    let archives = files_under(&material("archives/public"));
    assert!(!archives.is_empty());
    for archive in archives.iter().map(|archive| archive.display()) {
        let expected = sandbox
            .shell(&format!("python3 -c \"{count}\" {archive}"))
            .ok()
            .out;
        assert_eq!(
            sandbox.json(&format!("/dev/null {archive}"))["totals"]["files"].to_string(),
            expected.trim(),
            "{archive}"
        );
    }
}

#[test]
#[ignore = "needs real packages"]
fn the_banner_is_raised_where_it_should_be() {
    let has_banner = |paths: &str| {
        Sandbox::new()
            .run(&format!("{paths} --stat"))
            .ok()
            .out
            .contains("Potentially problematic release")
    };
    for (name, paths) in corpus(&[]) {
        assert_eq!(has_banner(&paths), name == "serde_derive", "{name}");
    }
    let archives = files_under(&material("archives/ambiguous"));
    assert!(!archives.is_empty());
    for archive in archives {
        assert_eq!(
            has_banner(&format!("/dev/null {}", archive.display())),
            !archive.ends_with("pax-size.tgz"),
            "{archive:?}"
        );
    }
}

#[test]
#[ignore = "needs real packages"]
fn generated_packages_fold() {
    for (name, paths) in corpus(&["consul", "nomad", "consul-minor"]) {
        let package = Sandbox::new().json(&format!("{paths} --fold --stat"));
        let [added, removed, folded] =
            ["added", "removed", "folded"].map(|key| package["totals"][key].as_u64().unwrap());
        if name == "consul-minor" {
            assert!(5 * folded >= added + removed, "{name}");
        } else {
            assert!(
                package["patterns"].as_array().unwrap().len() <= 12,
                "{name}"
            );
            assert!(added + removed - folded <= 30, "{name}");
        }
    }
}

#[test]
#[ignore = "needs real packages"]
fn published_versions_are_fetched_by_name() {
    let specs = [
        "pypi:pulumi-consul 3.13.0a1743485707 3.13.0a1744182998",
        "npm:express 4.18.2 4.19.2",
        "cargo:syn 1.0.109 2.0.79",
    ];
    for ((_, paths), spec) in corpus(&["consul", "express", "syn"]).into_iter().zip(specs) {
        let sandbox = Sandbox::new();
        assert_eq!(
            sandbox.json(spec)["files"],
            sandbox.json(&paths)["files"],
            "{spec}"
        );
    }
}

#[test]
#[ignore = "needs real packages"]
fn api_changes_match_the_reference() {
    let reference = std::fs::read_to_string(material("reference/api.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = reference
        .lines()
        .filter(|row| !row.starts_with('#'))
        .map(|row| row.split('\t').collect())
        .collect();
    let mut pairs: Vec<&str> = rows.iter().map(|row| row[0]).collect();
    pairs.dedup();
    for (pair, paths) in corpus(&pairs) {
        let package = Sandbox::new().json(&format!("{paths} --api"));
        for row in rows.iter().filter(|row| row[0] == pair) {
            let found = package["api"]
                .as_array()
                .unwrap()
                .iter()
                .find(|found| found["name"] == row[2]);
            assert_eq!(
                found.map_or("kept", |found| found["change"].as_str().unwrap()),
                row[1],
                "{row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs real packages"]
fn approving_every_row_of_a_real_upgrade_passes_the_gate() {
    let sandbox = Sandbox::new();
    let [old, new] =
        ["routine", "majors"].map(|state| material(&format!("upgrades/{state}/yarn.lock")));
    let run = |flags: &str| {
        let lockfiles = format!("{} {}", old.display(), new.display());
        sandbox.run(&format!(
            "--lock {lockfiles} --stat --approvals a.toml {flags}"
        ))
    };
    let unapproved = run("--require-approval --format json").exits(1);
    assert!(
        crate::lockfiles::rows(&unapproved)
            .contains(&"changed jsonwebtoken 8.5.1 9.0.3".to_owned())
    );
    run("--approve read").ok();
    run("--require-approval --fail-on low").ok();
}

//! Each dependent whose version changes makes a row.

use super::*;
use crate::lockfiles::rows;

/// Of a lockfile in which `user` gets this version.
type Writer = fn(&str) -> String;

/// `name old new` of each row.
fn moves(lockfile: &str, old: Files, new: Files) -> Vec<String> {
    let ran = Sandbox::with(old, new).run(&format!(
        "--lock old/{lockfile} new/{lockfile} --offline --format json"
    ));
    let without_status = |row: String| row.split_once(' ').unwrap().1.to_owned();
    let mut moves = Vec::from_iter(rows(&ran).into_iter().map(without_status));
    moves.sort();
    moves
}

fn of_texts(lockfile: &str, [old, new]: [String; 2]) -> Vec<String> {
    moves(lockfile, &[(lockfile, &old)], &[(lockfile, &new)])
}

#[test]
fn a_move_to_a_version_that_was_locked_already_is_a_row() {
    let yarn = |more: &str| {
        format!(
            "other@^1:\n  version \"1.0.0\"\n  dependencies:\n    token \"^9\"\ntoken@^9:\n  version \"9.0.3\"\n{more}"
        )
    };
    let [old, new] = [yarn("token@^8:\n  version \"8.5.1\"\n"), yarn("")];
    let wanting =
        |range: &str| json!({ "dependencies": { "other": "^1", "token": range } }).to_string();
    let workspace = r#"{"workspaces": ["packages/*"]}"#;
    for (path, beside) in [
        ("package.json", ("a", "")),
        ("packages/a/package.json", ("package.json", workspace)),
        ("unread", ("a", "")),
    ] {
        let found = moves(
            "yarn.lock",
            &[("yarn.lock", &old), (path, &wanting("^8")), beside],
            &[("yarn.lock", &new), (path, &wanting("^9")), beside],
        );
        assert_eq!(found, ["token 8.5.1 9.0.3"], "{path}");
    }
    let dropped = r#"{"dependencies": {"other": "^1"}}"#;
    let found = moves(
        "yarn.lock",
        &[("yarn.lock", &old), ("package.json", &wanting("^8"))],
        &[("yarn.lock", &new), ("package.json", dropped)],
    );
    assert_eq!(found, ["token 8.5.1 -"]);
}

#[test]
fn a_dependent_that_gets_another_locked_version_is_a_row_in_every_format() {
    let cargo = |version: &str| {
        let package = |name: &str, version: &str, needs: &str| {
            format!(
                "[[package]]\nname = '{name}'\nversion = '{version}'\nsource = 'registry+https://example.invalid/'\ndependencies = [{needs}]\n"
            )
        };
        let user = package("user", "1.0.0", &format!("'lib {version}'"));
        [
            user,
            package("lib", "1.0.0", ""),
            package("lib", "2.0.0", ""),
        ]
        .concat()
    };
    let pnpm = |version: &str| {
        format!(
            "lockfileVersion: '9.0'\nsnapshots:\n  lib@1.0.0: {{}}\n  lib@2.0.0: {{}}\n  user@1.0.0: {{dependencies: {{lib: {version}}}}}\n"
        )
    };
    let berry = |version: &str| {
        let entry = |own: &str| {
            let wide = if own == version { ", lib@npm:*" } else { "" };
            format!("\"lib@npm:{own}{wide}\": {{resolution: \"lib@npm:{own}\"}}\n")
        };
        let user =
            "\"user@npm:1\": {resolution: \"user@npm:1.0.0\", dependencies: {lib: \"npm:*\"}}";
        let others = ["1.0.0", "2.0.0"].map(|it| format!("\"other@npm:{it}\": {{resolution: \"other@npm:{it}\", dependencies: {{lib: {it}}}}}\n"));
        format!(
            "__metadata: {{}}\n{}{}{}{user}\n",
            others.concat(),
            entry("1.0.0"),
            entry("2.0.0")
        )
    };
    let bun = |version: &str| {
        let entry = |id: &str, needs: Value| json!([id, "", { "dependencies": needs }]);
        let lib = |version: &str| entry(&format!("lib@{version}"), json!({}));
        let user = |name: &str| entry(&format!("{name}@1.0.0"), json!({ "lib": "*" }));
        let packages = json!({ "lib": lib("1.0.0"), "other": user("other"), "other/lib": lib("2.0.0"), "user": user("user"), "user/lib": lib(version) });
        json!({ "workspaces": { "": { "dependencies": { "lib": "*" } } }, "packages": packages })
            .to_string()
    };
    let formats: [(&str, Writer); 4] = [
        ("Cargo.lock", cargo),
        ("pnpm-lock.yaml", pnpm),
        ("yarn.lock", berry),
        ("bun.lock", bun),
    ];
    for (lockfile, text) in formats {
        assert_eq!(
            of_texts(lockfile, ["2.0.0", "1.0.0"].map(text)),
            ["lib 2.0.0 1.0.0"],
            "{lockfile}"
        );
    }
}

#[test]
fn a_nested_copy_that_comes_or_goes_is_a_row_and_one_that_is_hoisted_is_none() {
    let [one, two] = ["1.0.0", "2.0.0"].map(|version| json!({ "version": version }));
    for needs in [json!({ "lib": "*" }), json!({})] {
        let user = with(&one, json!({ "dependencies": needs }));
        let other = with(&one, json!({ "dependencies": { "lib": "*" } }));
        let shared = [
            ("lib", &one),
            ("user", &user),
            ("other", &other),
            ("other>lib", &two),
        ];
        let lock = |more: &[(&str, &Value)]| {
            package_lock(&["lib", "user", "other"], &[&shared, more].concat()).to_string()
        };
        let [flat, nested] = [lock(&[]), lock(&[("user>lib", &two)])];
        assert_eq!(
            of_texts("package-lock.json", [flat.clone(), nested.clone()]),
            ["lib 1.0.0 2.0.0"]
        );
        assert_eq!(
            of_texts("package-lock.json", [nested, flat]),
            ["lib 2.0.0 1.0.0"]
        );
    }
    let user = with(&one, json!({ "dependencies": { "lib": "*" } }));
    let lock = |place| package_lock(&["user"], &[("user", &user), (place, &two)]).to_string();
    assert_eq!(
        of_texts("package-lock.json", ["user>lib", "lib"].map(lock)),
        [""; 0]
    );
}

#[test]
fn forks_pair_by_their_markers() {
    let markers =
        |border: &str| ["<", ">="].map(|test| format!("python_full_version {test} '{border}'"));
    let uv = |(versions, border): ([&str; 2], &str)| {
        let forks = || versions.into_iter().zip(markers(border));
        let needs = forks().map(|(version, marker)| {
            format!("{{ name = 'lib', version = '{version}', marker = \"{marker}\" }},")
        });
        let entries = versions.map(|it| format!("[[package]]\nname = 'lib'\nversion = '{it}'\nsource.registry = 'https://example.invalid/'\n"));
        format!(
            "[[package]]\nname = 'app'\nsource.virtual = '.'\ndependencies = [{}]\n{}",
            String::from_iter(needs),
            entries.concat()
        )
    };
    let pip = |(versions, border): ([&str; 2], &str)| {
        let forks = versions.into_iter().zip(markers(border));
        forks
            .map(|(version, marker)| format!("lib=={version} ; {marker}\n"))
            .collect()
    };
    let old = (["1.0", "2.0"], "3.10");
    for (new, expected) in [
        (
            (["2.0", "3.0"], "3.10"),
            &["lib 1.0 2.0", "lib 2.0 3.0"][..],
        ),
        ((["1.0", "2.0"], "3.11"), &["lib 2.0 1.0"]),
    ] {
        assert_eq!(of_texts("uv.lock", [old, new].map(uv)), expected);
        assert_eq!(of_texts("requirements.txt", [old, new].map(pip)), expected);
    }
}

#[test]
fn a_patch_that_stays_the_same_on_a_bump_is_no_change() {
    let berry = |(version, hash): (&str, &str)| {
        let patch = format!("patch:lib@npm%3A{version}#~/a.patch");
        format!(
            "__metadata: {{}}\n\"lib@npm:{version}\": {{resolution: \"lib@npm:{version}\"}}\n\"lib@{patch}\": {{resolution: \"lib@{patch}::version={version}&hash={hash}\"}}\n"
        )
    };
    let pnpm = |(version, hash): (&str, &str)| {
        format!(
            "lockfileVersion: '9.0'\npatchedDependencies:\n  lib@{version}: {{hash: {hash}, path: lib@{version}.patch}}\nsnapshots:\n  lib@{version}(patch_hash={hash}): {{}}\n"
        )
    };
    for (hash, expected) in [
        ("aa", &["lib 1.0.0 1.0.1"][..]),
        ("bb", &["lib - -", "lib 1.0.0 1.0.1"]),
    ] {
        let sides = [("1.0.0", "aa"), ("1.0.1", hash)];
        assert_eq!(of_texts("yarn.lock", sides.map(berry)), expected);
        assert_eq!(of_texts("pnpm-lock.yaml", sides.map(pnpm)), expected);
    }
}

#[test]
fn versions_that_nothing_tells_of_pair_with_their_nearest() {
    let lock = |versions: &[&str]| {
        String::from_iter(versions.iter().map(|it| format!("[[package]]\nname = 'x'\nversion = '{it}'\nsource = 'registry+https://example.invalid/'\n")))
    };
    let cases: [[&[&str]; 3]; 5] = [
        [
            &["1.0.0", "2.0.0"],
            &["2.1.0", "1.5.0"],
            &["x 1.0.0 1.5.0", "x 2.0.0 2.1.0"],
        ],
        [&["1.0.0", "2.0.0"], &["1.0.0", "3.0.0"], &["x 2.0.0 3.0.0"]],
        [
            &["0.3.1", "0.4.0"],
            &["0.3.2"],
            &["x 0.3.1 0.3.2", "x 0.4.0 -"],
        ],
        [
            &["1.0.0"],
            &["1.1.0", "2.0.0"],
            &["x 1.0.0 1.1.0", "x 1.0.0 2.0.0"],
        ],
        [&[], &["1.0.0", "1.0.0"], &["x - 1.0.0"]],
    ];
    for [old, new, expected] in cases {
        assert_eq!(of_texts("Cargo.lock", [old, new].map(lock)), expected);
    }
}

#[test]
fn rings_that_would_take_quadratic_time_are_reported() {
    let ring = |length: usize| {
        let entry = |at: usize| {
            format!(
                "  lib@1.0.0(p{at}): {{dependencies: {{lib: 1.0.0(p{})}}}}\n",
                (at + 1) % length
            )
        };
        format!(
            "lockfileVersion: '9.0'\ndependencies: {{lib: 1.0.0(p0)}}\nsnapshots:\n{}",
            String::from_iter((0..length).map(entry))
        )
    };
    assert_eq!(
        of_texts("pnpm-lock.yaml", [500, 501].map(ring)),
        ["the lockfile - -"]
    );
}

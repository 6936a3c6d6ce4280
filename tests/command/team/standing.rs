//! In each format, `a` is a runtime dependency that needs `b`, and `d` is for development.

use super::*;

const PACKAGE_JSON: (&str, &str) = (
    "package.json",
    r#"{"dependencies": {"a": "^1"}, "devDependencies": {"d": "^1"}}"#,
);
const PYPROJECT: (&str, &str) = (
    "pyproject.toml",
    "[project]\ndependencies = ['A>=1']\n[dependency-groups]\ndev = ['d']\n",
);
const WHOLE: [&str; 3] = ["a true false []", "b false false [\"a\"]", "d true true []"];

/// `name direct dev via` of each package but the project.
fn standings(files: Files) -> Vec<String> {
    let sandbox = Sandbox::with(&[(files[0].0, "")], files);
    let ran = sandbox.run(&format!(
        "--lock old/{0} new/{0} --offline --format json",
        files[0].0
    ));
    let row = |package: &Value| {
        format!(
            "{} {} {} {}",
            package["new"]["name"].as_str().unwrap(),
            package["direct"],
            package["dev"],
            package["via"]
        )
    };
    let mut rows: Vec<String> = ran
        .packages()
        .iter()
        .map(row)
        .filter(|row| !row.starts_with("app"))
        .collect();
    rows.sort();
    rows
}

fn tables(key: &str, packages: &[(&str, &str)]) -> String {
    packages
        .iter()
        .map(|(name, rest)| format!("[[{key}]]\nname = '{name}'\nversion = '1.0.0'\n{rest}\n"))
        .collect()
}

#[test]
fn every_javascript_lockfile_tells_who_needs_what() {
    let npm_1 = r#"{"lockfileVersion": 1, "dependencies": {"a": {"version": "1.0.0", "requires": {"b": "1"}, "dependencies": {"b": {"version": "1.0.0"}}}, "d": {"version": "1.0.0", "dev": true}}}"#;
    let npm_3 = r#"{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "1"}, "devDependencies": {"d": "1"}}, "node_modules/a": {"version": "1.0.0", "dependencies": {"b": "1"}},
        "node_modules/b": {"version": "1.0.0"}, "node_modules/d": {"version": "1.0.0", "dev": true}}}"#;
    let bun = r#"{"workspaces": {"": {"dependencies": {"a": "1"}, "devDependencies": {"d": "1"}}}, "packages": {"a": ["a@1.0.0", "", {"dependencies": {"b": "1"}}], "a/b": ["b@1.0.0", "", {}], "d": ["d@1.0.0", "", {}]}}"#;
    let pnpm = "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies: {a: {version: 1.0.0}}\n    devDependencies: {d: {version: 1.0.0}}\nsnapshots:\n  a@1.0.0: {dependencies: {b: 1.0.0}}\n  b@1.0.0: {}\n  d@1.0.0: {}\n";
    let classic = "a@^1:\n  version \"1.0.0\"\n  dependencies:\n    b \"^1\"\nb@^1:\n  version \"1.0.0\"\nd@^1:\n  version \"1.0.0\"\n";
    let berry = "__metadata:\n  version: 8\n\"app@workspace:.\": {resolution: \"app@workspace:.\", dependencies: {a: \"npm:^1\", d: \"npm:^1\"}}\n\
        \"a@npm:^1\": {resolution: \"a@npm:1.0.0\", dependencies: {b: ^1}}\n\"b@npm:^1\": {resolution: \"b@npm:1.0.0\"}\n\"d@npm:^1\": {resolution: \"d@npm:1.0.0\"}\n";
    for lockfile in [
        (LOCK, npm_1),
        (LOCK, npm_3),
        ("bun.lock", bun),
        ("pnpm-lock.yaml", pnpm),
        ("yarn.lock", classic),
        ("yarn.lock", berry),
    ] {
        assert_eq!(
            standings(&[lockfile, PACKAGE_JSON]),
            WHOLE,
            "{}",
            lockfile.1
        );
    }
    assert_eq!(
        standings(&[("yarn.lock", classic)]),
        ["a null null null", "b null null null", "d null null null"]
    );
}

#[test]
fn cargo_takes_development_from_its_manifests() {
    let source = "source = 'registry+https://example.invalid/'";
    let lockfile = tables(
        "package",
        &[
            ("app", "dependencies = ['a', 'd 1.0.0']"),
            ("a", &format!("{source}\ndependencies = ['b']")),
            ("b", source),
            ("d", source),
        ],
    );
    let member = "[package]\nname = 'app'\n[dependencies]\nalias = { package = 'a' }\n[target.'cfg(unix)'.dev-dependencies]\nd = '1'\n";
    assert_eq!(
        standings(&[
            ("Cargo.lock", &lockfile),
            ("Cargo.toml", "workspace.members = ['crates/*']"),
            ("crates/app/Cargo.toml", member)
        ]),
        WHOLE
    );
}

#[test]
fn every_python_lockfile_tells_what_it_can() {
    let source = "source = { registry = 'https://example.invalid/' }";
    let app = "source = { virtual = '.' }\ndependencies = [{ name = 'a' }]\ndev-dependencies.dev = [{ name = 'd' }]";
    let uv = tables(
        "package",
        &[
            ("app", app),
            ("a", &format!("{source}\ndependencies = [{{ name = 'b' }}]")),
            ("b", source),
            ("d", source),
        ],
    );
    let needing = |key, dependencies| tables(key, &[("a", dependencies), ("b", ""), ("d", "")]);
    for lockfile in [
        ("uv.lock", uv),
        ("poetry.lock", needing("package", "dependencies.B = '*'")),
        (
            "pdm.lock",
            needing("package", "dependencies = ['b>=1; os_name != \"x\"']"),
        ),
        (
            "pylock.toml",
            needing("packages", "dependencies = [{ name = 'b' }]"),
        ),
    ] {
        assert_eq!(
            standings(&[(lockfile.0, &lockfile.1), PYPROJECT]),
            WHOLE,
            "{}",
            lockfile.0
        );
    }

    let pipenv = r#"{"_meta": {}, "default": {"a": {"version": "==1"}, "b": {"version": "==1"}}, "develop": {"d": {"version": "==1"}}}"#;
    assert_eq!(
        standings(&[
            ("Pipfile.lock", pipenv),
            ("Pipfile", "packages.a = '*'\ndev-packages.d = '*'")
        ]),
        [WHOLE[0], "b false false null", WHOLE[2]]
    );
    let compiled =
        "a==1\n    # via -r requirements.in\nb==1\n    # via\n    #   -c limits.txt\n    #   a\n";
    assert_eq!(
        standings(&[("requirements.txt", compiled)]),
        ["a true null []", "b false null [\"a\"]"]
    );
}

#[test]
fn what_only_an_extra_for_development_needs_is_for_development() {
    let source = "source = { registry = 'https://example.invalid/' }";
    let a = format!("{source}\noptional-dependencies.more = [{{ name = 'b' }}]");
    let packages = tables("package", &[("a", &a), ("b", source)]);
    let manifest = "[manifest]\nrequirements = [{ name = 'a' }]\ndependency-groups.dev = [{ name = 'a', extras = ['more'] }]\n";
    let expected = ["a true false []", "b false true [\"a\"]"];
    let uv = format!("version = 1\n{manifest}{packages}");
    assert_eq!(standings(&[("uv.lock", &uv)]), expected);

    let a = "groups = ['main', 'dev']\ndependencies.b = { version = '*', optional = true }";
    let poetry = tables("package", &[("a", a), ("b", "groups = ['dev']")]);
    let project = "[tool.poetry.group]\nmain.dependencies.a = '*'\ndev.dependencies.a = { extras = ['more'] }";
    assert_eq!(
        standings(&[("poetry.lock", &poetry), ("pyproject.toml", project)]),
        expected
    );
}

#[test]
fn without_edges_nothing_is_known_to_be_only_for_development() {
    let lockfile = tables("packages", &[("a", ""), ("d", "")]);
    assert_eq!(
        standings(&[("pylock.toml", &lockfile), PYPROJECT]),
        ["a true false []", "d true null []"]
    );
}

#[test]
fn two_versions_of_a_crate_can_have_different_purposes() {
    let source = "source = 'registry+https://example.invalid/'";
    let lockfile = tables(
        "package",
        &[
            ("app", "dependencies = ['a 1.0.0', 'a 2.0.0']"),
            ("a", source),
        ],
    ) + &tables("package", &[("a", source)]).replace("1.0.0", "2.0.0");
    let manifest = "package.name = 'app'\ndependencies.a = '1'\ndev-dependencies.next = { package = 'a', version = '2' }";
    assert_eq!(
        standings(&[("Cargo.lock", &lockfile), ("Cargo.toml", manifest)]),
        ["a true false []", "a true true []"]
    );
}

#[test]
fn a_resolution_of_yarn_is_for_the_dependent_that_it_names() {
    let entry = |name: &str| {
        format!(
            "\"{name}@npm:^1\": {{resolution: \"{name}@npm:1.0.0\", dependencies: {{b: \"npm:^0\"}}}}\n"
        )
    };
    let target =
        |version: &str| format!("\"b@npm:{version}\": {{resolution: \"b@npm:{version}\"}}\n");
    let app = "__metadata:\n  version: 8\n\"app@workspace:.\": {resolution: \"app@workspace:.\", dependencies: {a: \"npm:^1\", d: \"npm:^1\"}}\n";
    let lockfile = [
        app,
        &entry("a"),
        &entry("d"),
        &target("1.0.0"),
        &target("2.0.0"),
    ]
    .concat();
    let manifest = PACKAGE_JSON.1.replacen(
        '{',
        r#"{"resolutions": {"a/b": "1.0.0", "d/b": "2.0.0"}, "#,
        1,
    );
    assert_eq!(
        standings(&[("yarn.lock", &lockfile), ("package.json", &manifest)]),
        [WHOLE[0], WHOLE[1], "b false true [\"d\"]", WHOLE[2]]
    );
}

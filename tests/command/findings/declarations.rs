//! Hooks and dependencies, wherever an installer takes them from.

use serde_json::{Value, json};

use super::NOTHING;
use crate::support::*;

fn between(ending: &str, old: Vec<u8>, new: Vec<u8>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("x-1.{ending}"), old);
    sandbox.write(&format!("x-2.{ending}"), new);
    let findings = sandbox.findings(&format!("x-1.{ending} x-2.{ending}"));
    findings
        .iter()
        .map(|found| found.split(':').next().unwrap().to_owned())
        .collect()
}

fn npm(manifest: impl ToString, files: Files) -> Vec<u8> {
    rooted_tgz(
        "package",
        &[&[("package.json", manifest.to_string().as_str())], files].concat(),
    )
}

fn sdist(files: Files) -> Vec<u8> {
    rooted_tgz("x-1", &[&[("PKG-INFO", "Name: x\n")], files].concat())
}

#[test]
fn a_manifest_is_read_as_npm_reads_it_or_is_high() {
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    let after = |text: String| between("tgz", npm("{}", &[]), npm(text, &[]));
    for odd in ["-1e999", r#""\udc00 \\ud800 \ud83d\ude00""#, &deep] {
        assert_eq!(after(format!(r#"{{"x": {odd}}}"#)), NOTHING);
        assert_eq!(
            after(format!(r#"{{"x": {odd}, "scripts": {{"install": "a"}}}}"#)),
            ["high install-hook package.json"]
        );
    }
    assert_eq!(after("{".to_owned()), ["high not-inspected package.json"]);
    assert_eq!(
        between("tgz", npm("{", &[]), npm("{", &[("a", "1")])),
        ["medium not-inspected package.json"]
    );
    assert_eq!(
        between("tar.gz", sdist(&[]), sdist(&[("pyproject.toml", "[")])),
        ["high not-inspected pyproject.toml"]
    );
}

#[test]
fn a_hook_is_followed_through_other_scripts() {
    let scripts = |hook: &str, name: &str, command: &str| {
        let mut scripts =
            json!({"install": hook, "one": "npm-run-all two:*", "two:a": "true", "build": "true"});
        scripts[name] = command.into();
        npm(json!({"scripts": scripts}), &[])
    };
    let changing = |hook, name| {
        between(
            "tgz",
            scripts(hook, "test", "x"),
            scripts(hook, name, "marker"),
        )
    };
    for name in ["one", "two:a", "two:b", "preone", "posttwo:a"] {
        assert_eq!(
            changing("npm run one", name),
            ["medium changed-hook package.json"],
            "{name}"
        );
    }
    assert_eq!(changing("npm run one", "build"), NOTHING);
    assert_eq!(changing("node-gyp build", "build"), NOTHING);
}

#[test]
fn bundled_packages_have_hooks_too() {
    let top = json!({"bundledDependencies": true});
    let hook = r#"{"scripts": {"preinstall": "node go"}}"#;
    let adding = |top: &Value, files: Files| between("tgz", npm(top, &[]), npm(top, files));
    let inner = "node_modules/a/node_modules/@s/b/package.json";
    assert_eq!(
        adding(&top, &[(inner, hook)]),
        [format!("high install-hook {inner}")]
    );
    assert_eq!(
        adding(&top, &[(inner, "{")]),
        [format!("high not-inspected {inner}")]
    );
    assert_eq!(
        adding(
            &top,
            &[
                ("node_modules/a/package.json", "{}"),
                ("node_modules/a/binding.gyp", "{}")
            ]
        ),
        ["high install-hook node_modules/a/binding.gyp"]
    );
    assert_eq!(
        adding(&top, &[("node_modules/a/test/package.json", hook)]),
        NOTHING
    );
    assert_eq!(adding(&json!({}), &[(inner, hook)]), NOTHING);
    let running = |code| {
        npm(
            &top,
            &[
                ("node_modules/a/package.json", hook),
                ("node_modules/a/go.js", code),
            ],
        )
    };
    assert_eq!(
        between("tgz", running("1"), running("2")),
        ["medium changed-hook node_modules/a/go.js"]
    );
}

#[test]
fn a_gyp_file_counts_whatever_gypfile_says() {
    let gyp = [("binding.gyp", "{}")];
    let off = || npm(json!({"gypfile": false}), &gyp);
    let high = ["high install-hook binding.gyp"];
    assert_eq!(between("tgz", npm("{}", &[]), off()), high);
    assert_eq!(between("tgz", off(), npm("{}", &gyp)), high);
    assert_eq!(between("tgz", off(), off()), NOTHING);
}

#[test]
fn a_peer_is_installed_unless_it_is_optional() {
    let peer = |is_optional| {
        npm(
            json!({"peerDependencies": {"a": "1"}, "peerDependenciesMeta": {"a": {"optional": is_optional}}}),
            &[],
        )
    };
    assert_eq!(between("tgz", npm("{}", &[]), peer(true)), NOTHING);
    assert_eq!(
        between("tgz", peer(true), peer(false)),
        ["medium new-dependency package.json"]
    );
}

#[test]
fn a_shipped_shrinkwrap_decides_what_is_installed() {
    let pinning = |version: &str, address: &str| {
        let pin = json!({"version": version, "resolved": format!("https://{address}")});
        npm(
            "{}",
            &[(
                "npm-shrinkwrap.json",
                &json!({"packages": {"node_modules/a": pin}}).to_string(),
            )],
        )
    };
    let after = |address| {
        between(
            "tgz",
            pinning("1.0.0", "example.invalid/a/-/a-1.0.0.tgz"),
            pinning("1.1.0", address),
        )
    };
    assert_eq!(after("example.invalid/a/-/a-1.1.0.tgz"), NOTHING);
    for address in [
        "example.invalid/b/-/b-1.1.0.tgz",
        "example.invalid/@b/a/-/a-1.1.0.tgz",
        "other.example.invalid/a/-/a-1.1.0.tgz",
    ] {
        assert_eq!(
            after(address),
            ["medium new-dependency npm-shrinkwrap.json"]
        );
    }
}

#[test]
fn the_kind_of_archive_picks_the_manifest() {
    let requiring = |line: &str| {
        let planted = [
            ("PKG-INFO", "Name: x\n"),
            ("a-1.dist-info/METADATA", "Name: x\n"),
            ("package.json", "{}"),
        ];
        zip(&[
            &planted[..],
            &[("x-1.dist-info/METADATA", &format!("Name: x\n{line}"))],
        ]
        .concat())
    };
    let adding = |line| between("whl", requiring(""), requiring(line));
    for line in [
        "Requires-Dist: a",
        "Requires-Dist:\n a",
        "Summary: s\rRequires-Dist: a",
        "Requires-Dist: a; extra == 'b' or os_name == 'nt'",
    ] {
        assert_eq!(
            adding(line),
            ["medium new-dependency x-1.dist-info/METADATA"]
        );
    }
    assert_eq!(
        adding("Requires-Dist: a; os_name == 'nt' and extra == 'b'"),
        NOTHING
    );
}

#[test]
fn a_start_file_runs_unless_it_is_all_comments() {
    let adding = |file| between("whl", wheel("x", "1", &[]), wheel("x", "2", &[file]));
    assert_eq!(
        adding(("x.start", "# note\nx:go\n")),
        ["high install-hook x.start"]
    );
    assert_eq!(adding(("x.start", "# note\n")), NOTHING);
    assert_eq!(adding(("x/data.start", "x:go\n")), NOTHING);
}

#[test]
fn an_sdist_is_built_by_its_build_system() {
    let system = |fields: &str, code| {
        sdist(&[
            ("pyproject.toml", &format!("[build-system]\n{fields}")),
            ("tools/b.py", code),
        ])
    };
    let adding = |fields| between("tar.gz", system("", "1"), system(fields, "1"));
    let own = "build-backend = 'b:api'\nbackend-path = ['tools']";
    assert_eq!(adding("requires = ['setuptools>=61']"), NOTHING);
    assert_eq!(
        adding("requires = ['other']"),
        ["medium new-dependency pyproject.toml"]
    );
    assert_eq!(adding(own), ["medium build-script tools/b.py"]);
    assert_eq!(
        between("tar.gz", system(own, "1"), system(own, "2")),
        ["medium changed-hook tools/b.py"]
    );
}

#[test]
fn an_older_sdist_lists_dependencies_in_its_egg_info() {
    let path = "src/x.egg-info/requires.txt";
    let adding = |listing| between("tar.gz", sdist(&[]), sdist(&[(path, listing)]));
    assert_eq!(
        adding("[:os_name == 'nt']\na\n"),
        [format!("medium new-dependency {path}")]
    );
    assert_eq!(adding("[test]\na\n[docs:os_name == 'nt']\nb\n"), NOTHING);
}

#[test]
fn a_crate_type_counts_in_either_spelling() {
    let library = |fields: &str| rooted_tgz("x-1", &[("Cargo.toml", &format!("[lib]\n{fields}"))]);
    let adding = |fields| between("crate", library(""), library(fields));
    assert_eq!(
        adding("crate_type = ['proc-macro']"),
        ["medium build-script Cargo.toml"]
    );
    assert_eq!(adding("crate_type = ['rlib']"), NOTHING);
}

#[test]
fn a_hook_names_files_as_a_shell_does() {
    for (command, path) in [
        ("cd a && node s.js", "a/s.js"),
        ("(cd x); cd a; cd 'b c' && sh s", "a/b c/s"),
        ("node \"my s.js\"", "my s.js"),
        (r"node my\ s.js", "my s.js"),
        ("sh -c \"cd a; node 'my s'\"", "a/my s.js"),
    ] {
        let with = |code| {
            npm(
                json!({"scripts": {"install": command}}),
                &[(path, code), ("other/s.js", code)],
            )
        };
        assert_eq!(
            between("tgz", with("1"), with("2")),
            [format!("medium changed-hook {path}")]
        );
    }
}

#[test]
fn a_dependency_in_a_folder_has_hooks_too() {
    let with = |inner| {
        let outer = r#"{"dependencies": {"b": "../b", "top": "file:.."}}"#;
        npm(
            json!({"dependencies": {"a": "file:a"}}),
            &[
                ("a/package.json", outer),
                ("b/package.json", inner),
                ("c/package.json", inner),
            ],
        )
    };
    assert_eq!(
        between("tgz", with("{}"), with(r#"{"scripts": {"install": "x"}}"#)),
        ["high install-hook b/package.json"]
    );
}

#[test]
fn a_gyp_file_runs_what_it_includes_but_not_its_sources() {
    let with = |code| {
        let top = "{'includes': ['d/a.gypi'],\n'sources': ['a.c']}";
        let included = "{'includes': ['b.txt', 'a.gypi'],\n'x': '<!(node s.js)'}";
        npm(
            "{}",
            &[
                ("binding.gyp", top),
                ("d/a.gypi", included),
                ("d/b.txt", code),
                ("d/s.js", code),
                ("a.c", code),
            ],
        )
    };
    assert_eq!(
        between("tgz", with("1"), with("2")),
        ["medium changed-hook d/b.txt", "medium changed-hook d/s.js"]
    );
}

#[test]
fn a_file_in_imports_is_code() {
    let with = |code| npm(json!({"imports": {"#a": "./a.dat"}}), &[("a.dat", code)]);
    assert_eq!(
        between("tgz", with("1"), with("eval(atob(marker))")),
        ["high encoded-payload a.dat"]
    );
}

#[test]
fn what_a_build_script_links_to_is_run() {
    let link = |name, target: &str| tar_entry(name, b'2', target.as_bytes());
    let with = |code| {
        let files = tar(&[("x-1/PKG-INFO", "Name: x\n"), ("x-1/real/n.txt", code)]);
        gzip(
            &[
                link("x-1/setup.py", "d/n.txt"),
                link("x-1/d", "real"),
                files,
            ]
            .concat(),
        )
    };
    assert_eq!(
        between("tar.gz", with("1"), with("2")),
        ["medium changed-hook real/n.txt"]
    );
}

#[test]
fn a_build_tools_settings_name_hooks() {
    for (file, settings) in [
        ("pyproject.toml", "tool.poetry.build = 'b.py'"),
        ("pyproject.toml", "tool.poetry.build.script = './b.py'"),
        ("pyproject.toml", "tool.pdm.build.custom-hook = 'b.py'"),
        (
            "pyproject.toml",
            "tool.hatch.build.targets.wheel.hooks.custom.path = 'b.py'",
        ),
        (
            "pyproject.toml",
            "tool.setuptools.cmdclass.build_py = 'b.Build'",
        ),
        ("hatch.toml", "build.hooks.custom.path = 'b.py'"),
        ("setup.cfg", "[options]\ncmdclass =\n  build_py = b.Build"),
    ] {
        let with = |settings, code| sdist(&[(file, settings), ("b.py", code)]);
        assert_eq!(
            between("tar.gz", with("", "1"), with(settings, "1")),
            ["medium build-script b.py"],
            "{settings}"
        );
        assert_eq!(
            between("tar.gz", with(settings, "1"), with(settings, "2")),
            ["medium changed-hook b.py"],
            "{settings}"
        );
    }
}

#[test]
fn setup_cfg_lists_requirements() {
    for (options, message) in [
        ("setup_requires = wheel; a", "1 new build dependency: a."),
        (
            "install_requires =\n a; os_name == 'nt'\n b # why",
            "2 new runtime dependencies: a, b.",
        ),
        (
            "install_requires = file: r.txt",
            "1 new runtime dependency: c.",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("x-1.tar.gz", sdist(&[]));
        sandbox.write(
            "x-2.tar.gz",
            sdist(&[
                ("setup.cfg", &format!("[options]\n{options}")),
                ("r.txt", "c\n"),
            ]),
        );
        sandbox.run("x-1.tar.gz x-2.tar.gz").ok().prints(&[message]);
    }
}

//! Where imports and paths lead, as seen in what `--code-only` keeps.

use crate::support::*;

/// Whether a change to `file` stays in view, beside these unchanged files.
fn stays(file: &str, others: Files) -> bool {
    let side = |text| [others, &[(file, text)]].concat();
    let package = Sandbox::with(&side("a\n"), &side("b\n")).json("old new --code-only");
    package["totals"]["set_aside"] == 0
}

const NPM: (&str, &str) = (
    "package.json",
    r#"{"name": "x", "files": ["test", "README.md"]}"#,
);

#[test]
fn javascript() {
    for (code, file) in [
        ("import '../test/b'", "test/b.js"),
        ("export * from './b.spec.js'", "lib/b.spec.ts"),
        ("export { b } from './spec'", "lib/spec/index.js"),
        ("import('../test/b%20c.mjs?v=1')", "test/b c.mjs"),
        ("require('x/test/b')", "test/b.js"),
        (
            "require(path.join(__dirname, '..', 'te' + 'st', name))",
            "test/b.js",
        ),
        ("require(name)", "test/b.js"),
        (
            "list(path.dirname(require.resolve('../package.json')))",
            "README.md",
        ),
        (
            "read(new URL(`../${name}.md`, import.meta.url))",
            "README.md",
        ),
        (
            "let at = __dirname + '/a'; at = __dirname + '/..'; read(at + name)",
            "README.md",
        ),
        (
            "exports.top = path.dirname(path.dirname(__filename))",
            "README.md",
        ),
    ] {
        assert!(stays(file, &[NPM, ("lib/a.ts", code)]), "{code}");
    }
    for (code, file) in [
        (
            "require('b'); require('./b'); import type B from '../test/b'",
            "test/b.js",
        ),
        (
            "if (process.env.MODE === 'test') require('../package.json')",
            "test/b.js",
        ),
        ("require(name); require('../package.json')", "README.md"),
        (
            "read(path.join(__dirname, name)); createRequire(import.meta.url)",
            "README.md",
        ),
        (
            "read(path.join(__dirname, '..', `${name}.json`))",
            "README.md",
        ),
    ] {
        assert!(!stays(file, &[NPM, ("lib/a.ts", code)]), "{code}");
    }
}

#[test]
fn python() {
    for (importer, code, file) in [
        (
            "demo/a.py",
            "__import__('demo.tests', fromlist=['test_b'])",
            "demo/tests/test_b.py",
        ),
        (
            "demo/a.py",
            "exec('import demo.tests.b')",
            "demo/tests/b.py",
        ),
        (
            "demo/a.py",
            "unittest.defaultTestLoader.discover(__name__)",
            "demo/tests/b.py",
        ),
        ("setup.py", "import demo.tests.b", "src/demo/tests/b.py"),
        ("tools/run.py", "import test_helper", "tools/test_helper.py"),
        ("demo/a/b.py", "from ..tests import c", "demo/tests/c.py"),
        (
            "demo/a.py",
            "importlib.import_module(f'demo.examples.{name}')",
            "demo/examples/b.py",
        ),
        (
            "demo/a.py",
            "load('demo.examples.b:main')",
            "demo/examples/b.py",
        ),
        (
            "demo/a.py",
            "pkgutil.walk_packages(__path__)",
            "demo/examples/b.py",
        ),
        (
            "demo/a.py",
            "importlib.resources.files('demo').joinpath(name).read_text()",
            "demo/a.md",
        ),
        (
            "demo/a/b.py",
            "(pathlib.Path(__file__).parents[2] / name).read_text()",
            "docs/a.md",
        ),
    ] {
        assert!(stays(file, &[(importer, code)]), "{code}");
    }
    for code in [
        "sys.modules[name]",
        "open(os.path.join(os.path.dirname(__file__), 'a.txt')); 0",
        "open(name)",
    ] {
        assert!(
            !stays("demo/examples/b.py", &[("demo/a.py", code)]),
            "{code}"
        );
    }
}

#[test]
fn rust() {
    for (importer, code, file) in [
        ("build.rs", "mod tests;", "tests.rs"),
        (
            "src/a/b.rs",
            "include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/tests/a.rs\"));",
            "tests/a.rs",
        ),
        ("src/a.rs", "mod b { mod spec; }", "src/a/b/spec/mod.rs"),
        (
            "src/lib.rs",
            "#[cfg_attr(unix, path = \"../tests/a.rs\")] mod b;",
            "tests/a.rs",
        ),
        (
            "src/lib.rs",
            "cfg_if! { if #[cfg(unix)] { pub mod tests; } }",
            "src/tests.rs",
        ),
        (
            "src/lib.rs",
            "#![doc = include_str!(\"../README.md\")]",
            "README.md",
        ),
        (
            "src/lib.rs",
            "#[derive(Template)] #[template(path = \"a.md\")] struct A;",
            "docs/a.md",
        ),
    ] {
        assert!(stays(file, &[(importer, code)]), "{code}");
    }
    assert!(!stays(
        "src/tests.rs",
        &[("src/lib.rs", "#[cfg(test)] mod tests;")]
    ));
}

#[test]
fn what_the_project_imports_stays() {
    let sandbox = Sandbox::with(&[NPM, ("test/a.js", "a\n")], &[NPM, ("test/a.js", "b\n")]);
    sandbox.write("app/main.js", "require('x/test/a')\n");
    sandbox.run("old new --code-only").omits(&["+b"]);
    sandbox
        .run("old new --code-only --project app")
        .prints(&["+b"]);
}

#[test]
fn what_a_link_leads_to_stays() {
    let sandbox = Sandbox::with(&[NPM, ("test/a.js", "a\n")], &[NPM, ("test/a.js", "b\n")]);
    sandbox.shell("ln -s test old/lib; ln -s test new/lib").ok();
    sandbox.run("old new --code-only").prints(&["+b"]);
}

#[test]
fn a_docstring_stays_in_a_package_that_reads_any() {
    let side = |reader, text| [("a.py", reader), ("b.py", text)];
    for (reader, is_read) in [
        ("print(it.__doc__)", true),
        ("print(it.__code__.co_consts)", true),
        ("a.__doc__ = b.__doc__", false),
    ] {
        let sandbox = Sandbox::with(
            &side(reader, "def f():\n  'a'\n"),
            &side(reader, "def f():\n  'b'\n"),
        );
        assert_eq!(
            sandbox.json("old new --code-only")["totals"]["set_aside"] == 0,
            is_read
        );
    }
}

#[test]
fn a_move_that_changes_what_an_import_runs_does_not_fold() {
    let index = ("index.js", "require('./a')\n");
    let block = "console.log('the first of two lines')\nconsole.log('the second of two lines')\n";
    let own = ("a/index.js", "// a\n");
    Sandbox::with(
        &[index, own, ("b.js", block)],
        &[index, own, ("a.js", block)],
    )
    .run("old new --fold")
    .omits(&["a.js} folded"])
    .prints(&["RENAMED"]);
    let [a, b] = ["a", "b"].map(|name| format!("// {name}\n").repeat(30));
    let [with_a, with_b] = [&a, &b].map(|own| format!("{own}{block}"));
    Sandbox::with(
        &[index, ("a.js", &a), ("b.js", &with_b)],
        &[index, ("a.js", &with_a), ("b.js", &b)],
    )
    .run("old new --fold")
    .prints(&["+console.log"]);
}

#[test]
fn a_crates_scripts_can_only_run_through_its_build() {
    let capabilities = |more: &[(&str, &str)]| {
        let base = [
            &[("Cargo.toml", "package.name = 'a'"), ("src/lib.rs", "")],
            more,
        ]
        .concat();
        let script = ("scripts/tables.py", "import os\nos.system('make')\n");
        let found = Sandbox::with(&base, &[&base[..], &[script]].concat()).json("old new");
        found["capabilities"].as_array().unwrap().len()
    };
    assert_eq!(capabilities(&[]), 0);
    assert_eq!(capabilities(&[("build.rs", "fn main() {}")]), 1);
    assert_eq!(
        capabilities(&[(
            "src/main.rs",
            r#"const A: &str = include_str!("../scripts/tables.py");"#
        )]),
        1
    );
}

#[test]
fn an_entry_point_is_code_whatever_it_is_called() {
    let rust = "pub fn f() { std::process::Command::new(\"sh\").spawn(); }\n";
    let cargo = |rest: &str| format!("[package]\nname = \"x\"\nversion = \"1.0.0\"\n{rest}\n");
    let script = "require('child_process').exec(command)\n";
    let npm = |main: &str| format!(r#"{{"name": "x", "main": "{main}"}}"#);
    for (manifest, old, new, file, code) in [
        (
            "Cargo.toml",
            cargo(""),
            cargo("[lib]\npath = \"README.md\""),
            "README.md",
            rust,
        ),
        (
            "Cargo.toml",
            cargo(""),
            cargo("[lib]\npath = \"a.json\""),
            "a.json",
            rust,
        ),
        (
            "Cargo.toml",
            cargo(""),
            cargo("build = \"a.py\""),
            "a.py",
            rust,
        ),
        (
            "package.json",
            npm("index.js"),
            npm("a.css"),
            "a.css",
            script,
        ),
    ] {
        // The file is newly named, or it was named before and changes.
        for before in [
            [(manifest, &*old), (file, code)],
            [(manifest, &*new), (file, "\n")],
        ] {
            let sandbox = Sandbox::with(&before, &[(manifest, &new), (file, code)]);
            let capabilities = sandbox.json("old new")["capabilities"].to_string();
            assert!(
                capabilities.contains("process"),
                "{before:?}: {capabilities}"
            );
        }
    }
}

#[test]
fn spacing_stays_where_it_is_printed() {
    for (file, old, new) in [
        (
            "a.rs",
            "const A: &str = stringify!(a + b);\n",
            "const A: &str = stringify!(a+b);\n",
        ),
        ("a.py", "def f(a: u'A'): pass\n", "def f(a: 'A'): pass\n"),
    ] {
        let package = Sandbox::with(&[(file, old)], &[(file, new)]).json("old new --code-only");
        assert_eq!(package["totals"]["set_aside"], 0, "{new}");
    }
}

#[test]
fn a_link_to_a_module_is_not_read_as_code() {
    let sandbox = Sandbox::with(&[("p/a.py", "a = 1\n")], &[("p/a.py", "a = 1\n")]);
    sandbox.shell("ln -s ../p/a.py new/p/b.py").ok();
    let findings = sandbox.findings("old new");
    assert!(
        !findings.iter().any(|it| it.contains("not-inspected")),
        "{findings:?}"
    );
}

#[test]
fn a_crates_library_that_does_not_parse_is_never_routine() {
    let manifest = "[package]\nname = \"x\"\nversion = \"1.0.0\"\n[lib]\npath = \"a.md\"\n";
    let side = |text| [("Cargo.toml", manifest), ("a.md", text)];
    let package = Sandbox::with(&side("\n"), &side("fn f( {\n")).json("old new");
    assert_eq!(package["attention"][0]["kind"], "unread");
}

#[test]
fn a_link_in_a_wheel_is_read_as_the_file_that_pip_makes_of_it() {
    let sandbox = Sandbox::new();
    let mut archive = ::zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = ::zip::write::SimpleFileOptions::default();
    archive
        .add_symlink("a.py", "exec(base64.b64decode(data))", options)
        .unwrap();
    sandbox.write("x.whl", archive.finish().unwrap().into_inner());
    let findings = sandbox.findings("/dev/null x.whl");
    assert!(
        findings.contains(&"high encoded-payload a.py:1".to_owned()),
        "{findings:?}"
    );
}

//! `--code-only`, and the outline.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// How many changed lines are left to read.
fn left(name: &str, old: &str, new: &str) -> u64 {
    let totals =
        &Sandbox::with(&[(name, old)], &[(name, new)]).json("old new --code-only")["totals"];
    let [added, removed, set_aside] =
        ["added", "removed", "set_aside"].map(|key| totals[key].as_u64().unwrap());
    assert!(added + removed > 0);
    added + removed - set_aside
}

#[test]
fn what_a_parser_drops_is_set_aside() {
    for (name, old, new) in [
        ("a.py", "a = 1  # one\n", "# new\n\na = 1  # two\n"),
        (
            "a.py",
            "def f():\n    'old'\n    g()\n",
            "def f():\n    \"\"\"new\n    text\"\"\"\n    g()\n",
        ),
        ("a.py", "f(a, 'b')\n", "f(\n    a,\n    \"b\",\n)\n"),
        (
            "a.py",
            "from a import b, c\n",
            "from a import (\n    b,\n    c,\n)\n",
        ),
        (
            "a.js",
            "const a = f('b', c => c)\n",
            "/** New. */\nconst a = f(\n  \"b\",\n  (c) => c,\n);\n",
        ),
        (
            "a.rs",
            "fn f(a: u8) { g(a) }\n",
            "/// New.\nfn f(\n    a: u8,\n) {\n    g(a)\n}\n",
        ),
    ] {
        assert_eq!(left(name, old, new), 0, "{new}");
    }
}

#[test]
fn what_only_looks_like_layout_stays() {
    for (name, old, new) in [
        ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
        ("a.py", "a = (b)\n", "a = (b,)\n"),
        ("a.py", "a = b[c]\n", "a = b[c,]\n"),
        (
            "a.py",
            "a = \"\"\"\nb\n\"\"\"\n",
            "a = \"\"\"\n  b\n\"\"\"\n",
        ),
        (
            "a.py",
            "a = \"\"\"\n# b\n\"\"\"\n",
            "a = \"\"\"\n# c\n\"\"\"\n",
        ),
        ("a.py", "\"\"\"\nrun()\n\"\"\"\n", "\nrun()\n\n"),
        ("a.py", "'old'\nprint(__doc__)\n", "'new'\nprint(__doc__)\n"),
        ("a.py", "a = 1\n", "# coding: utf-7\na = 1\n"),
        ("a.py", "a = (  # one\n", "a = (  # two\n"),
        (
            "a.js",
            "function f() {\nreturn a\n}\n",
            "function f() {\nreturn\na\n}\n",
        ),
        ("a.js", "/*\nrun()\n*/\n", "run()\n"),
        ("a.js", "a = [b,]\n", "a = [b,,]\n"),
        ("a.js", "f()\n", "/*#__PURE__*/ f()\n"),
        ("a.rs", "fn f() { (a) }\n", "fn f() { (a,) }\n"),
        ("a.sh", "# one\n", "# two\n"),
        ("package.json", "{\"a\":1}\n", "{ \"a\": 1 }\n"),
    ] {
        assert!(left(name, old, new) > 0, "{new}");
    }
}

#[test]
fn whole_files_are_counted_by_reason_unless_code_reaches_them() {
    let version = |word: &str| {
        let call = format!("{word}();\n");
        [
            ("README.md", format!("{word}\n")),
            ("index.d.ts", format!("export type A = '{word}';\n")),
            ("test/idle.js", call.clone()),
            ("test/used.js", call),
        ]
    };
    let sandbox = Sandbox::new();
    for side in ["old", "new"] {
        for (name, content) in version(side.replace("new", "fresh").as_str()) {
            sandbox.write(&format!("{side}/{name}"), content);
        }
        sandbox.write(&format!("{side}/package.json"), r#"{"name": "x"}"#);
        sandbox.write(&format!("{side}/index.js"), "require('./test/used');\n");
    }
    sandbox
        .run("old new --code-only")
        .prints(&[
            "documentation",
            "type declarations",
            "tests",
            "test/used.js CHANGED",
        ])
        .omits(&[
            "README.md CHANGED",
            "index.d.ts CHANGED",
            "test/idle.js CHANGED",
        ]);
    sandbox
        .run("old new --code-only --format patch")
        .fails_with(&["--code-only cannot be used"]);
}

#[test]
fn a_line_with_a_finding_stays() {
    assert_eq!(left("a.js", "f();\n", "f();\n// \u{202e} a\n"), 1);
}

#[test]
fn the_outline_leads_to_a_changed_definition() {
    let version = |value| {
        format!(
            "{}class A:\n    def kept(self):\n        pass\n    def altered(self):\n        return {value}\n",
            "x = 0\n".repeat(50)
        )
    };
    let sandbox = Sandbox::with(
        &[("a.py", &version(1))],
        &[("a.py", &(version(2) + "# note\ndef fresh():\n    pass\n"))],
    );
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("Findings")
        .press("o")
        .sees("A.altered")
        .sees("fresh")
        .loses("kept");
    terminal.press("altered\r").is_on("return").sees("# note");
    terminal.press("Z").sees("[code only]").loses("# note");
}

/// Each statement as it was, as a formatter leaves it, and with a real edit.
const PYTHON: [[&str; 3]; 4] = [
    [
        "f(a, 'b')\n",
        "f(\n    a,\n    \"b\",\n)\n",
        "f(\n    a,\n    \"b \",\n)\n",
    ],
    [
        "if a:\n  b()\n  c()\n",
        "if a:\n    b()  # why\n\n    c()\n",
        "if a:\n    b()  # why\n\nc()\n",
    ],
    ["x = (a>b)\n", "# note\nx = a > b\n", "# note\nx = a >= b\n"],
    [
        "def g(a):\n  return a\n",
        "def g(a):\n    'Doc.'\n    return (\n        a\n    )\n",
        "def g(a):\n    'Doc.'\n    return (\n        a,\n    )\n",
    ],
];
const JAVASCRIPT: [[&str; 3]; 4] = [
    [
        "f(a, 'b')\n",
        "f(\n  a,\n  \"b\",\n);\n",
        "f(\n  b,\n  \"b\",\n);\n",
    ],
    [
        "if (a) { b() }\n",
        "if (a) {\n  b(); // why\n}\n",
        "if (a) {\n}  b(); // why\n",
    ],
    [
        "x = a => a\n",
        "/* note */\nx = (a) => a;\n",
        "/* note\nx = (a) => a; */\n",
    ],
    [
        "g(() => { return a })\n",
        "g(() => {\n  return a;\n});\n",
        "g(() => {\n  return\n  a;\n});\n",
    ],
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_real_edit_among_idle_ones_is_always_in_view(
        is_python in any::<bool>(),
        statements in prop::collection::vec(0..PYTHON.len(), 1..12),
        edited in any::<prop::sample::Index>(),
    ) {
        let (name, forms) = if is_python { ("a.py", PYTHON) } else { ("a.js", JAVASCRIPT) };
        let edited = edited.index(statements.len());
        let program = |form: &dyn Fn(usize) -> usize| -> String {
            statements.iter().enumerate().map(|(position, &statement)| forms[statement][form(position)]).collect()
        };
        let old = program(&|_| 0);
        prop_assert_eq!(left(name, &old, &program(&|_| 1)), 0);
        let new = program(&|position| 1 + usize::from(position == edited));
        prop_assert!(left(name, &old, &new) > 0, "{old}\n{new}");
    }
}

#[test]
fn a_document_that_code_loads_stays() {
    let code = (
        "index.js",
        "// see guide.md\nread(__dirname + '/prompt.md');\nread('README.md');\n",
    );
    let side = |text| {
        [
            code,
            ("prompt.md", text),
            ("guide.md", text),
            ("README.md", text),
            ("lib/templates/mail.md", text),
        ]
    };
    let package = Sandbox::with(&side("old\n"), &side("new\n")).json("old new --code-only");
    let files = package["files"].as_array().unwrap().iter();
    let kept: Vec<_> = files
        .filter(|file| file["set_aside"] == 0)
        .map(|file| &file["new_path"])
        .collect();
    assert_eq!(kept, ["README.md", "lib/templates/mail.md", "prompt.md"]);
}

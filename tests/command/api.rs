//! Changes to the public interface, their uses in a project, and advisory numbers.

use crate::support::*;

fn packed(archives: [Vec<u8>; 2], ending: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for (side, archive) in ["old", "new"].into_iter().zip(archives) {
        sandbox.write(&format!("{side}.{ending}"), archive);
    }
    (sandbox, format!("old.{ending} new.{ending}"))
}

fn wheels(old: Files, new: Files) -> (Sandbox, String) {
    packed([wheel("x", "1.0", old), wheel("x", "2.0", new)], "whl")
}

/// `change name: detail` of each, after a `!` if it breaks.
fn changes((sandbox, sides): (Sandbox, String)) -> Vec<String> {
    let describe = |found: &serde_json::Value| {
        let [change, name, detail] =
            ["change", "name", "detail"].map(|key| found[key].as_str().unwrap());
        format!(
            "{}{change} {name}: {detail}",
            if found["breaking"] == true { "!" } else { "" }
        )
    };
    sandbox.json(&format!("{sides} --api"))["api"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn a_python_name_that_moved_is_no_change_and_a_private_one_is_none_either() {
    let old = [(
        "x/__init__.py",
        "def moved(): pass\ndef gone(): pass\ndef _own(): pass\nclass A:\n    def lifted(self): pass\n",
    )];
    let new = [
        (
            "x/__init__.py",
            "from ._impl import moved, Base as _Base\nclass A(_Base): pass\ndef fresh(): pass\n",
        ),
        (
            "x/_impl.py",
            "def moved(): pass\nclass Base:\n    def lifted(self): pass\n",
        ),
    ];
    assert_eq!(
        changes(wheels(&old, &new)),
        ["!removed x.gone: function", "added x.fresh: function"]
    );
}

#[test]
fn each_way_to_break_a_call_is_named() {
    for (old, new, expected) in [
        ("a, b", "a", "!changed x.f: parameter b removed"),
        ("a, b", "b, a", "!changed x.f: a, b moved"),
        ("a", "a, b", "!changed x.f: required parameter b added"),
        ("a", "a, b=1", "changed x.f: parameter b added"),
        ("a=1", "a=2", "!changed x.f: default of a: 1 → 2"),
        ("a=1", "*, a=1", "!changed x.f: a is now keyword-only"),
    ] {
        let [old, new] = [old, new].map(|parameters| format!("def f({parameters}): pass\n"));
        assert_eq!(
            changes(wheels(&[("x.py", &old)], &[("x.py", &new)])),
            [expected]
        );
    }
    let deprecated = "import warnings\ndef f():\n    warnings.warn('no', DeprecationWarning)\n";
    assert_eq!(
        changes(wheels(
            &[("x.py", "def f(): pass\n")],
            &[("x.py", deprecated)]
        )),
        ["changed x.f: deprecated"]
    );
}

#[test]
fn an_npm_package_is_read_through_its_exports_map() {
    let fields = r#", "exports": {".": "./index.js", "./sub": "./sub.js"}"#;
    let old = npm_tarball(
        "x",
        "1.0.0",
        fields,
        &[
            ("index.js", "exports.kept = 1;\n"),
            (
                "sub.js",
                "exports.gone = function () {};\nexports.stays = 1;\n",
            ),
            ("own.js", "exports.a = 1;\n"),
        ],
    );
    let fields = format!(r#"{fields}, "type": "module", "engines": {{"node": ">=18"}}"#);
    let new = npm_tarball(
        "x",
        "2.0.0",
        &fields,
        &[
            ("index.js", "export * from './own.js';\n"),
            ("sub.js", "export const stays = 1;\n"),
            ("own.js", "export const kept = 1;\n"),
        ],
    );
    assert_eq!(
        changes(packed([old, new], "tgz")),
        [
            "!removed x/sub.gone: function",
            "!changed x: now only an ES module, which older versions of Node cannot require",
            "!changed x: needs node >=18, where it was not stated",
        ]
    );
}

#[test]
fn declarations_at_the_top_count_wherever_main_leads() {
    let sides = [("1.0.0", "export type Gone = 1;\n"), ("2.0.0", "")].map(|(version, more)| {
        let types = format!("export const kept: number;\n{more}");
        let files = [("lib/a.js", "exports.kept = 1;\n"), ("index.d.ts", &types)];
        npm_tarball("x", version, r#", "main": "lib/a.js""#, &files)
    });
    assert_eq!(changes(packed(sides, "tgz")), ["!removed x.Gone: type"]);
}

#[test]
fn a_name_that_is_only_left_in_all_is_unsure() {
    let listed = "__all__ = ['gone']\n";
    let (sandbox, sides) = wheels(
        &[("x/__init__.py", &format!("def gone(): pass\n{listed}"))],
        &[("x/__init__.py", listed)],
    );
    let package = sandbox.json(&format!("{sides} --api"));
    assert_eq!(package["api_undeclared"], serde_json::json!(["x.gone"]));
}

#[test]
fn a_crate_is_read_through_its_modules_and_re_exports() {
    let old = crate_file(
        "x",
        "1.0.0",
        &[(
            "src/lib.rs",
            "pub struct A;\nimpl A { pub fn gone(&self) {} fn own() {} }\npub mod m { pub mod n { pub fn f() {} } }\n",
        )],
    );
    let new = crate_file(
        "x",
        "2.0.0",
        &[
            (
                "src/lib.rs",
                "mod inner;\npub use inner::A;\npub mod m { #[path = \"other.rs\"] pub mod n; }\n",
            ),
            ("src/inner.rs", "pub struct A;\n"),
            ("src/m/other.rs", "pub fn f(a: u8) {}\n"),
        ],
    );
    let (sandbox, sides) = packed([old, new], "crate");
    sandbox
        .run(&format!("{sides} --api"))
        .prints(&["Names that macros make"])
        .omits(&["@@", "compatible"]);
    assert_eq!(
        changes((sandbox, sides)),
        [
            "!removed x::A::gone: function",
            "!changed x::m::n::f: required parameter a added"
        ]
    );
}

#[test]
fn uses_in_the_project_come_first_and_a_doubtful_one_says_so() {
    let (sandbox, sides) = wheels(
        &[(
            "x.py",
            "def aaa(): pass\ndef used(): pass\nclass C:\n    def rare_method(self): pass\n",
        )],
        &[("x.py", "class C: pass\n")],
    );
    sandbox.write(
        "app/main.py",
        "import x as y\ny.used()\nthing.rare_method()\n",
    );
    sandbox.write("app/.gitignore", "built.py\n");
    for skipped in ["app/built.py", "app/env/lib/site-packages/z.py"] {
        sandbox.write(skipped, "from x import aaa\n");
    }
    let ran = sandbox
        .run(&format!("{sides} --api --project app"))
        .prints(&[
            "Breaks your project in 1 place; 1 more place to check",
            "breaks main.py:2  y.used()",
            "could not tell main.py:3",
        ])
        .omits(&["built.py", "z.py"]);
    assert!(ran.out.find("x.used") < ran.out.find("x.aaa"));
    sandbox
        .run(&format!("{sides} --project nowhere"))
        .fails_with(&["no such folder"]);
}

#[test]
fn only_new_advisory_numbers_are_shown() {
    let old = "Fixed CVE-2020-1111\n";
    Sandbox::with(
        &[("CHANGELOG.md", old)],
        &[("CHANGELOG.md", &format!("Fixed GHSA-aaaa-bbbb-cccc\n{old}"))],
    )
    .run("old new --stat")
    .prints(&["GHSA-aaaa-bbbb-cccc"])
    .omits(&["CVE-2020-1111"]);
}

#[test]
fn items_of_an_included_file_are_the_modules_own() {
    let sandbox = Sandbox::new();
    let both = "pub fn kept() {}\npub fn gone() {}\n";
    sandbox.write(
        "a-1.0.0.crate",
        crate_file(
            "a",
            "1.0.0",
            &[("src/lib.rs", &format!("{both}pub mod made {{ {both} }}"))],
        ),
    );
    let root =
        r#"include!("real.rs"); pub mod made { include!(concat!(env!("OUT_DIR"), "/x.rs")); }"#;
    sandbox.write(
        "a-2.0.0.crate",
        crate_file(
            "a",
            "2.0.0",
            &[("src/lib.rs", root), ("src/real.rs", "pub fn kept() {}\n")],
        ),
    );
    sandbox
        .run("a-1.0.0.crate a-2.0.0.crate --api")
        .ok()
        .prints(&["removed  a::gone"])
        .omits(&["removed  a::kept", "removed  a::made"]);
}

#[test]
fn members_of_what_moved_to_another_crate_are_not_called_removed_and_a_promised_trait_counts() {
    let sandbox = Sandbox::new();
    let old = "pub trait Parser { fn parse(); }\npub fn many() -> impl FnMut() {}\npub fn all() -> impl Iterator {}\n";
    let new = "pub use other::Parser;\npub fn many() -> impl Parser {}\npub fn all() -> Items {}\n";
    sandbox.write(
        "a-1.0.0.crate",
        crate_file("a", "1.0.0", &[("src/lib.rs", old)]),
    );
    sandbox.write(
        "a-2.0.0.crate",
        crate_file("a", "2.0.0", &[("src/lib.rs", new)]),
    );
    sandbox
        .run("a-1.0.0.crate a-2.0.0.crate --api")
        .ok()
        .prints(&[
            "1 breaking change",
            "a::many  returns another type",
            "unsure   a::Parser::parse",
        ]);
}

#[test]
fn a_name_that_may_be_made_at_run_time_is_listed_only_where_the_project_uses_it() {
    let sandbox = Sandbox::new();
    let holder = "from a.real import Real\nclass Holder:\n    made = Real\n";
    for (version, init, real) in [
        (
            "1.0",
            "def used(): pass\ndef idle(): pass\n",
            "class Real:\n    def get(self, x=_A):  pass\n",
        ),
        (
            "2.0",
            "__getattr__ = migration()\n",
            "class Real:\n    def get(self,  # why\n y, x=_B): pass\n",
        ),
    ] {
        sandbox.write(
            &format!("a-{version}-py3-none-any.whl"),
            wheel(
                "a",
                version,
                &[
                    (
                        "a/__init__.py",
                        &format!("{init}class Holder:\n    from a.real import Real as made\n"),
                    ),
                    ("a/b.py", holder),
                    ("a/real.py", real),
                ],
            ),
        );
    }
    sandbox.write(
        "app/main.py",
        "import os\nfrom a import used\nfrom a.real import Real\nos.environ.get('x')\n",
    );
    sandbox
        .run("a-1.0-py3-none-any.whl a-2.0-py3-none-any.whl --api --project app")
        .ok()
        .prints(&[
            "a.used  no longer declared",
            "main.py:2",
            "changed  a.real.Real.get",
        ])
        .omits(&["removed", "changed  a.idle", "main.py:4", "# why"]);
}

#[test]
fn calling_a_module_uses_its_default_however_it_was_required() {
    let sandbox = Sandbox::new();
    let chooser = "if (dev) { module.exports = require('./a.js'); } else { module.exports = require('./a.js'); }";
    sandbox.write(
        "old.tgz",
        npm_tarball(
            "g",
            "1.0.0",
            "",
            &[
                ("index.js", chooser),
                ("a.js", "module.exports = function g() {};\n"),
            ],
        ),
    );
    sandbox.write(
        "new.tgz",
        npm_tarball(
            "g",
            "2.0.0",
            "",
            &[("index.js", "exports.g = function () {};\n")],
        ),
    );
    sandbox.write("app/a.js", "let g;\ng = require('g');\ng('*');\n");
    sandbox
        .run("old.tgz new.tgz --api --project app")
        .ok()
        .prints(&["removed  g.default", "a.js:3"]);
}

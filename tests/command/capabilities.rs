//! The places where a release newly uses something.

use crate::support::*;

/// Each as `kind path:line name`.
fn capabilities(old: Files, new: Files) -> Vec<String> {
    let package = Sandbox::with(old, new).json("old new");
    let describe = |found: &serde_json::Value| {
        let [kind, path, name] = ["kind", "path", "name"].map(|key| found[key].as_str().unwrap());
        format!("{kind} {path}:{} {name}", found["line"])
    };
    package["capabilities"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn each_kind_is_listed_by_its_resolved_name() {
    let new: Files = &[
        (
            "a.py",
            "from subprocess import run as go\ngo(command)\neval(text)\nos.remove(path)\nos.getenv('HOME')\nctypes.CDLL(path)\n",
        ),
        ("b.js", "fetch(url);\n"),
        ("c.rs", "fn f() {\n    unsafe { g() }\n}\n"),
        ("d.go", "exec.Command(name)\n"),
    ];
    assert_eq!(
        capabilities(&[], new),
        [
            "network b.js:1 fetch",
            "process a.py:2 subprocess.run",
            "process d.go:1 exec.Command",
            "eval a.py:3 eval",
            "files a.py:4 os.remove",
            "environment a.py:5 os.getenv[HOME]",
            "native a.py:6 ctypes.CDLL",
            "unsafe c.rs:2 unsafe block",
        ]
    );
}

#[test]
fn of_several_calls_only_the_added_one_is_new() {
    let old: Files = &[("a.py", "os.system(one)\npause()\nos.system(two)\n")];
    let new: Files = &[(
        "a.py",
        "os.system(two)\nos.system(three)\npause()\nos.system(\n    one,\n)\n",
    )];
    assert_eq!(capabilities(old, new).len(), 1);
    let new: Files = &[(
        "a.py",
        "os.system(zero)\nos.system(one)\npause()\nos.system(other)\n",
    )];
    assert_eq!(capabilities(old, new), ["process a.py:1 os.system"]);
}

#[test]
fn moved_code_is_not_new_unless_it_could_not_run_before() {
    let call = "os.system(command)\n";
    let moved_from = |path, text| {
        capabilities(
            &[(path, text), ("b.py", "\n")],
            &[(path, "\n"), ("b.py", call)],
        )
    };
    assert_eq!(moved_from("a.py", call), NOTHING);
    for (path, text) in [
        ("a.py", "os.system(other)\n"),
        ("a.py", "'''\nos.system(command)\n'''\n"),
        ("tests/a.py", call),
    ] {
        assert_eq!(
            moved_from(path, text),
            ["process b.py:1 os.system"],
            "{text}"
        );
    }
}

#[test]
fn tests_and_comments_have_none() {
    assert_eq!(
        capabilities(
            &[],
            &[
                ("tests/a.py", "os.system(x)\n"),
                ("a.py", "# os.system(x)\n")
            ]
        ),
        NOTHING
    );
}

fn with_two_processes() -> Sandbox {
    Sandbox::with(
        &[("a.py", "import os\n")],
        &[
            ("a.py", "import os\nos.system(one)\n\nos.popen(two)\n"),
            ("b.txt", "b\n"),
        ],
    )
}

#[test]
fn every_report_lists_them_and_no_gate_trips() {
    let sandbox = with_two_processes();
    sandbox
        .run("old new --fail-on low")
        .ok()
        .prints(&["New capabilities (2)", "process (2)", "a.py:4  os.popen"])
        .omits(&["Findings"]);
    sandbox
        .run("old new --format markdown")
        .ok()
        .prints(&["New capabilities", "`a.py:2`: `os.system`"]);
    sandbox
        .run("old new --exclude a.py")
        .ok()
        .omits(&["capabilities"]);
}

#[test]
fn enter_goes_through_the_places() {
    let sandbox = with_two_processes();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("os.system, os.popen")
        .click("2 places")
        .sees("New capabilities: process")
        .click("a.py:4")
        .sees("os.popen(two)");
}

#[test]
fn code_that_leaves_a_comment_between_two_functions_is_new() {
    let old = "function a() {\n/*\n}\nfetch(u);\nfunction b() {\n*/\n}\n";
    let new = "function a() {\n1\n}\nfetch(u);\nfunction b() {\n2\n}\n";
    assert_eq!(
        capabilities(&[("a.js", old)], &[("a.js", new)]),
        ["network a.js:4 fetch"]
    );
}

#[test]
fn an_old_use_is_known_whatever_functions_stand_around_it() {
    let javascript = "function name() {\n  return 'child_process';\n}\nfunction idle(é) {\n  return é + 1;\n}\nrequire(name()).exec(a);\nfetch(u);\n";
    let python = "def name():\n    return 'os'\ndef idle(é):\n    return é + 1\n__import__(name()).system(a)\neval(u)\n";
    let rust = "fn idle(a: u8) -> u8 {\n    a + 1\n}\nfn f() {\n    unsafe { g() }\n}\n";
    for (path, text, added, gained) in [
        ("a.js", javascript, "eval(b);\n", "eval a.js:9 eval"),
        ("a.py", python, "exec(b)\n", "eval a.py:7 exec"),
        (
            "a.rs",
            rust,
            "fn h() { std::env::vars(); }\n",
            "environment a.rs:7 std::env::vars",
        ),
    ] {
        assert_eq!(
            capabilities(&[(path, text)], &[(path, &format!("{text}{added}"))]),
            [gained]
        );
    }
}

//! Changes that no line shows are stated in every format.

use super::NOTHING;
use crate::support::*;

const FORMATS: [&str; 5] = [
    "",
    "--stat",
    "--format json",
    "--format markdown",
    "--name-only",
];

#[track_caller]
fn states(sandbox: &Sandbox, arguments: &str, words: &str) {
    for format in FORMATS {
        let ran = sandbox.run(&format!("{arguments} {format}")).ok();
        assert!((ran.out + &ran.err).contains(words), "{format}");
    }
}

#[test]
fn privileges_are_stated_and_only_setuid_is_a_finding() {
    let after = |mode: &str| {
        let sandbox = Sandbox::with(
            &[("a.txt", "1\n"), ("b.txt", "1\n")],
            &[("a.txt", "1\n"), ("b.txt", "2\n")],
        );
        sandbox.shell(&format!("chmod 644 */*.txt; chmod {mode} new/a.txt; tar cf old.tar -C old .; tar cf new.tar -C new .")).ok();
        sandbox
    };
    for (mode, words, findings) in [
        ("666", "world-writable", 0),
        ("4644", "setuid", 1),
        ("2644", "setgid", 1),
    ] {
        let sandbox = after(mode);
        states(
            &sandbox,
            "old.tar new.tar",
            &format!("permissions ordinary → {words}"),
        );
        assert_eq!(sandbox.findings("old new").len(), findings);
        let patched = sandbox
            .shell("bumpdiff old new --format patch >p; git -C old apply ../p; diff -r old new")
            .ok();
        assert!(patched.err.contains(words));
    }
    after("664").run("old new").ok().omits(&["a.txt"]);
}

#[test]
fn a_root_folder_that_changes_by_more_than_a_version_is_stated() {
    let roots = |old: &str, new: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("old.zip", zip(&[(&format!("{old}a.py"), "x\n")]));
        sandbox.write("new.zip", zip(&[(&format!("{new}a.py"), "x\n")]));
        sandbox
    };
    states(
        &roots("lib-1.0/", "other-1.1/"),
        "old.zip new.zip",
        "from lib-1.0/ to other-1.1/",
    );
    roots("", "lib/")
        .run("old.zip new.zip --exit-code")
        .exits(1)
        .prints(&["from none to lib/"])
        .omits(&["No differences"]);
    assert_eq!(
        roots("My-Lib-1.0/", "my_lib-v1.1.0rc1/").findings("old.zip new.zip"),
        NOTHING
    );
}

#[test]
fn ignored_white_space_is_counted() {
    let sandbox = Sandbox::with(
        &[("a.py", " a\n b\nc\nd\n"), ("b.py", "1\n")],
        &[("a.py", "a\nb\nc\r\ne\n"), ("b.py", "2\n")],
    );
    states(&sandbox, "old new -w", "being ignored, in 3 more lines");
    states(
        &sandbox,
        "old new --ignore-cr-at-eol",
        "being ignored, in 1 more line",
    );
    sandbox
        .run("old new -w --include b.py")
        .ok()
        .omits(&["ignored"]);
}

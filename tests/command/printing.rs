use serde_json::json;

use crate::support::*;

#[test]
fn the_demo_reads_well_in_every_layout() {
    let sandbox = demo();
    insta::assert_snapshot!("plain", sandbox.run("old new").ok().out);
    insta::assert_snapshot!("folded", sandbox.run("old new --fold -n").ok().out);
    insta::assert_snapshot!(
        "side_by_side",
        sandbox
            .run("old new -y --width 100 --file index.js")
            .ok()
            .out
            .replace(" \n", "·\n")
    );
    insta::assert_snapshot!(
        "markdown",
        sandbox.run("old new --format markdown").ok().out
    );
}

#[test]
fn json_has_the_documented_keys() {
    let package = Sandbox::with(
        &[("a.py", "a = 1\n"), ("same", "")],
        &[("a.py", "a = 2\n"), ("same", "")],
    )
    .json("old new");
    assert_eq!(package["status"], "changed");
    assert_eq!(
        package["totals"],
        json!({ "files": 1, "added": 1, "removed": 1, "unchanged": 1, "excluded": 0, "folded": 0, "set_aside": 0 })
    );
    let hunk = json!({ "old_start": 1, "old_lines": 1, "new_start": 1, "new_lines": 1, "section": "", "lines": ["-a = 1", "+a = 2"] });
    let file = json!({
        "status": "changed", "old_path": "a.py", "new_path": "a.py", "old_mode": "100644", "new_mode": "100644", "old_size": 6,
        "new_size": 6, "binary": false, "error": null, "added": 1, "removed": 1, "folded": 0, "set_aside": 0, "kind": "source", "view": "raw", "reviewed": false, "facts": [], "hunks": [hunk],
    });
    assert_eq!(package["files"], json!([file]));
}

#[test]
fn git_rebuilds_the_new_tree_from_the_patch() {
    let text = numbered_lines(30);
    let edited = text.replace("line 9\n", "nine\r\n");
    let sandbox = Sandbox::with(
        &[
            ("moved", &text),
            ("same", "s\n"),
            ("gone", "g"),
            ("mode", "m\n"),
            ("to-link", "t\n"),
            ("gone-empty", ""),
            ("a b", "1\n"),
        ],
        &[
            ("dir/moved", &edited),
            ("same too", "s\n"),
            ("né\"w\t", "\x1b[0m"),
            ("mode", "m\n"),
            ("empty", ""),
            ("a b", "2"),
        ],
    );
    for (name, content) in [
        ("old/bin", &b"\0\x01"[..]),
        ("new/bin", &[0xfe; 300]),
        ("new/x.gz", &gzip(b"text\n")),
        ("new/latin", b"caf\xe9\n"),
    ] {
        sandbox.write(name, content);
    }
    sandbox.shell("chmod +x new/mode; ln -s mode new/to-link; bumpdiff old new --format patch > patch; cp -a old tree; (cd tree; git apply ../patch)").ok();
    sandbox
        .shell(
            "diff -r --no-dereference tree new; test -x tree/mode; (cd tree; git apply -R ../patch); diff -r tree old",
        )
        .ok();
    sandbox
        .run("old new")
        .ok()
        .prints(&["mode 100644 → 100755", "mode 100644 → 120000"]);
}

#[test]
fn package_text_stays_text_in_every_output() {
    let nasty = "\x1b]0;x\x07\u{9b}\u{202e}\u{200b}";
    let sandbox = Sandbox::new();
    let fields = ",\"scripts\": {\"install\": \"\\u001b[2J `@team` <b>\"}";
    sandbox.write(
        "new.tgz",
        npm_tarball(
            "a\\u001b[1m",
            "1.0.0\\n",
            fields,
            &[(&format!("{nasty}\n.js"), nasty)],
        ),
    );
    for flags in [
        "",
        "-y",
        "--name-only",
        "--fold",
        "--format json",
        "--format markdown",
        "--file \x1b[1m",
    ] {
        let ran = sandbox.run(&format!("/dev/null new.tgz {flags}"));
        assert!(
            !(ran.out + &ran.err).contains(['\x1b', '\x07', '\u{9b}', '\u{202e}', '\u{200b}']),
            "{flags}"
        );
    }
    sandbox
        .run("/dev/null new.tgz")
        .ok()
        .prints(&["+<ESC>]0;x<U+0007><U+009B><U+202E><U+200B>"]);
    sandbox
        .run("/dev/null new.tgz --format markdown")
        .ok()
        .prints(&["`` + install <ESC>[2J `@team` <b> ``"]);
    assert_eq!(
        sandbox.json("/dev/null new.tgz")["files"][0]["hunks"][0]["lines"][0],
        format!("+{nasty}")
    );
    assert!(
        sandbox
            .run("/dev/null new.tgz --format patch")
            .ok()
            .bytes
            .contains(&0x1b)
    );
}

#[test]
fn what_is_left_out_is_counted_and_hides_no_finding() {
    let sandbox = demo();
    let ran = sandbox
        .run("old new --exclude *.json --exclude scripts --fail-on high")
        .exits(1);
    ran.prints(&[
        "install-hook",
        "Files changed (4)",
        "2 changed files left out",
    ])
    .omits(&["hello.js ADDED"]);
    let names = sandbox.run("old new --include src/ --name-only").ok();
    assert_eq!(names.out, "src/format.js\nsrc/index.js\nsrc/units.js\n");
    assert!(names.err.contains("3 changed files left out"));
}

#[test]
fn a_file_is_found_by_any_of_its_names() {
    let sandbox = Sandbox::new();
    let text = numbered_lines(9);
    sandbox.write(
        "old.tgz",
        npm_tarball(
            "x",
            "1.0.0",
            "",
            &[("a/i.js", "1"), ("b/i.js", "1"), ("was.js", &text)],
        ),
    );
    sandbox.write(
        "new.tgz",
        npm_tarball(
            "x",
            "1.0.0",
            "",
            &[("a/i.js", "2"), ("b/i.js", "2"), ("c/is.js", &text)],
        ),
    );
    for name in ["c/is.js", "package/c/is.js", "is.js:3", "was.js"] {
        assert_eq!(
            sandbox
                .run(&format!("old.tgz new.tgz --name-only --file {name}"))
                .ok()
                .out,
            "c/is.js\n"
        );
    }
    sandbox
        .run("old.tgz new.tgz --file i.js")
        .fails_with(&["a/i.js", "b/i.js"]);
    sandbox
        .run("old.tgz new.tgz --file package.json --exit-code")
        .ok()
        .prints(&["package.json is unchanged"]);
}

#[test]
fn white_space_can_be_ignored_but_not_silently() {
    let sandbox = Sandbox::with(&[("a", "f(a,b)\n")], &[("a", "f( a, b )\n")]);
    sandbox
        .run("old new -w")
        .ok()
        .prints(&["a +0 -0", "only white space changed"])
        .omits(&["@@"]);
}

#[test]
fn exit_codes_and_closed_pipes() {
    let sandbox = Sandbox::with(&[], &[("a", &numbered_lines(100_000))]);
    sandbox.run("old new --exit-code").exits(1);
    sandbox
        .run("new new --exit-code")
        .ok()
        .prints(&["identical"]);
    sandbox.run("old new --fail-on low").ok();
    assert_eq!(sandbox.shell("bumpdiff old new | head -1").ok().err, "");
}

#[test]
fn colour_is_given_only_when_asked_for_and_changes_no_text() {
    let mut sandbox = demo();
    let plain = sandbox.run("old new").ok().omits(&["\x1b"]).out;
    let codes = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    assert_eq!(
        codes.replace_all(
            &sandbox
                .run("old new --color always")
                .ok()
                .prints(&["38;2;"])
                .out,
            ""
        ),
        plain
    );
    sandbox.set("COLORTERM", "");
    sandbox
        .run("old new --color always")
        .ok()
        .prints(&["38;5;"])
        .omits(&["38;2;"]);
    sandbox.set("TERM", "linux");
    sandbox
        .run("old new --color always")
        .ok()
        .prints(&["\x1b[0;32m"])
        .omits(&["38;5;"]);
}

#[test]
fn the_program_describes_itself() {
    let sandbox = Sandbox::new();
    for (flag, text) in [
        ("--help", "Examples:"),
        ("--man", ".TH bumpdiff"),
        ("--completions zsh", "--fail-on"),
        ("--list-themes", "light-colour-blind"),
        ("--acknowledgements", "Copyright"),
    ] {
        sandbox.run(flag).ok().prints(&[text]);
    }
}

#[test]
fn the_short_help_fits_a_screen_and_names_only_real_flags() {
    let sandbox = Sandbox::new();
    let short = sandbox.run("-h").ok().out;
    assert!(short.lines().count() < 24 && short.lines().all(|line| line.len() <= 80));
    let whole = sandbox.run("--help").ok().out;
    let words = short.split([' ', ',', '\n']);
    for flag in words.filter(|word| word.starts_with("--")) {
        assert!(whole.contains(&format!(" {flag}")), "{flag}");
    }
}

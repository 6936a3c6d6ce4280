//! What can run is shown as text, and what newly can is inspected as new.

use super::{NOTHING, npm_upgrade};
use crate::support::*;

const RUNS_BLOB: &str = "exec(base64.b64decode(marker))\n";

fn added(name: &str, content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with(&[], &[]);
    sandbox.write(&format!("new/{name}"), content);
    sandbox
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn odd_bytes_hide_no_script() {
    let odd = b"\0\0\0\x02\xfe";
    for (name, start) in [
        ("a.js", "/* "),
        ("a.rb", "x = '"),
        ("tool", "#!/bin/sh\n# "),
        ("a.sh", ""),
    ] {
        let content = [start.as_bytes(), odd, b"\nrun marker\n"].concat();
        let sandbox = added(name, content);
        sandbox
            .run("old new")
            .ok()
            .prints(&["+run marker", "4 control bytes"]);
        sandbox
            .shell(
                "bumpdiff old new --format patch >p; cat p; git -C old apply ../p; diff -r old new",
            )
            .ok()
            .prints(&["+run marker"]);
    }
    added("a.dat", [odd, &b"\nrun marker\n"[..]].concat())
        .run("old new")
        .ok()
        .omits(&["marker"]);
}

#[test]
fn a_real_binary_under_a_scripts_name_stays_binary() {
    let image = added(
        "a.js",
        [
            &b"\x89PNG\r\n\x1a\n\0\0\0\rtEXtmade with a program of a long name"[..],
            &[1, 0, 0xfe].repeat(20),
        ]
        .concat(),
    );
    image.run("old new").ok().prints(&["binary, "]);
    assert_eq!(image.findings("old new"), ["medium not-inspected a.js"]);

    let installer = added(
        "a.sh",
        [
            &b"#!/bin/sh\nunpack marker\n"[..],
            &[1, 0, 0xfe].repeat(200),
        ]
        .concat(),
    );
    installer
        .run("old new")
        .ok()
        .prints(&["+unpack marker", "medium  not-inspected"]);
}

#[test]
fn a_bom_hides_no_line_from_a_shell() {
    added("a.bash", b"\xfe\xff\nrun marker \n")
        .run("old new")
        .ok()
        .prints(&["+run marker"]);
    added("a.ps1", utf16("echo 'ありがとうございます、世界'\n"))
        .run("old new")
        .ok()
        .prints(&["+echo 'ありがとう"]);
    added("a.py", utf16("name = 'café'\n"))
        .run("old new")
        .ok()
        .prints(&["+name = 'café'"]);
}

#[test]
fn a_script_is_not_gunzipped() {
    let packed = gzip(b"harmless\n");
    let content = [
        b"\x1f\x8b\x08\x08\0\0\0\0\0\x03\nrun marker\n\0",
        &packed[10..],
    ]
    .concat();
    added("a.sh", &content)
        .run("old new")
        .ok()
        .prints(&["+run marker"]);
    added("a.sh.gz", &content)
        .run("old new")
        .ok()
        .prints(&["+harmless"]);
}

#[test]
fn what_a_hook_runs_is_text_under_any_name() {
    let sandbox = Sandbox::new();
    let manifest = br#"{"scripts": {"install": "sh ./lib/../step.dat"}}"#;
    for (name, word) in [("old.tgz", "before"), ("new.tgz", "marker")] {
        let step = [b"\0\0\0\xfe\necho ", word.as_bytes(), b"\n"].concat();
        sandbox.write(
            name,
            gzip(&tar(&[
                ("package/package.json", &manifest[..]),
                ("package/step.dat", &step),
            ])),
        );
    }
    sandbox
        .run("old.tgz new.tgz")
        .ok()
        .prints(&["+echo marker", "changed-hook  step.dat:2"]);
}

#[test]
fn a_file_that_becomes_code_is_new() {
    let moved = |old, new| Sandbox::with(&[(old, RUNS_BLOB)], &[(new, RUNS_BLOB)]);
    for old in ["notes.txt", "tests/a.py", "a.js"] {
        let sandbox = moved(old, "a.py");
        assert_eq!(sandbox.findings("old new"), ["high encoded-payload a.py:1"]);
        sandbox
            .run("old new --fold -w")
            .ok()
            .prints(&["RENAMED", "+exec("]);
        sandbox
            .shell("bumpdiff old new --format patch >p; git -C old apply ../p; diff -r old new")
            .ok();
    }
    assert_eq!(moved("b.py", "a.py").findings("old new"), NOTHING);
    assert_eq!(moved("a.py", "a.txt").findings("old new"), NOTHING);

    let lines = numbered_lines(20).replace(' ', " = ");
    let edited = Sandbox::with(
        &[("a.txt", &format!("{RUNS_BLOB}{lines}"))],
        &[("a.py", &format!("{RUNS_BLOB}{lines}more\n"))],
    );
    assert_eq!(edited.findings("old new"), ["high encoded-payload a.py:1"]);
}

#[test]
fn an_unchanged_file_that_becomes_an_entry_point_is_new() {
    let exported = |name: &str| {
        let files = [(name, "eval(atob(marker))\n")];
        npm_upgrade(("", &files), (&format!(",\"main\": \"{name}\""), &files))
    };
    assert_eq!(exported("test/a.js")[0], "high encoded-payload test/a.js:1");
    assert_eq!(exported("table.dat")[0], "high encoded-payload table.dat:1");
    assert_eq!(
        exported("lib/a.js"),
        ["low entry-point-change package.json:3"]
    );
}

#[test]
fn text_is_shown_when_the_other_side_is_binary() {
    let sandbox = Sandbox::with(&[("a.py", "\0\0\0\0")], &[("a.py", RUNS_BLOB)]);
    sandbox
        .run("old new")
        .ok()
        .prints(&["binary → text", "+exec(", "encoded-payload"])
        .omits(&["not-inspected"]);
    sandbox.run("new old").ok().prints(&[
        "text → binary",
        "only the old side is shown",
        "-exec(",
        "medium  not-inspected",
    ]);
    sandbox
        .shell("bumpdiff old new --format patch >p; git -C old apply ../p; diff -r old new")
        .ok();
}

#[test]
fn python_names_count_as_python_reads_them() {
    let findings = |name, code: &str| added(name, code).findings("old new");
    assert_eq!(
        findings("a.py", "ｅｘ𝐞c(base64.b64decode(marker))\n"),
        ["high encoded-payload a.py:1"]
    );
    assert_eq!(
        findings("a.py", "xᵢ = ℓ * 2  # ｅｘｅｃ(base64.b64decode(marker))\n"),
        NOTHING
    );
}

#[test]
fn a_signature_hides_no_readable_script() {
    let after = |start: &[u8]| {
        added(
            "a.sh",
            [start, b"\nrun the marker now\n#\0\0\0\xff"].concat(),
        )
        .run("old new")
        .ok()
    };
    for start in [&b"GIF89a=1"[..], b"RIFF=1", b"MZ=1", b"\x89PNG\r\n\x1a\n"] {
        after(start).prints(&["+run the marker"]);
    }
    after(b"\x7fELF\x02\x01\x01\0 and the many long names of its symbols")
        .prints(&["a new ELF executable ("])
        .omits(&["marker"]);
}

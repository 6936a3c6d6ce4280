//! Whatever was not read is a finding.

use super::NOTHING;
use crate::support::*;

#[test]
fn binary_data_is_one_low_row() {
    let sandbox = Sandbox::with(&[("gone.mo", "\0\0\0\0gone")], &[]);
    for index in 0..30 {
        sandbox.write(&format!("new/{index}.mo"), [0, 0, 0, index]);
    }
    sandbox
        .run("old new --stat --fail-on medium")
        .ok()
        .prints(&[
            "low     not-inspected",
            "This and 29 more files are binary data",
        ]);
}

#[test]
fn an_inner_archive_that_cannot_be_opened_is_a_finding() {
    let inner = gzip(&tar(&[("a.py", "x\n")]));
    for content in [
        inner[..inner.len() / 2].to_vec(),
        gzip(&inner),
        gzip(&zip(&[("a.py", "x\n")])),
    ] {
        let sandbox = Sandbox::with(&[], &[]);
        sandbox.write("new/inner", content);
        sandbox
            .run("old new")
            .ok()
            .prints(&["not-inspected  inner  This archive"]);
    }
}

#[test]
fn a_record_that_hides_something_does_not_fold() {
    let with_rows = |rows: &[u8]| {
        let sandbox = Sandbox::new();
        let own = b"x-1.dist-info/RECORD,,\n";
        sandbox.write("old.whl", zip(&[("x-1.dist-info/RECORD", own)]));
        sandbox.write(
            "new.whl",
            zip(&[("x-1.dist-info/RECORD", [own, rows].concat())]),
        );
        let findings = sandbox.findings("old.whl new.whl");
        assert_eq!(
            sandbox
                .run("old.whl new.whl --fold")
                .out
                .contains("it agrees"),
            findings.is_empty()
        );
        findings
    };
    assert_eq!(
        with_rows(b"x/,,\nx-1.dist-info,,\nx/__pycache__/a.cpython-311.pyc,,\n\n"),
        NOTHING
    );
    assert_eq!(
        with_rows(b"other/__init__.py,,\n"),
        ["medium record-mismatch other/__init__.py"]
    );
    assert_eq!(
        with_rows(b"../a.pyc,,\n"),
        ["high record-mismatch ../a.pyc"]
    );
    assert_eq!(
        with_rows(b"no row\n"),
        ["high record-mismatch x-1.dist-info/RECORD:2"]
    );
    assert_eq!(
        with_rows(b"\0\0\0\0\xfe")[0],
        "high record-mismatch x-1.dist-info/RECORD"
    );
}

#[test]
fn gzipped_members_count_towards_the_unpack_limit() {
    let sandbox = Sandbox::new();
    let member = gzip(&b"a\n".repeat(50_000));
    let names: Vec<String> = (0..20).map(|index| format!("{index}.gz")).collect();
    let members: Vec<_> = names.iter().map(|name| (name.as_str(), &member)).collect();
    sandbox.write("new.tar", tar(&members));
    sandbox
        .run("/dev/null new.tar --stat --max-unpacked 3M")
        .ok()
        .prints(&["+1000000 -0"]);
    // None is opened, so that the order of work does not show.
    sandbox
        .run("/dev/null new.tar --stat --max-unpacked 1M")
        .fails_with(&["--max-unpacked", "19 files"])
        .prints(&["(20)  +0 -0"]);
}

#[test]
fn an_unusable_temporary_folder_is_named() {
    let mut sandbox = Sandbox::new();
    sandbox.set("TMPDIR", sandbox.path("absent"));
    sandbox
        .shell("bumpdiff /dev/null <(head -c 110000000 /dev/zero)")
        .fails_with(&["absent cannot be used: it does not exist", "TMPDIR"]);
    sandbox.shell("bumpdiff /dev/null <(echo small)").ok();
}

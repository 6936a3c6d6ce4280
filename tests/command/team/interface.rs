use super::*;

const ESCAPE: &str = "\x1b[27u";

#[test]
fn an_upgrade_is_signed_off_from_the_first_key_to_the_gate() {
    let project = Project::new();
    let mut terminal = project.sandbox.open("");
    terminal
        .sees("the uncommitted change")
        .press("\t")
        .sees("0 of 7 approved")
        .loses("to go")
        .is_on("deep");
    terminal
        .press("\r")
        .sees("needed by web")
        .press("cits script is inert\r")
        .press("A")
        .sees("accept the findings: 1 high")
        .press("read it\r");
    terminal
        .sees("1 of 7 approved")
        .loses("Potentially problematic")
        .sees("✓ deep")
        .is_on("web");
    terminal
        .press("f")
        .sees("[not approved]")
        .loses("deep")
        .press("\x01")
        .sees("Approve 6 packages")
        .press("\r")
        .sees("Say why")
        .press("routine\r")
        .sees("7 of 7 approved");
    assert!(terminal.press("q").ends().success());

    assert!(
        read(&project.sandbox, "bumpdiff-approvals.toml")
            .contains("the package: its script is inert")
    );
    let gate = "--format markdown --stat --fail-on low --require-approval --approvals bumpdiff-approvals.toml";
    project.run(gate).ok().prints(&[
        "approved by Ada",
        "`deep`, the package: its script is inert",
    ]);
}

#[test]
fn the_table_opens_variants_searches_and_sorts_at_80_columns() {
    let project = Project::new();
    let mut terminal = project.sandbox.open("--lock");
    terminal
        .resize(80, 30)
        .sees("7 packages")
        .press("\t")
        .loses("to go")
        .is_on("1 high")
        .sees("1.0.0 → 2.0.0");
    terminal
        .press("/@tool\r")
        .is_on("▸ @tool/* (3)")
        .press("\r")
        .sees("@tool/linux-x64")
        .press("jh")
        .loses("@tool/linux-x64");
    terminal
        .press(ESCAPE)
        .sees("fresh")
        .press("s")
        .sees("[by name]")
        .is_on("@tool/*");
    terminal
        .press("/web\r")
        .is_on("web")
        .press("d")
        .sees("[with web]")
        .sees("3 of 7");
    terminal
        .press("?")
        .sees("next filter")
        .loses("next hunk")
        .press(ESCAPE)
        .loses("next filter");
    terminal
        .is_on("web")
        .press("\r")
        // The rows below move when the findings arrive.
        .sees("runtime dependency: fresh")
        .click("⏎ opens it")
        .sees("fresh (nothing) → 2.0.0");
}

#[test]
fn notes_go_on_ranges_sides_and_files_and_are_exported_in_order() {
    let sandbox = Sandbox::with(
        &[("a.txt", "one\ntwo\nthree\n")],
        &[("a.txt", "one\ntwo!\nthree\n")],
    );
    let mut terminal = sandbox.open("old new --file a.txt");
    terminal
        .is_on("two!")
        .press("vjcfirst\x1b\rsecond")
        .sees("Note on lines 2-3")
        .press("\r")
        .sees("on lines 2-3: first");
    terminal
        .press("gjcwas\t")
        .sees("Note on old line 2: was")
        .press("\r");
    terminal
        .press("gc\t\t")
        .sees("Note on the file")
        .press("whole\r")
        .sees("* whole");
    assert!(terminal.press("q").ends().success());

    let notes = sandbox.json("old new")["notes"].clone();
    let expected = json!([
        { "path": "a.txt", "side": null, "line": null, "end_line": null, "text": "whole", "quote": [] },
        { "path": "a.txt", "side": "old", "line": 2, "end_line": 2, "text": "was", "quote": ["two"] },
        { "path": "a.txt", "side": "new", "line": 2, "end_line": 3, "text": "first\nsecond", "quote": ["two!", "three"] },
    ]);
    assert_eq!(notes, expected);
    sandbox
        .run("old new --format markdown")
        .prints(&["- new side of `a.txt:2-3`: first  \n  second\n  > `two!`"]);
}

#[test]
fn a_review_reopens_where_it_stopped_and_tells_of_other_notes() {
    let sandbox = Sandbox::new();
    for version in ["1.0.0", "2.0.0", "3.0.0"] {
        sandbox.write(
            version,
            npm_tarball(
                "x",
                version,
                "",
                &[("a.txt", &format!("{}{version}\n", numbered_lines(50)))],
            ),
        );
    }
    let mut terminal = sandbox.open("./1.0.0 ./2.0.0 --file a.txt:20");
    assert!(
        terminal
            .is_on("line 20")
            .press("codd\r")
            .sees("* odd")
            .press("q")
            .ends()
            .success()
    );
    sandbox
        .open("./1.0.0 ./2.0.0")
        .sees("Back where you stopped")
        .is_on("line 20");
    sandbox
        .open("./2.0.0 ./3.0.0")
        .sees("1 note from other versions")
        .sees("x 1.0.0 → 2.0.0, a.txt  odd");
}

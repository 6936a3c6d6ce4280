//! The interface, through a pseudo-terminal.

use crate::fetching::stocked;
use crate::folding::many_short_lines;
use crate::support::terminal::Terminal;
use crate::support::*;

const ESCAPE: &str = "\x1b[27u";

/// `a.txt` has 300 lines, of which 100 and 200 changed.
fn two_files() -> Sandbox {
    let text = numbered_lines(300);
    let edited = text
        .replace("line 100\n", "line 100 first\n")
        .replace("line 200\n", "line 200 second\n");
    Sandbox::with(
        &[
            ("a.txt", &text),
            ("dir/b.txt", "old\n"),
            ("same.txt", "kept\n"),
        ],
        &[
            ("a.txt", &edited),
            ("dir/b.txt", "second too\n"),
            ("same.txt", "kept\n"),
        ],
    )
}

fn screen(terminal: &Terminal) -> String {
    terminal
        .rows()
        .iter()
        .map(|row| format!("{}\n", row.trim_end()))
        .collect()
}

#[test]
fn the_overview_comes_first_and_its_rows_lead_somewhere() {
    let sandbox = demo();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("would fold")
        .sees("1 breaking change")
        .is_on("install-hook")
        .sees("q quit");
    insta::assert_snapshot!("overview", screen(&terminal));
    terminal
        .press("\r")
        .is_on("postinstall")
        .sees("! high install-hook")
        .press(ESCAPE)
        .sees("Changes by kind");
    terminal
        .press("G")
        .is_on("Keep the fraction")
        .press("g")
        .is_on("install-hook");
    terminal
        .click("var → const")
        .sees("the most unusual first")
        .press("suffix\r")
        .is_on("const suffix");
    assert!(terminal.press("q").ends().success());
}

#[test]
fn a_file_has_two_columns_with_syntax_and_changed_words() {
    let sandbox = demo();
    let mut terminal = sandbox.open("old new --file index.js:19");
    terminal
        .is_on("parseFloat")
        .sees("Potentially")
        .until(|terminal| {
            terminal
                .cell("return { value")
                .is_some_and(|cell| cell.fgcolor() != vt100::Color::Default)
                && terminal.find("q quit").is_some()
        });
    insta::assert_snapshot!("file", screen(&terminal));
    assert_ne!(
        terminal.cell("parseFloat").unwrap().bgcolor(),
        terminal.cell("= parseFloat").unwrap().bgcolor()
    );
    terminal
        .press("z")
        .loses("var parts")
        .sees("lines folded")
        .sees("[repeats folded]")
        .is_on("parseFloat");
    terminal
        .press("!")
        .is_on("postinstall")
        .press("?")
        .sees("fold repeated edits")
        .press("x")
        .loses("fold repeated edits");
}

#[test]
fn moving_by_hunk_file_and_line() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("Overview")
        .press("]")
        .is_on("100 first")
        .press("]")
        .is_on("200 second")
        .press("]")
        .is_on("second too");
    terminal
        .press("{")
        .is_on("100 first")
        .press("Gj")
        .is_on("second too")
        .press("k")
        .is_on("97 lines");
    terminal
        .press("\r")
        .sees("line 210")
        .press("g")
        .is_on("96 lines")
        .press("e")
        .loses("96 lines")
        .sees("line 5");
    terminal
        .press("e+")
        .sees("line 94")
        .press("y")
        .sees("clipboard: a.txt:1");
    assert!(memchr::memmem::find(&terminal.written, b"\x1b]52;c;YS50eHQ6MQ==").is_some());
    terminal
        .press("a")
        .sees("same.txt")
        .press("fsame\r")
        .sees("this file is unchanged")
        .sees("kept");
    terminal
        .click("▾ dir")
        .loses("b.txt")
        .press("lj")
        .sees("second too");
}

#[test]
fn search_goes_across_files_and_into_gaps() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("Overview")
        .press("/SECOND")
        .sees("no matches")
        .press("\x1b/second")
        .sees("1/2 matches")
        .is_on("200 second");
    terminal
        .press("\rn")
        .sees("2/2 matches")
        .is_on("second too")
        .press("N")
        .is_on("200 second");
    terminal
        .press("/^line 4[2]$\r")
        .sees("1/1 match")
        .is_on("line 42");
}

#[test]
fn the_place_survives_every_toggle_and_size() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new --file a.txt:150");
    terminal.is_on("line 150").sees("│150");
    terminal
        .press("s")
        .loses("│150")
        .is_on("line 150")
        .press("swWzet+-")
        .loses("Overview")
        .sees("│150")
        .is_on("line 150");
    for (columns, rows) in [(1, 1), (3, 2), (9, 40), (200, 3), (30, 8)] {
        terminal
            .resize(columns, rows)
            .press("?xf")
            .press(ESCAPE)
            .press("t");
        std::thread::sleep(std::time::Duration::from_millis(40));
    }
    terminal.resize(120, 30).sees("q quit").is_on("line 150");

    let mut narrow = sandbox.open("old new --file a.txt:150");
    narrow.sees("│150").resize(80, 24).sees("150 150");
}

#[test]
fn no_run_of_keys_and_clicks_crashes_it() {
    let sandbox = demo();
    for (side, word) in [("old", "é"), ("new", "日\u{202e}")] {
        sandbox.write(
            &format!("{side}/long.js"),
            format!("{}\t{word}", "f(x),".repeat(900)).repeat(3),
        );
        sandbox.write(&format!("{side}/binary"), format!("\0\0\0{word}"));
    }
    let mut terminal = sandbox.open("old new");
    let mut seed = 7_u64;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    let keys: Vec<char> = "jjkhlgG][}}{!\r\r\r\t/nNf cyzswW+-eat\x04\x15"
        .chars()
        .collect();
    terminal.sees("Overview");
    for _ in 0..30 {
        for _ in 0..40 {
            terminal.press(&keys[pick(keys.len())].to_string());
        }
        terminal.press(&format!(
            "\x1b[<{};{};{}M",
            [0, 64, 65][pick(3)],
            pick(140) + 1,
            pick(30) + 1
        ));
        terminal
            .press(ESCAPE)
            .press("?")
            .sees("Help: keys")
            .press("x")
            .loses("Help: keys");
    }
    assert!(terminal.press("q").ends().success());
}

#[test]
fn one_word_in_a_huge_line_is_on_the_first_screen() {
    let half = "word,".repeat(100_000);
    let sandbox = Sandbox::with(
        &[("a.min.js", &format!("{half}before,{half}"))],
        &[("a.min.js", &format!("{half}after,{half}"))],
    );
    let mut terminal = sandbox.open("old new --file a.min.js");
    terminal
        .sees("after")
        .sees("⋯ 499,968 characters ⋯")
        .press("\r")
        .loses("characters ⋯")
        .press("\r")
        .sees("characters ⋯");
    terminal.press("w").sees("›").press("l").sees("‹");
    sandbox
        .run("old new")
        .ok()
        .prints(&[&format!("+{half}after,{half}")]);
}

#[test]
fn wide_and_hidden_characters_keep_the_columns_straight() {
    let sandbox = Sandbox::with(
        &[("a", "日本語\tx\n🎉 y\n\x1b[2J\nold\n")],
        &[("a", "日本語\tx\n🎉 y\n\x1b[2J\nnew\n")],
    );
    let mut terminal = sandbox.open("old new --file a");
    terminal.sees("<ESC>[2J").sees("4 + new");
    let columns = ["│ 1 ", "│ 2 ", "│ 3 ", "│ 4 "].map(|gutter| terminal.find(gutter).unwrap().1);
    assert_eq!(columns, [columns[0]; 4]);
}

#[test]
fn marks_and_notes_last_but_only_for_the_same_bytes() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new --file a.txt");
    terminal
        .press("cwhy quit?\r")
        .sees("* why quit?")
        .press(" ")
        .sees("✓ a.txt")
        .is_on("second too")
        .press("q")
        .ends();
    sandbox
        .open("old new")
        .sees("✓ a.txt")
        .is_on("second too")
        .press(ESCAPE)
        .sees("a.txt:100  why quit?")
        .press("\tjj ")
        .sees("✓ 2/2")
        .press("q")
        .ends();
    sandbox.run("old new --format markdown").ok().prints(&[
        "2 of 2 reviewed",
        "- [x] `a.txt`",
        "`a.txt:100`: why quit?",
    ]);
    sandbox.write("new/a.txt", "swapped\n");
    sandbox
        .run("old new --format markdown")
        .ok()
        .prints(&["1 of 2 reviewed", "- [ ] `a.txt`"])
        .omits(&["why quit?"]);
}

#[test]
fn the_first_stored_format_still_opens() {
    let sandbox = Sandbox::with(&[("a", "1\n")], &[("a", "2\n")]);
    let key = sha256(
        format!(
            "100644 {} 1 a\n100644 {} 1 a\n",
            sha256(b"1\n"),
            sha256(b"2\n")
        )
        .as_bytes(),
    );
    let note =
        format!(r#"{{"change": "{key}", "path": "a", "side": "new", "line": 1, "text": "kept"}}"#);
    let stored =
        format!(r#"{{"version": 1, "package": "", "reviewed": ["{key}"], "notes": [{note}]}}"#);
    sandbox.write(
        &format!("state/bumpdiff/reviews/{}.json", &sha256(b"")[..32]),
        stored,
    );
    sandbox
        .run("old new --format markdown")
        .ok()
        .prints(&["1 of 1 reviewed", "`a:1`: kept"]);
}

#[test]
fn an_unwritable_state_folder_warns_and_the_review_goes_on() {
    let sandbox = two_files();
    sandbox.write("state", "a file where the folder should be");
    assert!(
        sandbox
            .open("old new --file a.txt")
            .press(" ")
            .sees("not saved")
            .sees("✓ a.txt")
            .press("q")
            .ends()
            .success()
    );
}

#[test]
fn the_theme_follows_the_background_and_no_color_has_none() {
    let mut sandbox = two_files();
    let is_light = |terminal: &Terminal| {
        matches!(
            terminal.cell("+ line 100").map(vt100::Cell::bgcolor),
            Some(vt100::Color::Rgb(_, 200.., _))
        )
    };
    let mut terminal = sandbox.open("old new --file a.txt");
    assert!(!is_light(terminal.sees("100 first")));
    terminal
        .press("\x1b]11;rgb:ffff/ffff/f0f0\x07")
        .until(is_light);

    sandbox.set("NO_COLOR", "1");
    let mut terminal = sandbox.open("old new --file a.txt");
    let word = terminal
        .sees("− line 100")
        .sees("100 first")
        .cell("first")
        .unwrap();
    assert!(
        word.underline()
            && word.fgcolor() == vt100::Color::Default
            && word.bgcolor() == vt100::Color::Default
    );
}

#[test]
fn the_terminal_is_given_back_however_the_program_ends() {
    let sandbox = two_files();
    for signal in ["TERM", "INT", "HUP"] {
        assert!(
            !sandbox
                .open("old new")
                .sees("Overview")
                .signal(signal)
                .ends()
                .success()
        );
    }
    assert!(
        sandbox
            .open("old new")
            .sees("Overview")
            .press("/\x03")
            .ends()
            .success()
    );
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("Overview")
        .press("\x1a")
        .until(Terminal::is_restored);
    // The signal that stops it comes just after the terminal is given back.
    while !terminal.is_stopped() {
        std::thread::yield_now();
    }
    terminal.signal("CONT").sees("Overview").press("q").ends();
    assert_eq!(
        sandbox
            .open("old absent.whl")
            .sees("no such file")
            .ends()
            .exit_code(),
        2
    );
}

#[test]
fn slow_opening_shows_progress_and_can_be_cancelled() {
    let sandbox = two_files();
    sandbox.shell("mkfifo slow.tgz").ok();
    sandbox
        .open("old slow.tgz")
        .sees("Reading slow.tgz")
        .press(ESCAPE)
        .ends();
}

#[test]
fn an_input_that_changes_meanwhile_gives_an_error() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new");
    terminal.sees("Changes by kind");
    std::fs::remove_file(sandbox.path("new/same.txt")).unwrap();
    terminal.press("afsame\r").sees("cannot be read");
}

#[test]
fn a_lockfile_is_a_table_of_packages() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    sandbox.write("old", "demo==1.2.0\n");
    sandbox.write("new", "demo==1.10.0\nabsent==1\n");
    let mut terminal = sandbox.open("--lock old new");
    terminal
        .sees("It was not read")
        .press("\t")
        .sees("0/3")
        .is_on("absent")
        .sees("no such package")
        .press("j\r")
        .sees("Changes by kind");
    terminal
        .press("} ")
        .sees("✓ 1/3")
        .press(ESCAPE)
        .press(ESCAPE)
        .is_on("1/3");
    assert_eq!(terminal.press("q").ends().exit_code(), 2);
    sandbox
        .open("--lock old new --file demo/lib.rs")
        .sees("this is 1.10.0");
}

#[test]
fn a_pinned_dependency_opens_its_own_diff() {
    let registry = stocked();
    let sandbox = registry.sandbox();
    for (file, version) in [("old.tgz", "1.2.0"), ("new.tgz", "1.10.0")] {
        sandbox.write(
            file,
            npm_tarball(
                "app",
                version,
                &format!(
                    ",\"dependencies\": {{\"demo\": \"{version}\", \"loose\": \"^{version}\"}}"
                ),
                &[],
            ),
        );
    }
    let mut terminal = sandbox.open("old.tgz new.tgz");
    terminal
        .sees("^1.10.0  not reviewed here")
        .click("opens its diff")
        .sees("src")
        .press(ESCAPE)
        .sees("app 1.2.0 → 1.10.0");
}

#[test]
fn a_signal_saves_the_note_that_is_being_typed() {
    for signal in ["HUP", "TERM"] {
        let sandbox = two_files();
        let mut terminal = sandbox.open("old new --file a.txt:100");
        terminal
            .sees("first")
            .press("cfinished\rjchalf typ")
            .sees("half typ")
            .signal(signal);
        assert!(terminal.ends().signal().is_some());
        sandbox
            .run("old new --format markdown")
            .prints(&["finished", "half typ"]);
    }
}

#[test]
fn a_signal_ends_the_program_while_nobody_reads_the_terminal() {
    let sandbox = two_files();
    let mut terminal = sandbox.open("old new --file a.txt:100");
    terminal.sees("first").stop_reading();
    // One frame of this size is more than a terminal's buffer takes.
    terminal.resize(1000, 600).press("ecsaved\rjchalf typ");
    // Keys are handled in order and at once, so with the first note on disk the second is in its prompt.
    terminal.while_running(|| {
        !sandbox
            .run("old new --format markdown")
            .out
            .contains("saved")
    });
    assert!(terminal.signal("TERM").ends_unread().signal().is_some());
    sandbox
        .run("old new --format markdown")
        .prints(&["half typ"]);
}

#[test]
fn a_prompt_takes_the_start_of_a_huge_paste() {
    let sandbox = two_files();
    let paste = format!("\x1b[200~{}\x1b[201~", "word ".repeat(200_000));
    let mut terminal = sandbox.open("old new --file a.txt:100");
    terminal.sees("first");
    for (key, remark) in [
        ("/", "full at 500"),
        ("f", "full at 500"),
        ("c", "full at 10,000"),
    ] {
        terminal
            .press(key)
            .press(&paste)
            .sees(remark)
            .press(ESCAPE)
            .loses(remark);
    }
    // Some terminals do not mark a paste.
    terminal
        .press("c")
        .press(&"word ".repeat(200_000))
        .sees("full at 10,000")
        .press(ESCAPE)
        .loses("full at");
}

#[test]
fn the_overview_says_when_the_search_for_repeats_stops() {
    many_short_lines()
        .open("old new")
        .sees("stopped at its memory limit");
}

#[test]
fn a_filter_keeps_a_copy_in_view() {
    let block = "wipe_first(with, some, arguments);\nwipe_second(with, other, arguments);\n";
    let sandbox = Sandbox::with(&[], &[("a.js", block), ("dist/b.js", block)]);
    sandbox
        .open("old new --fold --exclude a.js --file b.js")
        .sees("[repeats folded]")
        .sees("wipe_second");
}

#[test]
fn a_pattern_that_has_no_room_in_its_row_can_be_read_whole() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d", "e"] {
        sandbox.write(&format!("old/{name}.js"), format!("{name}\n"));
        sandbox.write(
            &format!("new/{name}.js"),
            format!("{name}\n{}wipe();\n", numbered_lines(8)),
        );
    }
    sandbox
        .open("old new")
        .sees("(9 lines)")
        .click("shows all of it")
        .sees("+ wipe();");
}

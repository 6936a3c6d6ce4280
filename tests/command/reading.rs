//! What keeps a large release readable: kinds, closed folders, the search's scope and list, and the layout.

use crate::support::*;

const ESCAPE: &str = "\x1b";

/// Its translations hold the commonest edit.
fn translated() -> Sandbox {
    let sandbox = Sandbox::new();
    for (side, host, call) in [("old", "www", "before"), ("new", "app", "after")] {
        for language in ["de", "fr", "it", "nl"] {
            let lines: String = (0..4)
                .map(|line| format!("msgid \"{language}{line} {host}\"\nmsgstr \"{line}\"\n"))
                .collect();
            sandbox.write(&format!("{side}/locale/{language}.po"), lines);
        }
        let calls: String = (0..5)
            .map(|line| format!("x{line} = {call}()\nkeep{line}()\n"))
            .collect();
        sandbox.write(
            &format!("{side}/src/a.py"),
            calls
                + &format!(
                    "needle_kept()\nneedle_{side}_only{}\n",
                    "!".repeat(host.len())
                ),
        );
    }
    sandbox
}

#[test]
fn a_folder_of_translations_starts_closed_and_their_kind_hides_and_is_marked() {
    let sandbox = translated();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("▸ locale")
        .sees("▾ src")
        .press("}")
        .sees("▾ locale");
    terminal
        .press("x")
        .sees("[translations hidden]")
        .loses("locale")
        .is_on("after()");
    terminal
        .press("X")
        .sees("locale")
        .press(ESCAPE)
        .sees("Changes by kind");
    terminal
        .press("Gk")
        .sees("all reviewed")
        .press(" ")
        .sees("✓ 4/5");
    terminal
        .press("x")
        .sees("4 hidden")
        .sees("✓ reviewed")
        .press(" ")
        .loses("✓ reviewed")
        .press("x")
        .loses("4 hidden");
}

#[test]
fn a_binary_translation_hides_with_its_kind() {
    let sandbox = translated();
    for side in ["old", "new"] {
        let catalogue = [b"\xde\x12\x04\x95\0\0\0\0\0\0\0\0", side.as_bytes()].concat();
        sandbox.write(&format!("{side}/locale/de.mo"), catalogue);
    }
    sandbox
        .open("old new --file de.po")
        .sees("de.mo !")
        .loses("checking")
        .loses("locale !")
        .press("x")
        .sees("[translations hidden]")
        .loses("locale");
}

#[test]
fn taking_back_a_kinds_marks_leaves_the_earlier_ones() {
    let sandbox = translated();
    let mut terminal = sandbox.open("old new --file de.po");
    terminal.is_on("www").press(" ").sees("✓ 1/5");
    terminal.press(ESCAPE).sees("Changes by kind");
    terminal.press("Gk").sees("all reviewed");
    terminal.press(" ").sees("✓ 4/5").press(" ").sees("✓ 1/5");
}

#[test]
fn importable_code_is_source_whatever_its_folder_is_called() {
    let sandbox = Sandbox::new();
    for version in ["1.0", "2.0"] {
        let code = format!("v = {version}\n");
        let paths = ["a/test/client.py", "a/test/test_it.py", "tests/helper.py"];
        let files = paths.map(|path| (path, code.as_str()));
        sandbox.write(&format!("{version}.whl"), wheel("a", version, &files));
    }
    let package = sandbox.json("1.0.whl 2.0.whl --include *.py");
    let files = package["files"].as_array().unwrap();
    let kinds: Vec<_> = files.iter().map(|file| &file["kind"]).collect();
    assert_eq!(kinds, ["source", "tests", "source"]);
}

#[test]
fn a_pattern_of_white_space_or_separators_comes_last() {
    let code = |gap: &str, call: &str| {
        let spaced = (0..9).map(|line| format!("y{line} = 1{gap}z\nstay{line}()\n"));
        let calls = (0..5).map(|line| format!("x{line} = {call}()\nkeep{line}()\n"));
        spaced.chain(calls).collect::<String>()
    };
    for gap in [";  ", ", "] {
        let (old, new) = (code("; ", "before"), code(gap, "after"));
        let package = Sandbox::with(&[("a.py", &old)], &[("a.py", &new)]).json("old new --fold");
        assert_eq!(package["patterns"][0]["new"], "after");
        assert_eq!(package["patterns"][1]["occurrences"], 9);
    }
}

#[test]
fn a_long_name_does_not_cut_the_counts() {
    let name = format!("{}.txt", "n".repeat(90));
    let sandbox = Sandbox::with(
        &[(&name, &"a\n".repeat(1234))],
        &[(&name, &"b\n".repeat(4321))],
    );
    let mut terminal = sandbox.open(&format!("old new --file {name}"));
    terminal.press("t").resize(50, 20).until(|terminal| {
        let rows = terminal.rows();
        rows.iter()
            .any(|row| row.contains('…') && row.contains("CHANGED  +4321 −1234 1/1"))
    });
}

#[test]
fn patterns_in_code_come_before_commoner_ones_elsewhere() {
    let package = translated().json("old new --fold");
    assert_eq!(package["patterns"][0]["new"], "after");
    assert_eq!(package["patterns"][1]["occurrences"], 16);
    assert_eq!(package["files"][0]["kind"], "translations");
}

#[test]
fn a_narrowed_list_of_matches_keeps_its_order_and_takes_words_as_typed() {
    let lines = "hit(b, a, s, e)\nhit(a_long_name, base)\nhit(base)\n";
    let sandbox = Sandbox::with(&[("x.py", "")], &[("x.py", lines)]);
    sandbox
        .open("old new")
        .sees("Overview")
        .press("/hit\rLbase")
        .sees("2/3")
        .press("\r")
        .is_on("a_long_name");
}

#[test]
fn a_search_keeps_to_the_chosen_lines_and_lists_its_matches() {
    let sandbox = translated();
    let mut terminal = sandbox.open("old new");
    terminal
        .sees("Overview")
        .press("/needle")
        .sees("/3 matches");
    terminal.press("\t").sees("/2 matches in changed lines");
    terminal
        .press("\t")
        .sees("1/1 match in added lines")
        .is_on("needle_new_only");
    terminal
        .press("\t\t\r")
        .sees("/3 matches")
        .press("L")
        .sees("src/a.py:12 old  needle_old_only")
        .press("kept\r")
        .loses("Type to narrow")
        .is_on("needle_kept");
    terminal
        // Typed before the list opens.
        .press("Lnew_only\r")
        .is_on("needle_new_only")
        .loses("Type to narrow")
        .sees("3/3 matches");
}

#[test]
fn the_layout_goes_by_the_room_that_the_tree_leaves() {
    let sandbox = translated();
    let mut terminal = sandbox.open("old new --file a.py");
    let is_split = |terminal: &terminal::Terminal| {
        terminal
            .rows()
            .iter()
            .any(|row| row.contains("x0 = before") && row.contains("x0 = after"))
    };
    terminal
        .until(is_split)
        .resize(120, 30)
        .until(|terminal| !is_split(terminal));
    terminal
        .press("t")
        .until(is_split)
        .press("t")
        .resize(140, 30)
        .until(is_split);
    terminal
        .press(">>>>")
        .until(|terminal| !is_split(terminal))
        .press("<<<<")
        .until(is_split);
}

#[test]
fn a_wheels_metadata_comes_last_and_closed() {
    let sandbox = Sandbox::new();
    for version in ["1.0", "2.0"] {
        sandbox.write(
            &format!("A-{version}-py3-none-any.whl"),
            wheel("A", version, &[("b/c.py", &format!("v = {version}\n"))]),
        );
    }
    sandbox
        .open("A-1.0-py3-none-any.whl A-2.0-py3-none-any.whl")
        .sees("▸ A-2.0")
        .press("}")
        .is_on("v = ");
}

#[test]
fn a_copied_place_says_when_it_is_in_the_old_version() {
    let sandbox = Sandbox::with(&[("a", "gone\nstays\n")], &[("a", "stays\n")]);
    sandbox
        .open("old new --file a")
        .is_on("gone")
        .press("y")
        .sees("a:1 (old version)");
}

#[test]
fn an_empty_file_has_moved_only_with_its_folder() {
    let code = "print('enough to be told from anything else')\n";
    let sandbox = Sandbox::with(
        &[
            ("a/m.py", code),
            ("a/__init__.py", ""),
            ("a/deep/__init__.py", ""),
            ("gone/__init__.py", ""),
        ],
        &[
            ("b/m.py", code),
            ("b/__init__.py", ""),
            ("b/deep/__init__.py", ""),
            ("fresh/__init__.py", ""),
        ],
    );
    sandbox.run("old new").ok().prints(&[
        "{a → b}/__init__.py",
        "{a → b}/deep/__init__.py",
        "gone/__init__.py DELETED",
        "fresh/__init__.py ADDED",
    ]);
}

#[test]
fn a_choice_of_licences_in_other_words_is_no_change() {
    let rules = |old: &str, new: &str| {
        let manifest = |licence: &str| format!(r#"{{"name": "a", "license": "{licence}"}}"#);
        Sandbox::with(
            &[("package.json", &manifest(old))],
            &[("package.json", &manifest(new))],
        )
        .findings("old new")
        .len()
    };
    assert_eq!(rules("MIT/Apache-2.0", "MIT OR Apache-2.0"), 0);
    assert_eq!(rules("MIT / Apache-2.0", "(Apache-2.0 OR MIT)"), 0);
    assert_eq!(rules("MIT/Apache-2.0", "MIT AND Apache-2.0"), 1);
    assert_eq!(rules("A AND B OR C", "A AND C OR B"), 1);
}

#[test]
fn wrong_guesses_get_the_right_command() {
    let sandbox = translated();
    sandbox.write("a.json", "npm warn stray\n{\n\"lockfileVersion\": 3\n}\n");
    sandbox.write("b.json", r#"{"dependencies": {"a": "^1.0.0"}}"#);
    for (arguments, hint) in [
        ("pypi:requests 2.31.0", "bumpdiff pypi:requests@2.31.0"),
        ("npm:a 1.0.0..2.0.0", "Use: bumpdiff npm:a 1.0.0 2.0.0"),
        ("a@1.0.0 a@2.0.0", "bumpdiff npm:a@1.0.0 npm:a@2.0.0"),
        ("@a/b", "one of:\n  bumpdiff npm:@a/b\n"),
        ("HEAD~1 HEAD", "git difftool -d -x bumpdiff HEAD~1 HEAD"),
        ("main..next", "bumpdiff --base REV"),
        ("help", "bumpdiff --help"),
        ("fix.patch", "not a diff of them"),
        ("old new --file *.po", "--include '*.po'"),
        ("gem:rack", "bumpdiff OLD_FILE NEW_FILE"),
        ("pip:requests 1 2", "Use: pypi:requests"),
        ("old new --file locale/", "--include '**/locale'"),
        ("--lock a.json a.json", "line 1"),
        ("--lock b.json b.json", "manifest, not an npm lockfile"),
        ("old new --json", "Use: --format json"),
    ] {
        sandbox.run(arguments).fails_with(&[hint]);
    }
    let program = env!("CARGO_BIN_EXE_bumpdiff");
    sandbox
        .shell(&format!("echo diff | {program}"))
        .fails_with(&["git difftool -d -x bumpdiff"]);
}

#[test]
fn git_difftool_shows_the_work_tree_and_not_its_own_links() {
    let sandbox = Sandbox::new();
    sandbox.write("repo/a.txt", "before\n");
    let commit =
        "git init -q; git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm a";
    let script = format!(
        "cd repo; {commit}; echo after > a.txt; git difftool -d -x {}",
        env!("CARGO_BIN_EXE_bumpdiff")
    );
    sandbox
        .shell(&script)
        .ok()
        .prints(&["-before", "+after"])
        .omits(&["link-escape"]);
}

#[test]
fn an_entry_point_that_is_only_respelled_is_no_change() {
    let findings = |old: &str, new: &str| {
        let manifests = [old, new].map(|fields| format!(r#"{{"name": "a", {fields}}}"#));
        let [old, new] = manifests.each_ref().map(|manifest| {
            [
                ("package.json", &**manifest),
                ("lib/index.js", ""),
                ("b.js", ""),
            ]
        });
        Sandbox::with(&old, &new).findings("old new").len()
    };
    let main = r#""main": "lib""#;
    assert_eq!(
        findings(
            main,
            r#""main": "./lib/index.js", "exports": {"default": "./lib/index.js"}"#
        ),
        0
    );
    assert_eq!(findings(r#""bin": "b.js""#, r#""bin": {"a": "./b.js"}"#), 0);
    assert_eq!(findings(main, r#""main": "lib", "exports": "./b.js""#), 1);
    assert_eq!(findings(r#""bin": "b.js""#, r#""bin": {"ls": "b.js"}"#), 1);
}

#[test]
fn a_dependency_that_is_never_built_is_not_new() {
    let findings = |condition: &str| {
        let old = "package.name = 'a'\n";
        let new = format!("{old}target.'{condition}'.dependencies.b = '1'\n");
        Sandbox::with(&[("Cargo.toml", old)], &[("Cargo.toml", &new)])
            .findings("old new")
            .len()
    };
    assert_eq!([findings("cfg(any())"), findings("cfg(all())")], [0, 1]);
}

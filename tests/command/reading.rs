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
        .press("x")
        .loses("4 hidden");
}

#[test]
fn patterns_in_code_come_before_commoner_ones_elsewhere() {
    let package = translated().json("old new --fold");
    assert_eq!(package["patterns"][0]["new"], "after");
    assert_eq!(package["patterns"][1]["occurrences"], 16);
    assert_eq!(package["files"][0]["kind"], "translations");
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
        .press("\t\t\rL")
        .sees("src/a.py:12 old  needle_old_only")
        .press("kept\r")
        .is_on("needle_kept");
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
    for (arguments, hint) in [
        ("pypi:requests 2.31.0", "bumpdiff pypi:requests@2.31.0"),
        ("gem:rack", "bumpdiff OLD_FILE NEW_FILE"),
        ("pip:requests 1 2", "Use: pypi:requests"),
        ("old new --file locale/", "--include '**/locale'"),
        ("--lock a.json a.json", "line 1"),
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

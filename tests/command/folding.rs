use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn fields(count: usize, kind: &str) -> Vec<String> {
    (0..count)
        .map(|index| format!("    field_{index}: List[{kind}] = load({index})\n"))
        .collect()
}

fn folded(old: Files, new: Files) -> Ran {
    let sandbox = Sandbox::with(old, new);
    let ran = sandbox.run("old new --fold").ok();
    let totals = sandbox.json("old new --fold")["totals"].clone();
    let [added, removed, folded] =
        ["added", "removed", "folded"].map(|key| totals[key].as_u64().unwrap() as usize);
    assert_eq!(
        ran.out
            .lines()
            .filter(|line| line.starts_with(['+', '-']))
            .count()
            + folded,
        added + removed,
        "{}",
        ran.out
    );
    ran
}

#[test]
fn an_edit_made_five_times_is_read_once() {
    let edit = |count| {
        folded(
            &[("a.py", &fields(count, "str").concat())],
            &[("a.py", &fields(count, "builtins.str").concat())],
        )
    };
    edit(5)
        .prints(&[
            "str → builtins.str  5 times in 1 file",
            "10 of 10 lines folded",
        ])
        .omits(&["CHANGED"]);
    edit(4).prints(&["Repeated edits (0)", "+    field_3"]);
}

#[test]
fn the_same_insertion_before_another_word_stays() {
    let [old, new] = [("str", ""), ("builtins.str", "builtins.")]
        .map(|(kind, prefix)| format!("{}run({prefix}eval)\n", fields(9, kind).concat()));
    folded(&[("a.py", &old)], &[("a.py", &new)])
        .prints(&["⋯ 18 lines folded ⋯", "+run(builtins.eval)"]);
}

#[test]
fn a_line_with_a_finding_never_folds() {
    let names = ["a.py", "b.py", "c.py", "d.py", "e.py"];
    let with = |content| names.map(|name| (name, content));
    folded(&with("x\n"), &with("x\nimport os\n"))
        .prints(&["+ import os  5 times in 5 files"])
        .omits(&["CHANGED"]);
    assert_eq!(
        folded(&with("x\n"), &with("x\nexec(b64decode(x))\n"))
            .out
            .matches("\n+exec")
            .count(),
        5
    );
    assert_eq!(
        folded(&[], &with("import os\n"))
            .out
            .matches("\n+import os")
            .count(),
        5
    );
}

#[test]
fn a_file_with_a_finding_never_folds_away() {
    let sandbox = Sandbox::new();
    for (side, version) in [("old", "1.9.0"), ("new", "2.0.0")] {
        let hook = r#","scripts": {"install": "node hook.js"}"#;
        let code = format!("show('{version}')\n");
        let files = [("hook.js", &*code), ("other.js", &*code)];
        sandbox.write(
            &format!("{side}.tgz"),
            npm_tarball("x", version, hook, &files),
        );
    }
    sandbox
        .run("old.tgz new.tgz --fold")
        .ok()
        .prints(&[
            "changed-hook",
            "hook.js +1 -1\n",
            "hook.js CHANGED",
            "+show('2.0.0')",
            "other.js +1 -1  folded",
        ])
        .omits(&["other.js CHANGED"]);
}

#[test]
fn the_version_folds_at_any_count() {
    let [old, new] = ["1.9.0", "2.0.0"]
        .map(|version| format!("{{\"name\": \"x\", \"version\": \"{version}\"}}"));
    folded(&[("package.json", &old)], &[("package.json", &new)])
        .prints(&["1.9.0 → 2.0.0  1 time"])
        .omits(&["CHANGED"]);
}

#[test]
fn copies_and_moves_fold_but_not_the_edits_in_them() {
    let block = fields(12, "str");
    let mut tampered = block.clone();
    let mut shortened = block.clone();
    tampered[6] = "    marker()\n".to_owned();
    shortened.remove(6);
    let block = block.concat();
    let filler = numbered_lines(30);

    let copied = folded(
        &[],
        &[("dist/all.js", &tampered.concat()), ("lib/part.js", &block)],
    );
    assert_eq!(
        copied
            .prints(&["copied from lib/part.js:1", "+    marker()"])
            .out
            .matches("+    field_0")
            .count(),
        1
    );
    let with_omission = folded(
        &[],
        &[
            ("dist/all.js", &shortened.concat()),
            ("lib/part.js", &block),
        ],
    );
    assert_eq!(with_omission.out.matches("+    field_7").count(), 2);

    let moved = folded(
        &[("a.js", &format!("{filler}{block}")), ("b.js", &filler)],
        &[
            ("a.js", &filler),
            ("b.js", &format!("{filler}{}", tampered.concat())),
        ],
    );
    moved
        .prints(&[
            "moved to b.js:31",
            "moved from a.js:31",
            "-    field_6",
            "+    marker()",
        ])
        .omits(&["field_2"]);
}

/// Enough to fold as a block.
fn calls(name: &str) -> String {
    format!("{name}_first(with, some, arguments);\n{name}_second(with, other, arguments);\n")
}

/// Lines that no other file has, and that keep a file from being taken for a renamed one.
fn own_lines(name: &str) -> String {
    (0..9)
        .map(|index| format!("keep('{name}', {index});\n"))
        .collect()
}

/// `old` and `new` are added to each file's own lines.
fn folded_with_own_lines(files: &[(&str, [&str; 2])], flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    for (name, [old, new]) in files {
        sandbox.write(&format!("old/{name}"), own_lines(name) + old);
        sandbox.write(&format!("new/{name}"), own_lines(name) + new);
    }
    sandbox.run(&format!("old new --fold {flags}")).ok()
}

#[test]
fn a_block_that_comes_into_use_or_goes_out_of_it_stays() {
    let block = calls("wipe");
    let moved = |from, to| folded_with_own_lines(&[(from, [&block, ""]), (to, ["", &block])], "");
    moved("a.js", "b.js").omits(&["wipe_first"]);
    for idle in [
        "guide.md",
        "rows.csv",
        "test/a.js",
        "examples/a.js",
        "a.d.ts",
    ] {
        moved(idle, "b.js").prints(&["+wipe_first"]);
        moved("b.js", idle).prints(&["-wipe_first"]);
        let copied =
            folded_with_own_lines(&[(idle, ["", &block]), ("dist/b.js", ["", &block])], "");
        let is_folded = copied
            .prints(&["dist/b.js CHANGED"])
            .out
            .contains("copied from dist/b.js");
        assert_eq!(is_folded, idle != "rows.csv");
    }
    for (open, close) in [("/*\n", "*/\n"), ("text = `\n", "`;\n")] {
        let [full, empty] = [&*block, ""].map(|inside| format!("{open}{inside}{close}"));
        folded_with_own_lines(&[("a.js", [&full, &empty]), ("b.js", ["", &block])], "")
            .prints(&["+wipe_first"]);
        folded_with_own_lines(
            &[("a.js", [&empty, &full]), ("dist/b.js", ["", &block])],
            "",
        )
        .prints(&["dist/b.js CHANGED"]);
    }
}

#[test]
fn a_block_that_moves_into_other_surroundings_stays() {
    let indented = format!("  {}", calls("wipe").replacen('\n', "\n  ", 1));
    let moved = |ending: &str, block: &str, [from, to]: [(&str, &str); 2]| {
        let around = |(open, close), inside: &str| format!("{open}{inside}{close}");
        let [a, b] = ["a", "b"].map(|name| format!("{name}.{ending}"));
        folded_with_own_lines(
            &[
                (&a, [&around(from, block), &around(from, "")]),
                (&b, [&around(to, ""), &around(to, block)]),
            ],
            "",
        )
    };
    let unused = ("function unused(\n  a,\n) {\n", "}\n");
    let used = ("function used(\n  a,\n) {\n", "}\n");
    for block in [calls("wipe"), indented.clone()] {
        for target in [("", ""), used, ("if (ready) {\n", "}\n")] {
            moved("js", &block, [unused, target]).prints(&["wipe_first"]);
        }
        moved("js", &block, [used, used]).prints(&["wipe_first"]);
    }
    let [unused, used] =
        ["def unused(\n  a,\n):\n", "def used(\n  a,\n):\n"].map(|head| (head, "  pass\n"));
    moved("py", &indented, [unused, used]).prints(&["+  wipe_first"]);
    moved("py", &indented, [used, used]).prints(&["+  wipe_first"]);
}

#[test]
fn a_block_folds_only_under_its_own_headings() {
    let block = format!("    {}\n", calls("wipe").trim_end().replace('\n', "\n    "));
    for (ending, [from, to], close) in [
        ("rs", ["fn a()\n{\n", "fn b()\n{\n"], "}\n"),
        (
            "rs",
            [
                "fn a<T>()\nwhere\n    T: A,\n{\n",
                "fn b<T>()\nwhere\n    T: A,\n{\n",
            ],
            "}\n",
        ),
        (
            "py",
            ["if a:\n    pass\nelse:\n", "if b:\n    pass\nelse:\n"],
            "",
        ),
        (
            "js",
            ["switch (x) {\ncase 1:\n", "switch (x) {\ncase 2:\n"],
            "}\n",
        ),
        ("js", ["if (a)\n", "if (b)\n"], ""),
    ] {
        let moved = |to: &str| {
            folded(
                &[(
                    &format!("a.{ending}"),
                    &format!("{from}{block}{close}{}", own_lines("a")),
                )],
                &[
                    (&format!("a.{ending}"), &own_lines("a")),
                    (
                        &format!("b.{ending}"),
                        &format!("{to}{block}{close}{}", own_lines("b")),
                    ),
                ],
            )
        };
        moved(to).prints(&["wipe_first"]);
        moved(from).omits(&["wipe_first"]);
    }
}

#[test]
fn a_block_that_displaces_something_or_starts_to_run_stays() {
    let statements = calls("wipe");
    let function = |name: &str| {
        format!(
            "def {name}():\n  {}\n",
            statements.trim_end().replace('\n', "\n  ")
        )
    };
    let moved = |block: &str, target: &str, [before, kept]: [&str; 2]| {
        let after = format!("{kept}{block}");
        folded_with_own_lines(&[("a.py", [block, ""]), (target, [before, &after])], "")
    };
    let check = "def check():\n  return False\n";
    moved(&function("fresh"), "__init__.py", [check, check]).omits(&["wipe_first"]);
    moved(&function("check"), "b.py", [check, check]).prints(&["+  wipe_first"]);
    moved(&function("check"), "b.py", ["check()\n"; 2]).prints(&["+  wipe_first"]);
    moved(&function("main"), "b.py", ["", ""]).prints(&["+  wipe_first"]);
    moved(&statements, "b.py", ["", ""]).omits(&["wipe_first"]);
    moved(&statements, "b.py", ["guard()\n", ""]).prints(&["+wipe_first"]);
    moved(&statements, "__init__.py", ["", ""]).prints(&["+wipe_first"]);

    let test_only = format!(
        "fn helper() {{\n  {}}}\n",
        statements.replacen('\n', "\n  ", 1)
    );
    let marked = format!("#[cfg(test)]\n{test_only}");
    folded_with_own_lines(&[("a.rs", [&marked, ""]), ("b.rs", ["", &test_only])], "")
        .prints(&["wipe_first"]);
}

#[test]
fn files_that_trade_their_contents_stay() {
    let [check, wipe, send] = ["check", "wipe", "send"].map(calls);
    folded_with_own_lines(&[("a.js", [&check, &wipe]), ("b.js", [&wipe, &check])], "")
        .prints(&["+wipe_first", "+check_first"]);
    let ring = [
        ("a.js", [&*check, &wipe]),
        ("b.js", [&wipe, &send]),
        ("c.js", [&send, &check]),
    ];
    folded_with_own_lines(&ring, "").prints(&["+wipe_first", "+send_first", "+check_first"]);
    folded_with_own_lines(&ring[..2], "").prints(&["+wipe_first"]);
}

#[test]
fn docs_cannot_make_an_edit_usual_in_code() {
    let files =
        ["a.md", "b.md", "c.md", "d.md", "e.md", "run.js"].map(|name| (name, ["", "wipe();\n"]));
    folded_with_own_lines(&files, "")
        .prints(&["run.js CHANGED", "\n+wipe();"])
        .omits(&["a.md CHANGED"]);
}

#[test]
fn a_text_that_is_renamed_into_code_does_not_fold_away() {
    let block = calls("wipe");
    folded(&[("guide.md", &block)], &[("run.js", &block)]).omits(&["  folded\n"]);
}

#[test]
fn a_twin_that_is_left_out_folds_nothing() {
    let block = calls("wipe");
    for twin in [["", &block], [&block, ""]] {
        let files = [("a.js", twin), ("dist/b.js", ["", &block])];
        folded_with_own_lines(&files, "").omits(&["dist/b.js CHANGED"]);
        for flags in ["--exclude a.js", "--include dist", "--file b.js"] {
            folded_with_own_lines(&files, flags).prints(&["+wipe_first"]);
        }
    }
}

#[test]
fn a_removed_block_moves_to_one_place() {
    let block = calls("wipe");
    let files = [
        ("a.js", [&block, ""]),
        ("b.js", ["", &block]),
        ("c.js", ["", &block]),
    ];
    folded_with_own_lines(&files, "").prints(&["moved from a.js", "+wipe_first"]);
}

#[test]
fn statements_that_change_their_order_stay() {
    let check = calls("check");
    let work = calls("work") + &calls("more");
    let before = format!("{check}{work}");
    let after = format!("{work}{check}");
    let swapped = [&*before, &after];
    folded_with_own_lines(
        &[("a.js", swapped), ("b.js", swapped), ("c.js", ["", &check])],
        "",
    )
    .prints(&["-check_first", "a.js CHANGED", "b.js CHANGED"])
    .omits(&["⋯", "  folded"]);
    folded_with_own_lines(&[("a.js", [&before, ""]), ("b.js", ["", &after])], "")
        .prints(&["-check_first", "+check_first"]);
    let five = ["a.js", "b.js", "c.js", "d.js", "e.js"].map(|name| (name, swapped));
    folded_with_own_lines(&five, "").prints(&["e.js CHANGED"]);
}

#[test]
fn whole_definitions_may_change_their_order() {
    let function = |name: &str, lines| {
        format!(
            "def {name}():\n{}\n",
            format!("    {name}_does_something(with_some, arguments)\n").repeat(lines)
        )
    };
    let short = function("short", 2);
    let long = function("long", 9);
    let swap = |moved: &str, passed: &str| {
        folded(
            &[("a.py", &format!("{moved}{passed}"))],
            &[("a.py", &format!("{passed}{moved}"))],
        )
    };
    swap(&short, &long).omits(&["short_does"]);
    swap(&short, &format!("{long}short = None\n")).prints(&["+def short"]);
    swap(&format!("@route\n{short}"), &long).prints(&["+def short"]);
    swap(&format!("{short}check()\n"), &long).prints(&["+check()"]);
}

#[test]
fn a_copy_with_a_finding_is_shown_whole() {
    let sandbox = Sandbox::new();
    let block = calls("wipe");
    sandbox.write("old.whl", wheel("x", "1.0", &[]));
    sandbox.write(
        "new.whl",
        wheel(
            "x",
            "1.1",
            &[("a.py", &block), ("sitecustomize.py", &block)],
        ),
    );
    let ran = sandbox.run("old.whl new.whl --fold").ok();
    assert_eq!(ran.out.matches("+wipe_first").count(), 2, "{}", ran.out);
}

#[test]
fn labels_have_whole_operators_and_every_line() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d", "e"] {
        let rest = own_lines(name);
        sandbox.write(
            &format!("old/{name}.js"),
            format!("if ({name} !== 0) go();\n{rest}"),
        );
        sandbox.write(
            &format!("new/{name}.js"),
            format!("if ({name} != 0) go();\n{rest}log();\nwipe();\n"),
        );
    }
    for format in ["plain", "markdown"] {
        sandbox
            .run(&format!("old new --fold --format {format}"))
            .prints(&["!== → !=", "+ log(); ⏎ wipe(); (2 lines)"]);
    }
    assert_eq!(sandbox.json("old new --fold")["patterns"][1]["old"], "!==");
}

/// Too many lines to search, in a package of a few kilobytes.
pub fn many_short_lines() -> Sandbox {
    let sandbox = Sandbox::with(
        &[("a.py", &fields(6, "str").concat())],
        &[("a.py", &fields(6, "int").concat())],
    );
    sandbox.write("new/rows.txt", "a\n".repeat(2_000_001));
    sandbox
}

#[test]
fn the_search_says_when_it_stops() {
    let sandbox = many_short_lines();
    for format in ["plain --stat", "markdown"] {
        sandbox
            .run(&format!("old new --fold --format {format}"))
            .ok()
            .prints(&["stopped at its memory limit, with 1 file left", "str → int"]);
    }
    sandbox
        .run("old new --fold --stat --exclude rows.txt")
        .omits(&["stopped"]);
}

const PLACES: [&str; 6] = [
    "a.js",
    "lib/b.js",
    "lib/c.js",
    "dist/d.js",
    "test/e.js",
    "docs/f.md",
];

/// Which of four blocks a file has, in order.
fn blocks() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..4_usize, 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_odd_edit_among_repeated_ones_stays_in_view(line in 0..20_usize, at in 0..46_usize, removed in 0..3_usize, inserted in "[a-z0-9 .(\t]{0,4}|builtins\\.") {
        let mut lines = fields(20, "builtins.str");
        let usual = lines[line].clone();
        let at = at.min(lines[line].len() - 1 - removed);
        lines[line].replace_range(at..at + removed, &inserted);
        prop_assume!(lines[line] != usual);
        let ran = folded(&[("a.py", &fields(20, "str").concat())], &[("a.py", &lines.concat())]);
        prop_assert!(ran.out.contains(&format!("\n+{}", lines[line])), "{}", ran.out);
        prop_assert!(ran.out.contains("lines folded"));
    }

    #[test]
    fn a_new_line_is_shown_whatever_folds_around_it(
        layouts in prop::collection::vec([blocks(), blocks()], PLACES.len()),
        planted_block in 0..4_usize,
        planted_line in 0..5_usize,
        target in 0..PLACES.len(),
        excluded in prop::sample::subsequence(&PLACES, 0..PLACES.len()),
        filter in 0..4,
    ) {
        let text = |blocks: &[usize], is_new: bool| {
            let mut text = fields(2, if is_new { "int" } else { "str" }).concat();
            for &block in blocks {
                let source = calls(&format!("open{block}")) + &calls(&format!("close{block}"));
                let mut lines: Vec<&str> = source.split_inclusive('\n').collect();
                if is_new && block == planted_block {
                    lines.insert(planted_line, "planted();\n");
                }
                text += &lines.concat();
            }
            text
        };
        let mut layouts = layouts;
        layouts[target][1].push(planted_block);
        let texts: Vec<_> = layouts.iter().map(|[old, new]| [text(old, false), text(new, true)]).collect();
        let files: Vec<_> = PLACES.into_iter().zip(&texts).map(|(name, [old, new])| (name, [&**old, new])).collect();
        let target = PLACES[target];
        let others = excluded.iter().filter(|&&name| name != target);
        let flags: String = match filter {
            0 => String::new(),
            1 => format!("--file {target}"),
            2 => others.chain([&target]).map(|name| format!(" --include {name}")).collect(),
            _ => others.map(|name| format!(" --exclude {name}")).collect(),
        };
        let ran = folded_with_own_lines(&files, &flags);
        prop_assert!(ran.out.contains("planted();"), "{}", ran.out);
    }
}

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
            "a.py +5 -5  folded",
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
        &[("a.js", &format!("{block}{filler}"))],
        &[("a.js", &format!("{filler}{}", tampered.concat()))],
    );
    moved
        .prints(&[
            "moved to a.js:31",
            "moved from a.js:1",
            "-    field_6",
            "+    marker()",
        ])
        .omits(&["field_2"]);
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
}

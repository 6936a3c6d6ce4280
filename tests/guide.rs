//! Runs the commands of `docs/guide.md` on a copy of the demo, and holds their output against the guide's.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use regex::Regex;

const GUIDE: &str = include_str!("../docs/guide.md");

fn copy_demo(to: &Path) {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo");
    for entry in ignore::Walk::new(&demo).map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(&demo).unwrap());
        if entry.path().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// Its output and then its errors, as a terminal would show them, and its exit status.
fn run(typed: &str, folder: &Path) -> (String, i32) {
    let (command, file) = typed.split_once(" > ").unwrap_or((typed, ""));
    let words = shlex::split(command).unwrap();
    assert_eq!(words[0], "bumpdiff");
    let homes = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];
    let mut ran = Command::new(env!("CARGO_BIN_EXE_bumpdiff"))
        .args(&words[1..])
        .current_dir(folder)
        .envs(homes.map(|name| (name, folder.join(name))))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    if !file.is_empty() {
        assert!(!ran.stdout.is_empty(), "{typed}");
        ran.stdout.clear();
    }
    let shown = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
    (shown, ran.status.code().unwrap())
}

/// `…` stands for any lines, or for the rest of one.
fn fits(output: &str, written: &str) -> bool {
    let line = |line: &str| match line.strip_suffix('…') {
        Some("") => r"(.*\n)*".to_owned(),
        Some(start) => format!(r"{}.*\n", regex::escape(start)),
        None => format!(r"{}\n", regex::escape(line)),
    };
    let pattern: String = written.lines().map(line).collect();
    Regex::new(&format!("^{pattern}$"))
        .unwrap()
        .is_match(output)
}

/// Returns how many examples there were.
fn check_examples(fetches: bool) -> usize {
    let blocks = GUIDE.split("```console").skip(1);
    let blocks = blocks.map(|rest| rest.split("\n```").next().unwrap());
    let needs_registry = |block: &&str| block.contains("pypi:") || block.contains("--lock");
    let examples = Vec::from_iter(blocks.filter(|block| needs_registry(block) == fetches));
    for example in &examples {
        let folder = tempfile::tempdir().unwrap();
        copy_demo(folder.path());
        let mut status = 0;
        for step in example.split("\n$ ").skip(1) {
            let (typed, written) = step.split_once('\n').unwrap_or((step, ""));
            let mut output = format!("{status}\n");
            if typed != "echo $?" {
                (output, status) = run(typed, folder.path());
            }
            assert!(fits(&output, written), "$ {typed}\n{output}");
        }
    }
    examples.len()
}

#[test]
fn the_offline_commands_print_what_the_guide_shows() {
    assert_eq!(check_examples(false), 3);
    assert!(!fits("a\nb\n", "a\n") && !fits("a\nb\n", "…\nc…\n"));
}

#[test]
#[ignore = "fetches published packages"]
fn so_do_those_that_fetch() {
    assert_eq!(check_examples(true), 2);
}

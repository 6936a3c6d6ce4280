use crate::support::*;

/// Two raw lines. The second has a change in the middle, and a finding near its end.
fn bundle() -> Sandbox {
    let text = |name: char, middle: &str, end: &str| {
        let steps = |word: &str| {
            (0..60)
                .map(|step| format!("{word}{step}({name});"))
                .collect::<String>()
        };
        format!(
            "start();\nf(function({name}){{{}{middle}({name});{}{end}}})",
            steps("early"),
            steps("late")
        )
    };
    Sandbox::with(
        &[("a.min.js", &text('a', "before", ""))],
        &[("a.min.js", &text('b', "after", "eval(atob(b))"))],
    )
}

#[test]
fn the_view_comes_first_and_r_keeps_the_place() {
    let sandbox = bundle();
    let mut terminal = sandbox.open("old new --file a.min.js");
    terminal.sees("[formatted]").is_on("after(b);");
    terminal
        .press("/late30\r")
        .is_on("late30(b);")
        .sees("1/1 match");
    terminal
        .press("r")
        .sees("[raw]")
        .loses("[formatted]")
        .sees("late29(b);late30")
        .sees("/2 matches");
    terminal.press("r").sees("[formatted]").is_on("late30(b);");
    terminal.press("!").is_on("eval(atob(b))");
    sandbox
        .open("old new --file a.min.js:2")
        .is_on("f(function(b) {");
    sandbox
        .open("old new --file a.min.js:30")
        .sees("this file has only 2 lines");
    sandbox
        .open("old new --file a.min.js --raw")
        .sees("[raw]")
        .sees("after(b);late0");
}

#[test]
fn a_note_comes_back_at_its_statement() {
    let sandbox = bundle();
    let mut terminal = sandbox.open("old new --file a.min.js");
    terminal
        .sees("[formatted]")
        .press("/early20\r")
        .is_on("early20(b);")
        .press("cwhy?\r")
        .sees("* why?");
    terminal.press("q").ends();
    let mut terminal = sandbox.open("old new --file a.min.js");
    terminal.press("g").sees("* why?");
    assert_eq!(
        terminal.find("* why?").unwrap().0,
        terminal.find("early20(b);").unwrap().0 + 1
    );
    sandbox
        .run("old new --format markdown")
        .prints(&["`a.min.js:2`: why?"]);
}

#[test]
fn an_inner_archive_is_a_folder_until_r() {
    let sandbox = Sandbox::new();
    sandbox.write("old/x.jar", zip(&[("a.txt", "one\n"), ("b.txt", "")]));
    sandbox.write("new/x.jar", zip(&[("a.txt", "two\n"), ("b.txt", "")]));
    sandbox
        .open("old new")
        .sees("▾ x.jar!")
        .sees("2 files")
        .press("r")
        .loses("x.jar!")
        .sees("1 file");
}

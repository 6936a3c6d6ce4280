//! `--format html`, as text. `tests/page` drives it in a browser.

use regex::Regex;

use crate::support::*;

const MARKUP: &str = "<img src=x onerror=alert(1)>";

fn captures(page: &str, pattern: &str) -> Vec<String> {
    Regex::new(pattern)
        .unwrap()
        .captures_iter(page)
        .map(|found| found[1].to_owned())
        .collect()
}

#[track_caller]
pub fn assert_links_lead_somewhere(page: &str) {
    let mut ids = captures(page, r#" id="?([\w-]+)"#);
    for target in captures(page, r#"<a [^>]*href="([^"]*)""#) {
        assert!(ids.iter().any(|id| target == format!("#{id}")), "{target}");
    }
    let count = ids.len();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), count, "an id is used twice");
}

#[test]
fn the_page_has_the_banner_the_files_and_both_numbers_of_a_line() {
    let sandbox = demo();
    let page = sandbox
        .run("old new --format html")
        .ok()
        .prints(&[
            "tiny-units 1.4.0 → 1.5.0",
            "Potentially problematic release",
            "Files changed (6)",
            "default-src 'none'",
            "data-o=1 data-n=1",
        ])
        .out;
    assert_eq!(page.matches("<ins ").count(), 23);
    assert_eq!(page.matches("<del ").count(), 11);
    assert_links_lead_somewhere(&page);
    assert_eq!(
        sandbox.run("old new --format html --color always").out,
        page
    );
    assert!(!page.contains(sandbox.path("").to_str().unwrap()));
}

#[test]
fn flags_narrow_the_page_and_what_they_leave_out_is_counted() {
    let sandbox = demo();
    for flags in [
        "--stat",
        "--api",
        "--exclude package.json",
        "--file format.js",
        "--fold --code-only",
        "-U0 -w --raw",
    ] {
        assert_links_lead_somewhere(
            &sandbox
                .run(&format!("old new --format html {flags}"))
                .ok()
                .prints(&["Potentially problematic release"])
                .out,
        );
    }
    sandbox
        .run("old new --format html --stat")
        .omits(&["<ins "]);
    sandbox
        .run("old new --format html --exclude *.md")
        .prints(&["1 changed file left out by --include or --exclude"]);
    sandbox
        .run("old new --format html --fold")
        .prints(&[r#"<body data-thinning="f">"#]);
    sandbox.run("old new --format html --fail-on high").exits(1);
}

#[test]
fn package_text_stays_text_and_hidden_characters_show() {
    let manifest = serde_json::json!({ "name": MARKUP, "version": MARKUP, "scripts": { "install": MARKUP }, "dependencies": { MARKUP: MARKUP } });
    let path = format!("{MARKUP}/\u{202e}.js");
    let code = format!("// </script>{MARKUP}\u{1b}[2J\n");
    let sandbox = Sandbox::with(
        &[("package.json", "{}")],
        &[
            ("package.json", &manifest.to_string()),
            (&path, &code),
            ("CHANGELOG.md", "<b>bold</b>"),
        ],
    );
    let page = sandbox
        .run("old new --format html")
        .ok()
        .prints(&["&#60;U+202E&#62;.js", "&#60;ESC&#62;"])
        .omits(&["<img", "<b>", "\u{202e}", "\u{1b}"])
        .out;
    assert_eq!(page.matches("</script>").count(), 1);
}

#[test]
fn a_full_page_keeps_the_file_with_a_finding_and_counts_the_rest() {
    let lines = |count: usize| "x\n".repeat(count);
    let hooked = r#"{"name": "a", "scripts": {"install": "node z.js"}}"#;
    let sandbox = Sandbox::with(
        &[("package.json", r#"{"name": "a"}"#)],
        &[
            ("a.txt", &lines(400_000)),
            ("b.txt", &lines(3)),
            ("package.json", hooked),
        ],
    );
    let page = sandbox
        .run("old new --format html --raw")
        .ok()
        .prints(&["1 file listed without hunks", "+400000", "install-hook"])
        .out;
    assert_eq!(page.matches("<ins ").count(), 4);
}

#[test]
fn a_full_page_keeps_the_file_that_the_queue_points_to() {
    let lines = "x;\n".repeat(200_000);
    let starts = format!("require('child_process').exec(a);\n{lines}");
    let manifest = ("package.json", r#"{"name": "a"}"#);
    let sandbox = Sandbox::with(
        &[manifest],
        &[manifest, ("a.js", &lines), ("z.js", &starts)],
    );
    let page = sandbox.run("old new --format html --raw").ok();
    let page = page.prints(&["1 file listed without hunks"]).out;
    assert_eq!(page.matches("<ins ").count(), 200_001);
}

#[test]
fn minified_code_is_readable_unless_raw_is_asked_for() {
    let bundle = |value: u32| format!("function f(a){{return a+{value}}}{}", "f(1);".repeat(300));
    let sandbox = Sandbox::with(&[("a.min.js", &bundle(1))], &[("a.min.js", &bundle(2))]);
    sandbox
        .run("old new --format html")
        .prints(&["[formatted]"]);
    sandbox
        .run("old new --format html --raw")
        .prints(&["characters ⋯"])
        .omits(&["[formatted]"]);
}

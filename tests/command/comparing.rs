use crate::support::*;

#[test]
fn renames_are_found_by_content_and_by_versioned_folder() {
    let text = numbered_lines(20);
    let edited = text.replace("line 7\n", "seven\n");
    let sandbox = Sandbox::with(
        &[
            ("a/same.txt", "same\n"),
            ("a/edited.txt", &text),
            ("gone.txt", "x\ny\n"),
            ("v/p-1.0.dist-info/RECORD", "all\n"),
        ],
        &[
            ("b/same.txt", "same\n"),
            ("a/other.txt", &edited),
            ("new.txt", "x\nq\nr\ns\nt\n"),
            ("v/P-2.0.dist-info/RECORD", "new\n"),
        ],
    );
    sandbox.run("old new").ok().prints(&[
        "  {a → b}/same.txt +0 -0\n",
        "  a/{edited.txt → other.txt} +1 -1\n",
        "  v/{p-1.0.dist-info → P-2.0.dist-info}/RECORD +1 -1\n",
        "gone.txt DELETED",
        "new.txt ADDED",
    ]);
}

#[test]
fn many_moved_and_edited_files_are_still_renames() {
    let sandbox = Sandbox::new();
    for (side, edit) in [("old", "before"), ("new", "after")] {
        let file = |index| {
            (
                format!("{side}/f{index}.py"),
                format!("import os\nimport sys\nname = {index}\nkind = '{edit}'\n"),
            )
        };
        let files: Vec<_> = (0..2000).map(file).collect();
        sandbox.write(
            &format!("{side}.whl"),
            zip(&files
                .iter()
                .map(|(name, text)| (name.as_str(), text))
                .collect::<Vec<_>>()),
        );
    }
    sandbox
        .run("old.whl new.whl --stat")
        .ok()
        .prints(&["Files changed (2000)  +2000 -2000", "{old → new}/f1234.py"]);
}

#[test]
fn a_change_that_has_no_lines_is_stated() {
    let sandbox = Sandbox::with(
        &[
            ("ends.txt", "a\nb\n"),
            ("bom.txt", "a\n"),
            ("last.txt", "a\n"),
        ],
        &[
            ("ends.txt", "a\r\nb\r\n"),
            ("bom.txt", "\u{feff}a\n"),
            ("last.txt", "a"),
        ],
    );
    sandbox.write("old/logo.png", b"\x89PNG\0\0\0\x01");
    sandbox.write("new/logo.png", b"\x89PNG\0\0\0\x02\0");
    sandbox.run("old new").ok().prints(&[
        "line ends LF → CRLF; the text is otherwise the same",
        "+a<CR>",
        "encoding UTF-8 → UTF-8 with BOM; the text is otherwise the same",
        "+a\n\\ No newline at end of file",
        "binary, 8 → 9 bytes",
        &format!(
            "sha256 {} → {}",
            sha256(b"\x89PNG\0\0\0\x01"),
            sha256(b"\x89PNG\0\0\0\x02\0")
        ),
    ]);
    sandbox
        .run("old new --ignore-cr-at-eol")
        .ok()
        .prints(&["ends.txt +0 -0", "line ends LF → CRLF"])
        .omits(&["<CR>"]);
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let latin1 = |text: &str| {
        text.chars()
            .map(|character| character as u8)
            .collect::<Vec<u8>>()
    };
    let crlf = |text: &str| text.replace('\n', "\r\n").into_bytes();
    for save in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &latin1, &crlf] {
        let sandbox = Sandbox::new();
        sandbox.write("old/a.ps1", save("café\none\n"));
        sandbox.write("new/a.ps1", save("café\ntwo\n"));
        sandbox
            .run("old new")
            .ok()
            .prints(&["a.ps1 CHANGED\n@@ -1,2 +1,2 @@\n café\n-one\n+two\n"]);
    }
}

#[test]
fn a_gzipped_member_is_diffed_by_what_it_holds() {
    let sandbox = Sandbox::new();
    let mut restamped = gzip(b"same\n");
    restamped[4] = 9;
    for (name, content) in [
        ("old/a.json.gz", gzip(b"1\n")),
        ("new/a.json.gz", gzip(b"2\n")),
        ("old/b.gz", gzip(b"same\n")),
        ("new/b.gz", restamped),
    ] {
        sandbox.write(name, content);
    }
    sandbox.run("old new").ok().prints(&[
        "gzip; what it holds is shown\n@@ -1 +1 @@\n-1\n+2",
        "b.gz CHANGED\ngzip; only recompressed",
    ]);
    sandbox
        .run("old new --fold")
        .ok()
        .prints(&["1 gzipped file only recompressed"])
        .omits(&["b.gz"]);
}

#[test]
fn shuffled_text_gets_a_coarse_diff_that_says_so() {
    let shuffled = |mut seed: u64| -> String {
        let next = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            format!("{}\n", (seed >> 33) % 50)
        };
        (0..200_000).map(next).collect()
    };
    Sandbox::with(&[("a", &shuffled(1))], &[("a", &shuffled(2))])
        .run("old new --stat")
        .ok()
        .prints(&["coarse diff"]);
}

#[test]
fn text_past_the_limit_is_compared_by_hash_and_is_a_finding() {
    let sandbox = Sandbox::with(&[], &[("a.js", &"\n".repeat(5_000_001))]);
    sandbox
        .run("old new")
        .ok()
        .prints(&["too large to diff", "sha256 ", "medium  not-inspected"]);
}

#[test]
fn a_path_can_be_a_thousand_folders_deep() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "deep.whl",
        zip(&[(&format!("{}a.py", "d/".repeat(1000)), "x\n")]),
    );
    sandbox
        .run("/dev/null deep.whl")
        .ok()
        .prints(&["d/d/a.py +1 -0"]);
}

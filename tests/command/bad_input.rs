use crate::support::*;

#[test]
fn a_bad_archive_gets_one_message_with_its_name_and_the_cause() {
    let sandbox = Sandbox::new();
    let text = numbered_lines(2000);
    let good_zip = zip(&[("a.txt", &text)]);
    let plain = tar(&[("a.txt", &text)]);
    let good_tgz = gzip(&plain);
    let mut bad_sum = good_tgz.clone();
    let mut encrypted = good_zip.clone();
    let mut bad_header = tar(&[("a", "1"), ("second", "2")]);
    bad_sum[good_tgz.len() - 6] ^= 1;
    encrypted[memchr::memmem::find(&good_zip, b"PK\x01\x02").unwrap() + 8] |= 1;
    overwrite(&mut bad_header, "second", "broken", 1);
    for (name, content, cause) in [
        ("empty.whl", &[][..], "empty"),
        ("cut.whl", &good_zip[..500], "truncated"),
        ("cut.tgz", &good_tgz[..500], "truncated"),
        ("cut.tar", &plain[..2000], "truncated"),
        ("sum.tgz", &bad_sum, "checksum"),
        ("header.tar", &bad_header, "checksum"),
        ("locked.zip", &encrypted, "encrypted"),
        ("page.whl", b"<!DOCTYPE html><html>404</html>", "HTML page"),
        ("text.crate", b"just text", "not a zip or tar"),
    ] {
        sandbox.write(name, content);
        let ran = sandbox
            .run(&format!("/dev/null {name}"))
            .fails_with(&[name, cause]);
        assert_eq!(
            (ran.out.as_str(), ran.err.matches("bumpdiff:").count()),
            ("", 1)
        );
    }
    sandbox
        .run("gone.whl /dev/null")
        .fails_with(&["gone.whl: no such file"]);
}

#[test]
fn one_unreadable_entry_leaves_the_rest_shown() {
    let sandbox = Sandbox::new();
    let mut archive = zip(&[("bad.txt", "will break"), ("good.txt", "still here\n")]);
    overwrite(&mut archive, "will", "WILL", 1);
    sandbox.write("new.zip", archive);
    let ran = sandbox
        .run("/dev/null new.zip --exit-code")
        .exits(2)
        .prints(&["bad.txt ADDED\nunreadable", "+still here", "not-inspected"]);
    ran.fails_with(&["new.zip", "bad.txt", "checksum"]);
}

#[test]
fn a_zip_directory_that_points_past_the_end_is_an_unreadable_entry() {
    let sandbox = Sandbox::new();
    let mut archive = zip(&[("a", "1"), ("b", "2")]);
    let second_offset = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap() + 42;
    archive[second_offset + 3] = 0x7f;
    sandbox.write("new.zip", archive);
    sandbox
        .run("/dev/null new.zip")
        .fails_with(&["its header is missing"]);
}

#[test]
fn a_declared_bomb_is_refused_before_it_is_inflated() {
    let sandbox = Sandbox::new();
    let mut header = tar::Header::new_gnu();
    header.set_path("huge").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    sandbox.write(
        "bomb.tgz",
        gzip(&[header.as_bytes(), &[0; 4096][..]].concat()),
    );
    sandbox
        .run("/dev/null bomb.tgz")
        .fails_with(&["more than 1 GiB", "--max-unpacked"]);

    sandbox.write("small.zip", zip(&[("a", numbered_lines(1000))]));
    sandbox
        .run("/dev/null small.zip --max-unpacked 2K")
        .fails_with(&["more than 2 KB"]);
    sandbox.run("/dev/null small.zip --max-unpacked 1MiB").ok();

    sandbox.write(
        "name.tar",
        [tar_entry("long", b'L', &[b'n'; 5000]), tar(&[("a", "")])].concat(),
    );
    sandbox
        .run("/dev/null name.tar")
        .fails_with(&["name is longer than 4,096 bytes"]);
    sandbox.write("header.tar", tar_entry("pax", b'x', &vec![b'n'; 2 << 20]));
    sandbox
        .run("/dev/null header.tar")
        .fails_with(&["header is larger than 1 MiB"]);
}

#[test]
fn a_wrong_command_line_shows_the_right_one() {
    let sandbox = demo();
    for (arguments, advice) in [
        (
            "requests 2.31.0 2.32.3",
            "bumpdiff pypi:requests 2.31.0 2.32.3",
        ),
        ("npm:left@1.0.0 2.0.0", "bumpdiff npm:left 1.0.0 2.0.0"),
        ("old", "bumpdiff OLD NEW"),
        ("npm:x 1.0.0 ../2", "not a valid version"),
        ("old new --format patch --fold", "--fold cannot be used"),
        ("old new --format json -y", "--side-by-side cannot be used"),
        ("old new --stat --name-only", "cannot be used with"),
        ("old new --base main", "--lock"),
        ("old new --sdist", "pypi:"),
        ("old new --include [", "glob ["),
        ("old new --file nowhere.js", "src/format.js"),
    ] {
        sandbox.run(arguments).fails_with(&[advice]);
    }
}

#[test]
fn a_mistake_in_the_configuration_names_its_line() {
    let sandbox = demo();
    sandbox.write("config/bumpdiff/config.toml", "\u{feff}context = 0\r\n");
    sandbox.run("old new").ok().prints(&["@@ -3 +3 @@"]);
    sandbox.write(
        "config/bumpdiff/config.toml",
        "context = 0\ntheme = \"pink\"\n",
    );
    sandbox
        .run("old new")
        .fails_with(&["config.toml, line 2", "pink"]);
}

use std::io::{Read, Write};

use crate::support::*;

const FILES: Files = &[("lib-1.0/a.txt", "one\n"), ("lib-1.0/src/b.txt", "two\n")];

#[test]
fn every_kind_of_archive_is_known_by_its_content() {
    let sandbox = Sandbox::with(&[("a.txt", "one\n"), ("src/b.txt", "two\n")], &[]);
    let plain = tar(FILES);
    let mut bzip = Vec::new();
    bzip2::read::BzEncoder::new(&plain[..], bzip2::Compression::fast())
        .read_to_end(&mut bzip)
        .unwrap();
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1)).unwrap();
    xz.write_all(&plain).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest);
    let padded = [gzip(&plain), vec![0; 100]].concat();
    let go = zip(&[
        ("example.invalid/lib@v1.0.0/a.txt", "one\n"),
        ("example.invalid/lib@v1.0.0/src/b.txt", "two\n"),
    ]);
    for archive in [
        gzip(&plain),
        padded,
        bzip,
        xz.finish().unwrap(),
        zstd,
        zip(FILES),
        go,
        plain,
    ] {
        sandbox.write("unnamed", archive);
        sandbox
            .run("old unnamed")
            .ok()
            .prints(&["identical (2 files)"]);
        sandbox
            .shell("bumpdiff <(cat unnamed) old")
            .ok()
            .prints(&["identical"]);
    }
}

#[test]
fn a_gem_shows_its_files_and_its_metadata() {
    let sandbox = Sandbox::new();
    for (file, version, extensions) in [
        ("old.gem", "1.0", " []"),
        ("new.gem", "1.1", "\n- ext/extconf.rb"),
    ] {
        let metadata = format!(
            "---\nname: shiny\nversion: !ruby/object:Gem::Version\n  version: '{version}'\nextensions:{extensions}\n"
        );
        let data = gzip(&tar(&[("lib/shiny.rb", format!("V = {version}\n"))]));
        sandbox.write(
            file,
            tar(&[
                ("metadata.gz", gzip(metadata.as_bytes())),
                ("data.tar.gz", data),
            ]),
        );
    }
    sandbox.run("old.gem new.gem").ok().prints(&[
        "shiny 1.0 → 1.1",
        "lib/shiny.rb +1 -1",
        "+- ext/extconf.rb",
        "high    install-hook",
    ]);
}

#[test]
fn roots_come_off_tarballs_but_not_wheels() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "types.tgz",
        rooted_tgz("node", &[("package.json", "{}"), ("a.js", "")]),
    );
    sandbox.write("only-1.0-py3-none-any.whl", zip(&[("only/a.py", "")]));
    assert_eq!(
        sandbox.run("/dev/null types.tgz --name-only").ok().out,
        "a.js\npackage.json\n"
    );
    sandbox
        .run("/dev/null only-1.0-py3-none-any.whl")
        .ok()
        .prints(&["only (nothing) → 1.0", "only/a.py ADDED\nempty file"]);
}

#[test]
fn two_ordinary_files_are_compared_whatever_their_names() {
    let sandbox = Sandbox::with(&[("a.txt", "1\n")], &[("b.md", "2\n")]);
    sandbox
        .run("old/a.txt new/b.md")
        .ok()
        .prints(&["{a.txt → b.md} CHANGED\n@@ -1 +1 @@\n-1\n+2\n"]);
}

#[test]
fn links_are_shown_and_never_followed() {
    let sandbox = Sandbox::with(&[], &[]);
    sandbox.write("private", "not for the diff");
    std::os::unix::fs::symlink("../private", sandbox.path("new/link")).unwrap();
    sandbox
        .run("old new")
        .ok()
        .prints(&["symlink", "+../private", "link-escape"])
        .omits(&["not for the diff"]);
}

#[test]
fn an_equal_crc_hides_nothing() {
    // These two have one length and one CRC-32.
    let old = "plumless";
    let new = "buckeroo";
    assert_eq!(
        crc32fast::hash(old.as_bytes()),
        crc32fast::hash(new.as_bytes())
    );
    let sandbox = Sandbox::new();
    sandbox.write("old.zip", zip(&[("a", old)]));
    sandbox.write("new.zip", zip(&[("a", new)]));
    sandbox.run("old.zip new.zip").ok().prints(&["+buckeroo"]);
}

fn file(name: &str, content: &str) -> Vec<u8> {
    tar_entry(&format!("package/{name}"), b'0', content.as_bytes())
}

fn pax(kind: u8, record: &str) -> Vec<u8> {
    let body = format!("{} {record}\n", record.len() + 4);
    tar_entry("pax", kind, body.as_bytes())
}

/// An npm package with `rest` after its manifest.
fn tarball(rest: &[&[u8]]) -> Vec<u8> {
    gzip(&[&file("package.json", "{}")[..], &rest.concat(), &TAR_END].concat())
}

#[track_caller]
fn shows_and_flags_the_hidden_line(archive: Vec<u8>) {
    let sandbox = Sandbox::new();
    sandbox.write("archive", archive);
    sandbox.run("/dev/null archive").ok().prints(&[
        "Potentially problematic release",
        "ambiguous-archive",
        "+hidden",
    ]);
}

#[test]
fn whatever_an_installer_could_take_from_a_tar_is_shown_and_flagged() {
    let hidden = file("b.txt", "hidden\n");
    for archive in [
        tarball(&[&hidden, &file("b.txt", "last\n")]),
        tarball(&[&[0; 512], &hidden]),
        tarball(&[&TAR_END, &hidden]),
        tarball(&[&[7; 512], &hidden]),
        tarball(&[&tar_entry("package/d/", b'5', &hidden)]),
        tarball(&[
            &pax(b'x', "path=package/one"),
            &pax(b'x', "path=package/two"),
            &hidden,
        ]),
        tarball(&[
            &tar_entry("long", b'L', b"package/one"),
            &pax(b'x', "path=package/two"),
            &hidden,
        ]),
        tarball(&[&pax(b'g', "path=package/all"), &hidden]),
        tarball(&[&tar_entry("other/b.txt", b'0', b"hidden\n")]),
        [gzip(&file("package.json", "{}")), gzip(&hidden)].concat(),
    ] {
        shows_and_flags_the_hidden_line(archive);
    }
}

#[test]
fn whatever_an_installer_could_take_from_a_zip_is_shown_and_flagged() {
    let two_entries = zip(&[("a.txt", "first\n"), ("b.txt", "hidden\n")]);
    let mut duplicate = two_entries.clone();
    let mut renamed = two_entries.clone();
    overwrite(&mut duplicate, "b.txt", "a.txt", 2);
    overwrite(&mut renamed, "b.txt", "c.txt", 1);
    let first_entry_end = memchr::memmem::find(&two_entries, b"PK\x01\x02").unwrap();
    let unlisted = [
        &two_entries[..first_entry_end],
        &zip(&[("a.txt", "first\n")]),
    ]
    .concat();
    for archive in [duplicate, renamed, unlisted] {
        shows_and_flags_the_hidden_line(archive);
    }
}

#[test]
fn a_global_comment_and_an_exact_copy_are_not_ambiguous() {
    let hidden = file("b.txt", "hidden\n");
    let sandbox = Sandbox::new();
    for archive in [
        tarball(&[&pax(b'g', "comment=0123456789"), &hidden]),
        tarball(&[&hidden, &file("./b.txt", "hidden\n")]),
    ] {
        sandbox.write("archive", archive);
        assert_eq!(sandbox.findings("/dev/null archive"), [""; 0]);
    }
}

//! Feeds arbitrary bytes to everything that bumpdiff parses itself. `fuzz/` drives these with
//! libFuzzer, and the tests below with a fixed seed. Only a panic is a failure.

use crate::base::limits::UnpackLimit;
use crate::base::progress::Progress;
use crate::base::side::Pair;
use crate::base::text::{self, Text};
use crate::diff::Whitespace;
use crate::ecosystem::lockfile;
use crate::ecosystem::registry::{FetchOptions, Fetcher, Spec};
use crate::report::{Detail, Format, Options, Report};
use crate::review::{Opener, Source, Summary, Wanted};
use crate::view::{
    self, Background, ColorDepth, Document, Layout, Medium, Outline, Pairing, Theme, ThemeName,
};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 5] = [
    ("archive", archive),
    ("text", text),
    ("spec", spec),
    ("manifest", manifest),
    ("lockfile", lockfile),
];

const MANIFEST_NAMES: [&str; 9] = [
    "package.json",
    "Cargo.toml",
    "PKG-INFO",
    "pyproject.toml",
    "x.nuspec",
    "META-INF/MANIFEST.MF",
    "x-1.dist-info/RECORD",
    "x-1.dist-info/entry_points.txt",
    "metadata.gz",
];

/// The input's two halves, cut at its first `0xff`.
fn halves(bytes: &[u8]) -> Pair<&[u8]> {
    let (old, new) = bytes.split_at(memchr::memchr(0xff, bytes).unwrap_or(0));
    Pair::new(old, new.get(1..).unwrap_or_default())
}

/// Random blocks never have a right checksum, so those that look like headers are given one.
fn archive(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    for block in bytes
        .chunks_exact_mut(512)
        .filter(|block| block[257] == b'u')
    {
        let mut header = tar::Header::from_byte_slice(block).clone();
        header.set_cksum();
        block.copy_from_slice(header.as_bytes());
    }
    review(Pair::new(&[0; 1024][..], &bytes), Theme::plain());
}

fn text(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let decoded = Text::decode(bytes.to_vec());
    assert!(!text::escape(decoded.as_str()).contains(char::is_control));
    // The last has no grammar, and is the one that is coloured: syntect is not what is being tested.
    let (name, is_coloured) = [
        ("a.py", false),
        ("a.js", false),
        ("a.rs", false),
        ("a.none", true),
    ][usize::from(choice) % 4];
    static COLOURED: std::sync::LazyLock<Theme> = std::sync::LazyLock::new(|| {
        Theme::load(ThemeName::Dark, ColorDepth::True, Background::Dark)
    });
    let tars = halves(bytes).map(|content| packed(&[(name, content)]));
    review(
        tars.as_ref().map(Vec::as_slice),
        if is_coloured {
            COLOURED.clone()
        } else {
            Theme::plain()
        },
    );
}

fn spec(bytes: &[u8]) {
    let typed = String::from_utf8_lossy(bytes);
    crate::ecosystem::manifest::name_and_version(&typed);
    crate::base::checksum::Checksum::parse(&typed);
    for ecosystem in crate::ecosystem::manifest::Ecosystem::ALL {
        ecosystem.version(&typed).is_stable();
        if let Some(Ok(_)) = Spec::parse(&format!("{ecosystem}:{typed}")) {
            assert!(!typed.starts_with(['-', '.', '/']) && !typed.contains([':', ' ', '\\', '"']));
        }
    }
}

fn manifest(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let name = MANIFEST_NAMES[usize::from(choice) % MANIFEST_NAMES.len()];
    let package = |content: &[u8]| {
        let mut gzipped = Vec::new();
        std::io::Read::read_to_end(
            &mut flate2::read::GzEncoder::new(content, flate2::Compression::none()),
            &mut gzipped,
        )
        .ok();
        let beside = if name.contains("dist-info") {
            "x-1.dist-info/METADATA"
        } else {
            "a.js"
        };
        packed(&[
            (
                name,
                if name.ends_with(".gz") {
                    &gzipped
                } else {
                    content
                },
            ),
            (beside, b""),
        ])
    };
    review(
        halves(bytes).map(package).as_ref().map(Vec::as_slice),
        Theme::plain(),
    );
}

fn lockfile(bytes: &[u8]) {
    let lockfiles = halves(bytes).map(|bytes| lockfile::parse(bytes.to_vec()).unwrap_or_default());
    lockfile::bumps(lockfiles)
        .iter()
        .for_each(|bump| drop(Summary::before_fetching(bump)));
}

fn packed(files: &[(&str, &[u8])]) -> Vec<u8> {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(
            *name,
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// All the way to printed text and the interface's rows.
fn review(archives: Pair<&[u8]>, theme: Theme) {
    let files = archives.map(|archive| {
        let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
        std::fs::write(&file, archive).unwrap();
        file
    });
    let fetcher = Fetcher::new(
        FetchOptions {
            offline: true,
            ..FetchOptions::default()
        },
        Progress::default(),
    );
    let opener = Opener {
        fetcher,
        limit: UnpackLimit {
            chosen: Some(1 << 20),
        },
        progress: Progress::default(),
    };
    let Ok(review) = opener.open(&Wanted::Sides(
        files.as_ref().map(|file| Source::Path(file.path().into())),
    )) else {
        return;
    };
    let mut options = Options {
        format: Format::Plain,
        detail: Detail::Hunks,
        filter: Default::default(),
        layout: Layout::Split,
        width: 40,
        tab_width: 4,
        has_numbers: true,
        context: 1,
        whitespace: Whitespace::Exact,
        is_folding: true,
        theme,
        is_terminal: false,
    };
    for format in [Format::Plain, Format::Json, Format::Patch] {
        options.format = format;
        Report::new(&review, &options, None)
            .write(&mut std::io::sink())
            .ok();
    }
    for (_, file) in review.comparison.changed() {
        let Ok(Some(document)) =
            Document::load(file, Whitespace::IgnoreAll, Pairing::LinesAndLongWords)
        else {
            continue;
        };
        let rows = Outline {
            medium: Medium::Screen,
            layout: Layout::Split,
            context: 1,
            folds: None,
            opened: &[],
        }
        .rows(&document);
        view::split_long_lines(rows, &document, &Default::default());
        document.texts[crate::base::side::Side::New].enclosing_definition(3);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{RngSeed, TestRunner};

    use super::*;

    /// Valid inputs to damage. `BUMPDIFF_FUZZ_SEEDS` names a folder to write them to, for libFuzzer.
    fn seeds(target: &str) -> Vec<Vec<u8>> {
        let read =
            |path: &str| std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let joined = |choice: &[u8], old: &[u8], new: &[u8]| [choice, old, &[0xff], new].concat();
        let demo = |choice, name| {
            joined(
                &[choice],
                &read(&format!("assets/demo/old/{name}")),
                &read(&format!("assets/demo/new/{name}")),
            )
        };
        match target {
            "archive" => {
                let mut tar = tar::Builder::new(Vec::new());
                tar.append_pax_extensions([("path", &b"package/a"[..]), ("size", b"2")]).unwrap();
                for (name, kind) in [("a", b'0'), (&*"long/".repeat(30), b'5'), ("b", b'1'), ("c", b'S')] {
                    let mut header = tar::Header::new_gnu();
                    header.set_entry_type(tar::EntryType::new(kind));
                    header.as_gnu_mut().unwrap().set_real_size(9);
                    header.set_size(if kind == b'0' { 2 } else { 0 });
                    tar.append_data(&mut header, name, if kind == b'0' { &b"a\n"[..] } else { &[] }).unwrap();
                }
                vec![tar.into_inner().unwrap(), packed(&[("a", b"text\n"), ("b/c", b"\x1f\x8b\x08")])]
            }
            "text" => {
                let risky =
                    "exec(b64decode('é')) # \r\u{202e}\n\"\"\"\t日本\"\"\" fetch(process.env) /[/]/ _0x1a2b\r\n"
                        .repeat(12);
                let long = risky.replace('\n', " ");
                let mut seeds: Vec<_> = (0..4).map(|choice| demo(choice, "src/index.js")).collect();
                seeds.extend(
                    (0..4).map(|choice| joined(&[choice], risky.as_bytes(), risky.replace('é', "è").as_bytes())),
                );
                seeds.push(joined(&[3], long.as_bytes(), long.replacen('é', "è", 1).as_bytes()));
                seeds
            }
            "spec" => vec![b"@scope/name@1.2.3-rc.1+b".to_vec(), b"name==1!2.0.post1".to_vec(), b"sha1:00".to_vec()],
            "manifest" => vec![
                demo(0, "package.json"),
                joined(
                    &[1],
                    b"",
                    b"[package]\nname = 'a'\nbuild = 'b'\n[target.x.dependencies]\nc = { git = 'd' }\n[[bin]]\n",
                ),
                joined(
                    &[2],
                    b"Name: a\n",
                    b"Name: b\nVersion: 1\nLicense: c\nRequires-Dist: d[e] (>=1) ; extra == 'f'\n",
                ),
                joined(&[6], b"a.js,sha256=AA,1\n", b"\"a,\"\"\",md5=00,2\nx-1.dist-info/METADATA,,\n"),
                joined(&[7], b"", b"[console_scripts]\na = b.c:d\n"),
                joined(
                    &[8],
                    b"",
                    b"name: a\nversion:\n  version: 1\nextensions: [b]\ndependencies:\n- c\n  name: d\n  - - '>='\n",
                ),
            ],
            _ => {
                let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lockfiles")).unwrap();
                let mut templates: Vec<String> =
                    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
                templates.sort();
                let at = |template: &str, version| template.replace("VERSION", version).into_bytes();
                templates.iter().map(|template| joined(&[], &at(template, "1.0.0"), &at(template, "1.1.0"))).collect()
            }
        }
    }

    #[test]
    fn damaged_input_never_panics() {
        for (name, target) in TARGETS {
            let seeds = seeds(name);
            if let Some(folder) = std::env::var_os("BUMPDIFF_FUZZ_SEEDS")
                .map(|folder| std::path::Path::new(&folder).join(name))
            {
                std::fs::create_dir_all(&folder).unwrap();
                seeds.iter().enumerate().for_each(|(index, seed)| {
                    std::fs::write(folder.join(index.to_string()), seed).unwrap()
                });
            }
            let config = ProptestConfig {
                cases: 300,
                rng_seed: RngSeed::Fixed(8),
                failure_persistence: None,
                ..ProptestConfig::default()
            };
            let damage = prop::collection::vec(
                (any::<prop::sample::Index>(), prop::option::of(any::<u8>())),
                0..6,
            );
            let outcome = TestRunner::new(config).run(
                &(prop::sample::select(seeds), damage),
                |(mut bytes, damage)| {
                    for (at, byte) in damage.into_iter().take(bytes.len().saturating_sub(1)) {
                        let at = at.index(bytes.len());
                        byte.map(|byte| bytes[at] = byte)
                            .unwrap_or_else(|| _ = bytes.remove(at));
                    }
                    target(&bytes);
                    Ok(())
                },
            );
            assert!(outcome.is_ok(), "{name}: {outcome:?}");
        }
    }
}

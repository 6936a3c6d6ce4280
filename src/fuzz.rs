//! Feeds arbitrary bytes to everything that bumpdiff parses itself. `.fuzz/` drives these with
//! libFuzzer, and the tests below with a fixed seed. Only a panic is a failure.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::LazyLock;

use crate::analysis::findings::lock::{self, Proof};
use crate::base::checksum::Checksum;
use crate::base::limits::UnpackLimit;
use crate::base::path::EntryPath;
use crate::base::progress::Progress;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::code::{Language, Parser, SourceText, Usage};
use crate::compare::Presentation;
use crate::diff::Whitespace;
use crate::ecosystem::lockfile::{self, LockChange, ProjectFiles};
use crate::ecosystem::registry::{FetchOptions, Fetcher, Spec};
use crate::evidence::{EvidenceOptions, EvidenceSources};
use crate::report::{self, Detail, Format, PrintOptions, Report};
use crate::review::{Choices, Opener, Review, Source, Summary, Supply, Wanted};
use crate::view::{
    self, Background, ColorDepth, Document, Layout, Medium, Pairing, RowPlan, Theme, ThemeName,
};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 7] = [
    ("archive", archive),
    ("text", text),
    ("code", code),
    ("view", view),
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

const CODE_FILES: [(&str, Language); 4] = [
    ("x/a.js", Language::JavaScript),
    ("x/a.tsx", Language::JavaScript),
    ("x/a.py", Language::Python),
    ("src/a.rs", Language::Rust),
];

const VIEWED_FILES: [(&str, &[u8]); 14] = [
    ("a.min.js", b""),
    ("a.min.css", b""),
    ("a.json", b""),
    ("a.js.map", b""),
    ("a.so", b"\x7fELF\x02\x01\x01\0"),
    ("a.dylib", b"\xcf\xfa\xed\xfe"),
    ("b.dylib", b"\xca\xfe\xba\xbe\0\0\0"),
    ("a.dll", b"MZ\0"),
    ("a.a", b"!<arch>\n"),
    ("a.wasm", b"\0asm\x01\0\0\0"),
    ("a.class", b"\xca\xfe\xba\xbe\0\0\0\x3d"),
    ("a.mo", b"\xde\x12\x04\x95\0\0\0\0"),
    ("a.jar", b"PK\x03\x04"),
    ("a.bin", b"\0"),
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
    static COLOURED: LazyLock<Theme> =
        LazyLock::new(|| Theme::load(ThemeName::Dark, ColorDepth::True, Background::Dark));
    let theme = if is_coloured {
        COLOURED.clone()
    } else {
        Theme::plain()
    };
    let archives = halves(bytes).map(|content| packed(&[(name, content)]));
    review(archives.as_ref().map(Vec::as_slice), theme);
}

/// A parser's own panic is caught, and counts as invalid code. One in the layers above it is not.
fn code(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let (name, language) = CODE_FILES[usize::from(choice) % CODE_FILES.len()];
    let path = EntryPath::from(name);
    let text = SourceText::new(Text::decode(bytes.to_vec()), Some(language));
    Usage::scanned(
        &text,
        language,
        std::slice::from_ref(&(0..text.line_count())),
    );
    let parser = Parser::of(language, &path).unwrap();
    parser.references(text.as_str(), &path).ok();
    parser.outline(text.as_str(), &path).ok();
    let manifest = match language {
        Language::Rust => (
            "Cargo.toml",
            &b"[package]\nname = 'x'\n[lib]\npath = 'src/a.rs'"[..],
        ),
        Language::JavaScript => ("package.json", &br#"{"name": "x", "main": "x/a"}"#[..]),
        _ => ("PKG-INFO", &b"Name: x"[..]),
    };
    let archives = Pair::new(&bytes[..bytes.len() / 2], bytes)
        .map(|content| packed(&[(name, content), manifest]));
    review(archives.as_ref().map(Vec::as_slice), Theme::plain());
}

/// Without the signature, few inputs would get as far as a reader.
fn view(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let (name, signature) = VIEWED_FILES[usize::from(choice) % VIEWED_FILES.len()];
    let archives = halves(bytes).map(|content| packed(&[(name, &[signature, content].concat())]));
    review(archives.as_ref().map(Vec::as_slice), Theme::plain());
}

fn spec(bytes: &[u8]) {
    let typed = String::from_utf8_lossy(bytes);
    crate::ecosystem::name_and_version(&typed);
    Checksum::parse(&typed);
    for ecosystem in crate::ecosystem::ALL {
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
    let beside = if name.contains("dist-info") {
        "x-1.dist-info/METADATA"
    } else {
        "a.js"
    };
    let package = |content: &[u8]| {
        let content = if name.ends_with(".gz") {
            &gzipped(content)
        } else {
            content
        };
        packed(&[(name, content), (beside, b"")])
    };
    let archives = halves(bytes).map(package);
    review(archives.as_ref().map(Vec::as_slice), Theme::plain());
}

/// Every file that a lockfile includes is the lockfile itself.
struct Everywhere<'a>(&'a [u8]);

impl ProjectFiles for Everywhere<'_> {
    fn read(&self, _: &Path) -> Result<Vec<u8>, String> {
        Ok(self.0.to_vec())
    }

    fn folders_with(&self, _: &str) -> Result<Vec<String>, String> {
        Ok(vec!["member".to_owned()])
    }
}

fn lockfile(bytes: &[u8]) {
    let lockfiles = halves(bytes).map(|bytes| {
        lockfile::parse("lock", bytes.to_vec(), &Everywhere(bytes)).unwrap_or_default()
    });
    for bump in LockChange::between(lockfiles.as_ref()).bumps {
        Summary::before_fetching(&bump);
        lock::find(&bump, &Proof::default(), || Ok(Vec::new()));
    }
}

fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut gzipped = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(content, flate2::Compression::none());
    encoder.read_to_end(&mut gzipped).unwrap();
    gzipped
}

fn packed(files: &[(&str, &[u8])]) -> Vec<u8> {
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, stored).unwrap();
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
    let sources = files.as_ref().map(|file| Source::Path(file.path().into()));
    if let Ok(review) = offline_opener().open(&Wanted::Sides(sources)) {
        print(&review, theme);
        lay_out_rows(&review);
    }
}

fn offline_opener() -> Opener {
    let offline = FetchOptions {
        offline: true,
        ..FetchOptions::default()
    };
    let fetcher = std::sync::Arc::new(Fetcher::new(offline, Progress::default()));
    let limit = UnpackLimit {
        chosen: Some(1 << 20),
    };
    Opener {
        min_age: 0,
        supply: Supply {
            fetcher: fetcher.clone(),
            limit,
            project_lockfile: None,
        }
        .into(),
        facades: None,
        evidence: EvidenceSources::new(EvidenceOptions::default(), &fetcher).into(),
        fetcher,
        limit,
        progress: Progress::default(),
        project: None,
        ledger: Default::default(),
    }
}

fn print(review: &Review, theme: Theme) {
    let mut options = PrintOptions {
        format: Format::Plain,
        line: None,
        detail: Detail::Hunks,
        requirements: Default::default(),
        has_api: true,
        choices: Choices {
            is_folding: true,
            is_code_only: true,
            ..Choices::default()
        },
        layout: Layout::Split,
        width: 40,
        tab_width: 4,
        has_numbers: true,
        context: 1,
        theme,
        is_terminal: false,
    };
    for format in [Format::Plain, Format::Json, Format::Patch] {
        options.format = format;
        options.choices.lens.presentation = if format == Format::Patch {
            Presentation::Raw
        } else {
            Presentation::Readable
        };
        if let Ok(report) = Report::new(review, &options, None) {
            report::write(&report, &mut io::sink()).ok();
        }
    }
}

fn lay_out_rows(review: &Review) {
    let outline = RowPlan {
        medium: Medium::Screen,
        layout: Layout::Split,
        context: 1,
        folds: None,
        aside: None,
        opened: &[],
    };
    for (_, file) in review.comparison.changed() {
        let loaded = Document::load(file, Whitespace::IgnoreAll, Pairing::LinesAndLongWords);
        if let Ok(Some(document)) = loaded {
            view::split_long_lines(outline.rows(&document), &document, &Default::default());
            document.texts[Side::New].enclosing_definition(3);
        }
    }
}

#[cfg(test)]
mod tests;

//! What a file is for, in the order a reviewer cares about.

use bstr::ByteSlice;

use crate::base::path::EntryPath;
use crate::code::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Source,
    Metadata,
    Tests,
    Docs,
    Data,
    Minified,
    SourceMap,
    Binary,
}

const TEST_FOLDERS: [&str; 8] = [
    "test",
    "tests",
    "__tests__",
    "spec",
    "specs",
    "testdata",
    "fixtures",
    "benches",
];
const DOC_FOLDERS: [&str; 5] = ["doc", "docs", "example", "examples", "man"];
const DOC_NAMES: [&str; 9] = [
    "readme",
    "licen",
    "copying",
    "notice",
    "authors",
    "change",
    "history",
    "news",
    "contributing",
];
const METADATA_NAMES: [&str; 8] = [
    "package.json",
    "cargo.toml",
    "cargo.toml.orig",
    "pyproject.toml",
    "setup.cfg",
    "pkg-info",
    "metadata.gz",
    "go.mod",
];
/// Written code averages about 40 bytes a line.
const MINIFIED_LINE_BYTES: usize = 250;

impl Kind {
    pub(super) fn of_text(path: &EntryPath, is_executable: bool, mean_line_bytes: usize) -> Self {
        let name = path.file_name().to_str_lossy().to_ascii_lowercase();
        let extension = path.extension();
        let is_in = |folders: &[&str]| {
            path.folder()
                .split_str("/")
                .any(|folder| folders.iter().any(|known| known.as_bytes() == folder))
        };
        let is_web = matches!(extension.as_str(), "js" | "mjs" | "cjs" | "css");
        let is_markup = matches!(extension.as_str(), "css" | "scss" | "less" | "html" | "htm");
        let is_code = Language::of(path, "").is_some() || (is_executable && extension.is_empty());
        let is_test_name = name.starts_with("test_")
            || ["_test.", ".test.", ".spec."]
                .iter()
                .any(|part| name.contains(part));
        let is_in_metadata = path
            .folder()
            .split_str("/")
            .any(|folder| folder.ends_with(b"-info") || folder == b"META-INF");
        match extension.as_str() {
            "map" => Kind::SourceMap,
            _ if is_web && (name.contains(".min.") || mean_line_bytes > MINIFIED_LINE_BYTES) => {
                Kind::Minified
            }
            _ if is_in(&TEST_FOLDERS) || (is_code && is_test_name) => Kind::Tests,
            _ if is_in(&DOC_FOLDERS) => Kind::Docs,
            _ if is_code || is_markup => Kind::Source,
            _ if is_in_metadata || METADATA_NAMES.contains(&name.as_str()) => Kind::Metadata,
            "md" | "markdown" | "rst" | "adoc" | "rdoc" => Kind::Docs,
            _ if DOC_NAMES.iter().any(|start| name.starts_with(start)) => Kind::Docs,
            _ => Kind::Data,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Kind::Source => "source",
            Kind::Metadata => "metadata",
            Kind::Tests => "tests",
            Kind::Docs => "docs",
            Kind::Data => "data",
            Kind::Minified => "minified",
            Kind::SourceMap => "source maps",
            Kind::Binary => "binary",
        }
    }
}

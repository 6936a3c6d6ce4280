//! What a file is for, in the order a reviewer cares about.

use bstr::ByteSlice;

use crate::base::path::EntryPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Source,
    Metadata,
    Tests,
    Docs,
    Data,
    Translations,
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
impl Kind {
    /// For a text that a person wrote, which its place and name tell.
    pub fn of_written(path: &EntryPath, is_code: bool) -> Self {
        let name = path.file_name().to_str_lossy().to_ascii_lowercase();
        let is_metadata = METADATA_NAMES.contains(&name.as_str())
            || path
                .folders()
                .any(|folder| folder.ends_with(b"-info") || folder == b"META-INF");
        match path.extension().as_str() {
            _ if Kind::is_in_tests(path) || (is_code && Kind::has_test_name(path)) => Kind::Tests,
            _ if Kind::is_in_docs(path) => Kind::Docs,
            _ if is_code => Kind::Source,
            "css" | "scss" | "less" | "html" | "htm" => Kind::Source,
            _ if is_metadata => Kind::Metadata,
            "md" | "markdown" | "rst" | "adoc" | "rdoc" => Kind::Docs,
            _ if Kind::is_usual_document(path) => Kind::Docs,
            _ => Kind::Data,
        }
    }

    /// Whether a reader can come to it after the code.
    pub fn can_wait(self) -> bool {
        matches!(
            self,
            Kind::Tests | Kind::Docs | Kind::Translations | Kind::SourceMap
        )
    }

    pub fn is_changelog(path: &EntryPath) -> bool {
        const STEMS: [&str; 6] = [
            "changelog",
            "changes",
            "history",
            "news",
            "releases",
            "release-notes",
        ];
        const EXTENSIONS: [&str; 7] = ["", "md", "markdown", "rst", "txt", "adoc", "rdoc"];

        let name = String::from_utf8_lossy(path.file_name())
            .to_ascii_lowercase()
            .replace('_', "-");
        let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
        STEMS.contains(&stem) && EXTENSIONS.contains(&extension)
    }

    /// Such as a README or a changelog.
    fn is_usual_document(path: &EntryPath) -> bool {
        let name = path.file_name().to_ascii_lowercase();
        DOC_NAMES
            .iter()
            .any(|start| name.starts_with(start.as_bytes()))
    }

    pub fn is_in_tests(path: &EntryPath) -> bool {
        is_in(path, &TEST_FOLDERS)
    }

    pub fn is_in_docs(path: &EntryPath) -> bool {
        is_in(path, &DOC_FOLDERS)
    }

    pub fn has_test_name(path: &EntryPath) -> bool {
        let name = path.file_name().to_ascii_lowercase();
        let ends_as_test = |dot: usize| {
            ["_test", ".test", ".spec"]
                .iter()
                .any(|part| name[..dot].ends_with_str(part))
        };
        name == b"tests.rs"
            || name.starts_with(b"test_")
            || memchr::memchr_iter(b'.', &name).any(ends_as_test)
    }

    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Kind::SourceMap => "source-map",
            other => other.label(),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Kind::Source => "source",
            Kind::Metadata => "metadata",
            Kind::Tests => "tests",
            Kind::Docs => "docs",
            Kind::Data => "data",
            Kind::Translations => "translations",
            Kind::Minified => "minified",
            Kind::SourceMap => "source maps",
            Kind::Binary => "binary",
        }
    }
}

fn is_in(path: &EntryPath, folders: &[&str]) -> bool {
    path.folders()
        .any(|folder| folders.iter().any(|known| known.as_bytes() == folder))
}

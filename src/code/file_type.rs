//! What one version of a file is. Nothing else decides that.

use bstr::ByteSlice;

use super::reading::without_bom;
use super::{Kind, Language, Magic};
use crate::archive::{Entry, Mode};
use crate::base::path::EntryPath;
use crate::base::text::Text;

/// Nobody writes a line this long, and nobody reads one.
const MINIFIED_LINE_BYTES: usize = 1000;
/// Enough for any interpreter's path.
const SHEBANG_BYTES: usize = 200;

const COMPILED_EXTENSIONS: [&str; 9] = [
    "pyc", "pyo", "jsc", "node", "so", "pyd", "dll", "dylib", "exe",
];
const NATIVE_EXTENSIONS: [&str; 11] = [
    "", "so", "pyd", "dll", "dylib", "node", "exe", "a", "lib", "o", "bundle",
];
/// A manifest may export these, but they do not run.
const INERT_EXTENSIONS: [&str; 17] = [
    "json", "css", "scss", "md", "map", "png", "jpg", "jpeg", "gif", "webp", "ico", "woff",
    "woff2", "ttf", "otf", "eot", "wasm",
];
/// These say how a file is kept, not what it holds.
const WRAPPER_ENDINGS: [&str; 3] = [".gz", ".orig", ".in"];

#[derive(Clone, Debug)]
pub struct FileType {
    pub kind: Kind,
    /// `None` if it is not code.
    pub language: Option<Language>,
    pub magic: Option<Magic>,
    pub naming: Naming,
    pub exposure: Exposure,
    /// Whether a system would hand it to an interpreter, once it is executable.
    pub is_script: bool,
    /// Its first line, if that names an interpreter.
    pub shebang: Option<String>,
    /// What grammars are listed under: a whole name such as `Makefile`, else an extension.
    pub grammar_names: [String; 2],
}

/// What a file's name alone promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    SourceCode,
    CompiledCode,
    Other,
}

/// How near to running a file's name and the manifest put it. What really loads it is for the index to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// It is not code.
    Inert,
    /// Code among tests, docs or examples.
    Private,
    Public,
}

/// All that a type is decided from.
#[derive(Clone, Copy)]
pub struct Specimen<'a> {
    pub entry: &'a Entry,
    /// Whether the manifest names it as something that runs.
    pub is_entry_point: bool,
    pub body: Body<'a>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Text(&'a Text),
    /// The first bytes of a file that is not text.
    Binary(&'a [u8]),
    /// The first bytes of a text whose rest was not read.
    TextStart(&'a [u8]),
}

impl FileType {
    pub fn of(specimen: Specimen<'_>) -> Self {
        let path = &specimen.entry.path;
        let extension = path.extension();
        let start = specimen.body.start();
        let shebang = shebang(start);
        let named = Language::of_extension(&extension);
        let kind = kind(specimen, &extension, named);
        let language = match specimen.body {
            Body::Binary(_) => named,
            _ => named.or_else(|| unnamed_language(specimen, kind, shebang.as_deref())),
        };
        let naming = match named {
            Some(_) => Naming::SourceCode,
            None if COMPILED_EXTENSIONS.contains(&extension.as_str()) => Naming::CompiledCode,
            None => Naming::Other,
        };
        FileType {
            kind,
            language,
            magic: Magic::of(start),
            naming,
            exposure: exposure(
                specimen,
                &extension,
                language.is_some() || naming == Naming::CompiledCode,
            ),
            is_script: shebang.is_some() || matches!(extension.as_str(), "" | "sh"),
            shebang,
            grammar_names: grammar_names(path),
        }
    }

    /// Whether a review of the `old` version says nothing of what this one does when it runs.
    pub fn is_new_code_after(&self, old: &FileType) -> bool {
        let is_other_language = self
            .language
            .zip(old.language)
            .is_some_and(|(new, old)| new != old);
        self.exposure > old.exposure || is_other_language
    }

    /// For a view that is coloured as `extension` is, whatever the file is called.
    pub fn coloured_as(&self, extension: &str) -> Self {
        FileType {
            grammar_names: [extension.to_owned(), extension.to_owned()],
            ..self.clone()
        }
    }
}

impl<'a> Body<'a> {
    fn start(self) -> &'a [u8] {
        match self {
            Body::Text(text) => text.as_str().as_bytes(),
            Body::Binary(start) | Body::TextStart(start) => start,
        }
    }
}

pub fn is_minified_line(line: &str) -> bool {
    line.len() > MINIFIED_LINE_BYTES
}

/// Whether its name promises a picture, a style sheet, a library or the like, which code may import without running it as text.
pub fn is_named_as_asset(path: &EntryPath) -> bool {
    let extension = path.extension();
    INERT_EXTENSIONS
        .iter()
        .chain(&COMPILED_EXTENSIONS)
        .any(|known| *known == extension)
}

/// Whether only a type checker reads it.
pub fn is_named_as_declarations(path: &EntryPath) -> bool {
    [".d.ts", ".d.mts", ".d.cts", ".pyi"]
        .iter()
        .any(|ending| path.bytes().ends_with_str(ending))
}

/// A quick test by name and mode, which spares opening every file of a package.
pub fn may_be_native(entry: &Entry) -> bool {
    entry.mode == Mode::Executable
        || entry.path.file_name().contains_str(".so.")
        || NATIVE_EXTENSIONS.contains(&entry.path.extension().as_str())
}

fn kind(specimen: Specimen<'_>, extension: &str, named: Option<Language>) -> Kind {
    let entry = specimen.entry;
    let is_minified = || {
        let is_named_so = entry
            .path
            .file_name()
            .to_ascii_lowercase()
            .contains_str(".min.");
        is_named_so || matches!(specimen.body, Body::Text(text) if is_mostly_minified(text))
    };
    let start = specimen.body.start();
    let may_run = specimen.is_entry_point || Magic::of(start).is_some() || shebang(start).is_some();
    match (specimen.body, extension) {
        (_, "po" | "pot" | "mo") if !may_run => Kind::Translations,
        (Body::Binary(_), _) => Kind::Binary,
        (_, "map") => Kind::SourceMap,
        (_, "js" | "mjs" | "cjs" | "css") if is_minified() => Kind::Minified,
        _ => {
            let is_program = entry.mode == Mode::Executable && extension.is_empty();
            Kind::of_written(&entry.path, named.is_some() || is_program)
        }
    }
}

fn exposure(specimen: Specimen<'_>, extension: &str, is_code: bool) -> Exposure {
    let is_private = || {
        matches!(
            Kind::of_written(&specimen.entry.path, true),
            Kind::Tests | Kind::Docs
        )
    };
    if specimen.is_entry_point && (is_code || !INERT_EXTENSIONS.contains(&extension)) {
        Exposure::Public
    } else if !is_code {
        Exposure::Inert
    } else if is_private() {
        Exposure::Private
    } else {
        Exposure::Public
    }
}

fn is_mostly_minified(text: &Text) -> bool {
    let lines = (0..text.line_count()).map(|line| text.line(line));
    let minified: usize = lines
        .filter(|line| is_minified_line(line))
        .map(str::len)
        .sum();
    2 * minified > text.as_str().len()
}

/// For a text whose name does not say that it is code.
fn unnamed_language(specimen: Specimen<'_>, kind: Kind, shebang: Option<&str>) -> Option<Language> {
    let is_inert = INERT_EXTENSIONS.contains(&specimen.entry.path.extension().as_str());
    if specimen.is_entry_point && !is_inert {
        return Some(shebang.map_or(Language::Other, Language::of_shebang));
    }
    match kind {
        Kind::SourceMap | Kind::Metadata if !specimen.is_entry_point => None,
        _ => shebang.map(Language::of_shebang),
    }
}

fn shebang(start: &[u8]) -> Option<String> {
    let start = without_bom(start);
    let first_line = start[..start.len().min(SHEBANG_BYTES)].lines().next()?;
    first_line
        .starts_with(b"#!")
        .then(|| first_line.to_str_lossy().into_owned())
}

fn grammar_names(path: &EntryPath) -> [String; 2] {
    let whole = path.file_name().to_str_lossy();
    let mut name = &*whole;
    for ending in WRAPPER_ENDINGS {
        name = name.strip_suffix(ending).unwrap_or(name);
    }
    let extension = match name.rsplit('.').next().unwrap_or_default() {
        "mjs" | "cjs" | "jsx" => "js",
        "mts" | "cts" => "ts",
        "pth" | "gyp" => "py",
        "map" => "json",
        other => other,
    };
    [name.to_owned(), extension.to_owned()]
}

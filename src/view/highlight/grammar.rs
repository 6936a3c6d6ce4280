//! The bundled grammars, loaded when first needed.

use std::sync::LazyLock;

use syntect::parsing::{SyntaxReference, SyntaxSet};

use crate::base::path::EntryPath;

pub static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// By name and first line only: syntect's own look-up would open the path on disk.
pub fn for_file(path: &EntryPath, first_line: &str) -> Option<&'static SyntaxReference> {
    let name = String::from_utf8_lossy(path.file_name());
    let name = [".gz", ".orig", ".in"].iter().fold(&*name, |name, ending| {
        name.strip_suffix(ending).unwrap_or(name)
    });
    let extension = match name.rsplit('.').next().unwrap_or_default() {
        "mjs" | "cjs" | "jsx" => "js",
        "mts" | "cts" => "ts",
        "pth" | "gyp" => "py",
        "map" => "json",
        other => other,
    };
    let first_line = &first_line[..first_line.floor_char_boundary(200)];
    let found = GRAMMARS
        .find_syntax_by_extension(name)
        .or_else(|| GRAMMARS.find_syntax_by_extension(extension));
    found.or_else(|| {
        GRAMMARS
            .find_syntax_by_first_line(first_line)
            .filter(|_| first_line.starts_with("#!"))
    })
}

/// The licences of the grammars, as Markdown.
pub fn acknowledgements() -> String {
    let listing = two_face::acknowledgement::listing();
    let mut text =
        "# Acknowledgements\n\nbumpdiff bundles syntax definitions from the two-face crate, under these licences.\n\n"
            .to_owned();
    for licence in listing
        .for_syntaxes()
        .iter()
        .filter(|licence| licence.needs_acknowledgement())
    {
        licence.write_md(&mut text);
    }
    text
}

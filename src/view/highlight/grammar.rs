//! The bundled grammars, loaded when first needed.

use std::sync::LazyLock;

use syntect::parsing::{SyntaxReference, SyntaxSet};

use crate::code::FileType;

pub static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// syntect's own look-up would open the path on disk.
pub fn for_file(file_type: &FileType) -> Option<&'static SyntaxReference> {
    let mut names = file_type.grammar_names.iter();
    let named = names.find_map(|name| GRAMMARS.find_syntax_by_extension(name));
    named.or_else(|| GRAMMARS.find_syntax_by_first_line(file_type.shebang.as_ref()?))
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

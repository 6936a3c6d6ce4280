//! Whether the names in a block mean the same in the file that it moves to.

use std::ops::Range;

use foldhash::HashMap;

use crate::base::side::{Pair, Side};
use crate::code::SourceText;
use crate::compare::{Comparison, FileId};
use crate::diff::{self, Whitespace};
use crate::index::Binding;

/// These depend on the folder of the file that they stand in.
const OF_FOLDER: [&str; 9] = [
    "__dirname",
    "__package__",
    "import",
    "include",
    "include_bytes",
    "include_str",
    "mod",
    "require",
    "super",
];
/// And these on the file itself.
const OF_FILE: [&str; 7] = [
    "__file__",
    "__filename",
    "__name__",
    "exports",
    "global",
    "globals",
    "module_path",
];

pub struct Meanings<'a> {
    comparison: &'a Comparison,
    /// By the two files and a name.
    known: HashMap<(FileId, FileId, &'a str), bool>,
}

impl<'a> Meanings<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        let known = HashMap::default();
        Meanings { comparison, known }
    }

    /// `files` are the one that loses the block and the one that takes it, whose text `text` is.
    pub fn are_kept(
        &mut self,
        files: Pair<FileId>,
        text: &'a SourceText,
        lines: Range<u32>,
    ) -> bool {
        let mut offset = text.offset_of(lines.start);
        let mut previous = "";
        diff::tokens(&text.as_str()[offset..text.offset_of(lines.end)]).all(|word| {
            let is_name = diff::is_word(word)
                && !word.starts_with(|first: char| first.is_ascii_digit())
                && previous != "."
                && !text.regions().is_comment(offset);
            offset += word.len();
            // Three dots spread a name.
            previous = if previous.starts_with('.') && word == "." {
                ".."
            } else {
                word
            };
            !is_name || self.is_kept(files, word)
        })
    }

    fn is_kept(&mut self, files: Pair<FileId>, name: &'a str) -> bool {
        let comparison = self.comparison;
        let known = self.known.entry((files.old, files.new, name));
        *known.or_insert_with(|| means_the_same(comparison, files, name))
    }
}

fn means_the_same(comparison: &Comparison, files: Pair<FileId>, name: &str) -> bool {
    let indexes = Pair::from_fn(|side| comparison.index(side));
    let folders = Pair::from_fn(|side| indexes[side].path(files[side]).folder());
    if OF_FILE.contains(&name) || (OF_FOLDER.contains(&name) && folders.differs()) {
        return false;
    }
    let Some(bindings) = Pair::from_fn(|side| indexes[side].binding(files[side], name)).both()
    else {
        return Side::BOTH
            .into_iter()
            .all(|side| !may_bind(comparison, files[side], side, name));
    };
    // A definition that moves along is itself in view, or has been checked.
    let is_only_on = |side: Side| {
        matches!(&bindings[side], own @ Binding::Defined { file, name }
            if indexes[side.other()].binding(*file, name).as_ref() != Some(own))
    };
    !bindings.differs() || Side::BOTH.into_iter().all(is_only_on)
}

/// For a file that cannot be parsed: whether a line that is not indented, and did not change, may bind the name.
fn may_bind(comparison: &Comparison, file: FileId, side: Side, name: &str) -> bool {
    let Ok(texts) = comparison[file].read() else {
        return true;
    };
    let edits = comparison[file].edits(Whitespace::Exact);
    let text = &texts[side];
    text.as_str().match_indices(name).any(|(offset, _)| {
        let line = text.line_at(offset);
        let edit = edits.get(edits.partition_point(|edit| edit[side].end <= line));
        let words = Vec::from_iter(diff::tokens(text.line(line)));
        // As `def` or `int` is.
        let is_keyword =
            matches!(words[..], [first, " ", next, ..] if first == name && diff::is_word(next));
        !edit.is_some_and(|edit| edit[side].contains(&line))
            && !text.line(line).starts_with([' ', '\t'])
            && text.regions().at(offset).is_none()
            && words.contains(&name)
            && !is_keyword
    })
}

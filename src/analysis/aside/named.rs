//! The documents that code names, and so may load: a template, a prompt, a help text.

use aho_corasick::AhoCorasick;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::base::side::Side;
use crate::code::{Kind, Language};
use crate::compare::{Comparison, FileChange, FileId};

/// Those of `documents` whose file name ends a string in any code of the new version.
/// A README or the like is not sought: build scripts read those to describe the package.
pub fn named_by_code(comparison: &Comparison, documents: &[FileId]) -> HashSet<FileId> {
    let sought: Vec<FileId> = documents
        .iter()
        .copied()
        .filter(|&id| !Kind::is_usual_document(comparison[id].path()))
        .collect();
    if sought.is_empty() {
        return HashSet::default();
    }
    let Ok(names) = AhoCorasick::new(sought.iter().map(|&id| comparison[id].path().file_name()))
    else {
        return sought.into_iter().collect();
    };
    let is_code = |file: &&FileChange| {
        file.paths()
            .new
            .is_some_and(|path| Language::of_extension(&path.extension()).is_some())
    };
    let code: Vec<&FileChange> = comparison
        .all()
        .map(|(_, file)| file)
        .filter(is_code)
        .collect();
    let named_in = |file: &FileChange| -> Vec<FileId> {
        // Code that cannot be read may name any.
        let Ok(texts) = file.read_side(Side::New) else {
            return sought.clone();
        };
        let text = texts.new.as_str();
        let is_quoted = |end: usize| text[end..].starts_with(['"', '\'', '`']);
        names
            .find_overlapping_iter(text)
            .filter(|found| text.is_char_boundary(found.end()) && is_quoted(found.end()))
            .map(|found| sought[found.pattern()])
            .collect()
    };
    Vec::from_par_iter(code.into_par_iter().flat_map_iter(named_in))
        .into_iter()
        .collect()
}

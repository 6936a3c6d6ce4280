//! The other files that a text may run.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::SourceText;
use super::program::{Import, Program};

use crate::base::text::pattern;

pub struct Mentions<'a> {
    pub imports: Vec<Import>,
    /// The words of its commands that look like paths.
    pub paths: BTreeSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn parsed(text: &'a SourceText, program: &Program) -> Self {
        let paths = program
            .scripts
            .iter()
            .flat_map(|script| paths_in(text, script.clone()));
        Mentions {
            imports: program.imports.clone(),
            paths: paths.map(|(_, path)| path).collect(),
        }
    }

    /// Without a parser, any path outside the comments may be run, and any relative one imported.
    pub fn scanned(text: &'a SourceText) -> Self {
        let in_code = paths_in(text, 0..text.as_str().len())
            .filter(|&(offset, _)| !text.regions().is_comment(offset));
        let paths: BTreeSet<&str> = in_code.map(|(_, path)| path).collect();
        let relative = paths
            .iter()
            .filter(|path| path.starts_with("./") || path.starts_with("../"));
        Mentions {
            imports: relative
                .map(|&path| Import::Module(path.to_owned()))
                .collect(),
            paths,
        }
    }
}

/// Each with its offset.
fn paths_in(text: &SourceText, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w@-]*[./][\w@./-]+"));
    let part = text.as_str().get(within.clone()).unwrap_or_default();
    PATH.find_iter(part.as_bytes())
        .map(move |found| (within.start + found.start(), &part[found.range()]))
}

//! The files that a hook runs. An import inside a function only counts if something that runs names the function.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::files::{FileId, Index};
use super::links::{Link, LinkKind};
use crate::code::syntax::{Declared, DeclaredKind};
use crate::code::{Language, Parser, SourceText};
use crate::diff;

/// A function that starts so is only called by its name. One that is decorated, assigned or exported is handed on.
const PLAIN_HEADS: [&str; 4] = ["def ", "async def ", "function ", "async function "];

#[derive(Default)]
pub struct HookReach {
    pub runs: BTreeSet<FileId>,
    /// What only a computed import leads to, or a function that nothing is seen to call.
    pub may_run: BTreeSet<FileId>,
}

/// The code of a function, or all that runs when a file is imported.
#[derive(Default)]
struct Block {
    words: HashSet<String>,
    links: Vec<Link>,
}

impl Index<'_> {
    pub fn reach_of_hook(self, hook: FileId, language: Language) -> HookReach {
        let mut reach = HookReach::default();
        let mut named: HashSet<String> = HashSet::default();
        let mut uncalled: HashMap<String, Vec<Block>> = HashMap::default();
        let mut doubtful = Vec::new();
        let start = Link {
            file: hook,
            kind: LinkKind::Written,
            language,
            offset: 0,
        };
        let mut running = vec![Block {
            links: vec![start],
            ..Block::default()
        }];
        while let Some(block) = running.pop() {
            for word in block.words {
                running.extend(uncalled.remove(&word).unwrap_or_default());
                named.insert(word);
            }
            for link in block.links {
                if link.kind == LinkKind::Computed {
                    doubtful.push(link);
                } else if reach.runs.insert(link.file) {
                    for (name, block) in self.blocks(link.file, link.language) {
                        match name.filter(|name| !named.contains(name)) {
                            Some(name) => uncalled.entry(name).or_default().push(block),
                            None => running.push(block),
                        }
                    }
                }
            }
        }
        doubtful.extend(
            uncalled
                .into_values()
                .flatten()
                .flat_map(|block| block.links),
        );
        while let Some(link) = doubtful.pop() {
            if !reach.runs.contains(&link.file) && reach.may_run.insert(link.file) {
                doubtful.extend(self.links(link.file, link.language));
            }
        }
        reach
    }

    /// By the name that calls them. What runs on import has none.
    fn blocks(self, file: FileId, language: Language) -> BTreeMap<Option<String>, Block> {
        let mut blocks: BTreeMap<Option<String>, Block> = BTreeMap::new();
        let Ok(text) = self.files.text(file) else {
            return blocks;
        };
        let path = self.path(file);
        let mut functions = Vec::new();
        if let Some(parser) = Parser::of(language, path)
            && let Ok(outline) = self.files.module(file).outline(parser, text.as_str(), path)
        {
            add_plain_functions(outline, &text, &mut functions);
        }
        functions.sort_by_key(|(_, bytes)| bytes.start);
        let owner = |offset: usize| {
            let next = functions.partition_point(|(_, bytes)| bytes.end <= offset);
            let (name, _) = functions
                .get(next)
                .filter(|(_, bytes)| bytes.contains(&offset))?;
            Some(name.clone())
        };
        let mut offset = 0;
        for word in diff::tokens(text.as_str()) {
            let rest = text.as_str()[offset + word.len()..].trim_start_matches(' ');
            let is_assigned = rest.starts_with('=') && !rest.starts_with("==");
            if diff::is_word(word) && !is_assigned && !text.regions().is_comment(offset) {
                blocks
                    .entry(owner(offset))
                    .or_default()
                    .words
                    .insert(word.to_owned());
            }
            offset += word.len();
        }
        for link in self.links(file, language) {
            blocks
                .entry(owner(link.offset))
                .or_default()
                .links
                .push(link);
        }
        blocks
    }
}

/// The language calls special methods, and a framework those that override its own.
fn add_plain_functions(
    outer: &Declared,
    text: &SourceText,
    functions: &mut Vec<(String, Range<usize>)>,
) {
    for member in &outer.members {
        let line = text.offset_of(text.line_at(member.bytes.start));
        let head = text.as_str()[line..].trim_start();
        match member.kind {
            DeclaredKind::Class if member.bases.is_empty() => {
                add_plain_functions(member, text, functions);
            }
            DeclaredKind::Function
                if !member.name.starts_with("__")
                    && PLAIN_HEADS.iter().any(|it| head.starts_with(it)) =>
            {
                functions.push((member.name.clone(), member.bytes.clone()));
            }
            _ => {}
        }
    }
}

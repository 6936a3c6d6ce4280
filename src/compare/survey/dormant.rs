//! The files that run only if another one imports them: tests, docs and examples, and what is not named as code.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;
use rayon::prelude::*;

use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::{Language, aside_folder, has_test_name};
use crate::compare::{Comparison, FileChange, FileId};

/// A loader reads these as data, whatever they hold.
const DATA_EXTENSIONS: [&str; 2] = ["json", "map"];
/// What can follow a name in an import, in any language.
const AFTER_IMPORTED: [&str; 12] = [
    "/", ".", ";", ",", "'", "\"", "`", "\\", "\n", "\r", " import", " as ",
];

pub struct Dormant {
    /// By file.
    is_dormant: Vec<bool>,
    /// An import cannot lead from live code to a dormant file without one of these words. `None` if they are too many to seek.
    gates: Option<AhoCorasick>,
}

impl Dormant {
    pub fn of(comparison: &Comparison, side: Side) -> Self {
        let gates: Vec<Option<Vec<u8>>> = comparison
            .files
            .par_iter()
            .with_min_len(256)
            .map(|file| gate(comparison, file, side))
            .collect();
        let words: BTreeSet<&Vec<u8>> = gates.iter().flatten().collect();
        Dormant {
            is_dormant: gates.iter().map(Option::is_some).collect(),
            gates: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(words)
                .ok(),
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_dormant.contains(&true)
    }

    pub fn has(&self, id: FileId) -> bool {
        self.is_dormant[id.0]
    }

    /// False only if this code imports none of them by a path that is written out.
    pub fn may_be_imported_by(&self, code: &str) -> bool {
        let code = code.as_bytes();
        let is_imported = |found: aho_corasick::Match| {
            let before = code[..found.start()].last();
            let after = &code[found.end()..];
            !before.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                && (after.is_empty()
                    || AFTER_IMPORTED
                        .iter()
                        .any(|next| after.starts_with_str(next)))
        };
        match &self.gates {
            Some(gates) => gates.patterns_len() > 0 && gates.find_iter(code).any(is_imported),
            None => true,
        }
    }
}

/// Whether it is among tests, docs or examples that are no part of the package. An import can still wake it.
pub fn is_aside(comparison: &Comparison, file: &FileChange, side: Side) -> bool {
    let unrun = file.paths()[side].filter(|path| !comparison.manifests[side].runs(path));
    unrun.is_some_and(|path| aside_gate(comparison, path, side).is_some())
}

/// The part of its path that makes a file dormant, if any does.
fn gate(comparison: &Comparison, file: &FileChange, side: Side) -> Option<Vec<u8>> {
    let manifest = &comparison.manifests[side];
    let path = file.paths()[side].filter(|path| !manifest.runs(path))?;
    let extension = path.extension();
    if Language::of_extension(&extension).is_some() {
        return aside_gate(comparison, path, side);
    }
    let is_loadable = manifest.ecosystem.loader_language().is_some()
        && !DATA_EXTENSIONS.contains(&extension.as_str());
    is_loadable.then(|| path.file_name().to_vec())
}

fn aside_gate(comparison: &Comparison, path: &EntryPath, side: Side) -> Option<Vec<u8>> {
    let ecosystem = comparison.manifests[side].ecosystem;
    match aside_folder(path) {
        Some(folder) if !ecosystem.is_importable(&folder, &comparison.packages[side]) => {
            Some(folder.file_name().to_vec())
        }
        _ if has_test_name(path) => {
            let name = path.file_name();
            Some(
                name.rsplit_once_str(".")
                    .map_or(name, |(stem, _)| stem)
                    .to_vec(),
            )
        }
        _ => None,
    }
}

//! Follows imports from file to file, on one side.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::programs::Programs;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::Language;
use crate::code::program::{Frontend, Import};
use crate::compare::FileId;

/// A file that runs, and how it came to.
#[derive(Clone, Copy)]
pub struct Loading {
    pub file: FileId,
    pub language: Language,
    /// Where the chain of imports began.
    pub root: FileId,
}

pub struct Imports<'a> {
    programs: &'a Programs<'a>,
    side: Side,
    by_path: BTreeMap<&'a [u8], FileId>,
}

impl<'a> Imports<'a> {
    pub fn new(programs: &'a Programs<'a>, side: Side) -> Self {
        let by_path = programs
            .comparison
            .all()
            .filter_map(|(id, file)| Some((file.paths()[side]?.bytes(), id)))
            .collect();
        Imports {
            programs,
            side,
            by_path,
        }
    }

    /// All that `roots` lead to, through the files that `is_wanted`. A root is only parsed if its text `is_promising`.
    pub fn follow(
        &self,
        roots: &[Loading],
        is_promising: impl Fn(FileId, &str) -> bool + Sync,
        is_wanted: impl Fn(FileId) -> bool,
    ) -> BTreeMap<FileId, Loading> {
        let mut reached = BTreeMap::new();
        let mut found = self.of_all(roots, &is_promising);
        while !found.is_empty() {
            let mut fresh = Vec::new();
            for loading in found {
                if is_wanted(loading.file) && !reached.contains_key(&loading.file) {
                    reached.insert(loading.file, loading);
                    fresh.push(loading);
                }
            }
            found = self.of_all(&fresh, &|_, _| true);
        }
        reached
    }

    fn of_all(
        &self,
        importers: &[Loading],
        is_promising: &(impl Fn(FileId, &str) -> bool + Sync),
    ) -> Vec<Loading> {
        importers
            .par_iter()
            .filter_map(|&importer| self.of(importer, is_promising))
            .flatten_iter()
            .collect()
    }

    /// `None` if it cannot be read or parsed. A changed file has a finding for that.
    fn of(
        &self,
        importer: Loading,
        is_promising: impl Fn(FileId, &str) -> bool,
    ) -> Option<Vec<Loading>> {
        let file = &self.programs.comparison[importer.file];
        let path = file.paths()[self.side]?;
        let frontend = Frontend::of(importer.language, path)?;
        let texts = file.read_side(self.side).ok()?;
        let text =
            Some(texts[self.side].as_str()).filter(|text| is_promising(importer.file, text))?;
        let program = self
            .programs
            .parse(importer.file, self.side, frontend, text)
            .as_ref()
            .ok()?;
        let mut imported = Vec::new();
        for import in &program.imports {
            for place in (frontend.locate)(path, import) {
                match import {
                    Import::Module(_) => imported.extend(self.by_path.get(place.bytes())),
                    Import::Starting(_) => {
                        imported.extend(self.starting_with(&place, importer.language));
                    }
                }
            }
        }
        Some(
            imported
                .into_iter()
                .map(|file| Loading { file, ..importer })
                .collect(),
        )
    }

    /// A computed path is taken to end in the name of a file of the same language.
    fn starting_with(&self, start: &EntryPath, language: Language) -> Vec<FileId> {
        let start = start.bytes();
        let completions = self
            .by_path
            .range(start..)
            .map_while(|(path, &id)| Some((path.strip_prefix(start)?, id)));
        let is_name = |rest: &[u8]| !rest.iter().skip(1).any(|&byte| byte == b'/');
        let language_of =
            |id| Language::of_extension(&self.programs.comparison[id].path().extension());
        completions
            .filter(|&(rest, id)| is_name(rest) && language_of(id) == Some(language))
            .map(|(_, id)| id)
            .collect()
    }
}

//! Which dormant files are woken by an import, and which files the hooks import.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::dormant::Dormant;
use super::imports::{Imports, Loading};
use super::programs::Programs;
use crate::base::side::Side;
use crate::code::Parser;
use crate::code::program::Unparsed;
use crate::code::{Language, is_named_as_asset};
use crate::compare::{Comparison, FileChange, FileId, Status};

use crate::ecosystem::{self, manifest};

/// What it runs as without being imported, if it is code. An unchanged file is not opened for this.
pub fn own_language(comparison: &Comparison, file: &FileChange, side: Side) -> Option<Language> {
    let path = file.paths()[side]?;
    let manifest = &comparison.manifests[side];
    if file.status == Status::Unchanged && !manifest.runs(path) {
        return Language::of_extension(&path.extension());
    }
    match file.types()[side]?.language? {
        Language::Other
            if manifest.is_entry_point(path)
                && Language::of_extension(&path.extension()).is_none() =>
        {
            manifest
                .ecosystem
                .loader_language()
                .or(Some(Language::Other))
        }
        language => Some(language),
    }
}

/// Users can import any live file, so each is an entry point.
pub fn woken(programs: &Programs<'_>, dormant: &Dormant, side: Side) -> BTreeMap<FileId, Loading> {
    let live = programs
        .comparison
        .all()
        .filter(|&(id, _)| !dormant.has(id));
    let roots: Vec<Loading> = live
        .filter_map(|(id, _)| root(programs.comparison, id, side))
        .collect();
    Imports::new(programs, side).follow(
        &roots,
        |importer, text| is_promising(programs, dormant, importer, side, text),
        |id| dormant.has(id),
    )
}

fn is_promising(
    programs: &Programs<'_>,
    dormant: &Dormant,
    importer: Loading,
    side: Side,
    text: &str,
) -> bool {
    let frontend = Parser::of_program(importer.language, programs.comparison[importer.file].path());
    programs.known(importer.file, side).is_some()
        || dormant.may_be_imported_by(text)
        || frontend == Some(Parser::Rust)
}

/// Of the hooks that both versions have. A new hook is a finding already.
pub fn imported_by_hooks(programs: &Programs<'_>) -> BTreeMap<FileId, Loading> {
    let comparison = programs.comparison;
    let hooks = comparison
        .all()
        .filter(|(_, file)| is_lasting_hook(comparison, file));
    let roots: Vec<Loading> = hooks
        .filter_map(|(id, _)| root(comparison, id, Side::New))
        .collect();
    if roots.is_empty() {
        return BTreeMap::new();
    }
    Imports::new(programs, Side::New).follow(&roots, |_, _| true, |_| true)
}

fn is_lasting_hook(comparison: &Comparison, file: &FileChange) -> bool {
    let manifests = comparison.manifests.as_ref();
    let starts_itself = |side: Side| {
        file.paths()[side]
            .is_some_and(|path| ecosystem::self_starter(path, manifests[side]).is_some())
    };
    manifest::lasting_runner(manifests, file.path()).is_some()
        || Side::BOTH.into_iter().all(starts_itself)
}

fn root(comparison: &Comparison, id: FileId, side: Side) -> Option<Loading> {
    Some(Loading {
        file: id,
        language: own_language(comparison, &comparison[id], side)?,
        root: id,
    })
}

/// Finding the woken files reads the whole package, which most changes give no cause for.
pub fn may_matter(programs: &Programs<'_>, dormant: &Dormant) -> bool {
    let comparison = programs.comparison;
    if dormant.is_empty() {
        return false;
    }
    let imports = Imports::new(programs, Side::New);
    let imports_any = |importer| {
        let imported = imports.of(importer, |importer, text| {
            is_promising(programs, dormant, importer, Side::New, text)
        });
        imported
            .iter()
            .flatten()
            .any(|loading| dormant.has(loading.file))
    };
    let present = comparison
        .changed_in_parallel()
        .filter(|(_, file)| file.status != Status::Deleted);
    present.any(
        |(id, _)| match (dormant.has(id), root(comparison, id, Side::New)) {
            (true, Some(_)) => true,
            (true, None) => may_be_code_in_disguise(programs, id),
            (false, Some(importer)) => imports_any(importer),
            (false, None) => false,
        },
    )
}

fn may_be_code_in_disguise(programs: &Programs<'_>, id: FileId) -> bool {
    let file = &programs.comparison[id];
    let language = programs
        .comparison
        .manifests
        .new
        .ecosystem
        .loader_language();
    // Its parser reads on after an error, which can take longer than following the imports.
    if language == Some(Language::Rust) {
        return true;
    }
    let Some(frontend) = language.and_then(|language| Parser::of_program(language, file.path()))
    else {
        return false;
    };
    match file.read() {
        Ok(texts) => !matches!(
            programs.parse(id, Side::New, frontend, texts.new.as_str()),
            Err(Unparsed::Invalid)
        ),
        Err(_) => !is_named_as_asset(file.path()),
    }
}

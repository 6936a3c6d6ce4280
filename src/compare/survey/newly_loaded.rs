//! The files that run though their names do not say so: those that did not before, and changed ones that are not named as code.

use foldhash::HashMap;
use rayon::prelude::*;

use super::code_file::CodeFile;
use crate::base::side::Side;
use crate::code::program::Unparsed;
use crate::code::{Language, is_named_as_asset};
use crate::compare::{Comparison, FileId, Status};
use crate::index::{Loading, Reach, Role};

pub fn find(comparison: &Comparison) -> Vec<CodeFile> {
    let mut found = private_files(comparison);
    found.extend(disguised_entry_points(comparison));
    found
}

/// Those that did not run in that language before, whether they changed or not.
fn disguised_entry_points(comparison: &Comparison) -> impl Iterator<Item = CodeFile> {
    let index = comparison.index(Side::New);
    index.manifest.entry_files.iter().filter_map(move |path| {
        let id = index.find(path)?;
        let language = comparison.disguised_language(id, Side::New)?;
        let is_new = comparison.index(Side::Old).files.language(id) != Some(language);
        is_new.then(|| CodeFile::new(id, language, true))
    })
}

fn private_files(comparison: &Comparison) -> Vec<CodeFile> {
    if !may_have_any(comparison) {
        return Vec::new();
    }
    let index = comparison.index(Side::New);
    let code_file = |&id: &FileId| {
        let file = &comparison[id];
        let new = index.reach(id);
        let language = new.runs_as.filter(|_| !index.is_json(id))?;
        let is_new = file.status != Status::Added
            && level(new) > level(comparison.index(Side::Old).reach(id));
        let is_disguised = index.code_language(id) != Some(language) && !file.has_same_content();
        (is_new || is_disguised).then(|| CodeFile::new(id, language, is_new || file.is_new_code()))
    };
    index.private_files().iter().filter_map(code_file).collect()
}

/// How surely it runs.
fn level(reach: Reach) -> Loading {
    reach.runs_as.map_or(Loading::NotLoaded, |_| reach.loading)
}

/// Finding them reads the whole package. That is spared where it can be shown to find none: a file only comes to run
/// through a link that is new or starts in a file that is, and unchanged files have the links that they had.
fn may_have_any(comparison: &Comparison) -> bool {
    let [old, new] = Side::BOTH.map(|side| comparison.index(side));
    let can_run = |&file: &FileId| new.code_language(file).is_some();
    let has_private_code = new.private_files().iter().any(can_run);
    let gains_link = |id: FileId| {
        let language = new.files.language(id);
        let links = |side: Side| match language {
            _ if has_private_code => comparison.index(side).leads_to(id, language),
            // Only these import a file that is not named as code.
            Some(language @ (Language::JavaScript | Language::Rust)) => {
                comparison.index(side).runs_directly(id, language)
            }
            _ => Vec::new(),
        };
        let was_there = comparison[id].paths().old.is_some() && old.role(id) == new.role(id);
        runs_more(comparison, &links(Side::New), || {
            if was_there {
                links(Side::Old)
            } else {
                Vec::new()
            }
        })
    };
    let present = comparison
        .changed_in_parallel()
        .filter(|(_, file)| file.status != Status::Deleted);
    present.any(|(id, _)| may_be_code_in_disguise(comparison, id) || gains_link(id))
        || runs_more(comparison, &new.reached_from_outside(), || {
            old.reached_from_outside()
        })
}

/// Whether the new links make a file run more surely than the old ones did. An added file is read whole anyway.
fn runs_more(
    comparison: &Comparison,
    new: &[(FileId, Reach)],
    old: impl FnOnce() -> Vec<(FileId, Reach)>,
) -> bool {
    let index = comparison.index(Side::New);
    let matters = |(file, reach): &&(FileId, Reach)| {
        reach.runs_as.is_some()
            && comparison[*file].status != Status::Added
            && !index.is_json(*file)
    };
    if !new.iter().any(|link| matters(&link)) {
        return false;
    }
    let mut before: HashMap<FileId, Loading> = HashMap::default();
    for (file, reach) in old() {
        let known = before.entry(file).or_default();
        *known = level(reach).max(*known);
    }
    let is_more = |(file, reach): &(FileId, Reach)| Some(&reach.loading) > before.get(file);
    new.iter().filter(matters).any(is_more)
}

/// `require` and `include!` take a file of any name, if it is valid code.
fn may_be_code_in_disguise(comparison: &Comparison, id: FileId) -> bool {
    let index = comparison.index(Side::New);
    let file = &comparison[id];
    let Some(language) = index.manifest.ecosystem.loader_language() else {
        return false;
    };
    if index.role(id) == Role::Public
        || index.files.language(id) == Some(language)
        || index.is_json(id)
    {
        return false;
    }
    match index.program(id, language) {
        Some(outcome) => !matches!(outcome, Err(Unparsed::Invalid)),
        None => {
            !is_named_as_asset(file.path()) && file.types().new.is_none_or(|it| it.magic.is_none())
        }
    }
}

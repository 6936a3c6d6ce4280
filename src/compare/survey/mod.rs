//! The code that a release changes or newly loads, and what it uses that it did not use before.

mod code_file;
mod matching;
mod newly_loaded;

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

pub use code_file::CodeFile;

use super::{Comparison, FileId, Status, Unread};
use crate::base::side::Side;
use crate::code::program::Unparsed;
use crate::code::{Site, is_named_as_asset, wording};
use crate::diff::Whitespace;
use crate::index::Loading;

pub struct Survey {
    /// In order of id. Each is changed, or newly loaded.
    pub files: Vec<CodeFile>,
    /// The files that code imports and that cannot be read, though their names promise no binary.
    pub unread_imports: Vec<(FileId, Unread)>,
}

impl Survey {
    pub fn of(comparison: &Comparison) -> Self {
        let changed = comparison
            .changed()
            .filter_map(|(id, _)| CodeFile::changed(comparison, id));
        let mut survey = Survey {
            // One that cannot be read has its own finding.
            files: study_all(comparison, changed)
                .into_iter()
                .flatten()
                .collect(),
            unread_imports: Vec::new(),
        };
        survey.add_loaded(comparison, newly_loaded::find(comparison));
        survey.files.sort_by_key(|code| code.id);
        survey.find_losses(comparison);
        survey
    }

    /// They take the place of what was studied of the same files.
    fn add_loaded(&mut self, comparison: &Comparison, loaded: Vec<CodeFile>) {
        let ids: HashSet<FileId> = loaded.iter().map(|code| code.id).collect();
        self.files.retain(|code| !ids.contains(&code.id));
        let is_named_as_code = |id| comparison.index(Side::New).files.language(id).is_some();
        for outcome in study_all(comparison, loaded.into_iter()) {
            match outcome {
                // Bundlers import style sheets and templates too.
                Ok(code)
                    if code.unparsed == Some(Unparsed::Invalid) && !is_named_as_code(code.id) => {}
                Ok(code) => self.files.push(code),
                Err((id, _)) if is_named_as_asset(comparison[id].path()) => {}
                Err(unread) => self.unread_imports.push(unread),
            }
        }
        self.unread_imports.sort_by_key(|&(id, _)| id);
    }

    /// The files that gained a use, and can be loaded.
    pub fn gainers<'a>(&'a self, comparison: &'a Comparison) -> impl Iterator<Item = &'a CodeFile> {
        let gainers = self
            .files
            .iter()
            .filter(|code| !code.unmatched.new.is_empty());
        gainers.filter(|code| comparison.index(Side::New).loading(code.id) != Loading::NotLoaded)
    }

    /// The files that lost a use, and were surely loaded. What one of them had is not new in another file.
    pub fn losers<'a>(&'a self, comparison: &'a Comparison) -> impl Iterator<Item = &'a CodeFile> {
        let losers = self
            .files
            .iter()
            .filter(|code| !code.unmatched.old.is_empty());
        losers.filter(|code| comparison.index(Side::Old).loading(code.id) == Loading::Loaded)
    }

    /// What one file gained may have moved there from any other.
    fn find_losses(&mut self, comparison: &Comparison) {
        let gained: Vec<&Site> = self
            .files
            .iter()
            .flat_map(|code| &code.unmatched.new)
            .collect();
        if gained.is_empty() {
            return;
        }
        // An alarming pair is known by its names alone. Any other use has only moved if its line has.
        let may_have_pair = self
            .files
            .iter()
            .any(|code| !code.unmatched.new.is_empty() && code.usage.new.has_pair());
        let wordings: HashSet<Option<u64>> = gained.iter().map(|site| site.wording).collect();
        let unstudied = self
            .files
            .par_iter_mut()
            .filter(|code| code.lacks_old_usage());
        unstudied.for_each(|code| {
            let file = &comparison[code.id];
            // What cannot be read excuses nothing, and has its own finding.
            let Ok(texts) = file.read() else { return };
            let mut removed = file
                .edits(Whitespace::Exact)
                .iter()
                .flat_map(|edit| edit.old.clone());
            if removed
                .any(|line| may_have_pair || wordings.contains(&wording(texts.old.line(line))))
            {
                code.study_old(file, &texts);
            }
        });
    }
}

/// The largest go first, so that no core is left alone with one at the end.
fn study_all(
    comparison: &Comparison,
    files: impl Iterator<Item = CodeFile>,
) -> Vec<Result<CodeFile, (FileId, Unread)>> {
    let mut files: Vec<CodeFile> = files.collect();
    files.sort_by_key(|code| Reverse(comparison[code.id].weight()));
    files
        .into_iter()
        .par_bridge()
        .map(|code| studied(comparison, code))
        .collect()
}

fn studied(comparison: &Comparison, mut code: CodeFile) -> Result<CodeFile, (FileId, Unread)> {
    let file = &comparison[code.id];
    if file.status != Status::Deleted {
        let texts = file
            .read_side(Side::New)
            .map_err(|reason| (code.id, reason))?;
        code.study(file, &texts);
    }
    Ok(code)
}

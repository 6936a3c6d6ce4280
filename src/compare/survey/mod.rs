//! The code that a release changes or wakes: whether it can run, and what it uses that it did not use before.

mod code_file;
mod dormant;
mod imports;
mod matching;
mod programs;
mod reach;
mod waking;

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

pub use code_file::CodeFile;
pub use dormant::is_aside;

use self::dormant::Dormant;
use self::programs::Programs;
use self::waking::Waking;
use super::{Comparison, FileId, Status, Unread};
use crate::base::side::Side;

use crate::code::{Reach, Site, wording};
use crate::diff::Whitespace;

pub struct Survey {
    /// In order of id. Each is changed, or newly imported.
    pub files: Vec<CodeFile>,
    /// The changed files that a lasting hook imports.
    pub hook_imports: Vec<HookImport>,
    /// The files that code imports and that cannot be read, though their names promise no binary.
    pub unread_imports: Vec<(FileId, Unread)>,
}

pub struct HookImport {
    pub file: FileId,
    /// The file that the manifest runs.
    pub hook: FileId,
}

impl Survey {
    pub fn of(comparison: &Comparison) -> Self {
        let programs = Programs::new(comparison);
        let dormant = Dormant::of(comparison, Side::New);
        // First, because what they import tells whether any other file needs to be read.
        let awake = comparison.changed().filter(|&(id, _)| !dormant.has(id));
        let awake = study_all(
            &programs,
            awake.filter_map(|(id, _)| CodeFile::changed(comparison, id)),
        );
        let mut survey = Survey {
            // One that cannot be read has its own finding.
            files: awake.into_iter().flatten().collect(),
            hook_imports: hook_imports(&programs),
            unread_imports: Vec::new(),
        };
        survey.add_dormant(&programs, &dormant);
        survey.files.sort_by_key(|code| code.id);
        survey.find_losses(&programs);
        survey
    }

    fn add_dormant(&mut self, programs: &Programs<'_>, dormant: &Dormant) {
        let comparison = programs.comparison;
        let waking = Waking::of(programs, dormant);
        let files = comparison.all().filter(|&(id, _)| dormant.has(id));
        for outcome in study_all(
            programs,
            files.filter_map(|(id, _)| waking.code_file(comparison, id)),
        ) {
            match outcome {
                Ok(mut code) if !waking.is_only_data(comparison, &code) => {
                    code.is_woken = code.reach == Reach::Live;
                    self.files.push(code);
                }
                Err((id, reason)) if waking.imports_as_code(comparison, id) => {
                    self.unread_imports.push((id, reason));
                }
                _ => {}
            }
        }
        self.unread_imports.sort_by_key(|&(id, _)| id);
    }

    pub fn live_files(&self) -> impl Iterator<Item = &CodeFile> {
        self.files.iter().filter(|code| code.reach == Reach::Live)
    }

    /// What one file gained may have moved there from any other.
    fn find_losses(&mut self, programs: &Programs<'_>) {
        let gained: Vec<&Site> = self
            .live_files()
            .flat_map(|code| &code.unmatched.new)
            .collect();
        if gained.is_empty() {
            return;
        }
        // An alarming pair is known by its names alone. Any other use has only moved if its line has.
        let may_have_pair = self
            .live_files()
            .any(|code| !code.unmatched.new.is_empty() && code.usage.new.has_pair());
        let wordings: HashSet<Option<u64>> = gained.iter().map(|site| site.wording).collect();
        let unstudied = self
            .files
            .par_iter_mut()
            .filter(|code| code.lacks_old_usage());
        unstudied.for_each(|code| {
            let file = &programs.comparison[code.id];
            // What cannot be read excuses nothing, and has its own finding.
            let Ok(texts) = file.read() else { return };
            let mut removed = file
                .edits(Whitespace::Exact)
                .iter()
                .flat_map(|edit| edit.old.clone());
            if removed
                .any(|line| may_have_pair || wordings.contains(&wording(texts.old.line(line))))
            {
                code.study_old(programs, &texts);
            }
        });
    }
}

/// The largest go first, so that no core is left alone with one at the end.
fn study_all(
    programs: &Programs<'_>,
    files: impl Iterator<Item = CodeFile>,
) -> Vec<Result<CodeFile, (FileId, Unread)>> {
    let mut files: Vec<CodeFile> = files.collect();
    files.sort_by_key(|code| Reverse(programs.comparison[code.id].weight()));
    files
        .into_iter()
        .par_bridge()
        .map(|code| studied(programs, code))
        .collect()
}

fn studied(programs: &Programs<'_>, mut code: CodeFile) -> Result<CodeFile, (FileId, Unread)> {
    let file = &programs.comparison[code.id];
    if file.status != Status::Deleted {
        let texts = file
            .read_side(Side::New)
            .map_err(|reason| (code.id, reason))?;
        code.study(programs, &texts);
    }
    Ok(code)
}

fn hook_imports(programs: &Programs<'_>) -> Vec<HookImport> {
    let imported = reach::imported_by_hooks(programs).into_values();
    imported
        .filter(|loading| programs.comparison[loading.file].status != Status::Unchanged)
        .map(|loading| HookImport {
            file: loading.file,
            hook: loading.root,
        })
        .collect()
}

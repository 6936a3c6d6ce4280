//! The code that a release changes or wakes: whether it can run, and what it uses that it did not use before.

mod code_file;
mod dormant;
mod imports;
mod matching;
mod programs;
mod reach;

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;

pub use code_file::CodeFile;

use self::dormant::Dormant;
use self::imports::Loading;
use self::programs::Programs;
use super::{Comparison, Content, FileId, Status, Unread};
use crate::base::side::{Pair, Side};
use crate::code::program::{Sign, Unparsed};
use crate::code::{Reach, Site, is_named_as_asset, wording};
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

/// Which of the dormant files are imported.
struct Waking {
    dormant: Dormant,
    woken: Pair<BTreeMap<FileId, Loading>>,
    /// Of the old version. It is only known if any file is woken.
    old_dormant: Option<Dormant>,
}

impl Survey {
    pub fn of(comparison: &Comparison) -> Self {
        let programs = Programs::new(comparison);
        let waking = Waking::of(&programs);
        let mut survey = Survey {
            files: Vec::new(),
            hook_imports: hook_imports(&programs),
            unread_imports: Vec::new(),
        };
        let mut files: Vec<CodeFile> = comparison
            .all()
            .filter_map(|(id, _)| waking.code_file(comparison, id))
            .collect();
        // The largest go first, so that no core is left alone with one at the end.
        files.sort_by_key(|code| std::cmp::Reverse(comparison[code.id].weight()));
        let outcomes: Vec<_> = files
            .into_iter()
            .par_bridge()
            .map(|code| studied(&programs, code))
            .collect();
        for outcome in outcomes {
            match outcome {
                Ok(code) if waking.is_only_data(comparison, &code) => {}
                Ok(code) => survey.files.push(code),
                Err((id, _))
                    if !waking.woken.new.contains_key(&id)
                        || is_named_as_asset(comparison[id].path()) => {}
                Err(unread) => survey.unread_imports.push(unread),
            }
        }
        survey.files.sort_by_key(|code| code.id);
        survey.find_losses(&programs);
        survey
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
        let may_have_pair = gained
            .iter()
            .any(|site| matches!(site.sign, Sign::Network | Sign::Decode));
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

impl Waking {
    fn of(programs: &Programs<'_>) -> Self {
        let dormant = Dormant::of(programs.comparison, Side::New);
        let mut waking = Waking {
            dormant,
            woken: Pair::default(),
            old_dormant: None,
        };
        if reach::may_matter(programs, &waking.dormant) {
            waking.woken.new = reach::woken(programs, &waking.dormant, Side::New);
        }
        if !waking.woken.new.is_empty() {
            let dormant = Dormant::of(programs.comparison, Side::Old);
            waking.woken.old = reach::woken(programs, &dormant, Side::Old);
            waking.old_dormant = Some(dormant);
        }
        waking
    }

    /// `None` if it is no code, or if nothing about it is new.
    fn code_file(&self, comparison: &Comparison, id: FileId) -> Option<CodeFile> {
        let file = &comparison[id];
        let loading = self.woken.new.get(&id);
        let was_asleep = self.old_dormant.as_ref().is_some_and(|old| old.has(id))
            && !self.woken.old.contains_key(&id);
        let is_newly_woken = loading.is_some() && was_asleep;
        if !is_newly_woken && matches!(file.content, Content::Same | Content::Recompressed) {
            return None;
        }
        let side = if file.status == Status::Deleted {
            Side::Old
        } else {
            Side::New
        };
        let own_language = reach::own_language(comparison, file, side);
        let mut code = CodeFile::new(
            id,
            loading.map(|loading| loading.language).or(own_language)?,
        );
        code.is_new_code = is_newly_woken || file.is_new_code();
        if loading.is_none() && dormant::is_aside(comparison, file, side) {
            code.reach = Reach::Aside;
        }
        Some(code)
    }

    /// Bundlers import style sheets and templates too.
    fn is_only_data(&self, comparison: &Comparison, code: &CodeFile) -> bool {
        self.woken.new.contains_key(&code.id)
            && code.unparsed == Some(Unparsed::Invalid)
            && reach::own_language(comparison, &comparison[code.id], Side::New).is_none()
    }
}

//! Which of the dormant files are imported, and which of those were not before.

use std::collections::BTreeMap;

use super::code_file::CodeFile;
use super::dormant::Dormant;
use super::imports::Loading;
use super::programs::Programs;
use super::reach;
use crate::base::side::{Pair, Side};
use crate::code::is_named_as_asset;
use crate::code::program::Unparsed;
use crate::compare::{Comparison, FileId};

#[derive(Default)]
pub struct Waking {
    woken: Pair<BTreeMap<FileId, Loading>>,
    /// Of the old version. It is only known if any file is woken.
    old_dormant: Option<Dormant>,
}

impl Waking {
    pub fn of(programs: &Programs<'_>, dormant: &Dormant) -> Self {
        let mut waking = Waking::default();
        if reach::may_matter(programs, dormant) {
            waking.woken.new = reach::woken(programs, dormant, Side::New);
        }
        if !waking.woken.new.is_empty() {
            let dormant = Dormant::of(programs.comparison, Side::Old);
            waking.woken.old = reach::woken(programs, &dormant, Side::Old);
            waking.old_dormant = Some(dormant);
        }
        waking
    }

    /// `None` if it is no code, or if nothing about it is new.
    pub fn code_file(&self, comparison: &Comparison, id: FileId) -> Option<CodeFile> {
        let Some(loading) = self.woken.new.get(&id) else {
            return CodeFile::changed(comparison, id);
        };
        let file = &comparison[id];
        let was_asleep = self.old_dormant.as_ref().is_some_and(|old| old.has(id))
            && !self.woken.old.contains_key(&id);
        let mut code = CodeFile::new(id, loading.language);
        code.is_new_code = was_asleep || file.is_new_code();
        (was_asleep || !file.has_same_content()).then_some(code)
    }

    /// Bundlers import style sheets and templates too.
    pub fn is_only_data(&self, comparison: &Comparison, code: &CodeFile) -> bool {
        self.woken.new.contains_key(&code.id)
            && code.unparsed == Some(Unparsed::Invalid)
            && reach::own_language(comparison, &comparison[code.id], Side::New).is_none()
    }

    /// Whether it is imported, and its name promises no binary.
    pub fn imports_as_code(&self, comparison: &Comparison, id: FileId) -> bool {
        self.woken.new.contains_key(&id) && !is_named_as_asset(comparison[id].path())
    }
}

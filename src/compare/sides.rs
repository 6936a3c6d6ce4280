//! Each side of a comparison as an index.

use std::ops::Deref;

use super::{Comparison, FileChange, Opacity, Status, Texts, Unread};
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::program::Unparsed;
use crate::code::{Language, SourceText};
use crate::code::{Magic, Naming};
use crate::ecosystem;
use crate::index::{FileId, FileText, Files, Index, Loading, Module, NoText, Role, SideFiles};

struct SideText(Texts, Side);

impl Comparison {
    pub fn index(&self, side: Side) -> Index<'_> {
        Index {
            files: SideFiles { both: self, side },
            package: &self.packages[side],
            manifest: &self.manifests[side],
            project: self.project.as_deref(),
            cache: &self.index_caches[side],
        }
    }

    /// Marks the changed files that users import, though they are named as tests or docs.
    pub(super) fn mark_public_files(&mut self) {
        let is_public = |(id, file): &(FileId, &FileChange)| {
            let side = if file.status == Status::Deleted {
                Side::Old
            } else {
                Side::New
            };
            file.kind().can_wait() && self.index(side).role(*id) == Role::Public
        };
        let public: Vec<FileId> = self.changed().filter(is_public).map(|(id, _)| id).collect();
        for id in public {
            self.files[id.0].is_public = true;
        }
    }

    /// Whether it is source code or a program, or runs because of its name.
    pub fn can_run(&self, file: FileId, side: Side) -> bool {
        let index = self.index(side);
        let change = &self[file];
        let is_program = || {
            let new = change.types()[side];
            new.is_some_and(|it| {
                it.magic.is_some_and(Magic::is_program) || it.naming == Naming::CompiledCode
            })
        };
        let starts_itself = |path| ecosystem::self_starter(path, &self.manifests[side]).is_some();
        index.code_language(file).is_some()
            || change.paths()[side].is_some_and(starts_itself)
            || is_program()
    }

    /// For an entry point whose name says something else. Node and rustc take a file of any name, if it is valid code.
    pub(super) fn disguised_language(&self, file: FileId, side: Side) -> Option<Language> {
        let path = self[file].paths()[side].filter(|_| self[file].is_run[side])?;
        let manifest = &self.manifests[side];
        let language = manifest.ecosystem.loader_language()?;
        let extension = path.extension();
        let is_named_so = Language::of_extension(&extension) == Some(language)
            || (language == Language::JavaScript && extension == "json");
        if is_named_so || !manifest.is_entry_point(path) {
            return None;
        }
        // npm's entry points are also style sheets, and shell scripts that a hook runs. A crate's can only be Rust.
        let is_script = || {
            let outcome = self.index(side).program(file, language);
            !manifest.run_files.contains_key(path)
                && !matches!(outcome, None | Some(Err(Unparsed::Invalid)))
        };
        (language == Language::Rust || is_script()).then_some(language)
    }

    /// False only if nothing loads the file on either side.
    pub fn may_be_loaded(&self, file: FileId) -> bool {
        let is_loaded = |side: Side| self.index(side).loading(file) != Loading::NotLoaded;
        is_loaded(Side::New) || is_loaded(Side::Old)
    }
}

impl Files for Comparison {
    fn count(&self) -> usize {
        self.files.len()
    }

    fn path(&self, file: FileId, side: Side) -> Option<&EntryPath> {
        self.files[file.0].paths()[side]
    }

    /// An unchanged file is only opened if its name says nothing, or if it is an entry point.
    fn language(&self, file: FileId, side: Side) -> Option<Language> {
        if let Some(language) = self.disguised_language(file, side) {
            return Some(language);
        }
        let file = &self.files[file.0];
        let extension = file.paths()[side]?.extension();
        let named = Language::of_extension(&extension);
        let is_run = file.is_run[side];
        if named.is_some() || (file.status == Status::Unchanged && !is_run && !extension.is_empty())
        {
            return named;
        }
        match file.types()[side]?.language? {
            Language::Other if is_run => self.manifests[side]
                .ecosystem
                .loader_language()
                .or(Some(Language::Other)),
            language => Some(language),
        }
    }

    fn text(&self, file: FileId, side: Side) -> Result<FileText, NoText> {
        match self.files[file.0].read_side(side) {
            Ok(texts) => Ok(Box::new(SideText(texts, side))),
            Err(Unread::Opaque(Opacity::Binary)) => Err(NoText::Binary),
            Err(_) => Err(NoText::Unreadable),
        }
    }

    fn module(&self, file: FileId, side: Side) -> &Module {
        self.files[file.0].module(side)
    }
}

impl Deref for SideText {
    type Target = SourceText;

    fn deref(&self) -> &SourceText {
        &self.0[self.1]
    }
}

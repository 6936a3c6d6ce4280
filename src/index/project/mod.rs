//! The user's project: its own source files as an index, and what its manifests declare.

mod declared;
mod sources;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

pub use declared::{Declaration, Dependency, ProjectManifests};
pub use sources::ProjectFile;

use self::sources::Sources;
use super::module::FileId;
use crate::code::Language;
use crate::code::syntax::References;

/// It is read on first use, and each file is parsed at most once, for however many packages.
pub struct Project {
    pub folder: PathBuf,
    sources: OnceLock<Sources>,
    manifests: OnceLock<ProjectManifests>,
}

impl Project {
    pub fn at(folder: &Path) -> Self {
        Project {
            folder: folder.to_owned(),
            sources: OnceLock::new(),
            manifests: OnceLock::new(),
        }
    }

    fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::read(&self.folder))
    }

    /// By their ids, with its manifests.
    pub fn files(&self) -> &[ProjectFile] {
        &self.sources().files
    }

    pub fn file(&self, id: FileId) -> &ProjectFile {
        &self.files()[id.0]
    }

    pub fn files_in(&self, language: Language) -> impl Iterator<Item = FileId> {
        let all = (0..self.files().len()).map(FileId);
        all.filter(move |&it| self.file(it).language == Some(language))
    }

    pub fn manifests(&self) -> &ProjectManifests {
        self.manifests
            .get_or_init(|| ProjectManifests::read(self.files()))
    }

    pub fn malformed_manifests(&self) -> impl Iterator<Item = &ProjectFile> {
        self.manifests()
            .malformed
            .iter()
            .map(|&it| &self.files()[it])
    }

    /// The files and folders that could not be read at all.
    pub fn unread(&self) -> &[String] {
        &self.sources().unread
    }

    /// The files that hold one of these words, without which they cannot import the package.
    pub fn files_naming(&self, language: Language, names: &[String]) -> Vec<FileId> {
        let has_name = |&id: &FileId| names.iter().any(|it| self.file(id).has_word(it));
        self.files_in(language).filter(has_name).collect()
    }

    /// All that those files import. In Python, an imported name may be a module too.
    pub fn specifiers(&self, language: Language, names: &[String]) -> BTreeSet<String> {
        let files = self.files_naming(language, names).into_par_iter();
        let all: Vec<&References> = files.filter_map(|it| self.file(it).references()).collect();
        all.iter().flat_map(|it| it.imports(language)).collect()
    }
}

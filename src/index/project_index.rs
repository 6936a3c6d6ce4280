//! The project's files as an index, so that its imports are resolved as a package's are.

use std::sync::Arc;

use super::files::{FileId, FileText, Files, Index, IndexCache, NoText, SideFiles};
use super::module::Module;
use super::project::Project;
use crate::archive::Package;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::code::Language;
use crate::ecosystem::manifest::Manifest;

/// What an index borrows. A project is no archive, and has no one manifest.
pub struct ProjectIndex<'a> {
    project: &'a Project,
    package: Package,
    manifest: Manifest,
    cache: IndexCache,
}

impl<'a> ProjectIndex<'a> {
    pub fn of(project: &'a Project) -> Self {
        ProjectIndex {
            project,
            package: Package::nothing(),
            manifest: Manifest::default(),
            cache: IndexCache::default(),
        }
    }

    pub fn index(&self) -> Index<'_> {
        Index {
            files: SideFiles {
                both: self.project,
                side: Side::New,
            },
            package: &self.package,
            manifest: &self.manifest,
            project: None,
            cache: &self.cache,
        }
    }
}

impl Files for Project {
    fn count(&self) -> usize {
        self.files().len()
    }

    fn path(&self, file: FileId, _: Side) -> Option<&EntryPath> {
        Some(&self.files()[file.0].path)
    }

    fn language(&self, file: FileId, _: Side) -> Option<Language> {
        self.files()[file.0].language
    }

    fn text(&self, file: FileId, _: Side) -> Result<FileText, NoText> {
        Ok(Box::new(Arc::clone(&self.files()[file.0].text)))
    }

    fn module(&self, file: FileId, _: Side) -> &Module {
        &self.files()[file.0].module
    }
}

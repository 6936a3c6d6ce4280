//! A file of a source repository from which a published manifest is made.

use super::changes::ManifestChange;
use super::declared::resolved;
use super::file::ManifestFile;
use super::names_a_place;
use super::section::Section;
use crate::archive::Package;
use crate::base::path::EntryPath;

pub struct ManifestSource {
    /// From its project's folder.
    pub path: EntryPath,
    pub text: String,
}

impl ManifestSource {
    /// A packer fills in the versions of dependencies, and respells paths.
    pub fn declares(
        &self,
        kinds: &[ManifestFile],
        gained: &ManifestChange,
        package: &Package,
    ) -> bool {
        let kind = kinds.iter().find(|it| (it.is_at)(&self.path));
        let Some(Ok(own)) = kind.map(|it| (it.parse)(&self.text, package)) else {
            return false;
        };
        let Some(declared) = own.get(gained.section, &gained.key) else {
            return false;
        };
        let is_declared = |value: &str| match gained.section {
            section if section.is_dependency() && !names_a_place(value) => true,
            Section::Build | Section::EntryPoint => {
                declared.iter().any(|it| resolved(it) == resolved(value))
            }
            _ => declared.iter().any(|it| it == value),
        };
        gained
            .values
            .new
            .iter()
            .flat_map(|it| it.iter())
            .all(is_declared)
    }
}

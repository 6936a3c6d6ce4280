//! Python's wheels and sdists, and the lockfiles of pip, uv and poetry.

mod forms;
mod lock;
mod manifest;
pub mod record;
mod registry;
mod requirement;
mod startup;

use bstr::ByteSlice;

use super::lockfile::{Fields, LockFormat};
use super::manifest::{
    Manifest, ManifestChange, ManifestFile, ManifestSource, Section, names_a_place,
};
use super::registry::Registry;
use super::{Conventions, Ecosystem, Root, SelfStarter, Version, loose_name};
use crate::archive::Package;
use crate::archive::{Container, Contents};
use crate::base::checksum::Algorithm;
use crate::base::path::EntryPath;
use crate::code::Language;

pub const PYPI: Ecosystem = Ecosystem(&Pypi);

struct Pypi;

impl Conventions for Pypi {
    fn prefix(&self) -> &'static str {
        "pypi"
    }

    fn normal_name(&self, name: &str) -> String {
        loose_name(name)
    }

    /// Build tools write either; people install by the one with hyphens.
    fn usual_name(&self, name: &str) -> String {
        name.replace('_', "-")
    }

    fn version(&self, text: &str) -> Version {
        Version::python(text)
    }

    fn pinned_version<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        without_marker(requirement).strip_prefix("==")
    }

    fn foreign_source<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        names_a_place(without_marker(requirement)).then_some(requirement)
    }

    fn hash_kinds(&self) -> &'static [Algorithm] {
        &[
            Algorithm::Md5,
            Algorithm::Sha1,
            Algorithm::Sha256,
            Algorithm::Sha384,
            Algorithm::Sha512,
        ]
    }

    fn archive_endings(&self) -> &'static [&'static str] {
        &[".whl", ".egg"]
    }

    fn root(&self, contents: &Contents, file_name: &str) -> Option<Root> {
        let lower = file_name.to_ascii_lowercase();
        let is_named_so = self
            .archive_endings()
            .iter()
            .any(|ending| lower.ends_with(ending));
        let mut tops = contents.paths().filter_map(|path| path.components().next());
        let is_built = contents.container == Container::Zip
            && (is_named_so || tops.any(|top| top.ends_with(b".dist-info")));
        is_built.then_some(Root::Top)
    }

    /// A wheel's `x.data/purelib/` is installed over its top.
    fn installed_path<'a>(&self, path: &'a [u8]) -> Option<&'a [u8]> {
        let (_, rest) = path
            .split_once_str("/")
            .filter(|(top, _)| top.ends_with(b".data"))?;
        rest.strip_prefix(b"purelib/")
            .or_else(|| rest.strip_prefix(b"platlib/"))
    }

    fn source_path(&self, path: &EntryPath) -> Option<EntryPath> {
        let is_info =
            |folder: &[u8]| folder.ends_with(b".dist-info") || folder.ends_with(b".egg-info");
        if path.bytes() == b"PKG-INFO" || path.folders().any(is_info) {
            return None;
        }
        Some(EntryPath::new(
            self.installed_path(path.bytes()).unwrap_or(path.bytes()),
        ))
    }

    fn is_manifest_source(&self, path: &EntryPath) -> bool {
        let lists_requirements = path.bytes().to_ascii_lowercase().contains_str("req")
            && matches!(path.extension().as_str(), "txt" | "in");
        lists_requirements || matches!(path.bytes(), b"pyproject.toml" | b"setup.cfg" | b"setup.py")
    }

    /// A build may compute its requirements from any of those files, so it is enough that one has the name.
    fn declares(&self, source: &ManifestSource, gained: &ManifestChange, _: &Package) -> bool {
        let words = source
            .text
            .split(|it: char| !it.is_alphanumeric() && !"-_.".contains(it));
        let mut values = gained.values.new.iter().flat_map(|it| it.iter());
        // A source distribution's hooks are files, which are compared as such.
        !gained.section.is_dependency()
            || (words
                .map(loose_name)
                .any(|it| it == loose_name(&gained.key))
                && values.all(|it| {
                    !names_a_place(it)
                        || source
                            .text
                            .contains(without_marker(it).trim_start_matches(['@', ' ']))
                }))
    }

    /// `Name-1.2.dist-info` as `name.dist-info`.
    fn unversioned_folder(&self, name: &[u8]) -> Option<Vec<u8>> {
        let (stem, ending @ (b"dist-info" | b"data" | b"egg-info")) = name.rsplit_once_str(".")?
        else {
            return None;
        };
        let version_start = stem
            .windows(2)
            .position(|pair| pair[0] == b'-' && pair[1].is_ascii_digit());
        let project = stem[..version_start.unwrap_or(stem.len())].to_ascii_lowercase();
        Some(
            [
                &project.replace("-", "_").replace(".", "_")[..],
                b".",
                ending,
            ]
            .concat(),
        )
    }

    fn manifest_files(&self) -> &'static [ManifestFile] {
        &[manifest::SDIST, manifest::WHEEL, manifest::PROJECT]
    }

    fn installed_sections(&self) -> &'static [Section] {
        &[Section::Dependency, Section::BuildDependency]
    }

    fn self_starter(&self, path: &EntryPath, manifest: &Manifest) -> Option<SelfStarter> {
        let may_be_python = manifest.is_of(PYPI) || manifest.is_of(Ecosystem::default());
        startup::self_starter(path).filter(|_| may_be_python)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::Python)
    }

    fn lock_formats(&self) -> &'static [LockFormat] {
        &lock::FORMATS
    }

    /// An sdist may work out its dependencies only when it is built.
    fn entry_fields(&self, package: &Package, manifest: &Manifest) -> Option<Fields> {
        let is_wheel = package.container == Container::Zip && package.root.is_none();
        (is_wheel && manifest.is_read()).then(|| lock::of_manifest(manifest))
    }

    fn registry(&self) -> Option<&'static dyn Registry> {
        Some(&registry::PythonIndex)
    }
}

fn without_marker(requirement: &str) -> &str {
    requirement
        .split_once(';')
        .map_or(requirement, |(wanted, _)| wanted)
}

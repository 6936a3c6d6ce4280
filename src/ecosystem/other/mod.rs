//! Packages that are known only by their files: gems, jars, NuGet packages, Go modules, and those without a manifest.

mod gem;
mod labels;

use bstr::ByteSlice;

pub use labels::go_module;

use super::lockfile::LockFormat;
use super::manifest::{ManifestFile, Section, names_a_place};
use super::registry::Registry;
use super::{Conventions, Ecosystem, Root, Version};
use crate::archive::{Container, Contents};
use crate::base::checksum::Algorithm;
use crate::code::Language;

pub const OTHER: Ecosystem = Ecosystem(&Other);

const ROOTLESS_ENDINGS: [&str; 4] = [".jar", ".war", ".aar", ".nupkg"];

struct Other;

impl Conventions for Other {
    fn prefix(&self) -> &'static str {
        "other"
    }

    fn normal_name(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Their schemes differ, so no order is claimed.
    fn version(&self, text: &str) -> Version {
        Version::Irregular(text.to_owned())
    }

    fn pinned_version<'a>(&self, _: &'a str) -> Option<&'a str> {
        None
    }

    fn foreign_source<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        names_a_place(requirement).then_some(requirement)
    }

    fn hash_kinds(&self) -> &'static [Algorithm] {
        &[]
    }

    fn archive_endings(&self) -> &'static [&'static str] {
        &[".jar", ".war", ".aar", ".nupkg", ".vsix", ".gem"]
    }

    fn root(&self, contents: &Contents, file_name: &str) -> Option<Root> {
        match contents.container {
            Container::Tar => gem::root(contents),
            _ if is_rootless(contents, file_name) => Some(Root::Top),
            _ => go_root(contents),
        }
    }

    fn manifest_files(&self) -> &'static [ManifestFile] {
        &[gem::METADATA, labels::NUSPEC, labels::JAR]
    }

    fn installed_sections(&self) -> &'static [Section] {
        &[Section::Dependency]
    }

    fn language(&self) -> Option<Language> {
        None
    }

    fn lock_formats(&self) -> &'static [LockFormat] {
        &[]
    }

    fn registry(&self) -> Option<&'static dyn Registry> {
        None
    }
}

fn is_rootless(contents: &Contents, file_name: &str) -> bool {
    let lower = file_name.to_ascii_lowercase();
    ROOTLESS_ENDINGS
        .iter()
        .any(|ending| lower.ends_with(ending))
        || contents
            .paths()
            .any(|path| path.bytes().starts_with(b"META-INF/"))
}

/// A Go module's root is `host/owner/module@version`.
fn go_root(contents: &Contents) -> Option<Root> {
    let versioned = contents
        .paths()
        .next()?
        .components()
        .position(|component| component.contains_str("@v"))?;
    contents.shared_root(versioned + 1).map(Root::Folder)
}

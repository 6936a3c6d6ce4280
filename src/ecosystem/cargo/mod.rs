//! cargo and its crates.

mod edges;
mod lock;
mod manifest;
mod registry;

pub use manifest::is_macro_library;

use super::lockfile::LockFormat;
use super::manifest::{ManifestFile, Section, names_a_place};
use super::registry::Registry;
use super::{Conventions, Ecosystem, Root, Version};
use crate::archive::Contents;
use crate::base::checksum::Algorithm;
use crate::base::path::EntryPath;
use crate::code::Language;

pub const CARGO: Ecosystem = Ecosystem(&Cargo);

struct Cargo;

impl Conventions for Cargo {
    fn prefix(&self) -> &'static str {
        "cargo"
    }

    fn advisory_name(&self) -> &'static str {
        "crates"
    }

    fn source_path(&self, path: &EntryPath) -> Option<EntryPath> {
        match path.bytes() {
            b"Cargo.toml" | b"Cargo.lock" | b".cargo_vcs_info.json" => None,
            b"Cargo.toml.orig" => Some("Cargo.toml".into()),
            _ => Some(path.clone()),
        }
    }

    fn normal_name(&self, name: &str) -> String {
        name.replace('_', "-").to_lowercase()
    }

    fn version(&self, text: &str) -> Version {
        Version::semantic(text)
    }

    fn pinned_version<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        requirement.strip_prefix('=')
    }

    fn foreign_source<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        names_a_place(requirement).then_some(requirement)
    }

    fn hash_kinds(&self) -> &'static [Algorithm] {
        &[Algorithm::Sha256]
    }

    fn archive_endings(&self) -> &'static [&'static str] {
        &[".crate"]
    }

    fn root(&self, _: &Contents, _: &str) -> Option<Root> {
        None
    }

    fn manifest_files(&self) -> &'static [ManifestFile] {
        &[manifest::PUBLISHED, manifest::SOURCE]
    }

    fn installed_sections(&self) -> &'static [Section] {
        &[Section::Dependency, Section::BuildDependency]
    }

    /// `include!` and `#[path]` take any name.
    fn loader_language(&self) -> Option<Language> {
        Some(Language::Rust)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::Rust)
    }

    fn lock_formats(&self) -> &'static [LockFormat] {
        &[lock::CARGO_LOCK]
    }

    fn registry(&self) -> Option<&'static dyn Registry> {
        Some(&registry::CargoRegistry)
    }
}

/// `None` if either cannot be read.
fn is_in_range(version: &str, range: &str) -> Option<bool> {
    let range = semver::VersionReq::parse(range).ok()?;
    Some(range.matches(&semver::Version::parse(version).ok()?))
}

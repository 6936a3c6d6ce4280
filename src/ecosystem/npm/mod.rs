//! npm, and the pnpm and yarn lockfiles that draw on its registry.

mod lock;
mod manifest;
mod registry;

pub use manifest::json::parse as parse_package_json;

use super::lockfile::{Fields, LockFormat};
use super::manifest::{Manifest, ManifestFile, Section, names_a_place};
use super::registry::Registry;
use super::{Conventions, Ecosystem, Root, SelfStarter, Version};
use crate::archive::{Container, Contents, Package};
use crate::base::checksum::Algorithm;
use crate::base::path::EntryPath;
use crate::code::Language;

pub const NPM: Ecosystem = Ecosystem(&Npm);

struct Npm;

impl Conventions for Npm {
    fn prefix(&self) -> &'static str {
        "npm"
    }

    fn normal_name(&self, name: &str) -> String {
        name.to_owned()
    }

    fn version(&self, text: &str) -> Version {
        Version::semantic(text)
    }

    fn pinned_version<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        Some(requirement.trim_start_matches('='))
    }

    fn foreign_source<'a>(&self, requirement: &'a str) -> Option<&'a str> {
        match requirement.rsplit_once('@') {
            Some((alias, _)) if requirement.starts_with("npm:") => Some(alias),
            _ => names_a_place(requirement).then_some(requirement),
        }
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
        &[]
    }

    /// npm drops the first component of every entry, whatever it is.
    fn root(&self, contents: &Contents, file_name: &str) -> Option<Root> {
        if contents.container != Container::Tar {
            return None;
        }
        let manifests = || {
            contents
                .paths()
                .filter(|path| path.depth() == 2 && path.file_name() == b"package.json")
        };
        let usual = manifests().find(|path| path.folder() == manifest::USUAL_ROOT);
        // A tarred-up project with files at its top and a `web/package.json` is no npm tarball.
        let could_be_npm = file_name.to_ascii_lowercase().ends_with(".tgz")
            && contents.paths().all(|path| path.depth() > 1);
        let manifest = usual.or_else(|| manifests().next().filter(|_| could_be_npm))?;
        Some(Root::Folder(EntryPath::new(manifest.folder())))
    }

    fn manifest_files(&self) -> &'static [ManifestFile] {
        &[manifest::PACKAGE_JSON]
    }

    /// npm installs optional dependencies unless it cannot, and peers unless they are optional.
    fn installed_sections(&self) -> &'static [Section] {
        &[
            Section::Dependency,
            Section::OptionalDependency,
            Section::PeerDependency,
            Section::LockedDependency,
        ]
    }

    /// `npm ci` builds it whatever the manifest says, since the lockfile does not keep `gypfile`.
    fn self_starter(&self, path: &EntryPath, _: &Manifest) -> Option<SelfStarter> {
        let builds = path.bytes() == manifest::GYP_FILE.as_bytes();
        builds.then_some(SelfStarter {
            effect: "makes npm run a build at install",
            is_active_line: None,
        })
    }

    fn loader_language(&self) -> Option<Language> {
        Some(Language::JavaScript)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::JavaScript)
    }

    fn lock_formats(&self) -> &'static [LockFormat] {
        &lock::FORMATS
    }

    fn entry_fields(&self, package: &Package, _: &Manifest) -> Option<Fields> {
        lock::of_archive(package)
    }

    fn registry(&self) -> Option<&'static dyn Registry> {
        Some(&registry::NpmRegistry)
    }
}

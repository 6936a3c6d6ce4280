//! What a package says about itself: name, version, dependencies, scripts and entry points.

mod cargo;
mod changes;
mod ecosystem;
mod file_name;
mod gem;
mod npm;
mod others;
mod python;
mod record;

use std::collections::BTreeMap;

pub use changes::{ManifestChange, changes};
pub use ecosystem::{Ecosystem, Version, loose_name};
pub use file_name::name_and_version;
pub use npm::{INSTALL_HOOKS, from_json as npm_manifest};
pub use python::Requirement;
pub use record::{RecordRow, is_record};

use crate::archive::{Entry, Mode, Package};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Runs when the package is installed.
    Hook,
    /// Runs when the package is compiled.
    Build,
    Dependency,
    BuildDependency,
    OptionalDependency,
    PeerDependency,
    EntryPoint,
    Licence,
    Runtime,
    Script,
    DevDependency,
}

impl Section {
    pub fn label(self) -> &'static str {
        match self {
            Section::Hook => "install hook",
            Section::Build => "build",
            Section::Dependency => "dependency",
            Section::BuildDependency => "build dependency",
            Section::OptionalDependency => "optional dependency",
            Section::PeerDependency => "peer dependency",
            Section::EntryPoint => "entry point",
            Section::Licence => "licence",
            Section::Runtime => "runtime",
            Section::Script => "script",
            Section::DevDependency => "dev dependency",
        }
    }

    pub fn is_dependency(self) -> bool {
        use Section::*;
        matches!(
            self,
            Dependency | BuildDependency | OptionalDependency | PeerDependency | DevDependency
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub ecosystem: Option<Ecosystem>,
    pub path: Option<EntryPath>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub fields: BTreeMap<(Section, String), String>,
    /// The files that it names as what runs, sorted.
    entry_files: Vec<EntryPath>,
    /// Why it could not be read.
    pub problem: Option<String>,
}

/// One ecosystem's manifest: how to know it by its path, and how to read it.
struct Reader {
    is_at: fn(&EntryPath) -> bool,
    parse: fn(&str, &Package) -> Result<Manifest, String>,
}

/// A built package's own metadata comes first: an sdist or a gem may carry a `package.json` too.
const READERS: [Reader; 8] = [
    python::METADATA,
    gem::METADATA,
    cargo::PUBLISHED,
    npm::PACKAGE,
    cargo::SOURCE,
    python::PROJECT,
    others::NUSPEC,
    others::JAR,
];

impl Manifest {
    /// Empty for a package that has none.
    pub fn read(package: &Package, file_name: &str) -> Self {
        let near_top: Vec<&Entry> = package
            .entries
            .iter()
            .map(|entry| &**entry)
            .filter(|entry| entry.path.depth() <= 2)
            .collect();
        // The kind of archive goes first, or a planted manifest of another kind could hide the hooks.
        let expected = match file_name.rsplit('.').next() {
            Some("crate") => Some(&cargo::SOURCE),
            Some("gem") => Some(&gem::METADATA),
            Some("tgz") => Some(&npm::PACKAGE),
            _ => package
                .root
                .as_ref()
                .filter(|root| root.bytes() == b"package")
                .map(|_| &npm::PACKAGE),
        };
        let found = expected.into_iter().chain(&READERS).find_map(|reader| {
            let entry = near_top.iter().find(|entry| (reader.is_at)(&entry.path))?;
            Some((reader, entry))
        });
        let Some((reader, entry)) = found else {
            return others::go_module(package);
        };
        let parsed = read_text(entry).and_then(|text| (reader.parse)(text.as_str(), package));
        let mut manifest = parsed.unwrap_or_else(|problem| Manifest {
            problem: Some(problem),
            ..Manifest::default()
        });
        manifest.path.get_or_insert_with(|| entry.path.clone());
        manifest
            .entry_files
            .retain(|path| package.entry(path).is_some());
        manifest.entry_files.sort();
        manifest.entry_files.dedup();
        manifest
    }

    pub fn section(&self, wanted: Section) -> impl Iterator<Item = (&str, &str)> {
        let fields = self
            .fields
            .range((wanted, String::new())..)
            .take_while(move |((section, _), _)| *section == wanted);
        fields.map(|((_, key), value)| (key.as_str(), value.as_str()))
    }

    pub fn is_entry_point(&self, path: &EntryPath) -> bool {
        self.entry_files.binary_search(path).is_ok()
    }

    pub fn get(&self, section: Section, key: &str) -> Option<&str> {
        self.fields
            .get(&(section, key.to_owned()))
            .map(String::as_str)
    }

    /// A key that is given again, say for another platform, keeps every value.
    fn add(&mut self, section: Section, key: &str, value: &str) {
        let known = self.fields.entry((section, key.to_owned())).or_default();
        if !known.is_empty() && known != value {
            known.push_str(" | ");
        }
        if known != value {
            known.push_str(value);
        }
    }
}

fn read_text(entry: &Entry) -> Result<Text, String> {
    use std::io::Read;
    if entry.size > limits::MANIFEST_BYTES || entry.mode == Mode::Symlink {
        return Err("it is a link, or too large".to_owned());
    }
    let mut bytes = entry.read().map_err(|error| error.to_string())?;
    if entry.path.extension() == "gz" {
        let packed = std::mem::take(&mut bytes);
        let mut unpacked =
            flate2::bufread::GzDecoder::new(&packed[..]).take(limits::MANIFEST_BYTES);
        unpacked
            .read_to_end(&mut bytes)
            .map_err(|error| error.to_string())?;
    }
    Ok(Text::decode(bytes))
}

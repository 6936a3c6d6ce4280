//! A manifest, in the same terms for every ecosystem.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::section::Section;
use crate::base::path::EntryPath;
use crate::ecosystem::Ecosystem;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub ecosystem: Ecosystem,
    /// Those of the other manifests that it has taken in.
    pub other_ecosystems: Vec<Ecosystem>,
    pub path: Option<EntryPath>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub fields: BTreeMap<(Section, String), Values>,
    /// The addresses that may be its source repository's, the likeliest first, as they are written.
    pub repositories: Vec<String>,
    /// Those that it says it is made for, in its own words.
    pub platforms: Vec<String>,
    /// Where an sdist says that its packages lie.
    pub source_folder: Option<EntryPath>,
    /// The files that it names as what runs.
    pub entry_files: BTreeSet<EntryPath>,
    /// The files that a hook or a build runs, each with the fields that name it.
    pub run_files: BTreeMap<EntryPath, Vec<(Section, String)>>,
    /// Files that run because of their names, and that it turns off for the installers that ask it.
    pub disarmed_files: BTreeSet<EntryPath>,
    /// The fields that another file than `path` declares.
    pub homes: BTreeMap<(Section, String), EntryPath>,
    /// Its own file, or others that add to it.
    pub unread: Vec<UnreadManifest>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnreadManifest {
    pub path: EntryPath,
    pub reason: String,
    pub may_hide_hook: bool,
}

/// A key that is given again, say for another platform, keeps every value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(Vec<String>);

impl Manifest {
    pub fn named(ecosystem: Ecosystem, name: Option<&str>, version: Option<&str>) -> Self {
        Manifest {
            ecosystem,
            name: name.map(str::to_owned),
            version: version.map(str::to_owned),
            ..Manifest::default()
        }
    }

    pub fn section(&self, wanted: Section) -> impl Iterator<Item = (&str, &Values)> {
        let from_start = self.fields.range((wanted, String::new())..);
        from_start
            .take_while(move |((section, _), _)| *section == wanted)
            .map(|((_, key), values)| (key.as_str(), values))
    }

    pub fn is_of(&self, ecosystem: Ecosystem) -> bool {
        self.ecosystem == ecosystem || self.other_ecosystems.contains(&ecosystem)
    }

    /// Adds what another ecosystem's manifest in the same folder installs and runs.
    pub fn take_in(&mut self, other: Manifest) {
        for ((section, key), values) in &other.fields {
            let home = other
                .home_of(*section, key)
                .filter(|_| *section != Section::Licence);
            for (home, value) in values.iter().filter_map(|value| Some((home?, value))) {
                self.add_from(home, *section, key, value);
            }
        }
        for (path, runners) in other.run_files {
            self.run_files.entry(path).or_default().extend(runners);
        }
        self.other_ecosystems.push(other.ecosystem);
        self.entry_files.extend(other.entry_files);
        self.unread.extend(other.unread);
    }

    /// Whether its own file could be read.
    pub fn is_read(&self) -> bool {
        self.unread
            .iter()
            .all(|unread| Some(&unread.path) != self.path.as_ref())
    }

    pub fn is_entry_point(&self, path: &EntryPath) -> bool {
        self.entry_files.contains(path)
    }

    pub fn runs(&self, path: &EntryPath) -> bool {
        self.is_entry_point(path) || self.run_files.contains_key(path)
    }

    pub fn get(&self, section: Section, key: &str) -> Option<&Values> {
        self.fields.get(&(section, key.to_owned()))
    }

    pub fn add(&mut self, section: Section, key: &str, value: &str) {
        let Values(known) = self.fields.entry((section, key.to_owned())).or_default();
        if known.last().is_none_or(|last| last != value) {
            known.push(value.to_owned());
        }
    }

    /// For a field that `home` declares. The first file to do so counts.
    pub fn add_from(&mut self, home: &EntryPath, section: Section, key: &str, value: &str) {
        if self.get(section, key).is_none() {
            self.homes.insert((section, key.to_owned()), home.clone());
        }
        self.add(section, key, value);
    }

    pub fn add_run_file(&mut self, section: Section, key: &str, path: EntryPath) {
        if section == Section::Build {
            self.entry_files.insert(path.clone());
        }
        self.run_files
            .entry(path)
            .or_default()
            .push((section, key.to_owned()));
    }

    /// The file that declares a field.
    pub fn home_of(&self, section: Section, key: &str) -> Option<&EntryPath> {
        self.homes
            .get(&(section, key.to_owned()))
            .or(self.path.as_ref())
    }
}

impl Values {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// `None` if there are several.
    pub fn only(&self) -> Option<&str> {
        match &self.0[..] {
            [value] => Some(value),
            _ => None,
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(" | "))
    }
}

/// Whether a requirement is an address or a path rather than a range of versions.
pub fn names_a_place(requirement: &str) -> bool {
    requirement.contains([':', '/'])
}

/// The file that a manifest means by a path, which may go up and down again.
pub fn resolved(path: &str) -> EntryPath {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if !parts.is_empty() => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    parts.join("/").as_str().into()
}

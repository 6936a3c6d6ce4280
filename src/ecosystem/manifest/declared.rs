//! A manifest, in the same terms for every ecosystem.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::section::Section;
use crate::base::path::EntryPath;
use crate::ecosystem::Ecosystem;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub ecosystem: Ecosystem,
    pub path: Option<EntryPath>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub fields: BTreeMap<(Section, String), Values>,
    /// The files that it names as what runs.
    pub entry_files: BTreeSet<EntryPath>,
    /// Why it could not be read.
    pub problem: Option<String>,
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

    pub fn is_entry_point(&self, path: &EntryPath) -> bool {
        self.entry_files.contains(path)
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

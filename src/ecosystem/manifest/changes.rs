//! What differs between two manifests.

use std::collections::BTreeSet;
use std::fmt;

use super::declared::{Manifest, Values};
use super::section::Section;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::base::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ManifestChange {
    pub section: Section,
    pub key: String,
    pub values: Pair<Option<Values>>,
}

/// What matters most comes first.
pub fn changes(manifests: Pair<&Manifest>) -> Vec<ManifestChange> {
    let keys: BTreeSet<_> = manifests
        .into_iter()
        .flat_map(|manifest| manifest.fields.keys())
        .collect();
    let change = |key: &(Section, String)| {
        let values = manifests.map(|manifest| manifest.fields.get(key).cloned());
        values.differs().then(|| ManifestChange {
            section: key.0,
            key: key.1.clone(),
            values,
        })
    };
    keys.into_iter().filter_map(change).collect()
}

impl ManifestChange {
    pub fn sign(&self) -> char {
        match (&self.values.old, &self.values.new) {
            (None, _) => '+',
            (_, None) => '-',
            _ => '~',
        }
    }
}

/// `name old → new`
impl fmt::Display for ManifestChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self
            .values
            .as_ref()
            .into_iter()
            .flatten()
            .map(|value| text::shortened(&value.to_string(), 200))
            .collect();
        out.write_str(format!("{} {}", self.key, values.join(" → ")).trim())
    }
}

/// The section of a hook that runs the file, and that both versions have.
pub fn lasting_runner(manifests: Pair<&Manifest>, path: &EntryPath) -> Option<Section> {
    let mut runners = manifests.new.run_files.get(path)?.iter();
    runners
        .find(|(section, key)| manifests.old.get(*section, key).is_some())
        .map(|(section, _)| *section)
}

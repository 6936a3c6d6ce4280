//! Reads the files of one version into its namespaces. Each language has its own way from a manifest to modules.

mod entry_points;
mod javascript;
mod parsed;
mod python;
mod rust;

pub use entry_points::EntryPoints;

use super::namespaces::Namespaces;
use crate::base::side::Side;
use crate::code::Language;
use crate::compare::Comparison;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Python,
    JavaScript,
    Rust,
}

impl Dialect {
    /// A folder without a manifest is taken for Python if it has any.
    pub fn of(comparison: &Comparison) -> Option<Self> {
        let has_python = || {
            comparison
                .all()
                .any(|(_, file)| file.path().extension() == "py")
                .then_some(Language::Python)
        };
        let manifest = &comparison.manifests.new;
        match manifest
            .ecosystem
            .language()
            .or_else(|| has_python().filter(|_| manifest.path.is_none()))?
        {
            Language::Python => Some(Dialect::Python),
            Language::JavaScript => Some(Dialect::JavaScript),
            Language::Rust => Some(Dialect::Rust),
            _ => None,
        }
    }

    pub fn language(self) -> Language {
        match self {
            Dialect::Python => Language::Python,
            Dialect::JavaScript => Language::JavaScript,
            Dialect::Rust => Language::Rust,
        }
    }

    pub fn separator(self) -> &'static str {
        if self == Dialect::Rust { "::" } else { "." }
    }

    pub fn load(self, comparison: &Comparison, side: Side) -> Namespaces {
        match self {
            Dialect::Python => python::load(comparison, side),
            Dialect::JavaScript => javascript::load(comparison, side),
            Dialect::Rust => rust::load(comparison.index(side)),
        }
    }

    /// The words by which code imports the old version.
    pub fn import_names(self, comparison: &Comparison) -> Vec<String> {
        let index = comparison.index(Side::Old);
        match self {
            Dialect::Python => python::top_names(index),
            Dialect::JavaScript => Vec::from_iter(comparison.manifests.old.name.clone()),
            Dialect::Rust => Vec::from_iter(rust::library(index).map(|(name, _)| name)),
        }
    }
}

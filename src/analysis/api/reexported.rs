//! Which other packages the names of an npm package lead into.

use std::collections::BTreeSet;

use super::Needed;
use super::uses::Importers;
use crate::base::side::Side;
use crate::code::Language;
use crate::compare::Comparison;
use crate::ecosystem::registry::Release;
use crate::index::namespaces::{Dialect, Wanted};
use crate::index::{Dependencies, Project};

#[derive(Clone, Default)]
pub struct Reexported {
    pub read: Vec<Release>,
    /// The names of those that could not be read.
    pub unread: Vec<String>,
}

impl Reexported {
    /// Of the new side. `specifiers` are what the project imports from it.
    pub fn by(
        comparison: &Comparison,
        specifiers: &BTreeSet<String>,
        dependencies: &dyn Dependencies,
    ) -> Self {
        let index = comparison.index(Side::New);
        let wanted = Wanted {
            name: index.manifest.name.as_deref().unwrap_or_default(),
            specifiers,
            only: None,
        };
        let all = Dialect::JavaScript.load(index, &wanted, dependencies);
        Reexported {
            read: Vec::from_iter(all.dependencies.iter().map(|it| it.release.clone())),
            unread: all.unopened.into_keys().collect(),
        }
    }
}

/// What the project imports from a package that need not be at hand. `None` if nothing.
pub fn npm_specifiers(project: &Project, package: &str) -> Option<BTreeSet<String>> {
    let own = BTreeSet::from([package.to_owned()]);
    let language = Language::JavaScript;
    let importers = Importers::of(project, language, package, &own, Needed::ByProject);
    importers.has_any().then(|| importers.specifiers())
}

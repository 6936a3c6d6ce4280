//! The dependencies that an npm package or a crate re-exports. Users take those names for the package's own.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::index::dependencies::{Dependencies, DependencyRequest, OpenDependency};
use crate::index::namespaces::graph::{Item, ItemPlace, Namespaces, PackageImport, Progress};

/// Of the imports that lead on to one more dependency. Each may cost a download.
const MOST_IMPORTS: usize = 200;

#[derive(Default)]
pub struct Reexports<'a> {
    opened: Vec<Reexported<'a>>,
    /// Each that was tried, with its position among the opened ones.
    imports: BTreeMap<PackageImport, Option<usize>>,
    /// The causes, by the names of the packages.
    failures: BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
pub struct Reexported<'a> {
    pub dependency: OpenDependency<'a>,
    /// The package's own line that leads to it. Its files cannot be shown, so this stands for them.
    place: ItemPlace,
}

/// Only a finished graph shows which dependencies are re-exported, so it is built again with those.
pub fn load_with<'a>(
    side: Side,
    dependencies: &'a dyn Dependencies,
    load: impl Fn(&Reexports<'a>) -> Namespaces<'a>,
) -> Namespaces<'a> {
    let mut reexports = Reexports::default();
    let mut all = load(&reexports);
    while reexports.open_more(&all, side, dependencies) {
        all = load(&reexports);
    }
    all.dependencies = reexports.opened.iter().map(|it| it.dependency).collect();
    all.unopened = reexports.failures;
    all
}

impl<'a> Reexports<'a> {
    /// Each with its position.
    pub fn opened(&self) -> impl Iterator<Item = (usize, Reexported<'a>)> {
        self.opened.iter().copied().enumerate()
    }

    /// An item of the dependency at this position is shown at the line that re-exports it.
    pub fn placed<'i>(&self, mut item: Item<'i>, dependency: Option<usize>) -> Item<'i> {
        if let Some(position) = dependency {
            item.place = item.place.and(Some(self.opened[position].place));
        }
        item
    }

    /// A file of the dependency at this position has its package's name before it.
    pub fn full_path(&self, dependency: Option<usize>, path: &EntryPath) -> String {
        match dependency {
            Some(position) => format!("{}/{path}", self.opened[position].dependency.release.name),
            None => path.to_string(),
        }
    }

    pub fn at(&self, position: usize) -> Reexported<'a> {
        self.opened[position]
    }

    pub fn position(&self, import: &PackageImport) -> Option<usize> {
        *self.imports.get(import)?
    }

    /// Opens the packages that the exported names lead into. Returns whether any now leads further.
    fn open_more(
        &mut self,
        all: &Namespaces<'_>,
        side: Side,
        dependencies: &'a dyn Dependencies,
    ) -> bool {
        let mut wanted = reexported(all);
        wanted.retain(|import, _| !self.imports.contains_key(import));
        if self.imports.len() + wanted.len() > MOST_IMPORTS {
            let cause = format!("it re-exports more than {MOST_IMPORTS} packages");
            let names = wanted.into_keys().map(|import| import.name);
            self.failures.extend(names.map(|it| (it, cause.clone())));
            return false;
        }
        let requests = Vec::from_iter(wanted.keys().map(|import| DependencyRequest {
            dependent: import.importer.map(|it| self.opened[it].dependency),
            name: import.name.clone(),
        }));
        let mut leads_further = false;
        for ((import, place), answer) in wanted.into_iter().zip(dependencies.open(side, &requests))
        {
            let position = answer.and_then(|it| self.add(&import.name, it, place));
            leads_further |= position.is_some();
            self.imports.insert(import, position);
        }
        leads_further
    }

    /// Two packages that depend on one release share its names.
    fn add(
        &mut self,
        name: &str,
        answer: Result<OpenDependency<'a>>,
        place: ItemPlace,
    ) -> Option<usize> {
        let dependency = match answer {
            Ok(dependency) => dependency,
            Err(Error { message, .. }) => {
                self.failures.insert(name.to_owned(), message);
                return None;
            }
        };
        let is_same = |it: &Reexported<'_>| it.dependency.release == dependency.release;
        self.opened.iter().position(is_same).or_else(|| {
            self.opened.push(Reexported { dependency, place });
            Some(self.opened.len() - 1)
        })
    }
}

/// The imports at which the search for an exported name, or for what that inherits, has ended.
fn reexported(all: &Namespaces<'_>) -> BTreeMap<PackageImport, ItemPlace> {
    let modules = all.entries.values().flat_map(|it| it.modules.values());
    let mut exported = Vec::from_iter(modules.copied());
    for whole in Vec::from_iter(exported.iter().filter_map(|&it| all.whole(it))) {
        let names = all.public_names(whole).into_iter();
        exported.extend(names.filter_map(|name| all.find(whole, name).meant()));
    }
    // Routes are followed on demand, so these searches mark just those that an exported name needs.
    for id in all.exported_by(exported) {
        all.all_sources(id);
    }
    let mut imports = BTreeMap::new();
    for (id, item) in all.items() {
        let routes = item.route.iter().chain(&item.bases);
        for route in routes.filter(|it| matches!(it.progress.get(), Progress::Done(_))) {
            if let Some(import) = &route.import
                && let Some(place) = all.ancestors(id).find_map(|it| all[it].place)
            {
                imports.entry(import.clone()).or_insert(place);
            }
        }
    }
    imports
}

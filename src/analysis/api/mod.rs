//! What a release removes from, changes in or adds to the names that users can import, and what that does to the
//! user's project. Nothing is built or imported.

mod change;
mod differences;
mod reexported;
mod removal;
mod requirements;
mod uses;
mod versions;
mod walk;

use std::collections::BTreeSet;

pub use change::{
    Api, ApiChange, ChangeKind, Doubt, Floor, Impact, ImpactSummary, Outcome, ProjectLine,
    ProjectUse, Usage,
};
pub use reexported::{Reexported, npm_specifiers};
pub use removal::imports_of_removed;

use self::uses::Importers;
use self::versions::Versions;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::{Comparison, FileId, Status};
use crate::ecosystem::lockfile::Marker;
use crate::index::namespaces::{Dialect, Namespaces, Wanted};
use crate::index::{Dependencies, split_package};

/// Of more Python than this, only the files that changed, or that the project imports, are read.
const MOST_SOURCE_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needed {
    ByProject,
    /// The lockfile has it only for another package.
    Indirectly,
}

/// With every change, whether or not the project meets it. `markers` say where a lockfile installs it.
pub fn find(
    comparison: &Comparison,
    needed: Needed,
    markers: &[&Marker],
    dependencies: &dyn Dependencies,
) -> Api {
    let Some(dialect) = dialect(comparison) else {
        return Api {
            unseen: vec!["The public names of this kind of package are not known".to_owned()],
            impact: comparison.project.as_ref().map(|_| Impact::Unknown),
            ..Api::default()
        };
    };
    let importers = Importers::find(comparison, dialect, needed);
    let specifiers = importers
        .as_ref()
        .map(Importers::specifiers)
        .unwrap_or_default();
    let namespaces = load(comparison, dialect, &specifiers, dependencies);
    let versions = Versions::new(
        namespaces.as_ref(),
        requirements::moved_dependencies(comparison, namespaces.as_ref()),
    );
    let mut listing = walk::compare(&versions);
    if let Some(importers) = &importers
        && !is_same_code(comparison, namespaces.as_ref())
    {
        uses::judge(importers, &versions, &mut listing);
    }
    let mut api = listing.api;
    if dialect == Dialect::JavaScript {
        for change in &mut api.changes {
            change.subpath_bytes = subpath_bytes(&change.name, namespaces.as_ref());
        }
    }
    api.changes
        .extend(requirements::of_features(comparison, &versions));
    requirements::add(comparison, markers, importers.as_ref(), &mut api);
    api
}

/// Where the project does not import the package, only what the manifests demand is compared. `None` if it may.
pub fn find_if_not_imported(
    comparison: &Comparison,
    needed: Needed,
    markers: &[&Marker],
) -> Option<Api> {
    let importers = Importers::find(comparison, dialect(comparison)?, needed)?;
    if importers.has_any() || importers.asks_for_features() {
        return None;
    }
    let mut api = Api::default();
    requirements::add(comparison, markers, Some(&importers), &mut api);
    Some(api)
}

/// No use can break if the package and all that it re-exports are as they were.
fn is_same_code(comparison: &Comparison, all: Pair<&Namespaces<'_>>) -> bool {
    let releases = all.map(|it| Vec::from_iter(it.dependencies.iter().map(|it| it.release)));
    comparison.changed_count() == 0
        && !releases.differs()
        && all.into_iter().all(|it| it.unopened.is_empty())
}

/// Of the longest specifier that the name begins with, if that goes beyond the package's own name.
fn subpath_bytes(name: &str, namespaces: Pair<&Namespaces<'_>>) -> usize {
    let is_subpath = |start: &str| {
        !split_package(start).1.is_empty()
            && namespaces
                .into_iter()
                .any(|it| it.entries.contains_key(start))
    };
    let mut ends = [name.len()]
        .into_iter()
        .chain(name.rmatch_indices('.').map(|(dot, _)| dot));
    ends.find(|&end| is_subpath(&name[..end])).unwrap_or(0)
}

fn dialect(comparison: &Comparison) -> Option<Dialect> {
    Dialect::of(comparison.index(Side::New)).or_else(|| Dialect::of(comparison.index(Side::Old)))
}

fn load<'a>(
    comparison: &'a Comparison,
    dialect: Dialect,
    specifiers: &BTreeSet<String>,
    dependencies: &'a dyn Dependencies,
) -> Pair<Namespaces<'a>> {
    let python = comparison
        .all()
        .filter(|(_, file)| file.path().bytes().ends_with(b".py"));
    let bytes: u64 = python.map(|(_, file)| file.weight() / 2).sum();
    let is_huge = dialect == Dialect::Python && bytes > MOST_SOURCE_BYTES;
    let is_changed = |file: FileId| comparison[file].status != Status::Unchanged;
    let names = comparison.manifests.as_ref().map(|it| it.name.as_deref());
    let wanted = Wanted {
        name: names.newest().unwrap_or_default(),
        specifiers,
        only: is_huge.then_some(&is_changed),
    };
    let mut namespaces = Pair::from_fn(|side| comparison.index(side))
        .map_on_threads(|index| dialect.load(index, &wanted, dependencies));
    if is_huge {
        let size = text::size(MOST_SOURCE_BYTES);
        namespaces.new.caveat = Some(format!(
            "The package has more than {size} of source, so only the files that changed were read"
        ));
    }
    namespaces
}

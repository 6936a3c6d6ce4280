//! What a release removes from, changes in or adds to the names that users can import. Nothing is built or imported,
//! so no list of changes means that an upgrade is compatible.

mod change;
mod comparing;
mod loading;
mod lookup;
mod namespaces;
mod runtime;
mod signatures;
mod uses;

pub use change::{Api, ApiChange, ChangeKind, ProjectUse};

use self::loading::Dialect;
use crate::base::side::{Pair, Side};
use crate::compare::Comparison;

pub fn find(comparison: &Comparison) -> Api {
    let Some(dialect) = Dialect::of(comparison) else {
        return Api {
            unseen: vec!["The public names of this kind of package are not known".to_owned()],
            ..Api::default()
        };
    };
    let offers = Pair::new(Side::Old, Side::New).map_both(|side| dialect.load(comparison, side));
    let mut api = comparing::compare(offers.as_ref(), dialect.separator());
    api.changes.extend(runtime::changes(comparison, dialect));
    if let Some(project) = &comparison.project {
        uses::find(
            project,
            &mut api,
            dialect,
            &dialect.import_names(comparison),
        );
    }
    api.changes
        .retain(|change| !change.is_doubtful || !change.uses.is_empty());
    api.sort();
    api
}

/// False only if no file of the project names the package, which spares reading its interface.
pub fn may_be_used(comparison: &Comparison) -> bool {
    let (Some(project), Some(dialect)) = (&comparison.project, Dialect::of(comparison)) else {
        return false;
    };
    let names = dialect.import_names(comparison);
    !project.files_naming(dialect.language(), &names).is_empty()
}

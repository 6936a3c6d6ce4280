//! Puts a verdict with its change. One that the list lacks, such as that of a private name, is added.

use super::verdict::{Subject, Verdict};
use crate::analysis::api::change::{
    ApiChange, ChangeKind, Doubt, Outcome, ProjectLine, ProjectUse,
};
use crate::analysis::api::differences;
use crate::analysis::api::versions::Versions;
use crate::analysis::api::walk::{Listing, of_require};
use crate::base::side::Side;
use crate::index::namespaces::ItemId;

/// `specifier` is set if the step is an import.
pub fn record(
    versions: &Versions<'_>,
    listing: &mut Listing,
    verdict: Verdict,
    specifier: Option<String>,
    at: ProjectLine,
) {
    let key = match verdict.subject {
        Subject::Unseen => {
            let doubt = Doubt {
                message: verdict.why,
                at: Some(at),
            };
            return listing.api.doubts.push(doubt);
        }
        Subject::Removed(old) => (ChangeKind::Removed, old),
        Subject::Kept(named) => (ChangeKind::Changed, named.old.item),
        Subject::Undeclared(old) | Subject::Required(old, _) => (ChangeKind::Changed, old),
    };
    let position = match listing.positions.get(&key) {
        Some(&known) => known,
        None if verdict.outcome == Outcome::Fits => return,
        None => {
            let name = specifier.unwrap_or_else(|| name_of(versions, key.1));
            let change = ApiChange {
                name,
                ..change_of(versions, &verdict)
            };
            let namesake = listing.api.changes.iter().position(|it| {
                (it.kind, &it.name) == (change.kind, &change.name) && it.kind == ChangeKind::Removed
            });
            listing
                .api
                .changes
                .extend(namesake.is_none().then_some(change));
            *listing
                .positions
                .entry(key)
                .or_insert(namesake.unwrap_or(listing.api.changes.len() - 1))
        }
    };
    let change = &mut listing.api.changes[position];
    // That some use of a type may break is said where a file first names it.
    let is_general = verdict.outcome == Outcome::CannotTell
        && verdict.why.is_empty()
        && versions.side(Side::Old)[key.1].kind.is_type();
    if is_general
        && change
            .uses
            .iter()
            .rfind(|it| it.outcome == Outcome::CannotTell)
            .is_some_and(|it| it.at.path == at.path)
    {
        return;
    }
    change.is_breaking |= verdict.outcome == Outcome::Breaks;
    change.uses.push(ProjectUse {
        outcome: verdict.outcome,
        why: verdict.why,
        is_certain: verdict.is_certain,
        at,
    });
}

fn name_of(versions: &Versions<'_>, old: ItemId) -> String {
    versions.side(Side::Old).full_name(old)
}

fn change_of(versions: &Versions<'_>, verdict: &Verdict) -> ApiChange {
    let changed = |detail: &str, place| ApiChange {
        place,
        is_breaking: false,
        ..ApiChange::new(ChangeKind::Changed, String::new(), detail)
    };
    match verdict.subject {
        Subject::Removed(old) => differences::one_sided(versions, Side::Old, old),
        Subject::Kept(named) => differences::change(versions, named).map_or_else(
            || {
                changed(
                    "is used in another way",
                    versions.place(Side::New, named.new.item),
                )
            },
            |(_, it)| it,
        ),
        Subject::Required(old, new) if let Some(change) = of_require(versions, old, new) => change,
        Subject::Undeclared(old) | Subject::Required(old, _) => changed(
            "no longer declared; it may be gone, or inherited or made at run time",
            versions.place(Side::Old, old),
        ),
        Subject::Unseen => changed("", None),
    }
}

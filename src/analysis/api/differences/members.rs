//! What a type's members ask of those who build, match or implement it.

use super::{Differences, Effect};
use crate::analysis::api::versions::Versions;
use crate::base::side::{Pair, Side};
use crate::code::Language;
use crate::code::syntax::{Declared, DeclaredKind, Term, Type, Visible};
use crate::index::namespaces::{Item, ItemId, NameLookup, Namespaces};

pub fn compare(versions: &Versions<'_>, ids: Pair<ItemId>, found: &mut Differences) {
    let items = versions.items(ids);
    let is_rust = versions.side(Side::New).language == Language::Rust;
    let required = newly_abstract(versions, ids);
    let is_implemented = || !is_rust || !versions.is_sealed(Side::Old, ids.old);
    if !required.is_empty() && is_implemented() {
        found.add(
            Effect::OnShapes,
            format!("{} must now be implemented", required.join(", ")),
        );
    }
    let has_parts = matches!(
        items.old.kind,
        DeclaredKind::Class | DeclaredKind::Enum | DeclaredKind::Union | DeclaredKind::Variant
    );
    if !is_rust || !has_parts || items.old.is_open || items.new.is_open {
        return;
    }
    let parts = Pair::from_fn(|side| parts(versions.side(side), ids[side]));
    let is_enum = items.old.kind == DeclaredKind::Enum;
    let has_c_layout = items
        .into_iter()
        .all(|it| it.has(&Term::Repr("C".to_owned())));
    let is_closed = !items.old.has(&Term::NonExhaustive)
        && (is_enum || parts.old.iter().all(|it| it.visible == Visible::Public));
    let added = Vec::from_iter(
        parts
            .new
            .iter()
            .map(|it| it.name.as_str())
            .filter(|it| !items.old.members.contains_key(*it)),
    );
    if !added.is_empty()
        && (if items.old.kind == DeclaredKind::Union {
            has_c_layout
        } else {
            is_closed
        })
    {
        let noun = if is_enum { "variant" } else { "field" };
        found.add(
            Effect::OnShapes,
            format!(
                "new {noun} {}",
                added.join(", ").replace(Declared::FIELD, "")
            ),
        );
    }
    if is_closed && items.new.has(&Term::NonExhaustive) {
        found.add(Effect::OnShapes, "is now non_exhaustive");
    }
    if is_order_seen(versions, ids)
        && kept_order(&parts.old, &parts.new) != kept_order(&parts.new, &parts.old)
    {
        found.add(Effect::OnShapes, "its parts are in another order");
    }
}

/// Its fields or variants, in the order in which they are written.
pub fn parts<'a>(all: &'a Namespaces<'a>, owner: ItemId) -> Vec<&'a Item<'a>> {
    let members = all[owner].members.values().map(|&it| &all[it]);
    let mut own: Vec<&Item<'_>> = members
        .filter(|it| it.parent == Some(owner) && !it.has(&Term::OtherPlatform))
        .collect();
    own.sort_by_key(|it| it.place.map(|it| it.offset));
    own
}

/// The members that a subclass or an implementation must now define.
pub fn newly_abstract<'a>(versions: &Versions<'a>, ids: Pair<ItemId>) -> Vec<&'a str> {
    let [old, new] = Side::BOTH.map(|side| versions.side(side));
    let was_abstract = |name: &str| matches!(old.find(ids.old, name), NameLookup::Found { meant, .. } if old[meant].has(&Term::Abstract));
    let members = new[ids.new]
        .members
        .iter()
        .filter(|(_, it)| new[**it].has(&Term::Abstract));
    members
        .map(|(name, _)| name.as_str())
        .filter(|it| !was_abstract(it))
        .collect()
}

/// C's layout and a derived order both depend on it. A variant's fields go by its enum.
fn is_order_seen(versions: &Versions<'_>, ids: Pair<ItemId>) -> bool {
    let item = versions.items(ids).new;
    let owner = item
        .parent
        .filter(|_| item.kind == DeclaredKind::Variant)
        .unwrap_or(ids.new);
    let terms = [
        Term::Repr("C".to_owned()),
        Term::Implements(Type::named("PartialOrd", Vec::new())),
    ];
    item.kind != DeclaredKind::Union
        && terms
            .iter()
            .any(|it| versions.side(Side::New)[owner].has(it))
}

fn kept_order<'a>(own: &[&'a Item<'_>], other: &[&Item<'_>]) -> Vec<&'a str> {
    let names: foldhash::HashSet<&str> = other.iter().map(|it| it.name.as_str()).collect();
    let public = own.iter().filter(|it| it.visible != Visible::Inside);
    public
        .map(|it| it.name.as_str())
        .filter(|it| names.contains(it))
        .collect()
}

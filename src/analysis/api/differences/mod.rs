//! What differs between two versions of one item, and which of its uses that reaches.

mod members;
mod signatures;
mod terms;

pub use members::{newly_abstract, parts};
pub use signatures::{has_other_default, has_other_result};

use super::change::{ApiChange, ChangeKind};
use super::versions::{Versions, Written};
use crate::base::side::{Pair, Side};
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Parameter, Signature, Term};
use crate::index::namespaces::{Calling, ItemId};

pub struct Difference {
    pub text: String,
    pub effect: Effect,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Effect {
    Harmless,
    /// It breaks calls, literals, matches or implementations, each of which is judged for itself.
    OnShapes,
    /// It breaks some uses, which their syntax does not tell from the others.
    OnSome,
    OnAll,
    /// It breaks all, unless one of these features is on.
    WithoutFeature(Vec<String>),
}

/// An item as a name leads to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Named {
    /// The name's own item, which may be an alias.
    pub alias: ItemId,
    pub item: ItemId,
}

#[derive(Default)]
pub struct Differences(pub Vec<Difference>);

impl Named {
    pub fn plainly(item: ItemId) -> Self {
        Named { alias: item, item }
    }
}

impl Differences {
    fn add(&mut self, effect: Effect, text: impl Into<String>) {
        self.0.push(Difference {
            text: text.into(),
            effect,
        });
    }

    fn has_breaking(&self) -> bool {
        self.0.iter().any(|it| it.effect != Effect::Harmless)
    }
}

/// Besides those of its signatures.
pub fn of_item(versions: &Versions<'_>, named: Pair<Named>) -> Differences {
    let mut found = Differences::default();
    let ids = named.map(|it| it.item);
    let items = versions.items(ids);
    if items.new.is_deprecated && !items.old.is_deprecated {
        found.add(Effect::Harmless, "deprecated");
    }
    if !is_comparable(versions, ids) {
        return found;
    }
    if let Some(origin) = versions
        .side(Side::New)
        .origin(ids.new)
        .filter(|it| versions.moved.contains(*it))
    {
        found.add(
            Effect::OnSome,
            format!("comes from {origin}, which moves to an incompatible version"),
        );
    }
    terms::of_availability(versions, named, &mut found);
    if let Some((effect, text)) = of_kind(versions, ids) {
        found.add(effect, text);
    } else if items.old.kind == items.new.kind {
        terms::compare(versions, ids, &mut found);
        members::compare(versions, ids, &mut found);
        of_value_type(versions, ids, &mut found);
    }
    found
}

/// A declaration for another platform is only held against one that stands in the same module.
pub fn is_comparable(versions: &Versions<'_>, ids: Pair<ItemId>) -> bool {
    // It may have moved to a crate that is re-exported.
    let path_in_crate = |side: Side| {
        let name = versions.side(side).full_name(ids[side]);
        name.split_once("::").map(|(_, rest)| rest.to_owned())
    };
    !versions.items(ids).old.has(&Term::OtherPlatform) || !Pair::from_fn(path_in_crate).differs()
}

fn of_kind(versions: &Versions<'_>, ids: Pair<ItemId>) -> Option<(Effect, String)> {
    use DeclaredKind::{Alias, Class, Function, Property, Value};
    let Pair { old, new } = versions.items(ids);
    let is_callable = || matches!(versions.side(Side::Old).calling(ids.old), Calling::Known { definition, .. } if versions.side(Side::Old)[definition].name != "constructor");
    let (effect, text) = match (versions.side(Side::New).language, old.kind, new.kind) {
        (Language::Python, Function, Property) => (Effect::OnShapes, "is now a property"),
        (Language::Python, Property, Function)
            if new.terms.iter().all(|it| !matches!(it, Term::Decorator(_))) =>
        {
            (Effect::OnAll, "is now a method")
        }
        (Language::JavaScript, Function | Value, Class)
            if new.signatures.is_empty() && (old.kind == Function || is_callable()) =>
        {
            (Effect::OnShapes, "is now a class, which needs `new`")
        }
        (Language::JavaScript, Function | Value | Class, DeclaredKind::Interface) => {
            (Effect::OnSome, "is now only a type")
        }
        (Language::Rust, from, to)
            if from != to
                && ![from, to].contains(&Alias)
                && old.has(&Term::OtherPlatform) == new.has(&Term::OtherPlatform) =>
        {
            let effect = if [from, to].contains(&Function) && [from, to].contains(&Value) {
                Effect::OnAll
            } else {
                Effect::OnSome
            };
            return Some((
                effect,
                format!(
                    "is now another kind of item: {}",
                    noun(to).unwrap_or("value")
                ),
            ));
        }
        _ => return None,
    };
    Some((effect, text.to_owned()))
}

fn of_value_type(versions: &Versions<'_>, ids: Pair<ItemId>, found: &mut Differences) {
    let written = |side: Side| {
        let of = *versions.items(ids)[side].value_types.first()?;
        Some(Written {
            scope: ids[side],
            of,
        })
    };
    if versions.side(Side::New).language == Language::Rust
        && Pair::from_fn(written)
            .both()
            .is_some_and(|it| !versions.may_be_same(it))
    {
        found.add(Effect::OnSome, "has another type");
    }
}

fn noun(kind: DeclaredKind) -> Option<&'static str> {
    Some(match kind {
        DeclaredKind::Module | DeclaredKind::OuterModule => "module",
        DeclaredKind::Class | DeclaredKind::Interface => "type",
        DeclaredKind::Enum => "enum",
        DeclaredKind::Union => "union",
        DeclaredKind::Variant => "variant",
        DeclaredKind::Function => "function",
        DeclaredKind::Property => "property",
        _ => return None,
    })
}

/// Still without a name. It comes with the old item that has the change, which for a constructor may be inherited.
pub fn change(versions: &Versions<'_>, named: Pair<Named>) -> Option<(ItemId, ApiChange)> {
    let ids = named.map(|it| it.item);
    let mut found = of_item(versions, named);
    let mut holder = ids.old;
    let mut change = ApiChange::new(ChangeKind::Changed, String::new(), "");
    change.place = versions.place(Side::New, ids.new);
    if let Some(callables) = callables(versions, ids) {
        let told = signatures::compare(versions, &callables);
        if !told.0.is_empty() {
            if found.0.is_empty() {
                holder = callables.old.0;
                change.place = versions.place(Side::New, callables.new.0);
            }
            let texts = |(_, all): (ItemId, Vec<Signature>)| {
                Vec::from_iter(all.into_iter().map(|it| it.text)).join("; ")
            };
            change.signatures = callables.map(texts).map(Some);
        }
        found.0.extend(told.0);
    }
    let defaults = versions.side(Side::New).enabled_features(vec!["default"]);
    let is_breaking = |it: &Difference| match &it.effect {
        Effect::WithoutFeature(names) => !names.iter().any(|it| defaults.contains(&it.as_str())),
        effect => *effect != Effect::Harmless,
    };
    found.0.sort_by_key(|it| !is_breaking(it));
    let items = versions.items(ids);
    change.is_breaking = is_breaking(found.0.first()?);
    change.is_newly_deprecated = items.new.is_deprecated && !items.old.is_deprecated;
    change.detail = Vec::from_iter(found.0.into_iter().map(|it| it.text)).join("; ");
    Some((holder, change))
}

pub fn lost_keywords(versions: &Versions<'_>, ids: Pair<ItemId>) -> Vec<String> {
    let keywords = |(_, all): (ItemId, Vec<Signature>)| {
        let parameters = all.into_iter().flat_map(|it| it.parameters);
        Vec::from_iter(parameters.filter(Parameter::has_keyword).map(|it| it.name))
    };
    let Pair { mut old, new } = callables(versions, ids)
        .map(|it| it.map(keywords))
        .unwrap_or_default();
    old.retain(|it| !new.contains(it));
    old
}

/// The fields of a Rust tuple are compared as its members.
fn callables(versions: &Versions<'_>, ids: Pair<ItemId>) -> Option<Pair<(ItemId, Vec<Signature>)>> {
    let of_side = |side: Side| {
        let all = versions.side(side);
        let is_wanted =
            all.language != Language::Rust || all[ids[side]].kind == DeclaredKind::Function;
        match is_wanted.then(|| all.calling(ids[side]))? {
            Calling::Known {
                definition,
                signatures,
            } => Some((definition, signatures)),
            Calling::Unknown | Calling::Impossible => None,
        }
    };
    Pair::from_fn(of_side)
        .both()
        .filter(|_| is_comparable(versions, ids))
}

/// A removal or an addition, still without a name.
pub fn one_sided(versions: &Versions<'_>, side: Side, id: ItemId) -> ApiChange {
    let item = &versions.side(side)[id];
    let kind = if side == Side::Old {
        ChangeKind::Removed
    } else {
        ChangeKind::Added
    };
    let mut change = ApiChange::new(kind, String::new(), noun(item.kind).unwrap_or_default());
    let signature = item.signatures.first().filter(|it| !it.text.is_empty());
    change.signatures[side] = signature.map(|it| it.text.clone());
    change.place = versions.place(side, id);
    change
}

//! The terms that an item gained or lost. For Rust these follow Cargo's guide to SemVer.

use super::{Difference, Differences, Effect, Named};
use crate::analysis::api::versions::{Versions, Written};
use crate::base::side::{Pair, Side};
use crate::code::Language;
use crate::code::syntax::{Checking, DeclaredKind, Generic, GenericKind, Shape, Term, Type};
use crate::index::namespaces::{Item, ItemId, Target};

/// The compiler gives a type these by itself, or nobody can ask for them.
const UNPROMISED_TRAITS: [&str; 6] = [
    "Send",
    "Sync",
    "Unpin",
    "UnwindSafe",
    "RefUnwindSafe",
    "Drop",
];

/// What the name itself says counts as much as what it leads to.
pub fn of_availability(versions: &Versions<'_>, named: Pair<Named>, found: &mut Differences) {
    let [old, new] = Side::BOTH.map(|side| versions.side(side));
    let around = old
        .ancestors(named.old.alias)
        .chain(old.ancestors(named.old.item));
    let before: Vec<&Term> = around.flat_map(|it| &old[it].terms).collect();
    let mut gained = Vec::from_iter(
        new[named.new.alias]
            .terms
            .iter()
            .chain(&new[named.new.item].terms),
    );
    gained.retain(|it| !before.contains(it));
    let mut said = Vec::new();
    for term in gained {
        match term {
            _ if said.contains(&term) => {}
            Term::Feature(names) if !before.iter().any(|it| is_widened(it, names)) => {
                let gated = [named.new.alias, named.new.item];
                let other = gated.into_iter().find(|&it| new[it].has(term));
                of_feature(names, other.and_then(|it| new.other_crate(it)), found);
            }
            Term::OtherPlatform => found.add(
                Effect::OnSome,
                "is only left for other platforms, or other features",
            ),
            Term::Hidden if new[named.new.alias].has(term) => {
                found.add(Effect::OnShapes, "is now hidden from the documentation");
            }
            _ => {}
        }
        said.push(term);
    }
}

/// A feature that it needed before may now be one of several.
fn is_widened(before: &Term, features: &[String]) -> bool {
    matches!(before, Term::Feature(old) if old.iter().all(|it| features.contains(it)))
}

fn of_feature(names: &[String], other_crate: Option<&str>, found: &mut Differences) {
    let text = format!("needs the feature {}", names.join(" or "));
    match other_crate {
        // Which of the crate's own features turn that on is not worked out.
        Some(other) => found.add(Effect::OnSome, format!("{text} of {other}")),
        None => found.add(Effect::WithoutFeature(names.to_vec()), text),
    }
}

pub fn compare(versions: &Versions<'_>, ids: Pair<ItemId>, found: &mut Differences) {
    let items = versions.items(ids);
    let owner = items
        .old
        .parent
        .filter(|_| items.old.kind != DeclaredKind::Interface)
        .unwrap_or(ids.old);
    let is_in_trait = versions.side(Side::Old)[owner].kind == DeclaredKind::Interface;
    let is_implemented = || is_in_trait && !versions.is_sealed(Side::Old, owner);
    for term in items.old.terms.iter().filter(|it| !items.new.has(it)) {
        match term {
            Term::Implements(contract) => of_implementation(versions, ids, contract, found),
            Term::Generics(old) => found
                .0
                .extend(of_generics(versions, ids, old).map(difference)),
            _ => found
                .0
                .extend(lost(term, items, &is_implemented).map(difference)),
        }
    }
    for term in items.new.terms.iter().filter(|it| !items.old.has(it)) {
        found
            .0
            .extend(gained(term, items, &is_implemented).map(difference));
    }
}

fn difference((effect, text): (Effect, String)) -> Difference {
    Difference { text, effect }
}

fn lost(
    term: &Term,
    items: Pair<&Item<'_>>,
    is_implemented: &dyn Fn() -> bool,
) -> Option<(Effect, String)> {
    let successor = items
        .new
        .terms
        .iter()
        .find(|it| std::mem::discriminant(*it) == std::mem::discriminant(term));
    let text = match (term, successor) {
        (Term::Const, _) => "is no longer const".to_owned(),
        (Term::Mutable, _) => "is no longer mutable".to_owned(),
        (Term::Unsafe, _) if is_implemented() => {
            return Some((
                Effect::OnShapes,
                "is no longer unsafe, so implementations must change".to_owned(),
            ));
        }
        (Term::TargetFeature(name), _) if is_implemented() => format!("no longer enables {name}"),
        (Term::Repr(layout), _) => format!("lost repr({layout})"),
        (Term::Abi(abi), _) => format!("is no longer extern \"{abi}\""),
        (Term::Symbol(name), _) => format!("is no longer exported as {name}"),
        (Term::Helper(name), _) => format!("no longer takes #[{name}]"),
        (Term::Supertrait(name), _) => format!("no longer implies {name}"),
        (Term::Discriminant(Some(from)), Some(Term::Discriminant(Some(to)))) => {
            return Some((Effect::OnShapes, format!("discriminant {from} → {to}")));
        }
        (Term::Discriminant(_), None) => {
            return Some((
                Effect::OnShapes,
                "can no longer be cast to a number".to_owned(),
            ));
        }
        (Term::Shape(shape), Some(_)) if !items.old.is_open && !items.new.is_open => {
            let effect = match (shape, items.old.kind) {
                (Shape::Unit | Shape::Tuple, DeclaredKind::Variant) => Effect::OnAll,
                (Shape::Unit, _) => Effect::OnSome,
                _ => Effect::OnShapes,
            };
            return Some((effect, "is written with other brackets".to_owned()));
        }
        (Term::Receiver(_), None) if is_rust(items.old) => {
            return Some((Effect::OnAll, "no longer takes self".to_owned()));
        }
        (Term::Receiver(from), Some(Term::Receiver(to))) => {
            let effect = match to.as_str() {
                "&self" if is_implemented() => Effect::OnShapes,
                "&self" => Effect::Harmless,
                _ => Effect::OnSome,
            };
            return Some((effect, format!("takes {to}, not {from}")));
        }
        _ => return None,
    };
    Some((Effect::OnSome, text))
}

fn gained(
    term: &Term,
    items: Pair<&Item<'_>>,
    is_implemented: &dyn Fn() -> bool,
) -> Option<(Effect, String)> {
    let had_abi = items.old.terms.iter().any(|it| matches!(it, Term::Abi(_)));
    let (effect, text) = match term {
        Term::Unsafe if items.new.kind == DeclaredKind::Interface => {
            (Effect::OnShapes, "is now unsafe to implement".to_owned())
        }
        Term::Unsafe => (Effect::OnSome, "is now unsafe".to_owned()),
        Term::Mutable => (
            Effect::OnSome,
            "is now mutable, and so unsafe to use".to_owned(),
        ),
        Term::NotDynCompatible => (Effect::OnSome, "can no longer be used with dyn".to_owned()),
        Term::Supertrait(name) if is_implemented() => {
            (Effect::OnShapes, format!("now needs {name}"))
        }
        Term::Bound(_, name) => (
            Effect::OnSome,
            format!("a generic type must now have {name}"),
        ),
        Term::TargetFeature(name) => (Effect::OnSome, format!("needs the target feature {name}")),
        Term::Repr(layout) if layout.starts_with("packed") || layout.starts_with("align") => {
            (Effect::OnSome, format!("gained repr({layout})"))
        }
        Term::Abi(abi) if !had_abi => (Effect::OnSome, format!("is now extern \"{abi}\"")),
        Term::Receiver(_) if !items.old.has_receiver() && is_rust(items.old) => {
            (Effect::OnAll, "now takes self".to_owned())
        }
        _ => return None,
    };
    Some((effect, text))
}

fn is_rust(function: &Item<'_>) -> bool {
    function
        .signatures
        .iter()
        .any(|it| it.checking == Checking::Names)
}

/// A function's generics are only spelled out by callers if it has any.
fn of_generics(
    versions: &Versions<'_>,
    ids: Pair<ItemId>,
    old: &[Generic],
) -> Option<(Effect, String)> {
    let items = versions.items(ids);
    let lists = Pair::new(old, items.new.generics()?);
    let count = |is_counted: fn(&Generic) -> bool| {
        lists.map(|it| it.iter().filter(|it| is_counted(it)).count())
    };
    let lifetimes = count(|it| it.kind == GenericKind::Lifetime);
    let allowed = [
        count(|it| it.kind == GenericKind::Type),
        count(|it| it.kind == GenericKind::Const),
    ];
    let required = [
        count(|it| it.kind == GenericKind::Type && it.default.is_none()),
        count(|it| it.kind == GenericKind::Const && it.default.is_none()),
    ];
    let shared = |own: &[Generic], other: &[Generic]| {
        let kept = own.iter().filter(|it| {
            it.kind != GenericKind::Lifetime && other.iter().any(|other| other.name == it.name)
        });
        Vec::from_iter(kept.map(|it| it.name.clone()))
    };
    let is_other_number = match items.old.kind {
        DeclaredKind::Function => {
            allowed[1].differs() || (allowed[0].differs() && allowed[0].old + allowed[1].old > 0)
        }
        _ => {
            lifetimes.differs()
                || allowed.iter().any(|it| it.new < it.old)
                || required.iter().any(|it| it.new > it.old)
        }
    };
    if is_other_number {
        let effect = match versions.side(Side::Old).language {
            Language::JavaScript => Effect::OnShapes,
            _ => Effect::OnSome,
        };
        return Some((
            effect,
            "takes another number of generic parameters".to_owned(),
        ));
    }
    (shared(lists.old, lists.new) != shared(lists.new, lists.old)).then(|| {
        (
            Effect::OnSome,
            "its generic parameters are in another order".to_owned(),
        )
    })
}

/// What a macro is given, it may implement anything for.
fn of_implementation(
    versions: &Versions<'_>,
    ids: Pair<ItemId>,
    contract: &Type,
    found: &mut Differences,
) {
    let new = versions.items(ids).new;
    let is_kept = |term: &Term| match term {
        Term::Implements(of) => versions.may_be_same(Pair::new(
            Written {
                scope: ids.old,
                of: contract,
            },
            Written { scope: ids.new, of },
        )),
        _ => false,
    };
    let is_private = matches!(versions.side(Side::Old).class_of(ids.old, contract), Target::Inside(it) if !versions.is_exported(Side::Old, it));
    if let Some(name) = contract.name().filter(|it| !UNPROMISED_TRAITS.contains(it))
        && !(is_private
            || new.has(&Term::OtherPlatform)
            || new.is_open
            || new.terms.iter().any(is_kept)
            || versions.side(Side::New).is_given_to_macro(&new.name))
    {
        let text = match contract {
            Type::Named { arguments, .. }
                if let Some(argument) = arguments.first().and_then(Type::name) =>
            {
                format!("no longer implements {name}<{argument}>")
            }
            _ => format!("no longer implements {name}"),
        };
        if found.0.iter().all(|it| it.text != text) {
            found.add(Effect::OnSome, text);
        }
    }
}

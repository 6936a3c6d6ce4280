//! Whether the values that a TypeScript package hands to the project are of other kinds than before.
//! An object's members are judged where they are used, so all objects count as one kind here.

use std::collections::BTreeSet;

use crate::analysis::api::versions::{Versions, Written};
use crate::base::side::{Pair, Side};
use crate::code::syntax::{DeclaredKind, Type};
use crate::index::namespaces::Target;

const BUILTINS: [&str; 8] = [
    "string",
    "number",
    "boolean",
    "void",
    "Array",
    "ReadonlyArray",
    "Function",
    "Promise",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ValueKind<'t> {
    Text(&'t str),
    Builtin(&'t str),
    Object,
}

/// True if the project may now get what it could not, or can no longer get a string that it may compare with.
pub fn gives_other_values(versions: &Versions<'_>, types: Pair<Written<'_>>) -> bool {
    let Some(Pair { old, new }) = Pair::from_fn(|side| kinds(versions, side, types[side])).both()
    else {
        return false;
    };
    let is_covered = |kind: &ValueKind<'_>, all: &BTreeSet<ValueKind<'_>>| {
        all.contains(kind)
            || (matches!(kind, ValueKind::Text(_)) && all.contains(&ValueKind::Builtin("string")))
    };
    let mut texts = old.iter().filter(|it| matches!(it, ValueKind::Text(_)));
    let gave_nothing = old == BTreeSet::from([ValueKind::Builtin("void")]);
    !gave_nothing
        && (new.iter().any(|it| !is_covered(it, &old)) || texts.any(|it| !is_covered(it, &new)))
}

/// Whether a function of the project that is passed for these types is now called with other values.
pub fn calls_back_otherwise(versions: &Versions<'_>, demands: Pair<Written<'_>>) -> bool {
    let callbacks = Pair::from_fn(|side| callback_parameters(versions, side, demands[side]));
    callbacks.both().is_some_and(|Pair { old, new }| {
        let mut pairs = old.into_iter().zip(new);
        pairs.any(|(old, new)| gives_other_values(versions, Pair::new(old, new)))
    })
}

/// Of the first choice that is a function.
fn callback_parameters<'t>(
    versions: &'t Versions<'_>,
    side: Side,
    demand: Written<'t>,
) -> Option<Vec<Written<'t>>> {
    let all = versions.side(side);
    let parameters = |Written { scope, of }: Written<'t>| match (of, all.class_of(scope, of)) {
        (Type::Callback(types), _) => Some(types.iter().map(|of| Written { scope, of }).collect()),
        (_, Target::Inside(scope)) => {
            let types = all[scope]
                .signatures
                .first()?
                .positional()
                .map(|it| &it.demand);
            Some(types.map(|of| Written { scope, of }).collect())
        }
        _ => None,
    };
    versions
        .all_choices(side, demand)
        .into_iter()
        .find_map(parameters)
}

/// `None` if any may be of any kind, as a type parameter or another package's type may.
fn kinds<'t>(
    versions: &'t Versions<'_>,
    side: Side,
    written: Written<'t>,
) -> Option<BTreeSet<ValueKind<'t>>> {
    let all = versions.side(side);
    let kind = |Written { scope, of }: Written<'t>| match (of, all.class_of(scope, of)) {
        (Type::Text(text), _) => Some(ValueKind::Text(text)),
        (Type::Keys(_) | Type::Picked { .. } | Type::Receiver, _) => Some(ValueKind::Object),
        (_, Target::Inside(it)) if all[it].is_open || all[it].kind == DeclaredKind::Enum => None,
        (_, Target::Inside(it)) if all[it].members.is_empty() && !all[it].signatures.is_empty() => {
            Some(ValueKind::Builtin("Function"))
        }
        (_, Target::Inside(_)) => Some(ValueKind::Object),
        (_, Target::Builtin) => of
            .name()
            .filter(|it| BUILTINS.contains(it))
            .map(ValueKind::Builtin),
        (_, Target::Outside) => None,
    };
    versions
        .all_choices(side, written)
        .into_iter()
        .map(kind)
        .collect()
}

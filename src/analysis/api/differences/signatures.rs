//! What differs between two versions of one function.

use super::{Differences, Effect};
use crate::analysis::api::versions::{Versions, Written};
use crate::base::side::Pair;
use crate::base::text::shortened;
use crate::code::syntax::{Checking, Parameter, Passing, Signature, Type};
use crate::index::namespaces::ItemId;

const DEFAULT_CHARACTERS: usize = 40;

/// One old and one new signature.
struct Comparer<'a> {
    versions: &'a Versions<'a>,
    scopes: Pair<ItemId>,
    signatures: Pair<&'a Signature>,
    found: Differences,
}

/// Of overloads, each old one needs a new one that takes all its calls.
pub fn compare(versions: &Versions<'_>, callables: &Pair<(ItemId, Vec<Signature>)>) -> Differences {
    let Pair {
        old: olds,
        new: news,
    } = callables.as_ref().map(|(_, all)| all);
    let of_pair = |old, new| {
        let mut comparer = Comparer {
            versions,
            scopes: callables.as_ref().map(|(id, _)| *id),
            signatures: Pair::new(old, new),
            found: Differences::default(),
        };
        comparer.compare();
        comparer.found
    };
    if let ([old], [new]) = (&olds[..], &news[..]) {
        return of_pair(old, new);
    }
    let mut found = Differences::default();
    let kept: foldhash::HashSet<&str> = news.iter().map(|it| it.text.as_str()).collect();
    let changed = olds.iter().filter(|it| !kept.contains(it.text.as_str()));
    for old in changed.filter(|old| news.iter().all(|new| of_pair(old, new).has_breaking())) {
        found.add(
            Effect::OnShapes,
            format!(
                "no overload is left for {}",
                shortened(&old.text, 2 * DEFAULT_CHARACTERS)
            ),
        );
    }
    found
}

/// A named type may have the traits that `impl` promised.
pub fn has_other_result(
    versions: &Versions<'_>,
    scopes: Pair<ItemId>,
    signatures: Pair<&Signature>,
) -> bool {
    let results = Pair::from_fn(|side| Written {
        scope: scopes[side],
        of: &signatures[side].result,
    });
    let is_named_now = results.old.of.name() == Some("impl")
        && !matches!(results.new.of.name(), Some("impl" | "()"));
    signatures.new.checking == Checking::Names && !is_named_now && !versions.may_be_same(results)
}

/// A private name stands for "not given", whatever it is called.
pub fn has_other_default(parameters: Pair<&Parameter>) -> bool {
    let is_sentinel = |text: &str| {
        text.starts_with('_') && text.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    let defaults = parameters.map(|it| it.default.as_deref()).both();
    defaults.is_some_and(|it| {
        it.map(|text| text.replace(' ', "")).differs() && !it.into_iter().all(is_sentinel)
    })
}

impl<'a> Comparer<'a> {
    fn add(&mut self, is_breaking: bool, text: String) {
        let effect = if is_breaking {
            Effect::OnShapes
        } else {
            Effect::Harmless
        };
        self.found.add(effect, text);
    }

    fn compare(&mut self) {
        let Pair { old, new } = self.signatures;
        if old.is_async != new.is_async {
            self.add(
                true,
                if new.is_async {
                    "now async"
                } else {
                    "no longer async"
                }
                .to_owned(),
            );
        }
        if has_other_result(self.versions, self.scopes, self.signatures) {
            self.add(true, "returns another type".to_owned());
        }
        let mut is_taken = vec![false; new.parameters.len()];
        let mut moved = Vec::new();
        for (from, to) in self.successors().into_iter().enumerate() {
            let parameter = &old.parameters[from];
            let Some(to) = to else {
                let is_caught = (!parameter.has_keyword() || new.takes(Passing::MoreNames))
                    && (!parameter.has_position() || new.takes(Passing::MorePositions))
                    && (parameter.has_keyword() || parameter.has_position());
                self.add(!is_caught, format!("parameter {} removed", parameter.name));
                continue;
            };
            is_taken[to] = true;
            self.compare_one(Pair::new(parameter, &new.parameters[to]));
            if from != to && parameter.has_position() && new.parameters[to].has_position() {
                moved.push(parameter.name.as_str());
            }
        }
        if !moved.is_empty() {
            self.add(
                true,
                format!(
                    "{} moved",
                    shortened(&moved.join(", "), 2 * DEFAULT_CHARACTERS)
                ),
            );
        }
        for (added, _) in new
            .parameters
            .iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
        {
            let required = if added.is_required { "required " } else { "" };
            let was_caught = old.takes(Passing::MorePositions) && added.has_position();
            self.add(
                added.is_required && !was_caught,
                format!("{required}parameter {} added", added.name),
            );
        }
    }

    /// For each old parameter, the position of the new one: by its name where callers can use that, or where it
    /// moved, and else by its position. Those with a position come first in a list.
    fn successors(&self) -> Vec<Option<usize>> {
        let lists = self.signatures.map(|it| &it.parameters);
        let positions = lists.map(|list| {
            let named = list.iter().enumerate().filter(|(_, it)| {
                it.name
                    .starts_with(|it: char| it.is_alphabetic() || it == '_')
            });
            foldhash::HashMap::from_iter(named.map(|(position, it)| (it.name.as_str(), position)))
        });
        let successor = |(from, old): (usize, &Parameter)| match (
            old.passing,
            positions.new.get(old.name.as_str()),
        ) {
            (Passing::MorePositions | Passing::MoreNames, _) => {
                lists.new.iter().position(|it| it.passing == old.passing)
            }
            (_, Some(&to)) if old.name != "_" => Some(to),
            (Passing::ByPosition, _) => {
                let new = lists.new.get(from).filter(|it| it.has_position())?;
                (new.name == old.name || !positions.old.contains_key(new.name.as_str()))
                    .then_some(from)
            }
            _ => None,
        };
        lists.old.iter().enumerate().map(successor).collect()
    }

    fn compare_one(&mut self, parameters: Pair<&'a Parameter>) {
        let Pair { old, new } = parameters;
        let name = &new.name;
        if old.has_position() && !new.has_position() {
            self.add(true, format!("{name} is now keyword-only"));
        }
        if old.has_keyword() && !new.has_keyword() {
            self.add(true, format!("{name} is now positional-only"));
        }
        if new.is_required && !old.is_required {
            self.add(true, format!("{name} is now required"));
        }
        if has_other_default(parameters) {
            let Pair { old, new } = parameters.map(|it| {
                shortened(
                    it.default.as_deref().unwrap_or_default(),
                    DEFAULT_CHARACTERS,
                )
            });
            self.add(true, format!("default of {name}: {old} → {new}"));
        }
        if let (Type::Keys(olds), Type::Keys(news)) = (&old.demand, &new.demand) {
            for key in olds
                .iter()
                .filter(|old| news.iter().all(|it| it.name != old.name))
            {
                self.add(true, format!("{name} no longer takes {}", key.name));
            }
        }
        let demands = Pair::from_fn(|side| Written {
            scope: self.scopes[side],
            of: &parameters[side].demand,
        });
        if self.signatures.new.checking == Checking::Names && !self.versions.may_be_same(demands) {
            self.add(true, format!("{name} has another type"));
        }
    }
}

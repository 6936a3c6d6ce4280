//! Holds the keys of an object that is passed to a function against the type of its parameter.

use super::binding::Binding;
use super::calls::{Call, FITS, Fit, Given, breaks, doubt};
use crate::analysis::api::versions::Written;
use crate::base::side::Side;
use crate::code::syntax::{DeclaredKind, Term, Type};
use crate::index::namespaces::{NameLookup, Target};

impl Call<'_> {
    /// True only if no choice of the type can be such a value.
    pub(super) fn rejects(&self, side: Side, demand: &Type, given: &Given<'_>) -> bool {
        let all = self.versions.side(side);
        let (scope, plain) = self.versions.plain(
            side,
            Written {
                scope: self.definitions[side],
                of: demand,
            },
        );
        let is_object = |choice: &Type| match all.class_of(scope, choice) {
            Target::Inside(it) => {
                all[it].value_types.is_empty()
                    && !all[it].members.is_empty()
                    && all[it].signatures.is_empty()
                    && all[it].kind != DeclaredKind::Enum
                    && !all[it].has(&Term::Union)
                    && all.find(it, "length").meant().is_none()
            }
            _ => matches!(choice, Type::Keys(keys) if !keys.is_empty()),
        };
        let is_rejected = |choice: &Type| match (given, choice.name()) {
            (Given::Other, _)
            | (Given::Text, Some("string"))
            | (Given::Number, Some("number"))
            | (Given::Function, Some("Function")) => false,
            (_, Some("string" | "number" | "boolean" | "void" | "Function" | "Array")) => true,
            (Given::Object(_), _) => false,
            _ => is_object(choice),
        };
        let written = if demand.name().is_some() && is_object(demand) {
            demand
        } else {
            &plain
        };
        written.choices().into_iter().all(is_rejected)
    }

    /// `olds` and `news` are the overloads that take the arguments.
    pub(super) fn of_options(&self, olds: &[Binding<'_>], news: &[Binding<'_>]) -> Fit {
        let mut fits = Vec::new();
        for (position, given) in self.given.iter().enumerate() {
            let Given::Object(keys) = given else { continue };
            let [olds, news] = [olds, news].map(|all| {
                Vec::from_iter(
                    all.iter()
                        .filter_map(|it| Some(&it.positional[position]?.demand)),
                )
            });
            for key in keys.iter().filter(|_| !news.is_empty()) {
                fits.push(
                    match (
                        self.takes_key(Side::Old, &olds, key),
                        self.takes_key(Side::New, &news, key),
                    ) {
                        (Some(true), Some(false)) => breaks(format!("the option {key} is gone")),
                        (Some(true), None) if !news.contains(&&Type::Unknown) => {
                            doubt(format!("the option {key} is no longer declared"))
                        }
                        (None, None) if self.may_have_moved(&news) && !key.is_empty() => {
                            doubt(format!(
                                "the option {key} is declared elsewhere, and a dependency has moved"
                            ))
                        }
                        // The type checker has passed it so far.
                        (None, Some(false)) if self.is_checked && !key.is_empty() => {
                            breaks(format!("it takes no option {key}"))
                        }
                        (None, Some(false)) if !key.is_empty() => {
                            doubt(format!("by its types, it takes no option {key}"))
                        }
                        _ => FITS,
                    },
                );
            }
            if let ([old], [new]) = (&olds[..], &news[..]) {
                fits.push(self.of_required_keys(keys, old, new));
            }
        }
        fits.into_iter().max().unwrap_or(FITS)
    }

    /// Whether these types may take options from a dependency that was replaced, or has moved to an incompatible version.
    fn may_have_moved(&self, demands: &[&Type]) -> bool {
        let all = self.versions.side(Side::New);
        let may_be_borrowed = |choice: &Type| {
            *choice != Type::Unknown
                && all.class_of(self.definitions.new, choice) != Target::Builtin
        };
        let is_moved = |specifier: &String| {
            let specifier = specifier.replace('-', "_") + "/";
            let mut moved = self.versions.moved.iter();
            moved.any(|it| specifier.starts_with(&format!("{}/", it.trim_start_matches("@types/"))))
        };
        let mut before = self.versions.side(Side::Old).borrowed_types.iter();
        (all.borrowed_types.iter().any(is_moved)
            || before.any(|it| !all.borrowed_types.contains(it)))
            && demands
                .iter()
                .flat_map(|it| it.choices())
                .any(may_be_borrowed)
    }

    fn of_required_keys(&self, keys: &[&str], old: &Type, new: &Type) -> Fit {
        let before = self.required_keys(Side::Old, old);
        let mut now = self.required_keys(Side::New, new).into_iter();
        let has_spread = keys.contains(&"");
        match now.find(|it| !before.contains(it) && !keys.contains(it)) {
            Some(key) if self.is_checked && !has_spread => {
                breaks(format!("the option {key} is now required"))
            }
            Some(key) => doubt(format!("by its types, the option {key} is now required")),
            None => FITS,
        }
    }

    /// A union has none that all of its objects need, and neither has a partial type.
    fn required_keys<'t>(&'t self, side: Side, demand: &'t Type) -> Vec<&'t str> {
        let all = self.versions.side(side);
        let Target::Inside(options) = all.class_of(self.definitions[side], demand) else {
            return required_in_place(demand);
        };
        let parts = all.all_sources(options).into_iter().chain([options]);
        let types = Vec::from_iter(parts.flat_map(|it| &all[it].value_types));
        if all[options].has(&Term::Union)
            || demand.is_partial()
            || types.iter().any(|it| it.is_partial())
        {
            return Vec::new();
        }
        let is_required = |name: &&str| {
            all.find(options, name)
                .meant()
                .is_some_and(|it| all[it].has(&Term::Required))
        };
        let declared = all.public_names(options).into_iter().filter(is_required);
        let in_place = types
            .iter()
            .flat_map(|it| it.choices())
            .flat_map(required_in_place);
        declared.chain(in_place).collect()
    }

    /// Whether any of these types has it. `None` if that cannot be told.
    fn takes_key(&self, side: Side, demands: &[&Type], key: &str) -> Option<bool> {
        let all = self.versions.side(side);
        let of_choice = |choice: &Type| match (choice, all.class_of(self.definitions[side], choice))
        {
            (Type::Picked { of, .. }, _) if choice.picks(key) => self.takes_key(side, &[of], key),
            (Type::Picked { .. }, _) => Some(false),
            (Type::Keys(keys), _) => Some(keys.iter().any(|it| it.name == key)),
            (_, Target::Inside(options)) => match all.find(options, key) {
                NameLookup::Found { .. } => Some(true),
                NameLookup::Missing => Some(false),
                NameLookup::Uncertain | NameLookup::Builtin => None,
            },
            // A primitive has no keys, and neither has a function.
            (_, Target::Builtin) => {
                let is_plain =
                    |name: &str| name.starts_with(char::is_lowercase) || name == "Function";
                choice.name().is_some_and(is_plain).then_some(false)
            }
            (_, Target::Outside) => None,
        };
        let answers = Vec::from_iter(demands.iter().flat_map(|it| it.choices()).map(of_choice));
        [Some(true), None]
            .into_iter()
            .find(|it| answers.contains(it))
            .unwrap_or(Some(false))
    }
}

fn required_in_place(written: &Type) -> Vec<&str> {
    let Type::Keys(keys) = written else {
        return Vec::new();
    };
    let required = keys.iter().filter(|it| it.is_required);
    required.map(|it| it.name.as_str()).collect()
}

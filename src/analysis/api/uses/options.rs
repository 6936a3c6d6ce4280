//! Holds the keys of an object that is passed to a function against the type of its parameter.

use foldhash::HashSet;

use super::binding::Binding;
use super::calls::{Call, FITS, Fit, Given, breaks, doubt};
use super::values::calls_back_otherwise;
use crate::analysis::api::versions::Written;
use crate::base::side::{Pair, Side};
use crate::code::syntax::{DeclaredKind, Term, Type};
use crate::index::namespaces::{ItemId, NameLookup, Target};

/// The types that a value may have, on each side.
type Demands<'t> = Pair<Vec<Written<'t>>>;

impl Call<'_> {
    /// True only if no choice of the type can be such a value.
    pub(super) fn rejects(&self, side: Side, demand: Written<'_>, given: &Given<'_>) -> bool {
        let mut choices = self.versions.all_choices(side, demand).into_iter();
        choices.all(|it| self.rejects_as(side, it, given))
    }

    fn rejects_as(&self, side: Side, choice: Written<'_>, given: &Given<'_>) -> bool {
        match (given, choice.of) {
            (Given::Other, _) => false,
            (Given::Text(text), Type::Text(wanted)) => text.is_some_and(|it| it != wanted),
            _ if self.is_object(side, choice) => !matches!(given, Given::Object(_)),
            _ => is_other_builtin(given, choice.of),
        }
    }

    /// Whether only an object with keys can be of this type.
    fn is_object(&self, side: Side, choice: Written<'_>) -> bool {
        let all = self.versions.side(side);
        match all.class_of(choice.scope, choice.of) {
            Target::Inside(it) => {
                all[it].value_types.is_empty()
                    && !all[it].members.is_empty()
                    && all[it].signatures.is_empty()
                    && all[it].kind != DeclaredKind::Enum
                    && !all[it].has(&Term::Union)
                    && all.find(it, "length").meant().is_none()
            }
            _ => matches!(choice.of, Type::Keys(keys) if !keys.is_empty()),
        }
    }

    /// `olds` and `news` are the overloads that take the arguments.
    pub(super) fn of_options(&self, olds: &[Binding<'_>], news: &[Binding<'_>]) -> Fit {
        let overloads = Pair::new(olds, news);
        let of_argument = |(position, given): (usize, &Given<'_>)| {
            let Given::Object(keys) = given else {
                return FITS;
            };
            let demands = Pair::from_fn(|side| {
                let scope = self.definitions[side];
                let types = overloads[side].iter().filter_map(|it| it.demand(position));
                Vec::from_iter(types.map(|of| Written { scope, of }))
            });
            self.of_object("", keys, &demands)
        };
        let fits = self.given.iter().enumerate().map(of_argument);
        fits.max().unwrap_or(FITS)
    }

    /// `outer` has the keys that lead to it, each with a dot.
    pub(super) fn of_object(
        &self,
        outer: &str,
        keys: &[(&str, Given<'_>)],
        demands: &Demands<'_>,
    ) -> Fit {
        let mut fits = Vec::new();
        for (key, given) in keys.iter().filter(|_| !demands.new.is_empty()) {
            let path = format!("{outer}{key}");
            fits.push(self.of_key(key, &path, demands));
            let types = Pair::from_fn(|side| self.demands_of_key(side, &demands[side], key));
            let written = types.as_ref().map(|all| {
                Vec::from_iter(all.iter().map(|(scope, of)| Written { scope: *scope, of }))
            });
            fits.push(self.of_value(given, &path, &written));
        }
        if let Some(demands) = single(demands) {
            let names = Vec::from_iter(keys.iter().map(|(key, _)| *key));
            fits.push(self.of_required_keys(outer, &names, demands));
        }
        fits.into_iter().max().unwrap_or(FITS)
    }

    fn of_key(&self, key: &str, path: &str, demands: &Demands<'_>) -> Fit {
        let noun = self.key_noun;
        let takes = Pair::from_fn(|side| self.takes_key(side, &demands[side], key));
        let takes_anything = demands.new.iter().any(|it| *it.of == Type::Unknown);
        match (takes.old, takes.new) {
            (Some(true), Some(false)) => breaks(format!("the {noun} {path} is gone")),
            (Some(true), None) if !takes_anything => doubt(format!(
                "the {noun} {path} could not be found in its new type"
            )),
            _ if key.is_empty() => FITS,
            (None, None) if self.may_have_moved(&demands.new) => doubt(format!(
                "the {noun} {path} is declared elsewhere, and a dependency has moved"
            )),
            // The type checker has passed it so far.
            (None, Some(false)) => self.by_types(format!("it takes no {noun} {path}")),
            _ => FITS,
        }
    }

    fn of_value(&self, given: &Given<'_>, path: &str, demands: &Demands<'_>) -> Fit {
        if demands.old.is_empty() || demands.new.is_empty() {
            return FITS;
        }
        let noun = self.key_noun;
        let rejects = |side: Side| {
            demands[side]
                .iter()
                .all(|it| self.rejects(side, *it, given))
        };
        let is_kept = |old: &Written<'_>| {
            let mut news = demands.new.iter();
            news.any(|new| self.versions.may_be_same(Pair::new(*old, *new)))
        };
        let allows = |side: Side, is_wanted: fn(&Type) -> bool| {
            let mut choices = demands[side].iter().flat_map(|it| it.of.choices());
            choices.any(is_wanted)
        };
        let single = single(demands);
        let is_narrowed = matches!(given, Given::Other)
            && allows(Side::Old, |it| *it == Type::Unknown)
            && !allows(Side::New, |it| *it == Type::Unknown);
        match given {
            _ if rejects(Side::New) && !rejects(Side::Old) => self.by_types(format!(
                "the {noun} {path} does not take {}",
                given.description()
            )),
            Given::Object(keys) => self.of_object(&format!("{path}."), keys, demands),
            Given::Text(_) if single.is_some_and(|it| self.has_fresh_template(it)) => {
                doubt(format!("the {noun} {path} has another type"))
            }
            Given::Text(_) | Given::Number => FITS,
            Given::Function
                if self.is_checked
                    && single.is_some_and(|it| calls_back_otherwise(self.versions, it)) =>
            {
                doubt(format!("the {noun} {path} is called with other types"))
            }
            Given::Function if allows(Side::New, |it| it.name() == Some("Function")) => FITS,
            _ if is_narrowed || !demands.old.iter().all(is_kept) => {
                doubt(format!("the {noun} {path} has another type"))
            }
            _ => FITS,
        }
    }

    /// What only the declarations reject may still run.
    fn by_types(&self, why: String) -> Fit {
        if self.is_checked {
            breaks(why)
        } else {
            doubt(format!("by its types, {why}"))
        }
    }

    /// What the types that have this key ask of its value. Empty unless each of them says.
    fn demands_of_key(
        &self,
        side: Side,
        demands: &[Written<'_>],
        key: &str,
    ) -> Vec<(ItemId, Type)> {
        let all = self.versions.side(side);
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        let mut waiting = Vec::from_iter(demands.iter().flat_map(|it| it.choices()));
        while let Some(choice @ Written { scope, of }) = waiting.pop() {
            if self.takes_key(side, &[choice], key) == Some(false) {
                continue;
            }
            match (of, all.class_of(scope, of)) {
                (Type::Picked { of, .. }, _) => waiting.extend(Written { scope, of }.choices()),
                (Type::Keys(keys), _) => {
                    let named = keys.iter().filter(|it| it.name == key);
                    found.extend(named.map(|it| (scope, it.demand.clone())));
                }
                (_, Target::Inside(options)) if !seen.insert(options) => {}
                // A search of an alias would end at the first of its types that has the key.
                (_, Target::Inside(scope)) if all[scope].is_alias_of_known_types() => {
                    let own = all[scope].members.get(key);
                    found.extend(own.map(|&it| (it, all.whole_type(it))));
                    // A member of an interface narrows that of its base.
                    let is_final = own.is_some() && !all[scope].has(&Term::Union);
                    let types = all[scope].value_types.iter().filter(|_| !is_final);
                    waiting.extend(types.flat_map(|&of| Written { scope, of }.choices()));
                }
                (_, Target::Inside(options))
                    if let Some(member) = all.find(options, key).meant()
                        && !(all[options].has(&Term::Union) && all[options].is_open) =>
                {
                    found.push((member, all.whole_type(member)));
                }
                _ => return Vec::new(),
            }
        }
        found
    }

    /// Whether these types may take options from a dependency that was replaced, or has moved to an incompatible version.
    fn may_have_moved(&self, demands: &[Written<'_>]) -> bool {
        let all = self.versions.side(Side::New);
        let may_be_borrowed = |choice: Written<'_>| {
            *choice.of != Type::Unknown && all.class_of(choice.scope, choice.of) != Target::Builtin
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

    fn of_required_keys(&self, outer: &str, keys: &[&str], demands: Pair<Written<'_>>) -> Fit {
        let noun = self.key_noun;
        let before = self.required_keys(Side::Old, demands.old);
        let mut now = self.required_keys(Side::New, demands.new).into_iter();
        let has_spread = keys.contains(&"");
        match now.find(|it| !before.contains(it) && !keys.contains(it)) {
            Some(key) if self.is_checked && !has_spread => {
                breaks(format!("the {noun} {outer}{key} is now required"))
            }
            Some(key) => doubt(format!(
                "by its types, the {noun} {outer}{key} is now required"
            )),
            None => FITS,
        }
    }

    /// A union has none that all of its objects need, and neither has a partial type.
    fn required_keys<'t>(&'t self, side: Side, demand: Written<'t>) -> Vec<&'t str> {
        let all = self.versions.side(side);
        let Target::Inside(options) = all.class_of(demand.scope, demand.of) else {
            return required_in_place(demand.of);
        };
        let parts = all.all_sources(options).into_iter().chain([options]);
        let types = Vec::from_iter(parts.flat_map(|it| &all[it].value_types));
        if all[options].has(&Term::Union)
            || demand.of.is_partial()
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
    fn takes_key(&self, side: Side, demands: &[Written<'_>], key: &str) -> Option<bool> {
        let all = self.versions.side(side);
        let of_choice = |Written { scope, of: choice }| match (choice, all.class_of(scope, choice))
        {
            (Type::Picked { of, .. }, _) if choice.picks(key) => {
                self.takes_key(side, &[Written { scope, of }], key)
            }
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

/// `None` unless each side has just one.
fn single<'t>(demands: &Demands<'t>) -> Option<Pair<Written<'t>>> {
    match (&demands.old[..], &demands.new[..]) {
        ([old], [new]) => Some(Pair::new(*old, *new)),
        _ => None,
    }
}

fn is_other_builtin(given: &Given<'_>, demand: &Type) -> bool {
    match (given, demand.name()) {
        (Given::Text(_), Some("string"))
        | (Given::Number, Some("number"))
        | (Given::Function, Some("Function")) => false,
        (_, name) => matches!(
            name,
            Some("string" | "number" | "boolean" | "void" | "Function" | "Array")
        ),
    }
}

fn required_in_place(written: &Type) -> Vec<&str> {
    let Type::Keys(keys) = written else {
        return Vec::new();
    };
    let required = keys.iter().filter(|it| it.is_required);
    required.map(|it| it.name.as_str()).collect()
}

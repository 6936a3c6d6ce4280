//! Holds one call against the old and the new signatures.

use foldhash::HashMap;

use super::binding::{Binding, bind};
use super::values::{calls_back_otherwise, gives_other_values};
use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::{has_other_default, has_other_result};
use crate::analysis::api::versions::{Versions, Written};
use crate::base::side::{Pair, Side};
use crate::base::text::shortened;
use crate::code::syntax::{
    Arguments, Checking, DeclaredKind, Parameter, Passing, ResultUse, Signature, Term, Type,
};
use crate::index::namespaces::{ItemId, Target};

const TEXT_CHARACTERS: usize = 40;
const WRAPPERS: [&str; 3] = ["Result", "Option", "Promise"];
const INTEGERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];

pub struct Call<'c> {
    pub versions: &'c Versions<'c>,
    pub lost_keywords: &'c HashMap<String, String>,
    /// Where the signatures are written.
    pub definitions: Pair<ItemId>,
    pub arguments: Arguments,
    /// For each positional argument.
    pub given: Vec<Given<'c>>,
    /// Whether a type checker reads the calling file.
    pub is_checked: bool,
    /// What a key of an object that is passed is called.
    pub key_noun: &'static str,
}

#[derive(Clone)]
pub enum Given<'c> {
    Number,
    Text(Option<&'c str>),
    Function,
    /// An object of the project, with its keys. That of a spread is empty.
    Object(Vec<(&'c str, Given<'c>)>),
    Other,
}

impl Given<'_> {
    pub fn description(&self) -> String {
        match self {
            Given::Text(Some(text)) => format!("\"{}\"", shortened(text, TEXT_CHARACTERS)),
            _ => "such a value".to_owned(),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub outcome: Outcome,
    pub why: String,
}

pub const FITS: Fit = Fit {
    outcome: Outcome::Fits,
    why: String::new(),
};

pub fn breaks(why: String) -> Fit {
    Fit {
        outcome: Outcome::Breaks,
        why,
    }
}

pub fn doubt(why: String) -> Fit {
    Fit {
        outcome: Outcome::CannotTell,
        why,
    }
}

impl Call<'_> {
    /// Which old overload was meant is not always known, so all that take the arguments must agree.
    pub fn judge(&self, signatures: Pair<&[Signature]>) -> Fit {
        let olds = Vec::from_iter(
            signatures
                .old
                .iter()
                .filter_map(|it| self.bind(Side::Old, it).ok()),
        );
        let news = Vec::from_iter(signatures.new.iter().map(|it| self.bind(Side::New, it)));
        let is_advice = !self.is_checked
            && signatures
                .new
                .iter()
                .any(|it| it.checking == Checking::Shapes);
        let against = |old: Option<&Binding<'_>>| {
            let of_new = |new: &Result<Binding<'_>, String>| match (old, new) {
                (None, Ok(_)) => FITS,
                (None, Err(_)) if signatures.old == signatures.new => FITS,
                (None, Err(why)) => doubt(format!("{why}; it did not seem to fit before either")),
                (Some(_), Err(why)) if is_advice => doubt(format!("by its types, {why}")),
                (Some(_), Err(why)) => breaks(why.clone()),
                (Some(old), Ok(new)) => self.compare(Pair::new(old, new)),
            };
            news.iter().map(of_new).min().unwrap_or(FITS)
        };
        let mut fits = Vec::from_iter(olds.iter().map(|it| against(Some(it))));
        fits.sort();
        let is_agreed = fits.first().map(|it| it.outcome) == fits.last().map(|it| it.outcome);
        let worst = fits.pop().unwrap_or_else(|| against(None));
        let fit = if is_agreed { worst } else { doubt(worst.why) };
        self.unless_wrapped(fit)
            .max(self.of_options(&olds, &Vec::from_iter(news.into_iter().flatten())))
    }

    fn bind<'s>(&self, side: Side, signature: &'s Signature) -> Result<Binding<'s>, String> {
        let binding = bind(&self.arguments, signature)?;
        let mut pairs = self
            .given
            .iter()
            .zip(&binding.positional)
            .filter(|_| signature.checking == Checking::Shapes);
        match pairs.find_map(|(given, parameter)| {
            let rejecting = parameter.filter(|it| self.rejects(side, self.demand(side, it), given));
            Some((given, rejecting?))
        }) {
            Some((given, parameter)) => Err(format!(
                "{} does not take {}",
                parameter.name,
                given.description()
            )),
            None => Ok(binding),
        }
    }

    pub(super) fn demand<'t>(&self, side: Side, parameter: &'t Parameter) -> Written<'t> {
        Written {
            scope: self.definitions[side],
            of: &parameter.demand,
        }
    }

    /// A decorator that comes with the change is often there to take the old calls.
    fn unless_wrapped(&self, fit: Fit) -> Fit {
        let items = self.versions.items(self.definitions);
        let fresh = items
            .new
            .terms
            .iter()
            .find(|it| matches!(it, Term::Decorator(_)) && !items.old.has(it));
        match fresh {
            Some(Term::Decorator(name)) if fit.outcome == Outcome::Breaks => {
                doubt(format!("{}, unless @{name} takes it", fit.why))
            }
            _ => fit,
        }
    }

    /// Both take the arguments. They may still mean something else.
    fn compare(&self, bindings: Pair<&Binding<'_>>) -> Fit {
        let signatures = bindings.map(|it| it.signature);
        let mut fits = vec![
            self.of_result(signatures),
            self.of_spread(signatures),
            of_rest(signatures),
        ];
        for (position, parameters) in bindings
            .old
            .positional
            .iter()
            .zip(&bindings.new.positional)
            .enumerate()
        {
            fits.push(match parameters {
                (Some(old), Some(new)) => {
                    self.of_argument(position, Pair::new(old, new), signatures)
                }
                (Some(old), None) => doubt(format!("no parameter is left for {}", old.name)),
                (None, _) => FITS,
            });
        }
        for (name, parameters) in self
            .arguments
            .named
            .iter()
            .zip(bindings.old.named.iter().zip(&bindings.new.named))
        {
            fits.extend(match (parameters, self.lost_keywords.get(name)) {
                ((Some(_), None), _) => Some(doubt(format!("only ** takes {name}= now"))),
                ((None, None), Some(loser)) => Some(doubt(format!(
                    "** may pass {name}= on to {loser}, which no longer takes it"
                ))),
                _ => None,
            });
        }
        let is_other = |new: &&Parameter| {
            bindings
                .old
                .omitted()
                .any(|old| old.name == new.name && has_other_default(Pair::new(old, new)))
        };
        let defaults = Vec::from_iter(
            bindings
                .new
                .omitted()
                .filter(is_other)
                .map(|it| it.name.as_str()),
        );
        fits.extend((!defaults.is_empty()).then(|| {
            doubt(format!(
                "it relies on the default of {}",
                defaults.join(", ")
            ))
        }));
        fits.into_iter().max().unwrap_or(FITS)
    }

    fn of_result(&self, signatures: Pair<&Signature>) -> Fit {
        let items = self.versions.items(self.definitions);
        if items.map(|it| it.has(&Term::AsyncGenerator)).differs() {
            return doubt("it is an async generator in only one version".to_owned());
        }
        if signatures.map(|it| it.is_async).differs() {
            return self.of_async(signatures);
        }
        let results = Pair::from_fn(|side| Written {
            scope: self.definitions[side],
            of: &signatures[side].result,
        });
        let wrappers = Pair::from_fn(|side| {
            let (_, plain) = self.versions.plain(side, results[side]);
            (plain != Type::Unknown)
                .then(|| WRAPPERS.into_iter().find(|it| plain.name() == Some(it)))
        });
        let is_other_wrapper = wrappers.both().is_some_and(|it| it.differs());
        match signatures.new.checking {
            Checking::Shapes if is_other_wrapper => {
                doubt("it returns a promise in only one version".to_owned())
            }
            _ if self.arguments.result == ResultUse::Dropped => FITS,
            Checking::Shapes if self.is_checked && gives_other_values(self.versions, results) => {
                doubt("its result has another type".to_owned())
            }
            _ if !has_other_result(self.versions, self.definitions, signatures) => FITS,
            _ if is_other_wrapper => breaks("its result must be taken in another way".to_owned()),
            _ if self.arguments.result == ResultUse::Checked => FITS,
            _ => doubt("its result has another type".to_owned()),
        }
    }

    /// A plain function can give something to await too, through a decorator or by its result.
    fn of_async(&self, signatures: Pair<&Signature>) -> Fit {
        if signatures.new.is_async && self.arguments.result == ResultUse::Awaited {
            return FITS;
        }
        let (plain, why) = if signatures.new.is_async {
            (Side::Old, "it must now be awaited")
        } else {
            (Side::New, "it can no longer be awaited")
        };
        let is_indirect = self.versions.items(self.definitions)[plain]
            .terms
            .iter()
            .any(|it| matches!(it, Term::Decorator(_) | Term::PassesOnResult));
        let result = signatures[plain].result.name().unwrap_or_default();
        if is_indirect
            || ["Await", "Future", "Coroutine", "Pin"]
                .iter()
                .any(|it| result.contains(it))
        {
            return doubt("it is async in only one version".to_owned());
        }
        breaks(why.to_owned())
    }

    /// What a spread brings is not known, so it only fits if all that could be passed before still can.
    fn of_spread(&self, signatures: Pair<&Signature>) -> Fit {
        let Pair { old, new } = signatures;
        let is_kept = |it: &Parameter| {
            new.parameters
                .iter()
                .any(|own| own.name == it.name && own.has_keyword())
        };
        let was_required = |it: &Parameter| {
            old.parameters
                .iter()
                .any(|own| own.name == it.name && own.is_required)
        };
        let loses_rest = |passing| old.takes(passing) && !new.takes(passing);
        let needs_more = new
            .parameters
            .iter()
            .any(|it| it.is_required && !was_required(it));
        let mut positions = new.positional();
        let moves = old
            .positional()
            .any(|it| positions.next().is_none_or(|own| own.name != it.name))
            || loses_rest(Passing::MorePositions);
        let renames = old
            .parameters
            .iter()
            .any(|it| it.has_keyword() && !is_kept(it))
            || loses_rest(Passing::MoreNames);
        if (self.arguments.has_spread && (moves || needs_more))
            || (self.arguments.has_named_spread && (renames || needs_more))
        {
            return doubt("its arguments are spread".to_owned());
        }
        FITS
    }

    fn of_argument(
        &self,
        position: usize,
        parameters: Pair<&Parameter>,
        signatures: Pair<&Signature>,
    ) -> Fit {
        let Pair { old, new } = parameters;
        let has = |signature: &Signature, name: &str| {
            signature.parameters.iter().any(|it| it.name == name)
        };
        let has_moved = old.name != new.name
            && (has(signatures.new, &old.name) || has(signatures.old, &new.name));
        let moved = || format!("what was passed as {} now goes to {}", old.name, new.name);
        let demands = Pair::from_fn(|side| self.demand(side, parameters[side]));
        let retyped = || format!("{} has another type", new.name);
        let given = &self.given[position];
        match (signatures.new.checking, given) {
            (Checking::Arguments, _) if has_moved => breaks(moved()),
            (Checking::Shapes, Given::Text(_)) if self.has_fresh_template(demands) => {
                doubt(retyped())
            }
            (Checking::Shapes, Given::Object(_) | Given::Text(_) | Given::Number) if !has_moved => {
                FITS
            }
            (Checking::Shapes, Given::Function)
                if self.is_checked && calls_back_otherwise(self.versions, demands) =>
            {
                doubt(format!("{} is called with other types", new.name))
            }
            (Checking::Shapes, _) if !self.versions.may_be_same(demands) => doubt(retyped()),
            (Checking::Names, _)
                if let outcome @ (Outcome::CannotTell | Outcome::Breaks) =
                    self.of_rust_type(given, demands, signatures) =>
            {
                Fit {
                    outcome,
                    why: retyped(),
                }
            }
            _ if has_moved => doubt(moved()),
            _ => FITS,
        }
    }

    /// Whether a string fits a template is not worked out.
    pub(super) fn has_fresh_template(&self, demands: Pair<Written<'_>>) -> bool {
        let mut choices = self
            .versions
            .all_choices(Side::New, demands.new)
            .into_iter();
        choices.any(|it| matches!(it.of, Type::Template(_))) && !self.versions.may_be_same(demands)
    }

    /// A generic type takes what its bounds allow, which is not worked out.
    fn of_rust_type(
        &self,
        given: &Given<'_>,
        demands: Pair<Written<'_>>,
        signatures: Pair<&Signature>,
    ) -> Outcome {
        let plain = Pair::from_fn(|side| self.versions.plain(side, demands[side]).1);
        let names = plain.as_ref().map(Type::name);
        let statics = signatures.map(|it| it.text.matches("'static").count());
        let are_all = |all: &[&str]| {
            names
                .into_iter()
                .all(|it| it.is_some_and(|it| all.contains(&it)))
        };
        match (given, names.old, names.new) {
            (Given::Text(_), None, Some(new)) if new != "&" => Outcome::Breaks,
            (Given::Text(_) | Given::Number, None, _)
            | (Given::Text(_) | Given::Number, _, None) => Outcome::Fits,
            (_, None, Some(_)) => Outcome::CannotTell,
            (_, Some(_), None) if statics.new > statics.old => Outcome::CannotTell,
            _ if self.versions.may_be_same(demands) => Outcome::Fits,
            (Given::Number, ..) if are_all(&INTEGERS) || are_all(&["f32", "f64"]) => Outcome::Fits,
            // One reference may turn into the other by itself.
            _ if are_all(&["&", "&mut"]) && self.may_coerce(plain.as_ref()) => Outcome::CannotTell,
            _ => Outcome::Breaks,
        }
    }

    /// Only a reference to a smart pointer or a container does, or one that differs in `mut` alone.
    fn may_coerce(&self, references: Pair<&Type>) -> bool {
        let referents = references.map(|it| match it {
            Type::Named { arguments, .. } => arguments.first().unwrap_or(it),
            _ => it,
        });
        let derefs = |side: Side| match self
            .versions
            .side(side)
            .class_of(self.definitions[side], referents[side])
        {
            Target::Inside(it) => {
                self.versions.side(side)[it].kind == DeclaredKind::Interface
                    || !self.versions.side(side).direct_sources(it).is_empty()
            }
            _ => referents[side]
                .name()
                .is_none_or(|it| it.starts_with(char::is_uppercase) || it == "[;]"),
        };
        !referents.map(Type::name).differs() || Side::BOTH.into_iter().any(derefs)
    }
}

/// In TypeScript, a rest parameter that is no array may be a tuple.
fn of_rest(signatures: Pair<&Signature>) -> Fit {
    let shapes = signatures.map(|it| {
        let rest = it
            .parameters
            .last()
            .filter(|it| it.passing == Passing::MorePositions);
        rest.and_then(|it| it.demand.name())
            .filter(|it| *it != "Array")
    });
    match shapes.new {
        Some(shape) if shapes.differs() && signatures.new.checking == Checking::Shapes => {
            doubt(format!("its last arguments must now fit {shape}"))
        }
        _ => FITS,
    }
}

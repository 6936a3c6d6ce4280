//! Finds what a call is of in both versions, and whether that can still be called.

use foldhash::HashSet;

use super::{Judge, is_rare, on_unknown_object};
use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::{Named, newly_abstract};
use crate::analysis::api::uses::binding::bind;
use crate::analysis::api::uses::calls::{Call, Given};
use crate::analysis::api::uses::meaning::{Meaning, Reached, Site};
use crate::analysis::api::uses::verdict::{Subject, Verdict};
use crate::analysis::api::walk::Namesake;
use crate::base::side::Pair;
use crate::code::Language;
use crate::code::syntax::{Arguments, DeclaredKind, Literal, MentionId, Signature, Step, Term};
use crate::index::namespaces::{Calling, ItemId};

/// Of those in one argument. Any further one is judged by its declared type alone.
const MOST_OBJECTS: usize = 200;

impl<'a> Judge<'a> {
    pub(super) fn of_call(&mut self, callee: Site, arguments: &Arguments) -> Option<Verdict> {
        let meanings = self.meanings(callee);
        let callees = Pair::from_fn(|side| self.sides[side].callee(meanings[side]));
        match (callees.old, callees.new) {
            (Meaning::Item(old), Meaning::Item(new)) => {
                self.of_known_call(callee, Pair::new(old, new), arguments)
            }
            (Meaning::Item(_), Meaning::Absent { .. }) => self.of_name(callees, ""),
            (Meaning::Absent { .. } | Meaning::Foreign, Meaning::Item(new)) => {
                self.of_fresh_call(new, arguments)
            }
            (Meaning::Item(old), Meaning::Unknown) => {
                let named = self.kept_namesake(old, &self.sides.old.all[old.named.alias].name)?;
                let reached = named.map(|named| Reached { named, ..old });
                let verdict = self.of_known_call(callee, reached, arguments)?;
                Some(verdict.doubted("the object may have another type now"))
            }
            (Meaning::Instance(old), Meaning::Instance(new)) => {
                let ids = Pair::new(old, new);
                let callings =
                    Pair::from_fn(|side| self.versions.side(side).calling_of_object(ids[side]));
                if matches!(
                    callings,
                    Pair {
                        old: Calling::Known { .. },
                        new: Calling::Impossible
                    }
                ) {
                    return Some(Verdict::new(
                        Outcome::Breaks,
                        Subject::Kept(ids.map(Named::plainly)),
                        "it can no longer be called",
                    ));
                }
                self.of_signatures(
                    callee,
                    ids.map(Named::plainly),
                    &callings,
                    arguments.clone(),
                )
            }
            (Meaning::Unknown, _)
                if let Some(Step::Member { name, object }) =
                    self.sides.old.mention(callee).map(|it| &it.step)
                    && (is_rare(name)
                        || self.sides.old.meaning(callee.beside(*object)) == Meaning::Opaque) =>
            {
                self.of_namesake_call(callee, name, arguments)
            }
            _ => None,
        }
    }

    /// What it is given to will call it, in a way that is not seen.
    pub(super) fn of_passed(&mut self, value: Site, taker: Site) -> Option<Verdict> {
        let Pair {
            old: Meaning::Item(old),
            new: Meaning::Item(new),
        } = self.meanings(value)
        else {
            return None;
        };
        let ids = Pair::new(
            self.sides.old.all.called(old.named.item),
            self.sides.new.all.called(new.named.item),
        );
        let kind = self.sides.old.all[ids.old].kind;
        if kind == DeclaredKind::Module {
            return self.of_escape(value, "is passed on as a whole");
        }
        if kind == DeclaredKind::Function
            && matches!(self.sides.new.all.calling(ids.new), Calling::Impossible)
        {
            return Some(Verdict::new(
                Outcome::Breaks,
                Subject::Removed(ids.old),
                "it is passed on, and is no longer a function",
            ));
        }
        let is_taken_by_package = !self.sides.old.meaning(taker).is_unknown();
        let is_changed = kind == DeclaredKind::Function
            && !is_taken_by_package
            && self.listing.is_breaking(ids.old);
        is_changed.then(|| {
            Verdict::new(
                Outcome::CannotTell,
                Subject::Kept(ids.map(Named::plainly)),
                "it is passed on, to be called elsewhere",
            )
        })
    }

    /// It is only doubted if it fitted one of the methods of that name, and that one has changed.
    fn of_namesake_call(
        &mut self,
        callee: Site,
        name: &str,
        arguments: &Arguments,
    ) -> Option<Verdict> {
        let namesakes = self.listing.namesakes.get(name)?.iter();
        let changed = namesakes.filter_map(|it| match *it {
            Namesake::Kept(named) if self.listing.is_breaking(named.old.item) => Some(named),
            _ => None,
        });
        for named in changed {
            let callings = Pair::from_fn(|side| self.versions.side(side).calling(named[side].item));
            let verdict = self.of_signatures(callee, named, &callings, arguments.clone());
            let fitted = matches!(&callings.old, Calling::Known { signatures, .. } if signatures.iter().any(|it| bind(arguments, it).is_ok()));
            if let Some(verdict) = verdict.filter(|it| fitted && it.outcome != Outcome::Fits) {
                return Some(on_unknown_object(verdict));
            }
        }
        None
    }

    /// The old version was not seen to have it. The project may have been mended for the new one already.
    fn of_fresh_call(&self, new: Reached, arguments: &Arguments) -> Option<Verdict> {
        let all = self.sides.new.all;
        let Calling::Known { signatures, .. } = all.calling(new.named.item) else {
            return None;
        };
        let arguments = without_receiver(new, arguments);
        let mut failures: Vec<String> = signatures
            .iter()
            .map(|it| bind(&arguments, it).err())
            .collect::<Option<_>>()?;
        let name = all.full_name(new.named.item);
        Some(Verdict::unseen(format!(
            "{name} was not found in the old version, and now {}",
            failures.pop()?
        )))
    }

    fn of_known_call(
        &mut self,
        callee: Site,
        reached: Pair<Reached>,
        arguments: &Arguments,
    ) -> Option<Verdict> {
        if arguments.has_new && self.became_type(reached) {
            let subject = Subject::Kept(reached.map(|it| it.named));
            return Some(Verdict::new(
                Outcome::Breaks,
                subject,
                "it is now only a type",
            ));
        }
        let classes = self.versions.items(reached.map(|it| it.named.item));
        let is_refused = classes.map(|it| it.has(&Term::NoNew)) == Pair::new(false, true);
        if is_refused && arguments.has_new && self.is_direct(callee) {
            let subject = Subject::Kept(reached.map(|it| it.named));
            let outcome = if self.is_checked(callee.file) {
                Outcome::Breaks
            } else {
                Outcome::CannotTell
            };
            return Some(Verdict::new(
                outcome,
                subject,
                "its types no longer allow `new`",
            ));
        }
        self.of_kept_call(callee, reached, arguments)
    }

    fn became_type(&self, class: Pair<Reached>) -> bool {
        let is_only_type = Pair::from_fn(|side| {
            let all = self.versions.side(side);
            let Named { alias, item } = class[side].named;
            all[alias].has(&Term::TypeOnly) || all[item].kind == DeclaredKind::Interface
        });
        let was_class = self.sides.old.all[class.old.named.item].kind == DeclaredKind::Class;
        was_class && is_only_type == Pair::new(false, true)
    }

    fn of_kept_call(
        &mut self,
        callee: Site,
        reached: Pair<Reached>,
        arguments: &Arguments,
    ) -> Option<Verdict> {
        let ids = Pair::from_fn(|side| self.versions.side(side).called(reached[side].named.item));
        let named = Pair::from_fn(|side| Named {
            item: ids[side],
            ..reached[side].named
        });
        let Pair { old, new } = self.versions.items(ids);
        let callings = Pair::from_fn(|side| self.versions.side(side).calling(ids[side]));
        let broken = |subject, why: &str| Some(Verdict::new(Outcome::Breaks, subject, why));
        let language = self.sides.old.all.language;
        match (&callings.old, &callings.new) {
            (Calling::Impossible, _) => return None,
            (_, Calling::Impossible) if language == Language::Rust => {
                return broken(Subject::Kept(named), "it can no longer be called");
            }
            (_, Calling::Impossible) => {
                return broken(Subject::Removed(ids.old), "it can no longer be called");
            }
            _ if (old.kind, new.kind) == (DeclaredKind::Function, DeclaredKind::Property) => {
                return broken(Subject::Kept(named), "it is no longer called");
            }
            _ if language == Language::JavaScript
                && !arguments.has_new
                && old.kind != DeclaredKind::Class
                && new.kind == DeclaredKind::Class
                && new.signatures.is_empty() =>
            {
                return broken(Subject::Kept(named), "it is called without `new`");
            }
            _ if language == Language::Python
                && new.kind == DeclaredKind::Class
                && self.is_direct(callee)
                && !newly_abstract(self.versions, ids).is_empty() =>
            {
                return Some(Verdict::new(
                    Outcome::CannotTell,
                    Subject::Kept(named),
                    "an abstract class may refuse to be made",
                ));
            }
            _ if language == Language::Rust
                && new.has(&Term::NonExhaustive)
                && !old.has(&Term::NonExhaustive) =>
            {
                return broken(Subject::Kept(named), "");
            }
            _ => {}
        }
        let arguments = without_receiver(reached.old, arguments);
        let verdict = self.of_signatures(callee, named, &callings, arguments);
        let fits = verdict
            .as_ref()
            .is_none_or(|it| it.outcome == Outcome::Fits);
        if fits && self.became_optional(reached) {
            return Some(Verdict::new(
                Outcome::CannotTell,
                Subject::Kept(named),
                "it is now optional",
            ));
        }
        verdict
    }

    fn became_optional(&self, member: Pair<Reached>) -> bool {
        let items = self.versions.items(member.map(|it| it.named.alias));
        items.map(|it| it.has(&Term::Optional)) == Pair::new(false, true)
    }

    /// False for a subclass of the project, and for `super().__init__`.
    fn is_direct(&mut self, callee: Site) -> bool {
        matches!(self.sides.new.meaning(callee), Meaning::Item(it) if it.owner != Some(it.named.item))
    }

    fn of_signatures(
        &mut self,
        callee: Site,
        named: Pair<Named>,
        callings: &Pair<Calling>,
        arguments: Arguments,
    ) -> Option<Verdict> {
        let known = callings.as_ref().map(|it| match it {
            Calling::Known {
                definition,
                signatures,
            } => Some((*definition, &signatures[..])),
            Calling::Unknown | Calling::Impossible => None,
        });
        let Some(known) = known.both() else {
            return self.of_half_known(named, known.map(|it| it.map(|(_, all)| all)), &arguments);
        };
        let given = arguments
            .positional
            .iter()
            .map(|&it| self.given(callee.beside(it)))
            .collect();
        let call = Call {
            versions: self.versions,
            lost_keywords: &self.listing.lost_keywords,
            definitions: known.map(|(definition, _)| definition),
            arguments,
            given,
            is_checked: self.is_checked(callee.file),
            key_noun: "option",
        };
        let fit = call.judge(known.map(|(_, signatures)| signatures));
        Some(Verdict::new(fit.outcome, Subject::Kept(named), fit.why))
    }

    /// Plain JavaScript takes any arguments, so there it says nothing that a signature was not seen.
    fn of_half_known(
        &self,
        named: Pair<Named>,
        signatures: Pair<Option<&[Signature]>>,
        arguments: &Arguments,
    ) -> Option<Verdict> {
        let name = self.sides.old.all.full_name(named.old.item);
        let items = self.versions.items(named.map(|it| it.item));
        let is_script = self.sides.old.all.language == Language::JavaScript;
        match (signatures.old, signatures.new) {
            (Some(_), _) if !is_script || items.new.is_untyped() => Some(Verdict::unseen(format!(
                "the new signature of {name} is not known"
            ))),
            (None, _) if !is_script && items.old.is_opaque() => Some(Verdict::unseen(format!(
                "the signature of {name} is not known"
            ))),
            (None, None)
                if !is_script
                    && self.may_have_moved(named.new.item)
                    && arguments.named.len() + arguments.positional.len() > 0 =>
            {
                Some(Verdict::unseen(format!(
                    "{name} has its parameters from another package, and a dependency has moved"
                )))
            }
            (_, Some(all)) => {
                let failures: Option<Vec<String>> =
                    all.iter().map(|it| bind(arguments, it).err()).collect();
                Some(Verdict::unseen(format!(
                    "the old signature of {name} is not known, and now {}",
                    failures?.pop()?
                )))
            }
            _ => None,
        }
    }

    fn may_have_moved(&self, class: ItemId) -> bool {
        !self.versions.moved.is_empty() && self.sides.new.all.has_outside_source(class)
    }

    pub(super) fn given(&mut self, argument: Site) -> Given<'a> {
        self.given_within(argument, &mut HashSet::default())
    }

    /// An object that is met again is not read again, since objects can hold each other.
    fn given_within(&mut self, value: Site, seen: &mut HashSet<Site>) -> Given<'a> {
        let meaning = self.sides.old.meaning(value);
        let site = match self.sides.old.whole(meaning) {
            Meaning::Literal(Literal::Number) => return Given::Number,
            Meaning::Literal(Literal::Text(text)) => return Given::Text(text.as_deref()),
            Meaning::Own(site) => site,
            _ => return Given::Other,
        };
        match self.sides.old.mention(site).map(|it| &it.step) {
            Some(Step::Function { .. }) => Given::Function,
            Some(Step::Object(members)) if seen.len() < MOST_OBJECTS && seen.insert(site) => {
                let given = |(key, value): &'a (String, MentionId)| {
                    (key.as_str(), self.given_within(site.beside(*value), seen))
                };
                Given::Object(members.iter().map(given).collect())
            }
            _ => Given::Other,
        }
    }
}

fn without_receiver(callee: Reached, arguments: &Arguments) -> Arguments {
    let mut arguments = arguments.clone();
    if callee.is_unbound && !arguments.has_receiver && !arguments.positional.is_empty() {
        arguments.positional.remove(0);
    }
    arguments
}

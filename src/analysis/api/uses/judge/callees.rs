//! Finds what a call is of in both versions, and whether that can still be called.

use super::{Judge, on_unknown_object};
use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::Named;
use crate::analysis::api::uses::binding::bind;
use crate::analysis::api::uses::calls::{Call, Given};
use crate::analysis::api::uses::meaning::{Meaning, Reached, Site};
use crate::analysis::api::uses::verdict::{Subject, Verdict};
use crate::analysis::api::walk::Namesake;
use crate::base::side::Pair;
use crate::code::Language;
use crate::code::syntax::{Arguments, DeclaredKind, Signature, Step, Term};
use crate::index::namespaces::Calling;

impl<'a> Judge<'a> {
    pub(super) fn of_call(&mut self, callee: Site, arguments: &Arguments) -> Option<Verdict> {
        let meanings = self.meanings(callee);
        let callees = Pair::from_fn(|side| self.sides[side].callee(meanings[side]));
        match (callees.old, callees.new) {
            (Meaning::Item(old), Meaning::Item(new)) => {
                self.of_known_call(callee, Pair::new(old, new), arguments)
            }
            (Meaning::Item(_), Meaning::Absent { .. }) => self.of_name(callees, ""),
            (Meaning::Instance(old), Meaning::Instance(new)) => {
                let ids = Pair::new(old, new);
                let callings =
                    Pair::from_fn(|side| self.versions.side(side).calling_of_object(ids[side]));
                self.of_signatures(
                    callee,
                    ids.map(Named::plainly),
                    &callings,
                    arguments.clone(),
                )
            }
            (Meaning::Unknown, _)
                if let Some(Step::Member { name, .. }) =
                    self.sides.old.mention(callee).map(|it| &it.step) =>
            {
                self.of_namesake_call(callee, name, arguments)
            }
            _ => None,
        }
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

    fn of_known_call(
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
            _ if language == Language::Rust
                && new.has(&Term::NonExhaustive)
                && !old.has(&Term::NonExhaustive) =>
            {
                return broken(Subject::Kept(named), "");
            }
            _ => {}
        }
        let mut arguments = arguments.clone();
        if reached.old.is_unbound && !arguments.positional.is_empty() {
            arguments.positional.remove(0);
        }
        self.of_signatures(callee, named, &callings, arguments)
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
        let path = self.sides.old.index.path(callee.file);
        let call = Call {
            versions: self.versions,
            definitions: known.map(|(definition, _)| definition),
            arguments,
            given,
            is_checked: path.extension().contains("ts"),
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
        match (signatures.old, signatures.new) {
            (Some(_), _) if self.sides.old.all.language != Language::JavaScript => Some(
                Verdict::unseen(format!("the new signature of {name} was not seen")),
            ),
            (_, Some(all)) => {
                let failures: Option<Vec<String>> =
                    all.iter().map(|it| bind(arguments, it).err()).collect();
                Some(Verdict::unseen(format!(
                    "the old signature of {name} was not seen, and now {}",
                    failures?.pop()?
                )))
            }
            _ => None,
        }
    }

    fn given(&mut self, argument: Site) -> Given<'a> {
        let meaning = self.sides.old.meaning(argument);
        match self.sides.old.whole(meaning) {
            Meaning::Number => Given::Number,
            Meaning::Own(site)
                if let Some(Step::Object(members)) =
                    self.sides.old.mention(site).map(|it| &it.step) =>
            {
                Given::Object(members.iter().map(|(key, _)| key.as_str()).collect())
            }
            _ => Given::Other,
        }
    }
}

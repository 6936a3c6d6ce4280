//! Holds the project's subclasses, implementations, struct literals and matches against both versions.

use super::Judge;
use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::{self, Named};
use crate::analysis::api::uses::meaning::{Meaning, Reached, Site};
use crate::analysis::api::uses::verdict::{Subject, Verdict};
use crate::analysis::api::versions::Written;
use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::code::Language;
use crate::code::syntax::{
    Checking, DeclaredKind, Generic, Members, MentionId, Passing, Signature, Step, Term, Visible,
};
use crate::index::namespaces::ItemId;

impl<'a> Judge<'a> {
    /// `None` unless it is the package's in both versions.
    pub(super) fn items(&mut self, site: Site) -> Option<Pair<Named>> {
        let item = |meaning| match meaning {
            Meaning::Item(Reached { named, .. }) => Some(named),
            _ => None,
        };
        self.meanings(site).map(item).both()
    }

    /// Neither a Rust trait nor a namespace can stand where a type did.
    pub(super) fn of_type(&mut self, class: Site) -> Option<Verdict> {
        let named = self.items(class)?;
        let kinds = Pair::from_fn(|side| {
            let all = self.versions.side(side);
            all[all.called(named[side].item)].kind
        });
        let no_type = match self.sides.old.all.language {
            Language::Rust => DeclaredKind::Interface,
            _ => DeclaredKind::Module,
        };
        let is_broken = kinds.map(|it| it == no_type) == Pair::new(false, true);
        is_broken.then(|| {
            Verdict::new(
                Outcome::Breaks,
                Subject::Kept(named),
                "it is used as a type",
            )
        })
    }

    pub(super) fn of_type_arguments(&mut self, generic: Site, count: usize) -> Option<Verdict> {
        let named = self.items(generic)?;
        let items = self.versions.items(named.map(|it| it.item));
        let fits = items.map(|item| Some(Generic::counts(item.generics()?).contains(&count)));
        (fits == Pair::new(Some(true), Some(false))).then(|| {
            let why = format!("it is given {}", counted(count, "type argument"));
            Verdict::new(Outcome::Breaks, Subject::Kept(named), why)
        })
    }

    pub(super) fn of_subclass(
        &mut self,
        class: Site,
        bases: &[MentionId],
        members: &'a Members,
    ) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for &base in bases {
            let Some(base) = self.items(class.beside(base)) else {
                verdicts.extend(self.of_made_base(class.beside(base)));
                continue;
            };
            let ids = base.map(|it| it.item);
            verdicts.extend(self.of_demands(class, base));
            for (name, value) in members {
                let Some(mention) = self.sides.old.mention(class.beside(*value)) else {
                    continue;
                };
                if let Step::Function { signature, .. } = &mention.step {
                    let verdict = self.of_override(ids, name, signature.as_deref());
                    verdicts.extend(verdict.map(|it| Verdict {
                        offset: Some(mention.offset),
                        ..it
                    }));
                }
            }
        }
        verdicts
    }

    /// What the base newly asks of the class as a whole.
    fn of_demands(&mut self, class: Site, base: Pair<Named>) -> Option<Verdict> {
        let ids = base.map(|it| it.item);
        let Pair { old, new } = self.versions.items(ids);
        let mut missing = differences::newly_abstract(self.versions, ids);
        missing.retain(
            |name| match self.sides.new.member(Meaning::OwnInstance(class), name) {
                Meaning::Item(it) => self.sides.new.all[it.named.item].has(&Term::Abstract),
                _ => false,
            },
        );
        let verdict = |outcome, why: String| Some(Verdict::new(outcome, Subject::Kept(base), why));
        if !missing.is_empty() {
            let has_macro = self.sides.new.own_member(class, "").is_some();
            return verdict(
                if has_macro {
                    Outcome::CannotTell
                } else {
                    Outcome::Breaks
                },
                format!("it lacks {}", missing.join(", ")),
            );
        }
        if old.has(&Term::Unsafe) != new.has(&Term::Unsafe) {
            return verdict(Outcome::Breaks, String::new());
        }
        let needs_more = new
            .terms
            .iter()
            .any(|it| matches!(it, Term::Supertrait(_)) && !old.has(it));
        needs_more.then(|| verdict(Outcome::CannotTell, String::new()))?
    }

    fn of_override(
        &self,
        bases: Pair<ItemId>,
        name: &str,
        own: Option<&Signature>,
    ) -> Option<Verdict> {
        let found = Pair::from_fn(|side| self.versions.side(side).find(bases[side], name).meant());
        let old = found
            .old
            .filter(|_| !["__init__", "constructor"].contains(&name))?;
        let is_rust = self.sides.old.all.language == Language::Rust;
        let Some(ids) = found.both() else {
            let outcome = if is_rust {
                Outcome::Breaks
            } else {
                Outcome::CannotTell
            };
            return Some(Verdict::new(
                outcome,
                Subject::Removed(old),
                "it is overridden here, and may no longer be called",
            ));
        };
        let subject = Subject::Kept(ids.map(Named::plainly));
        let items = self.versions.items(ids);
        let signatures = items.map(|it| it.signatures.first().copied()).both()?;
        if is_rust {
            let heads = items.map(|it| {
                Vec::from_iter(
                    it.terms
                        .iter()
                        .filter(|it| matches!(it, Term::Receiver(_) | Term::Unsafe)),
                )
            });
            let is_same = !heads.differs() && self.is_same_signature(ids, signatures);
            return Some(Verdict::new(
                if is_same {
                    Outcome::Fits
                } else {
                    Outcome::Breaks
                },
                subject,
                "it is implemented here as it was",
            ));
        }
        let why = mismatch(own?, signatures)?;
        Some(Verdict::new(Outcome::CannotTell, subject, why))
    }

    fn is_same_signature(&self, ids: Pair<ItemId>, signatures: Pair<&Signature>) -> bool {
        let types = signatures.map(|it| {
            Vec::from_iter(
                it.parameters
                    .iter()
                    .map(|it| &it.demand)
                    .chain([&it.result]),
            )
        });
        let is_same = |(old, new)| {
            self.versions.may_be_same(Pair::new(
                Written {
                    scope: ids.old,
                    of: old,
                },
                Written {
                    scope: ids.new,
                    of: new,
                },
            ))
        };
        types.old.len() == types.new.len() && types.old.into_iter().zip(types.new).all(is_same)
    }

    pub(super) fn of_fields(
        &mut self,
        of: Site,
        names: &[String],
        is_complete: bool,
    ) -> Vec<Verdict> {
        let Some(named) = self.items(of) else {
            return Vec::new();
        };
        let ids = named.map(|it| it.item);
        let mut verdicts = Vec::new();
        for name in names {
            let fields =
                Pair::from_fn(|side| self.sides[side].member(Meaning::Instance(ids[side]), name));
            verdicts.extend(self.of_name(fields, name));
        }
        let Pair { old, new } = self.versions.items(ids);
        let parts = differences::parts(self.sides.new.all, ids.new).into_iter();
        let mut unnamed =
            parts.filter(|it| !names.contains(&it.name) && !old.members.contains_key(&it.name));
        let is_closed_now = new.has(&Term::NonExhaustive) && !old.has(&Term::NonExhaustive);
        match unnamed.next().filter(|_| !new.is_open) {
            Some(field) if is_complete && new.kind != DeclaredKind::Union => {
                let why = if field.visible == Visible::Inside {
                    "it now has a private field".to_owned()
                } else {
                    format!("it lacks {}", field.name.trim_start_matches('.'))
                };
                verdicts.push(Verdict::new(Outcome::Breaks, Subject::Kept(named), why));
            }
            // A pattern with `..` still fits, and a literal with `..` does not.
            _ if is_closed_now => verdicts.push(Verdict::new(
                if is_complete {
                    Outcome::Breaks
                } else {
                    Outcome::CannotTell
                },
                Subject::Kept(named),
                "",
            )),
            _ => {}
        }
        verdicts
    }

    pub(super) fn of_match(&mut self, site: Site, variants: &[MentionId]) -> Option<Verdict> {
        let variant = variants
            .iter()
            .find_map(|&it| self.items(site.beside(it)))?;
        let items = self.versions.items(variant.map(|it| it.item));
        let ids = items
            .map(|it| it.parent.filter(|_| it.kind == DeclaredKind::Variant))
            .both()?;
        let Pair { old, new } = self.versions.items(ids);
        let parts = differences::parts(self.versions.side(Side::New), ids.new);
        let why = match parts.iter().find(|it| !old.members.contains_key(&it.name)) {
            Some(fresh) => format!("the match lacks {}", fresh.name),
            None if new.has(&Term::NonExhaustive) && !old.has(&Term::NonExhaustive) => {
                "the match needs an arm for the rest".to_owned()
            }
            None => return None,
        };
        Some(Verdict::new(
            Outcome::Breaks,
            Subject::Kept(ids.map(Named::plainly)),
            why,
        ))
    }
}

/// The package calls an override as it would call its own method, which may have gained or lost a parameter.
fn mismatch(own: &Signature, base: Pair<&Signature>) -> Option<String> {
    let has =
        |signature: &Signature, name: &str| signature.parameters.iter().any(|it| it.name == name);
    let counts = base.map(|it| it.positional().count());
    let unpassed = own.positional().nth(counts.new).filter(|it| {
        it.is_required && counts.old > counts.new && own.checking == Checking::Arguments
    });
    if let Some(unpassed) = unpassed {
        return Some(format!(
            "it is overridden here with {}, which is no longer passed",
            unpassed.name
        ));
    }
    let mut gained = base
        .new
        .parameters
        .iter()
        .filter(|it| it.has_keyword() || it.has_position());
    let lacking = gained.find(|it| !has(base.old, &it.name) && !has(own, &it.name))?;
    (!own.takes(Passing::MoreNames))
        .then(|| format!("it is overridden here without {}", lacking.name))
}

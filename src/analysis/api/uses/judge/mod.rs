//! Holds each step of the project's code against both versions.

mod callees;
mod shapes;

use super::meaning::{Evaluator, Meaning, Reached, Site};
use super::verdict::{Subject, Verdict};
use crate::analysis::api::change::Outcome;
use crate::analysis::api::differences::{self, Effect, Named};
use crate::analysis::api::versions::Versions;
use crate::analysis::api::walk::{Listing, Namesake, of_require};
use crate::base::side::{Pair, Side};
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Loader, MentionId, Step, Term, Visible};
use crate::ecosystem::lowest_version;
use crate::index::namespaces::{ItemId, Layer, NameLookup};

/// From this version on, Node can require an ES module.
const NODE_WITH_REQUIRE: [u64; 2] = [22, 12];

pub struct Judge<'a> {
    pub versions: &'a Versions<'a>,
    pub listing: &'a Listing,
    pub sides: Pair<Evaluator<'a>>,
    pub layer: Layer,
}

impl<'a> Judge<'a> {
    fn meanings(&mut self, site: Site) -> Pair<Meaning<'a>> {
        Pair::from_fn(|side| self.sides[side].meaning(site))
    }

    pub fn verdicts(&mut self, site: Site, step: &'a Step) -> Vec<Verdict> {
        let verdict = match step {
            Step::Module { specifier, loader } => self.of_module(site, specifier, *loader),
            Step::Name(name) => {
                let meanings = self.meanings(site);
                self.of_name(meanings, name)
                    .filter(|it| it.subject != Subject::Unseen || !name.ends_with('!'))
            }
            Step::Member { object, name } => self.of_member(site, *object, name),
            Step::ComputedMember(object) => self.of_escape(
                site.beside(*object),
                "is asked for a name that is made at run time",
            ),
            Step::Call { callee, arguments } => {
                let escapes = arguments
                    .positional
                    .iter()
                    .filter_map(|&it| self.of_passed(site.beside(it), site.beside(*callee)));
                let mut verdicts: Vec<Verdict> = escapes.collect();
                verdicts.extend(self.of_call(site.beside(*callee), arguments));
                return verdicts;
            }
            Step::Class { bases, members } => return self.of_subclass(site, bases, members),
            Step::Fields {
                of,
                names,
                is_complete,
            } => return self.of_fields(site.beside(*of), names, *is_complete),
            Step::Instance(class) => self.of_type(site.beside(*class)),
            Step::Match(variants) => self.of_match(site, variants),
            _ => None,
        };
        Vec::from_iter(verdict)
    }

    fn of_module(&mut self, site: Site, specifier: &str, loader: Loader) -> Option<Verdict> {
        let meanings = self.meanings(site);
        let Meaning::Item(old) = meanings.old else {
            return self.of_name(meanings, specifier);
        };
        let own = self.sides.new.importers.own_specifier(specifier)?;
        let new = match meanings.new {
            Meaning::Item(new) => Some(new.named.item),
            _ => None,
        };
        let is_required = loader == Loader::Require
            && self.layer == Layer::Code
            && self.sides.new.all.entries.contains_key(&own);
        if !is_required || of_require(self.versions, old.named.item, new).is_none() {
            return self.of_name(meanings, specifier);
        }
        let node = self.sides.new.importers.project.manifests().runtime("node");
        let (outcome, why) = match node {
            _ if new.is_none() => (Outcome::Breaks, String::new()),
            Some(node) if lowest_version(&node.range)[..] >= NODE_WITH_REQUIRE[..] => {
                (Outcome::Fits, String::new())
            }
            Some(node) => (
                Outcome::Breaks,
                format!("the project says node {}", node.range),
            ),
            None => (
                Outcome::CannotTell,
                "the project does not say which node it runs on".to_owned(),
            ),
        };
        Some(Verdict::new(
            outcome,
            Subject::Required(old.named.item, new),
            why,
        ))
    }

    fn of_member(&mut self, site: Site, object: MentionId, name: &str) -> Option<Verdict> {
        let meanings = self.meanings(site);
        let objects = self.meanings(site.beside(object));
        let is_opaque = match objects.old {
            Meaning::Item(Reached { named, .. }) => self.sides.old.all[named.item].is_untyped(),
            other => other == Meaning::Opaque,
        };
        match meanings.old {
            Meaning::Unknown => self.of_namesake(name, is_opaque),
            // A trait's method is gone with the trait, which is said where that is imported.
            Meaning::Item(old) if meanings.new.is_unknown() && self.is_of_trait(old) => {
                let is_kept = self.is_trait_kept(site, old);
                is_kept.then(|| Verdict::new(Outcome::Breaks, Subject::Removed(old.named.item), ""))
            }
            Meaning::Item(_)
                if matches!(
                    objects.new,
                    Meaning::Absent {
                        is_certain: true,
                        ..
                    }
                ) || (objects.new == Meaning::Foreign && objects.old != Meaning::Foreign) =>
            {
                None
            }
            _ => self.of_name(meanings, name),
        }
    }

    fn is_of_trait(&self, method: Reached) -> bool {
        let all = self.sides.old.all;
        all.language == Language::Rust
            && method
                .owner
                .is_some_and(|it| all[it].kind == DeclaredKind::Interface)
    }

    fn is_trait_kept(&mut self, site: Site, method: Reached) -> bool {
        let name = method
            .owner
            .map(|it| &self.versions.side(Side::Old)[it].name);
        let traits = self.sides.new.traits_in(site.file);
        traits
            .into_iter()
            .any(|it| Some(&self.sides.new.all[it].name) == name)
    }

    /// The object may or may not be one of the package's.
    fn of_namesake(&self, name: &str, is_from_package: bool) -> Option<Verdict> {
        let namesakes = self
            .listing
            .namesakes
            .get(name)
            .map_or(&[][..], Vec::as_slice);
        let removed = namesakes.iter().find_map(|it| match *it {
            Namesake::Removed(id)
                if is_from_package || self.sides.old.all[id].kind == DeclaredKind::Function =>
            {
                Some(id)
            }
            _ => None,
        });
        match removed {
            Some(id) => Some(on_unknown_object(Verdict::new(
                Outcome::CannotTell,
                Subject::Removed(id),
                "",
            ))),
            None if is_from_package
                && namesakes.is_empty()
                && self.sides.old.all.language != Language::Rust =>
            {
                Some(Verdict::unseen(format!(
                    "what .{name} is, since the package does not declare the type that has it"
                )))
            }
            None => None,
        }
    }

    fn of_name(&self, meanings: Pair<Meaning<'a>>, name: &str) -> Option<Verdict> {
        let all = self.sides.old.all;
        match (meanings.old, meanings.new) {
            (Meaning::Item(old), Meaning::Item(new)) => {
                Some(self.of_kept(Pair::new(old.named, new.named)))
            }
            (Meaning::Item(old), new) if self.is_still_provided(old, new) => None,
            (
                Meaning::Item(old),
                Meaning::Absent {
                    is_certain: true, ..
                },
            ) => Some(Verdict::new(
                Outcome::Breaks,
                Subject::Removed(old.named.item),
                "",
            )),
            // A macro is not made by another.
            (
                Meaning::Item(old),
                Meaning::Absent {
                    owner: Some(owner), ..
                },
            ) if self.is_lost_macro(old, owner) => Some(Verdict::new(
                Outcome::Breaks,
                Subject::Removed(old.named.item),
                "",
            )),
            (
                Meaning::Absent {
                    owner: Some(old),
                    is_certain: false,
                },
                Meaning::Absent {
                    owner: Some(new), ..
                },
            ) if all[old].kind.is_type()
                && all.is_given_to_macro(name)
                && !self.sides.new.all.is_given_to_macro(name) =>
            {
                let owners = Pair::new(old, new).map(Named::plainly);
                Some(Verdict::new(
                    Outcome::Breaks,
                    Subject::Kept(owners),
                    format!("no macro is given {name} any more"),
                ))
            }
            (Meaning::Item(old), _) => Some(Verdict::new(
                Outcome::CannotTell,
                Subject::Undeclared(old.named.item),
                "",
            )),
            (Meaning::Absent { owner, is_certain }, Meaning::Absent { .. }) => {
                let is_module = |it: ItemId| all[it].kind == DeclaredKind::Module;
                let is_unseen = match owner {
                    Some(owner) => {
                        !is_certain || (is_module(owner) && all.language != Language::Rust)
                    }
                    None => all.language != Language::Python,
                };
                let outer = owner
                    .map(|it| all.full_name(all.called(it)) + all.separator())
                    .filter(|it| !name.starts_with(it.as_str()));
                is_unseen.then(|| {
                    Verdict::unseen(format!(
                        "{}{}, in either version",
                        outer.unwrap_or_default(),
                        name.trim_start_matches('.')
                    ))
                })
            }
            (
                Meaning::Absent {
                    is_certain: false, ..
                },
                Meaning::Item(_),
            ) => Some(Verdict::unseen(format!("{name}, in the old version"))),
            _ => None,
        }
    }

    fn is_lost_macro(&self, old: Reached, owner: ItemId) -> bool {
        let name = &self.sides.old.all[old.named.item].name;
        name.ends_with('!') && self.sides.new.all.find(owner, name) == NameLookup::Missing
    }

    /// A method of another crate's trait is there for as long as the type implements that trait.
    fn is_still_provided(&self, old: Reached, new: Meaning<'a>) -> bool {
        let all = self.sides.old.all;
        let block = all[old.named.item]
            .parent
            .filter(|&it| all[it].kind == DeclaredKind::Implementation);
        let traits = block.into_iter().flat_map(|it| &all[it].terms);
        let mut names = traits.filter_map(|it| {
            if let Term::Implements(it) = it {
                it.name()
            } else {
                None
            }
        });
        let Meaning::Absent {
            owner: Some(owner), ..
        } = new
        else {
            return all[old.named.item].visible != Visible::Public && block.is_some();
        };
        let implements = |name| {
            self.sides.new.all[owner]
                .terms
                .iter()
                .any(|it| matches!(it, Term::Implements(it) if it.name() == Some(name)))
        };
        names.any(|it| {
            implements(it)
                || self
                    .sides
                    .new
                    .all
                    .is_given_to_macro(&self.sides.new.all[owner].name)
        })
    }

    fn of_kept(&self, named: Pair<Named>) -> Verdict {
        let asked = self
            .sides
            .new
            .importers
            .declared
            .iter()
            .flat_map(|it| &it.features);
        let mut asked: Vec<&str> = asked.map(String::as_str).collect();
        asked.extend(
            self.sides
                .new
                .importers
                .declared
                .is_empty()
                .then_some("default"),
        );
        let is_on = |name: &String| {
            self.sides
                .new
                .all
                .enabled_features(asked.clone())
                .contains(&name.as_str())
        };
        let outcome = |effect: &Effect| match effect {
            Effect::Harmless | Effect::OnShapes => Outcome::Fits,
            Effect::OnSome => Outcome::CannotTell,
            Effect::WithoutFeature(names) if names.iter().any(is_on) => Outcome::Fits,
            Effect::OnAll | Effect::WithoutFeature(_) => Outcome::Breaks,
        };
        let found = differences::of_item(self.versions, named);
        let worst = found.0.iter().map(|it| outcome(&it.effect)).max();
        Verdict::new(worst.unwrap_or(Outcome::Fits), Subject::Kept(named), "")
    }

    /// What is done with a module there is not known.
    fn of_escape(&mut self, value: Site, how: &str) -> Option<Verdict> {
        let Meaning::Item(Reached { named, .. }) = self.sides.old.meaning(value) else {
            return None;
        };
        let all = self.sides.old.all;
        let is_module = all[all.called(named.item)].kind == DeclaredKind::Module
            && all[named.item].parent.is_none();
        is_module.then(|| Verdict::unseen(format!("{} {how}", all.full_name(named.item))))
    }
}

fn on_unknown_object(verdict: Verdict) -> Verdict {
    Verdict {
        outcome: Outcome::CannotTell,
        why: "the object's type is not known".to_owned(),
        is_certain: false,
        ..verdict
    }
}

/// A member with a plain, short name such as `get` is found on all kinds of object.
pub fn is_rare(name: &str) -> bool {
    const COMMON_NAME_BYTES: usize = 10;
    name.len() > COMMON_NAME_BYTES || !name.chars().all(char::is_lowercase)
}

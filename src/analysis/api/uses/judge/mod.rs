//! Holds each step of the project's code against both versions.

mod callees;
mod loading;
mod shapes;
mod typed;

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
use crate::index::FileId;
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

    /// Whether TypeScript checks it.
    pub fn is_checked(&self, file: FileId) -> bool {
        self.sides.old.index.path(file).extension().contains("ts")
    }

    pub fn verdicts(&mut self, site: Site, step: &'a Step) -> Vec<Verdict> {
        let verdict = match step {
            Step::Module { specifier, loader } => self.of_module(site, specifier, *loader),
            Step::Name(name) => {
                let meanings = self.meanings(site);
                self.of_name(meanings, name)
                    .filter(|it| it.subject != Subject::Unseen || !name.ends_with('!'))
            }
            // Every Python object has these.
            Step::Member { name, .. }
                if [
                    "__class__",
                    "__name__",
                    "__doc__",
                    "__dict__",
                    "__module__",
                    "__file__",
                ]
                .contains(&name.as_str()) =>
            {
                None
            }
            Step::Member { object, name } => match self.of_member(site, *object, name) {
                Some(kept) if kept.outcome == Outcome::Fits => {
                    self.of_property(site).or(Some(kept))
                }
                None => self.of_indexed(site.beside(*object)),
                verdict => verdict,
            },
            Step::Element { tag, props } => self.of_element(site.beside(*tag), site.beside(*props)),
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
            Step::TypeArguments { of, count } => self.of_type_arguments(site.beside(*of), *count),
            Step::Match(variants) => self.of_match(site, variants),
            _ => None,
        };
        let may_load = matches!(step, Step::Module { .. } | Step::Member { .. });
        let of_loading = may_load.then(|| self.of_loading(site)).flatten();
        verdict.into_iter().chain(of_loading).collect()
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
        let objects = Pair::from_fn(|side| self.sides[side].whole(objects[side]));
        let is_opaque = match objects.old {
            Meaning::Item(Reached { named, .. }) => self.sides.old.all[named.item].is_untyped(),
            other => other == Meaning::Opaque,
        };
        match meanings.old {
            Meaning::Unknown if !is_opaque && self.is_surely_own(site, objects.old, name) => None,
            Meaning::Unknown => self.of_namesake(name, is_opaque),
            // The object's type was lost from sight, and its class may be as it was.
            Meaning::Item(old)
                if objects.new == Meaning::Opaque && self.kept_namesake(old, name).is_some() =>
            {
                None
            }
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

    /// A Rust type of the project inherits nothing. Any file may hold a value of the crate, but few that never name it do.
    fn is_surely_own(&self, site: Site, object: Meaning<'a>, name: &str) -> bool {
        let importers = self.sides.old.importers;
        let is_own = matches!(object, Meaning::Own(_) | Meaning::OwnInstance(_));
        importers.language == Language::Rust
            && (is_own || !(is_rare(name) || importers.direct.contains(&site.file)))
    }

    fn kept_namesake(&self, old: Reached, name: &str) -> Option<Pair<Named>> {
        self.listing
            .namesakes
            .get(name)?
            .iter()
            .find_map(|it| match *it {
                Namesake::Kept(named) if named.old.item == old.named.item => Some(named),
                _ => None,
            })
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
                    ".{name} is used on a value whose type is not declared"
                )))
            }
            None => None,
        }
    }

    fn of_name(&self, meanings: Pair<Meaning<'a>>, name: &str) -> Option<Verdict> {
        match (meanings.old, meanings.new) {
            (Meaning::Item(old), Meaning::Item(new)) => {
                Some(self.of_kept(Pair::new(old.named, new.named)))
            }
            (Meaning::Item(old), new) => self.of_lost(old, new),
            (Meaning::Absent { owner, is_certain }, Meaning::Absent { owner: new, .. }) => {
                self.of_never_seen(Pair::new(owner, new), is_certain, name)
            }
            (
                Meaning::Absent {
                    is_certain: false, ..
                },
                Meaning::Item(_),
            ) => Some(Verdict::unseen(format!(
                "{name} was not found in the old version"
            ))),
            _ => None,
        }
    }

    fn of_lost(&self, old: Reached, new: Meaning<'a>) -> Option<Verdict> {
        let is_gone = match new {
            _ if self.is_still_provided(old, new) => return None,
            _ if self.is_on_every_object(old) => false,
            Meaning::Absent {
                is_certain: true, ..
            } => true,
            // A macro is not made by another.
            Meaning::Absent {
                owner: Some(owner), ..
            } => self.is_lost_macro(old, owner),
            _ => false,
        };
        Some(if is_gone {
            Verdict::new(Outcome::Breaks, Subject::Removed(old.named.item), "")
        } else {
            Verdict::new(Outcome::CannotTell, Subject::Undeclared(old.named.item), "")
        })
    }

    /// What a class surely lacks, the project has set itself, or the language provides.
    fn of_never_seen(
        &self,
        owners: Pair<Option<ItemId>>,
        is_certain: bool,
        name: &str,
    ) -> Option<Verdict> {
        let all = self.sides.old.all;
        let Some(owner) = owners.old else {
            return (all.language != Language::Python)
                .then(|| Verdict::unseen(format!("{name} was not found in either version")));
        };
        let standard = Pair::from_fn(|side| self.versions.side(side).standard_name(owners[side]?));
        if standard.old.is_some() && !standard.differs() {
            return None;
        }
        let was_made = !is_certain && all[owner].kind.is_type() && all.is_given_to_macro(name);
        if let Some(both) = owners
            .both()
            .filter(|_| was_made && !self.sides.new.all.is_given_to_macro(name))
        {
            let why = format!("no macro is given {name} any more");
            return Some(Verdict::new(
                Outcome::Breaks,
                Subject::Kept(both.map(Named::plainly)),
                why,
            ));
        }
        let is_export = all[owner].kind == DeclaredKind::Module && all.language != Language::Rust;
        let outer = all.full_name(all.called(owner));
        let path = if name.starts_with(&all.joined(&outer, "")) {
            name.to_owned()
        } else {
            all.joined(&outer, name)
        };
        (is_export || !is_certain)
            .then(|| Verdict::unseen(format!("{path} was not found in either version")))
    }

    fn is_on_every_object(&self, member: Reached) -> bool {
        let all = self.sides.old.all;
        let name = all[member.named.alias].name.as_str();
        all.language == Language::JavaScript
            && ["constructor", "toString", "valueOf"].contains(&name)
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

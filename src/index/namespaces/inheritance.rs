//! What an item has through its globs, its bases and its types.

use super::graph::{Inheritance, Item, ItemId, Namespaces, Start, Target};
use super::standard;
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Term, Type, Visible};
use foldhash::HashSet;
use std::sync::Arc;

/// The same, of types that each pick from the next.
const MOST_PICKS: usize = 8;

/// Something that an item has members from.
struct Source<'t> {
    target: Target,
    passing: Passes<'t>,
    /// The names of its members, where that is all that can be known of it.
    bare_names: Option<Vec<String>>,
}

/// Which of a source's members.
#[derive(Clone, Copy, PartialEq)]
enum Passes<'t> {
    All,
    /// Those that an import of all names takes.
    Starred,
    Picked(&'t Type),
}

impl Namespaces<'_> {
    /// Climbs a chain of single bases for as long as a class has nothing to say, which spares a table for each.
    pub(super) fn first_base(&self, class: ItemId, has_say: impl Fn(&Item<'_>) -> bool) -> ItemId {
        let mut at = class;
        // A ring has no end, and none of its classes has anything to say.
        for _ in 0..self.count() {
            let item = &self[at];
            let is_plain =
                item.kind == DeclaredKind::Class && !item.is_open && item.value_types.is_empty();
            match &item.bases[..] {
                [only]
                    if is_plain
                        && !has_say(item)
                        && let Target::Inside(base) = self.follow(only)
                        && self[base].kind == DeclaredKind::Class =>
                {
                    at = base;
                }
                _ => break,
            }
        }
        at
    }

    /// Whether it may have members that were not seen.
    pub(super) fn is_uncertain(&self, id: ItemId) -> bool {
        self[id].is_open || self.inheritance(id, Visible::Unlisted).is_uncertain
    }

    /// What it has members from directly.
    pub fn direct_sources(&self, id: ItemId) -> Vec<Target> {
        let sources = self.sources(id, Visible::Public);
        sources.into_iter().map(|it| it.target).collect()
    }

    /// Whether it has members from another package.
    pub fn has_outside_source(&self, id: ItemId) -> bool {
        let mut own = self.all_sources(id).into_iter().chain([id]);
        own.any(|it| self.is_borrowed(it) || self.direct_sources(it).contains(&Target::Outside))
    }

    /// All that it has members from, the nearest first.
    pub fn all_sources(&self, id: ItemId) -> Vec<ItemId> {
        self.inheritance(id, Visible::Unlisted).sources.clone()
    }

    fn sources(&self, id: ItemId, visible: Visible) -> Vec<Source<'_>> {
        let item = &self[id];
        let globs = item
            .globs
            .iter()
            .rev()
            .filter(|&&it| self[it].visible >= visible);
        let starred = globs
            .filter_map(|&it| self[it].route.as_ref())
            .map(|it| Source {
                target: self.follow(it),
                passing: if matches!(it.start, Start::Module(_)) {
                    Passes::Starred
                } else {
                    Passes::All
                },
                bare_names: None,
            });
        let bases = item.bases.iter().map(|it| {
            let target = match self.follow(it) {
                // Another crate's trait is the other crate's to change.
                Target::Outside if self.language == Language::Rust => Target::Builtin,
                target => target,
            };
            self.base(target, it.path.last().map(String::as_str))
        });
        let types = item.value_types.iter().flat_map(|it| it.choices());
        let types = types
            .filter(|it| it.name() != Some("void"))
            .map(|written| self.source_of_type(id, written));
        starred.chain(bases).chain(types).collect()
    }

    fn base(&self, target: Target, name: Option<&str>) -> Source<'static> {
        let foreign = name.filter(|_| !matches!(target, Target::Inside(_)));
        Source {
            target,
            passing: Passes::All,
            bare_names: foreign.and_then(|it| standard::members_of(self.language, it)),
        }
    }

    fn source_of_type<'t>(&self, id: ItemId, written: &'t Type) -> Source<'t> {
        match written {
            Type::Picked { of, .. } => Source {
                passing: Passes::Picked(written),
                ..self.base(self.class_of(id, of), None)
            },
            Type::Keys(keys) => Source {
                bare_names: Some(keys.iter().map(|it| it.name.clone()).collect()),
                ..self.base(Target::Outside, None)
            },
            // A value may be of a subclass, which has more.
            _ => {
                let is_extended = self[id].kind == DeclaredKind::Interface;
                let name = written.name().filter(|_| is_extended);
                self.base(self.class_of(id, written), name)
            }
        }
    }

    pub(super) fn inheritance(&self, owner: ItemId, visible: Visible) -> Arc<Inheritance> {
        if let Some(known) = self.memo.inheritances.borrow().get(&(owner, visible)) {
            return Arc::clone(known);
        }
        let cuts = self.memo.cuts.get();
        let inheritance = Arc::new(self.inherit(owner, visible));
        if cuts == self.memo.cuts.get() || self.memo.depth.get() == 0 {
            let mut known = self.memo.inheritances.borrow_mut();
            known.insert((owner, visible), Arc::clone(&inheritance));
        }
        inheritance
    }

    /// The order is a reversed post-order, in which a base that two share comes after both.
    fn inherit(&self, owner: ItemId, visible: Visible) -> Inheritance {
        let mut inheritance = Inheritance::default();
        let mut order = Vec::new();
        let mut seen = HashSet::from_iter([owner]);
        let mut open = vec![(owner, Passes::All, self.sources(owner, visible))];
        while let Some((id, passed, waiting)) = open.last_mut() {
            let Some(Source {
                target,
                passing,
                bare_names,
            }) = waiting.pop()
            else {
                order.push((*id, *passed));
                open.pop();
                continue;
            };
            match target {
                Target::Inside(next) if matches!(passing, Passes::Picked(_)) => {
                    order.push((next, passing));
                }
                Target::Inside(next)
                    if visible == Visible::Inside
                        && self.language == Language::Rust
                        && self.ancestors(owner).skip(1).any(|it| it == next) =>
                {
                    inheritance.outer.extend(seen.insert(next).then_some(next));
                }
                Target::Inside(next) if seen.insert(next) => {
                    let mut sources = self.sources(next, visible);
                    // With `__all__`, a module passes on only the names that it lists.
                    let passes_globs = self[next]
                        .globs
                        .iter()
                        .all(|&it| !self[it].is_kept_from_globs);
                    sources
                        .retain(|it| passes_globs || [passing, it.passing] != [Passes::Starred; 2]);
                    open.push((next, passing, sources));
                }
                Target::Inside(_) => {}
                _ if let Some(names) = bare_names => inheritance.add_bare(names),
                Target::Outside => inheritance.is_uncertain = true,
                Target::Builtin => inheritance.has_builtin = true,
            }
        }
        for &(source, passing) in order.iter().rev().skip(1) {
            self.take(source, passing, visible, &mut inheritance);
        }
        inheritance
    }

    fn take(&self, source: ItemId, passing: Passes<'_>, visible: Visible, into: &mut Inheritance) {
        match passing {
            Passes::Picked(picked) => self.take_picked(source, picked, visible, into),
            _ => self.take_names(source, passing == Passes::Starred, visible, into),
        }
    }

    fn take_picked(&self, source: ItemId, picked: &Type, visible: Visible, into: &mut Inheritance) {
        let depth = self.memo.depth.get();
        into.is_uncertain |= depth >= MOST_PICKS || self[source].is_open;
        if depth >= MOST_PICKS {
            return;
        }
        self.memo.depth.set(depth + 1);
        let inherited = self.inheritance(source, visible);
        self.memo.depth.set(depth);
        into.is_uncertain |= inherited.is_uncertain;
        if let Some(names) = &inherited.bare_names {
            into.add_bare(names.iter().filter(|it| picked.picks(it)).cloned());
        }
        let all = self[source].members.iter().chain(&inherited.names);
        for (name, &member) in
            all.filter(|(name, it)| picked.picks(name) && self[**it].visible >= visible)
        {
            into.names.entry(name.clone()).or_insert(member);
        }
    }

    fn take_names(
        &self,
        source: ItemId,
        is_starred: bool,
        visible: Visible,
        into: &mut Inheritance,
    ) {
        let item = &self[source];
        into.sources.push(source);
        into.is_uncertain |= item.is_open || item.is_opaque();
        let modules = item
            .modules
            .iter()
            .filter(|_| self.language == Language::Rust);
        for (name, &member) in item.members.iter().chain(modules) {
            if self[member].visible < visible || (is_starred && self[member].is_kept_from_globs) {
                continue;
            }
            let known = into.names.entry(name.clone()).or_insert(member);
            let [new, old] = [member, *known]
                .map(|it| (self[it].is_declared(), !self[it].has(&Term::OtherPlatform)));
            if new > old {
                *known = member;
            }
        }
    }
}

//! Walks the public names of two versions side by side. A change is named by the plainest path that leads to it.

mod entries;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use foldhash::{HashMap, HashSet};

pub use entries::of_require;

use super::change::{Api, ApiChange, ChangeKind};
use super::differences::{self, Named};
use super::versions::Versions;
use crate::base::side::{Pair, Side};
use crate::base::text::shortened;
use crate::code::Language;
use crate::code::syntax::{DeclaredKind, Term};
use crate::index::namespaces::{ItemId, NameLookup, Target};

const CONSTRUCTORS: [&str; 2] = ["__init__", "constructor"];
const MOST_EXAMPLES: usize = 3;
/// The shortest path is the plainest, and then the one that leads straight to the definition.
const NAME_COST: usize = 4;
const ALIAS_COST: usize = 1;
/// Nobody knows a class by the attribute that holds it, by its subclass, or by code when it has declarations.
const DETOUR_COST: usize = 1000;

/// The list of changes, with the ways to find one again.
#[derive(Default)]
pub struct Listing {
    pub api: Api,
    /// By the old item, or the new one for an addition.
    pub positions: HashMap<(ChangeKind, ItemId), usize>,
    /// The members of types, by their names, for the uses on an object whose type is not known.
    pub namesakes: HashMap<String, Vec<Namesake>>,
    /// The parameters that some function no longer takes by name, each with such a function.
    pub lost_keywords: HashMap<String, String>,
}

impl Listing {
    pub fn is_breaking(&self, kept: ItemId) -> bool {
        let position = self.positions.get(&(ChangeKind::Changed, kept));
        position.is_some_and(|&it| self.api.changes[it].is_breaking)
    }
}

#[derive(Clone, Copy)]
pub enum Namesake {
    Removed(ItemId),
    Kept(Pair<Named>),
}

/// Two versions of a module, a type or a value, which are waiting to have their members compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    cost: usize,
    path: String,
    owners: Pair<ItemId>,
    /// Whose names are compared: the owners, or a base of theirs.
    sources: Pair<ItemId>,
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    All,
    /// Code beside declarations only says which of the declared names are lost.
    LostFrom(ItemId),
}

struct Walk<'a> {
    versions: &'a Versions<'a>,
    waiting: BinaryHeap<Reverse<Visit>>,
    visited: HashSet<Pair<ItemId>>,
    sightings: Vec<Sighting>,
    undeclared: BTreeSet<String>,
    listing: Listing,
}

/// One way in which a change shows. Those of one kind and one holder are one change.
struct Sighting {
    cost: usize,
    item: ItemId,
    holder: ItemId,
    change: ApiChange,
}

pub fn compare(versions: &Versions<'_>) -> Listing {
    let mut walk = Walk {
        versions,
        waiting: BinaryHeap::new(),
        visited: HashSet::default(),
        sightings: Vec::new(),
        undeclared: BTreeSet::new(),
        listing: Listing::default(),
    };
    for side in Side::BOTH {
        walk.compare_entries(side);
    }
    while let Some(Reverse(visit)) = walk.waiting.pop() {
        if walk.visited.insert(visit.sources) {
            walk.compare_members(&visit);
        }
    }
    walk.finish()
}

impl Walk<'_> {
    fn compare_members(&mut self, visit: &Visit) {
        let all = Pair::from_fn(|side| self.versions.side(side));
        let bases = self.shared_bases(visit.sources);
        let names = Pair::from_fn(|side| match bases {
            Some(_) => all[side].own_names(visit.sources[side]),
            None => all[side].public_names(visit.sources[side]),
        });
        for sources in bases.into_iter().flatten() {
            let path = visit.path.clone();
            self.waiting.push(Reverse(Visit {
                cost: visit.cost + DETOUR_COST,
                path,
                sources,
                ..*visit
            }));
        }
        for &name in names.old.iter().filter(|it| !CONSTRUCTORS.contains(it)) {
            self.compare_member(visit, name);
        }
        if visit.extent == Extent::All && visit.sources == visit.owners {
            let fresh = all.new.own_names(visit.owners.new).into_iter();
            for name in fresh.filter(|it| !names.old.contains(it) && !CONSTRUCTORS.contains(it)) {
                self.compare_fresh(visit, name);
            }
        }
    }

    /// If two types have the same bases, what they inherit is compared there, once for all subclasses.
    fn shared_bases(&self, ids: Pair<ItemId>) -> Option<Vec<Pair<ItemId>>> {
        if self
            .versions
            .items(ids)
            .into_iter()
            .any(|it| it.kind == DeclaredKind::Module)
        {
            return None;
        }
        let lists = Pair::from_fn(|side| self.versions.side(side).direct_sources(ids[side]));
        let mut shared = Vec::new();
        for (&old, &new) in lists.old.iter().zip(&lists.new) {
            match (old, new) {
                (Target::Inside(old), Target::Inside(new))
                    if !self
                        .versions
                        .items(Pair::new(old, new))
                        .map(|it| &it.name)
                        .differs() =>
                {
                    shared.push(Pair::new(old, new));
                }
                (Target::Inside(_), _) => return None,
                _ => {}
            }
        }
        (lists.old.len() <= lists.new.len()).then_some(shared)
    }

    fn compare_member(&mut self, visit: &Visit, name: &str) {
        let [old, new] = Side::BOTH.map(|side| self.versions.side(side));
        let Some(before) = self.listed(Side::Old, visit, name) else {
            return;
        };
        let path = old.joined(&visit.path, name);
        let is_inherited = old[visit.owners.old].kind != DeclaredKind::Module
            && !old[visit.owners.old].members.contains_key(name);
        let is_held =
            old[visit.owners.old].kind != DeclaredKind::Module && before.alias != before.item;
        let cost = visit.cost
            + NAME_COST
            + usize::from(before.alias != before.item) * ALIAS_COST
            + usize::from(is_inherited || is_held) * DETOUR_COST;
        let namesake = match (new.find(visit.owners.new, name), visit.extent) {
            (NameLookup::Missing, Extent::LostFrom(declared))
                if !matches!(old.find(declared, name), NameLookup::Found { .. }) =>
            {
                return;
            }
            (NameLookup::Missing, _) => {
                let mut change = differences::one_sided(self.versions, Side::Old, before.item);
                change.place = change
                    .place
                    .or(self.versions.place(Side::Old, before.alias));
                self.sight(cost, before.item, path, change);
                Namesake::Removed(before.item)
            }
            (_, Extent::LostFrom(_)) => return,
            (NameLookup::Uncertain | NameLookup::Builtin, _) => {
                self.undeclared.insert(path);
                return;
            }
            (NameLookup::Found { named, meant }, _) => {
                let both = Pair::new(
                    before,
                    Named {
                        alias: named,
                        item: meant,
                    },
                );
                self.compare_kept(both, path, cost);
                Namesake::Kept(both)
            }
        };
        if old[visit.owners.old].kind != DeclaredKind::Module {
            self.listing
                .namesakes
                .entry(name.to_owned())
                .or_default()
                .push(namesake);
        }
    }

    fn compare_kept(&mut self, both: Pair<Named>, path: String, cost: usize) {
        let owners = both.map(|it| it.item);
        if let Some((holder, change)) = differences::change(self.versions, both) {
            for keyword in differences::lost_keywords(self.versions, owners) {
                self.listing
                    .lost_keywords
                    .entry(keyword)
                    .or_insert_with(|| path.clone());
            }
            let change = ApiChange {
                name: path.clone(),
                ..change
            };
            self.sightings.push(Sighting {
                cost,
                item: owners.old,
                holder,
                change,
            });
        }
        let items = self.versions.items(owners);
        let is_value = matches!(items.old.kind, DeclaredKind::Value | DeclaredKind::Property);
        let is_gone_here =
            items.new.has(&Term::OtherPlatform) && !items.old.has(&Term::OtherPlatform);
        // Another type of a Rust value is one change, and Python does not hold a value to its annotation.
        let has_members =
            !is_value || self.versions.side(Side::Old).language == Language::JavaScript;
        if has_members
            && !is_gone_here
            && differences::is_comparable(self.versions, owners)
            && (items.old.kind != DeclaredKind::Function || !items.old.members.is_empty())
        {
            let cost = cost + usize::from(is_value && items.old.members.is_empty()) * DETOUR_COST;
            self.waiting.push(Reverse(Visit {
                cost,
                path,
                owners,
                sources: owners,
                extent: Extent::All,
            }));
        }
    }

    fn compare_fresh(&mut self, visit: &Visit, name: &str) {
        let old = self.versions.side(Side::Old);
        let was_there = matches!(old.find(visit.owners.old, name), NameLookup::Found { meant, .. } if old[meant].is_declared());
        if let Some(fresh) = self.listed(Side::New, visit, name).filter(|_| !was_there) {
            let change = differences::one_sided(self.versions, Side::New, fresh.item);
            let cost = visit.cost + usize::from(fresh.alias != fresh.item) * ALIAS_COST;
            self.sight(cost, fresh.item, old.joined(&visit.path, name), change);
        }
    }

    /// `None` for a Python module, which is an entry of its own, and for what a Python package imports from another.
    fn listed(&self, side: Side, visit: &Visit, name: &str) -> Option<Named> {
        let all = self.versions.side(side);
        let NameLookup::Found { named, meant } = all.find(visit.owners[side], name) else {
            return None;
        };
        let is_entry = all[meant].kind == DeclaredKind::Module
            && all
                .entries
                .get(&all[meant].name)
                .is_some_and(|it| it.is_public);
        let is_left_out = all.language == Language::Python && (is_entry || all.is_borrowed(meant));
        (!is_left_out).then_some(Named {
            alias: named,
            item: meant,
        })
    }

    fn sight(&mut self, cost: usize, item: ItemId, name: String, change: ApiChange) {
        let change = ApiChange { name, ..change };
        self.sightings.push(Sighting {
            cost,
            item,
            holder: item,
            change,
        });
    }

    fn finish(mut self) -> Listing {
        self.sightings.sort_by(|one, other| {
            (one.cost, &one.change.name).cmp(&(other.cost, &other.change.name))
        });
        let Listing { api, positions, .. } = &mut self.listing;
        let mut by_name: HashMap<(ChangeKind, String), usize> = HashMap::default();
        for Sighting {
            item,
            holder,
            change,
            ..
        } in self.sightings
        {
            let kind = change.kind;
            let name = change.name.clone();
            let known = positions
                .get(&(kind, holder))
                .or(by_name.get(&(kind, name.clone())))
                .copied();
            let position = known.unwrap_or_else(|| {
                api.changes.push(change);
                api.changes.len() - 1
            });
            by_name.entry((kind, name)).or_insert(position);
            positions.entry((kind, holder)).or_insert(position);
            positions.entry((kind, item)).or_insert(position);
        }
        api.undeclared = Vec::from_iter(self.undeclared);
        api.unseen = unseen(self.versions, &api.undeclared);
        self.listing
    }
}

fn unseen(versions: &Versions<'_>, undeclared: &[String]) -> Vec<String> {
    let sides = Side::BOTH.map(|side| versions.side(side));
    let unread = BTreeSet::from_iter(sides.iter().flat_map(|it| it.unread.clone()));
    let unopened = BTreeSet::from_iter(sides.iter().flat_map(|it| it.unopened.values().cloned()));
    let dependencies = sides.iter().flat_map(|it| &it.dependencies);
    let opened = BTreeSet::from_iter(dependencies.map(|it| it.release.to_string()));
    let lists = [
        (
            "No longer declared, but perhaps inherited from another package or made at run time",
            undeclared,
        ),
        ("Could not be read or parsed", &Vec::from_iter(unread)),
        (
            "Re-exported names could not be read",
            &Vec::from_iter(unopened),
        ),
        (
            "Re-exported names were read in these versions only",
            &Vec::from_iter(opened),
        ),
    ];
    let present = lists.into_iter().filter(|(_, all)| !all.is_empty());
    let mut sentences: Vec<String> = present
        .map(|(start, all)| format!("{start}: {}", examples(all)))
        .collect();
    sentences.extend(sides.iter().filter_map(|it| it.caveat.clone()));
    sentences.dedup();
    sentences
}

fn examples(all: &[String]) -> String {
    let first: Vec<String> = all
        .iter()
        .take(MOST_EXAMPLES)
        .map(|it| shortened(it, 120))
        .collect();
    match all.len().saturating_sub(MOST_EXAMPLES) {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

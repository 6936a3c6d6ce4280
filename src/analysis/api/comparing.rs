//! Walks the public names of two versions side by side, the plainest paths first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use foldhash::{HashMap, HashSet};

use super::change::{Api, ApiChange, ChangeKind};
use super::lookup::{NameLookup, Ownership};
use super::namespaces::{ApiItem, ItemId, Namespaces};
use super::signatures;
use crate::base::side::{Pair, Side};
use crate::base::text::{counted, shortened};
use crate::code::syntax::{DeclaredKind, Visible};

/// Classes that inherit from each other can have quadratically many members.
const MOST_NAMES: usize = 2_000_000;
const CONSTRUCTORS: [&str; 2] = ["__init__", "constructor"];
const MOST_EXAMPLES: usize = 3;
/// A change is named by its cheapest path: the shortest, then the one that leads straight to the definition.
const NAME_COST: usize = 4;
const ALIAS_COST: usize = 1;
/// Nobody knows a class by the attribute of another that holds it.
const HELD_COST: usize = 2 * NAME_COST;

type NamePath = Vec<String>;

pub fn compare(offers: Pair<&Namespaces>, separator: &str) -> Api {
    let mut walk = Walk {
        offers,
        waiting: BinaryHeap::new(),
        paths: HashMap::default(),
        sightings: Vec::new(),
        uncertain: BTreeSet::new(),
        names_left: MOST_NAMES,
    };
    walk.compare_roots();
    while let Some(Reverse((cost, path, items))) = walk.waiting.pop() {
        let known = walk.paths.entry(items).or_default();
        known.push(path);
        if known.len() == 1 {
            walk.compare_members(items, cost);
        }
    }
    Api {
        unseen: walk.unseen(separator),
        undeclared: walk.undeclared(separator),
        changes: walk.changes(separator),
        project_files: None,
    }
}

struct Walk<'a> {
    offers: Pair<&'a Namespaces>,
    waiting: BinaryHeap<Reverse<(usize, NamePath, Pair<ItemId>)>>,
    /// Every path to each pair of modules or classes, the cheapest first.
    paths: HashMap<Pair<ItemId>, Vec<NamePath>>,
    sightings: Vec<ChangeSighting>,
    uncertain: BTreeSet<NamePath>,
    names_left: usize,
}

/// One way in which a change shows. Those of one kind and one item are one change.
struct ChangeSighting {
    /// `None` for a root, whose `name` is its whole path.
    owner: Option<Pair<ItemId>>,
    name: NamePath,
    cost: usize,
    ownership: Ownership,
    item: ItemId,
    change: ApiChange,
}

impl Walk<'_> {
    fn compare_roots(&mut self) {
        for side in Side::BOTH {
            let [own, other] = [self.offers[side], self.offers[side.other()]];
            for (path, &root) in &own.roots {
                if let Some(&partner) = other.roots.get(path) {
                    self.waiting.extend((side == Side::Old).then(|| {
                        Reverse((root_cost(path), path.clone(), Pair::new(root, partner)))
                    }));
                    continue;
                }
                let (last, above) = path
                    .split_last()
                    .map_or(("", &[][..]), |(last, above)| (last.as_str(), above));
                let is_told = own.roots.contains_key(above) && !other.roots.contains_key(above);
                let is_attribute = other.roots.get(above).is_some_and(|&parent| {
                    matches!(
                        other.search().find(parent, last, Visible::Unlisted),
                        NameLookup::Found { .. }
                    )
                });
                if !is_told && !is_attribute {
                    self.sightings.push(ChangeSighting {
                        owner: None,
                        cost: root_cost(path),
                        name: path.clone(),
                        ownership: Ownership::Own,
                        item: root,
                        change: one_sided(own, root, side),
                    });
                }
            }
        }
    }

    fn compare_members(&mut self, owners: Pair<ItemId>, owner_cost: usize) {
        let offers = self.offers;
        let public = Pair::from_fn(|side| offers[side].public_names(owners[side]));
        let Some(names_left) = self
            .names_left
            .checked_sub(public.old.len() + public.new.len())
        else {
            self.names_left = 0;
            return;
        };
        self.names_left = names_left;
        let fresh = public
            .new
            .iter()
            .filter(|(name, _)| !public.old.contains_key(*name))
            .map(|name| (name, Side::New));
        for ((&name, &ownership), side) in
            public.old.iter().map(|name| (name, Side::Old)).chain(fresh)
        {
            let found = Pair::from_fn(|side| {
                offers[side]
                    .search()
                    .find(owners[side], name, Visible::Unlisted)
            });
            let cost = owner_cost + step_cost(&offers[side][owners[side]], found[side]);
            if let Some((item, change)) = self.compare_member(owners, name, found, side, cost) {
                self.sightings.push(ChangeSighting {
                    owner: Some(owners),
                    name: vec![name.to_owned()],
                    cost,
                    ownership,
                    item,
                    change,
                });
            }
        }
    }

    /// `side` is the first on which the name is public.
    fn compare_member(
        &mut self,
        owners: Pair<ItemId>,
        name: &str,
        found: Pair<NameLookup>,
        side: Side,
        cost: usize,
    ) -> Option<(ItemId, ApiChange)> {
        let NameLookup::Found { named, meant } = found[side] else {
            return None;
        };
        let own = self.offers[side];
        let path = || [&self.paths[&owners][0][..], &[name.to_owned()]].concat();
        // What a Python package imports from another is seldom meant for its users.
        let is_borrowed = own[meant].kind == DeclaredKind::Alias
            && own[named]
                .route
                .as_ref()
                .is_some_and(|route| route.starts.is_empty());
        let is_root = own[meant].kind == DeclaredKind::Module && own.roots.contains_key(&path());
        match (found[side.other()], side) {
            _ if is_root || is_borrowed => None,
            // `__all__` may list a name that is gone.
            (NameLookup::Found { named: new, .. }, Side::Old)
                if own[owners.old].kind == DeclaredKind::Module
                    && own[named].is_declared()
                    && !self.offers.new[new].is_declared() =>
            {
                self.uncertain.insert(path());
                Some((named, doubtful(own, meant)))
            }
            (NameLookup::Found { meant: new, .. }, Side::Old) => {
                let items = Pair::new(meant, new);
                if matches!(own[meant].kind, DeclaredKind::Module | DeclaredKind::Class)
                    || !own[meant].members.is_empty()
                {
                    self.waiting.push(Reverse((cost, path(), items)));
                }
                Some((
                    meant,
                    signatures::change(Pair::from_fn(|side| &self.offers[side][items[side]]))?,
                ))
            }
            _ if CONSTRUCTORS.contains(&name) => None,
            (NameLookup::Uncertain, Side::Old) => {
                self.uncertain.insert(path());
                Some((meant, doubtful(own, meant)))
            }
            (NameLookup::Found { named: old, .. }, Side::New)
                if self.offers.old[old].is_declared() =>
            {
                None
            }
            _ => {
                let mut change = one_sided(own, meant, side);
                change.place = change.place.or(own[named].place);
                Some((meant, change))
            }
        }
    }

    fn changes(mut self, separator: &str) -> Vec<ApiChange> {
        let sightings = std::mem::take(&mut self.sightings);
        let mut placed: Vec<(Vec<NamePath>, ChangeSighting)> = sightings
            .into_iter()
            .map(|sighting| (self.paths_of(&sighting), sighting))
            .collect();
        placed.sort_by_cached_key(|(paths, sighting)| {
            (sighting.ownership, sighting.cost, paths[0].clone())
        });
        let mut changes: Vec<ApiChange> = Vec::new();
        let mut positions: HashMap<(ChangeKind, bool, ItemId), usize> = HashMap::default();
        for (
            paths,
            ChangeSighting {
                owner,
                ownership,
                item,
                mut change,
                ..
            },
        ) in placed
        {
            if change.kind == ChangeKind::Added && ownership == Ownership::Inherited {
                continue;
            }
            let position = *positions
                .entry((change.kind, change.is_doubtful, item))
                .or_insert_with(|| {
                    change.name = paths[0].join(separator);
                    let is_member = owner.is_some_and(|owner| {
                        self.offers.old[owner.old].kind == DeclaredKind::Class
                    });
                    change.member = paths[0]
                        .last_chunk()
                        .filter(|[_, name]| is_member && !CONSTRUCTORS.contains(&name.as_str()))
                        .cloned();
                    changes.push(change);
                    changes.len() - 1
                });
            // A class is called by its own name.
            let called = |mut path: NamePath| {
                path.pop_if(|last| CONSTRUCTORS.contains(&last.as_str()));
                path
            };
            changes[position]
                .paths
                .extend(paths.into_iter().map(called));
        }
        changes
    }

    fn paths_of(&self, sighting: &ChangeSighting) -> Vec<NamePath> {
        match sighting.owner {
            Some(owner) => self.paths[&owner]
                .iter()
                .map(|path| [&path[..], &sighting.name].concat())
                .collect(),
            None => vec![sighting.name.clone()],
        }
    }

    fn undeclared(&self, separator: &str) -> Vec<String> {
        self.uncertain
            .iter()
            .map(|path| path.join(separator))
            .collect()
    }

    fn unseen(&self, separator: &str) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.uncertain.is_empty() {
            let names = self.undeclared(separator);
            sentences.push(format!("No longer declared, but perhaps inherited from another package or made at run time: {}", examples(names)));
        }
        let unread: BTreeSet<String> = self
            .offers
            .into_iter()
            .flat_map(|offer| offer.unread.clone())
            .collect();
        if !unread.is_empty() {
            sentences.push(format!(
                "Could not be read or parsed: {}",
                examples(Vec::from_iter(unread))
            ));
        }
        if self.names_left == 0 {
            sentences.push(format!(
                "The comparison stopped after {}",
                counted(MOST_NAMES, "name")
            ));
        }
        let mut said = HashSet::default();
        sentences.extend(
            self.offers
                .into_iter()
                .filter_map(|offer| offer.caveat.clone())
                .filter(|caveat| said.insert(caveat.clone())),
        );
        sentences
    }
}

fn root_cost(path: &[String]) -> usize {
    NAME_COST * path.iter().flat_map(|name| name.split('/')).count()
}

fn step_cost(owner: &ApiItem, found: NameLookup) -> usize {
    match found {
        NameLookup::Found { named, meant }
            if named != meant && owner.kind == DeclaredKind::Class =>
        {
            NAME_COST + HELD_COST
        }
        NameLookup::Found { named, meant } if named != meant => NAME_COST + ALIAS_COST,
        _ => NAME_COST,
    }
}

fn doubtful(old: &Namespaces, id: ItemId) -> ApiChange {
    let detail = "no longer declared; it may be gone, or inherited or made at run time";
    ApiChange {
        is_doubtful: true,
        place: old[id].place,
        ..ApiChange::new(ChangeKind::Changed, String::new(), detail)
    }
}

fn examples(all: Vec<String>) -> String {
    let first: Vec<String> = all
        .iter()
        .take(MOST_EXAMPLES)
        .map(|name| shortened(name, 120))
        .collect();
    match all.len().saturating_sub(MOST_EXAMPLES) {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

fn one_sided(offer: &Namespaces, id: ItemId, side: Side) -> ApiChange {
    let item = &offer[id];
    let kind = if side == Side::Old {
        ChangeKind::Removed
    } else {
        ChangeKind::Added
    };
    let noun = match item.kind {
        DeclaredKind::Module | DeclaredKind::OuterModule => "module",
        DeclaredKind::Class => "type",
        DeclaredKind::Function => "function",
        _ => "name",
    };
    let mut change = ApiChange::new(kind, String::new(), noun);
    change.signatures[side] = item
        .signature
        .as_ref()
        .map(|signature| signature.text.clone());
    change.place = item.place;
    change
}

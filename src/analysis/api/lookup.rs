//! Follows aliases, globs and base classes.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::namespaces::{ItemId, NameRoute, Namespaces};
use crate::code::syntax::{DeclaredKind, Visible};

/// Aliases and globs can make rings, and chains of any length.
const MOST_STEPS: usize = 2000;
const MOST_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameLookup {
    /// The name's own item, and what that stands for. They are the same where it leads out of the package.
    Found {
        named: ItemId,
        meant: ItemId,
    },
    /// It may come from something that was not seen.
    Uncertain,
    Missing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ownership {
    Own,
    Inherited,
}

/// One question, with what it has tried.
pub struct NameSearch<'a> {
    all: &'a Namespaces,
    asking: Vec<(ItemId, &'a str)>,
    steps: usize,
}

impl Namespaces {
    pub fn search(&self) -> NameSearch<'_> {
        NameSearch {
            all: self,
            asking: Vec::new(),
            steps: 0,
        }
    }

    /// Its public names, whether or not they lead anywhere.
    pub fn public_names(&self, owner: ItemId) -> BTreeMap<&str, Ownership> {
        let mut names = BTreeMap::new();
        let mut seen = HashSet::from_iter([owner]);
        let mut waiting = vec![(owner, Ownership::Own)];
        while let Some((id, ownership)) = waiting.pop() {
            let item = &self[id];
            for (name, &member) in item.members.iter().chain(&item.modules) {
                if self[member].visible == Visible::Public {
                    names.entry(name.as_str()).or_insert(ownership);
                }
            }
            let globs = item
                .globs
                .iter()
                .filter(|(_, visible)| *visible == Visible::Public)
                .map(|(route, _)| (route, ownership));
            for (route, ownership) in
                globs.chain(item.bases.iter().map(|route| (route, Ownership::Inherited)))
            {
                waiting.extend(
                    self.search()
                        .follow(route)
                        .filter(|&next| seen.insert(next))
                        .map(|next| (next, ownership)),
                );
            }
        }
        names
    }
}

impl<'a> NameSearch<'a> {
    /// Among the names that are at least this `visible`.
    pub fn find(&mut self, owner: ItemId, name: &'a str, visible: Visible) -> NameLookup {
        if self.asking.contains(&(owner, name)) {
            return self.all[owner]
                .modules
                .get(name)
                .map_or(NameLookup::Missing, |&id| NameLookup::Found {
                    named: id,
                    meant: id,
                });
        }
        self.steps += 1;
        if self.steps > MOST_STEPS || self.asking.len() == MOST_DEPTH {
            return NameLookup::Uncertain;
        }
        self.asking.push((owner, name));
        let outcome = self.find_anew(owner, name, visible);
        self.asking.pop();
        outcome
    }

    fn find_anew(&mut self, owner: ItemId, name: &'a str, visible: Visible) -> NameLookup {
        let all = self.all;
        let item = &all[owner];
        let macro_name = format!("{name}!");
        let candidates = [
            item.members.get(name),
            item.modules.get(name),
            item.members.get(&macro_name),
        ];
        // One without a place only says that there is such a name, so whatever else has it comes first.
        let (placed, hinted): (Vec<ItemId>, Vec<ItemId>) = candidates
            .into_iter()
            .flatten()
            .filter(|&&id| all[id].visible >= visible)
            .partition(|&&id| all[id].is_declared());
        if let Some(&named) = placed.first() {
            let meant = all[named]
                .route
                .as_ref()
                .and_then(|route| self.follow(route))
                .unwrap_or(named);
            return NameLookup::Found { named, meant };
        }
        // Nothing is known of what lies in another package, or of a value without a type.
        let is_opaque =
            matches!(item.kind, DeclaredKind::Alias | DeclaredKind::Value) && item.bases.is_empty();
        let mut is_uncertain = item.is_open || is_opaque;
        let globs = item
            .globs
            .iter()
            .filter(|(_, own)| *own >= visible)
            .map(|(route, _)| route);
        for route in globs.chain(&item.bases) {
            match self.follow(route).map_or(NameLookup::Uncertain, |source| {
                self.find(source, name, visible)
            }) {
                NameLookup::Missing => {}
                NameLookup::Uncertain => is_uncertain = true,
                found => return found,
            }
        }
        match hinted.first() {
            Some(&id) => NameLookup::Found {
                named: id,
                meant: id,
            },
            None if is_uncertain => NameLookup::Uncertain,
            None => NameLookup::Missing,
        }
    }

    /// `None` if it leads out of the package, or nowhere.
    pub fn follow(&mut self, route: &'a NameRoute) -> Option<ItemId> {
        let Some((first, rest)) = route.names.split_first() else {
            return route.starts.first().copied();
        };
        let mut at = route
            .starts
            .iter()
            .find_map(|&start| self.step(start, first, !rest.is_empty()))?;
        for (position, name) in rest.iter().enumerate() {
            at = self.step(at, name, position + 1 < rest.len())?;
        }
        (self.all[at].kind != DeclaredKind::Alias && self.all[at].is_declared()).then_some(at)
    }

    fn step(&mut self, owner: ItemId, name: &'a str, is_prefix: bool) -> Option<ItemId> {
        if let Some(&module) = self.all[owner].modules.get(name).filter(|_| is_prefix) {
            return Some(module);
        }
        match self.find(owner, name, Visible::Inside) {
            NameLookup::Found { meant, .. } => Some(meant),
            NameLookup::Uncertain | NameLookup::Missing => None,
        }
    }
}

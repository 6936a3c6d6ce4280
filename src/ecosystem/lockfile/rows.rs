//! Turns pairs of entries into bumps: one for each old and new release, with all that their entries change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::bump::{Bump, Succession};
use super::drift;
use super::fields::{Consequence, FieldChange};
use super::graph::LockGraph;
use super::locked::{Locked, Supplier};
use super::marker::Marker;
use super::pairing::Replacement;
use super::reading::Dependent;
use super::tree::nested_key;
use super::versions::{Lineage, ReleaseId};
use crate::base::side::Pair;

struct RowMaker<'g, 'a> {
    graphs: Pair<&'g LockGraph<'a>>,
    /// The new releases that take the place of each old one. One that stays is among its own.
    successors: BTreeMap<&'g ReleaseId<'a>, BTreeSet<&'g ReleaseId<'a>>>,
    /// How many releases the new file has of each package.
    release_counts: BTreeMap<&'g Lineage, usize>,
}

pub fn bumps<'a>(graphs: Pair<&LockGraph<'a>>, replacements: &[Replacement<'_>]) -> Vec<Bump> {
    let maker = RowMaker::new(graphs, replacements);
    let mut bumps: Vec<Bump> = Vec::new();
    let mut positions = HashMap::new();
    for bump in replacements.iter().filter_map(|it| maker.bump(it)) {
        match *positions.entry(bump.locked.clone()).or_insert(bumps.len()) {
            known if known < bumps.len() => bumps[known].take_in(bump),
            _ => bumps.push(bump),
        }
    }
    for (id, copies) in &graphs.old.releases {
        if !maker.successors.contains_key(id) {
            let old = graphs.old.locked(copies[0]);
            bumps.extend(Bump::new(Some(old), None, Succession::Replaced));
        }
    }
    bumps
}

impl<'g, 'a> RowMaker<'g, 'a> {
    fn new(graphs: Pair<&'g LockGraph<'a>>, replacements: &[Replacement<'_>]) -> Self {
        let mut successors: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let mut release_counts = BTreeMap::new();
        for id in graphs.new.releases.keys() {
            *release_counts.entry(&id.lineage).or_default() += 1;
            successors.entry(id).or_default().insert(id);
        }
        for replacement in replacements {
            if let Some(old) = replacement.old {
                let of_old = successors.entry(&graphs.old.ids[old]).or_default();
                of_old.insert(&graphs.new.ids[replacement.new]);
            }
        }
        RowMaker {
            graphs,
            successors,
            release_counts,
        }
    }

    /// `None` if it installs nothing that the old entry did not.
    fn bump(&self, replacement: &Replacement<'_>) -> Option<Bump> {
        let graphs = self.graphs;
        let new = graphs.new.entry(replacement.new);
        let is_same_release = |old: usize| graphs.old.ids[old] == graphs.new.ids[replacement.new];
        // What was only a constraint has never been installed.
        let old_position = replacement.old.filter(|&old| {
            !is_same_release(old)
                || !graphs.old.locked(old).is_constraint
                || new.locked.is_constraint
        });
        let old = old_position.map(|old| graphs.old.entry(old));

        let mut changes = new.fields.changes_since(old.map(|old| &old.fields));
        if !changes.is_empty() && self.loses_its_pin(&new.locked) {
            for change in &mut changes {
                change.consequence = change.consequence.max(Consequence::Widens);
            }
        }
        let is_harmless = |change: &FieldChange| change.consequence == Consequence::Harmless;
        if let Some(old) = old.filter(|_| old_position.is_some_and(is_same_release))
            && changes.iter().all(is_harmless)
            && !drift::matters(Pair::new(&old.locked, &new.locked))
        {
            return None;
        }
        changes.extend(self.choices_of_version(old_position, replacement.new));
        changes.extend(self.user(replacement));
        let succession = old_position.map_or(Succession::Replaced, |old| {
            self.succession(Pair::new(old, replacement.new))
        });
        let mut bump = Bump::new(old.map(|old| &old.locked), Some(&new.locked), succession)?;
        bump.changes.extend(changes);
        bump.fields.insert(new.fields.clone());
        Some(bump)
    }

    /// Whether an open file pins the package in fewer environments than before, so that some may get any version.
    fn loses_its_pin(&self, locked: &Locked) -> bool {
        if !self.graphs.new.file.is_open {
            return false;
        }
        let name = locked.ecosystem.normal_name(&locked.name);
        let pinned = self.graphs.map(|graph| {
            let own = graph.edges.get(&Dependent::Project(String::new()));
            let edges = own
                .and_then(|own| own.get(name.as_str()))
                .into_iter()
                .flatten();
            edges
                .map(|edge| &edge.marker)
                .try_fold(Marker::NEVER, |all, it| all.or(it))
        });
        pinned.both().is_none_or(|it| !it.old.implies(&it.new))
    }

    fn succession(&self, pair: Pair<usize>) -> Succession {
        let ids = Pair::from_fn(|side| &self.graphs[side].ids[pair[side]]);
        if ids.old == ids.new || ids.old.lineage != ids.new.lineage || !self.graphs.new.has(ids.old)
        {
            Succession::Replaced
        } else if self.graphs.old.has(ids.new) {
            Succession::Switched
        } else {
            Succession::Beside
        }
    }

    /// Who makes the move, unless all users of the old release do.
    fn user(&self, replacement: &Replacement<'_>) -> Option<FieldChange> {
        let old = &self.graphs.old.ids[replacement.old?];
        if self.successors[old].len() == 1 || *old == self.graphs.new.ids[replacement.new] {
            return None;
        }
        let user = match replacement.user? {
            Dependent::Project(part) if part.is_empty() => "the project",
            Dependent::Project(part) => part,
            Dependent::Entry(entry) => &self.graphs.new.locked(*entry).name,
        };
        let change = FieldChange::stating("used by".into(), user.into(), Consequence::Harmless);
        Some(change)
    }

    /// What a new dependency leads to, where the file has a choice. No pair tells that.
    fn choices_of_version(&self, old: Option<usize>, new: usize) -> Vec<FieldChange> {
        let graph = self.graphs.new;
        let before = old.and_then(|old| self.graphs.old.edges.get(&Dependent::Entry(old)));
        let mut choices = Vec::new();
        for (name, edges) in graph
            .edges
            .get(&Dependent::Entry(new))
            .into_iter()
            .flatten()
        {
            if before.is_some_and(|before| before.contains_key(name)) {
                continue;
            }
            for edge in edges {
                let target = graph.locked(edge.target);
                if self.release_counts[&graph.ids[edge.target].lineage] > 1
                    || target.ecosystem.normal_name(&target.name) != *name
                {
                    let key = nested_key("gets", name);
                    let text = release_text(target);
                    choices.push(FieldChange::stating(key, text, Consequence::Harmless));
                }
            }
        }
        choices
    }
}

fn release_text(locked: &Locked) -> String {
    let place = locked.place.as_deref();
    let place = place.filter(|_| locked.supplier != Supplier::Registry);
    format!("{} {}", locked.name, place.unwrap_or(&locked.version))
}

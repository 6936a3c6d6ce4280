//! All that two lockfiles disagree on: the bumps, and whatever else differs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::bump::{Bump, Pins, Succession};
use super::differences::{self, Difference};
use super::fields::{Consequence, FieldChange};
use super::graph::LockGraph;
use super::locked::{Locked, Supplier};
use super::needs::Standings;
use super::reading::{Lockfile, Passage};
use super::resolutions::Resolutions;
use super::tree::nested_key;
use super::versions::ReleaseId;
use super::{pairing, rows};
use crate::base::side::Pair;

#[derive(Default)]
pub struct LockChange {
    /// In order of name.
    pub bumps: Vec<Bump>,
    /// What differs besides, and cannot install anything new: ranges, licences, the project's own version.
    pub others: Vec<Difference>,
}

impl LockChange {
    pub fn between(lockfiles: Pair<&Lockfile>) -> Self {
        let graphs = lockfiles.map(LockGraph::of);
        let paired = pairing::pair(graphs.as_ref());
        let mut bumps = rows::bumps(graphs.as_ref(), &paired.replacements);
        let others = differences::between(unexplained(graphs.as_ref(), &bumps));

        let standings = lockfiles.map(|lockfile| lockfile.needs.standings());
        let resolutions = Arc::new(lockfiles.map(Resolutions::of));
        for bump in &mut bumps {
            bump.resolutions.push(Arc::clone(&resolutions));
            let sides = Pair::from_fn(|side| Some(standings[side].of(bump.sides()[side]?)));
            bump.standing = sides.newest().unwrap_or_default();
        }
        bumps.sort_by_cached_key(|bump| {
            let version = |locked: &Locked| bump.ecosystem.version(&locked.version);
            let versions = bump.sides().map(|locked| locked.map(version));
            let name = bump.ecosystem.normal_name(&bump.name);
            (name, versions.clone().newest(), versions.old)
        });
        move_widenings_to_their_causes(&mut bumps);
        if lockfiles.new.is_open {
            let disowned = disowned_pins(&bumps, lockfiles, standings.as_ref());
            bumps.extend(disowned);
            note_pins(&mut bumps, lockfiles);
        }
        let mut change = LockChange { bumps, others };
        if !paired.is_complete {
            let cause = "its dependencies are too tangled to tell who gets which version";
            change.add_unread(lockfiles.new, "the lockfile", cause);
        }
        change
    }

    /// Adds a row that needs an approval, for what cannot be reviewed of a lockfile as a whole.
    pub fn add_unread(&mut self, lockfile: &Lockfile, name: &str, cause: &str) {
        let named = lockfile.ecosystem().map(|it| Locked::new(it, name, ""));
        let unread = named.map(|it| it.supplied_by(Supplier::Include, cause));
        self.bumps
            .extend(Bump::new(None, unread.as_ref(), Succession::Replaced));
    }

    /// The changes of several lockfiles, each with its path. A bump that they share is there once.
    pub fn joined(changes: Vec<(String, LockChange)>) -> Self {
        let mut all = LockChange::default();
        let mut positions = HashMap::new();
        for (path, change) in changes {
            for bump in change.bumps {
                let position = *positions.entry(bump.identity()).or_insert(all.bumps.len());
                if position == all.bumps.len() {
                    all.bumps.push(bump);
                } else {
                    all.bumps[position].take_in(bump);
                }
                all.bumps[position].lockfiles.push(path.clone());
            }
            all.others
                .extend(change.others.into_iter().map(|other| Difference {
                    key: nested_key(&path, &other.key),
                    ..other
                }));
        }
        all.bumps.sort_by(|one, other| one.name.cmp(&other.name));
        all
    }

    /// Whether the two files mean the same.
    pub fn is_empty(&self) -> bool {
        self.bumps.is_empty() && self.others.is_empty()
    }
}

/// The passages of which no bump tells: all but those of releases that come, go, or change where they stand.
fn unexplained<'a>(graphs: Pair<&LockGraph<'a>>, bumps: &[Bump]) -> Pair<Vec<&'a Passage>> {
    let altered: BTreeSet<ReleaseId<'_>> = bumps
        .iter()
        .filter(|bump| bump.is_in_place())
        .filter_map(|bump| Some(ReleaseId::of(bump.sides().new?)))
        .collect();
    Pair::from_fn(|side| {
        let graph = graphs[side];
        let staying = graph
            .ids
            .iter()
            .zip(&graph.file.entries)
            .filter(|(id, _)| graphs[side.other()].has(id) && !altered.contains(id));
        let passages = staying.flat_map(|(_, entry)| &entry.passages);
        graph.file.rest.iter().chain(passages).collect()
    })
}

/// When a bump starts to need a package that only tests needed, that package's entry changes too. This is a part of
/// the bump, and is shown and approved with it.
fn move_widenings_to_their_causes(bumps: &mut Vec<Bump>) {
    let mut causes: HashMap<String, usize> = HashMap::new();
    for (position, bump) in bumps.iter().enumerate() {
        if bump.is_reviewable() && !bump.is_in_place() {
            causes.entry(bump.name.clone()).or_insert(position);
        }
    }
    let mut effects: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, bump) in bumps.iter().enumerate() {
        if bump.only_widens() {
            for user in bump.standing.needed_by.iter().chain([&bump.name]) {
                effects.entry(user).or_default().push(position);
            }
        }
    }
    let mut waiting: Vec<(&str, usize)> = causes.iter().map(|(name, &at)| (&**name, at)).collect();
    waiting.sort_unstable();
    let mut moves: HashMap<usize, usize> = HashMap::new();
    while let Some((user, cause)) = waiting.pop() {
        for effect in effects.remove(user).unwrap_or_default() {
            moves.entry(effect).or_insert(cause);
            waiting.push((&bumps[effect].name, cause));
        }
    }
    for (&effect, &cause) in &moves {
        let changes = bumps[effect].changes_under_its_name();
        bumps[cause].changes.extend(changes);
    }
    let mut positions = 0..;
    bumps.retain(|_| positions.next().is_some_and(|at| !moves.contains_key(&at)));
}

/// The `# via` comments decide whether a pin may later go without an approval. So a comment may only stop naming a
/// package that is bumped or goes.
fn disowned_pins(
    bumps: &[Bump],
    lockfiles: Pair<&Lockfile>,
    standings: Pair<&Standings<'_>>,
) -> Vec<Bump> {
    let moved: HashSet<String> = bumps
        .iter()
        .filter(|bump| !bump.is_in_place())
        .map(|bump| bump.ecosystem.normal_name(&bump.name))
        .collect();
    let disowned = |locked: &Locked| {
        let users = standings.map(|standings| {
            let users = standings.of(locked).needed_by.into_iter();
            BTreeSet::from_iter(users.map(|user| locked.ecosystem.normal_name(&user)))
        });
        let mut lost = users.old.difference(&users.new);
        let user = lost.find(|user| !moved.contains(*user))?;
        let mut bump = Bump::new(Some(locked), Some(locked), Succession::Replaced)?;
        let text = format!("no longer names {user}, which did not change");
        let change = FieldChange::stating("# via".into(), text, Consequence::Unknown);
        bump.changes.insert(change);
        Some(bump)
    };
    let entries = lockfiles.new.entries.iter();
    entries
        .filter(|_| lockfiles.new.needs.has_all_direct)
        .filter_map(|entry| disowned(&entry.locked))
        .collect()
}

/// In an open file, a package that loses its pin is still installed, in any version, if another requires it. That is
/// checked against the archives of those that are bumped. Of the others it is not known.
fn note_pins(bumps: &mut [Bump], lockfiles: Pair<&Lockfile>) {
    let name = |locked: &Locked| locked.ecosystem.normal_name(&locked.name);
    let pins: Arc<Pins> = Arc::new(lockfiles.map(|lockfile| {
        let all = lockfile.entries.iter().map(|entry| &entry.locked);
        all.filter(|locked| locked.is_package()).map(name).collect()
    }));
    let bumped: HashSet<String> = bumps
        .iter()
        .filter(|bump| bump.is_reviewable())
        .map(|bump| bump.ecosystem.normal_name(&bump.name))
        .collect();
    let unread: HashSet<&String> = pins
        .new
        .iter()
        .filter(|name| !bumped.contains(*name))
        .collect();
    for bump in bumps {
        bump.pins = Some(Arc::clone(&pins));
        let (Some(old), None) = (bump.published().old, bump.sides().new) else {
            continue;
        };
        let is_unread = |user: &String| unread.contains(&old.ecosystem.normal_name(user));
        let may_be_required = if lockfiles.old.needs.has_all_direct {
            bump.standing.needed_by.iter().any(is_unread)
        } else {
            !unread.is_empty()
        };
        if may_be_required {
            let text = "any version is installed if another package requires it";
            let change =
                FieldChange::stating("not pinned".into(), text.into(), Consequence::Unknown);
            bump.changes.insert(change);
        }
    }
}

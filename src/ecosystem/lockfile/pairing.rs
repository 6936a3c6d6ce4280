//! Pairs the old and new entries of one package. It takes about linear time, however many there are.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::bump::{Bump, Succession};
use super::drift;
use super::locked::{Locked, Supplier};
use super::reading::LockEntry;
use crate::base::side::{Pair, Side};
use crate::ecosystem::Version;

/// Versions count as close by this many of their first numbers at most.
const MOST_SHARED: usize = 3;

/// Entries with the same identity are one release, even where their hashes differ.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReleaseId<'a> {
    version: Version,
    supplier: Supplier,
    place: Option<&'a str>,
}

impl<'a> ReleaseId<'a> {
    fn of(locked: &'a Locked) -> Self {
        ReleaseId {
            version: locked.ecosystem.version(&locked.version),
            supplier: locked.supplier,
            place: locked.place.as_deref(),
        }
    }
}

/// The different entries of one package, the oldest first, by what the other side has of them.
#[derive(Default)]
struct Sorted<'a> {
    gone: Vec<&'a Locked>,
    arrived: Vec<&'a Locked>,
    /// The old entries of the releases that both sides have.
    staying: Vec<&'a Locked>,
    /// Releases that both sides have, but describe differently.
    drifted: Vec<Pair<&'a Locked>>,
    /// Releases that were only constraints, and are now asked for.
    required: Vec<&'a Locked>,
}

pub struct Paired<'a> {
    pub bumps: Vec<Bump>,
    /// The entries that are on one side only. Their bumps say all that is to be said of them.
    pub one_sided: Pair<HashSet<&'a Locked>>,
}

pub fn pair<'a>(entries: Pair<&[&'a LockEntry]>) -> Paired<'a> {
    let Sorted {
        mut gone,
        mut arrived,
        staying,
        drifted,
        required,
    } = sort(entries);
    let one_sided: Pair<HashSet<&Locked>> =
        Pair::new(&gone, &arrived).map(|side| side.iter().copied().collect());
    let replaceable = Nearest::among(&gone);

    let mut bumps: Vec<Bump> = required
        .into_iter()
        .filter_map(|new| Bump::new(None, Some(new), Succession::Replaced))
        .collect();
    for Pair { old, new } in drifted
        .into_iter()
        .chain(take_closest(&mut gone, &mut arrived))
    {
        bumps.extend(Bump::new(Some(old), Some(new), Succession::Replaced));
    }
    // One more version of a package that is in use is best read against the nearest one.
    let staying = Nearest::among(&staying);
    for new in arrived {
        bumps.extend(match staying.to(new) {
            Some(old) => Bump::new(Some(old), Some(new), Succession::Beside),
            None => Bump::new(replaceable.to(new), Some(new), Succession::Replaced),
        });
    }
    bumps.extend(
        gone.into_iter()
            .filter_map(|old| Bump::new(Some(old), None, Succession::Replaced)),
    );
    for Pair { old, new } in switched(entries, &bumps, &one_sided.old) {
        bumps.extend(Bump::new(Some(old), Some(new), Succession::Switched));
    }
    bumps.sort_by_cached_key(|bump| {
        bump.sides()
            .newest()
            .map(|locked| locked.ecosystem.version(&locked.version))
    });
    Paired { bumps, one_sided }
}

fn sort<'a>(entries: Pair<&[&'a LockEntry]>) -> Sorted<'a> {
    let mut releases: BTreeMap<ReleaseId<'_>, Pair<Vec<&Locked>>> = BTreeMap::new();
    let mut seen: Pair<HashSet<&Locked>> = Pair::default();
    for side in Side::BOTH {
        for locked in entries[side].iter().map(|entry| &entry.locked) {
            if seen[side].insert(locked) {
                releases.entry(ReleaseId::of(locked)).or_default()[side].push(locked);
            }
        }
    }
    let mut sorted = Sorted::default();
    for Pair {
        old: olds,
        new: news,
    } in releases.into_values()
    {
        match olds.first() {
            None => sorted.arrived.extend(news),
            Some(_) if news.is_empty() => sorted.gone.extend(olds),
            Some(&old) => {
                sorted.staying.push(old);
                if old.is_constraint {
                    sorted
                        .required
                        .extend(news.iter().find(|new| !new.is_constraint));
                }
                // A file that was not read is never known to be the same.
                let is_drifted = |new: &&Locked| {
                    new.supplier == Supplier::Include
                        || new.unread_file().is_some()
                        || (!seen.old.contains(new) && drift::matters(Pair::new(old, new)))
                };
                sorted.drifted.extend(
                    news.into_iter()
                        .filter(is_drifted)
                        .map(|new| Pair::new(old, new)),
                );
            }
        }
    }
    sorted
}

/// The first `count` numbers of its version, if it has as many.
fn leading(locked: &Locked, count: usize) -> Option<Vec<&str>> {
    let numbers: Vec<&str> = locked.version.split('.').take(count).collect();
    (numbers.len() == count).then_some(numbers)
}

/// Those from the same supplier first, then the closest versions, and among equals the newest with the newest.
fn take_closest<'a>(
    gone: &mut Vec<&'a Locked>,
    arrived: &mut Vec<&'a Locked>,
) -> Vec<Pair<&'a Locked>> {
    let mut pairs = Vec::new();
    for by_supplier in [true, false] {
        for shared in (0..=MOST_SHARED).rev() {
            let key = |locked: &'a Locked| {
                Some((
                    by_supplier.then_some(locked.supplier),
                    leading(locked, shared)?,
                ))
            };
            let mut waiting: HashMap<_, Vec<&Locked>> = HashMap::new();
            for (key, old) in gone.iter().filter_map(|&old| Some((key(old)?, old))) {
                waiting.entry(key).or_default().push(old);
            }
            let partner =
                |&new: &&'a Locked| Some(Pair::new(waiting.get_mut(&key(new)?)?.pop()?, new));
            let found: Vec<Pair<&Locked>> = arrived.iter().rev().filter_map(partner).collect();
            let taken: HashSet<&Locked> = found.iter().copied().flatten().collect();
            gone.retain(|old| !taken.contains(old));
            arrived.retain(|new| !taken.contains(new));
            pairs.extend(found);
        }
    }
    pairs
}

/// The newest registry entry for each start of a version.
struct Nearest<'a>(HashMap<Vec<&'a str>, &'a Locked>);

impl<'a> Nearest<'a> {
    fn among(oldest_first: &[&'a Locked]) -> Self {
        let published = oldest_first
            .iter()
            .filter(|locked| locked.supplier == Supplier::Registry);
        let starts = |&locked: &&'a Locked| {
            (0..=MOST_SHARED).filter_map(move |count| Some((leading(locked, count)?, locked)))
        };
        Nearest(published.flat_map(starts).collect())
    }

    fn to(&self, new: &'a Locked) -> Option<&'a Locked> {
        (0..=MOST_SHARED)
            .rev()
            .find_map(|count| self.0.get(&leading(new, count)?).copied())
    }
}

/// Where a use went from one entry that stays to another that no bump shows yet.
fn switched<'a>(
    entries: Pair<&[&'a LockEntry]>,
    bumps: &[Bump],
    gone: &HashSet<&Locked>,
) -> Vec<Pair<&'a Locked>> {
    let uses = |side: Side| {
        entries[side]
            .iter()
            .flat_map(|entry| entry.uses.iter().map(|used| (used, &entry.locked)))
    };
    let before: HashMap<&String, &Locked> = uses(Side::Old).collect();
    let mut shown: HashSet<&Locked> = bumps
        .iter()
        .filter_map(|bump| bump.locked.new.as_ref())
        .collect();
    let mut pairs = Vec::new();
    for (used, new) in uses(Side::New) {
        let Some(&old) = before.get(used).filter(|old| !gone.contains(**old)) else {
            continue;
        };
        let differs =
            ReleaseId::of(old) != ReleaseId::of(new) || drift::matters(Pair::new(old, new));
        if differs && shown.insert(new) {
            pairs.push(Pair::new(old, new));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ecosystem::Ecosystem;

    fn paired(old: &[&str], new: &[&str]) -> Vec<String> {
        let npm = Ecosystem::of_prefix("npm").unwrap();
        let entry = |version: &&str| LockEntry {
            locked: Locked::new(npm, "x", version),
            uses: Vec::new(),
            passages: Vec::new(),
        };
        let entries =
            Pair::new(old, new).map(|versions| versions.iter().map(entry).collect::<Vec<_>>());
        let entries = entries.as_ref().map(Vec::from_iter);
        let describe = |bump: &Bump| {
            let Pair { old, new } = bump
                .sides()
                .map(|locked| locked.map_or("none", |locked| &locked.version));
            format!("{old} {new} {:?}", bump.succession)
        };
        pair(entries.as_ref().map(Vec::as_slice))
            .bumps
            .iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn several_versions_pair_with_their_nearest() {
        assert_eq!(
            paired(&["1.0.0", "2.0.0"], &["2.1.0", "1.5.0"]),
            ["1.0.0 1.5.0 Replaced", "2.0.0 2.1.0 Replaced"]
        );
        assert_eq!(
            paired(&["1.0.0", "2.0.0"], &["1.0.0", "3.0.0"]),
            ["2.0.0 3.0.0 Replaced"]
        );
        assert_eq!(
            paired(&["0.3.1", "0.4.0"], &["0.3.2"]),
            ["0.3.1 0.3.2 Replaced", "0.4.0 none Replaced"]
        );
        assert_eq!(
            paired(&["1.0.0"], &["1.0.0", "2.0.0"]),
            ["1.0.0 2.0.0 Beside"]
        );
        assert_eq!(
            paired(&["1.0.0"], &["1.1.0", "2.0.0"]),
            ["1.0.0 1.1.0 Replaced", "1.0.0 2.0.0 Replaced"]
        );
        assert_eq!(paired(&[], &["1.0.0", "1.0.0"]), ["none 1.0.0 Replaced"]);
    }
}

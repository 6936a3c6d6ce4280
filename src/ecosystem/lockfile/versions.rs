//! Which entries are one release, and which versions are nearest. It takes about linear time, however many there are.

use std::collections::{HashMap, HashSet};

use super::locked::{Locked, Supplier};
use crate::base::side::Pair;
use crate::ecosystem::Version;

/// Versions count as close by this many of their first numbers at most.
const MOST_SHARED: usize = 3;

/// Only entries that agree in all of this are versions of one package.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lineage {
    name: String,
    ecosystem: &'static str,
    /// Set for what stands beside a package and never in its place.
    pub companion: Option<Supplier>,
}

/// Entries with the same identity are one release, even where their hashes differ.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReleaseId<'a> {
    pub lineage: Lineage,
    version: Version,
    supplier: Supplier,
    place: Option<&'a str>,
}

impl<'a> ReleaseId<'a> {
    pub fn of(locked: &'a Locked) -> Self {
        let is_companion = locked.supplier == Supplier::Bundled || !locked.is_package();
        ReleaseId {
            lineage: Lineage {
                name: locked.ecosystem.normal_name(&locked.name),
                ecosystem: locked.ecosystem.prefix(),
                companion: is_companion.then_some(locked.supplier),
            },
            version: locked.ecosystem.version(&locked.version),
            supplier: locked.supplier,
            place: locked.place.as_deref(),
        }
    }
}

/// An entry, with its position in its lockfile.
pub type Numbered<'a> = (usize, &'a Locked);

/// The first `count` numbers of its version, if it has as many.
fn leading(locked: &Locked, count: usize) -> Option<Vec<&str>> {
    let numbers: Vec<&str> = locked.version.split('.').take(count).collect();
    (numbers.len() == count).then_some(numbers)
}

/// Pairs those from the same supplier first, then the closest versions, and among equals the newest with the newest.
/// Both lists have the oldest first, and keep what is left over.
pub fn take_closest<'a>(
    gone: &mut Vec<Numbered<'a>>,
    arrived: &mut Vec<Numbered<'a>>,
) -> Vec<Pair<usize>> {
    let mut pairs = Vec::new();
    for by_supplier in [true, false] {
        for shared in (0..=MOST_SHARED).rev() {
            let key = |locked: &'a Locked| {
                Some((
                    by_supplier.then_some(locked.supplier),
                    leading(locked, shared)?,
                ))
            };
            let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
            for (key, old) in gone.iter().filter_map(|&(old, it)| Some((key(it)?, old))) {
                waiting.entry(key).or_default().push(old);
            }
            let partner = |&(new, locked): &Numbered<'a>| {
                Some(Pair::new(waiting.get_mut(&key(locked)?)?.pop()?, new))
            };
            let found: Vec<Pair<usize>> = arrived.iter().rev().filter_map(partner).collect();
            let taken: Pair<HashSet<usize>> =
                Pair::from_fn(|side| found.iter().map(|pair| pair[side]).collect());
            gone.retain(|(old, _)| !taken.old.contains(old));
            arrived.retain(|(new, _)| !taken.new.contains(new));
            pairs.extend(found);
        }
    }
    pairs
}

/// The newest registry entry for each start of a version.
pub struct Nearest<'a>(HashMap<Vec<&'a str>, usize>);

impl<'a> Nearest<'a> {
    pub fn among(oldest_first: &[Numbered<'a>]) -> Self {
        let published = oldest_first
            .iter()
            .filter(|(_, locked)| locked.supplier == Supplier::Registry);
        let starts = |&(position, locked): &Numbered<'a>| {
            (0..=MOST_SHARED).filter_map(move |count| Some((leading(locked, count)?, position)))
        };
        Nearest(published.flat_map(starts).collect())
    }

    pub fn to(&self, new: &'a Locked) -> Option<usize> {
        (0..=MOST_SHARED)
            .rev()
            .find_map(|count| self.0.get(&leading(new, count)?).copied())
    }
}

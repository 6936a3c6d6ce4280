//! Finds the deleted file that an added file came from, without comparing each with every other.

mod clues;
mod empty;
mod pieces;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

pub use empty::take_empty;

use self::clues::Clues;
use self::pieces::FilePieces;
use super::unpaired::{Unpaired, take, take_matching};
use crate::archive::{Digest, Entry, Mode};
use crate::base::path::EntryPath;
use crate::base::sequence::shared_start;
use crate::base::side::Pair;

/// Counts of a path's last components. Files that keep more of them are the likelier pair.
const ENDINGS: [usize; 3] = [3, 2, 1];
/// Git's default for a rename.
const LEAST_PERCENT: u64 = 50;
/// A kept name outweighs a slightly better score: generated files are all much alike.
const PERCENT_PER_KEPT_COMPONENT: u64 = 10;

/// Identical files with equal keys are paired.
#[derive(PartialEq, Eq, Hash)]
struct IdenticalKey<'a> {
    digest: &'a Digest,
    is_link: bool,
    ending: Vec<u8>,
}

/// Sorts best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PossibleRename {
    rank: Reverse<u64>,
    at: Pair<usize>,
}

pub fn take_identical(rest: &mut Unpaired) -> Vec<Pair<Arc<Entry>>> {
    let digests = digests_of_equal_sizes(rest);
    let mut pairs = Vec::new();
    for ending in ENDINGS.into_iter().chain([0]) {
        pairs.extend(take_matching(rest, |entry| {
            if entry.size == 0 {
                return None;
            }
            Some(IdenticalKey {
                digest: digests.get(&entry.path)?,
                is_link: entry.mode == Mode::Symlink,
                ending: entry.path.ending(ending).to_vec(),
            })
        }));
    }
    pairs
}

/// Only a file whose size occurs on the other side is worth hashing.
/// One that cannot be read stays unpaired, and gives its error when it is examined.
fn digests_of_equal_sizes(rest: &Unpaired) -> HashMap<EntryPath, Digest> {
    let sizes: Pair<HashSet<u64>> = rest
        .as_ref()
        .map(|entries| entries.iter().map(|entry| entry.size).collect());
    rest.old
        .par_iter()
        .chain(&rest.new)
        .filter(|entry| sizes.old.contains(&entry.size) && sizes.new.contains(&entry.size))
        .filter_map(|entry| Some((entry.path.clone(), entry.digest().ok()?)))
        .collect()
}

pub fn take_similar(rest: &mut Unpaired) -> Vec<Pair<Arc<Entry>>> {
    if rest.old.is_empty() || rest.new.is_empty() {
        return Vec::new();
    }
    let mut possible = possible_renames(rest);
    possible.sort_unstable();
    let mut taken = rest.as_ref().map(|entries| vec![false; entries.len()]);
    let mut chosen = Vec::new();
    for PossibleRename { at, .. } in possible {
        if !taken.old[at.old] && !taken.new[at.new] {
            taken.old[at.old] = true;
            taken.new[at.new] = true;
            chosen.push(at);
        }
    }
    take(rest, &chosen)
}

fn possible_renames(rest: &Unpaired) -> Vec<PossibleRename> {
    let old_pieces: Vec<FilePieces> = rest
        .old
        .par_iter()
        .map(|entry| FilePieces::of(entry))
        .collect();
    let clues = Clues::new(&rest.old, &old_pieces);
    let origins_of = |(new, entry): (usize, &Arc<Entry>)| {
        let pieces = if clues.has_size_near(entry.size) {
            FilePieces::of(entry)
        } else {
            FilePieces::default()
        };
        let mut possible = Vec::new();
        for old in clues.candidates(&entry.path, &pieces) {
            let percent = pieces.percent_shared(&old_pieces[old]);
            if percent >= LEAST_PERCENT {
                let rank = percent + name_bonus(&rest.old[old].path, &entry.path);
                possible.push(PossibleRename {
                    rank: Reverse(rank),
                    at: Pair::new(old, new),
                });
            }
        }
        possible
    };
    rest.new
        .par_iter()
        .enumerate()
        .flat_map_iter(origins_of)
        .collect()
}

fn name_bonus(old: &EntryPath, new: &EntryPath) -> u64 {
    let kept = shared_start(old.components().rev(), new.components().rev());
    PERCENT_PER_KEPT_COMPONENT * kept.min(ENDINGS.len()) as u64
}

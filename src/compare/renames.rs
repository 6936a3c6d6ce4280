//! Finds the deleted file that an added file came from, without comparing each with every other.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::unpaired::{Unpaired, take, take_matching};
use crate::archive::{Digest, Entry, Mode};
use crate::base::limits;
use crate::base::path::EntryPath;
use crate::base::side::Pair;

/// Files that keep more of their path's ending are the likelier pair.
const ENDINGS: [usize; 3] = [3, 2, 1];
const LEAST_PERCENT: u64 = 50;

pub fn take_identical(rest: &mut Unpaired) -> Vec<Pair<Arc<Entry>>> {
    let sizes = rest.as_ref().map(|entries| {
        entries
            .iter()
            .map(|entry| entry.size)
            .collect::<HashSet<_>>()
    });
    let may_have_twin =
        |entry: &&Arc<Entry>| sizes.old.contains(&entry.size) && sizes.new.contains(&entry.size);
    let candidates = rest.old.par_iter().chain(&rest.new).filter(may_have_twin);
    let digests: HashMap<EntryPath, Digest> = candidates
        .filter_map(|entry| Some((entry.path.clone(), entry.digest().ok()?)))
        .collect();
    let mut pairs = Vec::new();
    for ending in ENDINGS.into_iter().chain([0]) {
        pairs.extend(take_matching(rest, |entry| {
            // Empty files are all identical, so only a name ties two of them.
            let digest = digests
                .get(&entry.path)
                .filter(|_| entry.size > 0 || ending > 0)?;
            Some((
                digest,
                entry.mode == Mode::Symlink,
                entry.path.ending(ending).to_vec(),
            ))
        }));
    }
    pairs
}

pub fn take_similar(rest: &mut Unpaired) -> Vec<Pair<Arc<Entry>>> {
    if rest.old.is_empty() || rest.new.is_empty() {
        return Vec::new();
    }
    let old_pieces: Vec<Pieces> = rest.old.par_iter().map(|entry| Pieces::of(entry)).collect();
    let index = Clues::new(&rest.old, &old_pieces);
    let score_candidates = |(new, entry): (usize, &Arc<Entry>)| {
        let pieces = if index.has_size_near(entry.size) {
            Pieces::of(entry)
        } else {
            Pieces::default()
        };
        let scored = index
            .candidates(entry, &pieces)
            .into_iter()
            .filter_map(|old| {
                let percent = pieces.percent_shared(&old_pieces[old]);
                let kept_ending = entry
                    .path
                    .components()
                    .rev()
                    .zip(rest.old[old].path.components().rev());
                let kept_ending = kept_ending.take_while(|(new, old)| new == old).count();
                // A kept name outweighs a slightly better score: generated files are all much alike.
                let rank = percent + 10 * kept_ending.min(ENDINGS.len()) as u64;
                (percent >= LEAST_PERCENT).then_some((Reverse(rank), Pair::new(old, new)))
            });
        scored.collect::<Vec<_>>()
    };
    let mut scored: Vec<_> = rest
        .new
        .par_iter()
        .enumerate()
        .flat_map_iter(score_candidates)
        .collect();
    scored.sort_unstable();
    let mut taken = rest.as_ref().map(|entries| vec![false; entries.len()]);
    let mut chosen = Vec::new();
    for (_, at) in scored {
        if !taken.old[at.old] && !taken.new[at.new] {
            (taken.old[at.old], taken.new[at.new]) = (true, true);
            chosen.push(at);
        }
    }
    take(rest, &chosen)
}

/// Git's measure: a file is cut at line ends and every 64 bytes, and likeness is the share of bytes in equal pieces.
#[derive(Default)]
struct Pieces {
    /// Each distinct piece's hash and total bytes, sorted.
    weights: Vec<(u32, u32)>,
    bytes: u64,
}

impl Pieces {
    fn of(entry: &Entry) -> Self {
        if entry.size > limits::RENAME_BYTES || entry.mode == Mode::Symlink {
            return Pieces::default();
        }
        let content = entry.read().unwrap_or_default();
        let hasher = foldhash::quality::FixedState::default();
        let pieces = content
            .split_inclusive(|&byte| byte == b'\n')
            .flat_map(|line| line.chunks(64));
        let weigh = |piece: &[u8]| {
            let text = piece
                .strip_suffix(b"\r\n")
                .or_else(|| piece.strip_suffix(b"\n"))
                .unwrap_or(piece);
            (hasher.hash_one(text) as u32, piece.len() as u32)
        };
        let mut weights: Vec<(u32, u32)> = pieces.map(weigh).collect();
        weights.sort_unstable();
        weights.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        weights.shrink_to_fit();
        Pieces {
            weights,
            bytes: content.len() as u64,
        }
    }

    fn percent_shared(&self, other: &Pieces) -> u64 {
        let mut others = other.weights.iter().peekable();
        let shared = self.weights.iter().filter_map(|&(hash, bytes)| {
            while others.next_if(|other| other.0 < hash).is_some() {}
            others
                .next_if(|other| other.0 == hash)
                .map(|other| u64::from(bytes.min(other.1)))
        });
        shared.sum::<u64>() * 100 / self.bytes.max(other.bytes).max(1)
    }
}

/// The deleted files, looked up by what they hold and by what they are called.
struct Clues<'a> {
    /// Piece hash and file, sorted.
    by_piece: Vec<(u32, u32)>,
    by_ending: HashMap<&'a [u8], Vec<usize>>,
    sizes: Vec<u64>,
}

impl<'a> Clues<'a> {
    fn new(entries: &'a [Arc<Entry>], pieces: &[Pieces]) -> Self {
        let mut clues = Clues {
            by_piece: Vec::new(),
            by_ending: HashMap::default(),
            sizes: Vec::new(),
        };
        for (old, (entry, pieces)) in entries.iter().zip(pieces).enumerate() {
            clues
                .by_piece
                .extend(pieces.weights.iter().map(|&(hash, _)| (hash, old as u32)));
            for ending in ENDINGS
                .into_iter()
                .filter(|&ending| ending <= entry.path.depth())
            {
                clues
                    .by_ending
                    .entry(entry.path.ending(ending))
                    .or_default()
                    .push(old);
            }
            clues.sizes.push(entry.size);
        }
        clues.by_piece.par_sort_unstable();
        clues.sizes.sort_unstable();
        clues
    }

    /// Files of very different sizes cannot be half alike, and need not be read.
    fn has_size_near(&self, size: u64) -> bool {
        let first = self.sizes.partition_point(|&old| old < size / 2);
        self.sizes.get(first).is_some_and(|&old| old / 2 <= size)
    }

    fn candidates(&self, entry: &Entry, pieces: &Pieces) -> Vec<usize> {
        let mut shared: HashMap<usize, u64> = HashMap::default();
        for &(hash, bytes) in &pieces.weights {
            let first = self.by_piece.partition_point(|&(other, _)| other < hash);
            let holders = self.by_piece[first..]
                .iter()
                .take_while(|&&(other, _)| other == hash);
            if holders.clone().nth(limits::RENAME_COMMON_PIECE).is_none() {
                holders.for_each(|&(_, old)| {
                    *shared.entry(old as usize).or_default() += u64::from(bytes)
                });
            }
        }
        let mut candidates: Vec<usize> = shared.keys().copied().collect();
        candidates.sort_unstable_by_key(|old| (Reverse(shared[old]), *old));
        candidates.truncate(limits::RENAME_CANDIDATES);
        let namesakes = ENDINGS
            .into_iter()
            .find_map(|ending| self.by_ending.get(entry.path.ending(ending)));
        candidates.extend(
            namesakes
                .into_iter()
                .flatten()
                .take(limits::RENAME_CANDIDATES),
        );
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

//! The deleted files, looked up by what they hold and by what they are called.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::ENDINGS;
use super::pieces::FilePieces;
use crate::archive::Entry;
use crate::base::limits;
use crate::base::path::EntryPath;

const BUCKET_BITS: u32 = 15;

/// A file is known by its position among the deleted ones.
#[derive(Default)]
pub struct Clues<'a> {
    /// Sorted.
    by_piece: Vec<PieceHolder>,
    /// For each value of a hash's high bits, where its pieces begin. Searching them all would miss the cache at each step.
    piece_starts: Vec<usize>,
    by_ending: HashMap<&'a [u8], Vec<usize>>,
    /// Sorted.
    sizes: Vec<u64>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PieceHolder {
    hash: u32,
    file: u32,
}

impl<'a> Clues<'a> {
    pub fn new(entries: &'a [Arc<Entry>], pieces: &[FilePieces]) -> Self {
        let mut clues = Clues::default();
        for (file, (entry, pieces)) in entries.iter().zip(pieces).enumerate() {
            let holders = pieces.weights.iter().map(|piece| PieceHolder {
                hash: piece.hash,
                file: file as u32,
            });
            clues.by_piece.extend(holders);
            for ending in ENDINGS {
                if ending <= entry.path.depth() {
                    let namesakes = clues.by_ending.entry(entry.path.ending(ending));
                    namesakes.or_default().push(file);
                }
            }
            clues.sizes.push(entry.size);
        }
        clues.by_piece.par_sort_unstable();
        clues.piece_starts = vec![0; (1 << BUCKET_BITS) + 1];
        for holder in &clues.by_piece {
            clues.piece_starts[bucket(holder.hash) + 1] += 1;
        }
        for bucket in 1..clues.piece_starts.len() {
            clues.piece_starts[bucket] += clues.piece_starts[bucket - 1];
        }
        clues.sizes.sort_unstable();
        clues
    }

    /// Files of very different sizes cannot be half alike, and need not be read.
    pub fn has_size_near(&self, size: u64) -> bool {
        let first = self.sizes.partition_point(|&old| old < size / 2);
        self.sizes.get(first).is_some_and(|&old| old / 2 <= size)
    }

    /// The few files that an added one is worth scoring against.
    pub fn candidates(&self, path: &EntryPath, pieces: &FilePieces) -> Vec<usize> {
        let mut candidates = self.sharing_most(pieces);
        candidates.extend(self.namesakes(path).iter().take(limits::RENAME_CANDIDATES));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    fn sharing_most(&self, pieces: &FilePieces) -> Vec<usize> {
        let mut shared: HashMap<usize, u64> = HashMap::default();
        for piece in &pieces.weights {
            let bucket = bucket(piece.hash);
            let near = &self.by_piece[self.piece_starts[bucket]..self.piece_starts[bucket + 1]];
            let first = near.partition_point(|holder| holder.hash < piece.hash);
            let holders = near[first..]
                .iter()
                .take_while(|holder| holder.hash == piece.hash);
            let is_common = holders.clone().nth(limits::RENAME_COMMON_PIECE).is_some();
            if !is_common {
                for holder in holders {
                    *shared.entry(holder.file as usize).or_default() += u64::from(piece.bytes);
                }
            }
        }
        let mut files: Vec<usize> = shared.keys().copied().collect();
        files.sort_unstable_by_key(|file| (Reverse(shared[file]), *file));
        files.truncate(limits::RENAME_CANDIDATES);
        files
    }

    /// Those with the longest ending in common.
    fn namesakes(&self, path: &EntryPath) -> &[usize] {
        ENDINGS
            .into_iter()
            .find_map(|ending| self.by_ending.get(path.ending(ending)))
            .map_or(&[], Vec::as_slice)
    }
}

fn bucket(hash: u32) -> usize {
    (hash >> (u32::BITS - BUCKET_BITS)) as usize
}

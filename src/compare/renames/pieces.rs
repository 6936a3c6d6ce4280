//! Git's measure of likeness: a file is cut into pieces, and likeness is the share of bytes in equal ones.

use std::hash::BuildHasher;

use bstr::ByteSlice;

use crate::archive::{Entry, Mode};
use crate::base::{limits, text};

/// Git cuts at line ends, and after this many bytes of a longer line.
const LONGEST_PIECE: usize = 64;

/// All of a file's pieces that have one hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceWeight {
    pub hash: u32,
    pub bytes: u32,
}

#[derive(Default)]
pub struct FilePieces {
    /// Sorted by hash.
    pub weights: Vec<PieceWeight>,
    bytes: u64,
}

impl FilePieces {
    /// A link, or a file that is too large or cannot be read, has none, and so is like no other.
    pub fn of(entry: &Entry) -> Self {
        if entry.size > limits::RENAME_BYTES || entry.mode == Mode::Symlink {
            return FilePieces::default();
        }
        let content = entry.share_start(entry.size).unwrap_or_default();
        let hasher = foldhash::quality::FixedState::default();
        let pieces = content
            .lines_with_terminator()
            .flat_map(|line| line.chunks(LONGEST_PIECE));
        let weigh = |piece| PieceWeight {
            hash: hasher.hash_one(text::without_line_end(piece)) as u32,
            bytes: piece.len() as u32,
        };
        let mut weights: Vec<PieceWeight> = pieces.map(weigh).collect();
        weights.sort_unstable_by_key(|weight| weight.hash);
        weights.dedup_by(|later, kept| {
            let is_same = later.hash == kept.hash;
            if is_same {
                kept.bytes += later.bytes;
            }
            is_same
        });
        weights.shrink_to_fit();
        FilePieces {
            weights,
            bytes: content.len() as u64,
        }
    }

    /// Of the larger file.
    pub fn percent_shared(&self, other: &FilePieces) -> u64 {
        let mut others = other.weights.iter().peekable();
        let mut shared = 0;
        for own in &self.weights {
            while others.next_if(|other| other.hash < own.hash).is_some() {}
            if let Some(other) = others.next_if(|other| other.hash == own.hash) {
                shared += u64::from(own.bytes.min(other.bytes));
            }
        }
        shared * 100 / self.bytes.max(other.bytes).max(1)
    }
}

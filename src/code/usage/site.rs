//! A use, tied to its line.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use smallvec::SmallVec;

use crate::base::text::Text;
use crate::code::is_minified_line;
use crate::code::program::Sign;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub sign: Sign,
    pub name: String,
    pub offset: usize,
    pub line: u32,
    /// In that line.
    pub byte: usize,
    /// A hash of its line without the white space. A minified line has none.
    pub wording: Option<u64>,
}

/// An eval or a process, with the decode or download whose result it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feed {
    pub source: Site,
    pub run: Site,
}

impl Site {
    pub const NEAR_LINES: u32 = 20;
    pub const NEAR_BYTES: usize = 2000;
    /// Minified code says more in fewer bytes.
    const NEAR_BYTES_IN_LINE: usize = 1000;
    /// Pairing each use with every one near it would take quadratic time.
    const MOST_NEIGHBOURS: usize = 16;

    pub(super) fn new(text: &Text, sign: Sign, name: String, offset: usize) -> Self {
        let line = text.line_at(offset);
        Site {
            sign,
            name,
            offset,
            line,
            byte: offset - text.offset_of(line),
            wording: wording(text.line(line)),
        }
    }

    fn is_near(&self, other: &Site) -> bool {
        let most_bytes = if self.line == other.line {
            Self::NEAR_BYTES_IN_LINE
        } else {
            Self::NEAR_BYTES
        };
        self.line.abs_diff(other.line) <= Self::NEAR_LINES
            && self.offset.abs_diff(other.offset) <= most_bytes
    }

    /// Those of `sites`, which are in order, that are near this one.
    pub fn neighbours<'a>(&self, sites: &[&'a Site]) -> impl Iterator<Item = &'a Site> {
        let first = sites.partition_point(|other| other.offset + Self::NEAR_BYTES < self.offset);
        sites[first..]
            .iter()
            .copied()
            .take_while(|other| other.offset <= self.offset + Self::NEAR_BYTES)
            .filter(|other| self.is_near(other))
            .take(Self::MOST_NEIGHBOURS)
    }
}

/// As `Site::wording`.
pub fn wording(line: &str) -> Option<u64> {
    if is_minified_line(line) {
        return None;
    }
    let mut dense: SmallVec<[u8; 256]> = SmallVec::from_slice(line.trim_ascii().as_bytes());
    dense.retain(|byte| !byte.is_ascii_whitespace());
    Some(FixedState::default().hash_one(dense))
}

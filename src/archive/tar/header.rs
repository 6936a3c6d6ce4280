//! The fields of tar headers, and of the extended headers that override them.

use std::ops::Range;

use bstr::ByteSlice;
use tar::Header;

pub const BLOCK: usize = 512;
/// The checksum is the sum of a header's bytes, with spaces in place of its own field.
const CHECKSUM_FIELD: Range<usize> = 148..156;

/// The values of a header's type field.
pub mod flag {
    pub const FILE: u8 = b'0';
    /// From before POSIX.
    pub const OLD_FILE: u8 = 0;
    pub const HARD_LINK: u8 = b'1';
    pub const SYMLINK: u8 = b'2';
    pub const FOLDER: u8 = b'5';
    pub const CONTIGUOUS_FILE: u8 = b'7';
    pub const SPARSE_FILE: u8 = b'S';
    pub const PAX: u8 = b'x';
    pub const SOLARIS_PAX: u8 = b'X';
    pub const GLOBAL_PAX: u8 = b'g';
    pub const LONG_NAME: u8 = b'L';
    pub const OLD_LONG_NAME: u8 = b'N';
    pub const LONG_LINK: u8 = b'K';

    /// Whether such a header only describes the entries after it.
    pub fn is_extended(flag: u8) -> bool {
        matches!(
            flag,
            PAX | SOLARIS_PAX | GLOBAL_PAX | LONG_NAME | OLD_LONG_NAME | LONG_LINK
        )
    }
}

/// A block with a right checksum. Some old tools summed signed bytes.
pub fn parse(block: &[u8]) -> Option<&Header> {
    let header = Header::from_byte_slice(block.get(..BLOCK)?);
    let declared = i64::from(header.cksum().ok()?);
    let is_right = declared == checksum(block, i64::from)
        || declared == checksum(block, |byte| i64::from(byte.cast_signed()));
    is_right.then_some(header)
}

fn checksum(block: &[u8], value: impl Fn(u8) -> i64) -> i64 {
    let before = &block[..CHECKSUM_FIELD.start];
    let after = &block[CHECKSUM_FIELD.end..BLOCK];
    let spaces = CHECKSUM_FIELD.len() as i64 * i64::from(b' ');
    spaces
        + before
            .iter()
            .chain(after)
            .map(|&byte| value(byte))
            .sum::<i64>()
}

/// An empty field means zero to every installer.
pub fn size(header: &Header) -> Option<u64> {
    let is_blank = || {
        header
            .as_old()
            .size
            .iter()
            .all(|byte| matches!(byte, 0 | b' '))
    };
    header.entry_size().ok().or_else(|| is_blank().then_some(0))
}

/// What extended headers say about the entry after them.
#[derive(Default)]
pub struct Overrides {
    /// In the order given.
    pub names: Vec<Vec<u8>>,
    pub link: Option<Vec<u8>>,
    pub size: Option<u64>,
    /// A record is malformed or given twice, or describes a sparse file in a form that few installers know.
    pub is_doubtful: bool,
}

impl Overrides {
    pub fn add_name(&mut self, name: &[u8]) {
        // Two are enough to show that the name is in doubt.
        self.names.truncate(1);
        self.names.push(until_nul(name).to_vec());
    }

    /// Records are `LENGTH key=value\n`. The `tar` crate splits them at newlines, which a value may hold.
    pub fn add_pax(&mut self, mut records: &[u8]) {
        while !matches!(records.first(), None | Some(0)) {
            let Some((PaxRecord { key, value }, rest)) = split_record(records) else {
                self.is_doubtful = true;
                return;
            };
            match key {
                b"path" if !value.is_empty() => self.add_name(value),
                b"linkpath" => self.link = Some(value.to_vec()),
                b"size" => {
                    let size = value.to_str().ok().and_then(|size| size.parse().ok());
                    self.is_doubtful |=
                        size.is_none() || self.size.is_some_and(|earlier| Some(earlier) != size);
                    self.size = size;
                }
                _ => self.is_doubtful |= key.starts_with(b"GNU.sparse."),
            }
            // npm takes a line inside a value for a record of its own.
            self.is_doubtful |= value.contains(&b'\n')
                && (value.contains_str(" path=") || value.contains_str(" size="));
            records = rest;
        }
    }
}

struct PaxRecord<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

/// The first record, and what follows it.
fn split_record(records: &[u8]) -> Option<(PaxRecord<'_>, &[u8])> {
    let (length, _) = records.split_once_str(" ")?;
    let (record, rest) = records.split_at_checked(length.to_str().ok()?.parse().ok()?)?;
    let (key, value) = record
        .get(length.len() + 1..)?
        .strip_suffix(b"\n")?
        .split_once_str("=")?;
    Some((PaxRecord { key, value }, rest))
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

//! The fields of tar headers, and of the extended headers that override them.

use bstr::ByteSlice;
use tar::Header;

pub const BLOCK: usize = 512;

/// A block with a right checksum. Some old tools summed signed bytes.
pub fn parse(block: &[u8]) -> Option<&Header> {
    let header = Header::from_byte_slice(block.get(..BLOCK)?);
    let declared = i64::from(header.cksum().ok()?);
    let sum = |value: fn(u8) -> i64| {
        8 * i64::from(b' ')
            + block[..148]
                .iter()
                .chain(&block[156..BLOCK])
                .map(|&byte| value(byte))
                .sum::<i64>()
    };
    (declared == sum(i64::from) || declared == sum(|byte| i64::from(byte as i8))).then_some(header)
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
            let Some((key, value, rest)) = split_record(records) else {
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

fn split_record(records: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (length, _) = records.split_once_str(" ")?;
    let (record, rest) = records.split_at_checked(length.to_str().ok()?.parse().ok()?)?;
    let (key, value) = record
        .get(length.len() + 1..)?
        .strip_suffix(b"\n")?
        .split_once_str("=")?;
    Some((key, value, rest))
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

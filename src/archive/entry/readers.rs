//! Readers that an entry's content passes through.

use std::io::{self, Read};
use std::ops::Range;

/// The most that is read at a time.
pub const CHUNK_BYTES: usize = 64 * 1024;

/// Compares the first `length` bytes. It is an error if either has fewer.
pub fn same_bytes(mut one: impl Read, mut other: impl Read, length: u64) -> io::Result<bool> {
    let chunk_bytes = length.min(CHUNK_BYTES as u64) as usize;
    let mut buffer = vec![0; 2 * chunk_bytes];
    let mut remaining = length;
    while remaining > 0 {
        let count = remaining.min(chunk_bytes as u64) as usize;
        let (ones, others) = buffer[..2 * count].split_at_mut(count);
        one.read_exact(ones)?;
        other.read_exact(others)?;
        if ones != others {
            return Ok(false);
        }
        remaining -= count as u64;
    }
    Ok(true)
}

/// Holds content to its declared size and checksum.
pub struct Verified<R> {
    content: R,
    remaining: u64,
    /// The declared one, and that of what was read.
    crc: Option<(u32, crc32fast::Hasher)>,
}

impl<R> Verified<R> {
    pub fn new(content: R, size: u64, crc: Option<u32>) -> Self {
        Verified {
            content,
            remaining: size,
            crc: crc.map(|crc| (crc, crc32fast::Hasher::new())),
        }
    }
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        self.remaining = self
            .remaining
            .checked_sub(count as u64)
            .ok_or_else(|| io::Error::other("the content is longer than its declared size"))?;
        let is_end = count == 0 && !buffer.is_empty();
        if is_end && self.remaining > 0 {
            return Err(io::Error::other(
                "the content is shorter than its declared size",
            ));
        }
        if let Some((declared, hasher)) = &mut self.crc {
            hasher.update(&buffer[..count]);
            if is_end && hasher.clone().finalize() != *declared {
                return Err(io::Error::other("the content does not match its checksum"));
            }
        }
        Ok(count)
    }
}

/// Puts zeros between the stored `parts` of a file, and after them without end.
pub struct SparseReader<'a, R> {
    stored: R,
    parts: &'a [Range<u64>],
    position: u64,
}

impl<'a, R> SparseReader<'a, R> {
    pub fn new(stored: R, parts: &'a [Range<u64>]) -> Self {
        SparseReader {
            stored,
            parts,
            position: 0,
        }
    }
}

impl<R: Read> Read for SparseReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self
            .parts
            .first()
            .is_some_and(|part| part.end <= self.position)
        {
            self.parts = &self.parts[1..];
        }
        let part = self.parts.first().cloned().unwrap_or(u64::MAX..u64::MAX);
        let room = |end: u64| (end - self.position).min(buffer.len() as u64) as usize;
        let count = if self.position < part.start {
            let count = room(part.start);
            buffer[..count].fill(0);
            count
        } else {
            let count = room(part.end);
            self.stored.read(&mut buffer[..count])?
        };
        self.position += count as u64;
        Ok(count)
    }
}

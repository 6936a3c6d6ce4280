//! One file of a package, and reading it within bounds.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use sha2::Sha256;

use super::blob::{Blob, Stamp};
use super::compression::{Compression, Inflater};
use crate::base::checksum;
use crate::base::path::EntryPath;

const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    File,
    Executable,
    /// Its content is its target.
    Symlink,
}

impl Mode {
    pub(super) fn from_permissions(bits: u32) -> Self {
        if bits & 0o100 == 0 {
            Mode::File
        } else {
            Mode::Executable
        }
    }
}

/// As git writes it.
impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Mode::File => "100644",
            Mode::Executable => "100755",
            Mode::Symlink => "120000",
        })
    }
}

/// SHA-256
pub type Digest = [u8; 32];

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: EntryPath,
    pub mode: Mode,
    /// Unpacked. Reading fails if the content has any other size.
    pub size: u64,
    pub(super) location: Location,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Packed {
        blob: Arc<Blob>,
        bytes: Range<u64>,
        method: Method,
        crc: Option<u32>,
    },
    /// The stored `parts` lie one after another from `start`; zeros fill the rest.
    Sparse {
        blob: Arc<Blob>,
        start: u64,
        parts: Arc<[Range<u64>]>,
    },
    Disk {
        path: PathBuf,
        stamp: Stamp,
    },
    Inline(Box<[u8]>),
    Unreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Stored,
    Deflate,
    Other(Compression),
}

impl Entry {
    pub fn inline(path: EntryPath, mode: Mode, content: &[u8]) -> Self {
        Entry {
            path,
            mode,
            size: content.len() as u64,
            location: Location::Inline(content.into()),
        }
    }

    pub(super) fn stored(path: EntryPath, mode: Mode, blob: Arc<Blob>, bytes: Range<u64>) -> Self {
        let size = bytes.end - bytes.start;
        Entry {
            path,
            mode,
            size,
            location: Location::Packed {
                blob,
                bytes,
                method: Method::Stored,
                crc: None,
            },
        }
    }

    /// The first `length` bytes, or all if there are no more. Only then is the checksum verified.
    pub fn read_start(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut reader = self.open()?;
        let mut bytes = vec![0; self.size.min(length) as usize];
        reader.read_exact(&mut bytes)?;
        if self.size <= length {
            reader.read_to_end(&mut Vec::new())?;
        }
        Ok(bytes)
    }

    /// The caller has checked `size` against its limit.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        self.read_start(self.size)
    }

    pub fn digest(&self) -> io::Result<Digest> {
        Ok(checksum::hash::<Sha256>(self.open()?)?.into())
    }

    /// Equal packed bytes prove equal content with no inflating. An equal CRC proves nothing.
    pub fn has_same_content(&self, other: &Entry) -> io::Result<bool> {
        if self.size != other.size {
            return Ok(false);
        }
        if let (
            Location::Packed {
                blob,
                bytes,
                method,
                crc,
            },
            Location::Packed {
                blob: other_blob,
                bytes: other_bytes,
                method: other_method,
                crc: other_crc,
            },
        ) = (&self.location, &other.location)
        {
            let length = bytes.end - bytes.start;
            if (method, crc, length)
                == (other_method, other_crc, other_bytes.end - other_bytes.start)
            {
                let same = same_bytes(
                    blob.reader(bytes.start),
                    other_blob.reader(other_bytes.start),
                    length,
                )?;
                if same || *method == Method::Stored && crc.is_none() {
                    return Ok(same);
                }
            }
        }
        let mut own = self.open()?;
        let mut others = other.open()?;
        // The last read is the one that verifies the checksums.
        Ok(same_bytes(&mut own, &mut others, self.size)?
            && own.read(&mut [0])? + others.read(&mut [0])? == 0)
    }

    pub fn open(&self) -> io::Result<impl Read + '_> {
        let (content, crc): (Box<dyn Read>, _) = match &self.location {
            Location::Packed {
                blob,
                bytes,
                method,
                crc,
            } => {
                blob.verify_unchanged()?;
                let length = bytes.end - bytes.start;
                let packed = blob.reader(bytes.start).take(length);
                let buffered = |packed| {
                    BufReader::with_capacity(length.clamp(1, CHUNK_BYTES as u64) as usize, packed)
                };
                let content: Box<dyn Read> = match method {
                    Method::Stored => Box::new(packed),
                    Method::Deflate => Box::new(Inflater::new(buffered(packed))),
                    Method::Other(compression) => compression.decoder(buffered(packed)),
                };
                (content, *crc)
            }
            Location::Sparse { blob, start, parts } => {
                blob.verify_unchanged()?;
                (
                    Box::new(
                        SparseReader {
                            stored: blob.reader(*start),
                            parts,
                            position: 0,
                        }
                        .take(self.size),
                    ),
                    None,
                )
            }
            Location::Disk { path, stamp } => {
                stamp.verify(&path.symlink_metadata()?)?;
                (Box::new(File::open(path)?), None)
            }
            Location::Inline(content) => (Box::new(&content[..]), None),
            Location::Unreadable(reason) => return Err(io::Error::other(reason.clone())),
        };
        Ok(Verified {
            content,
            remaining: self.size,
            crc: crc.map(|crc| (crc, crc32fast::Hasher::new())),
        })
    }
}

fn same_bytes(mut one: impl Read, mut other: impl Read, length: u64) -> io::Result<bool> {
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
struct Verified<R> {
    content: R,
    remaining: u64,
    crc: Option<(u32, crc32fast::Hasher)>,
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

struct SparseReader<'a, R> {
    stored: R,
    parts: &'a [Range<u64>],
    position: u64,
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

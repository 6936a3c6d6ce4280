//! One file of a package, and reading it within bounds.

mod mode;
mod readers;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use sha2::Sha256;

pub use mode::{Mode, Privileges};

use self::readers::{CHUNK_BYTES, SparseReader, Verified, same_bytes};
use super::blob::{Blob, Stamp};
use super::compression::{Compression, Inflater};
use crate::base::checksum;
use crate::base::path::EntryPath;
use crate::base::side::Pair;

/// SHA-256
pub type Digest = [u8; 32];

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: EntryPath,
    pub mode: Mode,
    pub privileges: Privileges,
    /// Unpacked. Reading fails if the content has any other size.
    pub size: u64,
    pub(super) location: Location,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Packed(PackedBytes),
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

/// Content as it lies in an archive.
#[derive(Clone, Debug)]
pub(super) struct PackedBytes {
    pub blob: Arc<Blob>,
    pub bytes: Range<u64>,
    pub method: Method,
    pub crc: Option<u32>,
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
            privileges: Privileges::NONE,
            size: content.len() as u64,
            location: Location::Inline(content.into()),
        }
    }

    pub(super) fn stored(path: EntryPath, mode: Mode, blob: Arc<Blob>, bytes: Range<u64>) -> Self {
        let size = bytes.end - bytes.start;
        Entry {
            path,
            mode,
            privileges: Privileges::NONE,
            size,
            location: Location::Packed(PackedBytes {
                blob,
                bytes,
                method: Method::Stored,
                crc: None,
            }),
        }
    }

    /// Adds the privileges that `bits` give. A link has every permission, which means nothing.
    pub(super) fn with_permissions(self, bits: u32) -> Self {
        if self.mode == Mode::Symlink {
            return self;
        }
        Entry {
            privileges: self.privileges.with(Privileges::from_permissions(bits)),
            ..self
        }
    }

    pub fn inside(&self, folder: &EntryPath) -> Self {
        Entry {
            path: folder.join(&self.path),
            ..self.clone()
        }
    }

    pub fn has_same_permissions(&self, other: &Entry) -> bool {
        self.mode == other.mode && self.privileges == other.privileges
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

    /// The same as `read_start`, but without a copy where the content lies in memory as it is.
    pub fn share_start(&self, length: u64) -> io::Result<Bytes> {
        match self.in_memory() {
            Some(content) => Ok(content.slice(..self.size.min(length) as usize)),
            None => self.read_start(length).map(Bytes::from),
        }
    }

    fn in_memory(&self) -> Option<Bytes> {
        match &self.location {
            Location::Packed(packed) if packed.is_bare() && packed.length() == self.size => {
                packed.blob.lend(&packed.bytes)
            }
            _ => None,
        }
    }

    pub fn digest(&self) -> io::Result<Digest> {
        Ok(checksum::hash::<Sha256>(self.open()?)?.into())
    }

    /// Equal packed bytes prove equal content with no inflating. An equal CRC proves nothing.
    pub fn has_same_content(&self, other: &Entry) -> io::Result<bool> {
        if self.size != other.size {
            return Ok(false);
        }
        if let Some(contents) = Pair::new(self, other).map(Entry::in_memory).both() {
            return Ok(!contents.differs());
        }
        if let (Location::Packed(own), Location::Packed(other)) = (&self.location, &other.location)
            && own.is_packed_like(other)
        {
            let is_same = same_bytes(own.reader(), other.reader(), own.length())?;
            if is_same || own.is_bare() {
                return Ok(is_same);
            }
        }
        let mut own = self.open()?;
        let mut others = other.open()?;
        // The last read is the one that verifies the checksums.
        Ok(same_bytes(&mut own, &mut others, self.size)?
            && own.read(&mut [0])? + others.read(&mut [0])? == 0)
    }

    pub fn open(&self) -> io::Result<impl Read + '_> {
        let crc = match &self.location {
            Location::Packed(packed) => packed.crc,
            _ => None,
        };
        Ok(Verified::new(self.unverified()?, self.size, crc))
    }

    fn unverified(&self) -> io::Result<Box<dyn Read + '_>> {
        match &self.location {
            Location::Packed(packed) => {
                packed.blob.verify_unchanged()?;
                Ok(packed.unpacker())
            }
            Location::Sparse { blob, start, parts } => {
                blob.verify_unchanged()?;
                let endless = SparseReader::new(blob.reader(*start), parts);
                Ok(Box::new(endless.take(self.size)))
            }
            Location::Disk { path, stamp } => {
                stamp.verify(&path.symlink_metadata()?)?;
                Ok(Box::new(File::open(path)?))
            }
            Location::Inline(content) => Ok(Box::new(&content[..])),
            Location::Unreadable(reason) => Err(io::Error::other(reason.clone())),
        }
    }
}

impl PackedBytes {
    fn length(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    fn is_packed_like(&self, other: &PackedBytes) -> bool {
        self.method == other.method && self.crc == other.crc && self.length() == other.length()
    }

    /// Whether these bytes are the content itself, with no checksum to verify.
    fn is_bare(&self) -> bool {
        self.method == Method::Stored && self.crc.is_none()
    }

    fn reader(&self) -> impl Read {
        self.blob.reader(self.bytes.start).take(self.length())
    }

    fn unpacker(&self) -> Box<dyn Read + '_> {
        let capacity = self.length().clamp(1, CHUNK_BYTES as u64) as usize;
        let buffered = || BufReader::with_capacity(capacity, self.reader());
        match self.method {
            Method::Stored => Box::new(self.reader()),
            Method::Deflate => Box::new(Inflater::new(buffered())),
            Method::Other(compression) => compression.decoder(buffered()),
        }
    }
}

//! Bytes that many threads can read at any offset: a file, or a stream that was set aside.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::time::SystemTime;

use bytes::Bytes;

use super::fault::Fault;
use crate::base::limits;

/// How much of a stream is unpacked at a time.
const SPOOL_CHUNK_BYTES: usize = 128 * 1024;

/// Files are read, not mapped: a mapped file that shrinks during a review would kill the process.
#[derive(Debug)]
pub enum Blob {
    /// A stream that is still being read.
    Growing(Vec<u8>),
    /// Entries lend their content from it, uncopied.
    Memory(Bytes),
    Spill {
        file: File,
        length: u64,
    },
    Input {
        file: File,
        stamp: Stamp,
    },
}

/// Enough to notice that a file was rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Stamp {
            length: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }

    pub fn verify(self, now: &Metadata) -> io::Result<()> {
        if self == Stamp::of(now) {
            Ok(())
        } else {
            Err(io::Error::other("the input changed after it was opened"))
        }
    }
}

impl Blob {
    pub fn len(&self) -> u64 {
        match self {
            Blob::Growing(bytes) => bytes.len() as u64,
            Blob::Memory(bytes) => bytes.len() as u64,
            Blob::Spill { length, .. } => *length,
            Blob::Input { stamp, .. } => stamp.length,
        }
    }

    pub fn verify_unchanged(&self) -> io::Result<()> {
        match self {
            Blob::Input { file, stamp } => stamp.verify(&file.metadata()?),
            _ => Ok(()),
        }
    }

    /// Fills as much of `buffer` as there are bytes for.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.len().saturating_sub(offset).min(buffer.len() as u64) as usize;
        if count == 0 {
            return Ok(0);
        }
        let buffer = &mut buffer[..count];
        match self {
            Blob::Growing(bytes) => buffer.copy_from_slice(&bytes[offset as usize..][..count]),
            Blob::Memory(bytes) => buffer.copy_from_slice(&bytes[offset as usize..][..count]),
            Blob::Spill { file, .. } | Blob::Input { file, .. } => {
                read_exact_at(file, buffer, offset)?;
            }
        }
        Ok(count)
    }

    /// Up to `length` bytes.
    pub fn bytes_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len().saturating_sub(offset).min(length as u64) as usize];
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// `None` unless they are in memory.
    pub fn lend(&self, bytes: &Range<u64>) -> Option<Bytes> {
        match self {
            Blob::Memory(all) if bytes.start <= bytes.end && bytes.end <= self.len() => {
                Some(all.slice(bytes.start as usize..bytes.end as usize))
            }
            _ => None,
        }
    }

    pub fn reader(&self, offset: u64) -> BlobReader<'_> {
        BlobReader {
            blob: self,
            position: offset,
        }
    }

    fn append(&mut self, more: &[u8]) -> io::Result<()> {
        match self {
            Blob::Growing(bytes)
                if (bytes.len() + more.len()) as u64 <= limits::STREAM_IN_MEMORY_BYTES =>
            {
                bytes.extend_from_slice(more);
            }
            Blob::Growing(bytes) => {
                let mut file = tempfile::tempfile()?;
                file.write_all(bytes)?;
                *self = Blob::Spill {
                    file,
                    length: bytes.len() as u64,
                };
                self.append(more)?;
            }
            Blob::Spill { file, length } => {
                file.seek(SeekFrom::Start(*length))?;
                file.write_all(more)?;
                *length += more.len() as u64;
            }
            Blob::Memory(_) | Blob::Input { .. } => {
                return Err(io::ErrorKind::ReadOnlyFilesystem.into());
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match std::os::windows::fs::FileExt::seek_read(
            file,
            &mut buffer[filled..],
            offset + filled as u64,
        )? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(())
}

pub struct BlobReader<'a> {
    blob: &'a Blob,
    position: u64,
}

impl Read for BlobReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// A buffered reader that keeps its buffer across seeks, which the zip directory makes for every entry.
pub struct Window<'a> {
    blob: &'a Blob,
    read_ahead: usize,
    position: u64,
    start: u64,
    buffer: Vec<u8>,
}

impl<'a> Window<'a> {
    pub fn new(blob: &'a Blob, read_ahead: usize) -> Self {
        Window {
            blob,
            read_ahead,
            position: 0,
            start: 0,
            buffer: Vec::new(),
        }
    }

    /// `length` bytes at `offset`, or fewer at the end.
    pub fn at(&mut self, offset: u64, length: usize) -> io::Result<&[u8]> {
        let end = offset.saturating_add(length as u64);
        if offset < self.start || end > self.start.saturating_add(self.buffer.len() as u64) {
            self.buffer.resize(length.max(self.read_ahead), 0);
            let count = self.blob.read_at(offset, &mut self.buffer)?;
            self.buffer.truncate(count);
            self.start = offset;
        }
        let rest = &self.buffer[(offset - self.start) as usize..];
        Ok(&rest[..length.min(rest.len())])
    }
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.at(self.position, buffer.len())?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Window<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(delta) => self.blob.len().checked_add_signed(delta),
            SeekFrom::Current(delta) => self.position.checked_add_signed(delta),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A blob that grows from a stream only as far as it is read, so that a bomb is refused early.
pub struct Spool<'a> {
    blob: Blob,
    rest: Option<Box<dyn Read + 'a>>,
    chunk: Vec<u8>,
    limit: u64,
}

impl<'a> Spool<'a> {
    pub fn new(stream: Box<dyn Read + 'a>, limit: u64) -> Self {
        Spool {
            blob: Blob::Growing(Vec::new()),
            rest: Some(stream),
            chunk: vec![0; SPOOL_CHUNK_BYTES],
            limit,
        }
    }

    pub fn complete(blob: Blob) -> Self {
        Spool {
            blob,
            rest: None,
            chunk: Vec::new(),
            limit: u64::MAX,
        }
    }

    /// Makes room once, since growing step by step would touch twice the memory. `length` need not be true.
    pub fn expect(&mut self, length: u64) {
        if let Blob::Growing(bytes) = &mut self.blob {
            let room = length.min(self.limit).min(limits::STREAM_IN_MEMORY_BYTES) as usize;
            bytes.reserve_exact(room.saturating_sub(bytes.len()));
        }
    }

    /// Whether the stream is at least `length` bytes long.
    pub fn reaches(&mut self, length: u64) -> Result<bool, Fault> {
        while self.blob.len() < length {
            let Some(stream) = &mut self.rest else {
                return Ok(false);
            };
            match stream.read(&mut self.chunk) {
                Ok(0) => self.rest = None,
                Ok(count) if self.blob.len() + count as u64 > self.limit => {
                    return Err(Fault::TooLarge(self.limit));
                }
                Ok(count) => self
                    .blob
                    .append(&self.chunk[..count])
                    .map_err(Fault::NoTemporaryFile)?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Fault::from_stream(error)),
            }
        }
        Ok(true)
    }

    /// Up to `length` bytes.
    pub fn bytes_at(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Fault> {
        self.reaches(offset.saturating_add(length as u64))?;
        Ok(self.blob.bytes_at(offset, length)?)
    }

    /// Reads to the end, where a compressed stream has its checksum.
    pub fn finish(mut self) -> Result<Blob, Fault> {
        self.reaches(u64::MAX)?;
        Ok(match self.blob {
            Blob::Growing(mut bytes) => {
                bytes.shrink_to_fit();
                Blob::Memory(bytes.into())
            }
            blob => blob,
        })
    }
}

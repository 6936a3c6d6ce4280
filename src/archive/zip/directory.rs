//! The central directory, which lists a zip's entries at its end.

use zip::CompressionMethod;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use crate::archive::blob::{Blob, Window};
use crate::archive::entry::Mode;
use crate::archive::fault::Fault;
use crate::archive::listing::Allowance;
use crate::base::limits;

pub const END_SIGNATURE: &[u8] = b"PK\x05\x06";
/// The end record without its comment.
const END_RECORD_BYTES: usize = 22;
/// Enough to hold the end record and its comment, whose length is a 16-bit number.
const TAIL_BYTES: usize = 64 * 1024 + 256;
/// The fixed fields of a directory record. The name follows them.
const CENTRAL_HEADER_BYTES: u64 = 46;
/// The directory is read from start to end, so one read serves hundreds of records.
const READ_AHEAD_BYTES: usize = 64 * 1024;
/// `S_IFMT` and `S_IFLNK`: the bits of a Unix mode that give the file's type, and their value for a link.
const TYPE_BITS: u32 = 0o170_000;
const SYMLINK_TYPE: u32 = 0o120_000;

/// An entry as the central directory describes it.
pub struct DirectoryRecord {
    /// From the Unicode Path field, if there is one.
    pub name: Box<[u8]>,
    /// The offset of its local header.
    pub header: u64,
    /// The offset of this record.
    pub central_header: u64,
    pub method: CompressionMethod,
    pub encrypted: bool,
    pub packed_size: u64,
    pub size: u64,
    pub crc: u32,
    pub unix_mode: u32,
}

impl DirectoryRecord {
    pub fn mode(&self) -> Mode {
        if self.unix_mode & TYPE_BITS == SYMLINK_TYPE {
            Mode::Symlink
        } else {
            Mode::from_permissions(self.unix_mode)
        }
    }

    /// The offset of the name that the record itself holds.
    pub fn name_start(&self) -> u64 {
        self.central_header + CENTRAL_HEADER_BYTES
    }
}

pub fn read(blob: &Blob, allowance: &mut Allowance) -> Result<Vec<DirectoryRecord>, Fault> {
    let explain = |error| explain(blob, &error);
    let window = Window::new(blob, READ_AHEAD_BYTES);
    let mut archive =
        ZipIterable::try_new(window, zip::read::Config::default()).map_err(explain)?;
    if archive.len() > limits::ENTRIES {
        return Err(Fault::TooManyEntries);
    }
    let mut directory = Vec::with_capacity(archive.len());
    for entry in archive.files().map_err(explain)? {
        let entry = entry.map_err(explain)?;
        allowance.admit(entry.name_raw(), entry.size())?;
        directory.push(DirectoryRecord {
            name: entry.name_raw().into(),
            header: entry.header_start(),
            central_header: entry.central_header_start(),
            method: entry.compression(),
            encrypted: entry.encrypted(),
            packed_size: entry.compressed_size(),
            size: entry.size(),
            crc: entry.crc32(),
            unix_mode: entry.unix_mode().unwrap_or(0),
        });
    }
    Ok(directory)
}

/// Whether anything but zeros follows the end record and its comment.
pub fn has_trailing_bytes(blob: &Blob) -> std::io::Result<bool> {
    let tail = blob.bytes_at(blob.len().saturating_sub(TAIL_BYTES as u64), TAIL_BYTES)?;
    let ends_the_file = |record: usize| {
        let Some(&[low, high]) = tail.get(record + END_RECORD_BYTES - 2..record + END_RECORD_BYTES)
        else {
            return false;
        };
        let end = record + END_RECORD_BYTES + usize::from(u16::from_le_bytes([low, high]));
        tail.iter().skip(end).all(|&byte| byte == 0)
    };
    Ok(!memchr::memmem::rfind_iter(&tail, END_SIGNATURE).any(ends_the_file))
}

/// A zip that lacks a whole end record was cut short.
fn explain(blob: &Blob, error: &ZipError) -> Fault {
    let tail_start = blob.len().saturating_sub(TAIL_BYTES as u64);
    let tail = blob.bytes_at(tail_start, TAIL_BYTES).unwrap_or_default();
    match memchr::memmem::rfind(&tail, END_SIGNATURE) {
        Some(end) if tail.len() - end >= END_RECORD_BYTES => Fault::Damaged(error.to_string()),
        _ => Fault::Truncated,
    }
}

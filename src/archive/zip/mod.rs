//! Lists a zip: every entry of its directory, and any that hides between them.

mod directory;
mod local;

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use zip::CompressionMethod;

pub use directory::END_SIGNATURE;
pub use local::LOCAL_SIGNATURE;

use self::directory::DirectoryRecord;
use self::local::{LOCAL_HEADER_BYTES, LocalHeader};
use super::blob::{Blob, Window};
use super::compression::Compression;
use super::entry::{Entry, Location, Method, Mode, PackedBytes, Privileges};
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use super::{Oddity, OddityKind};
use crate::base::path::EntryPath;

/// A header and a usual name.
const HEADER_READ_BYTES: usize = 256;
/// Copying this much takes about as long as one more call to the system.
const SMALL_ENTRY_BYTES: u64 = 4096;
const SMALL_ENTRIES_READ_BYTES: usize = 32 * 1024;
/// A gap between entries can have any size, so it is searched this much at a time.
const GAP_READ_BYTES: u64 = 4096;

pub fn list(blob: &Arc<Blob>, allowance: &mut Allowance) -> Result<Listing, Fault> {
    let directory = directory::read(blob, allowance)?;
    if is_all_encrypted(&directory) {
        return Err(Fault::Encrypted);
    }
    let mut reader = ZipReader {
        blob,
        window: Window::new(blob, read_ahead(blob, &directory)),
        listing: Listing::default(),
    };
    let mut extents = Vec::with_capacity(directory.len());
    for listed in &directory {
        extents.push(EntryExtent {
            bytes: reader.add(listed)?,
            name: &listed.name,
        });
    }
    let directory_start = directory
        .first()
        .map_or(blob.len(), |listed| listed.central_header);
    reader.check_coverage(extents, directory_start, allowance)?;
    if directory::has_trailing_bytes(blob)? {
        reader.listing.oddities.push(Oddity {
            kind: OddityKind::TrailingBytes,
            path: None,
        });
    }
    Ok(reader.listing)
}

/// Reading far ahead copies the whole archive. That only pays if it has small entries, listed as they lie.
fn read_ahead(blob: &Blob, directory: &[DirectoryRecord]) -> usize {
    let has_small_entries = blob.len() <= SMALL_ENTRY_BYTES * directory.len() as u64;
    if has_small_entries && directory.is_sorted_by_key(|listed| listed.header) {
        SMALL_ENTRIES_READ_BYTES
    } else {
        HEADER_READ_BYTES
    }
}

fn is_all_encrypted(directory: &[DirectoryRecord]) -> bool {
    let mut files = directory
        .iter()
        .filter(|listed| !listed.name.ends_with(b"/"))
        .peekable();
    files.peek().is_some() && files.all(|listed| listed.encrypted)
}

/// The bytes that a listed entry takes up, with its header.
struct EntryExtent<'a> {
    bytes: Range<u64>,
    name: &'a [u8],
}

struct ZipReader<'a> {
    blob: &'a Arc<Blob>,
    window: Window<'a>,
    listing: Listing,
}

impl ZipReader<'_> {
    /// Returns the bytes that the entry takes up.
    fn add(&mut self, listed: &DirectoryRecord) -> Result<Range<u64>, Fault> {
        let path = EntryPath::new(&listed.name);
        let local = LocalHeader::read(&mut self.window, listed.header)?;
        let data = local.as_ref().map_or(listed.header, |local| local.data);
        let bytes = data..data.saturating_add(listed.packed_size);
        let location = match &local {
            Some(local) => {
                self.compare_headers(listed, local, &path)?;
                self.locate(listed, bytes.clone())
            }
            None => Location::Unreadable("its header is missing".to_owned()),
        };
        let is_folder = listed.name.ends_with(b"/") || listed.name.ends_with(b"\\");
        if is_folder && listed.size > 0 {
            self.listing.note(OddityKind::UnexpectedBody, &path);
        }
        if !is_folder || listed.size > 0 {
            let entry = Entry {
                path,
                mode: listed.mode(),
                privileges: Privileges::NONE,
                size: listed.size,
                location,
            };
            self.listing
                .entries
                .push(entry.with_permissions(listed.unix_mode));
        }
        Ok(listed.header..bytes.end)
    }

    fn locate(&self, listed: &DirectoryRecord, bytes: Range<u64>) -> Location {
        if listed.encrypted {
            return Location::Unreadable("it is encrypted".to_owned());
        }
        if bytes.end > self.blob.len() {
            return Location::Unreadable("it is truncated".to_owned());
        }
        let Some(method) = method_of(listed.method) else {
            return Location::Unreadable(format!(
                "its compression method ({}) is not supported",
                listed.method
            ));
        };
        Location::Packed(PackedBytes {
            blob: Arc::clone(self.blob),
            bytes,
            method,
            crc: Some(listed.crc),
        })
    }

    fn compare_headers(
        &mut self,
        listed: &DirectoryRecord,
        local: &LocalHeader,
        path: &EntryPath,
    ) -> io::Result<()> {
        let declares_otherwise = local.declared.is_some_and(|declared| {
            declared.crc != listed.crc || declared.packed_size != listed.packed_size
        });
        if !listed.encrypted && (local.method != listed.method || declares_otherwise) {
            self.listing.note(OddityKind::HeaderMismatch, path);
        }
        if *local.name != *listed.name && !self.is_only_recoded(listed, local)? {
            self.listing
                .note(OddityKind::SecondName(EntryPath::new(&local.name)), path);
        }
        Ok(())
    }

    /// A Unicode Path field may replace a name from a legacy code page. It has no reason to replace any other.
    fn is_only_recoded(&self, listed: &DirectoryRecord, local: &LocalHeader) -> io::Result<bool> {
        let central_name = self.blob.bytes_at(listed.name_start(), local.name.len())?;
        let was_legacy = !local.name.is_ascii() || local.name.contains(&b'?');
        Ok(central_name == local.name && was_legacy && !listed.name.is_ascii())
    }

    /// Notes the entries that overlap, and searches the gaps that they leave before the directory.
    fn check_coverage(
        &mut self,
        mut extents: Vec<EntryExtent<'_>>,
        directory_start: u64,
        allowance: &mut Allowance,
    ) -> Result<(), Fault> {
        extents.sort_by_key(|extent| extent.bytes.start);
        let mut covered = 0;
        for EntryExtent { bytes, name } in extents {
            if bytes.start < covered {
                self.listing
                    .note(OddityKind::Overlap, &EntryPath::new(name));
            }
            // A damaged directory can point anywhere.
            self.add_unlisted(covered..bytes.start.min(self.blob.len()), allowance)?;
            covered = covered.max(bytes.end);
        }
        self.add_unlisted(covered..directory_start, allowance)
    }

    fn add_unlisted(
        &mut self,
        mut gap: Range<u64>,
        allowance: &mut Allowance,
    ) -> Result<(), Fault> {
        while let Some(local) = self.first_header_in(gap.clone())? {
            let end = local.declared.map_or(gap.end, |declared| {
                gap.end.min(local.data + declared.packed_size)
            });
            let entry = self.measure(&local, local.data..end, allowance.limit);
            allowance.admit(&local.name, entry.size)?;
            gap.start = match &entry.location {
                Location::Packed(packed) => packed.bytes.end,
                _ => end,
            };
            self.listing.note(OddityKind::Unlisted, &entry.path);
            self.listing.entries.push(entry);
        }
        Ok(())
    }

    fn first_header_in(&mut self, mut gap: Range<u64>) -> io::Result<Option<LocalHeader>> {
        while gap.end.saturating_sub(gap.start) > LOCAL_HEADER_BYTES as u64 {
            let length = (gap.end - gap.start).min(GAP_READ_BYTES) as usize;
            let searched = self.window.at(gap.start, length)?;
            let Some(found) = memchr::memmem::find(searched, LOCAL_SIGNATURE) else {
                // A signature may lie across the end of what was searched.
                gap.start += searched.len().saturating_sub(LOCAL_SIGNATURE.len()).max(1) as u64;
                continue;
            };
            gap.start += found as u64;
            match LocalHeader::read(&mut self.window, gap.start)? {
                Some(local) if local.data <= gap.end => return Ok(Some(local)),
                _ => gap.start += 1,
            }
        }
        Ok(None)
    }

    /// Nothing vouches for an unlisted entry's sizes, so they are found by unpacking it.
    /// What does not unpack is shown as it is stored.
    fn measure(&self, local: &LocalHeader, bytes: Range<u64>, limit: u64) -> Entry {
        let path = EntryPath::new(&local.name);
        let blob = Arc::clone(self.blob);
        if local.method == CompressionMethod::DEFLATE {
            let packed = self.blob.reader(bytes.start).take(bytes.end - bytes.start);
            let mut decoder = flate2::bufread::DeflateDecoder::new(BufReader::new(packed));
            let mut bounded = decoder.by_ref().take(limit.saturating_add(1));
            if let Ok(size) = io::copy(&mut bounded, &mut io::sink()) {
                let bytes = bytes.start..bytes.start + decoder.total_in();
                let location = Location::Packed(PackedBytes {
                    blob,
                    bytes,
                    method: Method::Deflate,
                    crc: None,
                });
                return Entry {
                    path,
                    mode: Mode::File,
                    privileges: Privileges::NONE,
                    size,
                    location,
                };
            }
        }
        Entry::stored(path, Mode::File, blob, bytes)
    }
}

fn method_of(method: CompressionMethod) -> Option<Method> {
    match method {
        CompressionMethod::STORE => Some(Method::Stored),
        CompressionMethod::DEFLATE => Some(Method::Deflate),
        CompressionMethod::BZIP2 => Some(Method::Other(Compression::Bzip2)),
        CompressionMethod::XZ => Some(Method::Other(Compression::Xz)),
        CompressionMethod::ZSTD => Some(Method::Other(Compression::Zstd)),
        _ => None,
    }
}

//! Lists a zip: every entry of its directory, and any that hides between them.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use zip::CompressionMethod;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::OddityKind;
use super::blob::{Blob, Window};
use super::compression::Compression;
use super::entry::{Entry, Location, Method, Mode};
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use crate::base::limits;
use crate::base::path::EntryPath;

pub const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
pub const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const LOCAL_HEADER_BYTES: usize = 30;
const CENTRAL_HEADER_BYTES: u64 = 46;
const DIRECTORY_READ_BYTES: usize = 64 * 1024;
/// A header and a usual name. Reading further ahead would copy the whole archive.
const HEADER_READ_BYTES: usize = 256;

/// An entry as the central directory describes it.
struct Listed {
    name: Box<[u8]>,
    header: u64,
    central_header: u64,
    method: CompressionMethod,
    encrypted: bool,
    packed_size: u64,
    size: u64,
    crc: u32,
    unix_mode: u32,
}

/// The header in front of an entry's data. Installers that stream an archive believe this one.
struct LocalHeader {
    name: Vec<u8>,
    method: CompressionMethod,
    /// CRC and packed size, unless they follow the data or stand in a zip64 field.
    declared: Option<(u32, u64)>,
    data: u64,
}

pub fn list(blob: &Arc<Blob>, allowance: &mut Allowance) -> Result<Listing, Fault> {
    let directory = read_directory(blob, allowance)?;
    let mut files = directory
        .iter()
        .filter(|listed| !listed.name.ends_with(b"/"))
        .peekable();
    if files.peek().is_some() && files.all(|listed| listed.encrypted) {
        return Err(Fault::Encrypted);
    }
    let mut reader = ZipReader {
        blob,
        window: Window::new(blob, HEADER_READ_BYTES),
        listing: Listing::default(),
    };
    let mut extents = Vec::with_capacity(directory.len());
    for listed in &directory {
        extents.push((reader.add(listed)?, &listed.name));
    }
    extents.sort_by_key(|(extent, _)| extent.start);
    let mut covered = 0;
    for (extent, name) in extents {
        if extent.start < covered {
            reader
                .listing
                .note(OddityKind::Overlap, &EntryPath::new(name));
        }
        // A damaged directory can point anywhere.
        reader.add_unlisted(covered..extent.start.min(blob.len()), allowance)?;
        covered = covered.max(extent.end);
    }
    let directory_start = directory
        .first()
        .map_or(blob.len(), |listed| listed.central_header);
    reader.add_unlisted(covered..directory_start, allowance)?;
    Ok(reader.listing)
}

fn read_directory(blob: &Blob, allowance: &mut Allowance) -> Result<Vec<Listed>, Fault> {
    let explain = |error: ZipError| {
        // The end record is followed by at most a 64 KiB comment.
        let tail = blob
            .bytes_at(blob.len().saturating_sub(0x1_0100), 0x1_0100)
            .unwrap_or_default();
        match memchr::memmem::rfind(&tail, END_SIGNATURE) {
            Some(end) if tail.len() - end >= 22 => Fault::Damaged(error.to_string()),
            _ => Fault::Truncated,
        }
    };
    let mut archive = ZipIterable::try_new(
        Window::new(blob, DIRECTORY_READ_BYTES),
        zip::read::Config::default(),
    )
    .map_err(explain)?;
    if archive.len() > limits::ENTRIES {
        return Err(Fault::TooManyEntries);
    }
    let mut directory = Vec::with_capacity(archive.len());
    for entry in archive.files().map_err(explain)? {
        let entry = entry.map_err(explain)?;
        allowance.admit(entry.name_raw(), entry.size())?;
        directory.push(Listed {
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

struct ZipReader<'a> {
    blob: &'a Arc<Blob>,
    window: Window<'a>,
    listing: Listing,
}

impl ZipReader<'_> {
    /// Returns the bytes that the entry takes up.
    fn add(&mut self, listed: &Listed) -> Result<Range<u64>, Fault> {
        let path = EntryPath::new(&listed.name);
        let local = self.local_header(listed.header)?;
        let data = local.as_ref().map_or(listed.header, |local| local.data);
        let bytes = data..data.saturating_add(listed.packed_size);
        if let Some(local) = &local {
            self.compare_headers(listed, local, &path)?;
        }
        let location = match method_of(listed.method) {
            _ if local.is_none() => Location::Unreadable("its header is missing".to_owned()),
            _ if listed.encrypted => Location::Unreadable("it is encrypted".to_owned()),
            _ if bytes.end > self.blob.len() => Location::Unreadable("it is truncated".to_owned()),
            None => Location::Unreadable(format!(
                "its compression method ({}) is not supported",
                listed.method
            )),
            Some(method) => Location::Packed {
                blob: Arc::clone(self.blob),
                bytes: bytes.clone(),
                method,
                crc: Some(listed.crc),
            },
        };
        let is_folder = listed.name.ends_with(b"/") || listed.name.ends_with(b"\\");
        if is_folder && listed.size > 0 {
            self.listing.note(OddityKind::UnexpectedBody, &path);
        }
        if !is_folder || listed.size > 0 {
            let is_link = listed.unix_mode & 0o170_000 == 0o120_000;
            let mode = if is_link {
                Mode::Symlink
            } else {
                Mode::from_permissions(listed.unix_mode)
            };
            self.listing.entries.push(Entry {
                path,
                mode,
                size: listed.size,
                location,
            });
        }
        Ok(listed.header..bytes.end)
    }

    fn compare_headers(
        &mut self,
        listed: &Listed,
        local: &LocalHeader,
        path: &EntryPath,
    ) -> io::Result<()> {
        let declares_otherwise = local
            .declared
            .is_some_and(|declared| declared != (listed.crc, listed.packed_size));
        if !listed.encrypted && (local.method != listed.method || declares_otherwise) {
            self.listing.note(OddityKind::HeaderMismatch, path);
        }
        if *local.name != *listed.name {
            // A Unicode Path field may replace a name from a legacy code page. It has no reason to replace any other.
            let central_name = self.blob.bytes_at(
                listed.central_header + CENTRAL_HEADER_BYTES,
                local.name.len(),
            )?;
            let was_legacy = !local.name.is_ascii() || local.name.contains(&b'?');
            if !(central_name == local.name && was_legacy && !listed.name.is_ascii()) {
                self.listing
                    .note(OddityKind::SecondName(EntryPath::new(&local.name)), path);
            }
        }
        Ok(())
    }

    fn local_header(&mut self, offset: u64) -> io::Result<Option<LocalHeader>> {
        let fixed = self.window.at(offset, LOCAL_HEADER_BYTES)?;
        if fixed.len() < LOCAL_HEADER_BYTES || !fixed.starts_with(LOCAL_SIGNATURE) {
            return Ok(None);
        }
        let short = |at: usize| u16::from_le_bytes([fixed[at], fixed[at + 1]]);
        let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
        let has_descriptor = short(6) & 8 != 0;
        let declared =
            (!has_descriptor && long(18) != u32::MAX).then(|| (long(14), long(18).into()));
        #[expect(
            deprecated,
            reason = "the only public way from a method's number to its type"
        )]
        let method = CompressionMethod::from_u16(short(8));
        let name_bytes = short(26);
        let extra_bytes = short(28);
        let name_start = offset + LOCAL_HEADER_BYTES as u64;
        let name = self.window.at(name_start, name_bytes.into())?.to_vec();
        let data = name_start + u64::from(name_bytes) + u64::from(extra_bytes);
        Ok(Some(LocalHeader {
            name,
            method,
            declared,
            data,
        }))
    }

    fn add_unlisted(
        &mut self,
        mut gap: Range<u64>,
        allowance: &mut Allowance,
    ) -> Result<(), Fault> {
        while gap.end.saturating_sub(gap.start) > LOCAL_HEADER_BYTES as u64 {
            let searched = self
                .window
                .at(gap.start, (gap.end - gap.start).min(4096) as usize)?;
            let Some(found) = memchr::memmem::find(searched, LOCAL_SIGNATURE) else {
                gap.start += searched.len().saturating_sub(LOCAL_SIGNATURE.len()).max(1) as u64;
                continue;
            };
            gap.start += found as u64;
            let Some(local) = self
                .local_header(gap.start)?
                .filter(|local| local.data <= gap.end)
            else {
                gap.start += 1;
                continue;
            };
            let end = local.declared.map_or(gap.end, |(_, packed_size)| {
                gap.end.min(local.data + packed_size)
            });
            let entry = self.measure(&local, local.data..end, allowance.limit);
            allowance.admit(&local.name, entry.size)?;
            gap.start = if let Location::Packed { bytes, .. } = &entry.location {
                bytes.end
            } else {
                end
            };
            self.listing.note(OddityKind::Unlisted, &entry.path);
            self.listing.entries.push(entry);
        }
        Ok(())
    }

    /// Nothing vouches for an unlisted entry's sizes, so they are found by unpacking it.
    fn measure(&self, local: &LocalHeader, bytes: Range<u64>, limit: u64) -> Entry {
        let path = EntryPath::new(&local.name);
        let mut entry = Entry::stored(path, Mode::File, Arc::clone(self.blob), bytes.clone());
        if local.method == CompressionMethod::DEFLATE {
            let packed =
                BufReader::new(self.blob.reader(bytes.start).take(bytes.end - bytes.start));
            let mut decoder = flate2::bufread::DeflateDecoder::new(packed);
            if let Ok(size) = io::copy(
                &mut decoder.by_ref().take(limit.saturating_add(1)),
                &mut io::sink(),
            ) {
                let blob = Arc::clone(self.blob);
                let bytes = bytes.start..bytes.start + decoder.total_in();
                entry.location = Location::Packed {
                    blob,
                    bytes,
                    method: Method::Deflate,
                    crc: None,
                };
                entry.size = size;
            }
        }
        entry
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

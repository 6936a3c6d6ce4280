//! Recognises what an input is by its content.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use super::blob::{Blob, Spool, Stamp};
use super::compression::{Compression, GzipMembers};
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use super::{Container, Entry, Mode, Oddity, OddityKind, Package, folder, tar, zip};
use crate::base::error::Result;
use crate::base::limits::UnpackLimit;
use crate::base::path::EntryPath;

const ARCHIVE_ENDINGS: [&str; 19] = [
    ".zip", ".whl", ".egg", ".jar", ".war", ".aar", ".nupkg", ".vsix", ".tar", ".tgz", ".tbz2",
    ".txz", ".tzst", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".crate", ".gem",
];
const START_BYTES: usize = 1024;

pub fn open(path: &Path, limit: UnpackLimit) -> Result<Package> {
    open_path(path, limit).map_err(|fault| fault.about(path.display()))
}

fn open_path(path: &Path, limit: UnpackLimit) -> Result<Package, Fault> {
    if path == Path::new("/dev/null")
        || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul"))
    {
        return Ok(Package::nothing());
    }
    let name = EntryPath::new(
        path.file_name()
            .unwrap_or(path.as_os_str())
            .as_encoded_bytes(),
    );
    if path.is_dir() {
        return Ok(folder::list(path)?.into_package(Container::Folder, &name));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let (blob, mode) = if metadata.is_file() {
        (
            Blob::Input {
                file,
                stamp: Stamp::of(&metadata),
            },
            folder::mode_of(&metadata),
        )
    } else {
        (
            Spool::new(Box::new(file), limit.for_archive(0)).finish()?,
            Mode::File,
        )
    };
    let lower_name = name.bytes().to_ascii_lowercase();
    let must_be_archive = ARCHIVE_ENDINGS
        .iter()
        .any(|ending| lower_name.ends_with(ending.as_bytes()));
    // An empty pipe is a download that failed.
    if blob.len() == 0 && (must_be_archive || !metadata.is_file()) {
        return Err(Fault::Empty);
    }
    let mut allowance = Allowance::new(limit.for_archive(blob.len()));
    let (container, listing) = match list(blob, must_be_archive, &mut allowance)? {
        Recognised::Archive(Container::Tar, listing) if is_gem(&listing) => {
            (Container::Gem, open_gem(listing, &mut allowance)?)
        }
        Recognised::Archive(container, listing) => (container, listing),
        Recognised::Other(blob) if must_be_archive => {
            return Err(explain(&blob.bytes_at(0, START_BYTES)?));
        }
        Recognised::Other(blob) => {
            let whole = 0..blob.len();
            let entries = vec![Entry::stored(name.clone(), mode, Arc::new(blob), whole)];
            (
                Container::File,
                Listing {
                    entries,
                    oddities: Vec::new(),
                },
            )
        }
    };
    Ok(listing.into_package(container, &name))
}

enum Recognised {
    Archive(Container, Listing),
    Other(Blob),
}

fn list(blob: Blob, must_be_archive: bool, allowance: &mut Allowance) -> Result<Recognised, Fault> {
    let start = blob.bytes_at(0, START_BYTES)?;
    // A tar without entries is all zeros, like much else.
    let is_tar = |start: &[u8]| {
        tar::starts_with_header(start) || (must_be_archive && start == [0; START_BYTES])
    };
    if is_tar(&start) {
        return Ok(Recognised::Archive(
            Container::Tar,
            tar::list(Spool::complete(blob), allowance)?.0,
        ));
    }
    if let Some(compression) = Compression::recognise(&start) {
        let listing = list_compressed(blob.reader(0), compression, is_tar, allowance)?;
        return Ok(listing.map_or(Recognised::Other(blob), |listing| {
            Recognised::Archive(Container::Tar, listing)
        }));
    }
    // A zip is found from its end, so anything may stand before it.
    let tail = blob.bytes_at(blob.len().saturating_sub(START_BYTES as u64), START_BYTES)?;
    let has_prefix = must_be_archive && tail.contains_str(zip::END_SIGNATURE);
    if start.starts_with(zip::LOCAL_SIGNATURE)
        || start.starts_with(zip::END_SIGNATURE)
        || has_prefix
    {
        return Ok(Recognised::Archive(
            Container::Zip,
            zip::list(&Arc::new(blob), allowance)?,
        ));
    }
    Ok(Recognised::Other(blob))
}

/// `None` if the stream holds something other than a tar.
fn list_compressed(
    packed: impl Read,
    compression: Compression,
    is_tar: impl Fn(&[u8]) -> bool,
    allowance: &mut Allowance,
) -> Result<Option<Listing>, Fault> {
    let first_member_end = Cell::new(None);
    let packed = BufReader::with_capacity(128 * 1024, packed);
    let decoder = match compression {
        Compression::Gzip => Box::new(GzipMembers::new(packed, Some(&first_member_end))),
        _ => compression.decoder(packed),
    };
    let mut stream = Spool::new(decoder, allowance.limit);
    if !is_tar(&stream.bytes_at(0, START_BYTES)?) {
        return Ok(None);
    }
    let (mut listing, last_entry_end) = tar::list(stream, allowance)?;
    if first_member_end
        .get()
        .is_some_and(|end| end.next_multiple_of(512) < last_entry_end)
    {
        listing.oddities.push(Oddity {
            kind: OddityKind::SecondGzipMember,
            path: None,
        });
    }
    Ok(Some(listing))
}

const GEM_DATA: &[u8] = b"data.tar.gz";

fn is_gem(listing: &Listing) -> bool {
    [GEM_DATA, b"metadata.gz"].iter().all(|name| {
        listing
            .entries
            .iter()
            .any(|entry| entry.path.bytes() == *name)
    })
}

/// The files of `data.tar.gz` take its place beside the gem's metadata.
fn open_gem(mut gem: Listing, allowance: &mut Allowance) -> Result<Listing, Fault> {
    let data: Vec<Entry> = gem
        .entries
        .extract_if(.., |entry| entry.path.bytes() == GEM_DATA)
        .collect();
    for entry in data {
        let files = list_compressed(entry.open()?, Compression::Gzip, |_| true, allowance)?
            .unwrap_or_default();
        gem.entries.extend(files.entries);
        gem.oddities.extend(files.oddities);
    }
    Ok(gem)
}

fn explain(start: &[u8]) -> Fault {
    let lower = start.to_ascii_lowercase();
    if lower.contains_str("<html") || lower.contains_str("<!doctype html") {
        Fault::HtmlPage
    } else {
        Fault::NotAnArchive
    }
}

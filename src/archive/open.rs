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

use crate::base::limits::UnpackLimit;
use crate::base::path::EntryPath;

/// The names of archives that belong to no ecosystem.
pub const ENDINGS: [&str; 10] = [
    ".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst",
];
/// Two tar blocks, which is enough to tell every format.
const START_BYTES: usize = 1024;

/// What an input's name promises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    Archive,
    Anything,
}

/// An input's entries under the names that it gives them. Its ecosystem decides which folder is the root.
pub struct Contents {
    pub container: Container,
    listing: Listing,
    allowance: Allowance,
}

impl Contents {
    pub fn open(path: &Path, expectation: Expectation, limit: UnpackLimit) -> Result<Self, Fault> {
        let is_null = path == Path::new("/dev/null")
            || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul"));
        let (container, listing) = if is_null {
            (Container::Nothing, Listing::default())
        } else if path.is_dir() {
            (Container::Folder, folder::list(path)?)
        } else {
            return open_file(path, expectation, limit);
        };
        Ok(Contents {
            container,
            listing,
            allowance: Allowance::new(limit.for_archive(0)),
        })
    }

    /// An archive that is itself an entry. It, and what it unpacks to, may each take `limit` bytes.
    pub fn of_entry(entry: &Entry, limit: u64) -> Result<Self, Fault> {
        let blob = Spool::new(Box::new(entry.open()?), limit).finish()?;
        let mut allowance = Allowance::new(limit);
        match list(blob, true, &mut allowance)? {
            Recognised::Archive(container, listing) => Ok(Contents {
                container,
                listing,
                allowance,
            }),
            Recognised::Other(_) => Err(Fault::NotAnArchive),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &EntryPath> {
        self.listing.entries.iter().map(|entry| &entry.path)
    }

    /// The first `depth` folders of every path, if they are the same for all.
    pub fn shared_root(&self, depth: usize) -> Option<EntryPath> {
        let first = self.paths().next()?.bytes();
        let root = &first[..=memchr::memchr_iter(b'/', first).nth(depth.checked_sub(1)?)?];
        let stays_inside = !matches!(root, b"/" | b"../");
        let is_shared = self.paths().all(|path| path.bytes().starts_with(root));
        (stays_inside && is_shared).then(|| EntryPath::new(root))
    }

    /// Puts the files of a gzipped tar in the place of that member.
    pub fn spill(&mut self, member: &EntryPath) -> Result<(), Fault> {
        let is_member = |entry: &mut Entry| entry.path == *member;
        let members: Vec<Entry> = self.listing.entries.extract_if(.., is_member).collect();
        for entry in members {
            let inner = list_compressed(
                entry.open()?,
                Compression::Gzip,
                0,
                |_| true,
                &mut self.allowance,
            )?
            .unwrap_or_default();
            self.listing.entries.extend(inner.entries);
            self.listing.oddities.extend(inner.oddities);
        }
        Ok(())
    }

    pub fn into_package(self, root: Option<EntryPath>) -> Package {
        self.listing
            .into_package(self.container, root, self.allowance.spare_bytes())
    }
}

fn open_file(path: &Path, expectation: Expectation, limit: UnpackLimit) -> Result<Contents, Fault> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let (blob, permissions) = if metadata.is_file() {
        (
            Blob::Input {
                file,
                stamp: Stamp::of(&metadata),
            },
            folder::permissions(&metadata),
        )
    } else {
        (
            Spool::new(Box::new(file), limit.for_archive(0)).finish()?,
            0,
        )
    };
    let must_be_archive = expectation == Expectation::Archive;
    // An empty pipe is a download that failed.
    if blob.len() == 0 && (must_be_archive || !metadata.is_file()) {
        return Err(Fault::Empty);
    }
    let mut allowance = Allowance::new(limit.for_archive(blob.len()));
    let (container, listing) = match list(blob, must_be_archive, &mut allowance)? {
        Recognised::Archive(container, listing) => (container, listing),
        Recognised::Other(blob) if must_be_archive => {
            return Err(explain(&blob.bytes_at(0, START_BYTES)?));
        }
        Recognised::Other(blob) => {
            let name = EntryPath::new(
                path.file_name()
                    .unwrap_or(path.as_os_str())
                    .as_encoded_bytes(),
            );
            let whole = 0..blob.len();
            let mode = Mode::from_permissions(permissions);
            let entries = vec![
                Entry::stored(name, mode, Arc::new(blob), whole).with_permissions(permissions),
            ];
            (
                Container::File,
                Listing {
                    entries,
                    oddities: Vec::new(),
                },
            )
        }
    };
    Ok(Contents {
        container,
        listing,
        allowance,
    })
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
        let end = blob.bytes_at(blob.len().saturating_sub(4), 4)?;
        let listing = list_compressed(
            blob.reader(0),
            compression,
            compression.declared_length(&end),
            is_tar,
            allowance,
        )?;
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
    declared_length: u64,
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
    stream.expect(declared_length);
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

fn explain(start: &[u8]) -> Fault {
    let lower = start.to_ascii_lowercase();
    if lower.contains_str("<html") || lower.contains_str("<!doctype html") {
        Fault::HtmlPage
    } else {
        Fault::NotAnArchive
    }
}

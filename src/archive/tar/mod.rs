//! Walks a tar to its very end. Where installers disagree on what an entry is, the walk takes the
//! reading that shows the most, and notes the disagreement.

mod header;
mod members;

use std::ops::Range;
use std::sync::Arc;

use tar::{GnuExtSparseHeader, GnuSparseHeader, Header};

use self::header::{BLOCK, Overrides, flag};
use self::members::{MemberBody, TarMember};
use super::OddityKind;
use super::blob::Spool;
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use crate::base::limits;
use crate::base::path::EntryPath;

pub fn starts_with_header(start: &[u8]) -> bool {
    header::parse(start).is_some()
}

/// Also returns where the last entry ends.
pub fn list(stream: Spool<'_>, allowance: &mut Allowance) -> Result<(Listing, u64), Fault> {
    let mut walk = TarWalk {
        stream,
        allowance,
        offset: 0,
        last_entry_end: 0,
        overrides: Overrides::default(),
        global: Overrides::default(),
        skipped: None,
        members: Vec::new(),
        listing: Listing::default(),
    };
    while let Some(block) = walk.next_block()? {
        walk.read_header(&block)?;
    }
    if walk.skipped == Some(OddityKind::AfterJunk) {
        return Err(Fault::Damaged(
            "a tar header has a wrong checksum".to_owned(),
        ));
    }
    let blob = Arc::new(walk.stream.finish()?);
    walk.listing.entries = members::resolve(walk.members, &blob, walk.allowance)?;
    Ok((walk.listing, walk.last_entry_end))
}

struct TarWalk<'a, 'b> {
    stream: Spool<'a>,
    allowance: &'b mut Allowance,
    offset: u64,
    last_entry_end: u64,
    overrides: Overrides,
    global: Overrides,
    /// What was passed over since the last header.
    skipped: Option<OddityKind>,
    members: Vec<TarMember>,
    listing: Listing,
}

impl TarWalk<'_, '_> {
    /// `None` at the end of the stream, where padding or junk may fill part of a block.
    fn next_block(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        let block = self.stream.bytes_at(self.offset, BLOCK)?;
        if block.len() == BLOCK {
            self.offset += BLOCK as u64;
            Ok(Some(block))
        } else if is_zeros(&block) || self.skipped.is_some() {
            Ok(None)
        } else {
            Err(Fault::Truncated)
        }
    }

    /// Reads one header with its body, or skips a block that is no header.
    fn read_header(&mut self, block: &[u8]) -> Result<(), Fault> {
        let parsed = header::parse(block).and_then(|header| Some((header, header::size(header)?)));
        let Some((header, size)) = parsed else {
            self.skipped.get_or_insert(if is_zeros(block) {
                OddityKind::AfterEndMarker
            } else {
                OddityKind::AfterJunk
            });
            return Ok(());
        };
        let kind = header.entry_type().as_byte();
        if flag::is_extended(kind) {
            self.read_extended(kind, size)?;
        } else {
            self.read_member(header, size)?;
        }
        self.last_entry_end = self.offset;
        Ok(())
    }

    fn read_extended(&mut self, kind: u8, size: u64) -> Result<(), Fault> {
        if size > limits::EXTENDED_HEADER_BYTES {
            return Err(Fault::HeaderTooLarge);
        }
        let body = self.pass_body(size)?;
        let body = self.stream.bytes_at(body.start, size as usize)?;
        match kind {
            flag::GLOBAL_PAX => self.global.add_pax(&body),
            flag::LONG_NAME | flag::OLD_LONG_NAME => self.overrides.add_name(&body),
            flag::LONG_LINK => self.overrides.link = Some(header::until_nul(&body).to_vec()),
            _ => self.overrides.add_pax(&body),
        }
        Ok(())
    }

    fn read_member(&mut self, header: &Header, header_size: u64) -> Result<(), Fault> {
        let mut overrides = std::mem::take(&mut self.overrides);
        let name = match overrides.names.pop() {
            Some(name) => name,
            None => {
                // Some installers take a name from the global header.
                overrides.names.extend(self.global.names.last().cloned());
                header.path_bytes().into_owned()
            }
        };
        let path = EntryPath::new(&name);
        let size = overrides.size.unwrap_or(header_size);
        self.allowance.admit(&name, size)?;
        self.note_doubts(&path, &overrides);

        let kind = header.entry_type().as_byte();
        let is_named_like_folder = name.ends_with(b"/");
        let has_no_body =
            is_named_like_folder || matches!(kind, flag::FOLDER | flag::HARD_LINK | flag::SYMLINK);
        if has_no_body && size > 0 {
            self.listing.note(OddityKind::UnexpectedBody, &path);
        }
        let link = overrides
            .link
            .unwrap_or_else(|| header.link_name_bytes().unwrap_or_default().into_owned());
        let body = match kind {
            flag::FOLDER => return Ok(()),
            flag::FILE | flag::OLD_FILE if is_named_like_folder && size == 0 => return Ok(()),
            flag::FILE | flag::OLD_FILE | flag::CONTIGUOUS_FILE => {
                MemberBody::Stored(self.pass_body(size)?)
            }
            flag::HARD_LINK => MemberBody::HardLink(link),
            flag::SYMLINK => MemberBody::Symlink(link),
            flag::SPARSE_FILE => self.read_sparse(header, size)?,
            _ => {
                self.listing.note(OddityKind::SpecialFile, &path);
                MemberBody::Stored(self.pass_body(size)?)
            }
        };
        let permissions = header.mode().unwrap_or(0);
        self.members.push(TarMember {
            path,
            permissions,
            body,
        });
        Ok(())
    }

    /// Notes what is odd about all that led up to an entry. `overrides` holds the names that it was not given.
    fn note_doubts(&mut self, path: &EntryPath, overrides: &Overrides) {
        if let Some(skipped) = self.skipped.take() {
            self.listing.note(skipped, path);
        }
        let mut other_names = overrides.names.iter().map(|name| EntryPath::new(name));
        if let Some(other) = other_names.find(|other| other != path) {
            self.listing.note(OddityKind::SecondName(other), path);
        }
        if overrides.is_doubtful || self.global.size.is_some() {
            self.listing.note(OddityKind::DoubtfulHeader, path);
        }
    }

    fn read_sparse(&mut self, header: &Header, stored_size: u64) -> Result<MemberBody, Fault> {
        let gnu = header.as_gnu().ok_or_else(invalid_map)?;
        let mut parts = Vec::new();
        add_sparse_parts(&mut parts, &gnu.sparse)?;
        let mut is_extended = gnu.is_extended();
        while is_extended {
            let block = self.pass_body(BLOCK as u64)?;
            let mut more = GnuExtSparseHeader::new();
            more.as_mut_bytes()
                .copy_from_slice(&self.stream.bytes_at(block.start, BLOCK)?);
            add_sparse_parts(&mut parts, more.sparse())?;
            is_extended = more.is_extended();
        }
        if parts.iter().map(|part| part.end - part.start).sum::<u64>() != stored_size {
            return Err(invalid_map());
        }
        let size = gnu.real_size().map_err(|_| invalid_map())?;
        self.allowance.admit(b"", size)?;
        Ok(MemberBody::Sparse {
            start: self.pass_body(stored_size)?.start,
            parts,
            size,
        })
    }

    fn pass_body(&mut self, size: u64) -> Result<Range<u64>, Fault> {
        let body = self.offset..self.offset.saturating_add(size);
        if !self.stream.reaches(body.end)? {
            return Err(Fault::Truncated);
        }
        self.offset = body.end.next_multiple_of(BLOCK as u64);
        Ok(body)
    }
}

fn is_zeros(block: &[u8]) -> bool {
    block.iter().all(|&byte| byte == 0)
}

/// Parts must be in order, and may not overlap.
fn add_sparse_parts(parts: &mut Vec<Range<u64>>, fields: &[GnuSparseHeader]) -> Result<(), Fault> {
    for field in fields.iter().filter(|field| !field.is_empty()) {
        let start = field.offset().map_err(|_| invalid_map())?;
        let length = field.length().map_err(|_| invalid_map())?;
        let end = start.checked_add(length).ok_or_else(invalid_map)?;
        if parts.last().is_some_and(|last| start < last.end) {
            return Err(invalid_map());
        }
        parts.push(start..end);
    }
    if parts.len() > limits::ENTRIES {
        return Err(Fault::HeaderTooLarge);
    }
    Ok(())
}

fn invalid_map() -> Fault {
    Fault::Damaged("a sparse file's map is invalid".to_owned())
}

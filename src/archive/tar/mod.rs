//! Walks a tar to its very end. Where installers disagree on what an entry is, the walk takes the
//! reading that shows the most, and notes the disagreement.

mod header;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use tar::{GnuExtSparseHeader, GnuSparseHeader, Header};

use self::header::{BLOCK, Overrides};
use super::OddityKind;
use super::blob::{Blob, Spool};
use super::entry::{Entry, Location, Mode};
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use crate::base::limits;
use crate::base::path::EntryPath;

pub fn starts_with_header(start: &[u8]) -> bool {
    header::parse(start).is_some()
}

/// Also returns where the last entry ends.
pub fn list(stream: Spool<'_>, allowance: &mut Allowance) -> Result<(Listing, u64), Fault> {
    let mut walk = Walk {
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
    while walk.step()? {}
    if walk.skipped == Some(OddityKind::AfterJunk) {
        return Err(Fault::Damaged(
            "a tar header has a wrong checksum".to_owned(),
        ));
    }
    let blob = Arc::new(walk.stream.finish()?);
    walk.listing.entries = resolve(walk.members, &blob, walk.allowance)?;
    Ok((walk.listing, walk.last_entry_end))
}

struct Member {
    path: EntryPath,
    mode: Mode,
    content: Content,
}

enum Content {
    Stored(Range<u64>),
    Sparse {
        start: u64,
        parts: Vec<Range<u64>>,
        size: u64,
    },
    Symlink(Vec<u8>),
    HardLink(Vec<u8>),
}

struct Walk<'a, 'b> {
    stream: Spool<'a>,
    allowance: &'b mut Allowance,
    offset: u64,
    last_entry_end: u64,
    overrides: Overrides,
    global: Overrides,
    /// What was passed over since the last header.
    skipped: Option<OddityKind>,
    members: Vec<Member>,
    listing: Listing,
}

impl Walk<'_, '_> {
    /// Reads one header with its body. False at the end of the stream.
    fn step(&mut self) -> Result<bool, Fault> {
        let block = self.stream.bytes_at(self.offset, BLOCK)?;
        let is_zero = block.iter().all(|&byte| byte == 0);
        if block.len() < BLOCK {
            return if is_zero || self.skipped.is_some() {
                Ok(false)
            } else {
                Err(Fault::Truncated)
            };
        }
        self.offset += BLOCK as u64;
        let parsed = header::parse(&block).and_then(|header| Some((header, header::size(header)?)));
        let Some((header, size)) = parsed else {
            self.skipped.get_or_insert(if is_zero {
                OddityKind::AfterEndMarker
            } else {
                OddityKind::AfterJunk
            });
            return Ok(true);
        };
        match header.entry_type().as_byte() {
            kind @ (b'x' | b'X' | b'g' | b'L' | b'N' | b'K') => self.read_extended(kind, size)?,
            _ => self.read_member(header, size)?,
        }
        self.last_entry_end = self.offset;
        Ok(true)
    }

    fn read_extended(&mut self, kind: u8, size: u64) -> Result<(), Fault> {
        if size > limits::EXTENDED_HEADER_BYTES {
            return Err(Fault::HeaderTooLarge);
        }
        let body = self.pass_body(size)?;
        let body = self.stream.bytes_at(body.start, size as usize)?;
        match kind {
            b'g' => self.global.add_pax(&body),
            b'L' | b'N' => self.overrides.add_name(&body),
            b'K' => self.overrides.link = Some(header::until_nul(&body).to_vec()),
            _ => self.overrides.add_pax(&body),
        }
        Ok(())
    }

    fn read_member(&mut self, header: &Header, header_size: u64) -> Result<(), Fault> {
        let mut overrides = std::mem::take(&mut self.overrides);
        let own_name = overrides.names.pop();
        let global_name = self
            .global
            .names
            .last()
            .filter(|_| own_name.is_none())
            .cloned();
        let name = own_name.unwrap_or_else(|| header.path_bytes().into_owned());
        let path = EntryPath::new(&name);
        let size = overrides.size.unwrap_or(header_size);
        self.allowance.admit(&name, size)?;

        let other_names = overrides
            .names
            .into_iter()
            .chain(global_name)
            .map(|name| EntryPath::new(&name));
        let second_name = other_names
            .into_iter()
            .find(|other| *other != path)
            .map(OddityKind::SecondName);
        let is_doubtful = overrides.is_doubtful || self.global.size.is_some();
        for kind in [
            self.skipped.take(),
            second_name,
            is_doubtful.then_some(OddityKind::DoubtfulHeader),
        ] {
            kind.into_iter()
                .for_each(|kind| self.listing.note(kind, &path));
        }

        let kind = header.entry_type().as_byte();
        let is_folder =
            kind == b'5' || (name.ends_with(b"/") && size == 0 && matches!(kind, 0 | b'0'));
        let link = overrides
            .link
            .unwrap_or_else(|| header.link_name_bytes().unwrap_or_default().into_owned());
        if size > 0 && (is_folder || name.ends_with(b"/") || matches!(kind, b'1' | b'2')) {
            self.listing.note(OddityKind::UnexpectedBody, &path);
        }
        let content = match kind {
            _ if is_folder => return Ok(()),
            b'1' => Content::HardLink(link),
            b'2' => Content::Symlink(link),
            b'S' => self.read_sparse(header, size)?,
            0 | b'0' | b'7' => Content::Stored(self.pass_body(size)?),
            _ => {
                self.listing.note(OddityKind::SpecialFile, &path);
                Content::Stored(self.pass_body(size)?)
            }
        };
        self.members.push(Member {
            path,
            mode: Mode::from_permissions(header.mode().unwrap_or(0)),
            content,
        });
        Ok(())
    }

    fn read_sparse(&mut self, header: &Header, stored_size: u64) -> Result<Content, Fault> {
        let damaged = || Fault::Damaged("a sparse file's map is invalid".to_owned());
        let gnu = header.as_gnu().ok_or_else(damaged)?;
        let mut parts: Vec<Range<u64>> = Vec::new();
        let mut add = |fields: &[GnuSparseHeader]| {
            for field in fields.iter().filter(|field| !field.is_empty()) {
                let start = field
                    .offset()
                    .ok()
                    .filter(|&start| parts.last().is_none_or(|last| last.end <= start));
                let part =
                    start.and_then(|start| Some(start..start.checked_add(field.length().ok()?)?));
                parts.push(part.ok_or_else(damaged)?);
            }
            if parts.len() > limits::ENTRIES {
                Err(Fault::HeaderTooLarge)
            } else {
                Ok(())
            }
        };
        add(&gnu.sparse)?;
        let mut is_extended = gnu.is_extended();
        while is_extended {
            let block = self.pass_body(BLOCK as u64)?;
            let mut more = GnuExtSparseHeader::new();
            more.as_mut_bytes()
                .copy_from_slice(&self.stream.bytes_at(block.start, BLOCK)?);
            add(more.sparse())?;
            is_extended = more.is_extended();
        }
        if parts.iter().map(|part| part.end - part.start).sum::<u64>() != stored_size {
            return Err(damaged());
        }
        let size = gnu.real_size().map_err(|_| damaged())?;
        self.allowance.admit(b"", size)?;
        Ok(Content::Sparse {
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

/// A hard link becomes a copy of its target. One that points outside the archive is shown as a link.
fn resolve(
    members: Vec<Member>,
    blob: &Arc<Blob>,
    allowance: &mut Allowance,
) -> Result<Vec<Entry>, Fault> {
    let has_links = members
        .iter()
        .any(|member| matches!(member.content, Content::HardLink(_)));
    let mut latest: HashMap<EntryPath, usize> = HashMap::new();
    let mut entries: Vec<Entry> = Vec::with_capacity(members.len());
    for Member {
        path,
        mode,
        content,
    } in members
    {
        let entry = match content {
            Content::Stored(bytes) => Entry::stored(path, mode, Arc::clone(blob), bytes),
            Content::Sparse { start, parts, size } => {
                let location = Location::Sparse {
                    blob: Arc::clone(blob),
                    start,
                    parts: parts.into(),
                };
                Entry {
                    path,
                    mode,
                    size,
                    location,
                }
            }
            Content::Symlink(target) => Entry::inline(path, Mode::Symlink, &target),
            Content::HardLink(target) => match latest.get(&EntryPath::new(&target)) {
                Some(&original) => {
                    allowance.admit(b"", entries[original].size)?;
                    Entry {
                        path,
                        ..entries[original].clone()
                    }
                }
                None => Entry::inline(path, Mode::Symlink, &target),
            },
        };
        if has_links {
            latest.insert(entry.path.clone(), entries.len());
        }
        entries.push(entry);
    }
    Ok(entries)
}

//! What the walk finds, and how that becomes entries once the whole stream is read.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::archive::blob::Blob;
use crate::archive::entry::{Entry, Location, Mode, Privileges};
use crate::archive::fault::Fault;
use crate::archive::listing::Allowance;
use crate::base::path::EntryPath;

pub struct TarMember {
    pub path: EntryPath,
    pub permissions: u32,
    pub body: MemberBody,
}

pub enum MemberBody {
    Stored(Range<u64>),
    Sparse {
        start: u64,
        parts: Vec<Range<u64>>,
        size: u64,
    },
    Symlink(Vec<u8>),
    HardLink(Vec<u8>),
}

/// A hard link becomes a copy of its target. One that points outside the archive is shown as a link.
pub fn resolve(
    members: Vec<TarMember>,
    blob: &Arc<Blob>,
    allowance: &mut Allowance,
) -> Result<Vec<Entry>, Fault> {
    let has_links = members
        .iter()
        .any(|member| matches!(member.body, MemberBody::HardLink(_)));
    let mut latest: HashMap<EntryPath, usize> = HashMap::new();
    let mut entries: Vec<Entry> = Vec::with_capacity(members.len());
    for TarMember {
        path,
        permissions,
        body,
    } in members
    {
        let mode = Mode::from_permissions(permissions);
        let entry = match body {
            MemberBody::Stored(bytes) => Entry::stored(path, mode, Arc::clone(blob), bytes),
            MemberBody::Sparse { start, parts, size } => {
                let location = Location::Sparse {
                    blob: Arc::clone(blob),
                    start,
                    parts: parts.into(),
                };
                Entry {
                    path,
                    mode,
                    privileges: Privileges::NONE,
                    size,
                    location,
                }
            }
            MemberBody::Symlink(target) => Entry::inline(path, Mode::Symlink, &target),
            MemberBody::HardLink(target) => match latest.get(&EntryPath::new(&target)) {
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
        entries.push(entry.with_permissions(permissions));
    }
    Ok(entries)
}

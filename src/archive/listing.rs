//! Entries as an archive lists them → a `Package`: root folder off, duplicates told apart.

use std::sync::Arc;

use super::fault::Fault;
use super::{Container, Entry, Oddity, OddityKind, Package};
use crate::base::limits;
use crate::base::path::EntryPath;

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub oddities: Vec<Oddity>,
}

/// Counts what an archive declares against the limits, before any of it is read.
pub struct Allowance {
    entries: usize,
    unpacked: u64,
    pub limit: u64,
}

impl Allowance {
    pub fn new(limit: u64) -> Self {
        Allowance {
            entries: 0,
            unpacked: 0,
            limit,
        }
    }

    pub fn spare_bytes(&self) -> u64 {
        self.limit.saturating_sub(self.unpacked)
    }

    pub fn admit(&mut self, name: &[u8], size: u64) -> Result<(), Fault> {
        self.entries += 1;
        self.unpacked = self.unpacked.saturating_add(size);
        if name.len() > limits::NAME_BYTES {
            Err(Fault::NameTooLong)
        } else if self.entries > limits::ENTRIES {
            Err(Fault::TooManyEntries)
        } else if self.unpacked > self.limit {
            Err(Fault::TooLarge(self.limit))
        } else {
            Ok(())
        }
    }
}

impl Listing {
    pub fn note(&mut self, kind: OddityKind, path: &EntryPath) {
        self.oddities.push(Oddity {
            kind,
            path: Some(path.clone()),
        });
    }

    pub fn into_package(
        mut self,
        container: Container,
        root: Option<EntryPath>,
        spare_bytes: u64,
    ) -> Package {
        if let Some(root) = &root {
            self.strip(root);
        }
        self.separate_duplicates();
        Package {
            container,
            entries: self.entries.into_iter().map(Arc::new).collect(),
            root,
            oddities: self.oddities,
            spare_bytes,
        }
    }

    fn strip(&mut self, root: &EntryPath) {
        let depth = root.depth();
        let stripped = |path: &EntryPath| {
            let leaves_tree = matches!(path.components().next(), Some(b"" | b".."));
            match memchr::memchr_iter(b'/', path.bytes()).nth(depth - 1) {
                Some(slash) if !leaves_tree => EntryPath::new(&path.bytes()[slash + 1..]),
                _ => path.clone(),
            }
        };
        for path in self
            .oddities
            .iter_mut()
            .filter_map(|oddity| oddity.path.as_mut())
        {
            *path = stripped(path);
        }
        for entry in &mut self.entries {
            let path = stripped(&entry.path);
            let dropped = &entry.path.bytes()[..entry.path.bytes().len() - path.bytes().len()];
            if dropped
                .strip_suffix(b"/")
                .is_some_and(|dropped| dropped != root.bytes())
            {
                self.oddities.push(Oddity {
                    kind: OddityKind::SecondRoot,
                    path: Some(path.clone()),
                });
            }
            entry.path = path;
        }
    }

    /// Installers keep the last entry of a name. The ones that it covers are listed beside it.
    fn separate_duplicates(&mut self) {
        loop {
            self.entries.sort_by(|one, other| one.path.cmp(&other.path));
            // Entries that cannot be compared stay apart, and each gives its own error.
            self.entries.dedup_by(|later, earlier| {
                later.path == earlier.path
                    && later.has_same_permissions(earlier)
                    && later.has_same_content(earlier).unwrap_or(false)
            });
            let known = self.oddities.len();
            for group in self
                .entries
                .chunk_by_mut(|one, other| one.path == other.path)
                .filter(|group| group.len() > 1)
            {
                let path = group[0].path.clone();
                let count = group.len();
                for (index, covered) in group[..count - 1].iter_mut().enumerate() {
                    let label = format!(" (entry {} of {count})", index + 1);
                    covered.path = EntryPath::new(&[path.bytes(), label.as_bytes()].concat());
                }
                self.oddities.push(Oddity {
                    kind: OddityKind::DuplicateName,
                    path: Some(path),
                });
            }
            // A label can itself collide with a name in the archive.
            if self.oddities.len() == known {
                return;
            }
        }
    }
}

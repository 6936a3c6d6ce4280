//! An archive, folder or file → a `Package`: its entries, and what is ambiguous about it.
//! Nothing is unpacked into files, and no link is followed.

mod blob;
mod compression;
mod entry;
mod fault;
mod folder;
mod listing;
mod oddity;
mod open;
mod tar;
mod zip;

use std::sync::Arc;

pub use entry::{Digest, Entry, Mode, Privileges};
pub use fault::Fault;
pub use oddity::{Oddity, OddityKind};
pub use open::{Contents, ENDINGS, Expectation};

use crate::base::path::EntryPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// The old side of a first release.
    Nothing,
    File,
    Folder,
    Zip,
    Tar,
}

pub struct Package {
    pub container: Container,
    /// Sorted by path, and no path occurs twice.
    pub entries: Vec<Arc<Entry>>,
    /// The folder that was taken off every path.
    pub root: Option<EntryPath>,
    pub oddities: Vec<Oddity>,
    /// What is left of the unpack limit, for the members that are packed in turn.
    pub spare_bytes: u64,
}

impl Package {
    pub fn nothing() -> Self {
        Package {
            container: Container::Nothing,
            entries: Vec::new(),
            root: None,
            oddities: Vec::new(),
            spare_bytes: 0,
        }
    }

    pub fn has_folder(&self, folder: &EntryPath) -> bool {
        let next = self.entries.partition_point(|entry| entry.path <= *folder);
        self.entries
            .get(next)
            .is_some_and(|entry| entry.path.is_inside(folder))
    }

    pub fn entry(&self, path: &EntryPath) -> Option<&Arc<Entry>> {
        let index = self
            .entries
            .binary_search_by(|entry| entry.path.cmp(path))
            .ok()?;
        self.entries.get(index)
    }
}

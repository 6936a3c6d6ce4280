//! What an overview points out: whole folders.

use std::collections::BTreeMap;

use super::Review;
use crate::base::path::EntryPath;
use crate::base::side::Side;

use crate::compare::{FileId, Status};

pub struct WholeFolder {
    pub path: EntryPath,
    pub status: Status,
    pub files: Vec<FileId>,
}

impl Review {
    /// The topmost folders that only one side has, among `files`.
    pub fn whole_folders(&self, files: &[FileId]) -> Vec<WholeFolder> {
        let mut folders: BTreeMap<(Status, EntryPath), Vec<FileId>> = BTreeMap::new();
        for &id in files {
            let file = &self.comparison[id];
            let other = match file.status {
                Status::Added => &self.comparison.packages[Side::Old],
                Status::Deleted => &self.comparison.packages[Side::New],
                _ => continue,
            };
            let path = file.path().bytes();
            let is_absent = |folder: &EntryPath| {
                let next = other
                    .entries
                    .get(other.entries.partition_point(|entry| entry.path <= *folder));
                !next.is_some_and(|entry| entry.path.is_inside(folder))
            };
            let mut around =
                memchr::memchr_iter(b'/', path).map(|slash| EntryPath::new(&path[..slash]));
            if let Some(folder) = around.find(is_absent) {
                folders.entry((file.status, folder)).or_default().push(id);
            }
        }
        folders
            .into_iter()
            .map(|((status, path), files)| WholeFolder {
                path,
                status,
                files,
            })
            .collect()
    }
}

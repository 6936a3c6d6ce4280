//! What an overview points out: whole folders and the changelog.

use std::collections::BTreeMap;

use super::Review;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::base::text;
use crate::compare::{FileId, Status};
use crate::diff::Whitespace;

pub struct WholeFolder {
    pub path: EntryPath,
    pub status: Status,
    pub files: Vec<FileId>,
}

pub struct Changelog {
    pub file: FileId,
    /// The added lines that are not blank, with their numbers.
    pub lines: Vec<(u32, String)>,
}

const CHANGELOG_NAMES: [&str; 6] = [
    "changelog",
    "changes",
    "history",
    "news",
    "releases",
    "release-notes",
];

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

    pub fn changelog(&self) -> Option<Changelog> {
        let is_changelog = |path: &EntryPath| {
            let name = String::from_utf8_lossy(path.file_name())
                .to_ascii_lowercase()
                .replace('_', "-");
            let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
            CHANGELOG_NAMES.contains(&stem)
                && matches!(
                    extension,
                    "" | "md" | "markdown" | "rst" | "txt" | "adoc" | "rdoc"
                )
        };
        let candidates = self
            .comparison
            .changed()
            .filter(|(_, file)| file.paths().new.is_some_and(is_changelog));
        let (id, file) = candidates.min_by_key(|(_, file)| file.path().depth())?;

        let texts = file.texts().ok()??;
        let added = file
            .edits(Whitespace::IgnoreCrAtEol)
            .iter()
            .flat_map(|edit| edit.new.clone());
        // Addresses and images would bury the words. The file itself has them.
        let markup = text::pattern(r#"\[([^\]\[]*)\]\((?:"[^"]*"|[^)])*\)|<img [^>]*> ?"#);
        let words = |line| {
            let line = text::shortened(texts.new.line(line).trim_end(), 1000);
            String::from_utf8_lossy(&markup.replace_all(line.as_bytes(), b"$1")).into_owned()
        };
        let lines = added.map(|line| (line, words(line)));
        let lines: Vec<_> = lines.filter(|(_, text)| !text.is_empty()).collect();
        (!lines.is_empty()).then_some(Changelog { file: id, lines })
    }
}

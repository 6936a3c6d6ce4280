//! Arranges files in folders.

use std::ops::Range;

use crate::analysis::findings::Severity;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::code::Kind;
use crate::compare::{Comparison, FileId};
use crate::review::Selection;

#[derive(Clone, PartialEq, Eq)]
pub enum TreeEntry {
    Overview,
    Folder(Vec<u8>),
    File(FileId),
}

pub struct TreeNode {
    pub entry: TreeEntry,
    /// The bytes of its path that are its own name. A chain of lone folders is one node.
    pub name: Range<usize>,
    pub depth: usize,
    /// Positions in the list of files.
    pub files: Range<usize>,
    /// Removed and added, in all its files.
    pub lines: Pair<usize>,
    /// Of the worst finding in them. A folder has none for harmless binary data, which would mark most folders.
    pub severity: Option<Severity>,
    /// For a folder that holds nothing which needs reading first.
    pub starts_closed: bool,
}

/// Sorts files in the order of reading: by path, but with a wheel's metadata last. That folder's name
/// has the version in it, so all that it holds is renamed in every release.
pub fn reading_rank(comparison: &Comparison, file: FileId) -> (bool, &EntryPath, FileId) {
    let path = comparison[file].path();
    (is_in_metadata_folder(path), path, file)
}

fn is_in_metadata_folder(path: &EntryPath) -> bool {
    path.depth() > 1
        && path
            .components()
            .next()
            .is_some_and(|top| top.ends_with(b".dist-info") || top.ends_with(b".egg-info"))
}

/// In the order of reading.
pub fn listed_files(
    comparison: &Comparison,
    selection: &Selection,
    shows_unchanged: bool,
) -> Vec<FileId> {
    let mut files: Vec<FileId> = selection.ids().collect();
    files.extend(selection.flagged_elsewhere.iter().map(|file| file.id));
    if shows_unchanged {
        let unchanged = comparison
            .unchanged()
            .filter(|(_, file)| file.is_listed_in(selection.choices.lens.presentation));
        let admitted = unchanged.filter(|(_, file)| selection.choices.filter.admits(file));
        files.extend(admitted.map(|(id, _)| id));
    }
    files.sort_by_cached_key(|&file| reading_rank(comparison, file));
    files.dedup();
    files
}

/// The overview, then each folder before what is in it.
pub fn arrange(files: &[FileId], comparison: &Comparison, selection: &Selection) -> Vec<TreeNode> {
    let overview = TreeNode {
        entry: TreeEntry::Overview,
        name: 0..0,
        depth: 0,
        files: 0..0,
        lines: Pair::default(),
        severity: None,
        starts_closed: false,
    };
    let mut builder = TreeBuilder {
        comparison,
        selection,
        files,
        nodes: vec![overview],
    };
    builder.add_level(0..files.len(), 0, 0);
    builder.nodes
}

struct TreeBuilder<'a> {
    comparison: &'a Comparison,
    selection: &'a Selection,
    files: &'a [FileId],
    nodes: Vec<TreeNode>,
}

impl TreeBuilder<'_> {
    /// The paths of `files` all share their first `name_start` bytes.
    fn add_level(&mut self, mut files: Range<usize>, name_start: usize, depth: usize) {
        while !files.is_empty() {
            let node = self.first_node(files.clone(), name_start, depth);
            let inside = node.files.clone();
            let inner_start = node.name.end + 1;
            let is_folder = matches!(node.entry, TreeEntry::Folder(_));
            self.nodes.push(node);
            files.start = inside.end;
            if is_folder {
                self.add_level(inside, inner_start, depth + 1);
            }
        }
    }

    fn can_wait(&self, id: FileId) -> bool {
        let change = &self.comparison[id];
        self.selection.file(id).is_some_and(|file| {
            let is_aside = file.kind.can_wait()
                || (file.kind == Kind::Metadata && is_in_metadata_folder(change.path()));
            is_aside && file.severity <= Some(Severity::Low) && !change.is_entry_point()
        })
    }

    /// The first of `files`, or the folder that it is in.
    fn first_node(&self, files: Range<usize>, name_start: usize, depth: usize) -> TreeNode {
        let path_of = |file: FileId| self.comparison[file].path().bytes();
        let first = self.files[files.start];
        let path = path_of(first);
        let mut node = TreeNode {
            entry: TreeEntry::File(first),
            name: name_start..path.len(),
            depth,
            files: files.start..files.start + 1,
            lines: Pair::default(),
            severity: None,
            starts_closed: false,
        };
        if let Some(slash) = memchr::memchr(b'/', &path[name_start..]) {
            let folder = &path[..=name_start + slash];
            let count = self.files[files.clone()]
                .partition_point(|&file| path_of(file).starts_with(folder));
            node.files.end = files.start + count.max(1);
            let shared = shared_start(path, path_of(self.files[node.files.end - 1]));
            node.name.end = memchr::memrchr(b'/', shared).unwrap_or(name_start);
            node.entry = TreeEntry::Folder(path[..node.name.end].to_vec());
            let inside = &self.files[node.files.clone()];
            node.starts_closed =
                inside.len() < self.files.len() && inside.iter().all(|&file| self.can_wait(file));
        }
        for &id in &self.files[node.files.clone()] {
            if let Some(file) = self.selection.file(id) {
                node.lines += file.lines;
                if file.is_pinned || matches!(node.entry, TreeEntry::File(_)) {
                    node.severity = node.severity.max(file.severity);
                }
            }
        }
        node
    }
}

fn shared_start<'a>(path: &'a [u8], other: &[u8]) -> &'a [u8] {
    let length = path
        .iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count();
    &path[..length]
}

//! Two packages → a `Comparison`: which files changed, and how.

mod budget;
mod content;
mod fact;
mod file;
mod fingerprint;
mod inner;
mod lens;
mod loaded;
mod origins;
mod pairing;
mod renames;
mod roots;
mod select;
mod sides;
mod status;
mod survey;
mod text_change;
mod texts;
mod unpaired;
mod unread;
mod views;

use std::ops::Index;
use std::sync::Arc;

use rayon::prelude::*;

pub use crate::index::FileId;
pub use content::Content;
pub use fact::Fact;
pub use file::FileChange;
pub use inner::InnerArchive;
pub use lens::{Lens, Presentation, View};
pub use origins::Origins;
pub use roots::RootChange;
pub use select::{FilePoint, Filter, Place};
pub use status::Status;
pub use survey::{CodeFile, Survey};
pub use texts::Texts;
pub use unread::{Opacity, Unread};

use self::budget::Budget;
use self::inner::Unpacker;
use self::views::Views;
use crate::archive::Package;
use crate::base::side::Pair;
use crate::ecosystem::manifest::Manifest;
use crate::index::{IndexCache, Project};

pub struct Comparison {
    pub packages: Pair<Package>,
    pub manifests: Pair<Manifest>,
    pub inner_archives: Vec<InnerArchive>,
    /// The user's own code. Set it before any index is asked.
    pub project: Option<Arc<Project>>,
    /// Changed files come first, in the order of their paths.
    files: Vec<FileChange>,
    index_caches: Pair<IndexCache>,
    changed_count: usize,
    views: Views,
}

impl Comparison {
    pub fn new(packages: Pair<Package>, manifests: Pair<Manifest>) -> Self {
        let mut matches = pairing::pair(packages.as_ref());
        // The largest go first, so that no core is left alone with one at the end.
        matches.sort_by_cached_key(|found| std::cmp::Reverse(found.size()));
        let budget = Budget::new(
            packages.as_ref().map(|package| package.spare_bytes),
            matches.iter().filter(|found| !found.is_identical()).count(),
        );
        let mut files: Vec<FileChange> = matches
            .into_iter()
            .par_bridge()
            .map(|found| FileChange::new(found, manifests.as_ref(), &budget))
            .collect();
        let mut unpacker = Unpacker::new(&budget);
        unpacker.open_all(&mut files, 0);
        files.append(&mut unpacker.members);
        for file in &mut files {
            file.keep_within(&budget);
        }
        let is_unchanged = |file: &FileChange| file.status == Status::Unchanged;
        files.par_sort_unstable_by(|one, other| {
            (is_unchanged(one), one.path(), one.status).cmp(&(
                is_unchanged(other),
                other.path(),
                other.status,
            ))
        });
        let changed_count = files.partition_point(|file| !is_unchanged(file));
        let mut comparison = Comparison {
            project: None,
            index_caches: Pair::default(),
            packages,
            manifests,
            inner_archives: unpacker.archives,
            views: Views::plan(&files[..changed_count]),
            files,
            changed_count,
        };
        comparison.mark_public_files();
        comparison
    }

    pub fn all(&self) -> impl Iterator<Item = (FileId, &FileChange)> {
        self.files
            .iter()
            .enumerate()
            .map(|(index, file)| (FileId(index), file))
    }

    pub fn changed(&self) -> impl Iterator<Item = (FileId, &FileChange)> {
        self.all().take(self.changed_count)
    }

    pub fn changed_in_parallel(
        &self,
    ) -> impl IndexedParallelIterator<Item = (FileId, &FileChange)> {
        self.files[..self.changed_count]
            .par_iter()
            .enumerate()
            .with_max_len(4)
            .map(|(index, file)| (FileId(index), file))
    }

    pub fn root_change(&self) -> Option<RootChange<'_>> {
        RootChange::between(self.packages.as_ref(), self.manifests.as_ref())
    }

    pub fn changed_count(&self) -> usize {
        self.changed_count
    }

    pub fn unchanged(&self) -> impl Iterator<Item = (FileId, &FileChange)> {
        self.all().skip(self.changed_count)
    }

    /// Without the members of inner archives.
    pub fn unchanged_count(&self) -> usize {
        self.unchanged()
            .filter(|(_, file)| !file.is_inner())
            .count()
    }

    /// The file that has this path in the new package, else the deleted one that had it.
    pub fn find(&self, path: &crate::base::path::EntryPath) -> Option<FileId> {
        let (changed, unchanged) = self.files.split_at(self.changed_count);
        let search = |files: &[FileChange], first: usize| {
            let index = files.partition_point(|file| file.path() < path);
            files
                .get(index)
                .filter(|file| file.path() == path)
                .map(|_| FileId(first + index))
        };
        search(changed, 0).or_else(|| search(unchanged, changed.len()))
    }
}

impl Index<FileId> for Comparison {
    type Output = FileChange;

    fn index(&self, id: FileId) -> &FileChange {
        &self.files[id.0]
    }
}

#[cfg(test)]
mod tests;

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
mod status;
mod survey;
mod text_change;
mod texts;
mod unpaired;
mod unread;
mod views;

use std::ops::Index;

use rayon::prelude::*;

pub use content::Content;
pub use fact::Fact;
pub use file::FileChange;
pub use inner::InnerArchive;
pub use lens::{Lens, Presentation, View};
pub use origins::Origins;
pub use roots::RootChange;
pub use select::{FilePoint, Filter, Place};
pub use status::Status;
pub use survey::{CodeFile, HookImport, Survey, is_aside};
pub use texts::Texts;
pub use unread::{Opacity, Unread};
pub use views::Shown;

use self::budget::Budget;
use self::inner::Unpacker;
use self::views::Views;
use crate::archive::Package;
use crate::base::side::{Pair, Side};
use crate::code::{aside_folder, has_test_name};
use crate::ecosystem::manifest::Manifest;

/// A file's position in a comparison. Changed files come first, in the order of their paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(usize);

pub struct Comparison {
    pub packages: Pair<Package>,
    pub manifests: Pair<Manifest>,
    pub inner_archives: Vec<InnerArchive>,
    files: Vec<FileChange>,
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
            .map(|found| {
                let mut file = FileChange::new(found, manifests.as_ref(), &budget);
                file.is_importable = is_importable(&file, &packages, &manifests);
                file
            })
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
        Comparison {
            packages,
            manifests,
            inner_archives: unpacker.archives,
            views: Views::plan(&files[..changed_count]),
            files,
            changed_count,
        }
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

/// Whether its folder is named for tests or docs, and is a part of the package all the same.
fn is_importable(file: &FileChange, packages: &Pair<Package>, manifests: &Pair<Manifest>) -> bool {
    let side = if file.status == Status::Deleted {
        Side::Old
    } else {
        Side::New
    };
    aside_folder(file.path()).is_some_and(|folder| {
        manifests[side]
            .ecosystem
            .is_importable(&folder, &packages[side])
            && !has_test_name(file.path())
    })
}

#[cfg(test)]
mod tests;

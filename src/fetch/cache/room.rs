//! What the cache holds, and which of it goes when there is too much.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ignore::WalkBuilder;

use super::key::CacheKind;

/// Another run may be about to open what it found this recently.
const IN_USE_FOR: Duration = Duration::from_secs(60 * 60);

/// What is kept or dropped as a whole: one archive, one clone or one database.
pub struct CacheItem {
    pub kind: CacheKind,
    pub bytes: u64,
    folder: PathBuf,
    last_used: SystemTime,
}

impl CacheItem {
    /// A file may vanish meanwhile, and then does not count.
    fn at(folder: PathBuf, kind: CacheKind) -> Self {
        let files = Vec::from_iter(files_in(&folder));
        let times = files.iter().filter_map(|it| it.modified().ok());
        CacheItem {
            kind,
            bytes: files.iter().map(fs::Metadata::len).sum(),
            last_used: times.max().unwrap_or(SystemTime::UNIX_EPOCH),
            folder,
        }
    }

    /// A package's list of versions goes with its last archive.
    fn remove(&self) -> io::Result<()> {
        remove_folder(&self.folder)?;
        match self.folder.parent() {
            Some(package) if self.kind == CacheKind::Archive && folders_in(package)?.is_empty() => {
                remove_folder(package)
            }
            _ => Ok(()),
        }
    }
}

pub fn bytes_in(folder: &Path) -> u64 {
    files_in(folder).map(|it| it.len()).sum()
}

/// Only what the cache has put there. The user may have given it the folder that also has their marks.
pub fn items(root: &Path) -> io::Result<Vec<CacheItem>> {
    let mut items = Vec::new();
    for top in folders_in(root)? {
        let name = top.file_name().unwrap_or_default().to_string_lossy();
        let Some(kind) = CacheKind::of_top_folder(&name) else {
            continue;
        };
        for folder in folders_in(&top)? {
            let archives = match kind {
                CacheKind::Answer => folders_in(&folder)?,
                _ => Vec::new(),
            };
            items.extend(archives.is_empty().then(|| CacheItem::at(folder, kind)));
            items.extend(
                archives
                    .into_iter()
                    .map(|it| CacheItem::at(it, CacheKind::Archive)),
            );
        }
    }
    Ok(items)
}

/// Drops what was used least recently until the rest fits, or is in use.
pub fn trim(mut items: Vec<CacheItem>, limit: u64) -> io::Result<()> {
    items.sort_by_key(|item| item.last_used);
    let mut bytes: u64 = items.iter().map(|item| item.bytes).sum();
    for item in items {
        if bytes <= limit || item.last_used.elapsed().is_ok_and(|age| age < IN_USE_FOR) {
            break;
        }
        item.remove()?;
        bytes -= item.bytes;
    }
    Ok(())
}

pub fn clear(items: &[CacheItem]) -> io::Result<()> {
    items.iter().try_for_each(CacheItem::remove)
}

fn files_in(folder: &Path) -> impl Iterator<Item = fs::Metadata> {
    let entries = WalkBuilder::new(folder).standard_filters(false).build();
    let all = entries.flatten().filter_map(|it| it.metadata().ok());
    all.filter(fs::Metadata::is_file)
}

/// Links are not followed.
fn folders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let children = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        children => children?,
    };
    let mut folders = Vec::new();
    for child in children {
        let child = child?;
        folders.extend(child.file_type()?.is_dir().then(|| child.path()));
    }
    Ok(folders)
}

/// Another run may have been faster.
fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

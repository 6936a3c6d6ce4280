//! Replaces a file so that a reader sees the old content or the new, wherever the process is killed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use super::checksum::file_key;
use super::folders::{Folder, folder_of};

/// Linux follows no more in one path.
const MOST_LINKS: usize = 40;

/// Who may read a new file. One that is replaced keeps its permissions.
#[derive(Clone, Copy)]
pub enum Readers {
    Owner = 0o600,
    /// Whoever the user's umask allows.
    Usual = 0o666,
}

/// For the cache and scratch folders, where several processes may write at once. Only the user can read the file.
/// It does not wait for the disk: what a crash tears there is fetched again.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut file = NamedTempFile::new_in(folder_of(path))?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

/// For the user's own files, through symbolic links. The caller must hold a lock on the file.
///
/// Only a rename replaces a file at once, so the new content needs another name first. That is in the cache, where a
/// kill leaves nothing in the user's way, or else beside the file. The next save removes what a kill left in either.
pub fn save(path: &Path, content: &[u8], readers: Readers) -> io::Result<()> {
    let path = path::absolute(link_target(path)?)?;
    fs::create_dir_all(folder_of(&path))?;
    let new = NewFile {
        path: &path,
        content,
        readers,
    };
    let beside = draft_beside(&path);
    remove_draft(&beside)?;
    // A rename fails if the cache is on another file system.
    if draft_in_cache(&path).is_some_and(|draft| new.put_through(&draft).is_ok()) {
        return Ok(());
    }
    new.put_through(&beside)
}

/// The file that a path leads to, which need not exist.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("it is a ring of links"))
}

fn draft_in_cache(path: &Path) -> Option<PathBuf> {
    let key = file_key(&path.to_string_lossy());
    Some(Folder::Cache.own()?.join("drafts").join(key))
}

fn draft_beside(path: &Path) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(".draft~");
    name.into()
}

fn remove_draft(draft: &Path) -> io::Result<()> {
    match fs::remove_file(draft) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

struct NewFile<'a> {
    path: &'a Path,
    content: &'a [u8],
    #[cfg_attr(
        not(unix),
        expect(dead_code, reason = "a file there inherits its folder's access")
    )]
    readers: Readers,
}

impl NewFile<'_> {
    fn put_through(&self, draft: &Path) -> io::Result<()> {
        fs::create_dir_all(folder_of(draft))?;
        remove_draft(draft)?;
        let put = self
            .write_then_name(draft)
            .or_else(|_| self.name_then_write(draft))
            .and_then(|()| fs::rename(draft, self.path));
        put.and(remove_draft(draft))
    }

    /// A file without a name goes with a process that is killed. Not every file system has them.
    #[cfg(target_os = "linux")]
    fn write_then_name(&self, draft: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
        use std::os::fd::AsRawFd;

        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let mode = Mode::from(self.readers as u32);
        let file = File::from(open(folder_of(self.path), flags, mode)?);
        self.fill(&file)?;
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, &own, CWD, draft, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn write_then_name(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn name_then_write(&self, draft: &Path) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.readers as u32);
        self.fill(&options.write(true).create_new(true).open(draft)?)
    }

    fn fill(&self, mut file: &File) -> io::Result<()> {
        if let Ok(replaced) = fs::metadata(self.path) {
            file.set_permissions(replaced.permissions())?;
        }
        file.write_all(self.content)?;
        file.sync_data()
    }
}

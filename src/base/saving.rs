//! Replaces a file so that a reader sees the old content or the new. A kill just before the rename can leave a copy.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::folders::folder_of;

/// Linux follows no more in one path.
const MOST_LINKS: usize = 40;

/// Who may read a new file. One that is replaced keeps its permissions.
#[derive(Clone, Copy)]
pub enum Readers {
    Owner = 0o600,
    /// Whoever the user's umask allows.
    Usual = 0o666,
}

/// Through symbolic links, and making the folders on the way.
pub fn write_atomically(path: &Path, content: &[u8], readers: Readers) -> io::Result<()> {
    let path = link_target(path)?;
    let folder = folder_of(&path);
    fs::create_dir_all(folder)?;
    let fill = |mut file: &File| {
        if let Ok(replaced) = fs::metadata(&path) {
            file.set_permissions(replaced.permissions())?;
        }
        file.write_all(content)?;
        file.sync_data()
    };
    #[cfg(target_os = "linux")]
    if let Ok(file) = unnamed::create(folder, readers) {
        fill(&file)?;
        // Without /proc it cannot get a name.
        if unnamed::persist(&file, &path).is_ok() {
            return Ok(());
        }
    }
    let file = named(folder, readers)?;
    fill(file.as_file())?;
    file.persist(&path)?;
    Ok(())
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

#[cfg(unix)]
fn named(folder: &Path, readers: Readers) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(readers as u32))
        .tempfile_in(folder)
}

#[cfg(not(unix))]
fn named(folder: &Path, _: Readers) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// A file that has no name until it is whole, and so goes with a process that is killed.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{Readers, folder_of};

    pub fn create(folder: &Path, readers: Readers) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(open(folder, flags, Mode::from(readers as u32))?.into())
    }

    /// A link cannot replace a file, so that takes a second name for the moment between two system calls.
    pub fn persist(file: &File, path: &Path) -> io::Result<()> {
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        let link = |to: &Path| Ok(linkat(CWD, &own, CWD, to, AtFlags::SYMLINK_FOLLOW)?);
        link(path).or_else(|_: io::Error| {
            let linked = tempfile::Builder::new().make_in(folder_of(path), link)?;
            Ok(linked.persist(path)?)
        })
    }
}

//! Lists a folder on disk.

use std::env;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::blob::Stamp;
use super::entry::{Entry, Location, Mode, Privileges};
use super::fault::Fault;
use super::listing::{Allowance, Listing};
use crate::base::path::EntryPath;

pub fn list(top: &Path) -> Result<Listing, Fault> {
    let mut listing = Listing::default();
    let mut allowance = Allowance::new(u64::MAX);
    let follows_links = is_staged_by_git(top);
    let mut pending = vec![(top.to_owned(), Vec::new())];
    while let Some((folder, prefix)) = pending.pop() {
        let children = match fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Ok(children) => children,
            Err(error) if prefix.is_empty() => return Err(error.into()),
            Err(error) => {
                listing.entries.push(unreadable(&prefix, &error));
                continue;
            }
        };
        for child in children {
            let name = [&prefix, child.file_name().as_encoded_bytes()].concat();
            allowance.admit(&name, 0)?;
            let target = follows_links
                .then(|| fs::canonicalize(child.path()).ok())
                .flatten()
                .filter(|target| target.is_file());
            match target
                .as_ref()
                .map_or_else(|| child.metadata(), fs::metadata)
            {
                Ok(metadata) if metadata.is_dir() => {
                    pending.push((child.path(), [&name[..], b"/"].concat()));
                }
                metadata => {
                    let entry = metadata.and_then(|metadata| {
                        describe(
                            EntryPath::new(&name),
                            target.unwrap_or_else(|| child.path()),
                            &metadata,
                        )
                    });
                    listing
                        .entries
                        .push(entry.unwrap_or_else(|error| unreadable(&name, &error)));
                }
            }
        }
    }
    Ok(listing)
}

/// `git difftool --dir-diff` stands a link in for each file of the work tree. It writes the project's
/// own links as plain files, so every link there is git's.
fn is_staged_by_git(top: &Path) -> bool {
    let parent = top.parent().and_then(Path::file_name);
    env::var_os("GIT_DIFFTOOL_EXTCMD")
        .or(env::var_os("GIT_DIFFTOOL_DIRDIFF"))
        .is_some()
        && parent.is_some_and(|name| name.as_encoded_bytes().starts_with(b"git-difftool."))
}

fn describe(path: EntryPath, on_disk: PathBuf, metadata: &Metadata) -> io::Result<Entry> {
    if metadata.is_symlink() {
        return Ok(Entry::inline(
            path,
            Mode::Symlink,
            fs::read_link(on_disk)?.as_os_str().as_encoded_bytes(),
        ));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is a device, a socket or a pipe"));
    }
    let location = Location::Disk {
        path: on_disk,
        stamp: Stamp::of(metadata),
    };
    Ok(Entry {
        path,
        mode: Mode::from_permissions(permissions(metadata)),
        privileges: Privileges::from_permissions(permissions(metadata)),
        size: metadata.len(),
        location,
    })
}

fn unreadable(name: &[u8], error: &io::Error) -> Entry {
    Entry {
        path: EntryPath::new(name),
        mode: Mode::File,
        privileges: Privileges::NONE,
        size: 0,
        location: Location::Unreadable(error.to_string()),
    }
}

#[cfg(unix)]
pub fn permissions(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata)
}

#[cfg(not(unix))]
pub fn permissions(_: &Metadata) -> u32 {
    0
}

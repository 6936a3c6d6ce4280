//! Reads and writes a package's file. One that cannot be used is never overwritten.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::saved::{Saved, Unusable, Update};
use crate::base::checksum::file_key;
use crate::base::error::{Error, Result};
use crate::base::folders::Folder;
use crate::base::saving::{Readers, link_target, save};

pub struct Store {
    /// `None` for a user without a home.
    path: Option<PathBuf>,
    package: String,
}

impl Store {
    pub fn of_package(package: &str) -> Self {
        Store::under(Folder::State.own(), package)
    }

    fn under(folder: Option<PathBuf>, package: &str) -> Self {
        let path = folder.map(|folder| {
            folder
                .join("reviews")
                .join(format!("{}.json", file_key(package)))
        });
        Store {
            path,
            package: package.to_owned(),
        }
    }

    pub fn load(&self) -> Result<Saved> {
        let Some(path) = &self.path else {
            return Ok(Saved::default());
        };
        let unread = |error| {
            Error::about(
                path.display(),
                format!("saved marks cannot be read: {error}"),
            )
        };
        match read(path).map_err(unread)? {
            Ok(saved) => Ok(saved),
            Err(Unusable::Damaged(why)) => Err(damaged(path, &why)),
            Err(Unusable::Newer { version }) => Err(newer(path, version)),
        }
    }

    /// Reads the file again under a lock, so that two instances lose nothing of each other's.
    pub fn update(&self, update: Update) -> Result<()> {
        let path = self
            .path
            .as_ref()
            .ok_or_else(|| Error::new("the review is not saved: there is no home folder"))?;
        let unsaved = |error: io::Error| {
            Error::new(format!(
                "the review is not saved: {error}: {}",
                path.display()
            ))
        };
        let _lock = lock(path).map_err(unsaved)?;
        let mut saved = match read(path).map_err(unsaved)? {
            Ok(saved) => saved,
            Err(Unusable::Newer { version }) => return Err(newer(path, version)),
            Err(Unusable::Damaged(_)) => {
                set_aside(path).map_err(unsaved)?;
                Saved::default()
            }
        };
        saved.apply(update);
        write(path, saved, &self.package).map_err(unsaved)
    }
}

fn damaged(path: &Path, why: &serde_json::Error) -> Error {
    Error::new(format!(
        "saved marks are damaged ({why}); the file is kept: {}",
        path.display()
    ))
}

fn newer(path: &Path, version: u64) -> Error {
    Error::new(format!(
        "a newer bumpdiff saved this review (format {version}); it is kept, and nothing is saved: {}",
        path.display()
    ))
}

fn lock(path: &Path) -> io::Result<File> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

/// Where there is no file, nothing is saved yet.
fn read(path: &Path) -> io::Result<Result<Saved, Unusable>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Saved::from_json(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Ok(Saved::default()))
        }
        Err(error) => Err(error),
    }
}

fn write(path: &Path, saved: Saved, package: &str) -> io::Result<()> {
    save(path, &saved.into_json(package)?, Readers::Owner)
}

/// Renames a damaged file to the first free name.
fn set_aside(path: &Path) -> io::Result<()> {
    let path = &link_target(path)?;
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}")));
    fs::rename(path, names.find(|name| !name.exists()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::ChangeKey;

    fn mark(name: String) -> Update {
        Update::Mark {
            changes: vec![ChangeKey(name)],
            is_reviewed: true,
        }
    }

    #[test]
    fn writers_at_once_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = || Store::under(Some(folder.path().into()), "p");
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for index in 0..10 {
                        store().update(mark(format!("{writer}-{index}"))).unwrap();
                    }
                });
            }
        });
        assert_eq!(store().load().unwrap().reviewed.len(), 40);
    }

    #[test]
    fn a_damaged_or_newer_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::under(Some(folder.path().into()), "p");
        let path = store.path.clone().unwrap();

        crate::base::saving::write_atomically(&path, b"{\"version\": 3}").unwrap();
        assert!(store.load().unwrap_err().message.contains("newer"));
        assert!(store.update(mark("a".into())).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"{\"version\": 3}");

        fs::write(&path, b"{\"vers").unwrap();
        assert!(store.load().unwrap_err().message.contains("damaged"));
        store.update(mark("a".into())).unwrap();
        assert_eq!(
            fs::read(path.with_extension("damaged-1")).unwrap(),
            b"{\"vers"
        );
        assert_eq!(store.load().unwrap().reviewed.len(), 1);
    }
}

//! Review marks and notes, kept between runs in one JSON file for each package.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::checksum::file_key;
use crate::base::error::{Error, Result};
use crate::base::folders::{Folder, write_atomically};
use crate::base::side::Side;
use crate::base::text;
use crate::compare::FileChange;

const FORMAT_VERSION: u64 = 1;

/// Stands for one change: the path, mode and bytes on both sides. Stored, so it must never be computed differently.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChangeKey(String);

impl ChangeKey {
    pub fn of(file: &FileChange) -> Result<Self> {
        let mut hasher = Sha256::new();
        for side in Side::BOTH {
            if let Some((entry, digest)) = file.entries()[side].zip(file.digest(side)?) {
                hasher.update(format!(
                    "{} {} {} ",
                    entry.mode,
                    text::hex(&digest),
                    entry.path.bytes().len()
                ));
                hasher.update(entry.path.bytes());
            }
            hasher.update("\n");
        }
        Ok(ChangeKey(text::hex(&hasher.finalize())))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub change: ChangeKey,
    /// For a person who reads the file.
    pub path: String,
    pub side: Side,
    /// From 1.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u64,
    package: String,
    pub reviewed: BTreeSet<ChangeKey>,
    pub notes: Vec<Note>,
}

pub enum Update {
    Mark {
        changes: Vec<ChangeKey>,
        is_reviewed: bool,
    },
    /// Replaces the note `replaced` on its line. An empty text only removes it.
    Note {
        note: Note,
        replaced: Option<String>,
    },
}

impl Saved {
    pub fn is_empty(&self) -> bool {
        self.reviewed.is_empty() && self.notes.is_empty()
    }

    fn apply(&mut self, update: Update) {
        match update {
            Update::Mark {
                changes,
                is_reviewed: true,
            } => self.reviewed.extend(changes),
            Update::Mark {
                changes,
                is_reviewed: false,
            } => changes
                .iter()
                .for_each(|change| _ = self.reviewed.remove(change)),
            Update::Note { note, replaced } => {
                // A note that another instance wrote on the same line meanwhile stays.
                let is_replaced = |old: &Note| {
                    (&old.change, old.side, old.line) == (&note.change, note.side, note.line)
                        && replaced.as_ref().is_some_and(|replaced| {
                            replaced.split(NOTE_SEPARATOR).any(|text| text == old.text)
                                || *replaced == old.text
                        })
                };
                self.notes.retain(|old| !is_replaced(old));
                self.notes
                    .extend(Some(note).filter(|note| !note.text.is_empty()));
            }
        }
    }
}

/// Stands between several notes on one line.
pub const NOTE_SEPARATOR: &str = " ¦ ";

pub struct Store {
    path: Option<PathBuf>,
    package: String,
}

enum Contents {
    Usable(Saved),
    Damaged(String),
    Newer(u64),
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
        match read(path).map_err(|error| {
            Error::about(
                path.display(),
                format!("saved marks cannot be read: {error}"),
            )
        })? {
            Contents::Usable(saved) => Ok(saved),
            Contents::Damaged(why) => Err(Error::new(format!(
                "saved marks are damaged ({why}); the file is kept: {}",
                path.display()
            ))),
            Contents::Newer(version) => Err(newer(path, version)),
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
            Contents::Usable(saved) => saved,
            Contents::Newer(version) => return Err(newer(path, version)),
            Contents::Damaged(_) => {
                let mut names =
                    (1..).map(|number| path.with_extension(format!("damaged-{number}")));
                fs::rename(path, names.find(|name| !name.exists()).unwrap_or_default())
                    .map_err(unsaved)?;
                Saved::default()
            }
        };
        saved.apply(update);
        (saved.version, saved.package) = (FORMAT_VERSION, self.package.clone());
        serde_json::to_vec_pretty(&saved)
            .map_err(io::Error::from)
            .and_then(|json| write_atomically(path, &json))
            .map_err(unsaved)
    }
}

fn newer(path: &Path, version: u64) -> Error {
    Error::new(format!(
        "a newer bumpdiff saved this review (format {version}); it is kept, and nothing is saved: {}",
        path.display()
    ))
}

fn lock(path: &Path) -> io::Result<File> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

fn read(path: &Path) -> io::Result<Contents> {
    let bytes = match fs::read(path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(Contents::Usable(Saved::default()));
        }
        bytes => bytes?,
    };
    let parsed = serde_json::from_str::<serde_json::Value>(&text::tidied(bytes)).and_then(|json| {
        match json["version"]
            .as_u64()
            .filter(|&version| version > FORMAT_VERSION)
        {
            Some(version) => Ok(Contents::Newer(version)),
            None => serde_json::from_value(json).map(Contents::Usable),
        }
    });
    Ok(parsed.unwrap_or_else(|error| Contents::Damaged(error.to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;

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
                    (0..10).for_each(|index| {
                        store().update(mark(format!("{writer}-{index}"))).unwrap()
                    })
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

        write_atomically(&path, b"{\"version\": 2}").unwrap();
        assert!(store.load().unwrap_err().message.contains("newer"));
        assert!(store.update(mark("a".into())).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"{\"version\": 2}");

        write_atomically(&path, b"{\"vers").unwrap();
        assert!(store.load().unwrap_err().message.contains("damaged"));
        store.update(mark("a".into())).unwrap();
        assert_eq!(
            fs::read(path.with_extension("damaged-1")).unwrap(),
            b"{\"vers"
        );
        assert_eq!(store.load().unwrap().reviewed.len(), 1);
    }
}

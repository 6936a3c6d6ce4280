//! Downloads and version lists, kept between runs. Every file arrives by rename, and an archive
//! counts only while it has the hash in the receipt beside it.

mod key;
mod room;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

pub use key::{CacheKey, CacheKind};
pub use room::{CacheItem, bytes_in};

use super::failure::Failure;
use crate::archive::{Contents, Expectation, Fault};
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::folders::Folder;
use crate::base::limits::UnpackLimit;
use crate::base::saving::write_atomically;

const RECEIPT_NAME: &str = ".origin.json";
/// A release can gain files at any time, and an installer would see them.
const RECENT: Duration = Duration::from_secs(60 * 60);
const ANSWER_NAME: &str = "versions.json";
/// Its time says when a folder was last used.
const USE_MARK: &str = ".used";
/// It is there from when something is added until the cache is next measured.
const GROWTH_MARK: &str = ".grown";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    root: Option<PathBuf>,
}

/// An archive in the cache, and what its source said of it.
#[derive(Clone, Debug)]
pub struct Cached<T> {
    pub path: PathBuf,
    /// Its SHA-256, as just checked. `None` for a file that is not from the cache.
    pub hash: Option<Checksum>,
    pub origin: T,
}

impl<T> Cached<T> {
    /// Makes the next fetch download it again.
    pub fn distrust(&self) -> io::Result<()> {
        match fs::remove_file(self.path.with_file_name(RECEIPT_NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

/// An archive that is not yet checked.
pub struct Download<'a> {
    pub file: NamedTempFile,
    pub name: &'a str,
    pub hash: Option<Checksum>,
    pub expectation: Expectation,
}

#[derive(Serialize, Deserialize)]
struct Receipt<T> {
    file_name: String,
    hash: String,
    origin: T,
}

impl Cache {
    pub fn of_user() -> Self {
        Cache {
            root: Folder::Cache.own(),
        }
    }

    pub fn root(&self) -> io::Result<&Path> {
        self.root
            .as_deref()
            .ok_or_else(|| io::Error::other("there is no home folder"))
    }

    /// For what is no archive, such as a clone.
    pub fn folder(&self, key: &CacheKey) -> io::Result<PathBuf> {
        let folder = self.root()?.join(&key.0);
        fs::create_dir_all(&folder)?;
        note_use(&folder);
        self.note_growth();
        Ok(folder)
    }

    /// A cache that cannot be written does not grow either.
    fn note_growth(&self) {
        self.root()
            .and_then(|root| File::create(root.join(GROWTH_MARK)))
            .ok();
    }

    pub fn items(&self) -> io::Result<Vec<CacheItem>> {
        room::items(self.root()?)
    }

    /// Measuring takes a while, so it is only done after something was added.
    pub fn keep_within(&self, limit: u64) -> io::Result<()> {
        let has_grown = self
            .root()
            .and_then(|root| fs::remove_file(root.join(GROWTH_MARK)))
            .is_ok();
        if has_grown {
            room::trim(self.items()?, limit)?;
        }
        Ok(())
    }

    /// Returns what it held.
    pub fn clear(&self) -> io::Result<Vec<CacheItem>> {
        let items = self.items()?;
        room::clear(&items)?;
        Ok(items)
    }

    /// `None` also for an archive that was damaged since, which is then fetched again.
    pub fn get<T: DeserializeOwned>(&self, key: &CacheKey) -> Option<Cached<T>> {
        let (path, receipt) = self.receipt::<T>(key)?;
        let hash = Checksum::parse(&receipt.hash)?;
        let is_intact = hash.matches(File::open(&path).ok()?).ok()?;
        note_use(path.parent()?);
        is_intact.then_some(Cached {
            path,
            hash: Some(hash),
            origin: receipt.origin,
        })
    }

    /// What is known of an archive, without reading it.
    pub fn origin<T: DeserializeOwned>(&self, key: &CacheKey) -> Option<T> {
        let (path, receipt) = self.receipt(key)?;
        path.exists().then_some(receipt.origin)
    }

    fn receipt<T: DeserializeOwned>(&self, key: &CacheKey) -> Option<(PathBuf, Receipt<T>)> {
        let folder = self.root().ok()?.join(&key.0);
        let receipt: Receipt<T> = read_json(&folder.join(RECEIPT_NAME))?;
        Some((folder.join(&receipt.file_name), receipt))
    }

    /// A file to download into. It is deleted when dropped, or by a later run if this one is killed.
    pub fn partial(&self) -> io::Result<NamedTempFile> {
        let folder = self.root()?.join("partial");
        fs::create_dir_all(&folder)?;
        for leftover in fs::read_dir(&folder)?.flatten() {
            let age = leftover
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > ABANDONED_AFTER) {
                fs::remove_file(leftover.path()).ok();
            }
        }
        NamedTempFile::new_in(folder)
    }

    /// For an archive that a package manager downloaded.
    pub fn copy_in(&self, archive: &Path) -> io::Result<NamedTempFile> {
        let mut file = self.partial()?;
        io::copy(&mut File::open(archive)?, file.as_file_mut())?;
        Ok(file)
    }

    pub fn put<T: Serialize>(
        &self,
        key: &CacheKey,
        download: Download<'_>,
        origin: T,
    ) -> Result<Cached<T>, Failure> {
        let Download {
            file,
            name,
            hash,
            expectation,
        } = download;
        let own = Checksum::of(Algorithm::Sha256, file.reopen()?)?;
        match hash {
            Some(hash) if hash != own && !hash.matches(file.reopen()?)? => {
                return Err(Failure::HashMismatch);
            }
            Some(_) => {}
            None => ensure_whole(file.path(), expectation)?,
        }
        let receipt = Receipt {
            file_name: safe_name(name),
            hash: own.to_string(),
            origin,
        };
        let folder = self.root()?.join(&key.0);
        let path = folder.join(&receipt.file_name);
        fs::create_dir_all(&folder)?;
        file.persist(&path).map_err(io::Error::from)?;
        write_json(&folder.join(RECEIPT_NAME), &receipt)?;
        self.note_growth();
        Ok(Cached {
            path,
            hash: Some(own),
            origin: receipt.origin,
        })
    }

    /// What was last found out under this key: a package's versions, or a program's answer.
    pub fn recall<T: DeserializeOwned>(&self, key: &CacheKey) -> Option<T> {
        read_json(&self.root().ok()?.join(&key.0).join(ANSWER_NAME))
    }

    pub fn has_recent_answer(&self, key: &CacheKey) -> bool {
        let written = self
            .root()
            .and_then(|root| root.join(&key.0).join(ANSWER_NAME).metadata()?.modified());
        written.is_ok_and(|written| written.elapsed().is_ok_and(|age| age < RECENT))
    }

    pub fn remember(&self, key: &CacheKey, answer: &impl Serialize) -> io::Result<()> {
        write_json(&self.root()?.join(&key.0).join(ANSWER_NAME), answer)
    }
}

/// A cache that is only readable still serves.
fn note_use(folder: &Path) {
    let mark = File::create(folder.join(USE_MARK));
    mark.and_then(|it| it.set_modified(SystemTime::now())).ok();
}

/// A server that states no length can stop anywhere. Without a hash, only the archive itself can tell.
fn ensure_whole(path: &Path, expectation: Expectation) -> Result<(), Failure> {
    match Contents::open(path, expectation, UnpackLimit::default()) {
        // The user may have raised the limit, which applies when the archive is opened for review.
        Ok(_) | Err(Fault::TooLarge(_)) => Ok(()),
        Err(fault @ (Fault::Truncated | Fault::Empty)) => Err(Failure::CutShort(fault.to_string())),
        Err(fault) => Err(Failure::Other(format!(
            "the download was discarded: {fault}"
        ))),
    }
}

/// A server chooses the name, so it must be able to name nothing but one ordinary file.
fn safe_name(name: &str) -> String {
    let is_unsafe =
        |character: char| !character.is_ascii_alphanumeric() && !"-_.+!@".contains(character);
    match name.replace(is_unsafe, "_").trim_start_matches('.') {
        name if (1..=200).contains(&name.len()) => name.to_owned(),
        _ => "download".to_owned(),
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    write_atomically(path, &serde_json::to_vec(value)?)
}

//! Downloads and version lists, kept between runs. Every file arrives by rename, and an archive
//! counts only once the record beside it does, so no interruption leaves a bad entry.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use url::Url;

use super::catalogue::Catalogue;
use super::{Failure, Fetched, Origin, Release, http, settings};
use crate::base::checksum::{Checksum, file_key};
use crate::base::folders::{Folder, write_atomically};
use crate::ecosystem::manifest::Ecosystem;

const RECORD_NAME: &str = ".origin.json";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    root: Option<PathBuf>,
    index_url: Option<String>,
    registries: [OnceLock<String>; Ecosystem::ALL.len()],
}

/// A folder under the cache's root.
pub struct Key(PathBuf);

#[derive(Serialize, Deserialize)]
struct Record {
    file_name: String,
    size: u64,
    origin: Origin,
}

impl Cache {
    pub fn new(index_url: Option<&str>) -> Self {
        Cache {
            root: Folder::Cache.own(),
            index_url: index_url.map(str::to_owned),
            registries: Default::default(),
        }
    }

    fn package_folder(&self, ecosystem: Ecosystem, name: &str) -> PathBuf {
        let registry = self.registries[ecosystem as usize].get_or_init(|| {
            file_key(&settings::registry_identity(
                ecosystem,
                self.index_url.as_deref(),
            ))
        });
        Path::new(&format!("{ecosystem}-{registry}")).join(file_key(&ecosystem.normal_name(name)))
    }

    /// `file` tells apart the archives of one release.
    pub fn key(&self, release: &Release, file: &str) -> Key {
        let archive = if file.is_empty() {
            &release.version
        } else {
            file
        };
        Key(self
            .package_folder(release.ecosystem, &release.name)
            .join(file_key(archive)))
    }

    pub fn key_of_address(address: &Url) -> Key {
        Key(Path::new("url").join(file_key(http::without_login(address).as_str())))
    }

    fn root(&self) -> io::Result<&Path> {
        self.root
            .as_deref()
            .ok_or_else(|| io::Error::other("there is no home folder"))
    }

    pub fn get(&self, key: &Key) -> Option<Fetched> {
        let folder = self.root().ok()?.join(&key.0);
        let record: Record = read_json(&folder.join(RECORD_NAME))?;
        let path = folder.join(record.file_name);
        (path.metadata().ok()?.len() == record.size).then_some(Fetched {
            path,
            origin: record.origin,
        })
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

    pub fn put(
        &self,
        key: &Key,
        file: NamedTempFile,
        file_name: &str,
        hash: Option<&Checksum>,
        origin: Origin,
    ) -> Result<Fetched, Failure> {
        if let Some(hash) = hash
            && !hash.matches(file.reopen()?)?
        {
            return Err(Failure::HashMismatch);
        }
        let is_unsafe =
            |character: char| !character.is_ascii_alphanumeric() && !"-_.+!@".contains(character);
        let file_name = match file_name.replace(is_unsafe, "_").trim_start_matches('.') {
            name if (1..=200).contains(&name.len()) => name.to_owned(),
            _ => "download".to_owned(),
        };
        let folder = self.root()?.join(&key.0);
        let path = folder.join(&file_name);
        let record = Record {
            file_name,
            size: file.as_file().metadata()?.len(),
            origin,
        };
        fs::create_dir_all(&folder)?;
        file.as_file().sync_data()?;
        file.persist(&path).map_err(io::Error::from)?;
        write_json(&folder.join(RECORD_NAME), &record)?;
        Ok(Fetched {
            path,
            origin: record.origin,
        })
    }

    fn catalogue_path(&self, ecosystem: Ecosystem, name: &str) -> io::Result<PathBuf> {
        Ok(self
            .root()?
            .join(self.package_folder(ecosystem, name))
            .join("versions.json"))
    }

    pub fn catalogue(&self, ecosystem: Ecosystem, name: &str) -> Option<Catalogue> {
        read_json(&self.catalogue_path(ecosystem, name).ok()?)
    }

    /// A failure only costs a request next time.
    pub fn put_catalogue(&self, name: &str, catalogue: &Catalogue) {
        self.catalogue_path(catalogue.ecosystem, name)
            .and_then(|path| write_json(&path, catalogue))
            .ok();
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    write_atomically(path, &serde_json::to_vec(value)?)
}

//! Where in the cache each thing lies.

use std::path::{Path, PathBuf};

use url::Url;

use crate::base::checksum::file_key;
use crate::fetch::address::without_login;

const ADDRESSES: &str = "url";
const REPOSITORIES: &str = "repository";
const ADVISORIES: &str = "advisories";
const PROGRAMS: &str = "program";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CacheKind {
    Archive,
    /// An archive that was named by its address.
    Download,
    Repository,
    Advisories,
    /// What a registry or a program said. A package's archives lie in the folder of its answer.
    Answer,
}

impl CacheKind {
    /// `None` for a folder that is not the cache's.
    pub(super) fn of_top_folder(name: &str) -> Option<Self> {
        let is_key = |text: &str| {
            text.len() == file_key("").len() && text.bytes().all(|it| it.is_ascii_hexdigit())
        };
        match name {
            ADDRESSES => Some(CacheKind::Download),
            REPOSITORIES => Some(CacheKind::Repository),
            ADVISORIES => Some(CacheKind::Advisories),
            PROGRAMS => Some(CacheKind::Answer),
            _ => is_key(name.split_once('-')?.1).then_some(CacheKind::Answer),
        }
    }
}

/// A folder under the cache's root.
pub struct CacheKey(pub(super) PathBuf);

impl CacheKey {
    /// `registry` is any text that differs whenever the registry does.
    pub fn of_package(prefix: &str, registry: &str, name: &str) -> Self {
        CacheKey(Path::new(&format!("{prefix}-{}", file_key(registry))).join(file_key(name)))
    }

    pub fn of_address(address: &Url) -> Self {
        CacheKey(Path::new(ADDRESSES).join(file_key(without_login(address).as_str())))
    }

    pub fn of_repository(address: &str) -> Self {
        CacheKey(Path::new(REPOSITORIES).join(file_key(address)))
    }

    pub fn of_advisories(source: &str) -> Self {
        CacheKey(Path::new(ADVISORIES).join(file_key(source)))
    }

    /// `stamp` is any text that differs whenever the program's answer may.
    pub fn of_program(stamp: &str) -> Self {
        CacheKey(Path::new(PROGRAMS).join(file_key(stamp)))
    }

    /// One of a package's archives.
    pub fn archive(&self, which: &str) -> Self {
        CacheKey(self.0.join(file_key(which)))
    }
}

//! Gets hold of packages for all the reviews of one run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::archive::Package;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::base::side::Pair;
use crate::code::Language;
use crate::compare::Comparison;
use crate::ecosystem;
use crate::ecosystem::lockfile::Resolutions;
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::{Depth, Fetcher, Order, Release};
use crate::review::lock_input;

pub struct Supply {
    pub(super) fetcher: Arc<Fetcher>,
    limit: UnpackLimit,
    lockfile: Option<PathBuf>,
    installed: OnceLock<Result<Resolutions>>,
}

impl Supply {
    /// `lockfile` is the project's.
    pub fn new(fetcher: &Arc<Fetcher>, limit: UnpackLimit, lockfile: Option<PathBuf>) -> Self {
        Supply {
            fetcher: Arc::clone(fetcher),
            limit,
            lockfile,
            installed: OnceLock::new(),
        }
    }

    /// What the project has now. Empty if it has no lockfile.
    pub(super) fn installed(&self) -> Result<&Resolutions> {
        let read = || match &self.lockfile {
            Some(path) => Ok(Resolutions::of(&lock_input::on_disk(path)?)),
            None => Ok(Resolutions::default()),
        };
        let installed = self.installed.get_or_init(read);
        installed.as_ref().map_err(Error::clone)
    }

    /// The release is on the new side, and on the old one too if it `stays`.
    pub(super) fn open(&self, release: &Release, stays: bool) -> Result<Comparison> {
        let order = Order::from(release.clone());
        let orders = Pair::new(None, Some(&order));
        let fetched = self.fetcher.fetch(orders, Depth::ArchiveOnly)?.new;
        let fetched = fetched.ok_or_else(|| Error::about(release, "it was not fetched"))?;
        let new = ecosystem::open(&fetched.path, self.limit)?;
        let old = if stays {
            ecosystem::open(&fetched.path, self.limit)?
        } else {
            (Package::nothing(), Manifest::default())
        };
        Ok(Comparison::new(
            Pair::new(old.0, new.0),
            Pair::new(old.1, new.1),
        ))
    }
}

pub fn npm_lockfile_in(folder: &Path) -> Option<PathBuf> {
    let ecosystems = ecosystem::ALL.iter();
    ecosystems
        .filter(|it| it.language() == Some(Language::JavaScript))
        .flat_map(|it| it.lock_formats())
        .flat_map(|format| format.names)
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

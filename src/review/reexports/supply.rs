//! Gets hold of packages for all the reviews of one run.

use std::path::PathBuf;
use std::sync::Arc;

use crate::archive::Package;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::base::side::Pair;
use crate::compare::Comparison;
use crate::ecosystem::lockfile::Resolutions;
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::{Depth, Fetcher, Order, Release};
use crate::ecosystem::{self, Ecosystem};
use crate::review::lock_input;

pub struct Supply {
    pub fetcher: Arc<Fetcher>,
    pub limit: UnpackLimit,
    pub project_lockfile: Option<ProjectLockfile>,
}

/// Where it says what the project has now.
pub enum ProjectLockfile {
    At(PathBuf),
    InFolder(PathBuf),
}

impl Supply {
    /// What the project has now. Empty if it has no lockfile.
    pub(super) fn installed(&self, ecosystem: Ecosystem) -> Result<Resolutions> {
        let path = match &self.project_lockfile {
            Some(ProjectLockfile::At(path)) => Some(path.clone()),
            Some(ProjectLockfile::InFolder(folder)) => {
                let names = ecosystem.lock_formats().iter().flat_map(|it| it.names);
                names.map(|it| folder.join(it)).find(|it| it.is_file())
            }
            None => None,
        };
        let lockfile = path.map(|it| lock_input::on_disk(&it)).transpose()?;
        Ok(Resolutions::of(&lockfile.unwrap_or_default()))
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

//! Fetches the dependencies that a package re-exports.

use std::thread;

use super::supply::Supply;
use super::versions::{Need, VersionChoice};
use crate::base::error::Result;
use crate::base::side::{Pair, Side};
use crate::compare::Comparison;
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::Release;
use crate::index::{Dependencies, DependencyRequest, OpenDependency};

/// Each look-up of a range may start a process.
const AT_ONCE: usize = 4;

pub struct RegistryDependencies<'r> {
    /// `None` if what is reviewed is no package.
    supply: Option<&'r Supply>,
    choice: VersionChoice<'r>,
    /// Of the package that re-exports them.
    releases: Pair<Option<&'r Release>>,
    manifests: &'r Pair<Manifest>,
    /// Both sides share a release that stays.
    opened: boxcar::Vec<(Release, Comparison)>,
}

impl<'r> RegistryDependencies<'r> {
    pub fn new(
        supply: Option<&'r Supply>,
        choice: VersionChoice<'r>,
        releases: Pair<Option<&'r Release>>,
        manifests: &'r Pair<Manifest>,
    ) -> Self {
        RegistryDependencies {
            supply,
            choice,
            releases,
            manifests,
            opened: boxcar::Vec::new(),
        }
    }

    fn release(&self, side: Side, request: &DependencyRequest<'_>) -> Option<Result<Release>> {
        let (dependent, manifest) = match request.dependent {
            Some(it) => (Some(it.release), it.index.manifest),
            None => (self.releases[side], &self.manifests[side]),
        };
        let need = Need {
            dependent,
            manifest,
            name: &request.name,
        };
        self.choice.release(self.supply?, side, &need)
    }

    fn read(&self, supply: &Supply, release: Release) -> Result<OpenDependency<'_>> {
        let known = self.opened.iter().find(|(_, it)| it.0 == release);
        let position = match known {
            Some((position, _)) => position,
            None => {
                let comparison = supply.open(&release, false)?;
                self.opened.push((release, comparison))
            }
        };
        let (release, comparison) = &self.opened[position];
        Ok(OpenDependency {
            release,
            index: comparison.index(Side::New),
        })
    }
}

impl Dependencies for RegistryDependencies<'_> {
    fn open<'a>(
        &'a self,
        side: Side,
        requests: &[DependencyRequest<'a>],
    ) -> Vec<Option<Result<OpenDependency<'a>>>> {
        let Some(supply) = self.supply else {
            return requests.iter().map(|_| None).collect();
        };
        let mut releases = Vec::from_iter(requests.iter().map(|_| None));
        for (requests, releases) in requests.chunks(AT_ONCE).zip(releases.chunks_mut(AT_ONCE)) {
            thread::scope(|scope| {
                for (request, release) in requests.iter().zip(releases) {
                    scope.spawn(|| *release = self.release(side, request));
                }
            });
        }
        let wanted = Vec::from_iter(releases.iter().flatten().flatten());
        supply.fetcher.prefetch(&wanted);
        let read = |release: Result<Release>| self.read(supply, release?);
        releases.into_iter().map(|it| it.map(read)).collect()
    }
}

//! Fetches the dependencies that a package re-exports, in the versions that are installed with it.

use std::thread;

use super::Review;
use crate::archive::Package;
use crate::base::error::{Error, Result};
use crate::base::limits::UnpackLimit;
use crate::base::side::{Pair, Side};
use crate::compare::Comparison;
use crate::ecosystem;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::manifest::{Manifest, Section};
use crate::ecosystem::registry::{Depth, Fetcher, Order, Release};
use crate::index::{Dependencies, DependencyRequest, OpenDependency};

/// Each look-up of a range may start a process.
const AT_ONCE: usize = 4;

pub struct RegistryDependencies<'r> {
    review: &'r Review,
    /// Both sides share a release that stays.
    opened: boxcar::Vec<(Release, Comparison)>,
}

impl<'r> RegistryDependencies<'r> {
    pub fn of(review: &'r Review) -> Self {
        RegistryDependencies {
            review,
            opened: boxcar::Vec::new(),
        }
    }

    fn release(
        &self,
        fetcher: &Fetcher,
        side: Side,
        request: &DependencyRequest<'_>,
    ) -> Option<Result<Release>> {
        let name = &request.name;
        let (dependent, manifest) = match request.dependent {
            Some(it) => (Some(it.release), it.index.manifest),
            None => (
                self.review.origins[side].release.as_ref(),
                &self.review.comparison.manifests[side],
            ),
        };
        let (section, range) = declaration(manifest, name)?;
        let not_known = |cause: &str| Err(Error::about(name, cause));
        Some(match (dependent, &self.review.bump) {
            (None, _) => not_known("nothing is fetched for a package that is given as a file"),
            (Some(dependent), Some(bump)) => locked(bump, side, dependent, name),
            _ if matches!(
                section,
                Section::PeerDependency | Section::OptionalPeerDependency
            ) =>
            {
                not_known("it is a peer, whose version only a lockfile tells")
            }
            (Some(dependent), None) => fetcher.resolve_range(dependent.ecosystem, name, range),
        })
    }

    fn read(
        &self,
        fetcher: &Fetcher,
        limit: UnpackLimit,
        release: Release,
    ) -> Result<OpenDependency<'_>> {
        let known = self.opened.iter().find(|(_, it)| it.0 == release);
        let position = match known {
            Some((position, _)) => position,
            None => {
                let order = Order::from(release);
                let fetched = fetcher.fetch(Pair::new(None, Some(&order)), Depth::ArchiveOnly)?;
                let missing = || Error::about(&order.release, "it was not fetched");
                let (package, manifest) =
                    ecosystem::open(&fetched.new.ok_or_else(missing)?.path, limit)?;
                let comparison = Comparison::new(
                    Pair::new(Package::nothing(), package),
                    Pair::new(Manifest::default(), manifest),
                );
                self.opened.push((order.release, comparison))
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
        let Some((fetcher, limit)) = &self.review.supply else {
            return requests.iter().map(|_| None).collect();
        };
        let mut releases = Vec::from_iter(requests.iter().map(|_| None));
        for (requests, releases) in requests.chunks(AT_ONCE).zip(releases.chunks_mut(AT_ONCE)) {
            thread::scope(|scope| {
                for (request, release) in requests.iter().zip(releases) {
                    scope.spawn(|| *release = self.release(fetcher, side, request));
                }
            });
        }
        fetcher.prefetch(&Vec::from_iter(releases.iter().flatten().flatten()));
        let read = |release: Result<Release>| self.read(fetcher, *limit, release?);
        releases.into_iter().map(|it| it.map(read)).collect()
    }
}

/// An optional dependency takes the place of a plain one of its name.
fn declaration<'m>(manifest: &'m Manifest, name: &str) -> Option<(Section, &'m str)> {
    let sections = [
        Section::OptionalDependency,
        Section::Dependency,
        Section::PeerDependency,
        Section::OptionalPeerDependency,
    ];
    let declared = |section| Some((section, manifest.get(section, name)?.only()?));
    sections.into_iter().find_map(declared)
}

fn locked(bump: &Bump, side: Side, dependent: &Release, name: &str) -> Result<Release> {
    let lockfiles = bump.resolutions.iter();
    let mut all = Vec::from_iter(lockfiles.flat_map(|it| it[side].of_import(dependent, name)));
    all.dedup();
    let cause = match all[..] {
        [Some(only)] => return Ok(only.clone()),
        [None] => "the lockfile does not take it from a registry",
        [] => "the lockfile does not have it",
        _ => "it is locked at several versions",
    };
    Err(Error::about(name, cause))
}

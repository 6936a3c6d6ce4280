//! Says which version of a dependency is installed with a package, on each side.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::supply::Supply;
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::ecosystem::lockfile::Resolutions;
use crate::ecosystem::manifest::{Manifest, Section};
use crate::ecosystem::registry::Release;

pub enum VersionChoice<'a> {
    /// The project's, where it has one that fits. Else the one that a fresh install would take.
    Installer {
        project: OnceLock<Result<Resolutions>>,
    },
    /// Those of each lockfile that has the bump.
    Locked(&'a [Arc<Pair<Resolutions>>]),
    /// Only `moved` and what it brings follow the new lockfile, since the other bumps have their own reviews.
    OneBump {
        lockfile: &'a Pair<Resolutions>,
        moved: &'a Release,
        brought: HashSet<&'a Release>,
    },
}

/// One import of a package.
pub(super) struct Need<'a> {
    /// `None` if the package is given as a file.
    pub dependent: Option<&'a Release>,
    pub manifest: &'a Manifest,
    pub name: &'a str,
}

impl VersionChoice<'_> {
    /// `None` if it is no dependency.
    pub(super) fn release(
        &self,
        supply: &Supply,
        side: Side,
        need: &Need<'_>,
    ) -> Option<Result<Release>> {
        let name = need.name;
        let declared = declaration(need.manifest, name)?;
        let Some(dependent) = need.dependent else {
            let cause = "nothing is fetched for a package that is given as a file";
            return Some(Err(Error::about(name, cause)));
        };
        Some(match self {
            VersionChoice::Installer { project } => {
                match project.get_or_init(|| supply.installed(dependent.ecosystem)) {
                    Ok(project) => installed(supply, project, dependent, name, declared),
                    Err(error) => Err(error.clone()),
                }
            }
            VersionChoice::Locked(lockfiles) => {
                let all = lockfiles.iter();
                only(name, all.flat_map(|it| it[side].of_import(dependent, name)))
            }
            VersionChoice::OneBump {
                lockfile,
                moved,
                brought,
            } => {
                let is_of_bump = brought.contains(dependent)
                    || (lockfile.new.of_import(dependent, name)).contains(&Some(moved));
                let side = if is_of_bump { side } else { Side::Old };
                only(name, lockfile[side].of_import(dependent, name))
            }
        })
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

/// An upgrade keeps the installed versions that it can use.
fn installed(
    supply: &Supply,
    project: &Resolutions,
    dependent: &Release,
    name: &str,
    (section, range): (Section, &str),
) -> Result<Release> {
    let ecosystem = dependent.ecosystem;
    let locked = project.of_import(dependent, name);
    if !locked.is_empty() {
        return only(name, locked);
    }
    let is_in_range = |it: &&Release| {
        let registry = ecosystem.registry();
        registry.is_some_and(|registry| registry.is_in_range(&it.version, range))
    };
    let fitting = project.named(ecosystem, name).filter(is_in_range);
    match fitting.max_by_key(|it| ecosystem.version(&it.version)) {
        Some(kept) => Ok(kept.clone()),
        None if [Section::PeerDependency, Section::OptionalPeerDependency].contains(&section) => {
            let cause = "it is a peer, and no lockfile of the project has a version that fits";
            Err(Error::about(name, cause))
        }
        None => supply.fetcher.resolve_range(ecosystem, name, range),
    }
}

fn only<'r>(name: &str, locked: impl IntoIterator<Item = Option<&'r Release>>) -> Result<Release> {
    let mut all = Vec::from_iter(locked);
    all.dedup();
    let cause = match all[..] {
        [Some(only)] => return Ok(only.clone()),
        [None] => "the lockfile does not take it from a registry",
        [] => "the lockfile does not have it",
        _ => "it is locked at several versions",
    };
    Err(Error::about(name, cause))
}

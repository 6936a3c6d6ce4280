//! A package that stays can re-export one that moves. The project then uses the moved one without importing it.

use std::collections::HashMap;
use std::slice;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::dependencies::RegistryDependencies;
use super::supply::Supply;
use super::versions::VersionChoice;
use crate::analysis::api::{self, Api, Needed, Reexported};
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::code::Language;
use crate::ecosystem::lockfile::{Bump, Resolutions};
use crate::ecosystem::registry::Release;
use crate::index::Project;

type SharedLockfile = Arc<Pair<Resolutions>>;
/// A release, and the address of the lockfile that has it.
type Key = (Release, usize);

/// What the packages that stay re-export. Many bumps ask about each, and it is read once.
pub struct Facades {
    supply: Arc<Supply>,
    project: Arc<Project>,
    known: Mutex<HashMap<Key, Arc<OnceLock<Result<Reexported>>>>>,
}

impl Facades {
    pub fn new(supply: &Arc<Supply>, project: &Arc<Project>) -> Self {
        Facades {
            supply: Arc::clone(supply),
            project: Arc::clone(project),
            known: Mutex::default(),
        }
    }

    /// Adds the project's uses of a bumped npm package through them.
    pub fn add_uses(&self, bump: &Bump, moved: &Release, api: &mut Api) {
        if bump.ecosystem.language() != Some(Language::JavaScript) {
            return;
        }
        for lockfile in &bump.resolutions {
            let staying = Resolutions::staying_users(lockfile, moved);
            let is_at_hand = |it: &&&Release| {
                lockfile.old.may_reach_project(it) && lockfile.new.may_reach_project(it)
            };
            for facade in staying.iter().filter(is_at_hand) {
                match self.uses_through(facade, lockfile, moved, &staying) {
                    Ok(Some(through)) => api.take_in(&facade.name, through),
                    Ok(None) => {}
                    Err(error) => api.doubt(format!(
                        "{} may re-export it, and could not be read: {}",
                        facade.name, error.message
                    )),
                }
            }
        }
    }

    /// `None` if no name of `facade` leads to `moved`, or the project does not import it.
    fn uses_through(
        &self,
        facade: &Release,
        lockfile: &SharedLockfile,
        moved: &Release,
        staying: &[&Release],
    ) -> Result<Option<Api>> {
        let reexported = self.reexported(facade, lockfile)?;
        let mut on_the_way = staying.iter().copied().chain([moved]);
        if !reexported.read.contains(moved)
            && !on_the_way.any(|it| reexported.unread.contains(&it.name))
        {
            return Ok(None);
        }
        let mut comparison = self.supply.open(facade, true)?;
        comparison.project = Some(Arc::clone(&self.project));
        let choice = VersionChoice::OneBump {
            lockfile,
            moved,
            brought: lockfile.new.brought_by(moved),
        };
        let releases = Pair::new(Some(facade), Some(facade));
        let dependencies =
            RegistryDependencies::new(Some(&self.supply), choice, releases, &comparison.manifests);
        let api = api::find(&comparison, Needed::ByProject, &[], &dependencies);
        Ok(Some(api))
    }

    fn reexported(&self, facade: &Release, lockfile: &SharedLockfile) -> Result<Reexported> {
        let key = (facade.clone(), Arc::as_ptr(lockfile).addr());
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(known.entry(key).or_default());
        drop(known);
        slot.get_or_init(|| self.read(facade, lockfile)).clone()
    }

    fn read(&self, facade: &Release, lockfile: &SharedLockfile) -> Result<Reexported> {
        let Some(specifiers) = api::npm_specifiers(&self.project, &facade.name) else {
            return Ok(Reexported::default());
        };
        let comparison = self.supply.open(facade, false)?;
        let dependencies = RegistryDependencies::new(
            Some(&self.supply),
            VersionChoice::Locked(slice::from_ref(lockfile)),
            Pair::new(None, Some(facade)),
            &comparison.manifests,
        );
        Ok(Reexported::by(&comparison, &specifiers, &dependencies))
    }
}

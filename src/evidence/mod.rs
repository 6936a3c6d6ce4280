//! What is known of a release from outside its archive: its source repository, and advisories.
//! Both contact other hosts than the user's registry, so each is off until it is asked for.

pub mod advisories;
pub mod repository;

use std::sync::{Arc, Mutex, PoisonError};

use self::advisories::{AdvisorySource, Databases, Vulnerabilities};
use self::repository::{Repositories, RepositoryCheck, RepositorySettings};
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::compare::Comparison;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::registry::{Fetcher, Origin};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    pub repository: bool,
    pub advisories: bool,
}

#[derive(Clone, Debug, Default)]
pub struct EvidenceOptions {
    pub checks: Checks,
    pub repository: RepositorySettings,
    pub advisories: AdvisorySource,
}

/// All packages of a run share its clones and databases.
pub struct EvidenceSources {
    /// The interface can turn more on.
    checks: Mutex<Checks>,
    repositories: Repositories,
    pub databases: Databases,
}

/// What was not asked for is `None`.
#[derive(Clone, Debug, Default)]
pub struct Gathered {
    pub repository: Option<Arc<RepositoryCheck>>,
    pub vulnerabilities: Option<Result<Vulnerabilities>>,
}

/// A package, as advisories know it.
pub struct Releases<'a> {
    pub ecosystem: Ecosystem,
    pub name: &'a str,
    pub versions: Pair<Option<&'a str>>,
}

impl EvidenceSources {
    pub fn new(options: EvidenceOptions, fetcher: &Arc<Fetcher>) -> Self {
        EvidenceSources {
            checks: Mutex::new(options.checks),
            repositories: Repositories::new(options.repository, Arc::clone(fetcher)),
            databases: Databases::new(options.advisories, Arc::clone(fetcher)),
        }
    }

    pub fn checks(&self) -> Checks {
        *self.checks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_checks(&self, checks: Checks) {
        *self.checks.lock().unwrap_or_else(PoisonError::into_inner) = checks;
    }

    /// `archives` is `None` for a package that was not fetched.
    pub fn gather(
        &self,
        checks: Checks,
        releases: &Releases<'_>,
        archives: Option<(&Comparison, Pair<&Origin>)>,
    ) -> Gathered {
        let Releases {
            ecosystem,
            name,
            versions,
        } = *releases;
        let check = |(comparison, origins)| {
            Arc::new(self.repositories.check(comparison, origins, name, versions))
        };
        Gathered {
            repository: archives.filter(|_| checks.repository).map(check),
            vulnerabilities: checks
                .advisories
                .then(|| self.databases.look_up(ecosystem, name, versions)),
        }
    }
}

impl Gathered {
    /// The greater is the less reassuring.
    pub fn concern(&self) -> impl Ord + use<> {
        let compared = self.repository.as_ref().and_then(|it| it.compared());
        let known = self.vulnerabilities.iter().flatten();
        (
            compared.map_or(usize::MAX, |it| it.strays.len()),
            known.map(|it| it.all.len()).max(),
        )
    }
}

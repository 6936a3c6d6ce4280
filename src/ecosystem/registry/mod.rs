//! A spec → a verified local archive and its origin. Only this module uses the network or runs a
//! package manager, and it holds no registry's address: the user's own settings say where to go.

mod cache;
mod cargo;
mod catalogue;
mod failure;
mod http;
mod npm;
mod process;
mod pypi;
mod settings;
mod spec;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use url::Url;

pub use http::without_secrets;
pub use spec::{Release, Spec};

use self::cache::Cache;
use self::catalogue::Catalogue;
use self::failure::Failure;
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::side::Pair;
use crate::ecosystem::manifest::Ecosystem;

#[derive(Clone, Debug, Default)]
pub struct FetchOptions {
    pub offline: bool,
    pub index_url: Option<String>,
    pub file: PythonFile,
}

/// Which of a PyPI release's files to take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PythonFile {
    #[default]
    Best,
    Sdist,
    Platform(String),
}

/// A release to fetch.
#[derive(Clone, Debug)]
pub struct Order {
    pub release: Release,
    /// A lockfile's hashes. Among several files of the release, one with such a hash is taken.
    pub pinned: Vec<Checksum>,
}

/// What the registry says about an archive.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub release: Option<Release>,
    pub is_yanked: bool,
    /// npm's own copy of `package.json`, which can differ from the tarball's.
    pub registry_manifest: Option<serde_json::Value>,
}

impl Origin {
    /// Whether its release may have other archives too.
    pub fn is_one_of_several(&self) -> bool {
        self.release
            .as_ref()
            .is_some_and(|release| release.ecosystem == Ecosystem::Pypi)
    }
}

#[derive(Clone, Debug)]
pub struct Fetched {
    pub path: PathBuf,
    pub origin: Origin,
}

/// npm's copy of a manifest costs a process per package, which is too much for a whole lockfile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    ArchiveOnly,
    WithRegistryManifest,
}

pub struct Fetcher {
    options: FetchOptions,
    progress: Progress,
    cache: Cache,
    client: OnceLock<http::Client>,
    index: OnceLock<Result<Url>>,
    /// Those that were asked for in this run.
    catalogues: Mutex<HashMap<(Ecosystem, String), Arc<Catalogue>>>,
}

impl Fetcher {
    pub fn new(options: FetchOptions, progress: Progress) -> Self {
        let cache = Cache::new(options.index_url.as_deref());
        Fetcher {
            options,
            progress,
            cache,
            client: OnceLock::new(),
            index: OnceLock::new(),
            catalogues: Mutex::default(),
        }
    }

    /// The release that a spec means. An exact version is taken at its word, so that it needs no request.
    pub fn resolve(&self, spec: &Spec) -> Result<Release> {
        if let Some(release) = spec.exact() {
            return Ok(release);
        }
        let catalogue = self.catalogue(spec.ecosystem, &spec.name)?;
        match catalogue.resolve(spec.version.as_deref()) {
            Some(version) => Release::new(spec.ecosystem, &spec.name, version),
            None => Err(catalogue.lacks(&spec.name, spec.version.as_deref().unwrap_or("latest"))),
        }
    }

    /// `None` for a first release.
    pub fn before(&self, release: &Release) -> Result<Option<Release>> {
        let catalogue = self.catalogue(release.ecosystem, &release.name)?;
        catalogue
            .get(&release.version)
            .ok_or_else(|| catalogue.lacks(&release.name, &release.version))?;
        catalogue
            .before(&release.version)
            .map(|version| Release::new(release.ecosystem, &release.name, version))
            .transpose()
    }

    /// Both at once.
    pub fn fetch(
        &self,
        orders: Pair<Option<&Order>>,
        depth: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        let ecosystems = orders.map(|order| order.map(|order| order.release.ecosystem));
        if ecosystems.both().is_some_and(|both| both.differs()) {
            let alone = at_once(orders, |order| self.fetch(Pair::new(None, order), depth));
            return Ok(alone.transpose()?.map(|fetched| fetched.new));
        }
        let releases = orders.map(|order| order.map(|order| &order.release));
        match ecosystems.newest() {
            None => Ok(Pair::default()),
            Some(Ecosystem::Pypi) => pypi::fetch(self, orders),
            Some(Ecosystem::Npm) => npm::fetch(self, releases, depth),
            Some(Ecosystem::Cargo) => at_once(releases, |release| {
                release
                    .map(|release| cargo::fetch(self, release))
                    .transpose()
            })
            .transpose(),
        }
    }

    /// Fills the cache with as few processes as possible. What fails here fails again, by name, in `fetch`.
    pub fn prefetch(&self, releases: &[&Release]) {
        npm::prefetch(self, releases);
    }

    /// What is behind an address can change, so the cached copy serves only offline.
    pub fn download(&self, address: &Url) -> Result<Fetched> {
        let shown = without_secrets(address.as_str());
        let key = Cache::key_of_address(address);
        if self.options.offline {
            return self
                .cache
                .get(&key)
                .ok_or_else(|| Failure::Offline.about(&shown));
        }
        let name = http::file_name(address);
        let hash = address.fragment().and_then(Checksum::parse);
        let download = || {
            let file = self
                .client()
                .download(address, address, &self.cache, &self.progress)?;
            self.cache
                .put(&key, file, &name, hash.as_ref(), Origin::default())
        };
        download().map_err(|failure| failure.about(&shown))
    }

    fn client(&self) -> &http::Client {
        self.client.get_or_init(http::Client::new)
    }

    fn catalogue(&self, ecosystem: Ecosystem, name: &str) -> Result<Arc<Catalogue>> {
        let asked = || {
            self.catalogues
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let id = (ecosystem, name.to_owned());
        if let Some(catalogue) = asked().get(&id) {
            return Ok(Arc::clone(catalogue));
        }
        let subject = format!("{ecosystem}:{name}");
        let catalogue = if self.options.offline {
            self.cache
                .catalogue(ecosystem, name)
                .ok_or(Failure::Offline)
        } else {
            let _task = self.progress.start(format!("Looking up {subject}"));
            match ecosystem {
                Ecosystem::Pypi => pypi::catalogue(self, name),
                Ecosystem::Npm => npm::catalogue(name),
                Ecosystem::Cargo => cargo::catalogue(name),
            }
            .inspect(|catalogue| self.cache.put_catalogue(name, catalogue))
        };
        let catalogue = Arc::new(catalogue.map_err(|failure| failure.about(subject))?);
        asked().insert(id, Arc::clone(&catalogue));
        Ok(catalogue)
    }

    /// Turns a bare "not found" into the name of what is missing: the package, or just the version.
    fn explain(&self, release: &Release, failure: Failure) -> Error {
        if matches!(failure, Failure::NotFound) {
            match self.catalogue(release.ecosystem, &release.name) {
                Err(error) => return error,
                Ok(catalogue) if catalogue.get(&release.version).is_none() => {
                    return catalogue.lacks(&release.name, &release.version);
                }
                Ok(_) => {
                    return Error::about(
                        release,
                        "the registry lists this version, but does not have its archive",
                    );
                }
            }
        }
        failure.about(release)
    }
}

/// On threads of their own: these wait for the network, and must not hold up the workers that compute.
pub fn at_once<T: Send, U: Send>(inputs: Pair<T>, work: impl Fn(T) -> U + Sync) -> Pair<U> {
    std::thread::scope(|scope| {
        let old = scope.spawn(|| work(inputs.old));
        let new = work(inputs.new);
        Pair::new(
            old.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            new,
        )
    })
}

//! Resolves specs and fetches releases, through the cache.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use url::Url;

use super::catalogue::Catalogue;
use super::order::{Depth, FetchOptions, Fetched, Order, Origin};
use super::spec::{Release, Spec, registry_of};
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::side::Pair;
use crate::ecosystem::{self, Ecosystem};
use crate::fetch::{self, Cache, CacheKey, Client, Download, Failure, at_once, without_secrets};

pub struct Fetcher {
    pub options: FetchOptions,
    pub progress: Progress,
    pub cache: Cache,
    client: OnceLock<Client>,
    setups: HashMap<Ecosystem, Setup>,
    /// Those that were asked for in this run.
    catalogues: Mutex<HashMap<(Ecosystem, String), Arc<Catalogue>>>,
}

/// What the user's settings say of one registry. Each is found out once, when it is needed.
#[derive(Default)]
struct Setup {
    /// Differs whenever the registry does, and holds no credential.
    identity: OnceLock<String>,
    address: OnceLock<Result<Url>>,
}

impl Fetcher {
    pub fn new(options: FetchOptions, progress: Progress) -> Self {
        Fetcher {
            options,
            progress,
            cache: Cache::of_user(),
            client: OnceLock::new(),
            setups: ecosystem::ALL
                .iter()
                .map(|&ecosystem| (ecosystem, Setup::default()))
                .collect(),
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
        match ecosystems.newest() {
            Some(ecosystem) => registry_of(ecosystem)?.fetch(self, orders, depth),
            None => Ok(Pair::default()),
        }
    }

    /// Fills the cache with as few processes as possible. What fails here fails again, by name, in `fetch`.
    pub fn prefetch(&self, releases: &[&Release]) {
        for batch in releases.chunk_by(|one, other| one.ecosystem == other.ecosystem) {
            if let Some(registry) = batch[0].ecosystem.registry() {
                registry.prefetch(self, batch);
            }
        }
    }

    /// What is behind an address can change, so the cached copy serves only offline.
    pub fn download(&self, address: &Url) -> Result<Fetched> {
        let key = CacheKey::of_address(address);
        let download = || {
            if self.options.offline {
                return self.cache.get(&key).ok_or(Failure::Offline);
            }
            let mut file = self.cache.partial()?;
            self.client()
                .download(address, address, file.as_file_mut(), &self.progress)?;
            let download = Download {
                file,
                name: &fetch::file_name(address),
                hash: address.fragment().and_then(Checksum::parse),
            };
            self.cache.put(&key, download, Origin::default())
        };
        download().map_err(|failure| failure.about(without_secrets(address.as_str())))
    }

    pub fn client(&self) -> &Client {
        self.client.get_or_init(Client::new)
    }

    /// The address of a registry that is spoken to directly. `find` is called once.
    pub fn address(
        &self,
        ecosystem: Ecosystem,
        find: impl FnOnce() -> Result<Url>,
    ) -> Result<&Url, Failure> {
        let found = self.setups[&ecosystem].address.get_or_init(find);
        found
            .as_ref()
            .map_err(|error| Failure::Explained(error.clone()))
    }

    pub fn package_key(&self, ecosystem: Ecosystem, name: &str) -> CacheKey {
        let identity = self.setups[&ecosystem].identity.get_or_init(|| {
            let settings = ecosystem
                .registry()
                .map(|registry| registry.settings(&self.options));
            without_secrets(&settings.unwrap_or_default().join("\n"))
        });
        CacheKey::of_package(ecosystem.prefix(), identity, &ecosystem.normal_name(name))
    }

    /// For a release that has one archive.
    pub fn release_key(&self, release: &Release) -> CacheKey {
        self.package_key(release.ecosystem, &release.name)
            .archive(&release.version)
    }

    /// As it was last seen.
    pub fn cached_catalogue(&self, ecosystem: Ecosystem, name: &str) -> Option<Catalogue> {
        self.cache.versions(&self.package_key(ecosystem, name))
    }

    pub fn catalogue(&self, ecosystem: Ecosystem, name: &str) -> Result<Arc<Catalogue>> {
        let asked = || {
            self.catalogues
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let id = (ecosystem, name.to_owned());
        if let Some(catalogue) = asked().get(&id) {
            return Ok(Arc::clone(catalogue));
        }
        let catalogue = self
            .look_up(ecosystem, name)
            .map_err(|failure| failure.about(format!("{ecosystem}:{name}")))?;
        Ok(Arc::clone(asked().entry(id).or_insert(Arc::new(catalogue))))
    }

    fn look_up(&self, ecosystem: Ecosystem, name: &str) -> Result<Catalogue, Failure> {
        if self.options.offline {
            return self
                .cached_catalogue(ecosystem, name)
                .ok_or(Failure::Offline);
        }
        let _activity = self
            .progress
            .start(format!("Looking up {ecosystem}:{name}"));
        let catalogue = registry_of(ecosystem)
            .map_err(Failure::Explained)?
            .catalogue(self, name)?;
        // A failure only costs a request next time.
        self.cache
            .put_versions(&self.package_key(ecosystem, name), &catalogue)
            .ok();
        Ok(catalogue)
    }

    /// Turns a bare "not found" into the name of what is missing: the package, or just the version.
    pub fn explain(&self, release: &Release, failure: Failure) -> Error {
        if !matches!(failure, Failure::NotFound) {
            return failure.about(release);
        }
        match self.catalogue(release.ecosystem, &release.name) {
            Err(error) => error,
            Ok(catalogue) if catalogue.get(&release.version).is_none() => {
                catalogue.lacks(&release.name, &release.version)
            }
            Ok(_) => Error::about(
                release,
                "the registry lists this version, but does not have its archive",
            ),
        }
    }
}

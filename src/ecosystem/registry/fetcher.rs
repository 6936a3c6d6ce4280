//! Resolves specs and fetches releases, through the cache.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use url::Url;

use super::catalogue::Catalogue;
use super::order::{Depth, FetchOptions, Fetched, Lookup, Order, Origin};
use super::spec::{Release, Spec, registry_of};
use crate::archive::Expectation;
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::side::Pair;
use crate::ecosystem::{self, Ecosystem};
use crate::fetch::{self, Cache, CacheKey, Client, Download, Failure, without_secrets};

pub struct Fetcher {
    pub options: FetchOptions,
    pub progress: Progress,
    pub cache: Cache,
    client: OnceLock<Client>,
    /// Each differs whenever the user's registries do, and holds no credential.
    identities: HashMap<Ecosystem, OnceLock<String>>,
    /// Those that were asked for in this run.
    catalogues: Mutex<HashMap<Lookup, Arc<Catalogue>>>,
}

impl Fetcher {
    pub fn new(options: FetchOptions, progress: Progress) -> Self {
        Fetcher {
            options,
            progress,
            cache: Cache::of_user(),
            client: OnceLock::new(),
            identities: ecosystem::ALL
                .iter()
                .map(|&ecosystem| (ecosystem, OnceLock::new()))
                .collect(),
            catalogues: Mutex::default(),
        }
    }

    /// The release that a spec means. An exact version is taken at its word, so that it needs no request.
    pub fn resolve(&self, spec: &Spec) -> Result<Release> {
        if let Some(release) = spec.exact() {
            return Ok(release);
        }
        let catalogue = self.catalogue(&Lookup::usual(spec.ecosystem, &spec.name))?;
        match catalogue.resolve(spec.version.as_deref()) {
            Some(version) => Release::new(spec.ecosystem, &spec.name, version),
            None => Err(catalogue.lacks(&spec.name, spec.version.as_deref().unwrap_or("latest"))),
        }
    }

    /// The release that a fresh install takes for a dependency. An answer of the last hour will do.
    pub fn resolve_range(&self, ecosystem: Ecosystem, name: &str, range: &str) -> Result<Release> {
        let pinned = ecosystem.pinned_version(range);
        if let Some(Ok(release)) = pinned.map(|it| Release::new(ecosystem, name, it)) {
            return Ok(release);
        }
        let registry = registry_of(ecosystem)?;
        if ecosystem.foreign_source(range).is_some() || !registry.is_name(name) {
            return Err(Error::about(
                name,
                "it is not taken from the registry by that name",
            ));
        }
        let spec = format!("{name}@{range}");
        let key = self.package_key(&Lookup::usual(ecosystem, &spec));
        let version = match self.cache.recall::<String>(&key) {
            Some(known) if self.options.offline || self.cache.has_recent_answer(&key) => Ok(known),
            _ if self.options.offline => Err(Failure::Offline),
            _ => {
                let _activity = self
                    .progress
                    .start(format!("Looking up {ecosystem}:{name}"));
                // A failure to remember only costs a request next time.
                let remember = |it: &String| _ = self.cache.remember(&key, it);
                registry.pick(self, name, range).inspect(remember)
            }
        };
        let version = version.map_err(|it| it.about(format!("{ecosystem}:{spec}")))?;
        Release::new(ecosystem, name, &version)
    }

    /// `None` for a first release.
    pub fn before(&self, release: &Release) -> Result<Option<Release>> {
        let catalogue = self.catalogue(&Lookup::usual(release.ecosystem, &release.name))?;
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
            let alone = orders.map_on_threads(|order| self.fetch(Pair::new(None, order), depth));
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
                expectation: Expectation::Anything,
            };
            self.cache.put(&key, download, Origin::default())
        };
        download().map_err(|failure| failure.about(without_secrets(address.as_str())))
    }

    pub fn client(&self) -> &Client {
        self.client.get_or_init(Client::new)
    }

    pub fn lookup(&self, order: &Order) -> Lookup {
        let Release {
            ecosystem, name, ..
        } = &order.release;
        let configured = |named| ecosystem.registry()?.configured(&self.options, named);
        Lookup {
            registry: order.index.as_deref().and_then(configured),
            ..Lookup::usual(*ecosystem, name)
        }
    }

    pub fn package_key(&self, lookup: &Lookup) -> CacheKey {
        let ecosystem = lookup.ecosystem;
        let settings = self.identities[&ecosystem].get_or_init(|| {
            let settings = ecosystem
                .registry()
                .map(|registry| registry.settings(&self.options));
            without_secrets(&settings.unwrap_or_default().join("\n"))
        });
        let identity = match &lookup.registry {
            Some(registry) => format!("{settings}\nonly {}", without_secrets(registry)),
            None => settings.clone(),
        };
        CacheKey::of_package(
            ecosystem.prefix(),
            &identity,
            &ecosystem.normal_name(&lookup.name),
        )
    }

    /// As it was last seen.
    pub fn last_catalogue(&self, lookup: &Lookup) -> Option<Catalogue> {
        self.cache.recall(&self.package_key(lookup))
    }

    pub fn catalogue(&self, lookup: &Lookup) -> Result<Arc<Catalogue>> {
        let asked = || {
            self.catalogues
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(catalogue) = asked().get(lookup) {
            return Ok(Arc::clone(catalogue));
        }
        let catalogue = self
            .ask(lookup)
            .map_err(|failure| failure.about(format!("{}:{}", lookup.ecosystem, lookup.name)))?;
        Ok(Arc::clone(
            asked().entry(lookup.clone()).or_insert(Arc::new(catalogue)),
        ))
    }

    fn ask(&self, lookup: &Lookup) -> Result<Catalogue, Failure> {
        if self.options.offline {
            return self.last_catalogue(lookup).ok_or(Failure::Offline);
        }
        let Lookup {
            ecosystem, name, ..
        } = lookup;
        let _activity = self
            .progress
            .start(format!("Looking up {ecosystem}:{name}"));
        let catalogue = registry_of(*ecosystem)
            .map_err(Failure::Explained)?
            .catalogue(self, lookup)?;
        // A failure only costs a request next time.
        self.cache
            .remember(&self.package_key(lookup), &catalogue)
            .ok();
        Ok(catalogue)
    }

    /// Turns a bare "not found" into the name of what is missing: the package, or just the version.
    pub fn explain(&self, order: &Order, failure: Failure) -> Error {
        let release = &order.release;
        if !matches!(failure, Failure::NotFound) {
            return failure.about(release);
        }
        match self.catalogue(&self.lookup(order)) {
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

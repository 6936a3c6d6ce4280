//! Fetches through the user's `cargo`.

mod program;
mod settings;

use std::sync::LazyLock;

use self::program::CargoHome;
use super::CARGO;
use crate::archive::Expectation;
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::Version;
use crate::ecosystem::registry::{
    Catalogue, Depth, FetchOptions, Fetched, Fetcher, Lookup, Order, Origin, Registry, Release,
    is_made_of, starts_plainly,
};
use crate::fetch::{CacheKey, Download, Failure, without_secrets};

pub struct CargoRegistry;

impl Registry for CargoRegistry {
    fn is_name(&self, name: &str) -> bool {
        is_made_of(name, "-_") && starts_plainly(name)
    }

    fn exact_version<'a>(&self, text: &'a str) -> Option<&'a str> {
        Version::semantic(text)
            .is_regular()
            .then(|| text.trim_start_matches('v'))
    }

    fn settings(&self, _: &FetchOptions) -> Vec<String> {
        settings::registries()
    }

    fn configured(&self, _: &FetchOptions, named: &str) -> Option<String> {
        settings::index_of(named)
    }

    fn own_addresses(&self, _: &Fetcher, _: &str) -> Result<Vec<String>, Failure> {
        static DEFAULT: LazyLock<Result<String>> = LazyLock::new(|| {
            CargoHome::new(None)
                .and_then(|cargo| cargo.source())
                .map_err(|failure| failure.about("cargo's settings"))
        });
        let mut sources = vec![DEFAULT.clone().map_err(Failure::Explained)?];
        for index in settings::indexes() {
            sources.push(without_secrets(&settings::as_source(&index)));
        }
        Ok(sources)
    }

    fn catalogue(&self, _: &Fetcher, lookup: &Lookup) -> Result<Catalogue, Failure> {
        let name = &lookup.name;
        let cargo = CargoHome::new(lookup.registry.clone())?;
        // No crate has this version, so cargo reads the index and downloads nothing.
        let outcome = cargo.info(&format!("{name}@0.0.0-none"));
        cargo
            .catalogue(name)
            .ok_or_else(|| outcome.err().unwrap_or(Failure::NotFound))
    }

    fn is_in_range(&self, version: &str, range: &str) -> bool {
        super::is_in_range(version, range) == Some(true)
    }

    fn pick(&self, fetcher: &Fetcher, name: &str, range: &str) -> Result<String, Failure> {
        let catalogue = self.catalogue(fetcher, &Lookup::usual(CARGO, name))?;
        let mut offered = catalogue.versions().iter().filter(|it| !it.is_yanked);
        let newest = offered.rfind(|it| self.is_in_range(&it.version, range));
        newest.map(|it| it.version.clone()).ok_or(Failure::NotFound)
    }

    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        _: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        orders
            .map_on_threads(|order| order.map(|order| fetch_one(fetcher, order)).transpose())
            .transpose()
    }
}

fn key(fetcher: &Fetcher, order: &Order) -> CacheKey {
    fetcher
        .package_key(&fetcher.lookup(order))
        .archive(&order.release.version)
}

fn fetch_one(fetcher: &Fetcher, order: &Order) -> Result<Fetched> {
    match fetcher.cache.get(&key(fetcher, order)) {
        Some(fetched) => Ok(fetched),
        None if fetcher.options.offline => Err(Failure::Offline.about(&order.release)),
        None => download(fetcher, order).map_err(|failure| fetcher.explain(order, failure)),
    }
}

fn download(fetcher: &Fetcher, order: &Order) -> Result<Fetched, Failure> {
    let release = &order.release;
    let Release { name, version, .. } = release;
    let _activity = fetcher
        .progress
        .start(format!("Downloading {name} {version}"));
    let cargo = CargoHome::new(fetcher.lookup(order).registry)?;
    let mut outcome = cargo.info(&format!("{name}@{version}"));
    let Some(catalogue) = cargo.catalogue(name) else {
        return Err(outcome.err().unwrap_or(Failure::NotFound));
    };
    let published = catalogue
        .get(version)
        .ok_or_else(|| Failure::Explained(catalogue.lacks(name, version)))?;
    let file = published.files.first().ok_or(Failure::NotFound)?;
    let downloaded = || cargo.find("cache", &|found| found == file.name);
    if downloaded().is_none() && published.is_yanked {
        outcome = cargo.fetch_yanked(release);
    }
    // Once the archive is here, it does not matter if cargo went on to fail on its manifest.
    let archive = downloaded().ok_or_else(|| outcome.err().unwrap_or(Failure::NotFound))?;
    let download = Download {
        file: fetcher.cache.copy_in(&archive)?,
        name: &file.name,
        hash: file.hash.as_deref().and_then(Checksum::parse),
        expectation: Expectation::Archive,
    };
    let origin = Origin {
        is_yanked: published.is_yanked,
        publication: Some(file.publication.clone()),
        ..Origin::of(release)
    };
    fetcher.cache.put(&key(fetcher, order), download, origin)
}

//! Fetches through the user's `cargo`.

mod program;
mod settings;

use self::program::CargoHome;
use crate::base::checksum::Checksum;
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::Version;
use crate::ecosystem::registry::{
    Catalogue, Depth, FetchOptions, Fetched, Fetcher, Order, Origin, Registry, Release, is_made_of,
    starts_plainly,
};
use crate::fetch::{Download, Failure, at_once};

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

    fn own_addresses(&self, _: &Fetcher, _: &str) -> Result<Vec<String>, Failure> {
        Ok(Vec::new())
    }

    fn catalogue(&self, _: &Fetcher, name: &str) -> Result<Catalogue, Failure> {
        let cargo = CargoHome::new()?;
        // No crate has this version, so cargo reads the index and downloads nothing.
        let outcome = cargo.info(&format!("{name}@0.0.0-none"));
        cargo
            .catalogue(name)
            .ok_or_else(|| outcome.err().unwrap_or(Failure::NotFound))
    }

    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        _: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        at_once(orders, |order| {
            order
                .map(|order| fetch_one(fetcher, &order.release))
                .transpose()
        })
        .transpose()
    }
}

fn fetch_one(fetcher: &Fetcher, release: &Release) -> Result<Fetched> {
    match fetcher.cache.get(&fetcher.release_key(release)) {
        Some(fetched) => Ok(fetched),
        None if fetcher.options.offline => Err(Failure::Offline.about(release)),
        None => download(fetcher, release).map_err(|failure| fetcher.explain(release, failure)),
    }
}

fn download(fetcher: &Fetcher, release: &Release) -> Result<Fetched, Failure> {
    let Release { name, version, .. } = release;
    let _activity = fetcher
        .progress
        .start(format!("Downloading {name} {version}"));
    let cargo = CargoHome::new()?;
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
    };
    let origin = Origin {
        is_yanked: published.is_yanked,
        ..Origin::of(release)
    };
    fetcher
        .cache
        .put(&fetcher.release_key(release), download, origin)
}

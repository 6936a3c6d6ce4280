//! Fetches through the user's `npm`.

mod addresses;
mod batch;
mod download;
mod mismatch;
mod program;
mod settings;

use serde_json::Value;

use self::download::{download, key, tarballs};
use self::program::{one_or_many, run};
use super::{NPM, manifest};
use crate::base::error::Result;
use crate::base::side::Pair;
use crate::ecosystem::Version;
use crate::ecosystem::manifest::Manifest;
use crate::ecosystem::registry::{
    Catalogue, Depth, FetchOptions, Fetched, Fetcher, Lookup, Order, Origin, Published, Registry,
    Release, is_made_of,
};
use crate::fetch::{Failure, Scratch};

pub struct NpmRegistry;

impl Registry for NpmRegistry {
    fn is_name(&self, name: &str) -> bool {
        let is_part = |part: &str| is_made_of(part, "-_.~") && !part.starts_with(['.', '-', '~']);
        match name.strip_prefix('@') {
            Some(scoped) => scoped
                .split_once('/')
                .is_some_and(|(scope, name)| is_part(scope) && is_part(name)),
            None => is_part(name),
        }
    }

    fn exact_version<'a>(&self, text: &'a str) -> Option<&'a str> {
        Version::semantic(text)
            .is_regular()
            .then(|| text.trim_start_matches('v'))
    }

    fn settings(&self, _: &FetchOptions) -> Vec<String> {
        settings::registries()
    }

    fn own_addresses(&self, _: &Fetcher, name: &str) -> Result<Vec<String>, Failure> {
        addresses::own_addresses(name)
    }

    fn catalogue(&self, _: &Fetcher, lookup: &Lookup) -> Result<Catalogue, Failure> {
        let view = run(
            &Scratch::new()?,
            "view",
            &[&lookup.name, "name", "versions", "dist-tags"],
        )?;
        let view = one_or_many(&view).last().ok_or(Failure::NotFound)?;
        let published = |version: &str| Published {
            version: version.to_owned(),
            ..Published::default()
        };
        let versions = one_or_many(&view["versions"])
            .iter()
            .filter_map(Value::as_str);
        let mut catalogue = Catalogue::new(NPM, versions.map(published).collect());
        catalogue.tags = serde_json::from_value(view["dist-tags"].clone()).unwrap_or_default();
        Ok(catalogue)
    }

    fn is_in_range(&self, version: &str, range: &str) -> bool {
        let range = nodejs_semver::Range::parse(range).ok();
        let both = range.zip(nodejs_semver::Version::parse(version).ok());
        both.is_some_and(|(range, version)| range.satisfies(&version))
    }

    /// npm is asked, since its choice weighs tags, deprecations and the version of Node.
    fn pick(&self, _: &Fetcher, name: &str, range: &str) -> Result<String, Failure> {
        // Only what was parsed is passed on: npm would take an address or a path too, and may build it.
        let range = nodejs_semver::Range::parse(range)
            .map_err(|_| Failure::Other("it is not asked for by a range of versions".to_owned()))?;
        let packed = run(&Scratch::new()?, "pack", &[&format!("{name}@{range}")])?;
        let version = tarballs(&packed)
            .first()
            .and_then(|it| it["version"].as_str());
        version.map(str::to_owned).ok_or(Failure::NotFound)
    }

    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        depth: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        let releases = orders.map(|order| order.map(|order| &order.release));
        let is_missing = |release: &Release| !is_cached(fetcher, release);
        if let Some(Pair { old, new }) = releases.both()
            && old.name == new.name
            && is_missing(old)
            && is_missing(new)
        {
            // One process serves both sides. If it fails, each is tried alone below, to learn which one failed.
            download(fetcher, &[old, new]).ok();
        }
        orders
            .map_on_threads(|order| {
                order
                    .map(|order| fetch_one(fetcher, order, depth))
                    .transpose()
            })
            .transpose()
    }

    fn prefetch(&self, fetcher: &Fetcher, releases: &[&Release]) {
        let missing: Vec<&Release> = releases
            .iter()
            .copied()
            .filter(|release| !is_cached(fetcher, release))
            .collect();
        if !missing.is_empty() && !fetcher.options.offline {
            // An npm that lays out its modules otherwise gets each package by its public commands instead.
            batch::download(fetcher, &missing).ok();
        }
    }

    fn contradictions(&self, origin: &Origin, packed: &Manifest) -> Vec<String> {
        match &origin.registry_manifest {
            Some(json) => mismatch::contradictions(&manifest::from_json(json), packed),
            None => Vec::new(),
        }
    }
}

/// Its bytes are checked only when it is used.
fn is_cached(fetcher: &Fetcher, release: &Release) -> bool {
    fetcher
        .cache
        .origin::<Origin>(&key(fetcher, release))
        .is_some()
}

fn fetch_one(fetcher: &Fetcher, order: &Order, depth: Depth) -> Result<Fetched> {
    let release = &order.release;
    let cached = || fetcher.cache.get(&key(fetcher, release));
    let mut fetched: Fetched = match cached() {
        Some(fetched) => fetched,
        None => download(fetcher, &[release])
            .and_then(|()| cached().ok_or(Failure::NotFound))
            .map_err(|failure| fetcher.explain(order, failure))?,
    };
    if depth == Depth::ArchiveOnly {
        fetched.origin.registry_manifest = None;
    }
    Ok(fetched)
}

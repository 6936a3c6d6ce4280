//! Fetches from a Python package index. pip is never asked to download: it would run an sdist's build code.

mod choice;
mod listing;
mod settings;

use url::Url;

use super::PYPI;
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::registry::{
    Catalogue, Depth, FetchOptions, Fetched, Fetcher, Offer, Order, Origin, Registry, is_made_of,
    starts_plainly,
};
use crate::fetch::{CacheKey, Download, Failure, Scratch, at_once, without_secrets};

const ACCEPT: &str = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";

pub struct PythonIndex;

impl Registry for PythonIndex {
    fn is_name(&self, name: &str) -> bool {
        is_made_of(name, "-_.") && starts_plainly(name)
    }

    /// Old releases have versions that follow no rule.
    fn exact_version<'a>(&self, text: &'a str) -> Option<&'a str> {
        (text != "latest").then_some(text)
    }

    fn version_separator(&self) -> Option<&'static str> {
        Some("==")
    }

    fn has_several_files(&self) -> bool {
        true
    }

    fn settings(&self, options: &FetchOptions) -> Vec<String> {
        let index = settings::python_index(options.index_url.as_deref());
        Vec::from_iter(index.map(|index| index.trim_end_matches('/').to_owned()))
    }

    fn own_addresses(&self, fetcher: &Fetcher, _: &str) -> Result<Vec<String>, Failure> {
        Ok(vec![index(fetcher)?.to_string()])
    }

    fn catalogue(&self, fetcher: &Fetcher, name: &str) -> Result<Catalogue, Failure> {
        let mut address = index(fetcher)?.clone();
        address.set_path(&format!(
            "{}/{}/",
            address.path().trim_end_matches('/'),
            PYPI.normal_name(name)
        ));
        listing::parse(&fetcher.client().page(&address, ACCEPT)?, name)
    }

    fn fetch(
        &self,
        fetcher: &Fetcher,
        orders: Pair<Option<&Order>>,
        _: Depth,
    ) -> Result<Pair<Option<Fetched>>> {
        if let Some(cached) = from_cache(fetcher, orders) {
            return Ok(cached);
        }
        let offer = |order: &Order| offered(order, &*fetcher.catalogue(PYPI, &order.release.name)?);
        let offers = orders
            .map(|order| order.map(offer).transpose())
            .transpose()?;
        let files = choose(fetcher, orders, offers)?;
        let wanted = Pair::from_fn(|side| orders[side].zip(files[side].as_ref()));
        let download = |(order, file): (&Order, &Offer)| {
            download(fetcher, order, file)
                .map_err(|failure| fetcher.explain(&order.release, failure))
        };
        at_once(wanted, |wanted| wanted.map(download).transpose()).transpose()
    }
}

/// Chooses from the version list as it was last seen, so that cached files need no request.
fn from_cache(fetcher: &Fetcher, orders: Pair<Option<&Order>>) -> Option<Pair<Option<Fetched>>> {
    let names = orders.map(|order| order.map(|order| &order.release.name));
    let new = fetcher.cached_catalogue(PYPI, names.newest()?)?;
    let old = names
        .both()
        .filter(Pair::differs)
        .map(|names| fetcher.cached_catalogue(PYPI, names.old));
    let catalogues = Pair::new(old.as_ref().map_or(Some(&new), Option::as_ref)?, &new);
    let offers = Pair::from_fn(|side| {
        orders[side]
            .map(|order| offered(order, catalogues[side]))
            .transpose()
    });
    let files = choose(fetcher, orders, offers.transpose().ok()?).ok()?;
    Pair::from_fn(|side| match orders[side].zip(files[side].as_ref()) {
        Some((order, file)) => cached(fetcher, order, file).map(Some),
        None => Some(None),
    })
    .both()
}

/// The files of a release, narrowed to those that a lockfile pins and then to those that are not yanked.
fn offered(order: &Order, catalogue: &Catalogue) -> Result<Vec<Offer>> {
    let release = &order.release;
    let mut files = catalogue
        .get(&release.version)
        .ok_or_else(|| catalogue.lacks(&release.name, &release.version))?
        .files
        .clone();
    let is_pinned = |file: &Offer| {
        file.hash
            .as_deref()
            .and_then(Checksum::parse)
            .is_some_and(|hash| order.pinned.contains(&hash))
    };
    for is_preferred in [&is_pinned as &dyn Fn(&Offer) -> bool, &|file| {
        !file.is_yanked
    }] {
        if files.iter().any(is_preferred) {
            files.retain(is_preferred);
        }
    }
    Ok(files)
}

fn choose(
    fetcher: &Fetcher,
    orders: Pair<Option<&Order>>,
    offers: Pair<Option<Vec<Offer>>>,
) -> Result<Pair<Option<Offer>>> {
    let offers = offers.as_ref().map(Option::as_deref);
    let chosen = choice::choose(offers, &fetcher.options.file, choice::Platform::current())
        .map_err(|(side, error)| {
            let release = orders[side]
                .map(|order| order.release.to_string())
                .unwrap_or_default();
            Error {
                message: format!("{release} {}", error.message),
                ..error
            }
        })?;
    Ok(chosen.map(Option::<&Offer>::cloned))
}

fn cached(fetcher: &Fetcher, order: &Order, file: &Offer) -> Option<Fetched> {
    let fetched: Fetched = fetcher.cache.get(&key(fetcher, order, file))?;
    Some(Fetched {
        origin: origin(order, file),
        ..fetched
    })
}

/// A private index may let a file be replaced under its old name.
fn key(fetcher: &Fetcher, order: &Order, file: &Offer) -> CacheKey {
    let which = format!("{} {}", file.name, file.hash.as_deref().unwrap_or_default());
    fetcher
        .package_key(PYPI, &order.release.name)
        .archive(&which)
}

fn origin(order: &Order, file: &Offer) -> Origin {
    Origin {
        is_yanked: file.is_yanked,
        ..Origin::of(&order.release)
    }
}

fn download(fetcher: &Fetcher, order: &Order, file: &Offer) -> Result<Fetched, Failure> {
    if let Some(fetched) = cached(fetcher, order, file) {
        return Ok(fetched);
    }
    let address = file.address.as_ref().ok_or(Failure::Offline)?;
    let mut partial = fetcher.cache.partial()?;
    fetcher.client().download(
        address,
        index(fetcher)?,
        partial.as_file_mut(),
        &fetcher.progress,
    )?;
    let download = Download {
        file: partial,
        name: &file.name,
        hash: file.hash.as_deref().and_then(Checksum::parse),
    };
    fetcher
        .cache
        .put(&key(fetcher, order, file), download, origin(order, file))
}

fn index(fetcher: &Fetcher) -> Result<&Url, Failure> {
    let find = || {
        let address = settings::python_index(fetcher.options.index_url.as_deref())
            .or_else(default_index)
            .ok_or_else(|| {
                Error::new(
                    "no Python package index is set, and pip is not there to name its default",
                )
                .with_hint("Pass --index-url URL, or set PIP_INDEX_URL")
            })?;
        Url::parse(&address)
            .ok()
            .filter(|address| matches!(address.scheme(), "http" | "https"))
            .ok_or_else(|| {
                let shown = without_secrets(&address);
                Error::new(format!(
                    "the package index \"{}\" is not an http or https address",
                    shown.rsplit('@').next().unwrap_or_default()
                ))
            })
    };
    fetcher.address(PYPI, find)
}

/// pip's help names its default index, wrapped over lines.
fn default_index() -> Option<String> {
    let scratch = Scratch::new().ok()?;
    [("pip", &[][..]), ("pip3", &[]), ("python3", &["-m", "pip"])]
        .into_iter()
        .find_map(|(program, first)| {
            let help = scratch
                .run(program, |pip| {
                    pip.args(first)
                        .args(["download", "--help"])
                        .env("COLUMNS", "500")
                })
                .ok()?
                .stdout;
            let help = String::from_utf8_lossy(&help);
            let described: String = help
                .split_once("--index-url")?
                .1
                .split_whitespace()
                .collect();
            Some(
                described
                    .split_once("(default")?
                    .1
                    .split_once(')')?
                    .0
                    .trim_start_matches(':')
                    .to_owned(),
            )
        })
}

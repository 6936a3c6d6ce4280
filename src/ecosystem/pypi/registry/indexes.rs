//! Asks the user's indexes for a package, as their installer would.

use std::collections::BTreeMap;
use std::fs;

use url::Url;

use super::listing::{self, version_of};
use super::settings::{Index, Route, Strategy, indexless_installer, or_default};
use crate::ecosystem::Version;
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::registry::{Catalogue, Fetcher, Lookup, Offer, Published};
use crate::fetch::Failure;

const ACCEPT: &str = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";

fn route(fetcher: &Fetcher, lookup: &Lookup) -> Route {
    Route::new(
        fetcher.options.index_url.as_deref(),
        lookup.registry.as_deref(),
    )
}

pub fn catalogue(fetcher: &Fetcher, lookup: &Lookup) -> Result<Catalogue, Failure> {
    let route = route(fetcher, lookup);
    let mut versions = BTreeMap::new();
    let mut refusals = Vec::new();
    let mut if_none_has_it = Failure::NotFound;
    for (position, index) in route.indexes().into_iter().enumerate() {
        let index = or_default(index)?;
        match listed(fetcher, index, &lookup.name) {
            Ok(files) => {
                for file in files {
                    add(
                        &mut versions,
                        Offer {
                            index: position,
                            ..file
                        },
                        &lookup.name,
                        route.strategy,
                    );
                }
            }
            Err(Failure::NotFound) => {}
            Err(refusal @ (Failure::Refused(_) | Failure::LoginPage)) if index.may_refuse => {
                refusals.push(index.label().to_owned());
                if_none_has_it = refusal;
            }
            Err(failure) => return Err(failure),
        }
        if route.strategy == Strategy::FirstWithPackage && !versions.is_empty() {
            break;
        }
    }
    if versions.is_empty() {
        return Err(if_none_has_it);
    }
    let mut catalogue = Catalogue::new(PYPI, versions.into_values().collect());
    catalogue.refusals = refusals;
    Ok(catalogue)
}

fn listed(fetcher: &Fetcher, index: &Index, name: &str) -> Result<Vec<Offer>, Failure> {
    let mut address = web_address(index)?;
    address.set_path(&format!(
        "{}/{}/",
        address.path().trim_end_matches('/'),
        PYPI.normal_name(name)
    ));
    listing::files(&fetcher.client().page(&address, ACCEPT)?)
}

fn add(versions: &mut BTreeMap<Version, Published>, file: Offer, name: &str, strategy: Strategy) {
    let Some(version) = version_of(&file.name, name) else {
        return;
    };
    let first = || Published {
        version: version.to_owned(),
        is_yanked: true,
        files: Vec::new(),
    };
    let published = versions.entry(PYPI.version(version)).or_insert_with(first);
    if strategy == Strategy::Merge
        || published
            .files
            .iter()
            .take(1)
            .all(|first| first.index == file.index)
    {
        published.is_yanked &= file.is_yanked;
        published.files.push(file);
    }
}

fn web_address(index: &Index) -> Result<Url, Failure> {
    index.web_address().ok_or_else(|| {
        Failure::Other(format!(
            "the package index \"{}\" is not an http or https address",
            index.label()
        ))
    })
}

/// The index that lists a file. Its login is the only one that may be used for the file.
pub fn listing_index(fetcher: &Fetcher, lookup: &Lookup, file: &Offer) -> Result<Url, Failure> {
    let route = route(fetcher, lookup);
    let index = *route.indexes().get(file.index).ok_or(Failure::NotFound)?;
    web_address(or_default(index)?)
}

/// One sentence for each place where the installer may find files that the catalogue lacks.
pub fn caveats(fetcher: &Fetcher, lookup: &Lookup, catalogue: &Catalogue) -> Vec<String> {
    let mut caveats = Vec::new();
    if let Some(installer) = indexless_installer() {
        caveats.push(format!(
            "{installer} is set to ask no index (no-index), so it would not install this file"
        ));
    }
    for place in route(fetcher, lookup).unasked {
        if may_have(&place, &lookup.name) {
            caveats.push(format!(
                "{} is an extra index or find-links location in your settings, and was not asked",
                place.label()
            ));
        }
    }
    for host in &catalogue.refusals {
        caveats.push(format!(
            "the index at {host} refused to answer, and was passed over"
        ));
    }
    caveats
}

/// Only a folder can be known not to have a package without being asked.
fn may_have(place: &Index, name: &str) -> bool {
    let folder = match Url::parse(&place.address) {
        Ok(address) => address.to_file_path().ok(),
        Err(_) => Some(place.address.clone().into()),
    };
    let is_of_package = |child: fs::DirEntry| {
        let child = child.file_name().to_string_lossy().into_owned();
        version_of(&child, name).is_some() || PYPI.normal_name(&child) == PYPI.normal_name(name)
    };
    match folder.map(fs::read_dir) {
        Some(Ok(children)) => children.flatten().any(is_of_package),
        Some(Err(error)) => {
            error.kind() != std::io::ErrorKind::NotFound || place.address.starts_with('~')
        }
        None => true,
    }
}

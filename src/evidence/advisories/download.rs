//! Keeps an ecosystem's whole database in the cache, so that no package's name leaves the machine.

use std::path::Path;
use std::time::Duration;

use url::Url;

use super::database::Database;
use super::osv::names_ecosystem;
use crate::base::error::{Error, Result};
use crate::ecosystem::Ecosystem;
use crate::ecosystem::registry::Fetcher;
use crate::fetch::{CacheKey, Failure, without_secrets};

const REFRESHED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
const FILE_NAME: &str = "all.zip";

/// Where a refresh fails, the last copy serves, with a sentence that says so.
pub fn database(base: &Url, ecosystem: Ecosystem, fetcher: &Fetcher) -> Result<Database> {
    let source = format!(
        "the advisories for {ecosystem} at {}",
        without_secrets(base.as_str())
    );
    let folder = fetcher.cache.folder(&CacheKey::of_advisories(&source));
    let path = folder
        .map_err(|error| Failure::Cache(error).about(&source))?
        .join(FILE_NAME);
    let age = path
        .metadata()
        .and_then(|it| it.modified())
        .ok()
        .map(|it| it.elapsed().unwrap_or_default());
    let open = || Database::open(&path, ecosystem, &fetcher.cache);
    let is_current = age.is_some_and(|age| age < REFRESHED_AFTER || fetcher.options.offline);
    if let Some(database) = is_current.then(open).and_then(Result::ok) {
        return Ok(database);
    }
    refresh(base, ecosystem, fetcher, &path).or_else(|failure| {
        let error = failure.about(&source);
        let caveat = Some(format!("it could not be refreshed: {}", error.message));
        let mut last = open().or(Err(error))?;
        last.caveat = caveat;
        Ok(last)
    })
}

fn refresh(
    base: &Url,
    ecosystem: Ecosystem,
    fetcher: &Fetcher,
    path: &Path,
) -> Result<Database, Failure> {
    if fetcher.options.offline {
        return Err(Failure::Offline);
    }
    let below = |parts: &[&str]| {
        let mut address = base.clone();
        address
            .path_segments_mut()
            .ok()?
            .pop_if_empty()
            .extend(parts);
        Some(address)
    };
    let listing = below(&["ecosystems.txt"]).ok_or(Failure::NotFound)?;
    let listing = fetcher.client().page(&listing, "text/plain")?.body;
    let name = listing
        .lines()
        .find(|name| names_ecosystem(name, ecosystem));
    let address = name
        .and_then(|name| below(&[name, FILE_NAME]))
        .ok_or(Failure::NotFound)?;
    let mut file = fetcher.cache.partial()?;
    fetcher
        .client()
        .download(&address, &address, file.as_file_mut(), &fetcher.progress)?;
    // A damaged download must not replace a good copy.
    let damaged =
        |error: Error| Failure::Other(format!("the download was discarded: {}", error.message));
    let database = Database::read(file.path(), ecosystem).map_err(damaged)?;
    file.persist(path).map_err(std::io::Error::from)?;
    Ok(database)
}

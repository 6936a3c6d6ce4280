//! Gets the chosen file of each release, from the cache if it can.

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::Arc;

use super::interpreter::{self, Interpreter};
use super::{choice, indexes, settings};
use crate::archive::Expectation;
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::ecosystem::pypi::PYPI;
use crate::ecosystem::registry::{
    Catalogue, Fetched, Fetcher, FileChoice, Lookup, Offer, Order, Origin,
};
use crate::fetch::{CacheKey, Download, Failure, at_once};

/// How many files are downloaded in search of a pinned one, where the index lists no hash to go by.
const TRIES: usize = 8;

/// How far a fetch may go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FetchReach {
    Cache,
    Network,
}

/// One side's release, with the files that are still in question.
struct Shortlist<'a> {
    order: &'a Order,
    lookup: Lookup,
    catalogue: Arc<Catalogue>,
    files: Vec<Offer>,
    /// Of all the release's files.
    count: usize,
}

pub fn fetch(fetcher: &Fetcher, orders: Pair<Option<&Order>>) -> Result<Pair<Option<Fetched>>> {
    fetch_within(fetcher, orders, FetchReach::Cache)
        .or_else(|_| fetch_within(fetcher, orders, FetchReach::Network))
}

fn fetch_within(
    fetcher: &Fetcher,
    orders: Pair<Option<&Order>>,
    reach: FetchReach,
) -> Result<Pair<Option<Fetched>>> {
    let shortlist = |order: Option<_>| {
        order
            .map(|order| Shortlist::new(fetcher, order, reach))
            .transpose()
    };
    let mut lists = Pair::new(shortlist(orders.old)?, shortlist(orders.new)?);
    let python = match fetcher.options.file {
        FileChoice::Best => interpreter::here(&fetcher.cache)?,
        _ => None,
    };
    let mut tries = 0;
    loop {
        let files = choose(&lists, &fetcher.options.file, python)?;
        let wanted = Pair::from_fn(|side| lists[side].as_ref().zip(files[side].as_ref()));
        let fetched = at_once(wanted, |wanted| {
            wanted
                .map(|(list, file)| list.obtain(fetcher, file, python, reach))
                .transpose()
        })
        .transpose()?;
        tries += 1;
        let mut is_settled = true;
        for side in Side::BOTH {
            if let (Some(list), Some(file), Some(fetched)) =
                (&mut lists[side], &files[side], &fetched[side])
                && list.files.len() > 1
                && !list.is_allowed(file, fetched)?
            {
                list.files
                    .retain(|other| other.name != file.name || other.index != file.index);
                is_settled = false;
            }
        }
        // A file that matches no pin is still reviewed, and raises a finding there.
        if is_settled || tries == TRIES {
            return Ok(fetched);
        }
    }
}

fn choose(
    lists: &Pair<Option<Shortlist<'_>>>,
    wanted: &FileChoice,
    python: Option<&Interpreter>,
) -> Result<Pair<Option<Offer>>> {
    let files = lists
        .as_ref()
        .map(|list| list.as_ref().map_or(&[][..], |list| &list.files));
    let chosen = choice::choose(files, wanted, python);
    for side in Side::BOTH {
        if let Some(list) = &lists[side]
            && chosen[side].is_none()
        {
            return Err(choice::lack(
                &list.order.release.to_string(),
                &list.files,
                wanted,
            ));
        }
    }
    Ok(chosen.map(Option::<&Offer>::cloned))
}

fn listed_hash(file: &Offer) -> Option<Checksum> {
    Checksum::parse(file.hash.as_deref()?)
}

/// The highest version such as `1.1+cpu`. It meets `==1.1`, and outranks `1.1` itself.
fn local_version<'a>(catalogue: &'a Catalogue, version: &str) -> Option<&'a str> {
    // No label sorts after the greatest number.
    let highest = catalogue.before(&format!("{version}+{}", u64::MAX))?;
    let (public, _) = highest.split_once('+')?;
    (PYPI.version(public) == PYPI.version(version)).then_some(highest)
}

/// Keeps the preferred files, if there are any.
fn prefer(files: &mut Vec<Offer>, is_preferred: impl Fn(&Offer) -> bool) {
    if files.iter().any(&is_preferred) {
        files.retain(is_preferred);
    }
}

impl<'a> Shortlist<'a> {
    fn new(fetcher: &Fetcher, order: &'a Order, reach: FetchReach) -> Result<Self> {
        let Order {
            release, pinned, ..
        } = order;
        let lookup = fetcher.lookup(order);
        let catalogue = match reach {
            FetchReach::Cache => Arc::new(
                fetcher
                    .last_catalogue(&lookup)
                    .ok_or_else(|| Failure::Offline.about(release))?,
            ),
            FetchReach::Network => fetcher.catalogue(&lookup)?,
        };
        let published = catalogue
            .get(&release.version)
            .ok_or_else(|| catalogue.lacks(&release.name, &release.version))?;
        let mut files = published.files.clone();
        let listed: Vec<Checksum> = files.iter().filter_map(listed_hash).collect();
        // A pin that the last look-up did not list may be of a file that was added since.
        if reach == FetchReach::Cache && !pinned.iter().all(|pin| listed.contains(pin)) {
            return Err(Failure::Offline.about(release));
        }
        let mut names: Vec<&str> = published
            .files
            .iter()
            .map(|file| file.name.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        let count = names.len();

        if !pinned.is_empty() {
            let may_match = |hash: Checksum| {
                pinned.iter().any(|pin| {
                    *pin == hash || (pin.algorithm != hash.algorithm && !listed.contains(pin))
                })
            };
            prefer(&mut files, |file| listed_hash(file).is_none_or(may_match));
        }
        let options = &fetcher.options;
        if options.file == FileChoice::Best
            && settings::refuses_wheels(options.index_url.as_deref(), &release.name)
        {
            prefer(&mut files, choice::is_sdist);
        }
        Ok(Shortlist {
            order,
            lookup,
            catalogue,
            files,
            count,
        })
    }

    /// Whether the lockfile's hashes, if it has any, let this file be installed.
    fn is_allowed(&self, file: &Offer, fetched: &Fetched) -> Result<bool> {
        let pinned = &self.order.pinned;
        if pinned.is_empty() || listed_hash(file).is_some_and(|hash| pinned.contains(&hash)) {
            return Ok(true);
        }
        let algorithms: BTreeSet<_> = pinned.iter().map(|pin| pin.algorithm).collect();
        for algorithm in algorithms {
            let hash =
                File::open(&fetched.path).and_then(|archive| Checksum::of(algorithm, archive));
            if pinned.contains(&hash.map_err(|error| Error::about(fetched.path.display(), error))?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn obtain(
        &self,
        fetcher: &Fetcher,
        file: &Offer,
        python: Option<&Interpreter>,
        reach: FetchReach,
    ) -> Result<Fetched> {
        let fetched = match fetcher.cache.get(&self.key(fetcher, file)) {
            Some(fetched) => fetched,
            None if reach == FetchReach::Cache => {
                return Err(Failure::Offline.about(&self.order.release));
            }
            None => self
                .download(fetcher, file)
                .map_err(|failure| fetcher.explain(self.order, failure))?,
        };
        Ok(Fetched {
            origin: self.origin(fetcher, file, python),
            ..fetched
        })
    }

    /// A private index may let a file be replaced under its old name, and two indexes may differ on one name.
    fn key(&self, fetcher: &Fetcher, file: &Offer) -> CacheKey {
        let which = match &file.hash {
            Some(hash) => format!("{} {hash}", file.name),
            None => format!("{} at index {}", file.name, file.index),
        };
        fetcher.package_key(&self.lookup).archive(&which)
    }

    fn download(&self, fetcher: &Fetcher, file: &Offer) -> Result<Fetched, Failure> {
        let address = file.address.as_ref().ok_or(Failure::Offline)?;
        let index = indexes::listing_index(fetcher, &self.lookup, file)?;
        let mut partial = fetcher.cache.partial()?;
        fetcher
            .client()
            .download(address, &index, partial.as_file_mut(), &fetcher.progress)?;
        let download = Download {
            file: partial,
            name: &file.name,
            hash: listed_hash(file),
            expectation: Expectation::Archive,
        };
        fetcher.cache.put(
            &self.key(fetcher, file),
            download,
            Origin::of(&self.order.release),
        )
    }

    fn origin(&self, fetcher: &Fetcher, file: &Offer, python: Option<&Interpreter>) -> Origin {
        let release = &self.order.release;
        let mut caveats = indexes::caveats(fetcher, &self.lookup, &self.catalogue);
        if self.order.pinned.is_empty()
            && let Some(local) = local_version(&self.catalogue, &release.version)
        {
            caveats.push(format!(
                "the index also has {local}, which an installer prefers for =={}, and which was not reviewed", release.version
            ));
        }
        match python {
            Some(python) if !choice::is_installable(file, python) => {
                caveats.push(format!(
                    "Python {} here cannot install {}, which was taken for want of a file that it can", python.version, file.name
                ));
            }
            None if fetcher.options.file == FileChoice::Best && self.count > 1 => {
                caveats.push("no Python was found, so the file was chosen for this system and the newest Python".to_owned());
            }
            _ => {}
        }
        Origin {
            is_yanked: file.is_yanked,
            other_files: self.count - 1,
            caveats,
            ..Origin::of(release)
        }
    }
}

//! Gets the chosen file of each release, from the cache if it can.

use std::collections::HashSet;

use super::choice::{self, local};
use super::interpreter::{self, Interpreter};
use super::shortlist::{FetchReach, Shortlist, Wish};
use super::{indexes, listing, settings};
use crate::archive::Expectation;
use crate::base::error::Result;
use crate::base::side::{Pair, Side};
use crate::ecosystem::registry::{
    CommitClaims, Fetched, Fetcher, FileChoice, Form, Offer, Order, Origin, Publication, provenance,
};
use crate::fetch::{CacheKey, Download, Failure};

/// How many files are downloaded in search of a pinned one, where the index lists no hash to go by.
const TRIES: usize = 8;
const PROVENANCE_TYPE: &str = "application/vnd.pypi.integrity.v1+json, application/json";

pub fn fetch(fetcher: &Fetcher, orders: Pair<Option<&Order>>) -> Result<Pair<Option<Fetched>>> {
    fetch_within(fetcher, orders, FetchReach::Cache)
        .or_else(|_| fetch_within(fetcher, orders, FetchReach::Network))
        .or_else(|error| fetch_within(fetcher, orders, FetchReach::OldCache).map_err(|_| error))
}

fn fetch_within<'a>(
    fetcher: &Fetcher,
    orders: Pair<Option<&'a Order>>,
    reach: FetchReach,
) -> Result<Pair<Option<Fetched>>> {
    let python = match fetcher.options.file {
        FileChoice::Best => interpreter::here(&fetcher.cache)?,
        _ => None,
    };
    let shortlist = |order: Option<&'a Order>, other_side| {
        order
            .map(|order| {
                Shortlist::new(
                    fetcher,
                    Wish {
                        order,
                        other_side,
                        python,
                        form: demanded_form(fetcher, order),
                    },
                    reach,
                )
            })
            .transpose()
    };
    let mut lists = Pair::new(
        shortlist(orders.old, orders.new)?,
        shortlist(orders.new, orders.old)?,
    );
    let choice = match orders.newest().and_then(|order| order.platform.clone()) {
        Some(tag) => FileChoice::Platforms(vec![tag]),
        None => fetcher.options.file.clone(),
    };
    let mut tries = 0;
    loop {
        let files = choose(&lists, &choice, python)?;
        let wanted = Pair::from_fn(|side| lists[side].as_ref().zip(files[side].as_ref()));
        let fetched = wanted
            .map_on_threads(|wanted| {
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

/// Where the files cannot be listed, every platform keeps its row, which then says why.
pub fn distinct_platforms(fetcher: &Fetcher, order: &Order) -> Vec<String> {
    let wish = Wish {
        order,
        other_side: None,
        python: None,
        form: None,
    };
    let list = Shortlist::new(fetcher, wish, FetchReach::Cache)
        .or_else(|_| Shortlist::new(fetcher, wish, FetchReach::Network));
    let files = list.map(|list| list.files).unwrap_or_default();
    let mut taken = HashSet::new();
    let is_distinct = |tag: &&String| {
        let wanted = FileChoice::Platforms(vec![String::clone(tag)]);
        let chosen = choice::choose(Pair::new(&[], &files), &wanted, None, order.may_build).new;
        chosen.is_none_or(|file| taken.insert(&file.name))
    };
    fetcher
        .options
        .platforms()
        .iter()
        .filter(is_distinct)
        .cloned()
        .collect()
}

/// A requirements file outranks the installer's settings, and a flag outranks both.
fn demanded_form(fetcher: &Fetcher, order: &Order) -> Option<Form> {
    let options = &fetcher.options;
    let set = || settings::form_of(options.index_url.as_deref(), &order.release.name);
    order
        .demands
        .form
        .or_else(set)
        .filter(|_| options.file == FileChoice::Best)
}

fn choose(
    lists: &Pair<Option<Shortlist<'_>>>,
    wanted: &FileChoice,
    python: Option<&Interpreter>,
) -> Result<Pair<Option<Offer>>> {
    let files = lists
        .as_ref()
        .map(|list| list.as_ref().map_or(&[][..], |list| &list.files));
    let may_build = lists.new.as_ref().is_some_and(|list| list.order.may_build);
    let chosen = choice::choose(files, wanted, python, may_build);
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

impl Shortlist<'_> {
    fn obtain(
        &self,
        fetcher: &Fetcher,
        file: &Offer,
        python: Option<&Interpreter>,
        reach: FetchReach,
    ) -> Result<Fetched> {
        let fetched = match fetcher.cache.get(&self.key(fetcher, file)) {
            Some(fetched) => fetched,
            None if reach != FetchReach::Network => {
                return Err(Failure::Offline.about(&self.order.release));
            }
            None => self
                .download(fetcher, file)
                .map_err(|failure| fetcher.explain(self.order, failure))?,
        };
        let mut origin = self.origin(fetcher, file, python);
        origin.publication = Some(Publication {
            publisher: fetched
                .origin
                .publication
                .as_ref()
                .and_then(|kept| kept.publisher.clone()),
            ..file.publication.clone()
        });
        origin.commit = fetched.origin.commit.clone();
        if reach == FetchReach::OldCache {
            origin.caveats.push("the index gave no usable answer, so the file was chosen from those that it listed earlier".to_owned());
        }
        Ok(Fetched { origin, ..fetched })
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
            hash: file.listed_hash(),
            expectation: Expectation::Archive,
        };
        // Without an answer, the publisher is only not known.
        let provenance = file
            .provenance
            .as_ref()
            .and_then(|address| fetcher.client().page(address, PROVENANCE_TYPE).ok());
        let publication = Publication {
            publisher: provenance.as_ref().and_then(listing::publisher),
            ..Publication::default()
        };
        let origin = Origin {
            publication: Some(publication),
            commit: CommitClaims {
                attested: provenance.and_then(|page| provenance::commit_of_python(&page.body)),
                ..CommitClaims::default()
            },
            ..Origin::of(&self.release)
        };
        fetcher
            .cache
            .put(&self.key(fetcher, file), download, origin)
    }

    fn origin(&self, fetcher: &Fetcher, file: &Offer, python: Option<&Interpreter>) -> Origin {
        let mut caveats = indexes::caveats(fetcher, &self.lookup, &self.catalogue);
        caveats.extend(self.local_version_caveat());
        caveats.extend(
            self.refusal
                .iter()
                .map(|why| format!("an installer would refuse this release: {why}")),
        );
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
            file_name: Some(file.name.clone()),
            offers: self.offers.clone(),
            is_built_at_install: fetcher.options.file != FileChoice::Sdist
                && choice::is_sdist(file),
            ..Origin::of(&self.release)
        }
    }

    fn local_version_caveat(&self) -> Option<String> {
        let ordered = &self.order.release.version;
        let taken = &self.release.version;
        if taken != ordered {
            return Some(format!(
                "{taken} was taken, because an installer prefers it for =={ordered}"
            ));
        }
        let builds = local::builds_of(&self.catalogue, ordered);
        let highest = builds
            .first()
            .filter(|_| self.order.pinned.is_empty() && !self.order.demands.is_literal)?;
        Some(format!(
            "the index also has {}, which an installer may take for =={ordered}, and which was not reviewed",
            highest.version
        ))
    }
}

//! The files of one release that an installer could take.

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::Arc;

use super::choice::{self, local};
use super::interpreter::Interpreter;
use crate::base::checksum::Checksum;
use crate::base::error::{Error, Result};
use crate::ecosystem::registry::{
    Catalogue, Fetched, Fetcher, Form, Lookup, Offer, Order, Published, Release,
};
use crate::fetch::Failure;

/// How far a fetch may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FetchReach {
    /// With a look-up that is recent, or with a lockfile's hashes to go by.
    Cache,
    Network,
    /// With a look-up of any age, once the index has failed to answer.
    OldCache,
}

/// One side's order, and what bears on it.
#[derive(Clone, Copy)]
pub struct Wish<'a> {
    pub order: &'a Order,
    pub other_side: Option<&'a Order>,
    pub python: Option<&'a Interpreter>,
    pub form: Option<Form>,
}

/// One side's release, with the files that are still in question.
pub struct Shortlist<'a> {
    pub order: &'a Order,
    /// The one that was ordered, or a local version of it.
    pub release: Release,
    pub lookup: Lookup,
    pub catalogue: Arc<Catalogue>,
    pub files: Vec<Offer>,
    /// All of the release's.
    pub offers: Vec<Offer>,
    /// How many different names they have.
    pub count: usize,
    /// Why an installer would refuse the release.
    pub refusal: Option<String>,
}

impl<'a> Shortlist<'a> {
    pub fn new(fetcher: &Fetcher, wish: Wish<'a>, reach: FetchReach) -> Result<Self> {
        let order = wish.order;
        let Order {
            release, pinned, ..
        } = order;
        let lookup = fetcher.lookup(order);
        let catalogue = catalogue_within(fetcher, order, &lookup, reach)?;
        let published = wish
            .met_by(&catalogue)
            .ok_or_else(|| catalogue.lacks(&release.name, &release.version))?;
        let mut files = published.files.clone();
        let listed: Vec<Checksum> = files.iter().filter_map(Offer::listed_hash).collect();
        // A pin that the last look-up did not list may be of a file that was added since.
        if reach != FetchReach::Network && !pinned.iter().all(|pin| listed.contains(pin)) {
            return Err(Failure::Offline.about(release));
        }
        let names: BTreeSet<&String> = published.files.iter().map(|file| &file.name).collect();
        let count = names.len();
        let mut taken = release.clone();
        if local::is_build_of(&published.version, &release.version) {
            taken.version.clone_from(&published.version);
        }

        if !pinned.is_empty() {
            let may_match = |hash: Checksum| {
                pinned.iter().any(|pin| {
                    *pin == hash || (pin.algorithm != hash.algorithm && !listed.contains(pin))
                })
            };
            prefer(&mut files, |file| file.listed_hash().is_none_or(may_match));
        }
        prefer(&mut files, |file| wish.has_form(file));
        let refusal = if order.demands.is_literal && published.version != release.version {
            Some(format!(
                "the index spells the version {}, which === does not match",
                published.version
            ))
        } else {
            let lacks_form = !files.iter().any(|file| wish.has_form(file));
            lacks_form.then(|| "no-binary or only-binary allows none of its files".to_owned())
        };
        Ok(Shortlist {
            refusal,
            offers: published.files.clone(),
            order,
            release: taken,
            lookup,
            catalogue,
            files,
            count,
        })
    }

    /// Whether the lockfile's hashes, if it has any, let this file be installed.
    pub fn is_allowed(&self, file: &Offer, fetched: &Fetched) -> Result<bool> {
        let pinned = &self.order.pinned;
        if pinned.is_empty()
            || file
                .listed_hash()
                .is_some_and(|hash| pinned.contains(&hash))
        {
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
}

fn catalogue_within(
    fetcher: &Fetcher,
    order: &Order,
    lookup: &Lookup,
    reach: FetchReach,
) -> Result<Arc<Catalogue>> {
    let is_recent = || {
        fetcher
            .cache
            .has_recent_answer(&fetcher.package_key(lookup))
    };
    let cached = match reach {
        FetchReach::Network => return fetcher.catalogue(lookup),
        _ if order.pinned.is_empty() && fetcher.options.needs_current_files => None,
        FetchReach::Cache if order.pinned.is_empty() && !is_recent() => None,
        FetchReach::Cache | FetchReach::OldCache => fetcher.last_catalogue(lookup),
    };
    cached
        .map(Arc::new)
        .ok_or_else(|| Failure::Offline.about(&order.release))
}

impl Wish<'_> {
    /// The highest local version that can be installed, else the version as it is written.
    fn met_by(self, catalogue: &Catalogue) -> Option<&Published> {
        let version = &self.order.release.version;
        // Whoever compares `1.1` with `1.1+cpu` means both as they are written.
        let is_literal = self.order.demands.is_literal
            || self
                .other_side
                .is_some_and(|other| local::is_build_of(&other.release.version, version));
        let builds = local::builds_of(catalogue, version).into_iter();
        builds
            .filter(|_| !is_literal)
            .find(|build| build.files.iter().any(|file| self.accepts(file)))
            .or_else(|| catalogue.get(version))
    }

    fn has_form(self, file: &Offer) -> bool {
        match self.form {
            Some(Form::Source) => choice::is_sdist(file),
            Some(Form::Built) => !choice::is_sdist(file),
            Some(Form::Either) | None => true,
        }
    }

    fn accepts(self, file: &Offer) -> bool {
        let pinned = &self.order.pinned;
        !file.is_yanked
            && self.has_form(file)
            && self
                .python
                .is_none_or(|python| choice::is_installable(file, python))
            && (pinned.is_empty()
                || file
                    .listed_hash()
                    .is_some_and(|hash| pinned.contains(&hash)))
    }
}

/// Keeps the preferred files, if there are any.
fn prefer(files: &mut Vec<Offer>, is_preferred: impl Fn(&Offer) -> bool) {
    if files.iter().any(&is_preferred) {
        files.retain(is_preferred);
    }
}

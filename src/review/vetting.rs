//! Fetches the archives of a lockfile's bump, and holds the lockfile to them.

use std::collections::BTreeSet;
use std::fs::File;

use crate::analysis::findings::Finding;
use crate::analysis::findings::lock::{self, Proof};
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::error::{Error, Result};
use crate::base::side::Pair;
use crate::ecosystem::lockfile::{Bump, Locked};
use crate::ecosystem::registry::{Depth, Fetched, Fetcher, Offer, Order, Release};

pub fn fetch(fetcher: &Fetcher, bump: &Bump) -> Result<(Pair<Option<Fetched>>, Vec<Finding>)> {
    let orders = bump
        .published()
        .map(|locked| locked.map(order).transpose())
        .transpose()?;
    let archives = fetcher.fetch(orders.as_ref().map(Option::as_ref), Depth::ArchiveOnly)?;
    let hashes = bump
        .published()
        .into_iter()
        .flatten()
        .flat_map(Locked::hashes);
    let kinds: BTreeSet<Algorithm> = hashes.map(|hash| hash.algorithm).collect();
    let proof = Proof {
        digests: archives
            .as_ref()
            .map(|archive| digests(archive.as_ref(), &kinds))
            .transpose()?,
        offers: orders
            .new
            .zip(archives.new.as_ref())
            .and_then(|(order, archive)| offers(fetcher, &order, archive))
            .unwrap_or_default(),
    };
    Ok((archives, findings(fetcher, bump, &proof)))
}

pub fn findings(fetcher: &Fetcher, bump: &Bump, proof: &Proof) -> Vec<Finding> {
    let own_addresses = || match bump.ecosystem.registry() {
        Some(registry) => registry
            .own_addresses(fetcher, &bump.name)
            .map_err(|failure| failure.about(bump.ecosystem)),
        None => Ok(Vec::new()),
    };
    lock::find(bump, proof, own_addresses)
}

fn order(locked: &Locked) -> Result<Order> {
    Ok(Order {
        release: Release::new(locked.ecosystem, &locked.name, &locked.version)?,
        pinned: locked.hashes().into_iter().cloned().collect(),
        index: locked.indexes.first().cloned(),
        demands: locked.demands,
    })
}

fn digests(archive: Option<&Fetched>, kinds: &BTreeSet<Algorithm>) -> Result<Vec<Checksum>> {
    let Some(Fetched { path, .. }) = archive else {
        return Ok(Vec::new());
    };
    let digest = |&kind: &Algorithm| Checksum::of(kind, File::open(path)?);
    kinds
        .iter()
        .map(digest)
        .collect::<std::io::Result<_>>()
        .map_err(|error| Error::about(path.display(), error))
}

/// Fetching has just left the release's files in the cache.
fn offers(fetcher: &Fetcher, order: &Order, archive: &Fetched) -> Option<Vec<Offer>> {
    let catalogue = fetcher.last_catalogue(&fetcher.lookup(order))?;
    let taken = archive.origin.release.as_ref()?;
    Some(catalogue.get(&taken.version)?.files.clone())
}

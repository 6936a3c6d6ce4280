//! Fetches the archives of a lockfile's bump, and holds the lockfile to them.

use std::collections::BTreeSet;
use std::fs::File;

use crate::analysis::findings::Finding;
use crate::analysis::findings::lock::{self, Accepted, Proof};
use crate::base::checksum::{Algorithm, Checksum};
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side};
use crate::ecosystem::lockfile::{Bump, Locked};
use crate::ecosystem::registry::{Depth, Fetched, Fetcher, Order, Release};

/// What the archives tell of a bump's hashes and addresses.
#[derive(Default)]
pub struct Vetting {
    pub findings: Vec<Finding>,
    /// Whether a finding doubts that the entry leads to what was read.
    pub is_doubted: bool,
    /// Whether the new archive lacks the lockfile's hash.
    pub has_failed_hash: bool,
    /// Where a release has several files: a line for each that the entry accepts, the same on every machine.
    pub file_set: Option<BTreeSet<String>>,
    /// Whether the lockfile or the index has a hash for each of those.
    pub names_all_bytes: bool,
    /// Whether every installer takes the archive that was read.
    pub is_only_choice: bool,
    /// Whether the old and the new entry accept the same files.
    pub accepts_the_same: bool,
}

/// `sides` are those of the bump's that are to be fetched.
pub fn fetch(
    fetcher: &Fetcher,
    bump: &Bump,
    sides: Pair<Option<&Locked>>,
) -> Result<(Pair<Option<Fetched>>, Vetting)> {
    let orders = sides
        .map(|locked| locked.map(|locked| order(locked, bump)).transpose())
        .transpose()?;
    let attempt = || -> Result<_> {
        let archives = fetcher.fetch(orders.as_ref().map(Option::as_ref), Depth::ArchiveOnly)?;
        Ok((proof(bump, &archives)?, archives))
    };
    let (proof, archives) = attempt()?;

    // The registry may have mended what it once served. Without an answer, the mismatch stands.
    let doubted: Vec<&Fetched> = (Side::BOTH.into_iter())
        .filter(|&side| lock::is_mismatched(sides[side], &proof.digests[side]))
        .filter_map(|side| archives[side].as_ref())
        .collect();
    let mut again = None;
    if !doubted.is_empty() && !fetcher.options.offline {
        for archive in doubted {
            archive
                .distrust()
                .map_err(|error| Error::about(archive.path.display(), error))?;
        }
        again = attempt().ok();
    }
    let (proof, archives) = again.unwrap_or((proof, archives));
    Ok((archives, vet(fetcher, bump, &proof)))
}

fn vet(fetcher: &Fetcher, bump: &Bump, proof: &Proof) -> Vetting {
    let doubts = findings(fetcher, bump, proof);
    let new = bump.published().new;
    let accepted = bump
        .published()
        .map(|locked| Some(Accepted::of(locked?, proof)));
    Vetting {
        is_doubted: !doubts.is_empty(),
        findings: [doubts, lock::of_files(bump, proof)].concat(),
        has_failed_hash: lock::is_mismatched(new, &proof.digests.new),
        file_set: new.and_then(|new| file_set(new, proof)),
        names_all_bytes: new.is_some_and(Locked::is_hashed)
            || proof.offers.iter().all(|offer| offer.hash.is_some()),
        is_only_choice: accepted
            .new
            .as_ref()
            .is_some_and(|it| is_only_choice(it, bump, proof)),
        accepts_the_same: !accepted.differs(),
    }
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

/// Without hashes, an entry accepts whatever the index lists.
fn file_set(locked: &Locked, proof: &Proof) -> Option<BTreeSet<String>> {
    let mut files = locked.accepted_files();
    if !locked.is_hashed() {
        files.extend(locked.artifacts.iter().filter_map(|it| it.name.clone()));
        for offer in &proof.offers {
            files.insert(format!(
                "{} {}",
                offer.name,
                offer.hash.as_deref().unwrap_or_default()
            ));
        }
    }
    (!proof.offers.is_empty()).then_some(files)
}

fn is_only_choice(accepted: &Accepted, bump: &Bump, proof: &Proof) -> bool {
    let is_outranked = |name: &String| {
        *name == proof.file_name
            || bump
                .ecosystem
                .registry()
                .is_some_and(|it| it.always_prefers(&proof.file_name, name))
    };
    accepted.count() == accepted.names.len() && accepted.names.iter().all(is_outranked)
}

pub fn order(locked: &Locked, bump: &Bump) -> Result<Order> {
    Ok(Order {
        release: Release::new(locked.ecosystem, &locked.name, &locked.version)?,
        pinned: locked.hashes().into_iter().cloned().collect(),
        index: locked.indexes.first().cloned(),
        demands: locked.demands,
        platform: bump.platform.clone(),
        may_build: true,
    })
}

fn proof(bump: &Bump, archives: &Pair<Option<Fetched>>) -> Result<Proof> {
    let hashes = bump
        .published()
        .into_iter()
        .flatten()
        .flat_map(Locked::hashes);
    let kinds: BTreeSet<Algorithm> = hashes.map(|hash| hash.algorithm).collect();
    let new = archives.new.as_ref();
    Ok(Proof {
        digests: archives
            .as_ref()
            .map(|archive| digests(archive.as_ref(), &kinds))
            .transpose()?,
        file_name: new
            .and_then(|it| it.origin.file_name.clone())
            .unwrap_or_default(),
        offers: new.map(|it| it.origin.offers.clone()).unwrap_or_default(),
    })
}

fn digests(archive: Option<&Fetched>, kinds: &BTreeSet<Algorithm>) -> Result<Vec<Checksum>> {
    let Some(Fetched { path, hash, .. }) = archive else {
        return Ok(Vec::new());
    };
    let digest = |&kind: &Algorithm| match hash {
        Some(known) if known.algorithm == kind => Ok(known.clone()),
        _ => Checksum::of(kind, File::open(path)?),
    };
    kinds
        .iter()
        .map(digest)
        .collect::<std::io::Result<_>>()
        .map_err(|error| Error::about(path.display(), error))
}

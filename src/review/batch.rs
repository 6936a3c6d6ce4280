//! Reviews every bump of a lockfile change, a few at a time, keeping only a summary of each.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{BumpStatus, Opener, Review, Summary, Wanted};
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Release;

/// Enough to keep two cores and a network busy. Each holds one package in memory.
const AT_ONCE: usize = 4;
/// Bumps that share one npm process.
const BATCH: usize = 24;

pub struct Outcome {
    pub summary: Summary,
    pub review: Option<Review>,
}

/// Calls `done` with each bump's position and outcome, on several threads, until it returns false.
pub fn review_all(opener: &Opener, bumps: &[Bump], done: impl Fn(usize, Outcome) -> bool + Sync) {
    let batches: Vec<OnceLock<()>> = bumps.chunks(BATCH).map(|_| OnceLock::new()).collect();
    let prefetch = |batch: usize| {
        let wanted = bumps
            .iter()
            .skip(batch * BATCH)
            .take(BATCH)
            .filter(|bump| bump.is_reviewable());
        let locked = wanted.flat_map(Bump::published).flatten();
        let releases: Vec<Release> = locked
            .filter_map(|locked| Release::new(locked.ecosystem, &locked.name, &locked.version).ok())
            .collect();
        opener
            .fetcher
            .prefetch(&releases.iter().collect::<Vec<_>>());
    };
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(bump) = bumps.get(index) else { return };
            batches[index / BATCH].get_or_init(|| prefetch(index / BATCH));
            if !done(index, review(opener, bump)) {
                return next.store(bumps.len(), Ordering::Relaxed);
            }
        }
    };
    std::thread::scope(|scope| (0..AT_ONCE).for_each(|_| _ = scope.spawn(work)));
}

fn review(opener: &Opener, bump: &Bump) -> Outcome {
    let summary = Summary::before_fetching(bump);
    match bump
        .is_reviewable()
        .then(|| opener.open(&Wanted::Bump(Box::new(bump.clone()))))
    {
        None => Outcome {
            summary,
            review: None,
        },
        Some(Err(error)) => {
            let summary = Summary {
                status: BumpStatus::Failed,
                reason: Some(error.to_string()),
                is_complete: false,
                ..summary
            };
            Outcome {
                summary,
                review: None,
            }
        }
        Some(Ok(review)) => {
            let files = review.admitted(&Default::default());
            let mut summary = Summary {
                totals: Some(review.totals(&files, Default::default())),
                findings: review.findings().to_vec(),
                is_complete: review.incompleteness().is_none(),
                ..summary
            };
            for side in crate::base::side::Side::BOTH {
                if let Some((listed, opened)) = summary.identities[side]
                    .as_mut()
                    .zip(review.identities[side].as_ref())
                {
                    (listed.source, listed.is_yanked) = (opened.source.clone(), opened.is_yanked);
                }
            }
            Outcome {
                summary,
                review: Some(review),
            }
        }
    }
}

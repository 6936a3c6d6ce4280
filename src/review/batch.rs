//! Reviews every bump of a lockfile change, a few at a time, keeping only a summary of each.

use std::ops::ControlFlow;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Review;
use super::open::{Opener, Wanted};
use super::selection::{Choices, Selection};
use super::summary::{BumpStatus, Summary};
use super::vetting;
use crate::analysis::api::Api;
use crate::analysis::findings::lock::{self, Proof};
use crate::base::side::Side;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Release;

/// Enough to keep two cores and a network busy. Each holds one package in memory.
const AT_ONCE: usize = 4;
/// Bumps that share one npm process.
const BATCH: usize = 24;

pub struct ReviewedBump {
    pub summary: Summary,
    /// `None` unless it was compared.
    pub review: Option<Review>,
}

/// Hands each bump to `done` with its position, on several threads and in no set order.
/// After a break no further bump is begun.
pub fn review_each(
    opener: &Opener,
    bumps: &[Bump],
    done: impl Fn(usize, ReviewedBump) -> ControlFlow<()> + Sync,
) {
    let batches: Vec<(&[Bump], Once)> = bumps
        .chunks(BATCH)
        .map(|batch| (batch, Once::new()))
        .collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(bump) = bumps.get(index) else { break };
            let (batch, prefetched) = &batches[index / BATCH];
            prefetched.call_once(|| prefetch(opener, batch));
            if done(index, review(opener, bump)).is_break() {
                next.store(bumps.len(), Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(work);
        }
    });
}

fn prefetch(opener: &Opener, bumps: &[Bump]) {
    // A name that is no release gives its error when its bump is opened.
    let releases: Vec<Release> = bumps
        .iter()
        .filter(|bump| bump.is_reviewable())
        .flat_map(Bump::published)
        .flatten()
        .filter_map(|locked| Release::new(locked.ecosystem, &locked.name, &locked.version).ok())
        .collect();
    opener
        .fetcher
        .prefetch(&releases.iter().collect::<Vec<_>>());
}

fn review(opener: &Opener, bump: &Bump) -> ReviewedBump {
    let mut summary = Summary::before_fetching(bump);
    if !bump.is_reviewable() {
        return ReviewedBump {
            summary,
            review: None,
        };
    }
    let opened = opener.open(&Wanted::Bump(Box::new(bump.clone())));
    match &opened {
        Ok(review) => fill_in(&mut summary, review),
        Err(error) => {
            summary.status = BumpStatus::Failed;
            summary.reason = Some(error.to_string());
            summary.is_complete = false;
            summary.findings = vetting::findings(&opener.fetcher, bump, &Proof::default());
            summary.findings.push(lock::failure());
        }
    }
    ReviewedBump {
        summary,
        review: opened.ok(),
    }
}

/// Names and versions stay as the lockfile has them.
fn fill_in(summary: &mut Summary, review: &Review) {
    summary.totals = Some(Selection::complete(review, Choices::default()).totals);
    summary.findings = review.findings().to_vec();
    let used = review
        .api_if_used()
        .filter(|api| api.project_files > Some(0));
    summary.touching = used.and_then(Api::touching);
    summary.is_complete = review.incompleteness().is_none();
    for side in Side::BOTH {
        if let Some(listed) = &mut summary.identities[side]
            && let Some(opened) = &review.identities[side]
        {
            listed.source.clone_from(&opened.source);
            listed.is_yanked = opened.is_yanked;
        }
    }
}

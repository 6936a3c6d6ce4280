//! Reviews every bump of a lockfile change, a few at a time, keeping only a summary of each.

use std::cmp::Reverse;
use std::env;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once};
use std::thread;

use super::Review;
use super::ledger::Applicant;
use super::open::{Opener, Wanted};
use super::selection::{Choices, Selection};
use super::summary::{BumpStatus, Summary};
use super::vetting;
use crate::analysis::api::{self, Api};
use crate::analysis::entry::EntryCheck;
use crate::analysis::findings::lock::{self, Proof};
use crate::analysis::findings::vulnerabilities;
use crate::base::side::Side;
use crate::compare::{Lens, Presentation};
use crate::ecosystem;
use crate::ecosystem::lockfile::Bump;
use crate::ecosystem::registry::Release;
use crate::evidence::{Gathered, Releases};

/// Enough to keep two cores and a network busy. Each holds one package in memory.
const AT_ONCE: usize = 4;
/// Bumps that share one npm process, which takes a second to start. The first batches are small, so that there is
/// soon something to open.
const FIRST_BATCH: usize = 4;
const SECOND_BATCH: usize = 64;
const BATCH: usize = 192;

pub struct ReviewedBump {
    pub summary: Summary,
    /// `None` unless it was compared.
    pub review: Option<Review>,
}

/// Hands each bump to `done` with its position, on several threads. Direct dependencies are begun first.
/// After a break no further bump is begun.
pub fn review_each(
    opener: &Opener,
    bumps: &[Bump],
    done: impl Fn(usize, ReviewedBump) -> ControlFlow<()> + Sync,
) {
    let mut order: Vec<(usize, &Bump)> = bumps.iter().enumerate().collect();
    order.sort_by_key(|(_, bump)| Reverse((bump.is_reviewable(), bump.standing.importance())));
    let direct = order
        .iter()
        .take_while(|(_, bump)| bump.standing.is_direct == Some(true))
        .count();
    let (first, rest) = order.split_at(direct.min(FIRST_BATCH));
    let (second, rest) = rest.split_at(rest.len().min(SECOND_BATCH));
    let batches: Vec<_> = [first, second]
        .into_iter()
        .chain(rest.chunks(BATCH))
        .map(|batch| (batch, Once::new()))
        .collect();
    let queue: Vec<_> = batches
        .iter()
        .flat_map(|batch| batch.0.iter().map(move |bump| (bump, batch)))
        .collect();

    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(&(&(position, bump), (batch, prefetched))) =
            queue.get(next.fetch_add(1, Ordering::Relaxed))
        {
            // No other batch competes with the first.
            batches[0].1.call_once(|| prefetch(opener, first));
            prefetched.call_once(|| prefetch(opener, batch));
            if done(position, review(opener, bump)).is_break() {
                next.store(queue.len(), Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(work);
        }
        // Each batch is fetched while the one before it is read.
        for (batch, prefetched) in batches
            .iter()
            .take_while(|_| next.load(Ordering::Relaxed) < queue.len())
        {
            prefetched.call_once(|| prefetch(opener, batch));
        }
    });
}

fn prefetch(opener: &Opener, bumps: &[(usize, &Bump)]) {
    // A name that is no release gives its error when its bump is opened.
    let releases: Vec<Release> = bumps
        .iter()
        .map(|&(_, bump)| bump)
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
        summary.gathered = gather_unread(opener, bump);
        if let (Some(project), Some(language)) = (&opener.project, bump.ecosystem.language())
            && bump.is_gone()
        {
            summary.attend_removal(api::imports_of_removed(project, language, &bump.name));
        }
        summary.consult(&opener.ledger);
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
            summary.findings.push(lock::failure(Side::New, error));
            summary.gathered = gather_unread(opener, bump);
            summary
                .findings
                .extend(vulnerabilities::find(&summary.gathered));
            summary.entry = EntryCheck::of(bump, None);
            summary.findings.extend(summary.entry.findings.clone());
            summary
                .findings
                .sort_by_key(|finding| Reverse(finding.severity));
            summary.applicant =
                (!error.is_failed_hash).then(|| Applicant::of_entry(bump, &summary.entry));
            summary.attend_unread();
        }
    }
    summary.consult(&opener.ledger);
    ReviewedBump {
        summary,
        review: opened.ok(),
    }
}

/// A malicious release is soon withdrawn, so the one that cannot be fetched is looked up too. So is one that goes.
fn gather_unread(opener: &Opener, bump: &Bump) -> Gathered {
    let published = bump.published();
    if published.newest().is_none() || (bump.locked.new.is_some() && published.new.is_none()) {
        return Gathered::default();
    }
    let releases = Releases {
        ecosystem: bump.ecosystem,
        name: &bump.name,
        versions: published.map(|it| Some(it?.version.as_str())),
    };
    opener
        .evidence
        .gather(opener.evidence.checks(), &releases, None)
}

/// Names and versions stay as the lockfile has them.
fn fill_in(summary: &mut Summary, review: &Review) {
    summary.totals = Some(Selection::complete(review, Choices::default()).totals);
    summary.findings = review.findings().to_vec();
    summary.gathered = review.gathered().clone();
    summary.impact = review.impact().and_then(Api::summary);
    summary.capabilities = review.capabilities().iter().map(|it| it.kind).collect();
    summary.entry = review.entry.clone();
    match review.applicant() {
        Ok(applicant) if review.incompleteness().is_none() => {
            let is_one_archive = !applicant.subject.hashes.differs();
            summary.has_same_bytes = is_one_archive && review.vetting.accepts_the_same;
            summary.applicant = Some(applicant);
        }
        // Its finding says why it cannot be approved.
        Err(_) if review.vetting.has_failed_hash => {}
        unusable => {
            summary.is_complete = false;
            summary.reason = unusable.err().map(|error| error.message);
        }
    }
    if let Some(error) = &review.old_failure {
        summary.is_complete = false;
        summary.reason = Some(error.to_string());
    }
    for side in Side::BOTH {
        if let Some(listed) = &mut summary.identities[side]
            && let Some(opened) = &review.identities[side]
        {
            listed.source.clone_from(&opened.source);
            listed.is_yanked = opened.is_yanked;
            listed.publication.clone_from(&opened.publication);
        }
    }
    attend(summary, review);
    summary.take_remarks(review);
}

/// What needs no approval needs no attention either.
fn attend(summary: &mut Summary, review: &Review) {
    summary.attention = Some(if summary.needs_approval() {
        Arc::clone(review.attention())
    } else {
        Arc::default()
    });
    if !summary.needs_attention() {
        return;
    }
    let declared = &review.comparison.manifests.new.platforms;
    summary.is_for_other_platform = summary.platform.is_none()
        && ecosystem::is_for_other_system(summary.name(), declared, env::consts::OS);
    let every_aid = Choices {
        lens: Lens {
            presentation: Presentation::Readable,
            ..Lens::default()
        },
        is_folding: true,
        is_code_only: true,
        ..Choices::default()
    };
    let files = Selection::complete(review, every_aid).files;
    summary.lines_to_read = files.iter().map(|it| (it.id, it.lines_left())).collect();
}

impl Summary {
    /// As they are saved now.
    pub fn take_remarks(&mut self, review: &Review) {
        let mut unreviewed = self.lines_to_read.clone();
        match review.load_remarks() {
            Ok(remarks) => {
                unreviewed.retain(|(file, _)| !remarks.reviewed.contains(file));
                self.reviewed_files = remarks
                    .reviewed
                    .iter()
                    .filter(|&&file| !review.comparison[file].is_inner())
                    .count();
                self.notes = review.written_notes(&remarks);
            }
            Err(error) => self.remarks_error = Some(error),
        }
        self.lines_left = unreviewed.iter().map(|(_, lines)| lines).sum();
    }
}

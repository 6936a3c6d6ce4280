//! The packages of a lockfile change that need attention, in order, and the count of the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::attention::{AttentionReason, Sharing, Stake};
use super::summary::{BumpStatus, Summary};
use super::table::{RowOrder, TableRow};
use crate::analysis::findings::Severity;

/// Every front end lays out this one list. Packages are known by their positions among the summaries.
#[derive(Default)]
pub struct Queue {
    pub entries: Vec<QueueEntry>,
    /// They need an approval, and have no reason for attention.
    pub routine: Vec<usize>,
    /// Those that are still being read.
    pub waiting: usize,
    pub same_bytes: usize,
    pub removed: usize,
    /// The project's own packages, and those that are read as a part of another.
    pub own: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum QueueSection {
    At(Stake),
    OtherPlatforms,
}

/// One decision: a package, its platform variants, or the packages that share their only reason.
pub struct QueueEntry {
    pub section: QueueSection,
    pub members: Vec<usize>,
    /// `None` for a shared reason.
    pub row: Option<TableRow>,
    /// Never empty. A shared reason has one for each member.
    pub stops: Vec<Stop>,
}

/// One reason of one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    pub package: usize,
    pub reason: usize,
}

impl Queue {
    pub fn of(summaries: &[Summary]) -> Self {
        let mut queue = Queue::default();
        for (position, summary) in summaries.iter().enumerate() {
            match summary.attention.as_deref() {
                None => queue.waiting += 1,
                Some([_, ..]) => {}
                Some([]) if summary.needs_approval() => queue.routine.push(position),
                Some([]) if summary.status == BumpStatus::Removed => queue.removed += 1,
                Some([]) if summary.has_same_bytes => queue.same_bytes += 1,
                Some([]) => queue.own += 1,
            }
        }
        let mut shared: BTreeMap<_, Vec<QueueEntry>> = BTreeMap::new();
        for row in TableRow::all(summaries, RowOrder::Name, Summary::needs_attention) {
            let entry = QueueEntry::of(row, summaries);
            match shared_reason(&entry, summaries) {
                Some(key) => shared.entry((entry.section, key)).or_default().push(entry),
                None => queue.entries.push(entry),
            }
        }
        let groups = shared.into_values().filter_map(QueueEntry::joined);
        queue.entries.extend(groups);
        queue.entries.sort_by_cached_key(QueueEntry::rank);
        queue
    }

    /// Within each section. A report need not keep its rows in place.
    pub fn with_undecided_first(mut self, summaries: &[Summary]) -> Self {
        self.entries
            .sort_by_key(|entry| (entry.section, entry.is_approved(summaries)));
        self
    }

    /// The packages in all entries.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().flat_map(|it| &it.members).copied()
    }

    pub fn sections(&self) -> impl Iterator<Item = &[QueueEntry]> {
        self.entries
            .chunk_by(|one, other| one.section == other.section)
    }
}

impl QueueEntry {
    fn of(row: TableRow, summaries: &[Summary]) -> Self {
        let mut stops: Vec<Stop> = Vec::new();
        for &package in &row.members {
            let earlier = stops.len();
            for (reason, own) in summaries[package].reasons().iter().enumerate() {
                let repeats = |stop: &Stop| is_repetition(stop.of(summaries), own);
                if !stops[..earlier].iter().any(repeats) {
                    stops.push(Stop { package, reason });
                }
            }
        }
        // A package is filed under what is its own.
        stops.sort_by_key(|stop| {
            let reason = stop.of(summaries);
            (reason.sharing != Sharing::Own, reason.stake)
        });
        let members = || row.members.iter().map(|&member| &summaries[member]);
        let is_elsewhere = members().all(|it| it.is_for_other_platform) && !has_high_finding(&row);
        QueueEntry {
            section: match stops.first() {
                Some(first) if !is_elsewhere => QueueSection::At(first.of(summaries).stake),
                _ => QueueSection::OtherPlatforms,
            },
            members: row.members.clone(),
            row: Some(row),
            stops,
        }
    }

    fn joined(entries: Vec<QueueEntry>) -> Option<Self> {
        entries.into_iter().reduce(|mut all, next| {
            all.members.extend(next.members);
            all.stops.extend(next.stops);
            QueueEntry { row: None, ..all }
        })
    }

    /// Within a section: high findings, then runtime before development, then direct before indirect.
    fn rank(&self) -> impl Ord + use<> {
        let weight = |row: &TableRow| {
            let (is_direct, is_runtime) = row.summary.standing.importance();
            (has_high_finding(row), is_runtime, is_direct)
        };
        (self.section, Reverse(self.row.as_ref().map(weight)))
    }

    pub fn is_approved(&self, summaries: &[Summary]) -> bool {
        let mut members = self.members.iter();
        members.all(|&member| !summaries[member].awaits_decision())
    }

    /// After every reading aid, and without the files that are marked as reviewed.
    pub fn lines_left(&self, summaries: &[Summary]) -> usize {
        let members = self.members.iter();
        members.map(|&member| summaries[member].lines_left).sum()
    }
}

impl Stop {
    pub fn of(self, summaries: &[Summary]) -> &AttentionReason {
        &summaries[self.package].reasons()[self.reason]
    }
}

/// Platform variants have the same reasons over again. One with code of its own is always shown.
fn is_repetition(known: &AttentionReason, next: &AttentionReason) -> bool {
    let has_code = next.place.as_ref().is_some_and(|it| it.excerpt.is_some());
    !has_code && known.stake == next.stake && known.gist == next.gist
}

/// Accepted ones count too, so that an entry stays where it is when it is approved.
fn has_high_finding(row: &TableRow) -> bool {
    let mut findings = row.summary.findings.iter();
    findings.any(|finding| finding.severity == Severity::High)
}

/// What it has in common with others, if that is all it has.
fn shared_reason(entry: &QueueEntry, summaries: &[Summary]) -> Option<Vec<String>> {
    let key = |stop: &Stop| {
        let reason = stop.of(summaries);
        match &reason.sharing {
            Sharing::Own => None,
            Sharing::Alike => Some(reason.gist.clone()),
            Sharing::Floor(floor) => Some(floor.runtime.clone()),
        }
    };
    entry.stops.iter().map(key).collect()
}

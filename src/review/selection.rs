//! The part of a review that the reader asked for, as every front end shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::Review;
use super::ledger::Approved;
use super::totals::Totals;
use super::verdict::Verdict;
use crate::analysis::aside::{AsideLines, Reason, SetAside};
use crate::analysis::capabilities::Capability;
use crate::analysis::findings::{Finding, Severity};
use crate::analysis::repeats::{Pattern, Repeats};
use crate::analysis::scope::Scope;
use crate::base::path::EntryPath;
use crate::base::side::Pair;
use crate::code::Kind;
use crate::compare::{Fact, FileId, Filter, Lens, View};

/// What the reader asked to see. The default is every changed file, exactly and in full.
#[derive(Clone, Default)]
pub struct Choices {
    pub filter: Filter,
    pub lens: Lens,
    pub is_folding: bool,
    pub is_code_only: bool,
    /// Whether to set aside what the project does not reach.
    pub is_used_only: bool,
    /// The one file to show, if not all.
    pub only: Option<FileId>,
}

/// Making one may diff and read files. Asking one never does.
#[derive(Clone)]
pub struct Selection {
    pub choices: Choices,
    /// The changed files that the choices admit, in order of id, which is that of their paths.
    pub files: Vec<SelectedFile>,
    /// The other files that a finding keeps in view, in order of id. They count towards no total.
    pub flagged_elsewhere: Vec<SelectedFile>,
    pub totals: Totals,
    /// How many changed files the choices leave out.
    pub excluded: usize,
    /// Of all findings, since no choice hides one. `None` if they were not ready.
    pub verdict: Option<Verdict>,
    /// With those marked that the approval accepts. Empty while there is no verdict.
    pub findings: Vec<Finding>,
    pub approval: Option<Approved>,
    /// Those in the files that the choices admit. There are none before the findings are ready.
    pub capabilities: Vec<Capability>,
    /// What folding saves, or would if it were on. `None` if the repeats were not ready.
    pub savings: Option<Savings>,
    /// `None` unless something is to be set aside, and that is ready.
    pub set_aside: Option<AsideTotals>,
    /// What its repeats are sought in.
    pub scope: Scope,
}

#[derive(Clone, Debug)]
pub struct SelectedFile {
    pub id: FileId,
    /// Removed and added.
    pub lines: Pair<usize>,
    pub facts: Vec<Fact>,
    pub kind: Kind,
    pub view: Option<View>,
    /// Of its worst finding.
    pub severity: Option<Severity>,
    /// Whether a finding says more than that a harmless kind of file was not read.
    pub is_pinned: bool,
    /// How many of its lines are folded: none while folding is off.
    pub folded: usize,
    pub set_aside: usize,
    /// Set if all of it is set aside for what it is.
    pub aside_as: Option<Reason>,
    /// Whether nothing of it is left to read. A file with a finding never folds away.
    pub is_folded_away: bool,
}

#[derive(Clone, Debug, Default)]
pub struct AsideTotals {
    pub lines: BTreeMap<Reason, usize>,
    /// Those that are set aside whole.
    pub files: BTreeMap<Reason, usize>,
}

#[derive(Clone, Debug)]
pub struct Savings {
    /// The changed lines that are not set aside.
    pub lines: usize,
    /// Those of them that fold.
    pub folded: usize,
    /// The patterns that occur in the selection, as positions in `Repeats::patterns`.
    pub patterns: Vec<usize>,
}

impl Selection {
    /// Waits for the findings, the views and, if folding is on, for the repeats.
    pub fn complete(review: &Review, choices: Choices) -> Self {
        review.findings();
        review
            .comparison
            .make_views(&admitted(review, &choices), choices.lens.presentation);
        let scope = scope(review, &choices);
        review.set_aside(&scope);
        if choices.is_folding {
            review.repeats(&scope);
        }
        Self::within(scope, review, choices)
    }

    /// Goes by the findings, views and repeats that are ready, and waits for none.
    pub fn so_far(review: &Review, choices: Choices) -> Self {
        Self::within(scope(review, &choices), review, choices)
    }

    fn within(scope: Scope, review: &Review, choices: Choices) -> Self {
        // In this order, because repeats are only ever ready after the findings that they need.
        let repeats = review.ready_repeats(&scope);
        let aside = review.ready_set_aside(&scope);
        let findings = review.ready_findings();
        let approval = review.approval();
        let mut judged = findings.unwrap_or_default().to_vec();
        if let Some(approved) = &approval {
            approved.accept(&mut judged);
        }
        let describer = Describer {
            review,
            lens: choices.lens,
            folding: repeats.filter(|_| choices.is_folding),
            aside,
            pinned: findings
                .into_iter()
                .flatten()
                .filter(|finding| !finding.is_only_about_reading())
                .filter_map(|finding| finding.path.as_ref())
                .collect(),
            severities: worst_by_path(findings.unwrap_or_default()),
        };
        let admitted = admitted(review, &choices);
        let files = describer.describe_all(&admitted);
        let totals: Totals = files.iter().map(SelectedFile::totals).sum();
        let set_aside = aside.map(|aside| AsideTotals::new(aside, &admitted));
        let aside_lines = set_aside.as_ref().map_or(0, AsideTotals::count);
        Selection {
            flagged_elsewhere: describer.describe_all(&describer.flagged_outside(&admitted)),
            files,
            totals,
            excluded: scope.hidden.len(),
            verdict: findings.map(|_| Verdict::of(&judged)),
            findings: judged,
            approval,
            capabilities: capabilities(review, &choices),
            savings: repeats
                .map(|repeats| Savings::new(repeats, &admitted, totals.lines.sum() - aside_lines)),
            set_aside,
            scope,
            choices,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().map(|file| file.id)
    }

    /// Where a file is in `files`.
    pub fn position(&self, id: FileId) -> Option<usize> {
        position(&self.files, id)
    }

    /// From `files` or `flagged_elsewhere`.
    pub fn file(&self, id: FileId) -> Option<&SelectedFile> {
        match self.position(id) {
            Some(position) => self.files.get(position),
            None => self
                .flagged_elsewhere
                .get(position(&self.flagged_elsewhere, id)?),
        }
    }

    /// The savings, if folding is on.
    pub fn folding(&self) -> Option<&Savings> {
        self.savings.as_ref().filter(|_| self.choices.is_folding)
    }

    pub fn aside_lines<'a>(&self, review: &'a Review, id: FileId) -> Option<&'a AsideLines> {
        self.set_aside.as_ref()?;
        review.ready_set_aside(&self.scope)?.of(id)
    }

    /// The repeats to fold by: none if folding is off, or if they were not ready.
    pub fn repeats<'a>(&self, review: &'a Review) -> Option<&'a Repeats> {
        self.folding()?;
        review.ready_repeats(&self.scope)
    }
}

impl AsideTotals {
    fn new(aside: &SetAside, files: &[FileId]) -> Self {
        let mut totals = AsideTotals::default();
        for file in files.iter().filter_map(|&file| aside.of(file)) {
            for (&reason, count) in &file.counts {
                *totals.lines.entry(reason).or_default() += count;
            }
            if let Some(reason) = file.whole {
                totals.lines.entry(reason).or_default();
                *totals.files.entry(reason).or_default() += 1;
            }
        }
        totals
    }

    pub fn count(&self) -> usize {
        self.lines.values().sum()
    }
}

impl SelectedFile {
    pub fn lines_left(&self) -> usize {
        self.lines
            .sum()
            .saturating_sub(self.folded + self.set_aside)
    }

    pub fn totals(&self) -> Totals {
        Totals {
            files: 1,
            lines: self.lines,
        }
    }
}

impl Savings {
    /// `files` are in order.
    fn new(repeats: &Repeats, files: &[FileId], lines: usize) -> Self {
        let occurs = |pattern: &Pattern| {
            let mut occurrences = pattern.occurrences.iter();
            occurrences.any(|occurrence| files.binary_search(&occurrence.place.file).is_ok())
        };
        Savings {
            lines,
            folded: files.iter().map(|&file| repeats.folded_in(file)).sum(),
            patterns: (0..repeats.patterns.len())
                .filter(|&index| occurs(&repeats.patterns[index]))
                .collect(),
        }
    }

    /// The lines that are left to read.
    pub fn remaining(&self) -> usize {
        self.lines.saturating_sub(self.folded)
    }

    /// Rounded down.
    pub fn percent(&self) -> usize {
        self.folded * 100 / self.lines.max(1)
    }
}

/// All that goes into the description of a file.
struct Describer<'a> {
    review: &'a Review,
    lens: Lens,
    folding: Option<&'a Repeats>,
    aside: Option<&'a SetAside>,
    severities: BTreeMap<&'a EntryPath, Severity>,
    /// The files whose findings keep them in view.
    pinned: BTreeSet<&'a EntryPath>,
}

impl Describer<'_> {
    fn describe_all(&self, files: &[FileId]) -> Vec<SelectedFile> {
        // One file can take far longer to diff than the rest, so the pieces of work are small.
        let files = files.par_iter().with_max_len(16);
        files.map(|&id| self.describe(id)).collect()
    }

    fn describe(&self, id: FileId) -> SelectedFile {
        let file = self
            .review
            .comparison
            .shown_so_far(id, self.lens.presentation);
        let severity = self.severities.get(file.path()).copied();
        let folds = self.folding.and_then(|repeats| repeats.of(id));
        let aside = self.aside.and_then(|aside| aside.of(id));
        let mut described = SelectedFile {
            id,
            lines: file.counts(self.lens.whitespace),
            facts: file.facts(self.lens.whitespace),
            view: file.view(),
            kind: file.kind(),
            severity,
            is_pinned: self.pinned.contains(file.path()),
            folded: folds.map_or(0, |folds| folds.count),
            set_aside: aside.map_or(0, AsideLines::count),
            aside_as: aside.and_then(|aside| aside.whole),
            is_folded_away: false,
        };
        described.is_folded_away = if described.aside_as.is_some() {
            !self.pinned.contains(file.path()) && !described.facts.iter().any(Fact::needs_saying)
        } else {
            // A change of mode or encoding is never left out.
            let is_covered = described.folded + described.set_aside == described.lines.sum()
                && described.facts.iter().all(Fact::is_about_display);
            (folds.is_some() || aside.is_some()) && !described.is_pinned && is_covered
        };
        described
    }

    /// `admitted` is in order, and so is the result.
    fn flagged_outside(&self, admitted: &[FileId]) -> Vec<FileId> {
        let mut flagged: Vec<FileId> = self
            .pinned
            .iter()
            .filter_map(|path| self.review.comparison.find(path))
            .filter(|id| admitted.binary_search(id).is_err())
            .collect();
        flagged.sort();
        flagged
    }
}

/// A file that did not change can have some too, if it is newly imported.
fn capabilities(review: &Review, choices: &Choices) -> Vec<Capability> {
    let is_admitted = |found: &&Capability| {
        let file = found.place.file;
        choices.only.map_or_else(
            || choices.filter.admits(&review.comparison[file]),
            |only| only == file,
        )
    };
    let all = review.ready_capabilities().unwrap_or_default();
    all.iter().filter(is_admitted).cloned().collect()
}

fn admitted(review: &Review, choices: &Choices) -> Vec<FileId> {
    review
        .comparison
        .changed()
        .filter(|(id, file)| {
            choices
                .only
                .map_or(file.is_listed_in(choices.lens.presentation), |only| {
                    only == *id
                })
        })
        .filter(|(_, file)| choices.filter.admits(file))
        .map(|(id, _)| id)
        .collect()
}

fn scope(review: &Review, choices: &Choices) -> Scope {
    let admitted = admitted(review, choices);
    let listed = review
        .comparison
        .changed()
        .filter(|(_, file)| file.is_listed_in(choices.lens.presentation));
    let changed = listed.map(|(id, _)| id);
    Scope {
        lens: choices.lens,
        is_code_only: choices.is_code_only,
        is_used_only: choices.is_used_only && review.comparison.project.is_some(),
        hidden: Arc::new(
            changed
                .filter(|id| admitted.binary_search(id).is_err())
                .collect(),
        ),
    }
}

fn worst_by_path(findings: &[Finding]) -> BTreeMap<&EntryPath, Severity> {
    let mut severities = BTreeMap::new();
    for finding in findings {
        if let Some(path) = &finding.path {
            let worst = severities.entry(path).or_insert(finding.severity);
            *worst = finding.severity.max(*worst);
        }
    }
    severities
}

fn position(files: &[SelectedFile], id: FileId) -> Option<usize> {
    files.binary_search_by_key(&id, |file| file.id).ok()
}

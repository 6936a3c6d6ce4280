//! One upgrade as it is to be printed, and the sentences that the formats share.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use super::options::{Detail, Format, PrintOptions};
use crate::analysis::api::{Api, ApiChange, Impact};
use crate::analysis::aside::AsideLines;
use crate::analysis::findings;
use crate::analysis::repeats::{Folds, Pattern};
use crate::analysis::used::Used;
use crate::base::error::Result;
use crate::base::side::Side;
use crate::base::text::counted;
use crate::compare::{FileChange, Place, Status};
use crate::review::{ApprovalScope, Choices, Remarks, Review, SelectedFile, Selection, Verdict};
use crate::view::labels;

/// How many places of one capability a text lists. JSON has them all.
pub(super) const MOST_PLACES: usize = 8;

pub struct Report<'a> {
    pub review: &'a Review,
    pub options: &'a PrintOptions,
    pub selection: Selection,
    remarks: OnceLock<Result<Remarks>>,
}

impl<'a> Report<'a> {
    /// `only` is the path of the one file to print, as it was typed.
    pub fn new(review: &'a Review, options: &'a PrintOptions, only: Option<&str>) -> Result<Self> {
        let choices = Choices {
            only: only
                .map(|path| review.comparison.locate(path))
                .transpose()?,
            ..options.choices.clone()
        };
        Ok(Report {
            review,
            options,
            selection: Selection::complete(review, choices),
            remarks: OnceLock::new(),
        })
    }

    /// The line that `--file` names.
    pub(super) fn start(&self) -> Option<Place> {
        Some(Place {
            file: self.selection.choices.only?,
            side: Side::New,
            line: self.options.line?,
        })
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.selection.findings)
    }

    /// Why it does not get through the gate, a line for each reason.
    pub fn objections(&self) -> Vec<String> {
        let requirements = self.options.requirements;
        let mut lines = Vec::new();
        let lacks_approval = |scope| match scope {
            ApprovalScope::All => self.selection.approval.is_none(),
            ApprovalScope::Attention => self.review.awaits_decision(&self.selection.findings),
        };
        if requirements.approval.is_some_and(lacks_approval) {
            lines.push(
                labels::not_settled(
                    self.selection.approval.as_ref(),
                    self.review.stale_approval(),
                )
                .to_owned(),
            );
        }
        let groups = findings::groups(&self.selection.findings);
        let failing = groups.filter(|group| {
            requirements
                .fail_on
                .is_some_and(|least| Verdict::of(*group).reaches(least))
        });
        lines.extend(failing.map(|group| labels::finding(group).text().to_owned()));
        lines
            .iter()
            .map(|line| format!("{}: {line}", self.review.title()))
            .collect()
    }

    /// Loaded on first use, since not every format has them.
    pub(super) fn remarks(&self) -> &Remarks {
        static NONE: LazyLock<Remarks> = LazyLock::new(Remarks::default);
        self.remarks
            .get_or_init(|| self.review.load_remarks())
            .as_ref()
            .unwrap_or(&NONE)
    }

    pub(super) fn remarks_error(&self) -> Option<String> {
        Some(format!(
            "Marks and notes are missing: {}",
            self.remarks.get()?.as_ref().err()?.message
        ))
    }

    /// What the format has no place for.
    pub fn asides(&self) -> Vec<String> {
        let mut asides = Vec::from_iter(
            self.remarks_error()
                .filter(|_| self.options.format == Format::Json),
        );
        if self.options.format != Format::Patch && self.options.detail != Detail::Names {
            return asides;
        }
        asides.extend(self.verdict().banner().map(str::to_owned));
        for group in findings::groups(&self.selection.findings) {
            if Verdict::of(group).banner().is_some() {
                asides.push(labels::finding(group).text().to_owned());
            }
        }
        asides.extend(self.unshown_facts());
        let root_change = self.review.comparison.root_change();
        asides.extend(
            self.nothing_to_show()
                .or(root_change.map(|change| change.to_string())),
        );
        asides.extend(self.left_out());
        asides
    }

    /// One line for each, or for all the files that share it.
    fn unshown_facts(&self) -> Vec<String> {
        const MOST_ALONE: usize = 3;
        let mut holders: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for file in &self.selection.files {
            for fact in file.facts.iter().filter(|fact| fact.needs_saying()) {
                holders
                    .entry(fact.to_string())
                    .or_default()
                    .push(self.change(file).path().to_string());
            }
        }
        let line = |(fact, paths): (String, Vec<String>)| {
            if paths.len() > MOST_ALONE {
                format!(
                    "{} and {}: {fact}",
                    paths[0],
                    counted(paths.len() - 1, "more file")
                )
            } else {
                format!("{}: {fact}", paths.join(", "))
            }
        };
        holders.into_iter().map(line).collect()
    }

    pub(super) fn change(&self, file: &SelectedFile) -> &'a FileChange {
        &self.review.comparison[file.id]
    }

    /// What has the lines to print: the file itself, or its view.
    pub(super) fn shown(&self, file: &SelectedFile) -> &'a FileChange {
        let presentation = self.options.choices.lens.presentation;
        self.review.comparison.shown(file.id, presentation).file()
    }

    pub(super) fn folds(&self, file: &SelectedFile) -> Option<&'a Folds> {
        self.selection.repeats(self.review)?.of(file.id)
    }

    pub(super) fn aside(&self, file: &SelectedFile) -> Option<&'a AsideLines> {
        self.selection.aside_lines(self.review, file.id)
    }

    /// All of it if it was asked for. Else only if it breaks the project or may, as under `--lock`.
    pub(super) fn api(&self) -> Option<&'a Api> {
        let is_notable = |api: &&Api| {
            api.impact >= Some(Impact::Unknown)
                || api.changes.iter().any(ApiChange::touches_project)
        };
        self.options
            .has_api
            .then(|| self.review.api())
            .or_else(|| self.review.impact().filter(is_notable))
    }

    pub(super) fn api_changes(&self, api: &'a Api) -> impl Iterator<Item = &'a ApiChange> {
        let all = api.changes.iter();
        all.filter(|change| self.options.has_api || change.touches_project())
    }

    /// Only if it was asked for.
    pub(super) fn used(&self) -> Option<&'a Used> {
        self.selection
            .scope
            .is_used_only
            .then(|| self.review.used())?
    }

    /// Those that fold something in the files that are printed.
    pub(super) fn patterns(&self) -> Vec<&'a Pattern> {
        match (
            self.selection.repeats(self.review),
            self.selection.folding(),
        ) {
            (Some(repeats), Some(savings)) => savings
                .patterns
                .iter()
                .map(|&index| &repeats.patterns[index])
                .collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn unsearched(&self) -> Vec<String> {
        self.selection
            .repeats(self.review)
            .map(labels::unsearched)
            .unwrap_or_default()
    }

    pub(super) fn left_out(&self) -> Option<String> {
        let flags = match self.selection.choices.only {
            Some(_) => "--file",
            None => "--include or --exclude",
        };
        let excluded = self.selection.excluded;
        (excluded > 0).then(|| format!("{} left out by {flags}", counted(excluded, "changed file")))
    }

    /// Says that a raw list has no rows for the members of inner archives.
    pub(super) fn unlisted_members(&self) -> Option<String> {
        let presentation = self.options.choices.lens.presentation;
        let changed = self.review.comparison.changed();
        let count = changed
            .filter(|(_, file)| !file.is_listed_in(presentation))
            .count();
        (count > 0).then(|| {
            format!(
                "{} inside archives, which --readable lists",
                counted(count, "changed file")
            )
        })
    }

    /// What stands in place of the list of files, if nothing that was asked for has changed.
    pub(super) fn nothing_to_show(&self) -> Option<String> {
        let comparison = &self.review.comparison;
        if let Some(only) = self.selection.choices.only
            && comparison[only].status == Status::Unchanged
        {
            return Some(format!("{} is unchanged", comparison[only].path()));
        }
        (comparison.changed_count() == 0).then(|| match comparison.root_change() {
            Some(change) => format!("{change}; the files in it are the same"),
            None => labels::identical(comparison),
        })
    }
}

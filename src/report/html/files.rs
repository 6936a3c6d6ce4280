//! Each file's part of the page, and which files there is room to give hunks.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;

use super::addresses::Addresses;
use super::hunks::{self, FileRows, PaintedHunks};
use super::lines::LineRemark;
use super::markup::{Marked, THEME, discreet};
use super::thinning::{Thinned, Thinning, Thinnings};
use crate::compare::{FileId, Status};
use crate::report::stop::Stop;
use crate::report::upgrade::Report;
use crate::review::SelectedFile;
use crate::view::{Annotations, Pairing, Role, Strip, labels};

pub struct FilePart {
    pub file: FileId,
    pub id: String,
    /// False for one that is here only for its finding.
    pub is_listed: bool,
    pub status: Marked,
    pub title: Marked,
    pub counts: Marked,
    pub signs: Marked,
    /// The thinnings that leave nothing of it to read.
    pub hidden_by: Thinnings,
    pub remarks: Vec<LineRemark>,
    pub hunks: Option<PaintedHunks>,
    /// Whether its hunks are left out for want of room.
    pub is_cut: bool,
}

pub struct FileWriter<'a> {
    pub report: &'a Report<'a>,
    pub thinned: &'a Thinned,
    pub addresses: &'a Addresses,
}

impl FileWriter<'_> {
    /// `room` is for the hunks of all of them.
    pub fn parts(&self, files: &[&SelectedFile], room: usize) -> Result<Vec<FilePart>, Stop> {
        let fitting = self.fitting(files, room)?;
        let part = |file: &&SelectedFile| {
            let rows = if fitting.contains(&file.id) {
                FileRows::load(self.report, file.id, Pairing::LinesAndLongWords)?
            } else {
                None
            };
            let Some(rows) = rows else {
                let is_cut = self.report.options.detail.has_hunks_on_page()
                    && self.has_rows(file)
                    && !fitting.contains(&file.id);
                return Ok(self.heading(
                    file,
                    &hunks::annotations(self.report, file.id).within(None),
                    is_cut,
                ));
            };
            let mut part = self.heading(file, &rows.annotations, false);
            part.hunks = Some(rows.paint(&part.id, self.thinned, &THEME)?);
            Ok(part)
        };
        files.par_iter().with_max_len(1).map(part).collect()
    }

    /// Files that need attention come first, then those with findings, and source before the other kinds.
    fn fitting(&self, files: &[&SelectedFile], mut room: usize) -> Result<HashSet<FileId>, Stop> {
        if room == 0 || !self.report.options.detail.has_hunks_on_page() {
            return Ok(HashSet::new());
        }
        let weigh = |file: &SelectedFile| -> Result<usize, Stop> {
            let rows = FileRows::load(self.report, file.id, Pairing::None)?;
            Ok(rows.map_or(0, |rows| rows.weight()))
        };
        let wanted = files.par_iter().filter(|file| {
            self.has_rows(file)
                || self.has_notes(file.id)
                || self.is_unchanged(file.id)
                || self.report.start().is_some()
        });
        let weighed = wanted.map(|file| Ok((file, weigh(file)?)));
        let mut weighed: Vec<_> = weighed.collect::<Result<_, Stop>>()?;
        let reasons = self.report.review.attention().iter();
        let pointed_to: HashSet<FileId> = reasons
            .filter_map(|reason| Some(reason.place.as_ref()?.point.place.file))
            .collect();
        weighed.sort_by_key(|(file, _)| {
            let urgency = (pointed_to.contains(&file.id), file.severity);
            (Reverse(urgency), file.kind, file.id)
        });
        let mut fitting = HashSet::new();
        for (file, weight) in weighed {
            if let Some(left) = room.checked_sub(weight) {
                room = left;
                fitting.insert(file.id);
            }
        }
        Ok(fitting)
    }

    fn has_rows(&self, file: &SelectedFile) -> bool {
        file.lines.sum() > 0 && self.report.selection.position(file.id).is_some()
    }

    fn has_notes(&self, file: FileId) -> bool {
        self.report
            .remarks()
            .notes
            .keys()
            .any(|site| site.file() == Some(file))
    }

    fn is_unchanged(&self, file: FileId) -> bool {
        self.report.review.comparison[file].status == Status::Unchanged
    }

    /// All but the hunks.
    fn heading(&self, file: &SelectedFile, annotations: &Annotations, is_cut: bool) -> FilePart {
        let change = self.report.change(file);
        let is_listed = self.report.selection.position(file.id).is_some();
        let fact =
            |text: &str| LineRemark::new("fact", vec![discreet(&Strip::of(text, Role::Text))]);
        let mut remarks: Vec<LineRemark> = file
            .facts
            .iter()
            .map(|one| fact(&one.to_string()))
            .collect();
        remarks.extend(annotations.on_file.iter().map(LineRemark::of));
        match change.status {
            _ if is_cut => remarks.push(fact("its hunks are left out, because the page is full")),
            Status::Unchanged => remarks.push(fact("this file is unchanged")),
            _ if !is_listed => remarks.push(fact("left out by a filter, and here for its finding")),
            Status::Renamed if file.facts.is_empty() && file.lines.sum() == 0 => {
                remarks.push(fact("only moved; its content is the same"));
            }
            _ => {}
        }
        let is_away = |thinning: Thinning| {
            self.thinned
                .by(thinning)
                .file(file.id)
                .is_some_and(|file| file.is_folded_away)
        };
        FilePart {
            file: file.id,
            id: self.addresses.of_file(file.id).unwrap_or_default(),
            is_listed,
            status: Marked(labels::status_letter(change.status)),
            title: Marked::of(&change.title(), Role::Text),
            counts: Marked(labels::counts(file.lines, '−')),
            signs: Marked(self.signs(file)),
            hidden_by: Thinnings::such_that(|thinning| {
                is_away(thinning) && !self.has_notes(file.id)
            }),
            remarks,
            hunks: None,
            is_cut,
        }
    }

    fn signs(&self, file: &SelectedFile) -> Strip {
        let mut signs = labels::view(file.view);
        if let Some(severity) = file.severity {
            signs.push(&format!(" ! {severity}"), severity);
        }
        if self.report.change(file).is_entry_point() {
            signs.push(" ▶ entry point", Role::Accent);
        }
        if self.report.remarks().reviewed.contains(&file.id) {
            signs.push(" ✓ reviewed", Role::Added);
        }
        signs
    }
}

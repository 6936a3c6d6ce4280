//! Chooses the rows of one file, and which of them each thinning keeps.

use std::collections::{BTreeSet, HashSet};
use std::io;

use super::height::Height;
use super::lines::{HunkWriter, Omission, main_line};
use super::markup::{Markup, discreet_finding};
use super::thinning::{Thinned, Thinning};
use crate::analysis::aside::AsideLines;
use crate::analysis::repeats::Folds;
use crate::base::error::Result;
use crate::base::side::SideLine;
use crate::compare::{FileId, FilePoint};
use crate::report::upgrade::Report;
use crate::view::{
    self, Annotations, CodeRow, Document, Layout, Medium, Overflow, Painter, Pairing, Row, RowPlan,
    Theme,
};

/// About what the markup of a line takes.
const ROW_MARKUP_BYTES: usize = 100;

const START_CONTEXT: u32 = 10;

/// A file's rows, before they are coloured.
pub struct FileRows<'a> {
    report: &'a Report<'a>,
    file: FileId,
    document: Document,
    pub annotations: Annotations,
    rows: Vec<Row>,
}

pub struct PaintedHunks {
    pub markup: Markup,
    pub height: Height,
    /// Those that have an id.
    pub lines: BTreeSet<SideLine>,
}

impl<'a> FileRows<'a> {
    /// `None` for a file that is not text.
    pub fn load(report: &'a Report<'a>, file: FileId, pairing: Pairing) -> Result<Option<Self>> {
        let lens = report.options.choices.lens;
        let shown = report.review.comparison.shown(file, lens.presentation);
        let Some(document) = Document::load(&shown, lens.whitespace, pairing)? else {
            return Ok(None);
        };
        let annotations = annotations(report, file).within(Some(&document));
        let mut loaded = FileRows {
            report,
            file,
            document,
            annotations,
            rows: Vec::new(),
        };
        loaded.rows = loaded.plan(None, None);
        Ok(Some(loaded))
    }

    /// About how many bytes of the page it takes.
    pub fn weight(&self) -> usize {
        let bytes = |row: &CodeRow| {
            self.document
                .line(row.main_side(), row.at[row.main_side()])
                .len()
                + ROW_MARKUP_BYTES
        };
        self.rows.iter().filter_map(Row::code).map(bytes).sum()
    }

    /// The line that the page opens at, if it is in this file.
    fn start(&self) -> Option<SideLine> {
        let place = self.report.start().filter(|it| it.file == self.file)?;
        let presentation = self.report.options.choices.lens.presentation;
        let origins = self
            .report
            .review
            .comparison
            .shown(self.file, presentation)
            .origins();
        Some(origins.in_view(FilePoint { place, byte: 0 }.in_file()).line)
    }

    /// An annotated line is never left out.
    fn plan(&self, folds: Option<&Folds>, aside: Option<&AsideLines>) -> Vec<Row> {
        let opened: Vec<_> = self
            .annotations
            .on_lines
            .keys()
            .map(|&line| view::around(line, 0))
            .chain(self.start().map(|line| view::around(line, START_CONTEXT)))
            .collect();
        let plan = RowPlan {
            medium: Medium::Page,
            layout: Layout::Unified,
            context: self.report.options.context,
            folds,
            aside,
            opened: &opened,
        };
        plan.rows(&self.document)
    }

    fn omission(&self, thinned: &Thinned, thinning: Thinning) -> Omission<'a> {
        let selection = thinned.by(thinning);
        let review = self.report.review;
        let folds = selection
            .repeats(review)
            .and_then(|repeats| repeats.of(self.file))
            .filter(|folds| folds.count > 0);
        let aside = selection.aside_lines(review, self.file);
        let kept = (folds.is_some() || aside.is_some()).then(|| {
            self.plan(folds, aside)
                .iter()
                .filter_map(Row::code)
                .flat_map(CodeRow::lines)
                .collect()
        });
        Omission { folds, aside, kept }
    }

    /// `id` is the file's.
    pub fn paint(&self, id: &str, thinned: &Thinned, theme: &Theme) -> io::Result<PaintedHunks> {
        let rows = view::split_long_lines(self.rows.clone(), &self.document, &HashSet::new());
        self.document
            .highlights
            .colour(&view::lines_to_colour(self.rows.iter()));
        let omissions = Thinning::ALL.map(|thinning| self.omission(thinned, thinning));
        let writer = HunkWriter {
            comparison: &self.report.review.comparison,
            annotations: &self.annotations.on_lines,
            id,
            painter: Painter {
                document: &self.document,
                theme,
                layout: Layout::Unified,
                width: 0,
                overflow: Overflow::Whole,
                tab_width: 0,
                has_numbers: false,
                minus: "",
                folds: omissions[Thinning::Folding as usize].folds,
                is_folding: false,
                query: None,
                current_match: None,
            },
            omissions: &omissions,
        };
        let (markup, height) = writer.write(&rows)?;
        Ok(PaintedHunks {
            markup,
            height,
            lines: rows.iter().filter_map(Row::code).map(main_line).collect(),
        })
    }
}

pub fn annotations(report: &Report<'_>, file: FileId) -> Annotations {
    let review = report.review;
    let shown = review
        .comparison
        .shown(file, report.options.choices.lens.presentation);
    let path = review.comparison[file].path();
    let own = report
        .selection
        .findings
        .iter()
        .filter(|finding| finding.path.as_ref() == Some(path));
    Annotations::of(
        review,
        file,
        &shown.origins(),
        &Vec::from_iter(own.map(discreet_finding)),
        report.remarks(),
    )
}

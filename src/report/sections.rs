//! Each file's heading, facts and hunks, in plain output.

use std::io::Write;

use rayon::prelude::*;

use super::batches;
use super::options::Detail;
use super::stop::Stop;
use super::upgrade::Report;
use crate::base::error::Result;
use crate::review::SelectedFile;
use crate::view::{
    self, Document, Layout, Medium, Overflow, Painter, Pairing, Role, Row, RowPlan, Strip, labels,
};

/// Rows that are painted as one piece of work, so that a long file uses every core.
const PIECE_ROWS: usize = 200;
/// Pieces that are painted before any is written. Colours are slow, so there a pager waits only for two at first.
const MOST_PIECES: usize = 256;

struct PrintedFile<'a> {
    file: &'a SelectedFile,
    /// Empty if the list of files says all that there is to say.
    heading: Vec<Strip>,
    hunks: Option<PrintedHunks>,
}

struct PrintedHunks {
    document: Document,
    rows: Vec<Row>,
}

/// A part of a file's text that can be painted by itself.
enum Piece<'a> {
    Heading(&'a [Strip]),
    Rows {
        file: &'a SelectedFile,
        document: &'a Document,
        rows: &'a [Row],
    },
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let mut at_once = if report.options.theme.has_syntax_colours() {
        2
    } else {
        MOST_PIECES
    };
    for batch in batches::prepared(report, |file| prepare(report, file)) {
        let files = batch?;
        let pieces = pieces(&files);
        let mut rest = &pieces[..];
        while !rest.is_empty() {
            let (now, later) = rest.split_at(at_once.min(rest.len()));
            let painted: Vec<String> = now
                .par_iter()
                .with_max_len(1)
                .map(|piece| paint(report, piece))
                .collect();
            for text in painted {
                out.write_all(text.as_bytes())?;
            }
            out.flush()?;
            rest = later;
            at_once = (at_once * 2).min(MOST_PIECES);
        }
    }
    Ok(())
}

fn prepare<'a>(report: &Report<'_>, file: &'a SelectedFile) -> Result<PrintedFile<'a>> {
    let mut printed = PrintedFile {
        file,
        heading: Vec::new(),
        hunks: None,
    };
    let shows_hunks = report.options.detail == Detail::Hunks;
    if file.is_folded_away || (!shows_hunks && file.facts.is_empty()) {
        return Ok(printed);
    }
    printed.heading = heading(report, file);
    if shows_hunks && file.lines.sum() > 0 {
        printed.hunks = hunks(report, file)?;
    }
    Ok(printed)
}

fn heading(report: &Report<'_>, file: &SelectedFile) -> Vec<Strip> {
    let change = report.change(file);
    let title = Strip::of(&change.title(), Role::Strong)
        .and(" ", Role::Text)
        .and(change.status.label(), change.status)
        .then(&labels::view(file.view));
    let mut lines = vec![Strip::default(), title];
    lines.extend(
        file.facts
            .iter()
            .map(|fact| Strip::of(&fact.to_string(), Role::Changed)),
    );
    lines
}

fn hunks(report: &Report<'_>, file: &SelectedFile) -> Result<Option<PrintedHunks>> {
    let options = report.options;
    // Pairing takes time, and only columns, folds and coloured words show it.
    let shows_pairs = options.layout == Layout::Split
        || options.choices.is_folding
        || options.choices.is_code_only
        || options.choices.is_used_only
        || !options.theme.is_plain();
    let pairing = if shows_pairs {
        Pairing::Lines
    } else {
        Pairing::None
    };
    let Some(document) =
        Document::load(report.shown(file), options.choices.lens.whitespace, pairing)?
    else {
        return Ok(None);
    };
    let outline = RowPlan {
        medium: Medium::Page,
        layout: options.layout,
        context: options.context,
        folds: report.folds(file),
        aside: report.aside(file),
        opened: &[],
    };
    Ok(Some(PrintedHunks {
        rows: outline.rows(&document),
        document,
    }))
}

fn pieces<'a>(files: &'a [PrintedFile<'_>]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for PrintedFile {
        file,
        heading,
        hunks,
    } in files
    {
        pieces.push(Piece::Heading(heading));
        if let Some(PrintedHunks { document, rows }) = hunks {
            pieces.extend(rows.chunks(PIECE_ROWS).map(|rows| Piece::Rows {
                file,
                document,
                rows,
            }));
        }
    }
    pieces
}

fn paint(report: &Report<'_>, piece: &Piece<'_>) -> String {
    let theme = &report.options.theme;
    let mut text = String::new();
    match *piece {
        Piece::Heading(lines) => {
            for line in lines {
                line.write_line(theme, &mut text);
            }
        }
        Piece::Rows {
            file,
            document,
            rows,
        } => {
            if theme.has_syntax_colours() {
                document
                    .highlights
                    .colour(&view::lines_to_colour(rows.iter()));
            }
            let painter = painter(report, file, document);
            for row in rows {
                paint_row(report, &painter, row, &mut text);
            }
        }
    }
    text
}

fn painter<'a>(report: &Report<'a>, file: &SelectedFile, document: &'a Document) -> Painter<'a> {
    let options = report.options;
    let is_split = options.layout == Layout::Split;
    Painter {
        document,
        theme: &options.theme,
        layout: options.layout,
        width: options.width,
        overflow: if is_split {
            Overflow::Wrap
        } else {
            Overflow::Whole
        },
        tab_width: options.tab_width,
        has_numbers: options.has_numbers || is_split,
        folds: report.folds(file),
        is_folding: options.choices.is_folding,
        query: None,
        current_match: None,
        minus: "-",
    }
}

fn paint_row(report: &Report<'_>, painter: &Painter<'_>, row: &Row, text: &mut String) {
    let theme = &report.options.theme;
    match row {
        Row::Code(code) => painter.write(code, text),
        Row::Header(header) => header.strip().write_line(theme, text),
        // The headers' numbers account for the unchanged lines.
        Row::Gap(gap) if !gap.has_changes() => {}
        Row::Gap(gap) => {
            let label = labels::gap(&report.review.comparison, gap);
            Strip::of(&label, Role::Gap).write_line(theme, text);
        }
    }
}

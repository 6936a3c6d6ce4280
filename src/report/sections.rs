//! Each file's heading, facts and hunks, in plain output.

use std::io::Write;

use rayon::prelude::*;

use super::{Detail, Report, Stop};
use crate::base::error::Result;
use crate::compare::{Content, FileId};
use crate::view::{
    Document, Layout, Medium, Outline, Overflow, Painter, Pairing, Role, Row, Strip, labels,
};

/// Rows that are painted as one piece of work, and pieces that are painted before any is written.
const PIECE_ROWS: usize = 200;
const MOST_PIECES: usize = 64;

struct PrintedFile {
    file: FileId,
    heading: String,
    body: Option<(Document, Vec<Row>)>,
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let mut at_once = 1;
    let write_batch = |sections: Vec<PrintedFile>| {
        let pieces: Vec<(&PrintedFile, usize)> = sections
            .iter()
            .flat_map(|section| {
                let rows = section.body.as_ref().map_or(0, |(_, rows)| rows.len());
                (0..rows.max(1))
                    .step_by(PIECE_ROWS)
                    .map(move |start| (section, start))
            })
            .collect();
        let mut rest = &pieces[..];
        while !rest.is_empty() {
            let (now, later) = rest.split_at(at_once.min(rest.len()));
            let painted: Vec<String> = now
                .par_iter()
                .with_max_len(1)
                .map(|&(section, start)| paint(report, section, start))
                .collect();
            painted
                .iter()
                .try_for_each(|text| out.write_all(text.as_bytes()))?;
            out.flush()?;
            (rest, at_once) = (later, (at_once * 2).min(MOST_PIECES));
        }
        Ok(())
    };
    report.in_batches(|file| prepare(report, file), write_batch)
}

fn prepare(report: &Report<'_>, id: FileId) -> Result<PrintedFile> {
    let options = report.options;
    let file = report.file(id);
    let facts = file.facts(options.whitespace);
    let mut section = PrintedFile {
        file: id,
        heading: String::new(),
        body: None,
    };
    if report.is_folded_away(id) || (options.detail == Detail::Stat && facts.is_empty()) {
        return Ok(section);
    }
    let theme = &options.theme;
    let title = Strip::of(&file.title(), Role::Strong)
        .and(" ", Role::Text)
        .and(file.status.label(), file.status);
    let facts = facts
        .iter()
        .map(|fact| Strip::of(&fact.to_string(), Role::Changed));
    [Strip::default(), title]
        .into_iter()
        .chain(facts)
        .for_each(|line| line.write_line(theme, &mut section.heading));

    let has_hunks = options.detail == Detail::Hunks
        && matches!(file.content, Content::Text(_))
        && !file.edits(options.whitespace).is_empty();
    let needs_pairs = options.layout == Layout::Split || options.is_folding || !theme.is_plain();
    if has_hunks
        && let Some(document) = Document::load(
            file,
            options.whitespace,
            if needs_pairs {
                Pairing::Lines
            } else {
                Pairing::None
            },
        )?
    {
        let rows = Outline {
            medium: Medium::Page,
            layout: options.layout,
            context: options.context,
            folds: report.folds(id),
            opened: &[],
        }
        .rows(&document);
        section.body = Some((document, rows));
    }
    Ok(section)
}

fn paint(report: &Report<'_>, section: &PrintedFile, start: usize) -> String {
    let mut text = if start == 0 {
        section.heading.clone()
    } else {
        String::new()
    };
    let Some((document, rows)) = &section.body else {
        return text;
    };
    let options = report.options;
    let rows = &rows[start..rows.len().min(start + PIECE_ROWS)];
    let theme = &options.theme;
    let painter = Painter {
        document,
        theme,
        layout: options.layout,
        width: options.width,
        overflow: if options.layout == Layout::Split {
            Overflow::Wrap
        } else {
            Overflow::Whole
        },
        tab_width: options.tab_width,
        has_numbers: options.has_numbers || options.layout == Layout::Split,
        folds: report.folds(section.file),
        is_folding: options.is_folding,
        query: None,
        current_match: None,
        minus: "-",
    };
    if theme.has_syntax_colours() {
        document
            .highlights
            .colour(&crate::view::lines_to_colour(rows.iter()));
    }
    for row in rows {
        match row {
            Row::Code(code) => painter.write(code, &mut text),
            Row::Header(header) => {
                let mut line = Strip::of(&header.0, Role::Accent)
                    .and(if header.1.is_empty() { "" } else { " " }, Role::Text);
                line.push_code(&header.1, Role::Dim, None);
                line.write_line(theme, &mut text);
            }
            // The headers' numbers account for the unchanged lines.
            Row::Gap(gap) if gap.folded == 0 => {}
            Row::Gap(gap) => Strip::of(&labels::gap(&report.review.comparison, gap), Role::Gap)
                .write_line(theme, &mut text),
        }
    }
    text
}

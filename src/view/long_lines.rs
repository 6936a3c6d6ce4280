//! Cuts long lines into rows of bounded size: one for each cluster of changes, with the long
//! unchanged stretches between them shrunk to a count.

use std::collections::HashSet;
use std::ops::Range;

use super::{CodeRow, Document, Row};
use crate::base::side::{Pair, Side};
use crate::diff::{SlotKind, WordEdit};

pub const LONG_LINE_BYTES: usize = 500;
/// Shown on either side of a change.
const CONTEXT_BYTES: usize = 32;
/// A shorter stretch is quicker to read than its marker.
const LEAST_SHRUNK_BYTES: usize = 80;
/// Shown of a long line that did not change.
const UNCHANGED_START_BYTES: usize = 100;
/// The most that one row holds, so that drawing it is always quick.
const ROW_BYTES: usize = 3000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The bytes of the line that the row stands for.
    pub covers: Range<usize>,
    /// Those of them that it shows.
    pub shown: Range<usize>,
}

/// `whole` are the lines that were opened.
pub fn split_long_lines(
    rows: Vec<Row>,
    document: &Document,
    whole: &HashSet<(Side, u32)>,
) -> Vec<Row> {
    let mut split = Vec::with_capacity(rows.len());
    for row in rows {
        match &row {
            Row::Code(code)
                if code
                    .lines()
                    .any(|(side, line)| document.line(side, line).len() > LONG_LINE_BYTES) =>
            {
                let is_opened = code.lines().any(|line| whole.contains(&line));
                for (index, part) in parts(code, document, is_opened).into_iter().enumerate() {
                    let shows = Pair::from_fn(|side| {
                        code.shows[side] && (index == 0 || !part[side].covers.is_empty())
                    });
                    if shows.old || shows.new {
                        split.push(Row::Code(CodeRow {
                            part: Some(Box::new(part)),
                            shows,
                            ..code.clone()
                        }));
                    }
                }
            }
            _ => split.push(row),
        }
    }
    split
}

fn parts(row: &CodeRow, document: &Document, is_opened: bool) -> Vec<Pair<Part>> {
    let lines = document.lines(row.at);
    let windows: Vec<WordEdit> = match row.kind {
        SlotKind::Same if !is_opened => {
            vec![lines.map(|line| 0..line.floor_char_boundary(UNCHANGED_START_BYTES))]
        }
        SlotKind::Replaced if lines.differs() => {
            clusters(&document.changed_words(row.at), lines, is_opened)
        }
        _ => vec![lines.map(|line| 0..line.len())],
    };
    let mut parts: Vec<Pair<Part>> = Vec::new();
    for window in windows {
        let rows = window.as_ref().map(|bytes| bytes.len().div_ceil(ROW_BYTES));
        for index in 0..rows.old.max(rows.new).max(1) {
            parts.push(Pair::from_fn(|side| {
                let cut = |index: usize| {
                    lines[side].floor_char_boundary(
                        (window[side].start + index * ROW_BYTES).min(window[side].end),
                    )
                };
                let covered = parts.last().map_or(0, |last| last[side].covers.end);
                Part {
                    covers: covered..cut(index + 1),
                    shown: cut(index)..cut(index + 1),
                }
            }));
        }
    }
    if let Some(last) = parts.last_mut() {
        Side::BOTH
            .into_iter()
            .for_each(|side| last[side].covers.end = lines[side].len());
    }
    parts
}

/// Nearby changes with their context. In an opened line the stretches between them are listed too.
fn clusters(edits: &[WordEdit], lines: Pair<&str>, is_opened: bool) -> Vec<WordEdit> {
    let mut clusters: Vec<WordEdit> = Vec::new();
    for edit in edits {
        let wide = Pair::from_fn(|side| {
            let line = lines[side];
            let bytes = &edit[side];
            let start = if bytes.start < CONTEXT_BYTES + LEAST_SHRUNK_BYTES {
                0
            } else {
                bytes.start - CONTEXT_BYTES
            };
            let end = if line.len() - bytes.end < CONTEXT_BYTES + LEAST_SHRUNK_BYTES {
                line.len()
            } else {
                bytes.end + CONTEXT_BYTES
            };
            line.floor_char_boundary(start)..line.floor_char_boundary(end)
        });
        match clusters.last_mut() {
            Some(last)
                if Side::BOTH
                    .into_iter()
                    .any(|side| wide[side].start < last[side].end + LEAST_SHRUNK_BYTES) =>
            {
                *last = Pair::from_fn(|side| last[side].start..wide[side].end);
            }
            _ => clusters.push(wide),
        }
    }
    if !is_opened {
        return clusters;
    }
    // Each row then runs on to the next cluster, which keeps both sides in step.
    let starts = clusters
        .iter()
        .map(|cluster| cluster.as_ref().map(|bytes| bytes.start))
        .filter(|start| *start != Pair::new(0, 0));
    let cuts: Vec<Pair<usize>> = [Pair::new(0, 0)]
        .into_iter()
        .chain(starts)
        .chain([lines.map(str::len)])
        .collect();
    cuts.windows(2)
        .map(|pair| Pair::from_fn(|side| pair[0][side]..pair[1][side]))
        .collect()
}

//! Cuts long lines into rows of bounded size: one for each cluster of changes, with the long
//! unchanged stretches between them shrunk to a count.

use std::collections::HashSet;

use super::document::{Document, LONG_LINE_BYTES};
use super::row::{CodeRow, LinePart, Row};
use crate::base::side::{Pair, Side, SideLine};
use crate::diff::{SlotKind, WordEdit};

/// Shown on either side of a change.
const CONTEXT_BYTES: usize = 32;
/// A shorter stretch is quicker to read than its marker.
const LEAST_SHRUNK_BYTES: usize = 80;
/// Shown of a long line that did not change.
const UNCHANGED_START_BYTES: usize = 100;
/// The most that one row holds, so that drawing it is always quick.
const ROW_BYTES: usize = 3000;

/// `whole` are the lines that were opened.
pub fn split_long_lines(
    rows: Vec<Row>,
    document: &Document,
    whole: &HashSet<SideLine>,
) -> Vec<Row> {
    let is_long = |at: SideLine| document.line(at.side, at.line).len() > LONG_LINE_BYTES;
    let mut split = Vec::with_capacity(rows.len());
    for row in rows {
        let Some(code) = row.code().filter(|code| code.lines().any(is_long)) else {
            split.push(row);
            continue;
        };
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
    split
}

fn parts(row: &CodeRow, document: &Document, is_opened: bool) -> Vec<Pair<LinePart>> {
    let lines = document.lines(row.at);
    let windows: Vec<WordEdit> = match row.kind {
        SlotKind::Same if !is_opened => {
            vec![lines.map(|line| 0..line.floor_char_boundary(UNCHANGED_START_BYTES))]
        }
        SlotKind::Replaced if lines.differs() => {
            let clusters = clusters(&document.changed_words(row.at), lines);
            if is_opened {
                without_gaps(&clusters, lines)
            } else {
                clusters
            }
        }
        _ => vec![lines.map(|line| 0..line.len())],
    };
    let mut parts: Vec<Pair<LinePart>> = Vec::new();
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
                LinePart {
                    covers: covered..cut(index + 1),
                    shown: cut(index)..cut(index + 1),
                }
            }));
        }
    }
    if let Some(last) = parts.last_mut() {
        for side in Side::BOTH {
            last[side].covers.end = lines[side].len();
        }
    }
    parts
}

/// Nearby changes with their context.
fn clusters(edits: &[WordEdit], lines: Pair<&str>) -> Vec<WordEdit> {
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
    clusters
}

/// Each cluster runs on to the next, which shows the whole line and keeps both sides in step.
fn without_gaps(clusters: &[WordEdit], lines: Pair<&str>) -> Vec<WordEdit> {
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

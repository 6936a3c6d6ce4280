//! The roles within one line: syntax, changed words, search matches and escapes.

use std::ops::Range;

use super::half_row::HalfRow;
use crate::analysis::search::Query;
use crate::base::side::{Pair, Side, TextPoint};
use crate::base::text;
use crate::diff::WordEdit;
use crate::view::document::Document;
use crate::view::role::{Role, Roles};
use crate::view::row::CodeRow;
use crate::view::strip::Strip;

/// Ranges of a line, in order and without overlaps.
pub type Layer = Vec<(Range<usize>, Roles)>;

/// Empty until the line has been coloured.
pub fn syntax(document: &Document, half: &HalfRow<'_>) -> Layer {
    // An unchanged line is coloured once, for both sides, unless ignored white space makes them differ.
    let side = if half.row.is_change() {
        half.at.side
    } else {
        half.row.main_side()
    };
    let line = half.row.at[side];
    match document.highlights.get(side, line) {
        Some(classes) if document.line(side, line).len() == half.line.len() => classes
            .iter()
            .map(|(bytes, class)| (bytes.clone(), (*class).into()))
            .collect(),
        _ => Layer::new(),
    }
}

/// For a row that replaces a line. `unexplained` are the words to mark in place of all that changed.
pub fn changed_words(
    document: &Document,
    row: &CodeRow,
    unexplained: Option<&[WordEdit]>,
) -> Pair<Layer> {
    let edits = unexplained.map_or_else(|| document.changed_words(row.at), Into::into);
    if row.part.is_none() && unexplained.is_none() && is_rewritten(&edits, document.lines(row.at)) {
        return Pair::default();
    }
    Pair::from_fn(|side| words_on_side(&edits, &HalfRow::new(document, row, side)))
}

/// When over four fifths of a line changed, in several places, emphasis says nothing.
fn is_rewritten(edits: &[WordEdit], lines: Pair<&str>) -> bool {
    let changed: usize = edits
        .iter()
        .map(|edit| edit.old.len() + edit.new.len())
        .sum();
    edits.len() > 2 && changed * 5 > lines.map(|line| line.trim().len()).sum() * 4
}

fn words_on_side(edits: &[WordEdit], half: &HalfRow<'_>) -> Layer {
    let side = half.at.side;
    let role = match side {
        Side::Old => Role::RemovedWord,
        Side::New => Role::AddedWord,
    };
    let shown = &half.part.shown;
    let first = edits.partition_point(|edit| edit[side].end < shown.start);
    let words = edits[first..]
        .iter()
        .map(|edit| edit[side].clone())
        .take_while(|bytes| bytes.start < shown.end);
    let mut layer = Layer::new();
    for bytes in words.filter(|bytes| !bytes.is_empty()) {
        match layer.last_mut() {
            // A lone space between changed words would only break them up.
            Some((last, _)) if half.line.get(last.end..bytes.start) == Some(" ") => {
                last.end = bytes.end;
            }
            _ => layer.push((bytes, role.into())),
        }
    }
    layer
}

pub fn matches(half: &HalfRow<'_>, query: &Query, current: Option<TextPoint>) -> Layer {
    let offset = half.part.shown.start;
    let mut layer = Layer::new();
    for found in query.in_line(half.shown()) {
        let start = TextPoint {
            line: half.at,
            byte: offset + found.start,
        };
        let role = if current == Some(start) {
            Role::CurrentMatch
        } else {
            Role::Match
        };
        layer.push((start.byte..offset + found.end, role.into()));
    }
    layer
}

pub fn escapes(half: &HalfRow<'_>) -> Layer {
    text::hidden_characters(half.shown())
        .map(|(at, hidden)| {
            let start = half.part.shown.start + at;
            (start..start + hidden.len_utf8(), Role::Escape.into())
        })
        .collect()
}

/// Appends the shown bytes to `strip`, each with the roles that `base` and all the layers give it.
pub fn merge(
    half: &HalfRow<'_>,
    base: Roles,
    layers: &[Layer],
    tab_width: Option<usize>,
    strip: &mut Strip,
) {
    let shown = &half.part.shown;
    let mut rests: Vec<_> = layers.iter().map(Vec::as_slice).collect();
    let mut start = shown.start;
    while start < shown.end {
        let mut end = shown.end;
        let mut roles = base;
        for rest in &mut rests {
            while rest.first().is_some_and(|(bytes, _)| bytes.end <= start) {
                *rest = &rest[1..];
            }
            match rest.first() {
                Some((bytes, own)) if bytes.start <= start => {
                    end = end.min(bytes.end);
                    roles = roles.with(*own);
                }
                Some((bytes, _)) => end = end.min(bytes.start),
                None => {}
            }
        }
        let end = half.line.ceil_char_boundary(end);
        strip.push_code(&half.line[start..end], roles, tab_width);
        start = end;
    }
}

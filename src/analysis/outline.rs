//! The functions, classes and methods that were added, removed or changed.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use crate::base::side::{Pair, Side};
use crate::base::text::Text;
use crate::code::Parser;
use crate::code::syntax::{Declared, DeclaredKind};
use crate::compare::{Comparison, FileChange, FileId, Lens, Place, Status};
use crate::diff::Edit;

pub struct ChangedDefinition {
    /// With those of the classes and functions around it.
    pub name: String,
    pub status: Status,
    /// Removed and added, outside the definitions in it.
    pub lines: Pair<usize>,
    /// Its first changed line.
    pub place: Place,
}

pub struct Outline {
    /// By file, and there from the top.
    pub definitions: Vec<ChangedDefinition>,
    /// The files of code that have no parser, or do not parse.
    pub unparsed: usize,
}

/// A definition of one version.
struct Span {
    name: String,
    lines: Range<u32>,
}

pub fn find(comparison: &Comparison, files: &[FileId], lens: Lens) -> Outline {
    let shown = files
        .par_iter()
        .map(|&id| (id, comparison.shown(id, lens.presentation).file()));
    let code = shown.filter(|(_, file)| {
        file.counts(lens.whitespace).sum() > 0
            && file
                .types()
                .newest()
                .is_some_and(|newest| newest.language.is_some())
    });
    let outlines: Vec<Option<Vec<ChangedDefinition>>> = code
        .map(|(id, file)| of_file(id, file, file.edits(lens.whitespace)))
        .collect();
    Outline {
        unparsed: outlines.iter().filter(|outline| outline.is_none()).count(),
        definitions: outlines.into_iter().flatten().flatten().collect(),
    }
}

fn of_file(id: FileId, file: &FileChange, edits: &[Edit]) -> Option<Vec<ChangedDefinition>> {
    let texts = file.read().ok()?;
    let parser = Parser::of(texts.new.language().or(texts.old.language())?, file.path())?;
    let spans_of = |side: Side| {
        let mut spans = Vec::new();
        flatten(
            file.module(side)
                .outline(parser, texts[side].as_str(), file.path())
                .ok()?,
            "",
            &texts[side],
            &mut spans,
        );
        Some(spans)
    };
    let spans = Pair::new(spans_of(Side::Old)?, spans_of(Side::New)?);
    let owners = Pair::from_fn(|side| owners(&spans[side], texts[side].line_count()));
    let names: Pair<foldhash::HashSet<&str>> = spans
        .as_ref()
        .map(|spans| spans.iter().map(|span| span.name.as_str()).collect());

    let mut definitions: Vec<ChangedDefinition> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for (side, line) in edits.iter().flat_map(|edit| {
        Side::BOTH
            .into_iter()
            .flat_map(|side| edit[side].clone().map(move |line| (side, line)))
    }) {
        let Some(name) = owners[side][line as usize] else {
            continue;
        };
        let position = *positions.entry(name).or_insert_with(|| {
            let status = match (names[side.other()].contains(name), side) {
                (true, _) => Status::Changed,
                (false, Side::Old) => Status::Deleted,
                (false, Side::New) => Status::Added,
            };
            definitions.push(ChangedDefinition {
                name: name.to_owned(),
                status,
                lines: Pair::default(),
                place: Place {
                    file: id,
                    side,
                    line,
                },
            });
            definitions.len() - 1
        });
        definitions[position].lines[side] += 1;
    }
    Some(definitions)
}

/// Each before those in it.
fn flatten(outer: &Declared, prefix: &str, text: &Text, spans: &mut Vec<Span>) {
    for member in outer
        .members
        .iter()
        .filter(|member| !member.bytes.is_empty())
    {
        let name = format!("{prefix}{}", member.name);
        if member.kind.is_type()
            || matches!(member.kind, DeclaredKind::Function | DeclaredKind::Property)
        {
            let lines = text.line_at(member.bytes.start)..text.line_at(member.bytes.end - 1) + 1;
            spans.push(Span {
                name: name.clone(),
                lines,
            });
        }
        flatten(member, &format!("{name}."), text, spans);
    }
}

/// For each line, the innermost definition around it.
fn owners(spans: &[Span], lines: u32) -> Vec<Option<&str>> {
    let mut owners = vec![None; lines as usize];
    for span in spans {
        if let Some(lines) = owners.get_mut(span.lines.start as usize..span.lines.end as usize) {
            lines.fill(Some(span.name.as_str()));
        }
    }
    owners
}

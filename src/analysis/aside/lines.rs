//! The changed lines of a parsed file that leave its tokens as they were.

use std::ops::Range;

use rayon::prelude::*;

use super::Reason;
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text::pattern;
use crate::code::Parser;
use crate::code::syntax::{Docstrings, LineFill, NormalTokens};
use crate::compare::{Comparison, FileChange, FileId};
use crate::diff::{self, Edit, sequence_diff};

/// A formatter's one change can come out as this many edits, with equal lines between them by chance.
const MOST_JOINED_EDITS: usize = 8;

type Found = Vec<(SideLine, Reason)>;

pub fn all_of(edit: &Edit, reason: Reason) -> impl Iterator<Item = (SideLine, Reason)> {
    let lines = |side: Side| {
        edit[side]
            .clone()
            .map(move |line| (SideLine::new(side, line), reason))
    };
    lines(Side::Old).chain(lines(Side::New))
}

/// Which object's docstring a line reads cannot be told, so any such line counts for the whole package. One that only
/// copies a docstring does not, and a class that reads its own has it kept anyway.
pub fn docstrings(comparison: &Comparison) -> Docstrings {
    let is_python = |file: FileId| comparison[file].path().extension() == "py";
    if !comparison.changed().any(|(id, _)| is_python(id)) {
        return Docstrings::Unread;
    }
    let [read, copied] = [
        r"(\w*)[\])]?\s*\.\s*__doc__|getdoc\(|\.co_consts\b",
        r"__doc__\s*\+?=[^=]",
    ]
    .map(pattern);
    let is_reader = |line: &str| {
        let mut objects = read.captures_iter(line.as_bytes()).map(|it| it.get(1));
        objects.any(|it| !it.is_some_and(|it| matches!(it.as_bytes(), b"self" | b"cls")))
            && !copied.is_match(line.as_bytes())
    };
    let index = comparison.index(Side::New);
    let has_reader = |&file: &FileId| {
        let text = is_python(file)
            .then(|| index.files.text(file).ok())
            .flatten();
        text.is_some_and(|it| {
            read.is_match(it.as_str().as_bytes()) && it.as_str().lines().any(is_reader)
        })
    };
    if index.all().par_iter().any(has_reader) {
        Docstrings::Read
    } else {
        Docstrings::Unread
    }
}

/// `None` unless both versions parse.
pub fn without_effect(file: &FileChange, edits: &[Edit], docstrings: Docstrings) -> Option<Found> {
    let paths = file.paths().map(|path| path.unwrap_or(file.path()));
    file.types()
        .newest()?
        .language
        .filter(|_| !edits.is_empty())?;
    let texts = file.read().ok()?;
    let language = texts.new.language().or(texts.old.language())?;
    let tokens = |side: Side| {
        Parser::of(language, paths[side])?
            .tokens(texts[side].as_str(), paths[side], docstrings)
            .ok()
    };
    let sieve = Sieve {
        normal: Pair::new(tokens(Side::Old)?, tokens(Side::New)?),
        edits,
        ends: texts.plain().map(|text| text.line_count()),
        is_new_code: file.is_new_code(),
    };
    Some(sieve.sift())
}

struct Sieve<'a> {
    normal: Pair<NormalTokens>,
    edits: &'a [Edit],
    ends: Pair<u32>,
    /// Its old version vouches for nothing.
    is_new_code: bool,
}

impl Sieve<'_> {
    fn sift(&self) -> Found {
        let mut found = Found::new();
        if self.is_same(&self.ends.map(|end| 0..end)) {
            return self
                .edits
                .iter()
                .flat_map(|edit| self.explained(edit))
                .collect();
        }
        let is_settled: Vec<bool> = (0..=self.edits.len())
            .map(|next| self.is_settled_before(next))
            .collect();
        let mut first = 0;
        while let Some(edit) = self.edits.get(first) {
            let mut ends = (first + 1..=self.edits.len())
                .take(MOST_JOINED_EDITS)
                .filter(|&end| is_settled[first] && is_settled[end]);
            let joined =
                |end: usize| Pair::from_fn(|side| edit[side].start..self.edits[end - 1][side].end);
            if let Some(end) = ends.find(|&end| self.is_same(&joined(end))) {
                found.extend(
                    self.edits[first..end]
                        .iter()
                        .flat_map(|edit| self.explained(edit)),
                );
                first = end;
                continue;
            }
            if is_settled[first] && is_settled[first + 1] {
                found.extend(self.unchanged_parts(edit));
            }
            first += 1;
        }
        found
    }

    fn is_same(&self, lines: &Edit) -> bool {
        !self.is_new_code
            && self
                .normal
                .old
                .tokens(lines.old.clone())
                .eq(self.normal.new.tokens(lines.new.clone()))
    }

    /// Whether the unchanged lines before an edit mean what they meant. If not, as when `/*` and `*/` are taken from
    /// around them, the edits on both sides of them stay. A comma only comes to count through a new item after it.
    fn is_settled_before(&self, next: usize) -> bool {
        let start = next.checked_sub(1).map_or(Pair::new(0, 0), |before| {
            self.edits[before].as_ref().map(|lines| lines.end)
        });
        let end = self
            .edits
            .get(next)
            .map_or(self.ends, |edit| edit.as_ref().map(|lines| lines.start));
        let Pair { old, new } = Pair::from_fn(|side| {
            self.normal[side]
                .tokens(start[side]..end[side])
                .filter(|token| *token != ",")
        });
        old.eq(new)
    }

    fn reason(&self, at: SideLine) -> Reason {
        match self.normal[at.side].fill(at.line) {
            LineFill::Blank => Reason::BlankLines,
            LineFill::Comment => Reason::Comments,
            LineFill::Docstring => Reason::Docstrings,
            LineFill::Code => Reason::Layout,
        }
    }

    fn explained(&self, edit: &Edit) -> Found {
        all_of(edit, Reason::Layout)
            .map(|(at, _)| (at, self.reason(at)))
            .collect()
    }

    /// Of a real change: the lines without code, and the statements that are in both versions.
    fn unchanged_parts(&self, edit: &Edit) -> Found {
        let mut found = self.explained(edit);
        found.retain(|&(_, reason)| reason != Reason::Layout);
        if self.is_new_code {
            return found;
        }
        let statements = Pair::from_fn(|side| self.statements(side, edit[side].clone()));
        let tokens = Pair::from_fn(|side| {
            statements[side]
                .iter()
                .map(move |lines| Vec::from_iter(self.normal[side].tokens(lines.clone())))
        });
        for at in diff::kept(&sequence_diff(tokens).edits, statements.old.len() as u32) {
            let same = self.explained(&Pair::from_fn(|side| {
                statements[side][at[side] as usize].clone()
            }));
            found.extend(
                same.into_iter()
                    .filter(|&(_, reason)| reason == Reason::Layout),
            );
        }
        found
    }

    /// Cuts lines before each that starts a statement.
    fn statements(&self, side: Side, lines: Range<u32>) -> Vec<Range<u32>> {
        let mut statements: Vec<Range<u32>> = Vec::new();
        for line in lines {
            match statements
                .last_mut()
                .filter(|_| !self.normal[side].starts_statement(line))
            {
                Some(last) => last.end = line + 1,
                None => statements.push(line..line + 1),
            }
        }
        statements
    }
}

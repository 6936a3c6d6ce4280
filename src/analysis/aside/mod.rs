//! Sets aside the changes that cannot alter what runs, and counts them by their reasons.

mod files;
mod lines;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::scope::Hints;
use crate::base::side::{Pair, Side};
use crate::code::syntax::Docstrings;
use crate::compare::{Comparison, FileId, Place, Shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Comments,
    Docstrings,
    BlankLines,
    Layout,
    Documentation,
    Translations,
    Declarations,
    SourceMaps,
    Tests,
}

/// Only of the files that are shown.
#[derive(Default)]
pub struct SetAside(HashMap<FileId, AsideLines>);

#[derive(Default)]
pub struct AsideLines {
    /// Set if that is why, whatever its lines hold.
    pub whole: Option<Reason>,
    /// By line, for the changed ones.
    reasons: Pair<Vec<Option<Reason>>>,
    pub counts: BTreeMap<Reason, usize>,
}

impl Reason {
    pub fn label(self) -> &'static str {
        match self {
            Reason::Comments => "comments",
            Reason::Docstrings => "docstrings",
            Reason::BlankLines => "blank lines",
            Reason::Layout => "layout",
            Reason::Documentation => "documentation",
            Reason::Translations => "translations",
            Reason::Declarations => "type declarations",
            Reason::SourceMaps => "source maps",
            Reason::Tests => "tests",
        }
    }

    /// Whether such a line has nothing that a parser keeps, so that a copy of it has nothing either.
    pub fn is_empty_of_code(self) -> bool {
        matches!(
            self,
            Reason::Comments | Reason::Docstrings | Reason::BlankLines
        )
    }
}

impl SetAside {
    pub fn find(comparison: &Comparison, hints: &Hints<'_>) -> Self {
        let presentation = hints.scope.lens.presentation;
        let listed = comparison
            .changed()
            .filter(|(id, file)| file.is_listed_in(presentation) && hints.shows(*id));
        let open = listed.filter(|(id, _)| !hints.pinned_files.contains(id));
        let wholes: Vec<(FileId, Option<Reason>)> = open
            .map(|(id, _)| (id, files::reason(comparison, id)))
            .collect();
        let docstrings = lines::docstrings(comparison);
        let of_file = |(id, whole): (FileId, Option<Reason>)| {
            let file = comparison.shown(id, presentation);
            Some((id, AsideLines::find(id, file, whole, hints, docstrings)?))
        };
        SetAside(
            wholes
                .into_par_iter()
                .with_max_len(4)
                .filter_map(of_file)
                .collect(),
        )
    }

    pub fn of(&self, file: FileId) -> Option<&AsideLines> {
        self.0.get(&file)
    }
}

impl AsideLines {
    /// `None` if nothing of it is set aside.
    fn find(
        id: FileId,
        file: Shown<'_>,
        whole: Option<Reason>,
        hints: &Hints<'_>,
        docstrings: Docstrings,
    ) -> Option<Self> {
        let edits = file.edits(hints.scope.lens.whitespace);
        let found = match whole {
            Some(reason) => edits
                .iter()
                .flat_map(|edit| lines::all_of(edit, reason))
                .collect(),
            None => lines::without_effect(file.file(), edits, docstrings)?,
        };
        let mut aside = AsideLines {
            whole,
            ..AsideLines::default()
        };
        for (at, reason) in found {
            if !hints.pinned_lines.contains(&Place {
                file: id,
                side: at.side,
                line: at.line,
            }) {
                let reasons = &mut aside.reasons[at.side];
                reasons.resize(reasons.len().max(at.line as usize + 1), None);
                reasons[at.line as usize] = Some(reason);
                *aside.counts.entry(reason).or_default() += 1;
            }
        }
        Some(aside)
    }

    pub fn reason(&self, side: Side, line: u32) -> Option<Reason> {
        *self.reasons[side].get(line as usize)?
    }

    pub fn count(&self) -> usize {
        self.counts.values().sum()
    }
}

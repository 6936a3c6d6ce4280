//! Sets aside the changes that cannot alter what runs, and counts them by their reasons.

mod files;
mod lines;
mod named;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::hints::Hints;
use crate::base::side::{Pair, Side};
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
    /// `is_woken` tells of a test or a document whether other code imports it.
    pub fn find(
        comparison: &Comparison,
        hints: &Hints<'_>,
        is_woken: impl Fn(FileId) -> bool + Sync,
    ) -> Self {
        let presentation = hints.scope.lens.presentation;
        let listed = comparison
            .changed_in_parallel()
            .filter(|(id, file)| file.is_listed_in(presentation) && hints.shows(*id));
        let open = listed.filter(|(id, _)| !hints.pinned_files.contains(id));
        let wholes: Vec<(FileId, Option<Reason>)> = open
            .map(|(id, file)| {
                (
                    id,
                    files::reason(comparison, file).filter(|_| !is_woken(id)),
                )
            })
            .collect();
        let is_prose = |&(id, whole): &(FileId, Option<Reason>)| {
            (whole == Some(Reason::Documentation)
                && comparison[id].types().newest()?.language.is_none())
            .then_some(id)
        };
        let loaded = named::named_by_code(
            comparison,
            &Vec::from_iter(wholes.iter().filter_map(is_prose)),
        );
        let of_file = |(id, whole): (FileId, Option<Reason>)| {
            let whole = whole.filter(|_| !loaded.contains(&id));
            Some((
                id,
                AsideLines::find(id, comparison.shown(id, presentation), whole, hints)?,
            ))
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
    fn find(id: FileId, file: Shown<'_>, whole: Option<Reason>, hints: &Hints<'_>) -> Option<Self> {
        let edits = file.edits(hints.scope.lens.whitespace);
        let found = match whole {
            Some(reason) => edits
                .iter()
                .flat_map(|edit| lines::all_of(edit, reason))
                .collect(),
            None => lines::idle(file.file(), edits)?,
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

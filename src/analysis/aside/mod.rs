//! Sets aside the changes that cannot alter what runs, or that the project does not reach, and counts them by their reasons.

mod files;
mod lines;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::scope::Hints;
use super::used::Used;
use crate::base::side::{Pair, Side, SideLine};
use crate::compare::{Comparison, FileId, Place};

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
    Unreached,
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
            Reason::Unreached => "not reached from your code",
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
    /// `used` is set if the scope is what the project uses.
    pub fn find(comparison: &Comparison, hints: &Hints<'_>, used: Option<&Used>) -> Self {
        let presentation = hints.scope.lens.presentation;
        let listed = comparison
            .changed()
            .filter(|(id, file)| file.is_listed_in(presentation) && hints.shows(*id));
        let open = listed.filter(|(id, _)| !hints.pinned_files.contains(id));
        let is_unreached = |id: FileId| {
            used.is_some_and(|it| {
                it.is_all_unreached(comparison, id) || hints.agreeing_record == Some(id)
            })
        };
        let whole = |id: FileId| {
            files::reason(comparison, id).or(is_unreached(id).then_some(Reason::Unreached))
        };
        let wholes: Vec<(FileId, Option<Reason>)> = open.map(|(id, _)| (id, whole(id))).collect();
        let docstrings = hints
            .scope
            .is_code_only
            .then(|| lines::docstrings(comparison));
        let of_file = |(id, whole): (FileId, Option<Reason>)| {
            let file = comparison.shown(id, presentation);
            let edits = file.edits(hints.scope.lens.whitespace);
            let all_of = |reason| {
                edits
                    .iter()
                    .flat_map(move |edit| lines::all_of(edit, reason))
            };
            let found = match whole {
                Some(reason) => all_of(reason).collect(),
                None => {
                    let inert =
                        docstrings.and_then(|it| lines::without_effect(file.file(), edits, it));
                    // The lines of a view are not those that were searched.
                    let used = used.filter(|_| file.view().is_none());
                    let unreached = all_of(Reason::Unreached).filter(|(at, _)| {
                        used.is_some_and(|it| it.is_unreached(id, at.side, at.line))
                    });
                    Some(Vec::from_iter(inert.into_iter().flatten().chain(unreached)))
                        .filter(|it| !it.is_empty())?
                }
            };
            Some((id, AsideLines::new(id, whole, found, hints)))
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
    /// The first reason for a line counts.
    fn new(
        file: FileId,
        whole: Option<Reason>,
        found: Vec<(SideLine, Reason)>,
        hints: &Hints<'_>,
    ) -> Self {
        let mut aside = AsideLines {
            whole,
            ..AsideLines::default()
        };
        for (SideLine { side, line }, reason) in found {
            if aside.reason(side, line).is_none()
                && !hints.pinned_lines.contains(&Place { file, side, line })
            {
                let reasons = &mut aside.reasons[side];
                reasons.resize(reasons.len().max(line as usize + 1), None);
                reasons[line as usize] = Some(reason);
                *aside.counts.entry(reason).or_default() += 1;
            }
        }
        aside
    }

    pub fn reason(&self, side: Side, line: u32) -> Option<Reason> {
        *self.reasons[side].get(line as usize)?
    }

    pub fn count(&self) -> usize {
        self.counts.values().sum()
    }
}

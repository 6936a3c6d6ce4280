//! The changes in the definitions that the project uses, and in those that these name in turn. Calls are followed by
//! their names, so more may be kept than can run.

mod definitions;
mod reach;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use self::reach::Reach;
use super::api::{ProjectLine, Usage};
use crate::base::side::{Pair, Side};
use crate::compare::{Comparison, FileId, Place};
use crate::diff::Whitespace;

#[derive(Default)]
pub struct Used {
    /// Those with changed lines. The fewest calls away from the project come first.
    pub definitions: Vec<UsedDefinition>,
    /// For each file that was searched, its lines that are not reached.
    unreached: HashMap<FileId, Pair<Option<Vec<bool>>>>,
}

pub struct UsedDefinition {
    /// Empty for the code at the top of a file.
    pub name: String,
    /// Its first changed line.
    pub place: Place,
    pub lines: Pair<usize>,
    /// The project's lines that lead there by the fewest calls.
    pub leads: Vec<ProjectLine>,
    /// 0 if the project names it itself.
    pub calls_away: usize,
}

impl Used {
    pub fn find(comparison: &Comparison, usage: &Usage) -> Self {
        let reaches =
            Pair::from_fn(|side| side).map_both(|side| Reach::find(comparison.index(side), usage));
        let mut used = Used::default();
        for (id, file) in comparison.changed() {
            let owners = reaches.as_ref().map(|it| it.owners(id));
            let mut changed: BTreeMap<&str, UsedDefinition> = BTreeMap::new();
            for (side, line) in changed_lines(file.edits(Whitespace::Exact)) {
                let Some(Some(&Some(owner))) =
                    owners[side].as_ref().map(|it| it.get(line as usize))
                else {
                    continue;
                };
                let reached = reaches[side].reached(owner);
                let own = changed
                    .entry(reached.name)
                    .or_insert_with(|| UsedDefinition {
                        name: reached.name.to_owned(),
                        place: Place {
                            file: id,
                            side,
                            line,
                        },
                        lines: Pair::default(),
                        leads: reached.leads.to_vec(),
                        calls_away: reached.calls_away,
                    });
                own.lines[side] += 1;
            }
            used.definitions.extend(changed.into_values());
            let unreached =
                owners.map(|lines| Some(Vec::from_iter(lines?.iter().map(Option::is_none))));
            used.unreached.insert(id, unreached);
        }
        used.definitions.sort_by_key(|it| {
            (
                it.name.is_empty(),
                it.calls_away,
                it.place.file,
                it.place.line,
            )
        });
        used
    }

    /// False for a file that could not be searched.
    pub fn is_unreached(&self, file: FileId, side: Side, line: u32) -> bool {
        let lines = self.unreached.get(&file).and_then(|it| it[side].as_ref());
        lines.is_some_and(|it| it.get(line as usize) == Some(&true))
    }

    /// Whether that holds for all of both versions.
    pub fn is_all_unreached(&self, comparison: &Comparison, file: FileId) -> bool {
        let Some(sides) = self.unreached.get(&file) else {
            return false;
        };
        let is_unreached = |side: Side| {
            sides[side]
                .as_ref()
                .is_some_and(|lines| !lines.contains(&false))
        };
        Side::BOTH
            .into_iter()
            .all(|side| comparison[file].paths()[side].is_none() || is_unreached(side))
    }
}

fn changed_lines(edits: &[Pair<Range<u32>>]) -> impl Iterator<Item = (Side, u32)> {
    let of_edit = |edit: &Pair<Range<u32>>| {
        let edit = edit.clone();
        [Side::New, Side::Old]
            .into_iter()
            .flat_map(move |side| edit[side].clone().map(move |line| (side, line)))
    };
    edits.iter().flat_map(of_edit)
}

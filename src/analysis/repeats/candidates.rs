//! Reads the files that are searched, as far as the memory for that goes.

use foldhash::HashMap;
use rayon::prelude::*;

use super::setting::{Effect, Setting};
use crate::analysis::aside::{AsideLines, Reason, SetAside};
use crate::analysis::scope::Scope;
use crate::base::error::{Error, Result};
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text::Text;
use crate::compare::{Comparison, FileChange, FileId, Lens, Texts};
use crate::diff::{self, Slot, Whitespace};

/// Each costs up to 150 bytes in the tables of blocks.
const MOST_CHANGED_LINES: usize = 2_000_000;
/// The texts, with their indexes of lines, comments and strings, are all held at once.
const MOST_HELD_BYTES: usize = 384 << 20;
/// A line's offset, and its flags.
const LINE_BYTES: usize = 6;
/// Half the record of a comment or string, since about two marks make one.
const MARK_BYTES: usize = 4;

const STARTING_NAMES: [&str; 4] = ["__init__.py", "__main__.py", "setup.py", "build.rs"];

/// A changed text file while it is searched.
pub struct FoldCandidate {
    pub id: FileId,
    pub texts: Texts,
    /// Only the changed ones.
    pub slots: Vec<Slot>,
    pub effects: Pair<Effect>,
    /// Whether it runs although no other file imports it.
    pub starts_by_itself: bool,
    pub loses_lines: bool,
    pub set_aside: HashMap<SideLine, Reason>,
    held_bytes: usize,
}

#[derive(Default)]
pub struct Gathered {
    /// In order of id.
    pub candidates: Vec<FoldCandidate>,
    pub over_budget: Vec<FileId>,
    pub unreadable: Vec<(FileId, Error)>,
}

impl FoldCandidate {
    /// `None` for a file that is not text.
    fn read(
        id: FileId,
        file: &FileChange,
        effects: Pair<Effect>,
        whitespace: Whitespace,
        aside: Option<&AsideLines>,
    ) -> Result<Option<Self>> {
        let Some(texts) = file.texts()? else {
            return Ok(None);
        };
        let mut slots = diff::aligned_slots(file.edits(whitespace), texts.plain());
        slots.retain(|slot| slot.is_change());
        slots.shrink_to_fit();
        let changed = slots.iter().flat_map(|slot| {
            Side::BOTH.map(|side| Some(SideLine::new(side, slot.changed_line(side)?)))
        });
        let set_aside = changed
            .flatten()
            .filter_map(|at| Some((at, aside?.reason(at.side, at.line)?)))
            .collect();
        Ok(Some(FoldCandidate {
            set_aside,
            id,
            held_bytes: texts.plain().map(held_bytes).sum(),
            starts_by_itself: file.is_entry_point()
                || STARTING_NAMES
                    .iter()
                    .any(|name| name.as_bytes() == file.path().file_name()),
            loses_lines: slots
                .iter()
                .any(|slot| slot.changed_line(Side::Old).is_some()),
            texts,
            slots,
            effects,
        }))
    }

    pub fn changed_lines(&self, side: Side) -> impl Iterator<Item = u32> {
        self.slots
            .iter()
            .filter_map(move |slot| slot.changed_line(side))
    }

    pub fn setting(&self, side: Side, line: u32) -> Setting {
        Setting::at(&self.texts[side], line, self.effects[side])
    }
}

fn held_bytes(text: &Text) -> usize {
    let bytes = text.as_str().as_bytes();
    let quotes = memchr::memchr3_iter(b'"', b'\'', b'`', bytes).count();
    let comments = memchr::memchr2_iter(b'/', b'#', bytes).count();
    bytes.len() + LINE_BYTES * text.line_count() as usize + MARK_BYTES * (quotes + comments)
}

/// Takes the files that are shown before the others, and small ones before large ones.
pub fn gather(comparison: &Comparison, scope: &Scope, aside: &SetAside) -> Gathered {
    let mut gathered = Gathered::default();
    let mut wanted = Vec::new();
    let mut lines_left = MOST_CHANGED_LINES;
    let is_whole_aside = |id| aside.of(id).is_some_and(|lines| lines.whole.is_some());
    for (id, lines) in by_priority(comparison, scope)
        .into_iter()
        .filter(|&(id, _)| !is_whole_aside(id))
    {
        if lines <= lines_left {
            lines_left -= lines;
            wanted.push(id);
        } else {
            gathered.over_budget.push(id);
        }
    }
    gathered.read(&wanted, comparison, scope.lens, aside);
    gathered.candidates.sort_by_key(|candidate| candidate.id);
    gathered
}

/// The files that have changed lines, and how many.
fn by_priority(comparison: &Comparison, scope: &Scope) -> Vec<(FileId, usize)> {
    let Lens {
        whitespace,
        presentation,
    } = scope.lens;
    let mut files: Vec<(FileId, usize)> = comparison
        .changed_in_parallel()
        .filter(|(_, file)| file.is_listed_in(presentation))
        .map(|(id, _)| {
            (
                id,
                comparison.shown(id, presentation).counts(whitespace).sum(),
            )
        })
        .filter(|&(_, lines)| lines > 0)
        .collect();
    files.sort_by_cached_key(|&(id, _)| {
        let entries = comparison[id].entries().into_iter().flatten();
        (
            scope.hidden.contains(&id),
            entries.map(|entry| entry.size).max(),
        )
    });
    files
}

impl Gathered {
    /// Stops at the first file that there is no room for. What a text takes is known only once it is read.
    fn read(&mut self, files: &[FileId], comparison: &Comparison, lens: Lens, aside: &SetAside) {
        let read_batch = |batch: &[FileId]| -> Vec<_> {
            let effects =
                |&id: &FileId| (id, Pair::from_fn(|side| Effect::of(comparison, id, side)));
            let read = |(id, effects)| {
                FoldCandidate::read(
                    id,
                    &comparison.shown(id, lens.presentation),
                    effects,
                    lens.whitespace,
                    aside.of(id),
                )
            };
            Vec::from_iter(batch.iter().map(effects))
                .into_par_iter()
                .map(read)
                .collect()
        };
        let outcomes = files
            .chunks(2 * rayon::current_num_threads())
            .flat_map(read_batch);
        let mut bytes_left = MOST_HELD_BYTES;
        for (position, outcome) in outcomes.enumerate() {
            match outcome {
                Ok(Some(candidate)) if candidate.held_bytes > bytes_left => {
                    self.over_budget.extend(&files[position..]);
                    return;
                }
                Ok(Some(candidate)) => {
                    bytes_left -= candidate.held_bytes;
                    self.candidates.push(candidate);
                }
                Ok(None) => {}
                Err(error) => self.unreadable.push((files[position], error)),
            }
        }
    }
}

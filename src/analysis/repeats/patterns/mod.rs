//! Counts edits across the package, and folds the lines that are made of common ones alone.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Candidate, Hints, edits};
use crate::base::side::{Pair, Side};
use crate::base::text::Text;
use crate::compare::{Comparison, Place, Status};
use crate::diff::{self, Slot, SlotKind, WordEdit};

const LEAST_OCCURRENCES: usize = 5;
/// A pattern is one more thing to read, so it has to save more than that.
const LEAST_FOLDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PatternKind {
    Version,
    Tokens,
    /// Whole lines, inserted or removed.
    Block,
}

pub struct Pattern {
    pub kind: PatternKind,
    pub texts: Pair<String>,
    /// The most unusual first.
    pub occurrences: Vec<Occurrence>,
    /// The line of the most usual occurrence, as it now reads. Empty for a block.
    pub example: String,
    pub files: usize,
    /// How many folded lines it has a part in.
    pub lines: usize,
}

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub place: Place,
    /// Where it begins in its line.
    pub byte: usize,
    /// If not, something else changed there too.
    pub is_folded: bool,
}

type Key<'a> = (PatternKind, Pair<&'a str>);

/// A pair of lines, or a block, that folds as a whole or not at all.
struct Unit<'a> {
    candidate: usize,
    slots: &'a [Slot],
    parts: Vec<Part<'a>>,
    is_pinned: bool,
}

struct Part<'a> {
    key: Key<'a>,
    changed: WordEdit,
    /// Stands for what surrounds it.
    surroundings: u64,
    /// The key's position among all keys.
    pattern: usize,
}

#[derive(Clone, Copy, Default)]
struct Count {
    occurrences: usize,
    folds: usize,
    is_listed: bool,
}

pub fn fold(
    candidates: &mut [Candidate],
    comparison: &Comparison,
    hints: &Hints<'_>,
) -> Vec<Pattern> {
    let (inputs, mut outputs): (Vec<_>, Vec<_>) = candidates
        .iter_mut()
        .map(
            |Candidate {
                 id,
                 texts,
                 slots,
                 folds,
             }| ((*id, texts.plain(), &slots[..]), folds),
        )
        .unzip();
    let is_edited = |id| !matches!(comparison[id].status, Status::Added | Status::Deleted);
    let edited = inputs
        .par_iter()
        .enumerate()
        .with_max_len(1)
        .filter(|(_, (id, ..))| is_edited(*id));
    let mut units: Vec<Unit<'_>> = edited
        .flat_map(|(candidate, &(file, texts, slots))| {
            let runs: Vec<&[Slot]> = slots.chunk_by(is_one_block).collect();
            runs.into_par_iter()
                .with_min_len(256)
                .filter_map(move |slots| {
                    let is_pinned = |slot: &Slot| {
                        hints.pinned.contains(&Place {
                            file,
                            side: Side::New,
                            line: slot.at.new,
                        })
                    };
                    Some(Unit {
                        candidate,
                        slots,
                        parts: parts(slots, texts, hints)?,
                        is_pinned: slots.iter().any(is_pinned),
                    })
                })
        })
        .collect();

    let mut numbers: HashMap<Key<'_>, usize> = HashMap::default();
    let mut keys = Vec::new();
    for part in units.iter_mut().flat_map(|unit| &mut unit.parts) {
        part.pattern = *numbers.entry(part.key).or_insert_with(|| {
            keys.push(part.key);
            keys.len() - 1
        });
    }
    let counts = choose(&units, &keys);

    let mut found: HashMap<usize, Vec<(Occurrence, u64, usize)>> = HashMap::default();
    for unit in &units {
        let is_folded = unit.folds_with(&counts);
        let (known, others): (Vec<&Part<'_>>, Vec<_>) = unit
            .parts
            .iter()
            .partition(|part| counts[part.pattern].is_listed);
        let first = unit.slots[0];
        if is_folded {
            unit.slots
                .iter()
                .for_each(|&slot| outputs[unit.candidate].fold_slot(slot));
        } else if !known.is_empty() && !others.is_empty() {
            outputs[unit.candidate].unexplained.insert(
                first.at.new,
                others.iter().map(|part| part.changed.clone()).collect(),
            );
        }
        let side = if first.kind == SlotKind::Removed {
            Side::Old
        } else {
            Side::New
        };
        let lines = if first.kind == SlotKind::Replaced {
            2
        } else {
            unit.slots.len()
        };
        for part in known {
            let place = Place {
                file: inputs[unit.candidate].0,
                side,
                line: first.at[side],
            };
            let occurrence = Occurrence {
                place,
                byte: part.changed[side].start,
                is_folded,
            };
            found
                .entry(part.pattern)
                .or_default()
                .push((occurrence, part.surroundings, lines));
        }
    }
    let line_at = |place: Place| {
        let candidate = inputs.binary_search_by_key(&place.file, |(id, ..)| *id);
        candidate.map_or("", |candidate| {
            inputs[candidate].1[place.side].line(place.line)
        })
    };
    let mut patterns: Vec<Pattern> = found
        .into_iter()
        .map(|(number, found)| pattern(keys[number], found, line_at))
        .collect();
    patterns.sort_by(|one, other| {
        (Reverse(one.lines), &one.texts, one.kind).cmp(&(
            Reverse(other.lines),
            &other.texts,
            other.kind,
        ))
    });
    patterns
}

fn is_one_block(one: &Slot, next: &Slot) -> bool {
    one.kind == next.kind && one.kind != SlotKind::Replaced && one.end() == next.at
}

/// `None` if no pattern can explain these slots.
fn parts<'a>(slots: &[Slot], texts: Pair<&'a Text>, hints: &Hints<'_>) -> Option<Vec<Part<'a>>> {
    let hash = |around: [&str; 2]| foldhash::fast::FixedState::default().hash_one(around);
    let first = slots.first()?;
    let last = slots.last()?;
    let lines = Pair::from_fn(|side| {
        &texts[side].as_str()
            [texts[side].offset_of(first.at[side])..texts[side].offset_of(last.end()[side])]
    });
    if first.kind != SlotKind::Replaced {
        let around = [
            texts.new.line(first.at.new.saturating_sub(1)),
            texts.new.line(last.end().new),
        ];
        let is_bare_punctuation = lines
            .into_iter()
            .any(|block| !block.trim().is_empty() && !has_word(block));
        let part = Part {
            key: (PatternKind::Block, lines),
            changed: Pair::default(),
            surroundings: hash(around),
            pattern: 0,
        };
        return (!is_bare_punctuation).then(|| vec![part]);
    }
    let part = |edit: edits::AnchoredEdit| {
        let kind = if edit.is_version {
            PatternKind::Version
        } else {
            PatternKind::Tokens
        };
        let key = (
            kind,
            Pair::from_fn(|side| &lines[side][edit.anchored[side].clone()]),
        );
        Part {
            key,
            surroundings: hash(edits::neighbours(lines.old, &edit.anchored.old)),
            changed: edit.changed,
            pattern: 0,
        }
    };
    Some(
        edits::between(lines, hints.versions)?
            .into_iter()
            .map(part)
            .collect(),
    )
}

fn has_word(text: &str) -> bool {
    diff::tokens(text).any(diff::is_word)
}

impl Unit<'_> {
    fn folds_with(&self, counts: &[Count]) -> bool {
        !self.is_pinned && self.parts.iter().all(|part| counts[part.pattern].is_listed)
    }
}

/// Dropping a pattern unfolds lines, which can leave another one with too little to do.
fn choose(units: &[Unit<'_>], keys: &[Key<'_>]) -> Vec<Count> {
    let mut counts = vec![Count::default(); keys.len()];
    units
        .iter()
        .flat_map(|unit| &unit.parts)
        .for_each(|part| counts[part.pattern].occurrences += 1);
    for (count, (kind, _)) in counts.iter_mut().zip(keys) {
        count.is_listed = *kind == PatternKind::Version || count.occurrences >= LEAST_OCCURRENCES;
    }
    const MOST_ROUNDS: usize = 8;
    for _ in 0..MOST_ROUNDS {
        let folding: Vec<&Unit<'_>> = units
            .iter()
            .filter(|unit| unit.folds_with(&counts))
            .collect();
        counts.iter_mut().for_each(|count| count.folds = 0);
        folding
            .iter()
            .flat_map(|unit| &unit.parts)
            .for_each(|part| counts[part.pattern].folds += 1);
        let mut is_settled = true;
        for (count, (kind, texts)) in counts
            .iter_mut()
            .zip(keys)
            .filter(|(count, _)| count.is_listed)
        {
            let least = match kind {
                PatternKind::Version => 1,
                _ if texts.into_iter().any(has_word) => LEAST_FOLDS,
                _ => LEAST_OCCURRENCES,
            };
            count.is_listed = count.folds >= least;
            is_settled &= count.is_listed;
        }
        if is_settled {
            break;
        }
    }
    counts
}

/// `found` is in file order: each occurrence, its surroundings, and the lines that it stands in.
fn pattern<'a>(
    (kind, texts): Key<'_>,
    mut found: Vec<(Occurrence, u64, usize)>,
    line_at: impl Fn(Place) -> &'a str,
) -> Pattern {
    let files = found
        .chunk_by(|one, other| one.0.place.file == other.0.place.file)
        .count();
    let units = found.chunk_by(|one, other| one.0.place == other.0.place);
    let lines = units
        .map(|unit| if unit[0].0.is_folded { unit[0].2 } else { 0 })
        .sum();
    let mut usual: HashMap<u64, usize> = HashMap::default();
    found
        .iter()
        .for_each(|(_, surroundings, _)| *usual.entry(*surroundings).or_default() += 1);
    found.sort_by_key(|(occurrence, surroundings, _)| (occurrence.is_folded, usual[surroundings]));
    let occurrences: Vec<Occurrence> = found
        .into_iter()
        .map(|(occurrence, ..)| occurrence)
        .collect();
    let example = occurrences
        .last()
        .filter(|_| kind != PatternKind::Block)
        .map(|usual| usual.excerpt(line_at(usual.place)));
    Pattern {
        kind,
        texts: texts.map(str::to_owned),
        example: example.unwrap_or_default(),
        occurrences,
        files,
        lines,
    }
}

impl Occurrence {
    /// The part of its line around it.
    pub fn excerpt(&self, line: &str) -> String {
        let start = line.floor_char_boundary(self.byte.saturating_sub(50));
        let cut = if line[..start].trim().is_empty() {
            ""
        } else {
            "…"
        };
        format!(
            "{cut}{}",
            crate::base::text::shortened(line[start..].trim(), 110).replace('\t', " ")
        )
    }
}

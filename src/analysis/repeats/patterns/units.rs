//! Cuts the changes into units, and finds the edits that each is made of.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::PatternKind;
use super::edits::{self, AnchoredEdit};
use crate::analysis::repeats::candidates::FoldCandidate;
use crate::analysis::repeats::setting::Effect;
use crate::analysis::scope::Hints;
use crate::base::side::{Pair, Side, SideLine};
use crate::base::text::Text;
use crate::compare::{Comparison, FileId, Place, Status};
use crate::diff::{self, Slot, SlotKind, WordEdit};

/// One unit is too little work to hand to another thread.
const LEAST_UNITS_PER_TASK: usize = 64;
/// Each costs up to 350 bytes until the patterns are chosen.
const MOST_COUNTED_EDITS: usize = 1_000_000;
/// The edits are counted after this many units.
const BATCH_UNITS: usize = 8192;

/// Edits with equal keys are one pattern.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatternKey<'a> {
    pub kind: PatternKind,
    pub texts: Pair<&'a str>,
}

/// A pair of lines, or a block, that folds as a whole or not at all.
pub struct FoldUnit<'a> {
    /// Its file's position among the candidates.
    pub candidate: usize,
    /// Never empty.
    pub slots: &'a [Slot],
    pub edits: Vec<UnitEdit<'a>>,
    pub is_pinned: bool,
    /// Whether its file runs and, for a block, it begins in no comment or string.
    pub runs: bool,
}

pub struct UnitEdit<'a> {
    key: PatternKey<'a>,
    pub changed: WordEdit,
    /// A hash of the tokens or lines on either side.
    pub surroundings: u64,
    /// The key's position among all keys, once `number_edits` has run.
    pub pattern: usize,
}

impl<'a> FoldUnit<'a> {
    /// The side on which it is shown.
    pub fn side(&self) -> Side {
        shown_side(self.slots)
    }

    /// Its text, if it is whole lines of code that runs.
    fn running_block(&self) -> Option<&'a str> {
        let key = self.edits.first()?.key;
        let text = key.texts[self.side()].trim();
        (self.runs && key.kind == PatternKind::Block && !text.is_empty()).then_some(text)
    }

    /// On both sides together.
    pub fn line_count(&self) -> usize {
        if self.slots[0].kind == SlotKind::Replaced {
            2
        } else {
            self.slots.len()
        }
    }
}

/// In file order, with the files that the budget did not reach the end of.
/// What no pattern could explain is left out, and so are whole added and deleted files.
pub fn cut<'a>(
    candidates: &'a [FoldCandidate],
    comparison: &Comparison,
    hints: &Hints<'_>,
) -> (Vec<FoldUnit<'a>>, Vec<FileId>) {
    let mut stretches = Vec::new();
    for (position, file) in candidates.iter().enumerate() {
        if !matches!(comparison[file.id].status, Status::Added | Status::Deleted) {
            stretches.extend(
                file.slots
                    .chunk_by(is_one_block)
                    .map(|slots| (position, slots)),
            );
        }
    }
    let mut batches = stretches.chunks(BATCH_UNITS);
    let mut units = Vec::new();
    let mut edits = 0;
    while edits < MOST_COUNTED_EDITS
        && let Some(batch) = batches.next()
    {
        let found: Vec<FoldUnit<'a>> = batch
            .par_iter()
            .with_min_len(LEAST_UNITS_PER_TASK)
            .filter_map(|&(position, slots)| unit(position, &candidates[position], slots, hints))
            .collect();
        edits += found.iter().map(|unit| unit.edits.len()).sum::<usize>();
        units.extend(found);
    }
    for in_file in units.chunk_by_mut(|one, next| one.candidate == next.candidate) {
        pin_reordered(in_file);
    }
    let mut over_budget: Vec<FileId> = batches
        .flatten()
        .map(|&(position, _)| candidates[position].id)
        .collect();
    over_budget.dedup();
    (units, over_budget)
}

fn unit<'a>(
    position: usize,
    file: &'a FoldCandidate,
    slots: &'a [Slot],
    hints: &Hints<'_>,
) -> Option<FoldUnit<'a>> {
    let is_aside = |slot: &Slot, side| {
        slot.changed_line(side)
            .is_some_and(|line| file.set_aside.contains_key(&SideLine::new(side, line)))
    };
    let is_pinned = |slot: &Slot| {
        Side::BOTH.into_iter().any(|side| is_aside(slot, side))
            || hints.pins(Place {
                file: file.id,
                side: Side::New,
                line: slot.at.new,
            })
    };
    let mut edits = edits_in(slots, file.texts.plain(), hints)?;
    edits.shrink_to_fit();
    let side = shown_side(slots);
    let runs = match slots[0].kind {
        SlotKind::Replaced => file.effects[side] == Effect::Runs,
        _ => file.setting(side, slots[0].at[side]).runs(),
    };
    Some(FoldUnit {
        candidate: position,
        slots,
        edits,
        is_pinned: slots.iter().any(is_pinned),
        runs,
    })
}

fn shown_side(slots: &[Slot]) -> Side {
    if slots[0].kind == SlotKind::Removed {
        Side::Old
    } else {
        Side::New
    }
}

/// Code that is removed in one place of a file and inserted in another has changed its order.
/// Listed as two patterns, that could not be told.
fn pin_reordered(units: &mut [FoldUnit<'_>]) {
    let mut blocks: Pair<HashSet<&str>> = Pair::default();
    for unit in &*units {
        blocks[unit.side()].extend(unit.running_block());
    }
    for unit in units {
        if let Some(block) = unit.running_block() {
            unit.is_pinned |= blocks.old.contains(block) && blocks.new.contains(block);
        }
    }
}

/// Gives edits with equal keys one number, and returns the key of each number.
pub fn number_edits<'a>(units: &mut [FoldUnit<'a>]) -> Vec<PatternKey<'a>> {
    let mut numbers: HashMap<PatternKey<'a>, usize> = HashMap::default();
    let mut keys = Vec::new();
    for edit in units.iter_mut().flat_map(|unit| &mut unit.edits) {
        edit.pattern = *numbers.entry(edit.key).or_insert_with(|| {
            keys.push(edit.key);
            keys.len() - 1
        });
    }
    keys
}

pub fn has_word(text: &str) -> bool {
    diff::tokens(text).any(diff::is_word)
}

fn is_one_block(one: &Slot, next: &Slot) -> bool {
    one.kind == next.kind && one.kind != SlotKind::Replaced && one.end() == next.at
}

/// `None` if no pattern can explain these slots.
fn edits_in<'a>(
    slots: &[Slot],
    texts: Pair<&'a Text>,
    hints: &Hints<'_>,
) -> Option<Vec<UnitEdit<'a>>> {
    let first = slots.first()?;
    let end = slots.last()?.end();
    let lines = Pair::from_fn(|side| {
        let text = texts[side];
        &text.as_str()[text.offset_of(first.at[side])..text.offset_of(end[side])]
    });
    if first.kind == SlotKind::Replaced {
        let edits = edits::between(lines, hints.versions)?.into_iter();
        return Some(edits.map(|edit| UnitEdit::in_line(lines, edit)).collect());
    }
    let is_bare_punctuation = |block: &str| !block.trim().is_empty() && !has_word(block);
    if lines.into_iter().any(is_bare_punctuation) {
        return None;
    }
    let around = [first.at.new.saturating_sub(1), end.new].map(|line| texts.new.line(line));
    Some(vec![UnitEdit::block(lines, around)])
}

impl<'a> UnitEdit<'a> {
    fn in_line(lines: Pair<&'a str>, edit: AnchoredEdit) -> Self {
        let kind = if edit.is_version {
            PatternKind::Version
        } else {
            PatternKind::Tokens
        };
        let texts = Pair::from_fn(|side| &lines[side][edit.anchored[side].clone()]);
        let around = edits::neighbours(lines.old, &edit.anchored.old);
        UnitEdit::new(PatternKey { kind, texts }, edit.changed, around)
    }

    fn block(texts: Pair<&'a str>, around: [&str; 2]) -> Self {
        let kind = PatternKind::Block;
        UnitEdit::new(PatternKey { kind, texts }, WordEdit::default(), around)
    }

    fn new(key: PatternKey<'a>, changed: WordEdit, around: [&str; 2]) -> Self {
        UnitEdit {
            key,
            changed,
            surroundings: foldhash::fast::FixedState::default().hash_one(around),
            pattern: 0,
        }
    }
}

//! Gathers where each chosen pattern occurs, and what it saves.

use foldhash::HashMap;

use super::choice::PatternChoice;
use super::units::{FoldUnit, PatternKey};
use super::{Occurrence, Pattern, PatternKind};
use crate::analysis::repeats::candidates::FoldCandidate;
use crate::analysis::repeats::setting::Effect;
use crate::compare::Place;

/// An occurrence, with what ranks and counts it.
struct Sighting {
    occurrence: Occurrence,
    surroundings: u64,
    /// Of its whole unit.
    folded_lines: usize,
    is_in_code: bool,
}

/// Those that explain the most code first, then those that explain the most other lines.
/// Those that change only white space and separators come last.
pub fn patterns(
    units: &[FoldUnit<'_>],
    keys: &[PatternKey<'_>],
    choice: &PatternChoice,
    candidates: &[FoldCandidate],
) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = sightings(units, choice, candidates)
        .into_iter()
        .map(|(pattern, found)| summarise(keys[pattern], found, candidates))
        .collect();
    let weight = |pattern: &Pattern| {
        let texts = pattern.texts.as_ref();
        let is_layout = |sign: char| sign.is_whitespace() || matches!(sign, ',' | ';');
        let has_words = texts.into_iter().any(|text| !text.chars().all(is_layout));
        (has_words, pattern.code_lines, pattern.lines)
    };
    patterns.sort_by(|one, other| {
        weight(other)
            .cmp(&weight(one))
            .then_with(|| one.texts.cmp(&other.texts))
            .then(one.kind.cmp(&other.kind))
    });
    patterns
}

/// By the pattern's number, each in file order.
fn sightings(
    units: &[FoldUnit<'_>],
    choice: &PatternChoice,
    candidates: &[FoldCandidate],
) -> HashMap<usize, Vec<Sighting>> {
    let mut found: HashMap<usize, Vec<Sighting>> = HashMap::default();
    for unit in units {
        let is_folded = choice.folds(unit);
        let side = unit.side();
        let place = Place {
            file: candidates[unit.candidate].id,
            side,
            line: unit.slots[0].at[side],
        };
        for edit in unit.edits.iter().filter(|edit| choice.lists(edit)) {
            found.entry(edit.pattern).or_default().push(Sighting {
                occurrence: Occurrence {
                    place,
                    byte: edit.changed[side].start,
                    is_folded,
                },
                surroundings: edit.surroundings,
                is_in_code: candidates[unit.candidate].effects[side] == Effect::Runs,
                folded_lines: if is_folded { unit.line_count() } else { 0 },
            });
        }
    }
    found
}

fn summarise(key: PatternKey<'_>, found: Vec<Sighting>, candidates: &[FoldCandidate]) -> Pattern {
    let files = found
        .chunk_by(|one, next| one.occurrence.place.file == next.occurrence.place.file)
        .count();
    // A line counts once, however often the pattern occurs in it.
    let units = found
        .chunk_by(|one, next| one.occurrence.place == next.occurrence.place)
        .map(|in_unit| &in_unit[0]);
    let lines = units.clone().map(|unit| unit.folded_lines).sum();
    let code_lines = units
        .filter(|unit| unit.is_in_code)
        .map(|unit| unit.folded_lines)
        .sum();
    let occurrences = most_unusual_first(found);
    let example = match occurrences.last() {
        Some(usual) if key.kind != PatternKind::Block => {
            usual.excerpt(line_at(usual.place, candidates))
        }
        _ => String::new(),
    };
    Pattern {
        kind: key.kind,
        texts: key.texts.map(str::to_owned),
        occurrences,
        example,
        files,
        lines,
        code_lines,
    }
}

/// Those that did not fold, then those in rare surroundings.
fn most_unusual_first(mut found: Vec<Sighting>) -> Vec<Occurrence> {
    let mut frequency: HashMap<u64, usize> = HashMap::default();
    for sighting in &found {
        *frequency.entry(sighting.surroundings).or_default() += 1;
    }
    found.sort_by_key(|sighting| {
        (
            sighting.occurrence.is_folded,
            frequency[&sighting.surroundings],
        )
    });
    found
        .into_iter()
        .map(|sighting| sighting.occurrence)
        .collect()
}

fn line_at(place: Place, candidates: &[FoldCandidate]) -> &str {
    candidates
        .binary_search_by_key(&place.file, |candidate| candidate.id)
        .map_or("", |position| {
            candidates[position].texts[place.side].line(place.line)
        })
}

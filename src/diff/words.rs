//! Which words changed between two lines.

use std::hash::BuildHasher;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::sequence_diff;
use crate::base::limits;
use crate::base::sequence::shared_start;
use crate::base::side::Pair;

/// Old bytes that gave way to new bytes. Either range may be empty.
pub type WordEdit = Pair<Range<usize>>;

/// Past this many tokens, the line diff's algorithm takes over: it is faster and has a budget.
const MANY_TOKENS: usize = 600;
/// A longer difference is first narrowed down in phrases, which takes a fraction of the memory.
const PHRASES_FROM_BYTES: usize = 256 * 1024;
/// A phrase ends where this many bits of a rolling hash are 0: once in 64 tokens.
const PHRASE_END_BITS: u32 = 6;
/// Each token shifts the rolling hash this far, so that only the last eight tokens count.
const BITS_PER_TOKEN: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CharacterClass {
    Word,
    Space,
    /// Each is a token of its own. Scripts without spaces are here too.
    Single,
}

fn class(character: char) -> CharacterClass {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => CharacterClass::Word,
        ' ' | '\t' => CharacterClass::Space,
        // Letters of the alphabets beyond ASCII, and their combining accents.
        '\u{c0}'..'\u{2000}'
            if character.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&character) =>
        {
            CharacterClass::Word
        }
        _ => CharacterClass::Single,
    }
}

pub fn is_word(token: &str) -> bool {
    token
        .chars()
        .next()
        .is_some_and(|first| class(first) == CharacterClass::Word)
}

/// Words, runs of spaces, and single other characters. Together they are the whole text.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = match class(first) {
            CharacterClass::Single => first.len_utf8(),
            run => text
                .find(|character| class(character) != run)
                .unwrap_or(text.len()),
        };
        let (token, rest) = text.split_at(length);
        text = rest;
        Some(token)
    })
}

/// In order. What lies between the edits is the same on both sides.
pub fn changed_words(lines: Pair<&str>) -> Vec<WordEdit> {
    let middle = differing_middle(lines);
    let size = |bytes: &WordEdit| bytes.old.len() + bytes.new.len();
    if size(&middle) <= PHRASES_FROM_BYTES {
        return changed_pieces(lines, &middle, tokens);
    }
    let refine = |coarse: WordEdit| {
        if size(&coarse) <= limits::WORD_DIFF_BYTES {
            changed_pieces(lines, &coarse, tokens)
        } else {
            vec![coarse]
        }
    };
    changed_pieces(lines, &middle, phrases)
        .into_iter()
        .flat_map(refine)
        .collect()
}

/// Runs of about 64 tokens. Where one ends depends only on the last few tokens, so both sides are cut alike.
fn phrases(mut text: &str) -> impl Iterator<Item = &str> {
    let hasher = foldhash::fast::FixedState::default();
    std::iter::from_fn(move || {
        let mut recent = 0_u64;
        let mut length = 0;
        for token in tokens(text) {
            recent = (recent << BITS_PER_TOKEN).wrapping_add(hasher.hash_one(token));
            length += token.len();
            if recent.leading_zeros() >= PHRASE_END_BITS {
                break;
            }
        }
        let (phrase, rest) = text.split_at(length);
        text = rest;
        (length > 0).then_some(phrase)
    })
}

/// Diffs the `middle` of both lines in the pieces that `cut` makes.
fn changed_pieces<'a, I: Iterator<Item = &'a str>>(
    lines: Pair<&'a str>,
    middle: &WordEdit,
    cut: fn(&'a str) -> I,
) -> Vec<WordEdit> {
    let pieces: Pair<Vec<&str>> =
        Pair::from_fn(|side| cut(&lines[side][middle[side].clone()]).collect());
    let changed = changed_ranges(pieces.as_ref().map(Vec::as_slice));
    // Each piece is a slice of its line, so its address gives its offset.
    let offset = |side, index: usize| match pieces[side].get(index) {
        Some(piece) => piece.as_ptr().addr() - lines[side].as_ptr().addr(),
        None => middle[side].end,
    };
    let mut edits: Vec<WordEdit> = Vec::with_capacity(changed.len());
    for range in changed {
        let edit =
            Pair::from_fn(|side| offset(side, range[side].start)..offset(side, range[side].end));
        match edits.last_mut() {
            Some(last) if last.old.end == edit.old.start => {
                last.old.end = edit.old.end;
                last.new.end = edit.new.end;
            }
            _ => edits.push(edit),
        }
    }
    edits
}

/// Which pieces gave way to which, by their positions.
fn changed_ranges(pieces: Pair<&[&str]>) -> Vec<Pair<Range<usize>>> {
    if pieces.map(<[&str]>::len).sum() > MANY_TOKENS {
        let edits = sequence_diff(pieces.map(|pieces| pieces.iter().copied())).edits;
        let widen = |range: Range<u32>| range.start as usize..range.end as usize;
        return edits.into_iter().map(|edit| edit.map(widen)).collect();
    }
    let mut changed = Vec::new();
    let mut at = Pair::new(0, 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, pieces.old, pieces.new) {
        let start = at;
        // Only its lengths are used: the positions of deletions on the new side are not in order.
        at += Pair::new(operation.old_range().len(), operation.new_range().len());
        if operation.tag() != DiffTag::Equal {
            changed.push(Pair::from_fn(|side| start[side]..at[side]));
        }
    }
    changed
}

/// The lines without the whole tokens that both begin and end with.
pub fn differing_middle(lines: Pair<&str>) -> Pair<Range<usize>> {
    let mut before = shared_start(lines.old.bytes(), lines.new.bytes());
    while !lines
        .into_iter()
        .all(|line| is_token_boundary(line, before))
    {
        before -= 1;
    }
    let rest = lines.map(|line| &line[before..]);
    let mut after = shared_start(rest.old.bytes().rev(), rest.new.bytes().rev());
    while !lines
        .into_iter()
        .all(|line| is_token_boundary(line, line.len() - after))
    {
        after -= 1;
    }
    lines.map(|line| before..line.len() - after)
}

fn is_token_boundary(line: &str, offset: usize) -> bool {
    let Some((before, after)) = line.split_at_checked(offset) else {
        return false;
    };
    let before = before.chars().next_back().map(class);
    let after = after.chars().next().map(class);
    before
        .zip(after)
        .is_none_or(|(before, after)| before != after || before == CharacterClass::Single)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn whole_words_change() {
        let lines = Pair::new("f(count: str, naïve)", "f(counter: builtins.str, naïve)");
        let edits = changed_words(lines);
        let texts: Vec<_> = edits
            .iter()
            .map(|edit| (&lines.old[edit.old.clone()], &lines.new[edit.new.clone()]))
            .collect();
        assert_eq!(texts, [("count", "counter"), ("", "builtins.")]);
    }

    #[test]
    fn words_far_apart_in_a_huge_line_are_found() {
        let filler: String = (0..100_000).map(|index| format!("f({index}),")).collect();
        let lines =
            Pair::new("old", "new").map(|word| format!("{word},{filler}{word},{filler}{word}"));
        let edits = changed_words(lines.as_ref().map(String::as_str));
        assert_eq!(
            edits
                .into_iter()
                .map(|edit| &lines.new[edit.new])
                .collect::<Vec<_>>(),
            ["new"; 3]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn word_edits_turn_the_old_line_into_the_new(old in "[abéè日 .(]{0,600}", new in "[abéè日 .(]{0,600}") {
            let mut rebuilt = String::new();
            let mut copied = 0;
            for edit in changed_words(Pair::new(&old, &new)) {
                rebuilt += &old[copied..edit.old.start];
                prop_assert_eq!(rebuilt.len(), edit.new.start);
                rebuilt += &new[edit.new];
                copied = edit.old.end;
            }
            prop_assert_eq!(rebuilt + &old[copied..], new);
        }
    }
}

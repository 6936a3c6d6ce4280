//! Makes one place of uses that stand together, and of the same lines in several bundles.

use super::excerpt::{CodePlace, Excerpt};
use super::reason::{AttentionReason, Stake};
use crate::base::text::counted;
use crate::diff::SlotKind;

/// Of one stake. More are counted.
const MOST_PLACES: usize = 30;
/// A use this many lines below another belongs to its place.
const NEAR_LINES: usize = 5;
/// Two places are one if they agree this far on each side.
const COMPARED_LINES: usize = 2;

/// In the order of their stakes.
pub fn joined(mut reasons: Vec<AttentionReason>) -> Vec<AttentionReason> {
    reasons.sort_by_key(|reason| reason.stake);
    let mut places: Vec<AttentionReason> = Vec::new();
    for reason in reasons {
        if !places.last_mut().is_some_and(|it| extend(it, &reason)) {
            places.push(reason);
        }
    }
    let mut listed: Vec<AttentionReason> = Vec::new();
    for of_stake in places.chunk_by(|one, other| one.stake == other.stake) {
        let first = listed.len();
        let mut unlisted = 0;
        for reason in of_stake {
            if listed[first..].iter_mut().any(|it| add_copy(it, reason)) {
                continue;
            }
            if listed.len() - first < MOST_PLACES {
                listed.push(reason.clone());
            } else {
                unlisted += 1;
            }
        }
        listed.extend((unlisted > 0).then(|| rest(of_stake[0].stake, unlisted)));
    }
    listed
}

fn rest(stake: Stake, unlisted: usize) -> AttentionReason {
    let places = counted(unlisted, "more place");
    let message = format!("The package's own review has {places} of this kind.");
    AttentionReason {
        unlisted,
        ..AttentionReason::new(stake, places, message)
    }
}

/// False unless `next` is a use of the same kind, a few lines further down.
fn extend(known: &mut AttentionReason, next: &AttentionReason) -> bool {
    let is_same_use = known.stake == Stake::Capability && known.gist == next.gist;
    let (Some(own), Some(other)) = (&mut known.place, &next.place) else {
        return false;
    };
    let (Some(excerpt), Some(below)) = (&mut own.excerpt, &other.excerpt) else {
        return false;
    };
    let wanted = &below.lines[below.focus];
    let near = excerpt.lines[excerpt.focus..].iter().take(NEAR_LINES + 1);
    let distance = near
        .map(|line| (line.kind, line.number, &line.text))
        .position(|line| line == (wanted.kind, wanted.number, &wanted.text));
    match distance.filter(|_| is_same_use && own.path == other.path) {
        Some(distance) => excerpt.reach = excerpt.reach.max(distance),
        None => return false,
    }
    if let Some(name) = next
        .subject
        .as_ref()
        .filter(|it| !known.message.contains(*it))
    {
        known.message += &format!(", {name}");
    }
    true
}

/// False unless `next` has the same lines in another place.
fn add_copy(known: &mut AttentionReason, next: &AttentionReason) -> bool {
    let (Some(own), Some(other)) = (&mut known.place, &next.place) else {
        return false;
    };
    let wording = |place: &CodePlace| place.excerpt.as_ref().map(wording);
    let is_copy = known.message == next.message
        && next.uses.is_empty()
        && wording(own).is_some_and(|own| Some(own) == wording(other));
    own.copies.extend(is_copy.then(|| other.title()));
    is_copy
}

/// Bundles of one source differ in their indentation.
fn wording(excerpt: &Excerpt) -> Vec<String> {
    let (_, lines) = excerpt.around(COMPARED_LINES);
    let present = lines.iter().filter(|line| line.kind != SlotKind::Removed);
    present.map(|line| line.text.trim().to_owned()).collect()
}

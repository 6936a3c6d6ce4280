//! Pairs the uses in a file's two versions, and keeps what is left over.

use std::hash::Hash;

use crate::base::side::{Pair, Side};
use crate::base::tally::Tally;
use crate::code::Site;
use crate::diff::Edit;

/// The lost ones and the gained ones, each in order.
pub fn unmatched(sites: Pair<&[Site]>, edits: &[Edit]) -> Pair<Vec<Site>> {
    let mut rest: Pair<Vec<&Site>> = sites.map(|sites| sites.iter().collect());
    // The surest likeness goes first, so that the one that is left is the one that is new.
    cancel(&mut rest, |site, side| {
        Some((site.sign, kept_line(edits, side, site.line)?))
    });
    cancel(&mut rest, |site, _| {
        Some((site.sign, &site.name, site.wording?))
    });
    cancel(&mut rest, |site, side| {
        Some((site.sign, &site.name, edits_before(edits, side, site.line)))
    });
    cancel(&mut rest, |site, _| Some((site.sign, &site.name)));
    rest.map(|sites| sites.into_iter().cloned().collect())
}

/// Drops one site from each side for as long as two have the same key.
fn cancel<'a, K: Eq + Hash>(
    rest: &mut Pair<Vec<&'a Site>>,
    key: impl Fn(&'a Site, Side) -> Option<K>,
) {
    let keys = |side: Side| -> Tally<K> {
        rest[side]
            .iter()
            .filter_map(|site| key(site, side))
            .collect()
    };
    let mut opposite = Pair::new(keys(Side::New), keys(Side::Old));
    for side in Side::BOTH {
        rest[side].retain(|site| !key(site, side).is_some_and(|key| opposite[side].try_take(&key)));
    }
}

fn edits_before(edits: &[Edit], side: Side, line: u32) -> usize {
    edits.partition_point(|edit| edit[side].end <= line)
}

/// Its number in the new version, unless it changed.
pub fn kept_line(edits: &[Edit], side: Side, line: u32) -> Option<u32> {
    counterpart(edits, side, line).map(|other| if side == Side::New { line } else { other })
}

/// Its number on the other side, unless it changed.
fn counterpart(edits: &[Edit], side: Side, line: u32) -> Option<u32> {
    let (before, after) = edits.split_at(edits_before(edits, side, line));
    if after.first().is_some_and(|edit| edit[side].contains(&line)) {
        return None;
    }
    Some(before.last().map_or(line, |edit| {
        edit[side.other()].end + (line - edit[side].end)
    }))
}

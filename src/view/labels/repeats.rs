//! Repeated edits, moved blocks and the gaps that they fold into.

use super::files::place;
use crate::analysis::aside::Reason;
use crate::analysis::repeats::{Pattern, PatternKind, Repeats, Twin};
use crate::base::side::{Pair, Side};
use crate::base::text::counted;
use crate::compare::Comparison;
use crate::review::AsideTotals;
use crate::view::role::Role;
use crate::view::row::Gap;
use crate::view::strip::Strip;

/// Several lines are never joined into a row longer than this.
const JOINED_CHARACTERS: usize = 160;

/// What a pattern does, on one line of about `room` characters a side. An ellipsis marks what has no room.
pub fn pattern(pattern: &Pattern, room: usize) -> Strip {
    let Pair { old, new } = &pattern.texts;
    let beside = |other: &str| room + room.saturating_sub(other.chars().count());
    match pattern.kind {
        PatternKind::Block if old.is_empty() => block("+", new, Role::Added, 2 * room),
        PatternKind::Block => block("-", old, Role::Removed, 2 * room),
        _ => Strip::of(&visible(old, beside(new)), Role::Removed)
            .and(" → ", Role::Dim)
            .and(&visible(new, beside(old)), Role::Added),
    }
}

/// All of a pattern, a row for each line. Empty if its label in that `room` leaves nothing out.
pub fn pattern_lines(of: &Pattern, room: usize) -> Vec<Strip> {
    let mut rows = Vec::new();
    if !is_pattern_cut(of, room) {
        return rows;
    }
    for (text, sign, role) in [
        (&of.texts.old, "- ", Role::Removed),
        (&of.texts.new, "+ ", Role::Added),
    ] {
        rows.extend(
            text.lines()
                .map(|line| Strip::of(sign, role).and(&line.replace('\t', "    "), role)),
        );
    }
    rows
}

pub fn is_pattern_cut(of: &Pattern, room: usize) -> bool {
    pattern(of, room).text().contains('…')
}

/// Every line, or as much as there is room for and a count.
fn block(sign: &str, block: &str, role: Role, room: usize) -> Strip {
    let lines = block.lines().count();
    if block.trim().is_empty() {
        return Strip::of(&format!("{sign} ({})", counted(lines, "blank line")), role);
    }
    if lines == 1 {
        return Strip::of(
            &format!(
                "{sign} {}",
                whole_tokens(block.trim_end_matches(['\r', '\n']), room)
            ),
            role,
        );
    }
    let count = format!(" ({})", counted(lines, "line"));
    let room = room.min(JOINED_CHARACTERS).saturating_sub(count.len());
    let start: Vec<&str> = block
        .lines()
        .take(JOINED_CHARACTERS)
        .map(str::trim)
        .collect();
    let joined = whole_tokens(start.join(" ⏎ ").trim(), room);
    Strip::of(&format!("{sign} {joined}"), role).and(&count, Role::Dim)
}

/// Cuts a text that is too long after a space, comma or bracket, if the room has one.
fn whole_tokens(text: &str, room: usize) -> String {
    let Some((limit, _)) = text.char_indices().nth(room) else {
        return text.to_owned();
    };
    let end = text[..limit]
        .rfind([' ', '(', ',', '[', '{'])
        .map_or(limit, |last| last + 1);
    format!("{}…", &text[..end])
}

/// Names or quotes white space, which could not be seen otherwise.
fn visible(text: &str, room: usize) -> String {
    match text {
        "\n" => "LF".to_owned(),
        "\r\n" => "CRLF".to_owned(),
        _ if !text.is_empty() && text.bytes().all(|byte| byte == b' ') => {
            counted(text.len(), "space")
        }
        _ if text.is_empty() || text.trim() != text => {
            format!("\"{}\"", whole_tokens(text, room).replace('\n', "⏎"))
        }
        _ => whole_tokens(text, room),
    }
}

/// A sentence for each reason why the search for repeats left files as they are.
pub fn unsearched(repeats: &Repeats) -> Vec<String> {
    let mut sentences = Vec::new();
    if repeats.unsearched > 0 {
        let files = counted(repeats.unsearched, "file");
        sentences.push(format!(
            "The search for repeats stopped at its memory limit, with {files} left"
        ));
    }
    if let Some(first) = repeats.errors.first() {
        let files = counted(repeats.errors.len(), "file");
        sentences.push(format!(
            "The search for repeats could not read {files}: {}",
            first.message
        ));
    }
    sentences
}

pub fn pattern_counts(pattern: &Pattern) -> String {
    format!(
        "{} in {}",
        counted(pattern.occurrences.len(), "time"),
        counted(pattern.files, "file")
    )
}

/// `moved from a.js:10`
pub fn twin(comparison: &Comparison, twin: &Twin) -> String {
    let relation = match (twin.side, twin.other.side) {
        (Side::Old, _) => "moved to",
        (Side::New, Side::Old) => "moved from",
        (Side::New, Side::New) => "copied from",
    };
    format!("{relation} {}", place(comparison, twin.other))
}

/// Where the twins among `folded` lines are: the first few, and how many more there are.
pub fn twins(comparison: &Comparison, twins: &[Twin], folded: usize) -> String {
    const MOST: usize = 3;
    let describe = |one: &Twin| match one.lines.len() {
        lines if lines == folded => twin(comparison, one),
        lines => format!("{lines} {}", twin(comparison, one)),
    };
    let mut places: Vec<String> = twins.iter().take(MOST).map(describe).collect();
    if twins.len() > MOST {
        places.push(format!("and {}", counted(twins.len() - MOST, "more block")));
    }
    places.join(", ")
}

/// `⋯ 18 lines ⋯` or `⋯ 40 lines folded, moved from a.js:10 ⋯`
pub fn gap(comparison: &Comparison, gap: &Gap) -> String {
    let mut parts = Vec::new();
    if gap.folded > 0 {
        parts.push(format!("{} folded", counted(gap.folded, "line")));
    }
    if !gap.twins.is_empty() {
        parts.push(twins(comparison, &gap.twins, gap.folded));
    }
    if gap.set_aside > 0 {
        parts.push(format!("{} set aside", counted(gap.set_aside, "line")));
    }
    if parts.is_empty() {
        parts.push(counted(gap.unchanged, "line"));
    }
    format!("⋯ {} ⋯", parts.join(", "))
}

/// `comments  120 lines`, with the files that are set aside whole.
pub fn aside_rows(totals: &AsideTotals) -> Vec<[Strip; 2]> {
    let row = |(reason, &lines): (&Reason, &usize)| {
        let files = totals
            .files
            .get(reason)
            .map(|&files| format!(" in {}", counted(files, "file")));
        [
            Strip::of(reason.label(), Role::Text),
            Strip::of(
                &(counted(lines, "line") + &files.unwrap_or_default()),
                Role::Dim,
            ),
        ]
    };
    totals.lines.iter().map(row).collect()
}

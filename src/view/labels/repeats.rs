//! Repeated edits, moved blocks and the gaps that they fold into.

use super::files::place;
use crate::analysis::repeats::{Pattern, PatternKind, Twin};
use crate::base::side::{Pair, Side};
use crate::base::text::{self, counted};
use crate::compare::Comparison;
use crate::view::role::Role;
use crate::view::row::Gap;
use crate::view::strip::Strip;

/// What a pattern does, on one line of about `room` characters a side.
pub fn pattern(pattern: &Pattern, room: usize) -> Strip {
    let Pair { old, new } = &pattern.texts;
    match pattern.kind {
        PatternKind::Block if old.is_empty() => block("+", new, Role::Added, 2 * room),
        PatternKind::Block => block("-", old, Role::Removed, 2 * room),
        _ => Strip::of(&visible(old, room), Role::Removed)
            .and(" → ", Role::Dim)
            .and(&visible(new, room), Role::Added),
    }
}

/// Its first line, and how many it has.
fn block(sign: &str, block: &str, role: Role, room: usize) -> Strip {
    let first = block.lines().find(|line| !line.trim().is_empty());
    let first = text::shortened(first.unwrap_or("(blank line)"), room);
    let mut row = Strip::of(&format!("{sign} {first}"), role);
    let lines = block.lines().count();
    if lines > 1 {
        row.push(&format!(" ({})", counted(lines, "line")), Role::Dim);
    }
    row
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
            format!("\"{}\"", text::shortened(text, room).replace('\n', "⏎"))
        }
        _ => text::shortened(text, room),
    }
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
    if gap.folded == 0 {
        return format!("⋯ {} ⋯", counted(gap.unchanged, "line"));
    }
    let folded = counted(gap.folded, "line");
    if gap.twins.is_empty() {
        return format!("⋯ {folded} folded ⋯");
    }
    let twins = twins(comparison, &gap.twins, gap.folded);
    format!("⋯ {folded} folded, {twins} ⋯")
}

//! Counts, statuses, places and findings.

use crate::analysis::findings::Finding;
use crate::base::side::Pair;
use crate::base::text::{counted, grouped};
use crate::compare::{Comparison, Place, Status, View};
use crate::review::Verdict;
use crate::view::role::Role;
use crate::view::strip::Strip;

/// `+5 -3`. Pipes get a hyphen, and the interface a true minus.
pub fn counts(lines: Pair<usize>, minus: char) -> Strip {
    let style = |count, role| if count == 0 { Role::Dim } else { role };
    Strip::of(&format!("+{}", lines.new), style(lines.new, Role::Added))
        .and(" ", Role::Text)
        .and(
            &format!("{minus}{}", lines.old),
            style(lines.old, Role::Removed),
        )
}

pub fn status_letter(status: Status) -> Strip {
    let letter = match status {
        Status::Added => "A",
        Status::Changed => "M",
        Status::Renamed => "R",
        Status::Deleted => "D",
        Status::Unchanged => "·",
    };
    Strip::of(letter, status)
}

/// What follows the heading of a file that is not shown raw.
pub fn view(view: Option<View>) -> Strip {
    view.map_or_else(Strip::default, |view| {
        Strip::of(&format!(" [{}]", view.name()), Role::Accent)
    })
}

pub fn identical(comparison: &Comparison) -> String {
    let files = counted(comparison.unchanged_count(), "file");
    match comparison.root_change() {
        Some(change) => format!("{change}, and nothing in it did ({files})"),
        None => format!("No differences: the packages are identical ({files})"),
    }
}

/// `path:line`, or the path of a binary.
pub fn place(comparison: &Comparison, place: Place) -> String {
    let file = &comparison[place.file];
    let path = file.paths()[place.side].unwrap_or(file.path());
    if file.has_lines() {
        format!("{path}:{}", place.line + 1)
    } else {
        path.to_string()
    }
}

/// `1 high, 2 medium`, in the colour of the worst.
pub fn findings_tally(verdict: Verdict) -> Strip {
    Strip::of(
        &verdict.tally(),
        verdict.worst().map_or(Role::Dim, Role::from),
    )
}

/// One row for a group of findings: severity, rule, place, sentence, and how many more there are.
pub fn finding(group: &[Finding]) -> Strip {
    let Some(first) = group.first() else {
        return Strip::default();
    };
    let role = if first.is_accepted {
        Role::Dim
    } else {
        first.severity.into()
    };
    let mut row = Strip::of(&format!("{:<6}  ", first.severity.to_string()), role);
    if first.is_accepted {
        row.push("accepted  ", Role::Added);
    }
    row.push(&format!("{}  ", first.rule), Role::Strong);
    if let Some(place) = first.place() {
        row.push(&format!("{place}  "), Role::Accent);
    }
    row.push(&first.message, Role::Text);
    if group.len() > 1 {
        row.push(&format!(" ({} in all)", grouped(group.len())), Role::Dim);
    }
    row
}

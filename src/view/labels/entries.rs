//! What a lockfile's entry holds besides its archive, and why an approval no longer covers it.

use std::collections::BTreeSet;

use crate::analysis::entry::{Clause, ClauseWeight, EntryCheck};
use crate::review::{Approved, Staleness, Summary, TableRow};
use crate::view::role::Role;
use crate::view::strip::Strip;

pub fn not_approved(stale_approval: Option<Staleness>) -> &'static str {
    match stale_approval {
        None => "not approved",
        Some(Staleness::Archive) => "not approved: the archive has changed since its approval",
        Some(Staleness::Entry) => {
            "not approved: what the lockfile's entry installs has changed since its approval"
        }
        Some(Staleness::ArchiveOnly) => {
            "not approved: its approval covers one archive, and the lockfile's entry installs more"
        }
    }
}

pub fn not_settled(approval: Option<&Approved>, stale_approval: Option<Staleness>) -> &'static str {
    match approval {
        Some(_) => "not approved: it has a finding that its approval does not accept",
        None => not_approved(stale_approval),
    }
}

/// One line for each notable field of an entry, and one for all the others.
pub fn entry_lines(entry: &EntryCheck) -> Vec<Strip> {
    let mut lines: Vec<Strip> = entry.notable().map(clause).collect();
    let minor = entry
        .clauses()
        .filter(|it| it.weight == ClauseWeight::Minor);
    let minor = Vec::from_iter(minor.map(Clause::to_string));
    if !minor.is_empty() {
        let text = format!("entry   {}", minor.join("; "));
        lines.push(Strip::of(&text, Role::Dim));
    }
    lines
}

fn clause(clause: &Clause) -> Strip {
    Strip::of("entry   ", Role::Changed).and(&clause.to_string(), Role::Text)
}

/// The notable fields of a row's entries. Its package's own part has the rest.
pub fn row_clauses(row: &TableRow, summaries: &[Summary]) -> Vec<Strip> {
    let members = row.members.iter().map(|&member| &summaries[member]);
    let clauses: BTreeSet<&Clause> = members.flat_map(|it| it.entry.notable()).collect();
    clauses.into_iter().map(clause).collect()
}

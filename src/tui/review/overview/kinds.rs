//! The overview's part on the kinds of file, where a whole kind is hidden or marked.

use std::collections::BTreeSet;

use super::lines::{LinkedCells, PageWriter};
use crate::base::text::counted;
use crate::code::Kind;
use crate::tui::review::action::Link;
use crate::tui::review::known::Known;
use crate::view::{Role, Strip, labels};

const BAR_COLUMNS: usize = 20;

pub fn kinds(page: &mut PageWriter, known: &Known) {
    let overview = &known.overview;
    let all: BTreeSet<Kind> = overview
        .kinds
        .keys()
        .chain(overview.hidden_kinds.keys())
        .copied()
        .collect();
    if !all.is_empty() {
        page.heading("Changes by kind");
    }
    page.table(all.into_iter().map(|kind| LinkedCells {
        cells: cells(kind, known),
        link: Some(Link::Kind(kind)),
    }));
}

fn cells(kind: Kind, known: &Known) -> [Strip; 4] {
    let overview = &known.overview;
    let files = |count| Strip::of(&counted(count, "file"), Role::Dim);
    let own = overview.files_of(kind);
    let is_reviewed = own.iter().all(|&file| known.is_reviewed(file));
    let tick = is_reviewed.then(|| Strip::of("✓ reviewed", Role::Added));
    let Some(group) = overview.kinds.get(&kind) else {
        return [
            Strip::of(kind.label(), Role::Dim),
            files(own.len()),
            Strip::of("hidden", Role::Changed),
            tick.unwrap_or_default(),
        ];
    };
    let longest = overview
        .kinds
        .values()
        .map(|group| group.totals.lines.sum())
        .max()
        .unwrap_or(0);
    let lines = group.totals.lines;
    let bar = lines.map(|lines| "■".repeat((lines * BAR_COLUMNS).div_ceil(longest.max(1))));
    [
        Strip::of(kind.label(), Role::Text),
        files(group.totals.files),
        labels::counts(lines, '−'),
        tick.unwrap_or_else(|| Strip::of(&bar.new, Role::Added).and(&bar.old, Role::Removed)),
    ]
}

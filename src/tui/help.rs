//! The list of keys.

use super::canvas::{Canvas, centered};
use super::context::Context;
use super::keys::GROUPS;
use crate::view::{Role, Strip};

const COLUMN_WIDTH: usize = 38;

const SIGNS: [(&str, Role, &str); 4] = [
    ("A M", Role::Changed, "added, changed"),
    ("R D", Role::Changed, "renamed, deleted"),
    ("! *", Role::Medium, "a finding, a note"),
    ("✓ ▶", Role::Added, "reviewed, entry point"),
];

/// In two columns where they fit.
pub fn lines(context: &Context) -> Vec<Strip> {
    let mut columns = [Vec::new(), Vec::new()];
    for (index, (title, bindings)) in GROUPS.iter().enumerate() {
        let rows = bindings.iter().map(|binding| {
            Strip::of(&format!("  {:<14}", binding.label), Role::Accent)
                .and(binding.meaning, Role::Text)
        });
        columns[index / 2].extend(group(title, rows));
    }
    let signs = SIGNS.iter().map(|(sign, role, meaning)| {
        Strip::of(&format!("  {sign:<14}"), *role).and(meaning, Role::Text)
    });
    let [first, mut second] = columns;
    second.extend(group("Signs", signs));
    let mut lines = if usize::from(context.screen.width) < 2 * COLUMN_WIDTH + 4 {
        [first, second].concat()
    } else {
        let cell = |column: &[Strip], row: usize| column.get(row).cloned().unwrap_or_default();
        (0..first.len().max(second.len()))
            .map(|row| {
                cell(&first, row)
                    .fitted(COLUMN_WIDTH - 1)
                    .then(&cell(&second, row))
            })
            .collect()
    };
    lines.pop();
    lines
}

fn group(title: &str, rows: impl Iterator<Item = Strip>) -> impl Iterator<Item = Strip> {
    [Strip::of(&format!(" {title}"), Role::Strong)]
        .into_iter()
        .chain(rows)
        .chain([Strip::default()])
}

/// The most that the list can be scrolled.
pub fn overflow(context: &Context) -> usize {
    (lines(context).len() + 2).saturating_sub(context.screen.height.into())
}

pub fn draw(scrolled: usize, canvas: &mut Canvas<'_>, context: &Context) {
    let lines = lines(context);
    let width = lines.iter().map(Strip::width).max().unwrap_or(0) + 3;
    let inside = canvas.put_box(
        centered(context.screen, width, lines.len() + 2),
        "Help: keys",
    );
    let first = scrolled.min(overflow(context)).min(lines.len());
    canvas.put_all(inside, &lines[first..]);
    canvas.put_scrollbar(
        inside,
        first..lines.len().min(first + usize::from(inside.height)),
        lines.len(),
    );
}

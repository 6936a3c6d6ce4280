//! Lines cells up.

use crate::view::role::Role;
use crate::view::strip::Strip;

const GAP: usize = 2;

/// Shortens the cells of some columns, in turn and each down to its least width, until the rows fit.
/// A column whose least width is zero is dropped whole.
pub fn narrow<const COLUMNS: usize>(
    rows: &mut [[Strip; COLUMNS]],
    room: usize,
    yielding: &[(usize, usize)],
) {
    let mut widths = widths(rows);
    for &(column, least) in yielding {
        let needed: usize = widths
            .iter()
            .filter(|width| **width > 0)
            .map(|width| width + GAP)
            .sum();
        let excess = needed.saturating_sub(room + GAP);
        let width = &mut widths[column];
        *width = if least == 0 && excess > 0 {
            0
        } else {
            width.saturating_sub(excess).max(least.min(*width))
        };
    }
    for row in rows {
        for (column, (cell, width)) in row.iter_mut().zip(widths).enumerate() {
            let whole = std::mem::take(cell);
            // A name is told by both its ends, and a remark by its start.
            *cell = if column + 1 == COLUMNS && whole.width() > width {
                whole.fitted(width)
            } else {
                whole.abridged(width)
            };
        }
    }
}

/// Takes away each heading, in the first row, that has nothing under it.
pub fn drop_empty_columns<const COLUMNS: usize>(rows: &mut [[Strip; COLUMNS]]) {
    if let Some((headings, below)) = rows.split_first_mut() {
        for (heading, _) in headings
            .iter_mut()
            .zip(widths(below))
            .filter(|(_, width)| *width == 0)
        {
            *heading = Strip::default();
        }
    }
}

fn widths<const COLUMNS: usize>(rows: &[[Strip; COLUMNS]]) -> [usize; COLUMNS] {
    std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    })
}

/// Rows of cells as rows of a table.
pub fn aligned<const COLUMNS: usize>(rows: Vec<[Strip; COLUMNS]>) -> Vec<Strip> {
    let widths = widths(&rows);
    let join = |row: &[Strip; COLUMNS]| {
        let mut line = Strip::default();
        let mut start = 0;
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line.pad_to(if cell.width() > 0 { start } else { 0 }, Role::Text);
            line.append(cell);
            start += width + GAP;
        }
        line
    };
    rows.iter().map(join).collect()
}

//! Lines cells up.

use crate::view::role::Role;
use crate::view::strip::Strip;

/// Rows of cells as rows of a table.
pub fn aligned<const COLUMNS: usize>(rows: Vec<[Strip; COLUMNS]>) -> Vec<Strip> {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    });
    let join = |row: &[Strip; COLUMNS]| {
        let mut line = Strip::default();
        let mut start = 0;
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line.pad_to(if cell.width() > 0 { start } else { 0 }, Role::Text);
            line.append(cell);
            start += width + 2;
        }
        line
    };
    rows.iter().map(join).collect()
}

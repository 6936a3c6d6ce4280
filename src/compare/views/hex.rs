//! The bytes around the differences of two binaries, sixteen a line. What is left out is counted.

use crate::base::sequence::shared_start;
use crate::base::side::Pair;
use crate::base::text::{Rendering, counted};

const ROW_BYTES: usize = 16;
/// That differ. Packed data differs throughout, and more of it tells nothing more.
const MOST_ROWS: usize = 24;
/// Of a file that has no other version: enough to tell its format.
const FIRST_ROWS: usize = 4;

pub fn render(bytes: Pair<&[u8]>) -> Pair<Rendering> {
    let rows = shown_rows(bytes);
    let rest = rows.last().map_or(0, |last| (last + 1) * ROW_BYTES);
    let is_rest_same = !bytes
        .map(|own| own.get(rest..).unwrap_or_default())
        .differs();
    Pair::from_fn(|side| {
        let own = bytes[side];
        let mut out = Rendering::default();
        let mut end = 0;
        for start in rows
            .iter()
            .map(|row| row * ROW_BYTES)
            .take_while(|&start| start < own.len())
        {
            if start > end {
                out.add_line(
                    end,
                    &format!("⋯ {} the same ⋯", counted(start - end, "byte")),
                );
            }
            end = own.len().min(start + ROW_BYTES);
            out.add_line(start, &row(start, &own[start..end]));
        }
        if end < own.len() {
            let what = if is_rest_same {
                "the same".to_owned()
            } else {
                format!("of the {side} version not shown")
            };
            out.add_line(
                end,
                &format!("⋯ {} {what} ⋯", counted(own.len() - end, "byte")),
            );
        }
        out
    })
}

/// Those that differ, each with its neighbours. After an insertion all rows differ, so they end where the common end begins.
fn shown_rows(bytes: Pair<&[u8]>) -> Vec<usize> {
    if bytes.old.is_empty() || bytes.new.is_empty() {
        return (0..FIRST_ROWS).collect();
    }
    let start = shared_start(bytes.old, bytes.new);
    let shared_end = shared_start(
        bytes.old[start..].iter().rev(),
        bytes.new[start..].iter().rev(),
    );
    let end = bytes.old.len().max(bytes.new.len()) - shared_end;
    let differs = |&row: &usize| bytes.map(|own| own.chunks(ROW_BYTES).nth(row)).differs();
    let differing = (start / ROW_BYTES..end.div_ceil(ROW_BYTES))
        .filter(differs)
        .take(MOST_ROWS);
    let mut rows: Vec<usize> = differing
        .flat_map(|row| row.saturating_sub(1)..=row + 1)
        .collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

fn row(offset: usize, bytes: &[u8]) -> String {
    let digits: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let letter = |&byte: &u8| {
        if matches!(byte, b' '..=b'~') {
            char::from(byte)
        } else {
            '·'
        }
    };
    let letters: String = bytes.iter().map(letter).collect();
    format!("{offset:08x}  {:<47}  {letters}", digits.join(" "))
}

//! Chooses the few lines that a grammar must see to be in the right state at a given line.

use crate::base::text::Text;
use crate::code::Regions;

/// How far back a statement's start is looked for, where comments and strings are known, and where they are not.
const NEAR_LINES: u32 = 6;
const BLIND_LINES: u32 = 60;

/// In order.
pub fn lines_before(
    text: &Text,
    regions: Option<&Regions>,
    line: u32,
) -> impl Iterator<Item = u32> + use<> {
    let open_since = |line: u32| {
        let start = text.offset_of(line);
        regions?
            .at(start)
            .filter(|region| region.start < start)
            .map(|region| text.line_at(region.start))
    };
    // Inside a comment or string only the line that opened it matters, and the last few for what nests in it.
    let opener = open_since(line);
    let anchor = opener.unwrap_or(line);
    let reach = if regions.is_some() {
        NEAR_LINES
    } else {
        BLIND_LINES
    };
    let indentation = |line: u32| {
        let text = text.line(line);
        let content = text.trim_start();
        let starts_statement = !content.is_empty()
            && !content.starts_with([')', ']', '}'])
            && open_since(line).is_none();
        starts_statement.then_some(text.len() - content.len())
    };
    let candidates = (anchor.saturating_sub(reach)..=anchor)
        .rev()
        .filter_map(|line| Some((indentation(line)?, line)));
    let start = if anchor <= reach {
        0
    } else {
        candidates
            .min_by_key(|(indentation, _)| *indentation)
            .map_or(anchor, |(_, line)| line)
    };
    let resume = line.saturating_sub(NEAR_LINES).max(anchor + 1);
    (start..(anchor + 1).min(line)).chain(resume..line)
}

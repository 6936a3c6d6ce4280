//! The way between the lines of a view and the raw file, where findings and notes have their places.

use std::sync::Arc;

use crate::base::side::{Pair, SideLine, TextPoint};
use crate::base::text::Text;

/// Cheap to clone. By default each line is its own origin.
#[derive(Clone, Default)]
pub struct Origins(Option<Arc<Pair<Vec<RawPoint>>>>);

/// A binary counts as one line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RawPoint {
    line: u32,
    byte: u32,
}

impl Origins {
    /// `offsets` has one for each line of the view, and they rise.
    pub(super) fn new(offsets: Pair<Vec<u32>>, raw: Pair<&Text>) -> Self {
        let point = |text: &Text, offset: u32| {
            let line = text
                .line_at(offset as usize)
                .min(text.line_count().saturating_sub(1));
            RawPoint {
                line,
                byte: offset - text.offset_of(line) as u32,
            }
        };
        let points = Pair::from_fn(|side| {
            offsets[side]
                .iter()
                .map(|&offset| point(raw[side], offset))
                .collect()
        });
        Origins(Some(Arc::new(points)))
    }

    pub fn in_raw(&self, shown: TextPoint) -> TextPoint {
        let SideLine { side, line } = shown.line;
        match self
            .0
            .as_ref()
            .and_then(|points| points[side].get(line as usize))
        {
            Some(raw) => TextPoint {
                line: SideLine::new(side, raw.line),
                byte: raw.byte as usize,
            },
            None => shown,
        }
    }

    /// The line that holds it. For the start of a raw line, the first that comes from that line.
    pub fn in_view(&self, raw: TextPoint) -> TextPoint {
        let Some(points) = self.0.as_ref().map(|points| &points[raw.line.side]) else {
            return raw;
        };
        let wanted = RawPoint {
            line: raw.line.line,
            byte: raw.byte as u32,
        };
        let next = points.partition_point(|point| *point < wanted);
        let is_next = points
            .get(next)
            .is_some_and(|point| *point == wanted || (raw.byte == 0 && point.line == wanted.line));
        let line = if is_next {
            next
        } else {
            next.saturating_sub(1)
        };
        TextPoint {
            line: SideLine::new(raw.line.side, line as u32),
            byte: 0,
        }
    }
}

//! One file, ready to be laid out.

use std::borrow::Cow;

use foldhash::HashMap;

use super::highlight::Highlights;
use crate::base::error::Result;
use crate::base::side::{Pair, Side};
use crate::base::text::{LineEnds, Text};
use crate::code::FileType;
use crate::compare::{FileChange, Status, Texts};
use crate::diff::{self, Slot, SlotKind, Whitespace, WordEdit};

/// A longer line is cut into several rows.
pub const LONG_LINE_BYTES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// Enough for a unified diff without colour.
    None,
    Lines,
    /// Also finds the changed words of long lines at once, which would be too slow while drawing.
    LinesAndLongWords,
}

pub struct Document {
    pub texts: Texts,
    pub slots: Vec<Slot>,
    pub highlights: Highlights,
    /// Set for a file that is only shown once: an added, deleted or unchanged one.
    pub only_side: Option<Side>,
    /// A CR before each newline is noise if every line has one.
    hides_cr: bool,
    /// By new line number.
    long_words: HashMap<u32, Vec<WordEdit>>,
}

impl Document {
    /// `None` for a file that is not text.
    pub fn load(
        file: &FileChange,
        whitespace: Whitespace,
        pairing: Pairing,
    ) -> Result<Option<Self>> {
        let Some(texts) = file.texts()? else {
            return Ok(None);
        };

        let edits = file.edits(whitespace);
        let slots = match pairing {
            Pairing::None => diff::stacked_slots(edits, texts.old.line_count()),
            _ => diff::aligned_slots(edits, texts.plain()),
        };
        let only_side = match file.status {
            Status::Deleted => Some(Side::Old),
            Status::Added => Some(Side::New),
            _ => edits.is_empty().then_some(Side::New),
        };
        let is_all_crlf = |text: &Text| text.line_ends.is_none_or(|ends| ends == LineEnds::CrLf);
        let hides_cr =
            whitespace != Whitespace::Exact || texts.plain().into_iter().all(is_all_crlf);
        let highlights =
            Highlights::new(file.types().map(Option::<&FileType>::cloned), texts.clone());
        let mut document = Document {
            texts,
            slots,
            highlights,
            only_side,
            hides_cr,
            long_words: HashMap::default(),
        };
        if pairing == Pairing::LinesAndLongWords {
            document.long_words = document.words_of_long_lines();
        }
        Ok(Some(document))
    }

    fn words_of_long_lines(&self) -> HashMap<u32, Vec<WordEdit>> {
        let mut words = HashMap::default();
        for slot in self
            .slots
            .iter()
            .filter(|slot| slot.kind == SlotKind::Replaced)
        {
            let lines = self.lines(slot.at);
            if lines.old.len().max(lines.new.len()) > LONG_LINE_BYTES {
                words.insert(slot.at.new, diff::changed_words(lines));
            }
        }
        words
    }

    /// As it is shown.
    pub fn line(&self, side: Side, line: u32) -> &str {
        let whole = self.texts[side].whole_line(line);
        whole
            .strip_suffix("\r\n")
            .filter(|_| self.hides_cr)
            .or_else(|| whole.strip_suffix('\n'))
            .unwrap_or(whole)
    }

    pub(super) fn lines(&self, at: Pair<u32>) -> Pair<&str> {
        Pair::from_fn(|side| self.line(side, at[side]))
    }

    pub(super) fn changed_words(&self, at: Pair<u32>) -> Cow<'_, [WordEdit]> {
        self.long_words
            .get(&at.new)
            .map_or_else(|| diff::changed_words(self.lines(at)).into(), Cow::from)
    }

    /// The position in `slots` of a line, or of the last slot if there is no such line.
    pub fn slot_of(&self, side: Side, line: u32) -> usize {
        self.slots
            .partition_point(|slot| slot.end()[side] <= line)
            .min(self.slots.len().saturating_sub(1))
    }

    pub(super) fn number_width(&self) -> usize {
        let most = self.texts.old.line_count().max(self.texts.new.line_count());
        (most.max(1).ilog10() as usize + 1).max(2)
    }
}

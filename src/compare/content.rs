//! Reads both versions of a file and says how their content differs.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::{Fact, Magic, Texts};
use crate::archive::{Digest, Entry};
use crate::base::limits;
use crate::base::side::{Pair, Side};
use crate::base::text::{self, Text};
use crate::diff::{LineDiff, Precision, Whitespace, line_diff};

pub enum Content {
    /// At most its name or mode changed.
    Same,
    /// A gzipped member that holds what it held.
    Recompressed,
    Text(Box<TextChange>),
    /// Compared by hash alone.
    Opaque {
        why: Opacity,
        digests: Box<Pair<Option<Digest>>>,
    },
    Unreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    Binary,
    TooLarge,
}

pub struct TextChange {
    pub(super) exact: LineDiff,
    pub(super) ignoring_cr: OnceLock<LineDiff>,
    pub(super) ignoring_space: OnceLock<LineDiff>,
    pub(super) kept: Option<Texts>,
}

/// How much decoded text a comparison has kept.
#[derive(Default)]
pub struct TextBudget(AtomicU64);

impl TextBudget {
    fn admits(&self, bytes: u64) -> bool {
        let add = |kept: u64| Some(kept + bytes).filter(|&total| total <= limits::KEPT_TEXT_BYTES);
        self.0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
            .is_ok()
    }
}

/// One version of a file, as far as it is worth reading.
pub struct Loaded {
    /// After gunzipping. Only the start, if the file is opaque.
    bytes: Vec<u8>,
    is_gunzipped: bool,
    opacity: Option<Opacity>,
}

impl Loaded {
    pub fn read(entry: &Entry) -> io::Result<Self> {
        const SMALL_BYTES: u64 = 256 * 1024;
        let mut bytes = entry.read_start(if entry.size <= SMALL_BYTES {
            entry.size
        } else {
            limits::SNIFF_BYTES as u64
        })?;
        if bytes.starts_with(&[0x1f, 0x8b, 8])
            && let Some(bytes) = gunzip(entry)
        {
            return Ok(Loaded::new(bytes, true));
        }
        if entry.size > limits::TEXT_BYTES && !text::looks_binary(&bytes) {
            return Ok(Loaded {
                bytes,
                is_gunzipped: false,
                opacity: Some(Opacity::TooLarge),
            });
        }
        if entry.size > SMALL_BYTES && !text::looks_binary(&bytes) {
            bytes = entry.read()?;
        }
        Ok(Loaded::new(bytes, false))
    }

    fn new(bytes: Vec<u8>, is_gunzipped: bool) -> Self {
        let has_too_many_lines = || {
            bytes.len() > limits::TEXT_LINES
                && memchr::memchr_iter(b'\n', &bytes).count() > limits::TEXT_LINES
        };
        let opacity = if text::looks_binary(&bytes) {
            Some(Opacity::Binary)
        } else {
            has_too_many_lines().then_some(Opacity::TooLarge)
        };
        Loaded {
            bytes,
            is_gunzipped,
            opacity,
        }
    }

    pub fn into_text(self) -> Option<Text> {
        self.opacity.is_none().then(|| Text::decode(self.bytes))
    }
}

/// `None` if the member is damaged, has anything after its end, or unpacks to too much. It then counts as binary.
fn gunzip(entry: &Entry) -> Option<Vec<u8>> {
    let limit = entry
        .size
        .saturating_mul(limits::UNPACK_RATIO)
        .clamp(limits::MEMBER_FLOOR, limits::TEXT_BYTES);
    let mut bytes = Vec::new();
    flate2::read::MultiGzDecoder::new(entry.open().ok()?)
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .ok()?;
    (bytes.len() as u64 <= limit).then_some(bytes)
}

pub struct Examined {
    pub content: Content,
    pub facts: Vec<Fact>,
    pub magic: Pair<Option<Magic>>,
    /// Of the new text, else the old.
    pub mean_line_bytes: usize,
}

impl From<Content> for Examined {
    fn from(content: Content) -> Self {
        Examined {
            content,
            facts: Vec::new(),
            magic: Pair::default(),
            mean_line_bytes: 0,
        }
    }
}

pub fn examine(entries: Pair<Option<&Entry>>, budget: &TextBudget) -> Examined {
    try_examine(entries, budget).unwrap_or_else(|reason| Content::Unreadable(reason).into())
}

fn try_examine(entries: Pair<Option<&Entry>>, budget: &TextBudget) -> Result<Examined, String> {
    let loaded = on_each_side(entries, Loaded::read)?;
    let present = || loaded.as_ref().into_iter().flatten();
    let magic = loaded
        .as_ref()
        .map(|loaded| Magic::of(&loaded.as_ref()?.bytes));
    let gunzipped = loaded
        .as_ref()
        .map(|loaded| loaded.as_ref().map(|loaded| loaded.is_gunzipped));
    if let (Some(old), Some(new)) = (&loaded.old, &loaded.new)
        && old.is_gunzipped
        && new.is_gunzipped
        && old.bytes == new.bytes
    {
        return Ok(Content::Recompressed.into());
    }
    if let Some(why) = present().find_map(|loaded| loaded.opacity) {
        let digests = Box::new(on_each_side(entries, Entry::digest)?);
        return Ok(Examined {
            magic,
            ..Content::Opaque { why, digests }.into()
        });
    }

    let texts = loaded.map(|loaded| loaded.and_then(Loaded::into_text).unwrap_or_default());
    let exact = line_diff(texts.as_ref().map(Text::whole_lines), Whitespace::Exact);
    let mut facts = Vec::new();
    if gunzipped.into_iter().any(|side| side == Some(true)) {
        facts.push(Fact::Gzipped(gunzipped.both().filter(Pair::differs)));
    }
    facts.extend(Fact::about_texts(
        texts.as_ref(),
        entries.map(|entry| entry.is_some()),
    ));
    facts.extend((exact.precision == Precision::Coarse).then_some(Fact::Coarse));
    let newest = if entries.new.is_some() {
        &texts.new
    } else {
        &texts.old
    };
    let mean_line_bytes = newest.as_str().len() / newest.line_count().max(1) as usize;
    let kept = budget
        .admits(texts.as_ref().map(|text| text.as_str().len()).sum() as u64)
        .then(|| Arc::new(texts));
    let change = TextChange {
        exact,
        ignoring_cr: OnceLock::new(),
        ignoring_space: OnceLock::new(),
        kept,
    };
    Ok(Examined {
        content: Content::Text(Box::new(change)),
        facts,
        magic,
        mean_line_bytes,
    })
}

/// An error says which side it is from.
pub fn on_each_side<T: Send>(
    entries: Pair<Option<&Entry>>,
    read: impl Fn(&Entry) -> io::Result<T> + Sync,
) -> Result<Pair<Option<T>>, String> {
    const WORTH_A_THREAD_BYTES: u64 = 32 << 20;
    let read_side = |side: Side| {
        let name = if side == Side::Old { "old" } else { "new" };
        entries[side]
            .map(&read)
            .transpose()
            .map_err(|error| format!("the {name} file cannot be read: {error}"))
    };
    let sides = Pair::new(Side::Old, Side::New);
    let is_large = entries
        .into_iter()
        .all(|entry| entry.is_some_and(|entry| entry.size > WORTH_A_THREAD_BYTES));
    if is_large {
        sides.map_both(read_side)
    } else {
        sides.map(read_side)
    }
    .transpose()
}

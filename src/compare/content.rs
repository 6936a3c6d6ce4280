//! Says how the content of a file's two versions differs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::fact::Fact;
use super::loaded::{Loaded, Opacity, on_each_side};
use super::texts::Texts;
use crate::archive::{Digest, Entry};
use crate::base::limits;
use crate::base::side::Pair;
use crate::base::text::Text;
use crate::code::{FileType, SourceText, Specimen};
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

pub struct Examined {
    pub content: Content,
    pub facts: Vec<Fact>,
    pub types: Pair<Option<FileType>>,
}

/// An error says why a side cannot be read.
pub fn examine(
    entries: Pair<Option<&Entry>>,
    is_entry_point: Pair<bool>,
    budget: &TextBudget,
) -> Result<Examined, String> {
    let loaded = on_each_side(entries, Loaded::read)?;
    let present = loaded.as_ref().map(Option::as_ref);
    let types = Pair::from_fn(|side| {
        Some(FileType::of(Specimen {
            entry: entries[side]?,
            is_entry_point: is_entry_point[side],
            body: present[side]?.body(),
        }))
    });
    let content = if present
        .both()
        .is_some_and(|both| both.new.is_recompression_of(both.old))
    {
        Content::Recompressed
    } else if let Some(why) = present.into_iter().flatten().find_map(Loaded::opacity) {
        let digests = Box::new(on_each_side(entries, Entry::digest)?);
        Content::Opaque { why, digests }
    } else {
        return Ok(examine_texts(loaded, types, budget));
    };
    Ok(Examined {
        content,
        facts: Vec::new(),
        types,
    })
}

fn examine_texts(
    loaded: Pair<Option<Loaded>>,
    types: Pair<Option<FileType>>,
    budget: &TextBudget,
) -> Examined {
    let gunzipped = Pair::from_fn(|side| loaded[side].as_ref().map(|loaded| loaded.is_gunzipped));
    let decoded = loaded.map(|loaded| loaded.and_then(Loaded::into_text).unwrap_or_default());
    let texts = with_languages(decoded, types.as_ref().map(Option::as_ref));
    let exact = line_diff(texts.plain().map(Text::whole_lines), Whitespace::Exact);

    let mut facts = Vec::new();
    if gunzipped.into_iter().any(|side| side == Some(true)) {
        facts.push(Fact::Gzipped(gunzipped.both().filter(Pair::differs)));
    }
    facts.extend(Fact::about_texts(
        texts.plain(),
        gunzipped.map(|side| side.is_some()),
    ));
    if exact.precision == Precision::Coarse {
        facts.push(Fact::Coarse);
    }

    let bytes = texts.plain().map(|text| text.as_str().len()).sum();
    let change = TextChange {
        exact,
        ignoring_cr: OnceLock::new(),
        ignoring_space: OnceLock::new(),
        kept: budget.admits(bytes as u64).then_some(texts),
    };
    Examined {
        content: Content::Text(Box::new(change)),
        facts,
        types,
    }
}

pub fn with_languages(texts: Pair<Text>, types: Pair<Option<&FileType>>) -> Texts {
    let languages = types.map(|file_type| file_type?.language);
    Texts::new(Pair::new(
        SourceText::new(texts.old, languages.old),
        SourceText::new(texts.new, languages.new),
    ))
}

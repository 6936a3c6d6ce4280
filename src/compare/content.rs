//! Says how the content of a file's two versions differs.

use super::budget::Budget;
use super::fact::Fact;
use super::fingerprint::Fingerprint;
use super::loaded::{Loaded, Packing, on_each_side};
use super::text_change::TextChange;
use super::texts::Texts;
use super::unread::{Opacity, Unread};
use crate::archive::{Digest, Entry};
use crate::base::side::Pair;
use crate::base::text::Text;
use crate::code::program::Use;
use crate::code::{FileType, SourceText, Specimen};

/// About what 1 KB of packed data has. Fewer are slips, or a short constant.
const EMBEDDED_CONTROL_BYTES: usize = 100;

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
        /// Of a program.
        imports: Box<Pair<Vec<Use>>>,
    },
    Unreadable(String),
}

/// A file that is to be examined.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub entries: Pair<Option<&'a Entry>>,
    pub is_entry_point: Pair<bool>,
    pub has_same_bytes: bool,
}

pub struct Examined {
    pub content: Content,
    pub facts: Vec<Fact>,
    pub types: Pair<Option<FileType>>,
    pub is_gzipped: Pair<bool>,
}

/// An error says why a side cannot be read.
pub fn examine(versions: Versions<'_>, budget: &Budget) -> Result<Examined, String> {
    let Versions {
        entries,
        is_entry_point,
        ..
    } = versions;
    let loaded = on_each_side(entries, |entry, side| {
        Loaded::read(entry, is_entry_point[side], &budget.members[side])
    })?;
    let present = loaded.as_ref().map(Option::as_ref);
    let mut examined = Examined {
        content: Content::Recompressed,
        facts: Vec::new(),
        types: Pair::from_fn(|side| {
            Some(FileType::of(Specimen {
                entry: entries[side]?,
                is_entry_point: is_entry_point[side],
                body: present[side]?.body(),
            }))
        }),
        is_gzipped: present
            .map(|loaded| loaded.is_some_and(|loaded| loaded.packing != Packing::Plain)),
    };
    if present
        .both()
        .is_some_and(|both| both.new.is_recompression_of(both.old))
    {
        return Ok(examined);
    }
    let types = examined.types.as_ref().map(Option::as_ref);
    if is_new_code(types) && entries.new.is_some_and(|entry| entry.size > 0) {
        examined.facts.push(Fact::NewCode);
    }
    let opacities = present.map(|loaded| loaded?.opacity());
    let Some(why) = opacities.newest() else {
        examined.diff(loaded, versions, budget);
        return Ok(examined);
    };
    let prints = on_each_side(entries, |entry, side| Fingerprint::of(entry, present[side]))?;
    let digests = Box::new(prints.as_ref().map(|print| Some(print.as_ref()?.digest)));
    // Beside a text that is too large, the old lines would seem to be gone.
    let has_text_to_show = present.both().is_some()
        && opacities.both().is_none()
        && opacities.new != Some(Opacity::TooLarge);
    if has_text_to_show {
        let sizes = entries.map(|entry| entry.map(|entry| entry.size));
        examined
            .facts
            .extend([Fact::HalfText { opacities, sizes }, Fact::Hash(digests)]);
        examined.diff(loaded, versions, budget);
    } else {
        let imports = prints.map(|print| print.map(|print| print.imports).unwrap_or_default());
        examined.content = Content::Opaque {
            why,
            digests,
            imports: Box::new(imports),
        };
    }
    Ok(examined)
}

pub fn is_new_code(types: Pair<Option<&FileType>>) -> bool {
    types
        .both()
        .is_some_and(|types| types.new.is_new_code_after(types.old))
}

impl Examined {
    /// At least one side is text.
    fn diff(&mut self, mut loaded: Pair<Option<Loaded>>, versions: Versions<'_>, budget: &Budget) {
        let is_new_code = self.facts.contains(&Fact::NewCode);
        if is_new_code && versions.has_same_bytes {
            loaded.old = None;
        }
        let unread = loaded.new.as_ref().and_then(unread_part);
        let shown = loaded.map(|loaded| loaded.filter(|loaded| loaded.opacity().is_none()));
        let is_shown = shown.as_ref().map(Option::is_some);
        self.facts
            .extend(packing_facts(shown.as_ref().map(Option::as_ref)));
        let decoded = shown.map(|loaded| {
            loaded
                .and_then(|loaded| loaded.into_text().ok())
                .unwrap_or_default()
        });
        let texts = with_languages(decoded, self.types.as_ref().map(Option::as_ref));
        self.facts
            .extend(Fact::about_texts(texts.plain(), is_shown));

        let mut change = if is_new_code && is_shown.new {
            TextChange::replaced(&texts, is_shown)
        } else {
            TextChange::diffed(&texts, is_shown)
        };
        change.unread = unread;
        change.kept = budget.try_keep(change.memory_bytes as u64).then_some(texts);
        budget.edits.spend(change.exact.edits.len());
        if is_shown.old && is_shown.new {
            budget.changed_lines.spend(change.exact.counts().sum());
        }
        self.content = Content::Text(Box::new(change));
    }
}

fn unread_part(loaded: &Loaded) -> Option<Unread> {
    match loaded.opacity() {
        Some(why) => Some(Unread::Opaque(why)),
        None => (loaded.odd_bytes > EMBEDDED_CONTROL_BYTES).then_some(Unread::Embedded),
    }
}

/// What had to be got past to show the texts.
fn packing_facts(shown: Pair<Option<&Loaded>>) -> Vec<Fact> {
    let mut facts = Vec::new();
    let gunzipped = shown.map(|loaded| Some(loaded?.packing == Packing::Gunzipped));
    if gunzipped.into_iter().any(|side| side == Some(true)) {
        facts.push(Fact::Gzipped(gunzipped.both().filter(Pair::differs)));
    }
    if let Some(newest) = shown.newest()
        && newest.odd_bytes > 0
    {
        facts.push(Fact::OddBytes(newest.odd_bytes));
    }
    facts
}

pub fn with_languages(texts: Pair<Text>, types: Pair<Option<&FileType>>) -> Texts {
    let languages = types.map(|file_type| file_type?.language);
    Texts::new(Pair::new(
        SourceText::new(texts.old, languages.old),
        SourceText::new(texts.new, languages.new),
    ))
}

//! Where a line stands. The same text means one thing in a README, and another in code that runs.

use crate::base::side::Side;
use crate::code::{Kind, Language, SourceText};
use crate::compare::{Comparison, FileId};
use crate::index::{Loading, Role};

/// What one version of a file can do, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Any text that nothing loads.
    Prose,
    Data,
    /// Code that nothing loads, and declarations.
    NotLoaded,
    Runs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setting {
    effect: Effect,
    language: Option<Language>,
    /// The first byte of the comment or string in which the line begins.
    enclosure: Option<u8>,
}

impl Effect {
    /// This may read the whole package, so it is not for a parallel pass.
    pub fn of(comparison: &Comparison, id: FileId, side: Side) -> Self {
        let Some(file_type) = comparison[id].types()[side] else {
            return Effect::Prose;
        };
        let index = comparison.index(side);
        let is_code =
            file_type.language.is_some() || matches!(file_type.kind, Kind::Source | Kind::Minified);
        let is_loaded = || index.loading(id) != Loading::NotLoaded;
        match (index.role(id), is_code) {
            (Role::Declarations, _) => Effect::NotLoaded,
            (Role::Public | Role::Data, true) => Effect::Runs,
            (Role::Public | Role::Data, false) => Effect::Data,
            (_, true) if is_loaded() => Effect::Runs,
            (_, true) => Effect::NotLoaded,
            (_, false) if is_loaded() => Effect::Data,
            (_, false) => Effect::Prose,
        }
    }
}

impl Setting {
    pub fn at(text: &SourceText, line: u32, effect: Effect) -> Self {
        Setting {
            effect,
            language: text.language(),
            enclosure: enclosure(text, line),
        }
    }

    pub fn runs(self) -> bool {
        self.effect == Effect::Runs && self.enclosure.is_none()
    }

    /// Whether whoever has read some text here knows what a copy of it does there. In data, place is meaning.
    pub fn vouches_for(self, copy: Setting) -> bool {
        let reads_alike = self.language == copy.language && self.enclosure == copy.enclosure;
        self.effect >= copy.effect
            && copy.effect != Effect::Data
            && (copy.effect < Effect::NotLoaded || reads_alike)
    }
}

/// The first byte of the comment or string that a line above has left open.
pub fn enclosure(text: &SourceText, line: u32) -> Option<u8> {
    let line_break = text.offset_of(line).checked_sub(1)?;
    let region = text.regions().at(line_break)?;
    text.as_str().as_bytes().get(region.start).copied()
}

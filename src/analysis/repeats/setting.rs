//! Where a line stands. The same text means one thing in a README, and another in code that runs.

use crate::base::side::Side;
use crate::code::{Kind, Language, SourceText, is_named_as_declarations};
use crate::compare::FileChange;

/// What one version of a file can do, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Prose,
    Data,
    /// Code that does not run when the package is used: tests, examples and declarations.
    Aside,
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
    pub fn of(file: &FileChange, side: Side) -> Self {
        let (Some(file_type), Some(path)) = (file.types()[side], file.paths()[side]) else {
            return Effect::Prose;
        };
        let is_code = file_type.language.is_some();
        match file_type.kind {
            _ if is_named_as_declarations(path) => Effect::Aside,
            _ if is_code && file.is_entry_point() => Effect::Runs,
            Kind::Tests | Kind::Docs if is_code => Effect::Aside,
            Kind::Source | Kind::Minified => Effect::Runs,
            _ if is_code => Effect::Runs,
            Kind::Docs | Kind::Tests => Effect::Prose,
            _ => Effect::Data,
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

    /// Whether whoever has read some text here knows what a copy of it does there.
    pub fn vouches_for(self, copy: Setting) -> bool {
        let reads_alike = self.language == copy.language && self.enclosure == copy.enclosure;
        self.effect >= copy.effect && (copy.effect < Effect::Aside || reads_alike)
    }
}

/// The first byte of the comment or string that a line above has left open.
pub fn enclosure(text: &SourceText, line: u32) -> Option<u8> {
    let line_break = text.offset_of(line).checked_sub(1)?;
    let region = text.regions().at(line_break)?;
    text.as_str().as_bytes().get(region.start).copied()
}

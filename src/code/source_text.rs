//! A text together with what is known of its syntax.

use std::ops::Deref;
use std::sync::OnceLock;

use super::{Language, Regions, definitions};
use crate::base::text::Text;

/// Its syntax is read at most once, whoever asks.
#[derive(Default)]
pub struct SourceText {
    text: Text,
    language: Option<Language>,
    regions: OnceLock<Regions>,
}

impl SourceText {
    pub fn new(text: Text, language: Option<Language>) -> Self {
        SourceText {
            text,
            language,
            regions: OnceLock::new(),
        }
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    /// Its comments and strings. There are none if it is not code.
    pub fn regions(&self) -> &Regions {
        let find = |language| Regions::find(self.text.as_str(), language);
        self.regions
            .get_or_init(|| self.language.map(find).unwrap_or_default())
    }

    /// The nearest line above `line` that opens a function, class or the like around it.
    pub fn enclosing_definition(&self, line: u32) -> Option<u32> {
        definitions::enclosing(&self.text, line)
    }
}

impl Deref for SourceText {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.text
    }
}

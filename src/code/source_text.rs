//! A text together with what is known of its syntax.

use std::ops::Deref;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;

use super::nesting::{Nesting, Nestings};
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

    /// Python normalises names by NFKC, so that `ｅｘｅｃ` is `exec`.
    pub fn has_disguised_names(&self) -> bool {
        self.language == Some(Language::Python)
            && !self.as_str().is_ascii()
            && self.as_str().chars().any(stands_for_ascii)
    }

    /// With such names in ASCII. Lines keep their numbers.
    pub fn with_plain_names(&self) -> SourceText {
        let plain = without_disguises(self.text.as_str());
        SourceText::new(Text::decode_bytewise(plain.into()), self.language)
    }

    /// One for each line.
    pub fn nestings(&self) -> impl Iterator<Item = Nesting> {
        Nestings::new(&self.text, self.regions(), self.language)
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

fn without_disguises(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if stands_for_ascii(character) {
            plain.extend(character.nfkc());
        } else {
            plain.push(character);
        }
    }
    plain
}

/// Only for what a name can hold: a wide `#` or quote opens nothing.
/// NFKC turns some characters into ASCII letters.
fn stands_for_ascii(character: char) -> bool {
    !character.is_ascii()
        && character
            .nfkc()
            .all(|plain| plain.is_ascii_alphanumeric() || plain == '_')
}

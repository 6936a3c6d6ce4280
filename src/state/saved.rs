//! What is saved about one package, and the ways in which it changes. The fields are the stored format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::key::ChangeKey;
use crate::base::side::Side;
use crate::base::text;

const FORMAT_VERSION: u64 = 1;

/// Stands between several notes on one line.
pub const NOTE_SEPARATOR: &str = " ¦ ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub change: ChangeKey,
    /// For a person who reads the file.
    pub path: String,
    pub side: Side,
    /// From 1.
    pub line: u32,
    /// In that line, for a note that was written in a view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub byte: Option<usize>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u64,
    package: String,
    pub reviewed: BTreeSet<ChangeKey>,
    pub notes: Vec<Note>,
}

pub enum Update {
    Mark {
        changes: Vec<ChangeKey>,
        is_reviewed: bool,
    },
    /// Replaces the note `replaced` on its line. An empty text only removes it.
    Note {
        note: Note,
        replaced: Option<String>,
    },
}

/// Why a file's content cannot be used.
pub(super) enum Unusable {
    Damaged(serde_json::Error),
    Newer { version: u64 },
}

impl Saved {
    pub fn is_empty(&self) -> bool {
        self.reviewed.is_empty() && self.notes.is_empty()
    }

    /// The version is read first, since a newer format may have any shape.
    pub(super) fn from_json(bytes: Vec<u8>) -> Result<Self, Unusable> {
        let json: serde_json::Value =
            serde_json::from_str(&text::tidied(bytes)).map_err(Unusable::Damaged)?;
        match json["version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => Err(Unusable::Newer { version }),
            _ => serde_json::from_value(json).map_err(Unusable::Damaged),
        }
    }

    pub(super) fn into_json(self, package: &str) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec_pretty(&Saved {
            version: FORMAT_VERSION,
            package: package.to_owned(),
            ..self
        })
    }

    pub(super) fn apply(&mut self, update: Update) {
        match update {
            Update::Mark {
                changes,
                is_reviewed,
            } => self.mark(changes, is_reviewed),
            Update::Note { note, replaced } => self.put_note(note, replaced.as_deref()),
        }
    }

    fn mark(&mut self, changes: Vec<ChangeKey>, is_reviewed: bool) {
        for change in changes {
            if is_reviewed {
                self.reviewed.insert(change);
            } else {
                self.reviewed.remove(&change);
            }
        }
    }

    /// A note that another instance wrote on the same line meanwhile stays.
    fn put_note(&mut self, note: Note, replaced: Option<&str>) {
        if let Some(replaced) = replaced {
            self.notes
                .retain(|old| !(old.is_on_line_of(&note) && old.is_among(replaced)));
        }
        if !note.text.is_empty() {
            self.notes.push(note);
        }
    }
}

impl Note {
    fn is_on_line_of(&self, other: &Note) -> bool {
        self.change == other.change
            && self.side == other.side
            && self.line == other.line
            && self.byte == other.byte
    }

    /// `joined` is all the notes of a line, as they were shown.
    fn is_among(&self, joined: &str) -> bool {
        joined == self.text || joined.split(NOTE_SEPARATOR).any(|text| text == self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{
  "version": 1,
  "package": "p",
  "reviewed": [
    "a"
  ],
  "notes": [
    {
      "change": "b",
      "path": "x.py",
      "side": "old",
      "line": 4,
      "text": "why?"
    }
  ]
}"#;

    #[test]
    fn the_stored_format_stays_the_same() {
        let Ok(saved) = Saved::from_json(STORED.into()) else {
            panic!("it is not usable")
        };
        assert_eq!(saved.into_json("p").unwrap(), STORED.as_bytes());
    }
}
